"""The batch pipeline of Arora et al. (2018): the SN embedding, five runs of k-SVD, merging and pruning.

Usage: batch_pipeline.py TOKENS WORDS RESULT.npz    (peers.py runs it, as `reference`)
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from codings import Coding, ksvd, random_atoms, signed_codes
from embeddings import Embedding, Floats, unit
from processes import CORES, Cost, built, measure

EPOCHS, RUNS, ATOMS = 25, 5, 2000
TEACHERS_MAX = 30_000  # The paper's rarest word has 1,000 uses. Ours are far rarer, and are only coded.
NEIGHBOUR, NEIGHBOURS_MIN, DUPLICATE = 0.2, 3, 0.8
MOST_USED, NEAREST, CLIQUE_WORDS, CLIQUE_COSINE = 25, 10, 4, 0.45


class Reference(NamedTuple):
    embedding: Embedding
    coding: Coding
    merged_count: int  # Of atoms, before pruning.
    embedding_cost: Cost


def load(path: Path) -> Reference:
    with np.load(path) as saved:
        return Reference(
            Embedding(saved["words"].tolist(), saved["vectors"]),
            Coding(saved["atoms"], saved["chosen"], saved["weights"]),
            int(saved["merged"]),
            Cost(*saved["embedding_cost"]),
        )


def upright(coding: Coding) -> Floats:
    """The atoms, each turned so that its weights are mostly positive."""
    totals = np.bincount(coding.chosen.ravel(), coding.weights.ravel(), len(coding.atoms))
    return np.where(totals[:, None] < 0, -coding.atoms, coding.atoms)


def merge(runs: list[Floats]) -> Floats:
    """Keeps an atom that has neighbours in its own and later runs, unless it repeats one that is kept."""
    kept = runs[0][:0]
    for number, atoms in enumerate(runs):
        neighbours = (np.abs(atoms @ np.vstack(runs[number:]).T) > NEIGHBOUR).sum(axis=1)
        atoms = atoms[(neighbours >= NEIGHBOURS_MIN) & ~(atoms @ kept.T > DUPLICATE).any(axis=1)]
        kept = np.vstack([kept, atoms[~np.tril(atoms @ atoms.T > DUPLICATE, -1).any(axis=1)]])
    return kept


def has_clique(atom: Floats, nearest: Floats) -> bool:
    """Whether one of its nearest words grows greedily into a group in which all, and the atom, are close."""
    members = nearest[np.abs(nearest @ atom) > CLIQUE_COSINE]
    close = np.abs(members @ members.T) > CLIQUE_COSINE
    for first in range(len(members)):
        clique = [first]
        for other in range(len(members)):
            if other != first and close[other, clique].all():
                clique.append(other)
        if len(clique) >= CLIQUE_WORDS:
            return True
    return False


def prune(atoms: Floats, vectors: Floats) -> Floats:
    coding, units = signed_codes(vectors, atoms), unit(vectors)
    uses = np.bincount(coding.chosen[coding.weights != 0], minlength=len(atoms))
    atoms = np.delete(atoms, np.argsort(-uses)[:MOST_USED], axis=0)
    keep = []
    for block in np.array_split(atoms, len(atoms) // 256 + 1):
        for atom, cosines in zip(block, block @ units.T):
            nearest = np.argpartition(-cosines, NEAREST)[:NEAREST]
            keep.append(has_clique(atom, units[nearest[np.argsort(-cosines[nearest])]]))
    return np.compress(keep, atoms, axis=0)


def main() -> None:
    tokens, words_path, result = map(Path, sys.argv[1:])
    words = words_path.read_text(encoding="utf-8").split()
    with tempfile.NamedTemporaryFile() as rows:
        cost = measure(built("sn_embedding"), EPOCHS, len(CORES), tokens, words_path, rows.name)
        vectors = np.fromfile(rows.name, np.float32).reshape(len(words), -1)
    teachers = vectors[:TEACHERS_MAX]
    atom_count = min(ATOMS, len(teachers) // 15)
    runs = [upright(ksvd(teachers, random_atoms(teachers, atom_count, seed))) for seed in range(RUNS)]
    merged = merge(runs)
    coding = signed_codes(vectors, prune(merged, teachers))
    np.savez(result, words=words, vectors=vectors, merged=len(merged), embedding_cost=cost, **vars(coding))


if __name__ == "__main__":
    main()
