"""Counts words and phrases the slow and obvious way, with no index, as the reference for the queries."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

import processes


@dataclass
class Story:
    time: Optional[str]
    source: str
    sentences: list[str]  # Tokens as they are counted, parted by spaces.

    def __post_init__(self) -> None:
        self.tokens = sum(sentence.count(" ") + 1 for sentence in self.sentences)
        self.words = f" {' | '.join(self.sentences)} ".replace("-", " ")


@dataclass
class Question:
    query: str
    since: str = ""
    until: str = ""
    sources: Sequence[str] = ()

    def arguments(self) -> list[str]:
        dates = [f"--{name}={day}" for name, day in (("since", self.since), ("until", self.until)) if day]
        return [self.query, *dates, *(f"--source={source}" for source in self.sources)]

    def admits(self, story: Story) -> bool:
        if self.sources and story.source.lower() not in map(str.lower, self.sources):
            return False
        if story.time is None:
            return not (self.since or self.until)
        return story.time >= self.since and story.time[: len(self.until)] <= self.until


def read_stories(path: Path) -> list[Story]:
    """Only the tokenizer is shared with what is tested. `parse` shows sentences only to people."""
    pages = processes.run("parse", "--tokens", path).stdout.split("\ntokens  ")[1:]
    return [
        Story(document["time"], document["source"], page.split("\n\n")[0].strip().split("\n        "))
        for document, page in zip(processes.stream("parse", path), pages, strict=True)
    ]


def scan(stories: Sequence[Story], question: Question) -> dict[str, int]:
    words = question.query.lower().replace("-", " ")
    wanted = f" {words[:-1]}" if words.endswith("*") else f" {words} "
    overlapping = re.compile(f" (?={re.escape(wanted[1:])})")
    admitted = [story for story in stories if question.admits(story)]
    found = [story for story in admitted if wanted in story.words]
    return {
        "uses": sum(len(overlapping.findall(story.words)) for story in found),
        "stories": len(found),
        "tokens": sum(story.tokens for story in admitted),
    }


def random_questions(stories: Sequence[Story], count: int, seed: int) -> Iterator[Question]:
    """Words, phrases and prefixes from the text, some of which run over a sentence's end, with filters."""
    rng = random.Random(seed)
    dates = [story.time for story in stories if story.time]
    for _ in range(count):
        story = rng.choice(stories)
        tokens = " ".join(story.sentences).split()
        start = rng.randrange(len(tokens))
        words = tokens[start : start + rng.choice([1, 1, 1, 2, 2, 3, 4, 8])]
        if words[-1].isascii() and words[-1].isalpha() and rng.random() < 0.2:
            words[-1] = words[-1][: rng.randint(3, 6)] + "*"
        question = Question(" ".join(words))
        if dates and rng.random() < 0.5:
            length = rng.choice([4, 7, 10])
            first, last = sorted(date[:length] for date in (rng.choice(dates), story.time or dates[0]))
            question.since, question.until = rng.choice([(first, last), (first, ""), ("", last)])
        if story.source and rng.random() < 0.3:
            question.sources = [story.source, rng.choice(stories).source or story.source]
        yield question


def counted(folder: Path, question: Question) -> dict[str, int]:
    (row,) = processes.lines("frequency", "--dir", folder, "--period", "all", *question.arguments())
    return {name: row[name] for name in ("uses", "stories", "tokens")}
