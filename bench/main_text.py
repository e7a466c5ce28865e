#!/usr/bin/env python3
"""Scores the main text of pages on Zyte's article-extraction-benchmark, by shared runs of four words.

Usage: bench/main_text.py BENCHMARK_FOLDER
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from corpora import runs_of
from processes import run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds ground-truth.json and html/")
    parser.add_argument("--worst", type=int, default=0, help="list so many of the worst pages")
    options = parser.parse_args()
    scores = []
    dated = 0
    for name, truth in json.loads((options.folder / "ground-truth.json").read_bytes()).items():
        # The benchmark stores each page as UTF-8, whatever the page declares.
        path = options.folder / "html" / f"{name}.html.gz"
        done = run("parse", "--json", "--format", "html", "--encoding", "utf-8", path, check=False)
        page = json.loads(done.stdout or "{}")
        dated += bool(page.get("time"))
        found, wanted = runs_of(page.get("text", "")), runs_of(truth["articleBody"])
        shared = (found & wanted).total()
        scores.append((shared / found.total(), shared / wanted.total(), name))
    for precision, recall, name in sorted(scores, key=lambda score: score[0] * score[1])[: options.worst]:
        print(f"{precision:.2f} {recall:.2f} {name}")
    precision, recall = mean(score[0] for score in scores), mean(score[1] for score in scores)
    f1 = 2 * precision * recall / (precision + recall)
    print(f"{len(scores)} pages, {dated} dated: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")


if __name__ == "__main__":
    main()
