#!/usr/bin/env python3
"""Merges random pairs of words in the stream, and sees what becomes of their vectors and senses.

A made-up word takes the place of some uses of one word, and of 1 to 100 times fewer of another. Both keep at
least half of their uses, so one run gives all three vectors in one space. The made-up word's vector is then
fitted as α·v(major) + β·v(minor).
"""

import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple, Optional

import numpy as np
from corpora import documents_in
from plotting import panels
from processes import Json, lines
from snapshots import Snapshot, read_snapshot
from tables import print_table
from workspace import Workspace, open_workspace, workspace_parser

RATIOS = [1, 2, 5, 10, 20, 50, 100]
MAJOR_USES = 2000
PASSAGES, PASSAGE_REACH = 40, 20  # For each word, and words on each side.
PURITY = 0.8  # A sense belongs to a word that has this share of the passages tagged with it.
ENDINGS = ["", ",", ".", ";", ":", ")"]

Place = tuple[int, int]  # A document, and a piece of its text between spaces.
Tags = Counter[Optional[str]]


class Pair(NamedTuple):
    ratio: int
    major: str
    minor: str

    @property
    def merged(self) -> str:
        return f"{self.major}zz{self.minor}"


def choose_pairs(model: Snapshot, count: int) -> list[Pair]:
    """Words that are seldom capitalised, none twice, each with uses to spare."""
    uses = {
        term: total
        for term, total, capitals in zip(model.terms, model.counts, model.capitals)
        if re.fullmatch("[a-z]{3,}", term) and capitals < 0.2 * total
    }
    draw = random.Random(1)

    def take(given: int) -> str:
        fitting = sorted(word for word, total in uses.items() if 2 * given <= total <= 10 * given)
        if not fitting:
            raise SystemExit("the corpus has too few frequent words: lower --pairs, or use more text")
        del uses[word := draw.choice(fitting)]
        return word

    return [
        Pair(ratio, take(MAJOR_USES), take(MAJOR_USES // min(ratio, 4)))
        for ratio in RATIOS
        for _ in range(count)
    ]


def find_places(documents: list[Json], words: set[str]) -> dict[str, list[Place]]:
    """Each word's uses, in random order."""
    typed, places = {word + ending: word for word in words for ending in ENDINGS}, defaultdict(list)
    for number, document in enumerate(documents):
        for at, piece in enumerate(document.get("text", "").split(" ")):
            if piece in typed:
                places[typed[piece]].append((number, at))
    for word, found in places.items():
        random.Random(word).shuffle(found)
    return places


def write_merged(corpus: Path, pairs: list[Pair], path: Path) -> dict[str, list[str]]:
    """Returns, for each word, passages to tag: other uses of it, with the made-up word in its place."""
    documents = list(documents_in(corpus))
    places = find_places(documents, {word for pair in pairs for word in (pair.major, pair.minor)})
    changes, passages = defaultdict(list), defaultdict(list)
    for pair in pairs:
        for word, given in ((pair.major, MAJOR_USES), (pair.minor, MAJOR_USES // pair.ratio)):
            for number, at in places[word][:given]:
                changes[number].append((at, word, pair.merged))
            for number, at in places[word][-PASSAGES:]:
                pieces = documents[number]["text"].split(" ", at + PASSAGE_REACH + 1)
                pieces[at] = pieces[at].replace(word, pair.merged)
                passages[word].append(" ".join(pieces[max(at - PASSAGE_REACH, 0) : at + PASSAGE_REACH + 1]))
    with path.open("w", encoding="utf-8") as out:
        for number, document in enumerate(documents):
            pieces = document.get("text", "").split(" ")
            for at, word, merged in changes[number]:
                pieces[at] = pieces[at].replace(word, merged)
            print(json.dumps(document | {"text": " ".join(pieces)}), file=out)
    return passages


def fit(model: Snapshot, pair: Pair) -> dict[str, float]:
    vector = model.vector(pair.merged)
    basis = np.column_stack([model.vector(pair.major), model.vector(pair.minor)])
    weights = np.linalg.lstsq(basis, vector, rcond=None)[0]
    cosine = np.linalg.norm(basis @ weights) / np.linalg.norm(vector)
    return {"cosine": float(cosine), "alpha": float(weights[0]), "beta": float(weights[1])}


def is_found(own: Tags, other: Tags) -> bool:
    """Whether half of a word's passages were tagged with senses that belong to it."""
    return 2 * sum(n for sense, n in own.items() if sense and n >= PURITY * (n + other[sense])) >= PASSAGES


def finds_both(folder: Path, pair: Pair, passages: dict[str, list[str]]) -> bool:
    texts = passages[pair.major] + passages[pair.minor]
    questions = "".join(json.dumps({"word": pair.merged, "text": text}) + "\n" for text in texts)
    senses = [answer["sense"] for answer in lines("tag", "--dir", folder, stdin=questions)]
    major, minor = Counter(senses[:PASSAGES]), Counter(senses[PASSAGES:])
    return is_found(major, minor) and is_found(minor, major)


def experiment(work: Workspace, count: int) -> list[Json]:
    pairs = choose_pairs(read_snapshot(work.model), count)
    with tempfile.NamedTemporaryFile(dir=work.folder, suffix=".jsonl") as text:
        passages = write_merged(work.corpus, pairs, Path(text.name))
        folder = work.learned(f"merged-{count}", Path(text.name))
    model = read_snapshot(folder)
    return [
        pair._asdict() | fit(model, pair) | {"both": finds_both(folder, pair, passages)} for pair in pairs
    ]


def report(pairs: list[Json], path: Path) -> None:
    cosines, alphas, betas, both = (
        [np.array([pair[name] for pair in pairs if pair["ratio"] == ratio]) for ratio in RATIOS]
        for name in ("cosine", "alpha", "beta", "both")
    )
    papers = 1 - 0.5 * np.log10(RATIOS)
    spreads = [[f"{v.mean():.2f} ± {v.std():.2f}" for v in column] for column in (cosines, alphas, betas)]
    print_table(
        ["Ratio", "Cosine with the span", "α", "β", "The paper's β", "Both meanings found"],
        zip(RATIOS, *spreads, (f"{beta:.2f}" for beta in papers), (f"{v.sum()} of {len(v)}" for v in both)),
    )

    with panels(path, 3) as (span, weights, senses):
        for axes, values, label in [
            (span, cosines, "Sensewire"),
            (weights, alphas, "α"),
            (weights, betas, "β"),
        ]:
            axes.errorbar(
                RATIOS, [v.mean() for v in values], [v.std() for v in values], marker="o", label=label
            )
        span.axhline(0.97, color="grey", linestyle="--", label="the paper")
        weights.plot(RATIOS, papers, color="grey", linestyle="--", label="the paper's β")
        senses.plot(RATIOS, [v.mean() for v in both], marker="o")
        span.set(title="Cosine with the span", ylim=(0.6, 1))
        weights.set(title="Weights of the two words", ylim=(-0.05, 1.05))
        senses.set(title="Share with both meanings found", ylim=(0, 1.05))
        span.legend(loc="lower right")
        weights.legend(loc="lower left")
        for axes in (span, weights, senses):
            axes.set(xlabel="ratio of frequencies", xscale="log")
            axes.set_xticks(RATIOS, RATIOS)
            axes.minorticks_off()


def main() -> None:
    parser = workspace_parser(__doc__)
    parser.add_argument("--pairs", type=int, default=30, help="for each ratio (default: %(default)s)")
    options = parser.parse_args()
    work = open_workspace(options)
    pairs = experiment(work, options.pairs)
    work.keep("superposition", "pairs", pairs)
    report(pairs, work.folder / "superposition.svg")


if __name__ == "__main__":
    main()
