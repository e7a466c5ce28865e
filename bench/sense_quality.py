#!/usr/bin/env python3
"""How good the senses of 50 random words are, by the model-labelled verdicts in sense_verdicts.tsv.

Each verdict is matched to a sense by its words. With --sample, it prints the senses for a judge instead.
"""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Optional

from embeddings import read_table
from judged import judging_parser, models_of
from processes import Json, lines
from snapshots import frequent_words, read_snapshot

WORDS, AMONG_COMMONEST = 50, 10_000
DRAW = b"4"  # Change it, and judge afresh, once the method has been tuned with these words in view.
MATCHED_WORDS = 6  # A verdict lists so many words, and holds for a sense that has half of them.

INSTRUCTIONS = """Below are words, each with the senses that a program found for it in the corpus "{corpus}".
Give each sense one verdict, from its description and sentences:

  good       a meaning of the word, or a particular thing or person that it names, that no sense above shows
  duplicate  a meaning that a sense above it already shows, perhaps in another subject
  junk       its description and sentences show no one meaning or name of the word

Go by what a learner's dictionary lists as separate meanings. A word's first sense is never a duplicate.
Then count the word's common meanings, in text like this corpus, that none of its senses shows.

Copy each line that has a ?, with the verdict or the count in the place of the ?. Tabs part its fields.
After a count, add a tab and a few words for each missing meaning.
"""


def random_words(folder: Path, count: int) -> list[str]:
    """Drawn by hash, so that another model of the same text gives nearly the same ones."""
    model = read_snapshot(folder)
    common = [model.terms[row] for row in frequent_words(model)[:AMONG_COMMONEST]]
    return sorted(
        filter(str.isalpha, common), key=lambda word: hashlib.sha256(DRAW + word.encode()).digest()
    )[:count]


def senses_of(folder: Path, word: str) -> list[Json]:
    return list(lines("senses", word, "--examples", 3, "--dir", folder)[0]["senses"])


def print_sample(corpus: str, folder: Path) -> None:
    print(INSTRUCTIONS.format(corpus=corpus))
    for word in random_words(folder, WORDS):
        for sense in senses_of(folder, word):
            print(corpus, word, "?", " ".join(sense["words"][:MATCHED_WORDS]), sep="\t")
            print("    label:", sense["label"])
            for use in sense["examples"]:
                print("    -", " ".join(use["text"][max(use["start"] - 110, 0) : use["end"] + 110].split()))
        print(corpus, word, "missing", "?", sep="\t", end="\n\n")


def verdict_on(sense: Json, verdicts: list[list[str]]) -> Optional[str]:
    matches = [
        (len(set(row[3].split()) & set(sense["words"])), row[2]) for row in verdicts if row[2] != "missing"
    ]
    shared, verdict = max(matches, default=(0, ""))
    return verdict if shared >= MATCHED_WORDS / 2 else None


def judge(corpus: str, folder: Path) -> None:
    verdicts = [row for row in read_table(Path(__file__).with_name("sense_verdicts.tsv")) if row[0] == corpus]
    tally: Counter[Optional[str]] = Counter()
    for word in random_words(folder, WORDS):
        own = [row for row in verdicts if row[1] == word]
        tally.update(verdict_on(sense, own) for sense in senses_of(folder, word))
    total = sum(tally.values())
    shares = [f"{n} {verdict or 'not judged'} ({n / total:.0%})" for verdict, n in tally.most_common()]
    missing = [int(row[3]) for row in verdicts if row[2] == "missing"]
    print(f"{WORDS} words of {corpus} have {total} senses: {', '.join(shares)}.", end=" ")
    print(f"{sum(missing)} common meanings are missing, from {sum(map(bool, missing))} words.")


def main() -> None:
    parser = judging_parser(__doc__)
    parser.add_argument(
        "--sample", action="store_true", help="print the senses, with instructions for a judge"
    )
    options = parser.parse_args()
    corpus = options.corpus.name.split(".")[0] if options.corpus else options.default_corpus
    for folder in models_of(options).values():
        (print_sample if options.sample else judge)(corpus, folder)


if __name__ == "__main__":
    main()
