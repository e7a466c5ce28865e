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

from processes import PROGRAM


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
    print(f"{'':10}{'median wall':>12}{'worst wall':>12}{'median CPU':>12}{'worst CPU':>12}   (ms)")
    for verb in ("senses", "similar", "history", "atoms"):
        runs = []
        for word in words:
            if options.drop_cache:
                drop_cache(options.model)
            runs.append(measure(command(verb, "--", word)))
        columns = zip(*runs, strict=True)
        print(f"{verb:10}" + "".join(f"{statistics.median(ms):12.0f}{max(ms):12.0f}" for ms in columns))


if __name__ == "__main__":
    main()
