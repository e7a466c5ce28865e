"""Reads and writes the dated corpora, and finds the alerts that answer a shift."""

import json
import lzma
import re
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

Record = dict[str, Any]
CORPORA = ["allsides-2012-2020", "reuters-2009-2013", "nyt-2017-2021"]
WORD = re.compile(r"[A-Za-z]+")


def corpus_path(data: Path, corpus: str) -> Path:
    plain = data / "corpora" / f"{corpus}.jsonl"
    return plain if plain.exists() else Path(f"{plain}.xz")


def documents(data: Path, corpus: str) -> Iterator[Record]:
    path = corpus_path(data, corpus)
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
        yield from map(json.loads, lines)


def write_lines(path: Path, records: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record) + "\n" for record in records)
    return path


def read_lines(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def day_of(record: Record) -> date:
    return date.fromisoformat(record["time"][:10])


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def words_of(document: Record) -> list[str]:
    return WORD.findall(f"{document.get('title', '')} {document.get('text', '')}")


def _singulars(term: str) -> list[str]:
    return [re.sub("ies$", "y", word).removesuffix("s") for word in re.split("[ _-]", term.replace("'", ""))]


def names(shown: str, term: str) -> bool:
    """Whether it is the whole term, in either number."""
    return _singulars(shown) == _singulars(term)


def holds(alert: Record, word: str) -> bool:
    """Whether the alert is for the word, or for an expression with it."""
    return _singulars(word)[0] in _singulars(alert["words"][0])
