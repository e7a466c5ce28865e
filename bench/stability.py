#!/usr/bin/env python3
"""The share of atoms that keep their id and stay within cosine 0.85 from one snapshot to the next.

It sends the corpus to a running engine and flushes at even steps. Snapshots that the timer adds in between
are left out, so the figures do not depend on the machine's speed.
"""

import itertools
import json
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from processes import serving
from snapshots import Client, Snapshot
from tables import print_table
from workspace import open_workspace, workspace_parser

NEAR = 0.85


def snapshots(text: Path, folder: Path, step: int) -> Iterator[tuple[int, Snapshot]]:
    """Each with the number of tokens so far."""
    with serving(folder), Client(folder, timeout=1800) as engine, text.open("rb") as lines:
        while batch := list(itertools.islice(lines, step)):
            engine.send(map(json.loads, batch))
            engine.flush()
            yield engine.status()["tokens"], engine.snapshot()


def shares_kept(old: Snapshot, new: Snapshot) -> tuple[float, float]:
    """Of the old atoms: those whose id remains, and those that also stayed near."""
    _, before, after = np.intersect1d(old.atom_ids, new.atom_ids, return_indices=True)
    cosines = (old.atoms[before] * new.atoms[after]).sum(axis=1)
    return len(cosines) / len(old.atoms), float((cosines >= NEAR).sum() / len(old.atoms))


def main() -> None:
    parser = workspace_parser(__doc__, corpus="reuters-2009-2013")
    parser.add_argument("--step", type=int, default=2500, help="documents between snapshots (default: 2500)")
    parser.add_argument("--warm-up", type=float, default=10, help="in millions of tokens (default: 10)")
    options = parser.parse_args()
    work = open_workspace(options)
    rows, settled = [], []
    with tempfile.TemporaryDirectory() as scratch:
        series = snapshots(work.text, Path(scratch, "data"), options.step)
        for (old_tokens, old), (tokens, new) in itertools.pairwise(series):
            same_id, near = shares_kept(old, new)
            day = new.time.date() if new.time else ""
            rows.append([day, f"{tokens / 1e6:.1f}", len(new.atoms), f"{same_id:.1%}", f"{near:.1%}"])
            if old_tokens >= options.warm_up * 1e6:
                settled.append(near)
    print_table(["Stream time", "Million tokens", "Atoms", "Same id", f"And within {NEAR}"], rows)
    if settled:
        middle, least = statistics.median(settled), min(settled)
        print(f"Over the {len(settled)} steps after warm-up: median {middle:.1%}, least {least:.1%}")


if __name__ == "__main__":
    main()
