#!/usr/bin/env python3
"""Kills a rebuild, a late backfill, a forget and an upgrade at random moments, again and again, and
compares each folder with that of an undisturbed run.

Usage: bench/replay_kills.py CORPUS.jsonl OLD_FOLDER.tar.xz [--documents N] [--kills N] [--seed N]

The corpus must be sorted by time. OLD_FOLDER is one of tests/fixtures/folders.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from corpora import lines_in
from processes import Json, lines, run, start, status


def outcome_of(folder: Path) -> Json:
    run("check", "--dir", folder)
    counters = status(folder)
    kept = ("documents", "snapshot_documents", "tokens", "digest", "events", "replaying", "stories_forgotten")
    counts = lines("frequency", "--dir", folder, "the", "bank", "--period", "month")
    return {name: counters[name] for name in kept} | {"counts": counts}


def is_killed(command: list[object], after_s: float) -> bool:
    process = start(*command)
    try:
        process.wait(after_s)
    except subprocess.TimeoutExpired:
        process.kill()
    return process.wait() < 0


def disturb(before: Path, command: list[object], kills: int, rng: random.Random) -> list[str]:
    """Returns the faults."""
    folder = before.with_name("work")
    command = [*command, "--dir", folder]
    expected: Json = {}
    faults, done, took_s = [], 0, 0.0
    while done < kills:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(before, folder)
        for _ in range(5 if expected else 0):
            if not is_killed(command, rng.uniform(0, 0.8 * took_s)):
                break
            done += 1
        began_s = time.monotonic()
        run("learn", "--dir", folder, "/dev/null")
        # A forget that got through has left no source of that name.
        run(*command, check=not expected or command[0] != "forget")
        took_s = took_s or time.monotonic() - began_s
        found = outcome_of(folder)
        expected = expected or found
        faults += [f"{command[0]}: {name} differs" for name in found if found[name] != expected[name]]
    print(f"{command[0]}: {done} kills; {expected['documents']} documents, digest {expected['digest']}")
    return faults


def sweep(documents: list[bytes], old: Path, kills: int, seed: int, scratch: Path) -> list[str]:
    early, late, whole, recent = (scratch / name for name in ("early.jsonl", "late.jsonl", "whole", "recent"))
    early.write_bytes(b"".join(documents[: -len(documents) // 10]))
    late.write_bytes(b"".join(documents[-len(documents) // 10 :]))
    run("learn", "--dir", whole, early, late)
    run("learn", "--dir", recent, late)
    with tarfile.open(old) as archive:
        archive.extractall(scratch)
    jobs: list[tuple[Path, list[object]]] = [
        (whole, ["rebuild"]),
        (recent, ["learn", early]),
        (whole, ["forget", "--yes", "--source", json.loads(documents[0])["source"]]),
        (scratch / "sensewire-data", ["status"]),
    ]
    rng = random.Random(seed)
    return [fault for before, command in jobs for fault in disturb(before, command, kills // len(jobs), rng)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("old_folder", type=Path)
    parser.add_argument("--documents", type=int, default=600, help="how many to take from its start")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    documents = list(lines_in(args.corpus, args.documents))
    with tempfile.TemporaryDirectory() as scratch:
        faults = sweep(documents, args.old_folder, args.kills, args.seed, Path(scratch))
    print("\n".join(faults) or "all equal to the undisturbed runs")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
