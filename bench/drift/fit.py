"""Fits the scorer to the labels beside this file, and writes src/meaning/drift/scorer_weights.h.

    cmake --build build --target candidate_features
    python3 bench/drift/fit.py DATA WORK [--unlabelled N]

Each corpus's features are kept in the folder WORK: delete them when features.c has changed. A label is a
corpus, a date, an expression and yes or no. They are model-labelled, by the rubric in
docs/drift-method.md, from the expression and its date. --unlabelled prints the best that have none.
"""

import argparse
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from stream import CORPORA, corpus_path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LABEL_REACH = np.timedelta64(60, "D")  # A label holds for the expression's candidates this near its date.
BACKGROUND = 3000  # Unlabelled candidates of each corpus that count as no. About 1 in 100 is wrong.
Floats = NDArray[np.float64]


@dataclass
class Candidates:
    """One row for each week in which an expression was a candidate."""

    features: list[str]
    dates: NDArray[np.datetime64]
    terms: list[str]
    table: NDArray[np.float32]

    def allowed(self, head: str) -> NDArray[np.bool_]:
        gate = self.table[:, self.features.index("may_be_new_name")] > 0
        return gate if head == "name" else np.ones_like(gate)


@dataclass
class Examples:
    terms: list[str]
    table: NDArray[np.float32]
    truths: list[bool]
    weights: list[float]


@dataclass
class Regression:
    bias: float
    weights: Floats

    def scores(self, table: NDArray[np.float32]) -> Floats:
        return np.asarray(1 / (1 + np.exp(-self.bias - table @ self.weights)))


def read_candidates(data: Path, work: Path, corpus: str) -> Candidates:
    table, names = work / f"{corpus}.f32", work / f"{corpus}.names"
    if not names.exists():
        program = ROOT / "build" / "bench" / "candidate_features"
        subprocess.run([program, corpus_path(data, corpus), table, names], check=True)
    head, *lines = names.read_text(encoding="utf-8").rstrip("\n").split("\n")
    dates = np.array([line[:10] for line in lines], "datetime64[D]")
    terms = [line[11:].replace("_", " ") for line in lines]
    return Candidates(head.split(), dates, terms, np.fromfile(table, np.float32).reshape(len(lines), -1))


def read_labels(head: str, corpus: str) -> dict[str, tuple[np.datetime64, str]]:
    rows = (
        line.split("\t") for line in (HERE / f"labels_{head}.tsv").read_text(encoding="utf-8").splitlines()
    )
    return {term: (np.datetime64(day), label) for name, day, term, label in rows if corpus.startswith(name)}


def examples_of(found: Candidates, head: str, corpus: str) -> Examples:
    labels, terms = read_labels(head, corpus), found.terms
    near = (n for n in np.flatnonzero(found.allowed(head)) if terms[n] in labels)
    rows = [n for n in near if abs(found.dates[n] - labels[terms[n]][0]) <= LABEL_REACH]
    weeks = Counter(terms[n] for n in rows)
    truths, weights = [labels[terms[n]][1] == "yes" for n in rows], [weeks[terms[n]] ** -0.7 for n in rows]
    if head == "language":
        drawn = np.random.default_rng(1).choice(len(terms), BACKGROUND, replace=False)
        background = [n for n in drawn if terms[n] not in labels]
        rows += background
        truths += [False] * len(background)
        weights += [0.5] * len(background)
    return Examples([terms[n] for n in rows], found.table[rows], truths, weights)


def fit(parts: list[Examples]) -> Regression:
    """The penalty is on standardised features, and the result is for raw ones."""
    table = np.concatenate([part.table for part in parts]).astype(float)
    mean, spread = table.mean(axis=0), np.maximum(table.std(axis=0), 0.05)
    model = LogisticRegression(C=0.05, max_iter=1000).fit(
        (table - mean) / spread,
        np.concatenate([part.truths for part in parts]),
        np.concatenate([part.weights for part in parts]),
    )
    weights = model.coef_[0] / spread
    return Regression(float(model.intercept_[0] - weights @ mean), weights)


def report(name: str, fitted: Regression, held_out: Examples) -> None:
    best: dict[str, tuple[float, bool]] = {}
    for term, score, truth in zip(held_out.terms, fitted.scores(held_out.table), held_out.truths):
        best[term] = max(best.get(term, (0, False)), (score, truth))
    passed = {
        bar: [truth for score, truth in best.values() if score >= bar] for bar in (0.4, 0.5, 0.6, 0.7, 0.8)
    }
    print(f"{name}, held out:", "; ".join(f"{sum(p)} of {len(p)} from {bar}" for bar, p in passed.items()))


def print_unlabelled(found: Candidates, head: str, corpus: str, fitted: Regression, count: int) -> None:
    labels, rows = read_labels(head, corpus), dict[str, int]()
    order = np.argsort(-fitted.scores(found.table))
    for n in order[found.allowed(head)[order]]:
        if len(rows) < count and found.terms[n] not in labels:
            rows.setdefault(found.terms[n], n)
    for term, n in sorted(rows.items()):
        print(head, corpus.split("-")[0], found.dates[n], term, sep="\t")


def as_c(head: str, features: list[str], fitted: Regression) -> str:
    weights = "".join(f"    .{name} = {weight:.3f}F,\n" for name, weight in zip(features, fitted.weights))
    return f"\nstatic const regression {head.upper()} = {{{fitted.bias:.3f}F, {{{{\n{weights}}}}}}};\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--unlabelled", type=int, default=0, metavar="N")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    found = {corpus: read_candidates(given.data, given.work, corpus) for corpus in CORPORA}
    source = "/* Written by bench/drift/fit.py. */\n/* clang-format off */\n#pragma once\n"
    for head in ("language", "name"):
        examples = {corpus: examples_of(found[corpus], head, corpus) for corpus in CORPORA}
        fitted = fit(list(examples.values()))
        source += as_c(head, found[CORPORA[0]].features, fitted)
        for corpus in CORPORA:
            others = fit([part for name, part in examples.items() if name != corpus])
            report(f"{head}, {corpus}", others, examples[corpus])
            if given.unlabelled:
                print_unlabelled(found[corpus], head, corpus, fitted, given.unlabelled)
    (ROOT / "src" / "meaning" / "drift" / "scorer_weights.h").write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
