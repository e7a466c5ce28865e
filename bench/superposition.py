#!/usr/bin/env python3
"""Merges random pairs of words in the stream, and sees what becomes of their vectors and senses.

All pairs are merged in one copy of the corpus, which is learned once. That model is rotated onto the model of
the untouched corpus, and each merged vector is fitted as α·v(common word) + β·v(rare word).
"""

import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple, Optional

import numpy as np
import processes
from corpora import documents_in
from embeddings import Floats, unit
from plots import panels
from scipy.linalg import orthogonal_procrustes
from snapshots import Snapshot, embedding_of, frequent_words, read_snapshot
from tables import print_table
from workspace import Workspace, make_once, open_workspace, workspace_parser

RATIOS = [1, 2, 5, 10, 20, 50, 100]
RARE_USES = range(100, 200)
PASSAGES, PASSAGE_REACH = 40, 20  # For each word, and words on each side.
PURITY = 0.8  # A sense belongs to a word that has this share of the passages tagged with it.
ANCHORS = 20_000


class Pair(NamedTuple):
    ratio: int
    common: str
    rare: str

    @property
    def merged(self) -> str:
        return f"{self.common}zz{self.rare}"


def choose_pairs(model: Snapshot, count: int) -> list[Pair]:
    """Words in lower case, none used twice. The rare word is as rare at every ratio."""
    uses = {
        model.terms[row]: int(model.counts[row])
        for row in frequent_words(model)
        if re.fullmatch("[a-z]{3,}", model.terms[row]) and model.capitals[row] < 0.2 * model.counts[row]
    }
    draw, pairs = random.Random(1), []
    for ratio in reversed(RATIOS):
        for _ in range(count):
            rare = draw.choice([word for word in uses if uses[word] in RARE_USES])
            wanted = ratio * uses.pop(rare)
            common = list(uses)[np.abs(np.array(list(uses.values())) - wanted).argmin()]
            if abs(uses.pop(common) / wanted - 1) < 0.1:
                pairs.append(Pair(ratio, common, rare))
    return pairs


def write_merged(text: Path, pairs: list[Pair], path: Path) -> dict[str, list[str]]:
    """Returns passages around each word that was replaced, at most one from a document."""
    merged = {word: pair.merged for pair in pairs for word in (pair.common, pair.rare)}
    typed = merged | {word.capitalize(): new.capitalize() for word, new in merged.items()}
    passages = defaultdict(list)
    with path.open("w", encoding="utf-8") as out:
        for document in documents_in(text):
            for field in ("title", "text"):
                old = re.split(r"(\w+)", document.get(field) or "")
                new = [typed.get(part, part) for part in old]
                document[field] = "".join(new)
            for word in merged.keys() & old:
                at = old.index(word)
                passages[word].append(
                    "".join(new[max(at - 2 * PASSAGE_REACH, 0) : at + 2 * PASSAGE_REACH + 1])
                )
            print(json.dumps(document), file=out)
    return {
        word: random.Random(1).sample(found, min(PASSAGES, len(found))) for word, found in passages.items()
    }


def align(model: Snapshot, onto: Snapshot) -> tuple[Floats, float]:
    """The rotation, and the median cosine that it leaves between untouched words as rare as the rare ones."""
    words = [word for word in embedding_of(onto).words[:ANCHORS] if word in model.rows]
    moved, fixed = (unit(np.array([side.vector(word) for word in words])) for side in (model, onto))
    rotation = orthogonal_procrustes(moved, fixed)[0]
    rare = [int(onto.counts[onto.rows[word]]) in RARE_USES for word in words]
    return rotation, float(np.median((moved @ rotation * fixed).sum(axis=1)[rare]))


def fit(vector: Floats, common: Floats, rare: Floats) -> dict[str, float]:
    basis = np.column_stack([common, rare])
    weights = np.linalg.lstsq(basis, vector, rcond=None)[0]
    cosine = np.linalg.norm(basis @ weights) / np.linalg.norm(vector)
    return {"cosine": float(cosine), "alpha": float(weights[0]), "beta": float(weights[1])}


