#!/usr/bin/env python3
"""How well the online dictionary codes the model's vectors, beside batch k-SVD with as many atoms.

Both learn from the more frequent half of the words, so the rarer half shows how well the atoms carry over.
"""

from codings import ksvd, random_atoms, signed_codes
from snapshots import coding_of, directions_of, read_snapshot
from tables import print_table
from workspace import open_workspace, workspace_parser

TEACHERS_MAX = 30_000  # As in src/learn/model/discourse.c.


def main() -> None:
    model = read_snapshot(open_workspace(workspace_parser(__doc__).parse_args()).model)
    vectors = directions_of(model)
    taught = min(len(vectors) // 2, TEACHERS_MAX)
    start = random_atoms(vectors[:taught], len(model.atoms), seed=1)
    batch = signed_codes(vectors, ksvd(vectors[:taught], start).atoms)
    baseline = batch.squared_residuals(vectors)
    rows = []
    for name, coding in [
        ("Sensewire's atoms and codes", coding_of(model)),
        ("Sensewire's atoms, coded as k-SVD codes", signed_codes(vectors, model.atoms)),
        ("Batch k-SVD", batch),
    ]:
        squares = coding.squared_residuals(vectors)
        cells = [
            f"{squares[part].mean():.4f} ({squares[part].mean() / baseline[part].mean() - 1:+.1%})"
            for part in (slice(taught), slice(taught, None), slice(None))
        ]
        rows.append([name, *cells])
    print(
        f"Mean squared residual of unit vectors, with {len(model.atoms):,} atoms and at most 5 for a word\n"
    )
    print_table(["", f"{taught:,} frequent words", f"{len(vectors) - taught:,} rarer words", "All"], rows)


if __name__ == "__main__":
    main()
