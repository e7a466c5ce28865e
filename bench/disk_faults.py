#!/usr/bin/env python3
"""Fails each write, sync and rename of a `learn` in turn, and kills the process at each in turn. After
every fault the last good state must open, and the same command must finish with the undisturbed digest.

Usage: bench/disk_faults.py CORPUS.jsonl [--documents N] [--sample N]
"""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corpora import lines_in
from processes import PROGRAM, Json, run, status


def faulty_disk(folder: Path, **faults: object) -> dict[str, str]:
    """The environment for tests/faults/faults.c, which describes the faults."""
    return {
        "LD_PRELOAD": str(PROGRAM.parent / "libfaults.so"),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "FAULT_MATCH": f"* {folder}*",
        **{f"FAULT_{name.upper()}": str(value) for name, value in faults.items()},
    }


def try_fault(before: Path, folder: Path, text: Path, expected: Json, **faults: object) -> str:
    """Returns how the disturbed run ended. Raises if a promise is broken."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(before, folder)
    done = run("learn", "--dir", folder, text, env=faulty_disk(folder, **faults), check=False)
    outcome = {0: "carried on", 1: "reported it", -signal.SIGKILL: "was killed"}.get(done.returncode)
    if not outcome or (done.returncode == 1 and str(folder) not in done.stderr):
        raise RuntimeError(f"it exited with {done.returncode}: {done.stderr}")
    run("check", "--dir", folder)
    run("atoms", "--dir", folder)
    if done.returncode != 0:
        run("learn", "--dir", folder, text)
    found = status(folder)
    for name in ("documents", "snapshot_documents", "events", "digest"):
        if found[name] != expected[name]:
            raise RuntimeError(f"{name} is {found[name]}, not {expected[name]}")
    return outcome


def sweep(documents: list[bytes], sample: int, scratch: Path) -> None:
    first, second, before, folder, log = (
        scratch / name for name in ("1.jsonl", "2.jsonl", "before", "data", "steps")
    )
    first.write_bytes(b"".join(documents[: len(documents) // 2]))
    second.write_bytes(b"".join(documents[len(documents) // 2 :]))
    run("learn", "--dir", before, first)
    shutil.copytree(before, folder)
    run("learn", "--dir", folder, second, env=faulty_disk(folder, log=log))
    expected, steps = status(folder), log.read_text().splitlines()

    # A sample has every kind of step on every kind of file before it has any twice.
    seen: Counter[str] = Counter()
    trials = []
    for number, step in random.Random(1).sample(list(enumerate(steps, 1)), len(steps)):
        kind = "".join(c for c in step if not c.isdigit())
        seen[kind] += 1
        trials += [
            (seen[kind], random.Random(2 * number + kills).random(), number, kills) for kills in (False, True)
        ]
    outcomes: Counter[str] = Counter()
    for _, _, number, kills in sorted(trials)[: sample or None]:
        try:
            outcomes[
                try_fault(before, folder, second, expected, step=number, **({"kill": 1} if kills else {}))
            ] += 1
        except RuntimeError as fault:
            raise RuntimeError(f"step {number} ({steps[number - 1]}), kill={kills}: {fault}") from None
    print(f"{len(steps)} steps: {dict(Counter(step.split()[0] for step in steps))}")
    print(f"{sum(outcomes.values())} faults, all recovered; the disturbed run {dict(outcomes)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=400, help="how many to take from its start")
    parser.add_argument("--sample", type=int, default=0, help="try only so many faults")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sweep(list(lines_in(args.corpus, args.documents)), args.sample, Path(scratch).resolve())
    return 0


if __name__ == "__main__":
    sys.exit(main())
