#!/usr/bin/env python3
"""The paper's batch pipeline beside Sensewire: cost, line-up, and the atoms of some words.

It uses the model that `peers.py --only reference` left, and makes it if there is none.
"""

import random
from collections import defaultdict
from itertools import zip_longest

import batch_pipeline
import numpy as np
import peers
from codings import Coding
from embeddings import Embedding, Floats, read_table
from processes import CORES
from snapshots import coding_of, embedding_of, read_snapshot
from tables import print_table
from workspace import Workspace, open_workspace, workspace_parser

GUESSES, NOMINATIONS, DRAWS = 4, 2, 20
SIF_SMOOTHING = 1e-3
SHOWN_WORDS = 6


def inflections(word: str) -> set[str]:
    stems = {word, word.removesuffix("e"), word + word[-1]}
    regular = {stem + ending for stem in stems for ending in ("ed", "ing")}
    return {word, word + "s", word + "es", word.removesuffix("y") + "ies", *regular}


class Player:
    """Scores senses by the paper's rule. A sense is the SIF mean of its related words."""

    def __init__(
        self, embedding: Embedding, coding: Coding, senses: list[list[str]], shares: dict[str, float]
    ):
        self.rows, self.coding, self.vectors = embedding.rows, coding, embedding.vectors
        self.senses = np.zeros((len(senses), self.vectors.shape[1]), np.float32)
        for sense, words in zip(self.senses, senses):
            known = [word for word in words if word in self.rows]
            for word in known:
                weight = SIF_SMOOTHING / (SIF_SMOOTHING + shares.get(word, 0))
                sense += weight / len(known) * self.vectors[self.rows[word]]
        self.atom_bias = self.senses @ coding.atoms.mean(axis=0)
        self.word_bias = self.senses @ self.vectors.mean(axis=0)

    def word_scores(self, word: str) -> Floats:
        scores: Floats = self.senses @ self.vectors[self.rows[word]] - self.word_bias
        return scores

    def atom_scores(self, word: str) -> Floats:
        """One row for each atom of the word and of its inflections."""
        rows = [self.rows[form] for form in inflections(word) if form in self.rows]
        signs, chosen = np.sign(self.coding.weights[rows]).ravel(), self.coding.chosen[rows].ravel()
        atoms = (signs[:, None] * self.coding.atoms[chosen])[signs != 0]
        scores: Floats = atoms @ self.senses.T - self.atom_bias + self.word_scores(word)
        return scores


def guess(scores: Floats, nominations: int) -> list[int]:
    """Each row nominates its best columns, and a column keeps its best score."""
    bars = np.sort(scores, axis=1)[:, -nominations, None]
    best = np.where(scores >= bars, scores, -np.inf).max(axis=0)
    return [int(column) for column in np.argsort(-best)[:GUESSES] if np.isfinite(best[column])]


def play(player: Player, owners: list[str], candidates: int, by_atoms: bool) -> str:
    """Every player meets the same line-ups. A word that it does not know gets no guess."""
    own = defaultdict(list)
    for sense, word in enumerate(owners):
        own[word].append(sense)
    draw, right, guessed = random.Random(1), 0, 0
    for word, true in own.items():
        others = [sense for sense, owner in enumerate(owners) if owner != word]
        lineups = [true + draw.sample(others, candidates - len(true)) for _ in range(DRAWS)]
        if word not in player.rows:
            continue
        scores = player.atom_scores(word) if by_atoms else player.word_scores(word)[None]
        for lineup in lineups:
            picks = guess(scores[:, lineup], NOMINATIONS if by_atoms else GUESSES)
            right += sum(pick < len(true) for pick in picks)
            guessed += len(picks)
    return f"{right / guessed:.3f} / {right / (DRAWS * len(owners)):.3f}"


def print_lineups(work: Workspace, models: dict[str, tuple[Embedding, Coding]]) -> None:
    table = read_table(work.data / "eval/lineup_wordnet.tsv")
    owners, senses = [row[0] for row in table], [row[2].split() for row in table]
    total = sum(work.counts.values())
    shares = {word: count / total for word, count in work.counts.items()}
    rows = []
    for name, (embedding, coding) in models.items():
        player = Player(embedding, coding, senses, shares)
        for rule, by_atoms in [("the paper's scoring", True), ("the word's vector alone", False)]:
            rows.append([f"{name}, {rule}", *(play(player, owners, size, by_atoms) for size in (20, 50))])
    print_table([f"Precision / recall at {GUESSES} guesses", "20 candidates", "50 candidates"], rows)


def atoms_of(word: str, embedding: Embedding, coding: Coding) -> list[str]:
    """Heaviest first, each with its weight and nearest words."""
    weights, atoms = coding.weights[embedding.rows[word]], coding.atoms[coding.chosen[embedding.rows[word]]]
    described = []
    for place in np.argsort(-np.abs(weights))[: np.count_nonzero(weights)]:
        nearest = np.argsort(-embedding.units @ (np.sign(weights[place]) * atoms[place]))[:SHOWN_WORDS]
        share = abs(weights[place]) / np.abs(weights).sum()
        described.append(f"{share:.0%} " + " ".join(embedding.words[row] for row in nearest))
    return described


def print_atoms(work: Workspace, word: str, models: dict[str, tuple[Embedding, Coding]]) -> None:
    published = [row[2] for row in read_table(work.data / "eval/paper_atoms.tsv") if row[0] == word]
    columns = {name: atoms_of(word, *model) for name, model in models.items() if word in model[0].rows}
    columns["The paper"] = published
    print_table([f"{word}: {name}" for name in columns], zip_longest(*columns.values(), fillvalue=""))


def main() -> None:
    parser = workspace_parser(__doc__)
    parser.add_argument("--words", nargs="+", default=["tie", "spring"], help="whose atoms to show")
    options = parser.parse_args()
    work = open_workspace(options)
    if not work.reference.exists():
        peers.run(work, ["reference"], repeats=1, cores=len(CORES))
    batch, online = batch_pipeline.load(work.reference), read_snapshot(work.model)
    print(
        f"The SN embedding took {batch.embedding_cost.cpu_s:.0f} CPU s.",
        f"Merging left {batch.merged_count:,} atoms, and pruning {len(batch.coding.atoms):,}.",
        f"Sensewire has {len(online.atoms):,}.\n",
    )
    models = {
        "Sensewire": (embedding_of(online), coding_of(online)),
        "SN + k-SVD": (batch.embedding, batch.coding),
    }
    print_lineups(work, models)
    for word in options.words:
        print_atoms(work, word, models)


if __name__ == "__main__":
    main()
