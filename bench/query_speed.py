#!/usr/bin/env python3
"""Times each query from a cold start of the program, on words from all through the vocabulary.

Usage: bench/query_speed.py MODEL_FOLDER [--words N] [--drop-cache]
"""

import argparse
import os
import statistics
import subprocess
import time
from pathlib import Path

from processes import PROGRAM, lines

COMMON_USES = 10_000


def drop_cache(folder: Path) -> None:
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure(command: list[str]) -> tuple[float, float]:
    """Wall and CPU milliseconds."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return 1000 * wall, 1000 * (usage.ru_utime + usage.ru_stime)


def words_with_uses(folder: Path, vocabulary: list[str], uses: int) -> list[str]:
    """Up to ten that have about so many, from a vocabulary that has the most frequent first."""
    found: list[str] = []
    for at in range(0, len(vocabulary), 16):
        rows = lines("frequency", "--dir", folder, "--period", "all", *vocabulary[at : at + 16])
        found += [row["query"] for row in rows if 0.9 * uses <= row["uses"] <= 1.1 * uses]
        if len(found) >= 10 or max(row["uses"] for row in rows) < uses / 2:
            break
    return found[:10]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a data folder that `sensewire learn` made")
    parser.add_argument("--words", type=int, default=30)
    parser.add_argument("--drop-cache", action="store_true", help="read the folder from disk each time")
    options = parser.parse_args()

    def command(*words: str) -> list[str]:
        return [str(PROGRAM), words[0], "--dir", str(options.model), *words[1:]]

    vocabulary = subprocess.check_output(command("export", "--format", "words"), encoding="utf-8").split()
    # Ranks are spread evenly on a log scale, as the words that people look up are.
    words = [vocabulary[int(len(vocabulary) ** (n / options.words)) - 1] for n in range(1, options.words + 1)]
    common = words_with_uses(options.model, vocabulary, COMMON_USES)
    verbs = ("search", "search --json", "senses", "similar", "history --json", "atoms")
    cases = [(verb, verb, words) for verb in verbs]
    cases += [
        (f"{verb}, {COMMON_USES:,} uses", verb, common) for verb in ("frequency", "collocates") if common
    ]
    print(f"{'':24}{'median wall':>12}{'worst wall':>12}{'median CPU':>12}{'worst CPU':>12}   (ms)")
    for name, verb, asked in cases:
        runs = []
        for word in asked:
            if options.drop_cache:
                drop_cache(options.model)
            runs.append(measure(command(*verb.split(), "--", word)))
        columns = zip(*runs, strict=True)
        print(f"{name:24}" + "".join(f"{statistics.median(ms):12.0f}{max(ms):12.0f}" for ms in columns))


if __name__ == "__main__":
    main()
