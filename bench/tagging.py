#!/usr/bin/env python3
"""Scores `tag` on CoarseWSD-20, before and after `teach`, on SemEval-2010 Task 14, and on SCWS."""

import json
import lzma
import random
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple, Optional

import numpy as np
from embeddings import Floats, unit
from judged import judging_parser, models_of
from processes import Json, lines, run
from scipy.stats import spearmanr
from sklearn.metrics import pair_confusion_matrix, v_measure_score
from snapshots import read_snapshot
from tables import print_table

LESSON_SENTENCES = 5
CONFIDENCE_BANDS = ((0.0, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1.01))


class Use(NamedTuple):
    label: str
    answer: Json


def read_rows(path: Path) -> list[list[str]]:
    with lzma.open(path, "rt", encoding="utf-8") as text:
        return [line.rstrip("\n").split("\t") for line in text]


def tag(folder: Path, questions: Sequence[tuple[str, Iterable[str]]]) -> list[Json]:
    """Asks word by word, since a word's senses are found once for a run of its sentences."""
    order = sorted(range(len(questions)), key=lambda at: questions[at][0])
    asked = [json.dumps({"word": questions[at][0], "text": " ".join(questions[at][1])}) for at in order]
    answers = dict(zip(order, lines("tag", "--dir", folder, stdin="\n".join(asked))))
    return [answers[at] for at in range(len(questions))]


def tagged_by_word(folder: Path, path: Path) -> dict[str, list[Use]]:
    rows, uses = read_rows(path), defaultdict(list)
    for row, answer in zip(rows, tag(folder, [(row[0].split(".")[0], row[3:6]) for row in rows])):
        uses[row[0]].append(Use(row[2], answer))
    return uses


def commonest(labels: Iterable[str]) -> str:
    return Counter(labels).most_common(1)[0][0]


def label_map(train: list[Use]) -> dict[Optional[str], str]:
    """Each sense's commonest label. Null, and a sense that training never saw, get the word's commonest."""
    usual = commonest(use.label for use in train)
    seen = {use.answer["sense"] for use in train} - {None}
    labels = {sense: commonest(use.label for use in train if use.answer["sense"] == sense) for sense in seen}
    return defaultdict(lambda: usual, labels)


def coarse(folder: Path, data: Path) -> None:
    train, test = (
        tagged_by_word(folder, data / f"eval/wsd_coarse20_{part}.tsv.xz") for part in ("train", "test")
    )
    accuracy, usual, forced, verdicts = {}, [], [], []
    for word, uses in test.items():
        labels = label_map(train[word])
        right = [labels[use.answer["sense"]] == use.label for use in uses]
        accuracy[word] = mean(right)
        forced.append(mean(labels[likeliest(use.answer)] == use.label for use in uses))
        usual.append(mean(use.label == labels[None] for use in uses))
        verdicts += [(use.answer["confidence"], ok) for use, ok in zip(uses, right) if use.answer["sense"]]
    nulls = 1 - len(verdicts) / sum(map(len, test.values()))
    print(f"CoarseWSD-20: mean accuracy {mean(accuracy.values()):.3f}, with {nulls:.1%} null.", end=" ")
    print(f"Taking the likeliest sense for null gives {mean(forced):.3f}.", end=" ")
    print(f"The commonest label alone gives {mean(usual):.3f}.")
    print(", ".join(f"{word} {score:.2f}" for word, score in accuracy.items()), end="\n\n")
    bands = {band: [v for v in verdicts if band[0] <= v[0] < band[1]] for band in CONFIDENCE_BANDS}
    print_table(
        ["confidence", "answers", "mean confidence", "right"],
        [
            [f"from {low}", f"{len(band) / len(verdicts):.0%}", *(f"{mean(part):.2f}" for part in zip(*band))]
            for (low, _), band in bands.items()
            if band
        ],
    )


