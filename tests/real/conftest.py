"""Tests on real news, which is not in the repository. They are skipped without it.

The data is in $SENSEWIRE_DATA, or else in ../shared/data. bench/README.md says where it comes from.
"""

import lzma
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "e2e"), str(TESTS.parent / "bench")]

from e2e.conftest import PROGRAM, ROOT, Sensewire, shared_sw, sw  # noqa: E402, F401

DATA = Path(os.environ.get("SENSEWIRE_DATA", ROOT.parent / "shared" / "data"))


@dataclass
class Slice:
    """Part of a corpus, and a folder that learned it with default settings."""

    text: Path
    sw: Sensewire


def write_slice(corpus: Path, since: str, until: str, path: Path) -> Path:
    """The corpora are sorted by time, and each line has its time before its text."""
    with lzma.open(corpus) as lines, path.open("wb") as out:
        for line in lines:
            time = line.partition(b'"time": "')[2][:20].decode()
            if time[: len(until)] > until:
                break
            if time >= since:
                out.write(line)
    return path


@pytest.fixture(scope="session")
def data() -> Path:
    if not DATA.is_dir():
        pytest.skip(f"there is no real news in {DATA}; set SENSEWIRE_DATA")
    return DATA


@pytest.fixture(scope="session")
def learned(
    data: Path, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[[str, str, str], Slice]]:
    """learned(corpus, since, until) learns each slice once. Tests share it, so they add notes at most."""
    runners = []

    @cache
    def learn(corpus: str, since: str, until: str) -> Slice:
        runner = Sensewire(tmp_path_factory.mktemp(corpus))
        runners.append(runner)
        text = write_slice(data / "corpora" / f"{corpus}.jsonl.xz", since, until, runner.cwd / "news.jsonl")
        runner.run("learn", text, timeout=600)
        return Slice(text, runner)

    yield learn
    for runner in runners:
        runner.close()


@pytest.fixture(scope="session")
def nyt(learned: Callable[[str, str, str], Slice]) -> Slice:
    """Headlines and abstracts from a year before the pandemic to its first autumn."""
    return learned("nyt-2017-2021", "2019-01", "2020-10")


@pytest.fixture(scope="session")
def allsides(learned: Callable[[str, str, str], Slice]) -> Slice:
    """Full text from many outlets."""
    return learned("allsides-2012-2020", "2017-01", "2017-12")
