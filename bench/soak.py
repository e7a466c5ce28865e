#!/usr/bin/env python3
"""Kills the engine, a worker, a producer or a subscriber at random moments, and compares the outcome with an
undisturbed run.

Usage: bench/soak.py CORPUS.jsonl [--documents N] [--kills N] [--seed N]

The corpus must be sorted by time. The seed fixes the victims and pauses; the scheduler adds its own chance.
"""

import argparse
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from corpora import lines_in
from processes import Json, lines, run, serving, start, status, wait_for

VICTIMS = ["engine"] * 4 + ["stopping engine"] * 2 + ["worker", "producer", "producer", "subscriber"]


def events_in(updates: list[Json]) -> list[Json]:
    return [update for update in updates if update["kind"] != "snapshot"]


def read_log(log: Path) -> list[Json]:
    return [json.loads(line) for line in log.read_bytes().split(b"\n")[:-1]] if log.exists() else []


class Crowd:
    """The four processes. Whichever has died is started again, and the producer works through the slices."""

    def __init__(self, folder: Path, log: Path, slices: list[Path], rng: random.Random) -> None:
        self.folder, self.log, self.slices, self.rng = folder, log, slices, rng
        self.alive: dict[str, subprocess.Popen[bytes]] = {}

    def revive(self) -> int:
        """Returns how many slices are left."""
        for role, process in list(self.alive.items()):
            if process.poll() is None:
                continue
            if process.returncode not in (0, -signal.SIGKILL, -signal.SIGTERM):
                raise RuntimeError(f"the {role} exited with {process.returncode}")
            if role == "producer" and process.returncode == 0 and len(self.slices) > 1:
                self.slices.pop(0)
            del self.alive[role]
        commands: dict[str, list[object]] = {
            "engine": ["serve", "--workers", self.rng.choice([1, 2, 4])],
            "worker": ["worker", "--workers", 1],
            "subscriber": ["subscribe", "--from", 1, "--append", self.log],
            "producer": [
                "send",
                "--timeout",
                0,
                self.slices[0],
                *(["--flush"] if self.rng.random() < 0.3 else []),
            ],
        }
        for role in commands.keys() - self.alive.keys():
            self.alive[role] = start(*commands[role], "--dir", self.folder)
        return len(self.slices)

    def work_until(self, slices_left: int) -> None:
        wait_for(lambda: self.revive() <= slices_left)

    def kill(self, victim: str, pause_s: float) -> bool:
        """Returns whether it was still alive. A stopping engine is writing a snapshot or a checkpoint."""
        process = self.alive[victim.split()[-1]]
        if victim == "stopping engine":
            wait_for(lambda: self.folder.exists() and status(self.folder)["running"])
            process.terminate()
        time.sleep(pause_s)
        process.kill()
        return process.wait() == -signal.SIGKILL

    def close(self) -> None:
        for process in self.alive.values():
            process.kill()
            process.wait()


def disturb(crowd: Crowd, kills: int, pause_s: float) -> Counter[str]:
    tally: Counter[str] = Counter()
    slice_count = len(crowd.slices)
    while (done := sum(tally.values())) < kills:
        # However slow the machine, the kills are spread over the whole corpus.
        crowd.work_until(slices_left=slice_count - slice_count * done // kills + 1)
        victim = crowd.rng.choice(VICTIMS)
        tally[victim] += crowd.kill(victim, crowd.rng.expovariate(1 / pause_s))
    crowd.revive()
    return tally


def soak(documents: list[bytes], kills: int, seed: int, pause_s: float, scratch: Path) -> list[str]:
    """Returns the faults."""
    calm, rough, log = (scratch / name for name in ("calm", "rough", "events.jsonl"))
    size = -(-len(documents) // max(kills // 3, 1))
    slices = [scratch / f"{at}.jsonl" for at in range(0, len(documents), size)]
    for number, path in enumerate(slices):
        path.write_bytes(b"".join(documents[number * size : (number + 1) * size]))

    with serving(calm):
        run("send", "--dir", calm, "--flush", *slices)
        expected = status(calm)
        expected_events = events_in(lines("subscribe", "--dir", calm, "--from", 1, "--once"))

    crowd = Crowd(rough, log, slices, random.Random(seed))
    try:
        tally = disturb(crowd, kills, pause_s)
        run("send", "--dir", rough, "--flush", "--timeout", 0, *crowd.slices)
        found = status(rough)
        wait_for(lambda: any(update["seq"] >= found["events"] for update in read_log(log)))
    finally:
        crowd.close()
    print(f"seed {seed}: killed {dict(tally)}")
    print(f"documents {found['documents']}, digest {found['digest']}, events {len(events_in(read_log(log)))}")

    faults = [
        f"{name} is {found[name]}, not {expected[name]}"
        for name in ("documents", "tokens", "digest")
        if found[name] != expected[name]
    ]
    if not expected_events:
        faults.append("the corpus raises no event, so delivery was not tested")
    if events_in(read_log(log)) != expected_events:
        faults.append("the subscriber's events differ from those of the undisturbed run")
    checked = run("check", "--dir", rough, check=False)
    return faults + ([checked.stdout] if checked.returncode else [])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=4000, help="how many to take from its start")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pause", type=float, default=0.3, help="the mean time between kills, in seconds")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        faults = soak(
            list(lines_in(args.corpus, args.documents)), args.kills, args.seed, args.pause, Path(scratch)
        )
    print("\n".join(faults) or "all equal to the undisturbed run")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
