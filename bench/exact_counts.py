#!/usr/bin/env python3
"""Compares `frequency` with a plain scan of the stories, for random words, phrases, prefixes and filters."""

import argparse
from pathlib import Path

from plain_scan import counted, random_questions, read_stories, scan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a file of stories, no two of which have the same id")
    parser.add_argument("folder", type=Path, help="a data folder that learned it, and nothing else")
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    stories = read_stories(options.corpus)
    wrong = found = 0
    for question in random_questions(stories, options.queries, options.seed):
        expected, given = scan(stories, question), counted(options.folder, question)
        found += expected["uses"] > 0
        if given != expected:
            wrong += 1
            print(f"{question.arguments()}: {given}, but the scan finds {expected}")
    print(f"{options.queries - wrong} of {options.queries} queries equal the scan; {found} of them have uses")
    raise SystemExit(wrong > 0)


if __name__ == "__main__":
    main()
