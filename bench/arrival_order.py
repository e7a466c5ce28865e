#!/usr/bin/env python3
"""Gives real news in awkward orders and with wrong dates, and compares the outcome with the plain order's.

Usage: bench/arrival_order.py DATA
"""

import argparse
import itertools
import json
import tempfile
from datetime import datetime, timedelta, timezone
from pathlib import Path

from corpora import corpus_path, documents_in
from processes import Json, lines, status
from tables import print_table

Row = tuple[str, str]


def learn(folder: Path, *batches: list[Json]) -> Json:
    text = folder.with_suffix(".jsonl")
    for batch in batches:
        text.write_text("".join(json.dumps(document) + "\n" for document in batch))
        lines("learn", "--dir", folder, text)
    return status(folder)


def redated(documents: list[Json], days_ahead: int = 0) -> list[Json]:
    moment = datetime.now(timezone.utc) + timedelta(days=days_ahead)
    return [document | {"time": moment.strftime("%Y-%m-%dT%H:%M:%SZ")} for document in documents]


def alerts_in(folder: Path) -> set[str]:
    return {alert["words"][0] for alert in lines("alerts", "--dir", folder, "--limit", 1000)}


def beside(folder: Path, plain: Path) -> str:
    found, expected = alerts_in(folder), alerts_in(plain)
    return (
        f"{len(found & expected)} of the {len(expected)} alerts, and {len(found - expected)} others; "
        f"{status(folder)['vocabulary']:,} terms against {status(plain)['vocabulary']:,}"
    )


def order_rows(nyt: list[Json], scratch: Path) -> list[Row]:
    first, second, later = (
        [document for document in nyt if start <= document["time"] < end]
        for start, end in [("2019", "2020"), ("2020", "2020-07"), ("2021", "2022")]
    )
    plain, late, misdated = (scratch / name for name in ("plain", "late", "misdated"))
    learn(plain, first + second)
    learn(late, redated(later[:20]), first + second)
    learn(misdated, first, redated(later[:8]), second)
    return [
        ("20 stories dated today, then NYT January 2019 to June 2020", beside(late, plain)),
        ("NYT 2019, 8 stories misdated as today, then the first half of 2020", beside(misdated, plain)),
    ]


def date_rows(reuters: list[Json], current: list[Json], scratch: Path) -> list[Row]:
    gap, mended = scratch / "gap", scratch / "mended"
    before = learn(gap, reuters)["vocabulary"]
    after = learn(gap, redated(current[:60]))["vocabulary"]
    uses = lines("senses", "--dir", gap, "madoff")[0]["uses"]
    learn(gap, [{"text": "An undated zeppelinist."}])
    time = lines("search", "--dir", gap, "zeppelinist")[0]["time"]
    found = learn(mended, redated(current, days_ahead=3), current)
    counts = ", ".join(f"{found[key]} {key}" for key in ("future_dates", "dates_mended", "duplicates"))
    return [
        (
            "3,000 Reuters stories of 2009, then 60 of today",
            f"{before:,} terms, then {after:,}; madoff has {uses} uses",
        ),
        ("Undated text in that folder", f"its time is {json.dumps(time)}"),
        ("200 stories dated three days ahead, then the corrected file", counts),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    nyt = list(documents_in(corpus_path(data, "nyt-2017-2021")))
    reuters = list(itertools.islice(documents_in(corpus_path(data, "reuters-2009-2013")), 3000))
    with tempfile.TemporaryDirectory() as scratch:
        rows = order_rows(nyt, Path(scratch)) + date_rows(reuters, nyt[-200:], Path(scratch))
    print_table(["Steps", "Outcome"], rows)


if __name__ == "__main__":
    main()
