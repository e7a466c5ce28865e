"""Senses on real headlines, through the months in which the pandemic changed many of them."""

from pathlib import Path

import lasting_senses
import pytest
from conftest import Sensewire, write_slice

WORDS = ["mask", "plant", "wave", "strike"]


@pytest.fixture(scope="module")
def named_then_learned(
    data: Path, tmp_path_factory: pytest.TempPathFactory
) -> tuple[Sensewire, list[lasting_senses.Named]]:
    sw, corpus = Sensewire(tmp_path_factory.mktemp("lasting")), data / "corpora" / "nyt-2017-2021.jsonl.xz"
    lines = write_slice(corpus, "2019-07", "2020-05", sw.cwd / "all.jsonl").read_bytes().splitlines(True)
    cut = next(at for at, line in enumerate(lines) if b'"time": "2020-02' in line)
    (sw.cwd / "early.jsonl").write_bytes(b"".join(lines[:cut]))
    (sw.cwd / "late.jsonl").write_bytes(b"".join(lines[cut:]))
    sw.run("learn", "early.jsonl", timeout=600)
    named = lasting_senses.name_all(sw.json, WORDS)
    sw.run("learn", "late.jsonl", timeout=600)
    return sw, named


def test_every_name_is_still_shown_and_keeps_its_sentences(
    named_then_learned: tuple[Sensewire, list[lasting_senses.Named]],
) -> None:
    sw, named = named_then_learned
    assert len(named) > len(WORDS)
    for sense in named:
        assert lasting_senses.is_shown(sw.json, sense), sense.name
        assert lasting_senses.kept_uses(sw.json, sense) >= 0.95 * len(sense.uses), sense.name


def test_events_agree_with_history(named_then_learned: tuple[Sensewire, list[lasting_senses.Named]]) -> None:
    sides = list(lasting_senses.compare_events(named_then_learned[0].json))
    assert len(sides) >= 4
    assert all(side.is_shown for side in sides)
    assert sum(side.agrees() for side in sides) >= 0.8 * len(sides)


def test_a_sense_has_no_share_before_its_first_use(
    named_then_learned: tuple[Sensewire, list[lasting_senses.Named]],
) -> None:
    sw = named_then_learned[0]
    for word in WORDS:
        points = sw.json("history", word, "--period", "day")
        for sense in {point["sense"] for point in points if point["share"] > 0}:
            first_day = min(p["time"] for p in points if p["sense"] == sense and p["share"] > 0)
            assert sw.json("search", word, "--sense", sense, "--limit", 1)[0]["time"][:10] == first_day[:10]
