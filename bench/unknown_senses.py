#!/usr/bin/env python3
"""How often `tag` declines to answer: for ordinary uses, and for meanings that the corpus lacks.

A lacking meaning is made by putting a word in the place of another, in that one's real sentences from the
same corpus. The words are random ones in lower case, with so many uses that most were not in the sample.
"""

import json
from pathlib import Path
from statistics import mean

from judged import judging_parser, models_of
from processes import Json, lines
from sense_quality import random_words
from snapshots import read_snapshot

PAIRS, SENTENCES, USES_MIN = 40, 50, 1000


def unassigned(folder: Path, word: str, uses: list[Json]) -> float:
    asked = [
        json.dumps(
            {
                "word": word,
                "start": u["start"],
                "text": u["text"][: u["start"]] + word + u["text"][u["end"] :],
            }
        )
        for u in uses
    ]
    done = lines("tag", "--dir", folder, stdin="\n".join(asked))
    return mean(answer["sense"] is None for answer in done)


def plain_uses(folder: Path, word: str) -> list[Json]:
    """Those typed in lower case, and not as part of a longer token."""
    found = lines(
        "search", word, "--sort", "random", "--limit", 2 * SENTENCES, "--originals", "--dir", folder
    )
    return [u for u in found if u["text"][u["start"] - 1 : u["end"]] == f" {word}"][:SENTENCES]


def measure(folder: Path) -> None:
    model = read_snapshot(folder)
    words = [
        word
        for word in random_words(folder, 10_000)
        if model.counts[model.rows[word]] >= max(USES_MIN, 5 * model.capitals[model.rows[word]])
    ][: PAIRS + 1]
    uses = [plain_uses(folder, word) for word in words]
    ordinary = mean(unassigned(folder, word, own) for word, own in zip(words, uses))
    lacking = mean(unassigned(folder, word, other) for word, other in zip(words, uses[1:]))
    print(f"No sense for {ordinary:.1%} of ordinary uses, and for {lacking:.1%} of a lacking meaning's.\n")


def main() -> None:
    for name, folder in models_of(judging_parser(__doc__).parse_args()).items():
        print(name)
        measure(folder)


if __name__ == "__main__":
    main()
