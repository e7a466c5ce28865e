#!/usr/bin/env python3
"""Times each fault of the disk, the folder and the keys: from its start until `status` shows trouble, and
from its end until that is gone. outages.py does the same for feeds, the broker and the webhook."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from disk_faults import faulty_disk
from processes import PROGRAM, run, status, wait_for
from scaling import free_port


def time_fault(
    folder: Path, name: str, begin: Callable[[], object], end: Callable[[], object], lasts_s: float
) -> None:
    began = time.monotonic()
    begin()
    wait_for(lambda: status(folder)["trouble"])
    shown_s, message = time.monotonic() - began, status(folder)["trouble"]
    time.sleep(max(lasts_s - shown_s, 0))
    ended = time.monotonic()
    end()
    wait_for(lambda: not status(folder)["trouble"])
    print(
        f"{name:14}shows in {shown_s:4.1f} s, clears in {time.monotonic() - ended:4.1f} s: {message}",
        flush=True,
    )


def measure(scratch: Path, pattern: str, lasts_s: float, with_others: bool) -> None:
    folder, flag, allowed = scratch / "data", scratch / "full", scratch / "allowed"
    key = run("keygen", scratch / "engine").stdout.strip()
    allowed.write_text(f"{key} send\n")
    keys = [
        "--listen",
        f"tcp://127.0.0.2:{free_port()}",
        "--key",
        f"{scratch}/engine.key",
        "--allow",
        str(allowed),
    ]
    disk = faulty_disk(folder, match=f"* {folder}/{pattern}*", **{"while": flag})
    engine = subprocess.Popen(
        [PROGRAM, "serve", "--dir", folder, *keys], env=disk, stderr=(scratch / "log").open("w")
    )
    try:
        wait_for(lambda: "serving on" in (scratch / "log").read_text())

        def fill_disk() -> None:
            flag.touch()
            run("send", "--dir", folder, "--timeout", 0.1, "-", stdin="The bank cut its rate.\n", check=False)

        time_fault(folder, pattern, fill_disk, flag.unlink, lasts_s)
        if with_others:
            run("watch", "--dir", folder, "add", "bank")
            for path in (folder / "notes.db", allowed):
                away = scratch / "away"
                time_fault(folder, path.name, partial(path.rename, away), partial(away.rename, path), 0)
    finally:
        engine.kill()
        engine.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--lasts", type=float, default=40, help="seconds of each fault of the disk, so that retries slow down"
    )
    args = parser.parse_args()
    for pattern in ["journal", "archive.db", "snapshots"]:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), pattern, args.lasts, pattern == "journal")


if __name__ == "__main__":
    main()
