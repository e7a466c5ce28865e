#!/usr/bin/env python3
"""Trains gensim's word2vec, in a process of its own so that peers.py can measure it."""

import argparse

from gensim.models import Word2Vec


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=["skip-gram", "cbow"])
    parser.add_argument("tokens", help="one document a line")
    parser.add_argument("vectors", help="written in word2vec's binary format")
    parser.add_argument("--min-count", type=int, required=True)
    parser.add_argument("--workers", type=int, required=True)
    options = parser.parse_args()
    model = Word2Vec(
        corpus_file=options.tokens,
        sg=options.method == "skip-gram",
        vector_size=256,
        window=5,
        negative=5,
        sample=1e-4,
        epochs=5,
        min_count=options.min_count,
        workers=options.workers,
    )
    model.wv.save_word2vec_format(options.vectors, binary=True)


if __name__ == "__main__":
    main()
