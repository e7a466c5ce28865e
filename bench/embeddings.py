"""Word vectors: reading and writing word2vec's formats, and the two scores of their quality."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

Floats = NDArray[np.float32]
SIMILARITY_SETS = ["ws353", "men3000", "simlex999", "mturk771"]
ANALOGY_WORDS = 30_000


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)
    return scaled


@dataclass
class Embedding:
    words: list[str]  # Most frequent first.
    vectors: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def units(self) -> Floats:
        return unit(self.vectors)


def read_word2vec(path: Path) -> Embedding:
    """Text if the name ends in .vec, else binary."""
    from gensim.models import KeyedVectors  # Slow to import, and few callers get here.

    loaded = KeyedVectors.load_word2vec_format(str(path), binary=path.suffix != ".vec")
    return Embedding(loaded.index_to_key, loaded.vectors)


def read_table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").lower().splitlines()]


def mean_similarity(embedding: Embedding, data: Path) -> float:
    """The mean over four sets of Spearman's correlation with cosine, on pairs in the vocabulary."""
    rows, units, correlations = embedding.rows, embedding.units, []
    for name in SIMILARITY_SETS:
        pairs = [
            (a, b, s) for a, b, s in read_table(data / f"eval/sim_{name}.tsv") if a in rows and b in rows
        ]
        cosines = [units[rows[a]] @ units[rows[b]] for a, b, _ in pairs]
        correlations.append(spearmanr(cosines, [float(score) for _, _, score in pairs])[0])
    return float(np.mean(correlations))


def analogy_accuracy(embedding: Embedding, data: Path) -> float:
    """3CosAdd, with questions and answers limited to the most frequent words."""
    table = read_table(data / "eval/analogy_google.tsv")
    questions = np.array([[embedding.rows.get(word, ANALOGY_WORDS) for word in row[1:]] for row in table])
    questions = questions[(questions < ANALOGY_WORDS).all(axis=1)]
    # The questions use under a thousand words, so their cosines are found once.
    asked, places = np.unique(questions[:, :3], return_inverse=True)
    cosines = embedding.units[asked] @ embedding.units[:ANALOGY_WORDS].T
    right = 0
    for question, (a, b, c) in zip(questions, places.reshape(-1, 3)):
        scores = cosines[b] - cosines[a]
        scores += cosines[c]
        scores[question[:3]] = -np.inf
        right += int(scores.argmax() == question[3])
    return right / len(questions)
