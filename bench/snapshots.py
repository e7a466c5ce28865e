"""A model as NumPy arrays, through the Python client in this repository."""

import sys
from pathlib import Path

import numpy as np
from codings import Coding
from embeddings import Embedding, Floats, unit
from numpy.typing import NDArray

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "clients" / "python"))
from sensewire import Client as Client
from sensewire import Snapshot as Snapshot

PHRASE = 1


def read_snapshot(folder: Path) -> Snapshot:
    return Snapshot(max((folder / "snapshots").glob("*.snapshot")).read_bytes())


def frequent_words(model: Snapshot) -> NDArray[np.intp]:
    """The rows of the terms that are not phrases, most frequent first."""
    order = np.argsort(-model.counts, kind="stable")
    return np.extract(model.kinds[order] & PHRASE == 0, order)


def embedding_of(model: Snapshot) -> Embedding:
    rows = frequent_words(model)
    return Embedding([model.terms[row] for row in rows], model.vectors[rows].astype(np.float32))


def coding_of(model: Snapshot) -> Coding:
    """For `frequent_words`."""
    rows = frequent_words(model)
    weights = model.code_weights[rows]
    return Coding(model.atoms, np.where(weights > 0, model.code_atoms[rows], 0).astype(np.intp), weights)


def directions_of(model: Snapshot) -> Floats:
    """What the codes approximate, for `frequent_words`."""
    return unit(embedding_of(model).units - model.centre)
