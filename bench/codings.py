"""Runs the sparse coders: ksvd.c, online_coding.c and sklearn_coding.py. coding_job.h has their interface."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from embeddings import Floats, unit
from numpy.typing import NDArray
from processes import CORES, Cost, built, measure

CODE_SIZE, KSVD_ITERATIONS = 5, 25
CODE = np.dtype([("atoms", np.uint32, CODE_SIZE), ("weights", np.float32, CODE_SIZE)])


@dataclass
class Coding:
    atoms: Floats
    chosen: NDArray[np.intp]  # CODE_SIZE rows of `atoms` for each vector.
    weights: Floats  # Beside them. An unused place has 0.

    def squared_residuals(self, vectors: Floats) -> Floats:
        left = vectors.copy()
        for place in range(CODE_SIZE):
            left -= self.weights[:, place, None] * self.atoms[self.chosen[:, place]]
        squares: Floats = np.einsum("ij,ij->i", left, left)
        return squares


def run_coder(name: str, vectors: Floats, atoms: Floats, passes: int, threads: int) -> tuple[Coding, Cost]:
    """The times leave out starting the program and reading and writing its files."""
    script = Path(__file__).with_name(f"{name}.py")
    program = [sys.executable, script] if script.exists() else [built(name)]
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, part) for part in ("vectors", "atoms", "codes", "times")]
        vectors.astype(np.float32).tofile(files[0])
        atoms.astype(np.float32).tofile(files[1])
        peak_mib = measure(*program, vectors.shape[1], passes, threads, *files).peak_mib
        learned, codes = np.fromfile(files[1], np.float32).reshape(atoms.shape), np.fromfile(files[2], CODE)
        wall_s, cpu_s = np.fromfile(files[3], np.float64).tolist()
    return Coding(learned, codes["atoms"].astype(np.intp), codes["weights"]), Cost(wall_s, cpu_s, peak_mib)


def random_atoms(vectors: Floats, count: int, seed: int) -> Floats:
    return unit(vectors[np.random.default_rng(seed).choice(len(vectors), count, replace=False)])


def ksvd(vectors: Floats, atoms: Floats, iterations: int = KSVD_ITERATIONS) -> Coding:
    return run_coder("ksvd", vectors, atoms, iterations, len(CORES))[0]


def signed_codes(vectors: Floats, atoms: Floats) -> Coding:
    """By exact orthogonal matching pursuit."""
    return ksvd(vectors, atoms, iterations=0)
