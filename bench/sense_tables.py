#!/usr/bin/env python3
"""The senses of tie and spring beside the paper's atoms, and the representative sentences of ring."""

from itertools import zip_longest
from pathlib import Path

from embeddings import read_table
from judged import judging_parser, models_of
from processes import Json, lines
from tables import print_table

SHOWN_WORDS = 6


def senses_of(folder: Path, word: str) -> list[Json]:
    return list(lines("senses", word, "--dir", folder)[0]["senses"])


def summary(sense: Json) -> str:
    share = "" if sense["share"] is None else f"{sense['share']:.0%} "
    return share + " ".join(sense["words"][:SHOWN_WORDS])


def main() -> None:
    parser = judging_parser(__doc__)
    parser.add_argument("--words", nargs="+", default=["tie", "spring"], help="whose senses to list")
    parser.add_argument("--quote", nargs="*", default=["ring"], help="whose sentences to print")
    options = parser.parse_args()
    models, published = models_of(options), read_table(options.data / "eval/paper_atoms.tsv")
    for word in options.words:
        columns = {name: list(map(summary, senses_of(folder, word))) for name, folder in models.items()}
        if atoms := [row[2] for row in published if row[0] == word]:
            columns["the paper"] = atoms
        print_table([f"{word}: {name}" for name in columns], zip_longest(*columns.values(), fillvalue=""))
    for name, folder in models.items():
        for word in options.quote:
            for sense in senses_of(folder, word):
                print(f"{name}, {sense['id']}: {summary(sense)}")
                for example in sense["examples"]:
                    print("   ", example["text"])


if __name__ == "__main__":
    main()
