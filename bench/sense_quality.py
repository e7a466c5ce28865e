#!/usr/bin/env python3
"""How good the senses of 50 random words are, and how well their ids last.

The verdicts in sense_verdicts.tsv are model-labelled. Each is matched to a sense by its words, and a sense
that matches none is printed with its sentences, to be judged.
"""

import hashlib
import tempfile
from collections import Counter
from pathlib import Path
from typing import Optional

from embeddings import read_table
from judged import judging_parser, models_of
from processes import Json, lines
from snapshots import frequent_words, read_snapshot

WORDS, AMONG_COMMONEST, LASTING_WORDS = 50, 10_000, 100
DRAW = b"3"  # Change it, and judge afresh, once the method has been tuned with these words in view.
MATCHED_WORDS = 6  # A verdict lists so many words, and holds for a sense that has half of them.


def random_words(folder: Path, count: int) -> list[str]:
    """Drawn by hash, so that another model of the same text gives nearly the same ones."""
    model = read_snapshot(folder)
    common = [model.terms[row] for row in frequent_words(model)[:AMONG_COMMONEST]]
    return sorted(
        filter(str.isalpha, common), key=lambda word: hashlib.sha256(DRAW + word.encode()).digest()
    )[:count]


def senses_of(folder: Path, word: str) -> list[Json]:
    return list(lines("senses", word, "--examples", 2, "--dir", folder)[0]["senses"])


def verdict_on(word: str, sense: Json, verdicts: list[list[str]]) -> Optional[str]:
    matches = [(len(set(row[2].split()) & set(sense["words"])), row[1]) for row in verdicts if row[0] == word]
    shared, verdict = max(matches, default=(0, ""))
    return verdict if shared >= MATCHED_WORDS / 2 else None


def judge(folder: Path) -> None:
    verdicts = read_table(Path(__file__).with_name("sense_verdicts.tsv"))
    tally: Counter[Optional[str]] = Counter()
    clean = 0
    for word in random_words(folder, WORDS):
        judged = [(sense, verdict_on(word, sense, verdicts)) for sense in senses_of(folder, word)]
        tally.update(verdict for _, verdict in judged)
        clean += all(verdict == "good" for _, verdict in judged)
        for sense in (sense for sense, verdict in judged if verdict is None):
            print(word, "?", " ".join(sense["words"][:MATCHED_WORDS]), f"{sense['share'] or 0:.0%}", sep="\t")
            for example in sense["examples"]:
                print("   ", example["text"])
    total = sum(tally.values())
    shares = [
        f"{count} {verdict or 'not judged'} ({count / total:.0%})" for verdict, count in tally.most_common()
    ]
    print(f"{WORDS} words have {total} senses: {', '.join(shares)}. {clean} words have only good ones.")


def measure_lasting(folder: Path) -> None:
    """Compares the last two snapshots, through a folder of links that lacks the newest."""
    snapshots = sorted((folder / "snapshots").glob("*.snapshot"))
    if len(snapshots) < 2:
        return
    with tempfile.TemporaryDirectory() as scratch:
        before = Path(scratch)
        (before / "snapshots").mkdir()
        for path in (snapshots[-2], *folder.glob("*.db")):
            (before / path.relative_to(folder)).symlink_to(path.resolve())
        known = set(read_snapshot(before).terms)
        fates = []
        for word in filter(known.__contains__, random_words(folder, LASTING_WORDS)):
            now = senses_of(folder, word)
            ids, atoms = {sense["id"] for sense in now}, {atom for sense in now for atom in sense["atoms"]}
            fates += [(old["id"] in ids, old["atom"] in atoms) for old in senses_of(before, word)]
    same, named = sum(kept for kept, _ in fates) / len(fates), sum(map(any, fates)) / len(fates)
    print(f"Of {len(fates)} senses in the snapshot before, {same:.0%} have the same id,", end=" ")
    print(f"and the ids of {named:.0%} still lead to a sense.")


def main() -> None:
    tasks = {"verdicts": judge, "ids": measure_lasting}
    parser = judging_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=tasks, default=list(tasks))
    options = parser.parse_args()
    for name, folder in models_of(options).items():
        print(f"{name}\n")
        for task in options.only:
            tasks[task](folder)


if __name__ == "__main__":
    main()
