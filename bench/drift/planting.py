"""Plants shifts: from some date on, uses of an unrelated donor word are given to a target word."""

import bisect
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np
from scipy import sparse
from stream import Record, day_of, words_of

WINDOW = timedelta(days=61)  # A shift must be found within this, and its size is measured over it.
SHARES = [0.1, 0.2, 0.3, 0.3, 0.4, 0.5, 0.5, 0.7]
STORIES_MIN = 20
DONOR_STORIES_MIN = 300


@dataclass
class Plant:
    target: str
    donor: str
    onset: date
    keep: float  # The part of the donor's stories that are given away.
    share: float  # Of the target's stories in the window.
    stories: int  # Planted in the window.
    topical: bool  # Whether the donor has a subject of its own.
    texts: list[str] = field(default_factory=list)  # Theirs, as planted.


@dataclass
class Census:
    days: list[date]  # Of each story.
    nouns: dict[str, list[int]]  # The stories of each.


def take_census(corpus: Iterable[Record]) -> Census:
    """A noun is a lower-case word of four letters or more that often follows an article."""
    days: list[date] = []
    stories: dict[str, list[int]] = defaultdict(list)
    typed: Counter[str] = Counter()
    after_article: Counter[str] = Counter()
    for number, document in enumerate(corpus):
        days.append(day_of(document))
        words = words_of(document)
        for word in set(map(str.lower, words)):
            stories[word].append(number)
        typed.update(words)
        after_article.update(b for a, b in zip(words, words[1:]) if a in ("a", "an", "the"))
    nouns = {
        word: stories[word]
        for word, count in after_article.items()
        if len(word) >= 4
        and word.islower()
        and count >= max(0.2 * typed[word], 10)
        and typed[word] > typed[word.capitalize()]
    }
    return Census(days, nouns)


def _topical(census: Census) -> set[str]:
    """The third of the common nouns whose stories differ most from the stream, by the other nouns in them."""
    words = sorted(census.nouns)
    stories = [census.nouns[word] for word in words]
    columns = np.concatenate(stories)
    rows = sparse.csr_matrix((np.ones(len(columns), "f"), columns, np.cumsum([0, *map(len, stories)])))
    together = (rows @ rows.T).toarray()
    np.fill_diagonal(together, 0)
    totals = together.sum(axis=1, keepdims=True) + 1
    lift = np.maximum(together - 1, 1) / totals / (totals.T / totals.sum())
    divergence = (together / totals * np.log(lift) * (together > 1)).sum(axis=1)
    common = [words[i] for i in np.argsort(-divergence) if len(stories[i]) >= DONOR_STORIES_MIN]
    return set(common[: len(common) // 3])


def _stories_from(census: Census, word: str, onset: date) -> int:
    first, end = (bisect.bisect_left(census.days, day) for day in (onset, onset + WINDOW))
    return bisect.bisect_left(census.nouns[word], end) - bisect.bisect_left(census.nouns[word], first)


def _are_unrelated(census: Census, a: str, b: str) -> bool:
    """They share few more stories than chance would give them."""
    shared = len(set(census.nouns[a]) & set(census.nouns[b]))
    return shared * len(census.days) <= 1.2 * len(census.nouns[a]) * len(census.nouns[b])


def plan(census: Census, count: int, seed: int) -> list[Plant]:
    """Spreads the onsets evenly from the stream's second year. No word is used twice, and two donors
    in three are topical."""
    rng = random.Random(seed)
    first, last = census.days[0] + timedelta(days=365), census.days[-1] - WINDOW
    free, topical = sorted(census.nouns), _topical(census)
    plants: list[Plant] = []
    while len(plants) < count:
        onset = first + (last - first) * len(plants) / count
        share = SHARES[len(plants) % len(SHARES)]
        wants_topical = len(plants) % 3 != 2
        target, donor = rng.sample(free, 2)
        if (donor in topical) != wants_topical:
            continue
        own, spare = (_stories_from(census, word, onset) for word in (target, donor))
        wanted = max(round(own * share / (1 - share) + 0.5), STORIES_MIN)
        if (
            wanted > spare
            or wanted / (own + wanted) > share + 0.05
            or not _are_unrelated(census, target, donor)
        ):
            continue
        plants.append(Plant(target, donor, onset, wanted / spare, share, wanted, wants_topical))
        free.remove(target)
        free.remove(donor)
    return plants


def plant(corpus: Iterable[Record], plants: list[Plant]) -> Iterator[Record]:
    """Gives away a steady part of each donor's stories, and notes their texts in the plants."""
    by_donor = {p.donor: p for p in plants}
    owed = dict.fromkeys(by_donor, 1 - 1e-9)
    for document in corpus:
        day, takers = day_of(document), []
        for donor in sorted(by_donor.keys() & map(str.lower, words_of(document))):
            p = by_donor[donor]
            owed[donor] += p.keep if day >= p.onset else 0
            if owed[donor] < 1:
                continue
            owed[donor] -= 1
            for part in ("title", "text"):
                for form in (str.lower, str.capitalize):
                    document[part] = re.sub(rf"\b{form(donor)}\b", form(p.target), document[part])
            takers.append(p)
        for p in takers:
            if day < p.onset + WINDOW:
                p.texts.append(f"{document['title']}\n{document['text']}")
        yield document
