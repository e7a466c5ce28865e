"""The usual method: skip-gram vectors for each quarter, aligned by Procrustes with the quarter before, and
ranked by cosine distance (Hamilton, Leskovec and Jurafsky, ACL 2016). It alerts as each quarter ends.
"""

import itertools
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Word2Vec
from stream import Record, day_of, month_of, words_of

ALERTS_A_QUARTER = 60
USES_MIN = 10  # In each of the two quarters.
TOKENS_A_QUARTER = 3_000_000  # Small quarters get more epochs, up to five.


def _train(quarter: list[Record]) -> Any:
    lines = [" ".join(words_of(document)).lower() + "\n" for document in quarter]
    epochs = min(max(round(TOKENS_A_QUARTER / sum(line.count(" ") for line in lines)), 2), 5)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "quarter.txt"
        path.write_text("".join(lines))
        return Word2Vec(
            corpus_file=str(path),
            sg=1,
            vector_size=64,
            min_count=USES_MIN,
            sample=1e-4,
            epochs=epochs,
            alpha=0.05,
            workers=1,
        ).wv


def _most_moved(earlier: Any, later: Any) -> list[str]:
    words = [word for word in later.index_to_key if word in earlier.key_to_index]
    a, b = (vectors[words] - vectors[words].mean(axis=0) for vectors in (earlier, later))
    a, b = (m / np.linalg.norm(m, axis=1, keepdims=True) for m in (a, b))
    u, _, vt = np.linalg.svd(a.T @ b)
    cosines = np.sum(a @ u @ vt * b, axis=1)
    return [words[i] for i in np.argsort(cosines)[:ALERTS_A_QUARTER]]


def alerts(corpus: Iterable[Record]) -> Iterator[Record]:
    earlier = None
    for _, group in itertools.groupby(corpus, key=lambda document: month_of(day_of(document)) // 3):
        quarter = list(group)
        later = _train(quarter)
        if earlier is not None:
            yield from (
                {"time": quarter[-1]["time"], "words": [word]} for word in _most_moved(earlier, later)
            )
        earlier = later
