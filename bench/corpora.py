"""Reads corpora: JSON Lines, plain or packed by xz."""

import itertools
import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

from processes import Json


def corpus_path(data: Path, name: str) -> Path:
    return data / "corpora" / f"{name}.jsonl.xz"


def lines_in(corpus: Path, count: Optional[int] = None) -> Iterator[bytes]:
    with lzma.open(corpus) if corpus.suffix == ".xz" else corpus.open("rb") as lines:
        yield from itertools.islice(lines, count)


def documents_in(corpus: Path) -> Iterator[Json]:
    return map(json.loads, lines_in(corpus))


def copy_plain(corpus: Path, path: Path, count: Optional[int] = None) -> Path:
    with path.open("wb") as out:
        out.writelines(lines_in(corpus, count))
    return path


def runs_of(text: str) -> Counter[tuple[str, ...]]:
    """Its runs of four words, by which two texts are compared."""
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(1, len(words) - 3)))
