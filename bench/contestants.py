"""How peers.py runs and scores each program."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, Optional

import batch_pipeline
from codings import random_atoms, run_coder, signed_codes
from embeddings import Embedding, analogy_accuracy, mean_similarity, read_word2vec
from processes import CORES, PROGRAM, Cost, built, measure
from snapshots import directions_of, embedding_of, read_snapshot
from workspace import Workspace

Figures = dict[str, float]
Outcome = tuple[Cost, Embedding]
Learner = Callable[[Workspace, int, Path], Outcome]  # Given a number of cores and an empty folder.

FASTTEXT_EPOCHS = 1  # One of its epochs costs about as much as all five of CBOW.
ATOMS, SAMPLE = 2000, 6000


class Contestant(NamedTuple):
    label: str
    run: Callable[[Workspace, int], Figures]


def pinned(cores: int, *command: object) -> Cost:
    return measure("taskset", "--cpu-list", ",".join(map(str, CORES[:cores])), *command)


def sensewire(options: str, work: Workspace, cores: int, scratch: Path) -> Outcome:
    cost = pinned(cores, PROGRAM, "learn", "--dir", scratch / "data", *options.split(), work.text)
    return cost, embedding_of(read_snapshot(scratch / "data"))


def gensim(method: str, work: Workspace, cores: int, scratch: Path) -> Outcome:
    command = [sys.executable, Path(__file__).with_name("word2vec.py"), method, work.tokens, scratch / "out"]
    cost = pinned(cores, *command, "--min-count", work.min_count, "--workers", cores)
    return cost, read_word2vec(scratch / "out")


def fasttext(work: Workspace, cores: int, scratch: Path) -> Outcome:
    settings = f"-dim 256 -ws 5 -neg 5 -t 1e-4 -epoch {FASTTEXT_EPOCHS} -minCount {work.min_count} -verbose 0"
    files = ["-input", work.tokens, "-output", scratch / "out"]
    cost = pinned(cores, "fasttext", "skipgram", *files, *settings.split(), "-thread", cores)
    return cost, read_word2vec(scratch / "out.vec")


def reference(work: Workspace, cores: int, scratch: Path) -> Outcome:
    """Leaves its model in the work folder, for reference.py."""
    for program in ("sn_embedding", "ksvd"):
        built(program)
    words = [word for word, count in work.counts.items() if count >= work.min_count]
    (scratch / "words").write_text("\n".join(words) + "\n", encoding="utf-8")
    cost = pinned(
        cores, sys.executable, batch_pipeline.__file__, work.tokens, scratch / "words", work.reference
    )
    return cost, batch_pipeline.load(work.reference).embedding


def embed(learn: Learner, fixed_cores: Optional[int], work: Workspace, cores: int) -> Figures:
    cores = min(fixed_cores or cores, len(CORES))
    with tempfile.TemporaryDirectory(dir=work.folder) as scratch:
        cost, embedding = learn(work, cores, Path(scratch))
    return {
        "cores": cores,
        **cost._asdict(),
        "words": len(embedding.words),
        "similarity": mean_similarity(embedding, work.data),
        "analogies": analogy_accuracy(embedding, work.data),
    }


def embedder(label: str, learn: Learner, fixed_cores: Optional[int] = None) -> Contestant:
    return Contestant(label, partial(embed, learn, fixed_cores))


def code(program: str, passes: int, work: Workspace, _cores: int) -> Figures:
    """On one core and a sample of the frequent words. Learning starts from words outside the sample, and is
    judged by exact codes for yet others. Coding alone uses the model's atoms, filled up with words."""
    model = read_snapshot(work.model)
    frequent = directions_of(model)[: 5 * SAMPLE]
    sample, held_out, others = frequent[0::5], frequent[1::5], frequent[2::5]
    atoms = random_atoms(others, min(ATOMS, len(others)), seed=1)
    if not passes:
        atoms[: len(model.atoms)] = model.atoms
    coding, cost = run_coder(program, sample, atoms, passes, threads=1)
    left = (
        signed_codes(held_out, coding.atoms).squared_residuals(held_out)
        if passes
        else coding.squared_residuals(sample)
    )
    return {**cost._asdict(), "cores": 1, "words": len(sample), "residual": float(left.mean())}


EMBEDDERS = {
    "sensewire": embedder("Sensewire", partial(sensewire, "")),
    "256m": embedder("Sensewire, `--memory 256M`", partial(sensewire, "--memory 256M")),
    "1-worker": embedder("Sensewire, 1 worker", partial(sensewire, "--workers 1")),
    "2-workers": embedder("Sensewire, 2 workers", partial(sensewire, "--workers 2")),
    "1-worker-pinned": embedder("Sensewire, 1 worker, pinned", partial(sensewire, "--workers 1"), 1),
    "2-workers-pinned": embedder("Sensewire, 2 workers, pinned", partial(sensewire, "--workers 2"), 2),
    "skip-gram": embedder("gensim skip-gram, 5 epochs", partial(gensim, "skip-gram")),
    "cbow": embedder("gensim CBOW, 5 epochs", partial(gensim, "cbow")),
    "fasttext": embedder(f"fastText skip-gram, {FASTTEXT_EPOCHS} epoch", fasttext),
    "reference": embedder("SN + k-SVD", reference),
}
CODERS = {
    "coder": Contestant("Coding: Sensewire", partial(code, "online_coding", 0)),
    "batch-omp": Contestant("Coding: Batch-OMP in C, on `sgemm`", partial(code, "ksvd", 0)),
    "sklearn-omp": Contestant("Coding: scikit-learn's OMP", partial(code, "sklearn_coding", 0)),
    "dictionary": Contestant(
        "One pass of learning, then coding: Sensewire", partial(code, "online_coding", 1)
    ),
    "sklearn-dictionary": Contestant("The same: scikit-learn", partial(code, "sklearn_coding", 1)),
}
