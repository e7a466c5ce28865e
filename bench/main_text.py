#!/usr/bin/env python3
"""Scores the main text of pages on Zyte's article-extraction-benchmark, by shared runs of four words.

Usage: bench/main_text.py BENCHMARK_FOLDER
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from statistics import mean


def runs_of(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(1, len(words) - 3)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds ground-truth.json and html/")
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[1] / "build" / "sensewire")
    parser.add_argument("--worst", type=int, default=0, help="list so many of the worst pages")
    options = parser.parse_args()
    scores = []
    dated = 0
    for name, truth in json.loads((options.folder / "ground-truth.json").read_bytes()).items():
        # The benchmark stores each page as UTF-8, whatever the page declares.
        command = [options.program, "parse", "--json", "--format", "html", "--encoding", "utf-8"]
        done = subprocess.run(
            [*command, options.folder / "html" / f"{name}.html.gz"], capture_output=True, check=False
        )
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