def is_found(own: Counter[Optional[str]], other: Counter[Optional[str]]) -> bool:
    """Whether half of a word's passages were tagged with senses that belong to it."""
    shares = {sense: count / own.total() for sense, count in own.items() if sense}
    return sum(s for sense, s in shares.items() if s >= PURITY * (s + other[sense] / other.total())) >= 0.5


def tag(folder: Path, pairs: list[Pair], passages: dict[str, list[str]]) -> dict[str, Counter[Optional[str]]]:
    asked = [(word, p.merged, text) for p in pairs for word in (p.common, p.rare) for text in passages[word]]
    questions = "".join(json.dumps({"word": merged, "text": text}) + "\n" for _, merged, text in asked)
    tags: dict[str, Counter[Optional[str]]] = defaultdict(Counter)
    for (word, _, _), answer in zip(
        asked, processes.lines("tag", "--dir", folder, stdin=questions), strict=True
    ):
        tags[word][answer["sense"]] += 1
    return tags


def experiment(work: Workspace, pair_count: int) -> processes.Json:
    plain = read_snapshot(work.model)
    pairs = choose_pairs(plain, pair_count)
    with tempfile.TemporaryDirectory(dir=work.folder) as scratch:
        text = Path(scratch, "merged.jsonl")
        passages = write_merged(work.corpus, pairs, text)
        folder = make_once(
            work.folder / f"merged-{pair_count}", lambda path: processes.run("learn", "--dir", path, text)
        )
    model, tags = read_snapshot(folder), tag(folder, pairs, passages)
    rotation, agreement = align(model, plain)
    results = [
        pair._asdict()
        | fit(model.vector(pair.merged) @ rotation, plain.vector(pair.common), plain.vector(pair.rare))
        | {
            "both": is_found(tags[pair.common], tags[pair.rare])
            and is_found(tags[pair.rare], tags[pair.common])
        }
        | {"tags": [list(tags[word].items()) for word in (pair.common, pair.rare)]}
        for pair in pairs
    ]
    return {"agreement": agreement, "pairs": results}


def report(result: processes.Json, path: Path) -> None:
    ratios = sorted({pair["ratio"] for pair in result["pairs"]})
    cosines, alphas, betas, both = (
        [np.array([pair[name] for pair in result["pairs"] if pair["ratio"] == ratio]) for ratio in ratios]
        for name in ("cosine", "alpha", "beta", "both")
    )
    papers = 1 - 0.5 * np.log10(ratios)
    spreads = [[f"{v.mean():.2f} ± {v.std():.2f}" for v in column] for column in (cosines, alphas, betas)]
    print_table(
        ["Ratio", "Cosine with the span", "α", "β", "The paper's β", "Both meanings found"],
        zip(ratios, *spreads, (f"{beta:.2f}" for beta in papers), (f"{v.sum()} of {len(v)}" for v in both)),
    )
    print(f"An untouched rare word has a median cosine of {result['agreement']:.3f} between the two models.")

    with panels(path, 3) as (span, weights, senses):
        for axes, values, label in [
            (span, cosines, "Sensewire"),
            (weights, alphas, "α"),
            (weights, betas, "β"),
        ]:
            axes.errorbar(
                ratios, [v.mean() for v in values], [v.std() for v in values], marker="o", label=label
            )
        span.axhline(0.97, color="grey", linestyle="--", label="the paper")
        weights.plot(ratios, papers, color="grey", linestyle="--", label="the paper's β")
        senses.plot(ratios, [v.mean() for v in both], marker="o")
        span.set(title="Cosine with the span", ylim=(0.8, 1))
        weights.set(title="Weights of the two words", ylim=(-0.05, 1.1))
        senses.set(title="Share with both meanings found", ylim=(0, 1.05))
        span.legend(loc="lower right")
        weights.legend()
        for axes in (span, weights, senses):
            axes.set(xlabel="ratio of frequencies", xscale="log")
            axes.set_xticks(ratios, ratios)
            axes.minorticks_off()


def main() -> None:
    parser = workspace_parser(__doc__)
    parser.add_argument("--pairs", type=int, default=30, help="for each ratio (default: %(default)s)")
    options = parser.parse_args()
    work = open_workspace(options)
    result = experiment(work, options.pairs)
    work.keep("superposition", "latest", result)
    report(result, work.folder / "superposition.svg")


if __name__ == "__main__":
    main()
