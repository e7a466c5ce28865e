"""scikit-learn's online dictionary learning and OMP, behind the interface of coding_job.h."""

import sys
import time
import warnings

import numpy as np
from codings import CODE, CODE_SIZE
from sklearn.decomposition import MiniBatchDictionaryLearning, sparse_encode
from threadpoolctl import threadpool_limits

LASSO_PENALTY = 0.2  # It learns from lasso codes. This gives a unit vector about CODE_SIZE atoms.
BATCH = 256


def main() -> None:
    dimensions, passes, threads = map(int, sys.argv[1:4])
    vectors_path, atoms_path, codes_path, times_path = sys.argv[4:]
    vectors = np.fromfile(vectors_path, np.float32).reshape(-1, dimensions)
    atoms = np.fromfile(atoms_path, np.float32).reshape(-1, dimensions)
    threadpool_limits(threads)
    warnings.filterwarnings("ignore", "Orthogonal matching pursuit ended")  # For a vector that is an atom.

    wall_s, cpu_s = time.perf_counter(), time.process_time()
    if passes:
        learner = MiniBatchDictionaryLearning(
            len(atoms),
            alpha=LASSO_PENALTY,
            max_iter=passes,
            batch_size=BATCH,
            dict_init=atoms,
            random_state=1,
        )
        atoms = learner.set_params(tol=0, max_no_improvement=None).fit(vectors).components_
        atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    dense = sparse_encode(vectors, atoms, algorithm="omp", n_nonzero_coefs=CODE_SIZE)
    np.array([time.perf_counter() - wall_s, time.process_time() - cpu_s]).tofile(times_path)

    codes = np.zeros(len(vectors), CODE)
    codes["atoms"] = np.argpartition(dense == 0, CODE_SIZE, axis=1)[:, :CODE_SIZE]
    codes["weights"] = np.take_along_axis(dense, codes["atoms"], axis=1)
    codes.tofile(codes_path)
    atoms.astype(np.float32).tofile(atoms_path)


if __name__ == "__main__":
    main()
