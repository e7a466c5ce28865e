#!/usr/bin/env python3
"""Checks the documents that are dropped as copies against an exact comparison with their originals.

A drop counts as wrong unless the original has half of its text's runs of four words. It also counts as wrong
when the text is a blurb that three or more headlines share: such a drop loses a headline of its own.

Usage: bench/repeats.py DATA_FOLDER [--show N]
"""

import argparse
import json
import random
import subprocess
from collections import defaultdict
from pathlib import Path

from corpora import corpus_path, documents_in, runs_of
from processes import built

Document = dict[str, str]
CORPORA = ["reuters-2009-2013", "nyt-2017-2021", "wikipedia"]
BLURB_WORDS_MAX = 80


def shared_text(copy: Document, original: Document) -> float:
    runs, originals = (runs_of((d.get("text") or d["title"]).lower()).keys() for d in (copy, original))
    return len(runs & originals) / len(runs)


def blurbs_in(documents: list[Document]) -> set[str]:
    titles = defaultdict(set)
    for document in documents:
        if len(document.get("text", "").split()) < BLURB_WORDS_MAX:
            titles[document.get("text", "")].add(document.get("title"))
    return {text for text, over in titles.items() if text and len(over) >= 3}


def check(program: Path, corpus: Path, shown: int) -> None:
    documents = list(documents_in(corpus))
    printed = subprocess.run([program, corpus, "verdicts"], capture_output=True, check=True).stdout
    verdicts = [json.loads(line) for line in printed.splitlines()]
    judged = list(zip(documents, verdicts, strict=True))
    drops = [(doc, documents[v["story"]]) for n, (doc, v) in enumerate(judged) if v["story"] != n]
    blurbs = blurbs_in(documents)
    unlike = sum(shared_text(copy, original) < 0.5 for copy, original in drops)
    headlines = sum(c.get("text") in blurbs and c.get("title") != o.get("title") for c, o in drops)
    distinct = len(documents) - len(drops) + unlike + headlines
    print(
        f"{corpus.name}: {len(drops)} of {len(documents)} dropped; wrongly {unlike} with other text and"
        f" {headlines} under a shared blurb, or {(unlike + headlines) / distinct:.2%} of distinct articles"
    )
    for pair in random.Random(1).sample(drops, min(shown, len(drops))):
        print(f"  shared {shared_text(*pair):.2f}")
        for document in pair:
            print(f"    {document.get('title', '')[:60]} | {document.get('text', '')[:60]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument(
        "--show", type=int, default=0, help="print so many random drops beside their originals"
    )
    options = parser.parse_args()
    for name in CORPORA:
        check(built("text_speed"), corpus_path(options.data, name), options.show)


if __name__ == "__main__":
    main()
