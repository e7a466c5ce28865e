#!/usr/bin/env python3
"""What dated news costs beside undated text, in one run, and how large its folder is.

Usage: bench/dated_speed.py DATA [--repeats N]
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from corpora import copy_plain, corpus_path
from processes import PROGRAM, Json, measure, status
from tables import print_table

CORPORA = ["wikipedia", "allsides-2012-2020", "reuters-2009-2013", "nyt-2017-2021"]  # The first is undated.


def learn(text: Path, folder: Path) -> Json:
    shutil.rmtree(folder, ignore_errors=True)
    cost = measure(PROGRAM, "learn", "--dir", folder, text)
    sizes = {
        "folder_mb": sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6,
        "archive_mb": (folder / "archive.db").stat().st_size / 1e6,
    }
    return cost._asdict() | sizes | {"tokens": status(folder)["tokens"]}


def row_of(name: str, run: Json, undated: Json) -> list[object]:
    wall, cpu = (run[key] / run["tokens"] / (undated[key] / undated["tokens"]) for key in ("wall_s", "cpu_s"))
    return [
        name,
        f"{run['tokens'] / 1e6:.1f}M",
        f"{run['wall_s']:.1f}",
        f"{run['cpu_s']:.1f}",
        f"{run['cpu_s'] / run['wall_s']:.2f}",
        f"{wall:.2f}",
        f"{cpu:.2f}",
        *(f"{run[key]:.0f}" for key in ("peak_mib", "archive_mb", "folder_mb")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each, in turn, for medians")
    args = parser.parse_args()
    runs: dict[str, list[Json]] = {name: [] for name in CORPORA}
    with tempfile.TemporaryDirectory() as scratch:
        texts = {
            name: copy_plain(corpus_path(args.data, name), Path(scratch) / f"{name}.jsonl") for name in runs
        }
        for name in CORPORA * args.repeats:
            runs[name].append(learn(texts[name], Path(scratch) / "data"))
    medians = {
        name: {key: statistics.median(run[key] for run in done) for key in done[0]}
        for name, done in runs.items()
    }
    header = "Corpus,Tokens,Wall s,CPU s,Cores used,Wall a token,CPU a token,Peak MiB,Archive MB,Folder MB"
    print_table(header.split(","), [row_of(name, run, medians[CORPORA[0]]) for name, run in medians.items()])


if __name__ == "__main__":
    main()
