#!/usr/bin/env python3
"""The share of atoms that keep their id and stay within cosine 0.85 from one snapshot to the next.

It sends the corpus to a running engine, and reads every snapshot that the engine publishes.
"""

import itertools
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, Optional

import numpy as np
from corpora import documents_in
from processes import serving
from snapshots import Client, Snapshot
from tables import print_table
from workspace import open_workspace, workspace_parser

NEAR = 0.85
WARM_UP = 0.25  # Of the documents.


class Step(NamedTuple):
    old_documents: int
    row: list[object]
    kept: float


def send(corpus: Path, folder: Path, flush_every: Optional[int]) -> None:
    documents = documents_in(corpus)
    with Client(folder, timeout=1800) as engine:
        for first in documents:
            engine.send(itertools.islice(itertools.chain([first], documents), flush_every))
            engine.flush()


def snapshots(corpus: Path, folder: Path, flush_every: Optional[int]) -> Iterator[Snapshot]:
    with serving(folder), ThreadPoolExecutor(1) as thread:
        sending, seen, sent = thread.submit(send, corpus, folder, flush_every), set[Path](), False
        while not sent:
            time.sleep(0.1)
            sent = sending.done()
            for path in sorted(set(folder.glob("snapshots/*.snapshot")) - seen):
                seen.add(path)
                yield Snapshot(path.read_bytes())
        sending.result()


def compare(old: Snapshot, new: Snapshot) -> Step:
    _, before, after = np.intersect1d(old.atom_ids, new.atom_ids, return_indices=True)
    cosines = (old.atoms[before] * new.atoms[after]).sum(axis=1)
    same_id, kept = (count / max(len(old.atoms), 1) for count in (len(cosines), int((cosines >= NEAR).sum())))
    return Step(
        old.documents, [new.number, new.documents, len(new.atoms), f"{same_id:.1%}", f"{kept:.1%}"], kept
    )


def main() -> None:
    parser = workspace_parser(__doc__, corpus="reuters-2009-2013")
    parser.add_argument("--flush-every", type=int, metavar="N", help="documents (default: only at the end)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        series = snapshots(open_workspace(options).corpus, Path(scratch, "data"), options.flush_every)
        steps = list(itertools.starmap(compare, itertools.pairwise(series)))
    if not steps:
        raise SystemExit("the engine published only one snapshot: use more text, or --flush-every")
    print_table(
        ["Snapshot", "Documents", "Atoms", "Same id", f"And within {NEAR}"], (step.row for step in steps)
    )
    settled = [step.kept for step in steps if step.old_documents >= WARM_UP * steps[-1].old_documents]
    middle, least = statistics.median(settled), min(settled)
    print(f"{len(settled)} steps after warm-up: median {middle:.1%}, least {least:.1%}")


if __name__ == "__main__":
    main()