def taught(folder: Path, data: Path) -> None:
    """Teaches a copy of the folder each sense from random training sentences, and scores that."""
    lessons = defaultdict(list)
    for row in read_rows(data / "eval/wsd_coarse20_train.tsv.xz"):
        lessons[row[0], row[2]].append(" ".join(row[3:6]))
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "copy"
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("checkpoints", "journal"))
        for (word, name), texts in sorted(lessons.items()):
            chosen = random.Random(name).sample(texts, LESSON_SENTENCES)
            run("teach", word, name, "--dir", copy, stdin="\n".join(chosen))
        print(f"After teaching {LESSON_SENTENCES} sentences a sense:")
        coarse(copy, data)


def paired_f(labels: list[str], clusters: list[str]) -> float:
    (_, wrongly_joined), (wrongly_parted, joined) = pair_confusion_matrix(labels, clusters)
    return float(2 * joined / (2 * joined + wrongly_joined + wrongly_parted))


def likeliest(answer: Json) -> str:
    """For where null is not allowed."""
    chances: dict[str, float] = answer.get("chances") or {"": 1}
    return max(chances, key=lambda sense: chances[sense])


def semeval(folder: Path, data: Path) -> None:
    scores, sizes = [], []
    for uses in tagged_by_word(folder, data / "eval/wsi_semeval2010.tsv.xz").values():
        labels, clusters = [use.label for use in uses], [likeliest(use.answer) for use in uses]
        one = paired_f(labels, [""] * len(uses))
        scores.append((v_measure_score(labels, clusters), paired_f(labels, clusters), one))
        sizes.append((len(uses), len(set(clusters))))
    v, f, one = 100 * np.average(scores, axis=0, weights=[size for size, _ in sizes])
    print(f"SemEval-2010: V-measure {v:.1f}, paired F {f:.1f},", end=" ")
    print(f"with {mean(count for _, count in sizes):.1f} senses a word.", end=" ")
    print(f"One cluster a word gives 0 and {one:.1f}.\n")


def scws(folder: Path, data: Path) -> None:
    """A word in context is its direction plus, as in the paper, the expected atom of its sense."""
    model = read_snapshot(folder)
    rows = {term: row for row, term in enumerate(model.terms)}
    atoms = dict(zip(map(str, model.atom_ids), model.atoms))
    pairs = [
        row for row in read_rows(data / "eval/scws.tsv.xz") if {row[1].lower(), row[2].lower()} <= rows.keys()
    ]
    questions = [(row[at].lower(), row[3 * at + 1 : 3 * at + 4]) for row in pairs for at in (1, 2)]
    plain = unit(unit(model.vectors[[rows[word] for word, _ in questions]].astype(np.float32)) - model.centre)
    in_context = plain.copy()
    atom_of = {
        sense["id"]: str(sense["atom"])
        for word in sorted({word for word, _ in questions})
        for sense in lines("senses", word, "--examples", 0, "--at", 1900, "--dir", folder)[0]["absent"]
    }
    for vector, answer in zip(in_context, tag(folder, questions)):
        for sense, chance in answer["chances"].items():
            vector += chance * atoms.get(atom_of[sense], 0)

    def correlation(vectors: Floats) -> float:
        cosines = (unit(vectors[::2]) * unit(vectors[1::2])).sum(axis=1)
        return float(spearmanr(cosines, [float(row[3]) for row in pairs])[0])

    print(
        f"SCWS, on the {len(pairs):,} pairs whose words it knows: Spearman {correlation(in_context):.3f}.",
        end=" ",
    )
    print(f"The vectors alone give {correlation(plain):.3f}.\n")


def main() -> None:
    tasks = {"coarse": coarse, "taught": taught, "semeval": semeval, "scws": scws}
    parser = judging_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=tasks, default=list(tasks))
    options = parser.parse_args()
    for name, folder in models_of(options).items():
        print(f"{name}\n")
        for task in options.only:
            tasks[task](folder, options.data)


if __name__ == "__main__":
    main()
