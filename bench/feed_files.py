#!/usr/bin/env python3
"""Checks each saved feed's item count and first time against expected.tsv.

Usage: bench/feed_files.py DATA_FOLDER
"""

import argparse
import csv
import json
import sys
from pathlib import Path

from processes import run


def fault_in(feed: Path, expected: dict[str, str]) -> str | None:
    done = run("parse", "--json", feed, check=False)
    if "--encoding" in done.stderr and "declared as" in expected["oddities"]:
        print(f"{feed.name}: misstates its encoding and is refused; trying --encoding {expected['encoding']}")
        done = run("parse", "--json", feed, "--encoding", expected["encoding"], check=False)
    if done.returncode != 0:
        return done.stderr.strip()
    items = [json.loads(line) for line in done.stdout.split("\n") if line]
    if len(items) != int(expected["items"]):
        return f"{len(items)} items, not {expected['items']}"
    if expected["first_time"] and items[0]["time"] != expected["first_time"]:
        return f"first time {items[0]['time']}, not {expected['first_time']}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds feeds/")
    options = parser.parse_args()
    folder = options.data / "feeds"
    with (folder / "expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    faults = [(row["file"], fault_in(folder / row["file"], row)) for row in rows]
    wrong = [f"{name}: {fault}" for name, fault in faults if fault]
    print(*wrong, f"{len(rows) - len(wrong)} of {len(rows)} feeds are read as expected", sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
