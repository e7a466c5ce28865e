#!/usr/bin/env python3
"""Whether senses last: names every sense of 30 ambiguous words on the NYT up to September 2020, and learns
the rest. Then checks the events against `history`, and times `senses`."""

import json
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from processes import Json, lines, run
from workspace import open_workspace, workspace_parser

AMBIGUOUS = (
    "bubble delta plant mask wave court strike party bank race base charge suit cell bill cabinet "
    "march spring virus apple amazon trump wall green drug chip coach ring pitch rock"
)
WORDS = AMBIGUOUS.split()
CUT = "2020-10"

Ask = Callable[..., list[Json]]  # Runs a verb with --json on one folder.


class Named(NamedTuple):
    word: str
    id: str
    name: str
    uses: list[Json]  # As `tag` takes them.


def uses_by_sense(ask: Ask, word: str) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = {}
    for use in ask("search", word, "--all"):
        found.setdefault(use["sense"], []).append({"word": word, "text": use["text"], "start": use["start"]})
    return found


def tag(ask: Ask, uses: list[Json]) -> list[Json]:
    return ask("tag", stdin="\n".join(map(json.dumps, uses))) if uses else []


def name_all(ask: Ask, words: Iterable[str]) -> list[Named]:
    named = []
    for word in words:
        uses = uses_by_sense(ask, word)
        for place, sense in enumerate(ask("senses", word)[0]["senses"], 1):
            named.append(Named(word, sense["id"], f"{word} {place}", uses.get(sense["id"], [])))
            ask("name", sense["id"], named[-1].name)
    return named


def is_shown(ask: Ask, sense: Named) -> bool:
    return any((s["id"], s["name"]) == (sense.id, sense.name) for s in ask("senses", sense.word)[0]["senses"])


def kept_uses(ask: Ask, sense: Named) -> int:
    return sum(answer["name"] == sense.name for answer in tag(ask, sense.uses))


class Comparison(NamedTuple):
    event: Json
    is_shown: bool
    share: float  # The event's.
    point: Json  # What `history` has for the same dates. Empty if the word was not used then.

    def agrees(self) -> bool:
        return bool(self.point["low"] <= self.share <= self.point["high"] if self.point else self.share == 0)


def compare_events(ask: Ask) -> Iterator[Comparison]:
    """One for each side of each event that has shares."""
    for event in ask("events", "--limit", 10000):
        if not event["kind"].startswith("sense_") or "period_after" not in event:
            continue
        for side in ("before", "after"):
            period = event[f"period_{side}"]
            dates = ("--period", "all", "--since", period["since"], "--until", period["until"])
            (answer,) = ask("senses", event["senses"][-1], "--examples", 0)
            points = [p for p in ask("history", event["words"][0], *dates) if p["sense"] == answer["asked"]]
            known = {id for sense in answer["senses"] for id in (sense["id"], *sense["formerly"])}
            yield Comparison(
                event, known.issuperset(event["senses"]), event[f"share_{side}"], points[0] if points else {}
            )


def split_corpus(text: Path, early: Path, late: Path) -> None:
    with text.open(encoding="utf-8") as whole, early.open("w") as first, late.open("w") as second:
        for line in whole:
            (first if json.loads(line)["time"] < CUT else second).write(line)


def report_names(ask: Ask, named: list[Named]) -> None:
    kept = {sense.name: kept_uses(ask, sense) for sense in named}
    total = sum(len(sense.uses) for sense in named)
    worst = min((kept[s.name] / len(s.uses), s.name) for s in named if s.uses)
    print(f"{sum(is_shown(ask, sense) for sense in named)} of {len(named)} names are still shown.")
    print(f"{sum(kept.values()) / total:.1%} of their {total:,} sentences keep them.", end=" ")
    print(f'The worst is "{worst[1]}", with {worst[0]:.1%}.')


def report_events(ask: Ask) -> None:
    sides = list(compare_events(ask))
    gaps = [abs(side.share - side.point["share"]) for side in sides if side.point]
    print(f"Of {len(sides) // 2} events, {sum(s.is_shown for s in sides) // 2} have every id shown.", end=" ")
    print(
        f"{sum(s.agrees() for s in sides)} of their {len(sides)} shares are within today's interval,", end=" "
    )
    print(f"and the median gap is {median(gaps):.3f}.")


def report_speed(ask: Ask) -> None:
    times_ms = []
    for word in WORDS:
        began = time.perf_counter()
        ask("senses", word)
        times_ms.append(1000 * (time.perf_counter() - began))
    print(f"`senses` takes {median(times_ms):.0f} ms at the median, and {max(times_ms):.0f} at worst.")


def main() -> None:
    space = open_workspace(workspace_parser(__doc__, "nyt-2017-2021").parse_args())
    folder, early, late = (space.folder / name for name in ("lasting", "early.jsonl", "late.jsonl"))

    def ask(*words: object, stdin: str | None = None) -> list[Json]:
        return lines(*words, "--dir", folder, stdin=stdin)

    shutil.rmtree(folder, ignore_errors=True)
    split_corpus(space.text, early, late)
    run("learn", "--dir", folder, early)
    named = name_all(ask, WORDS)
    run("learn", "--dir", folder, late)
    report_names(ask, named)
    report_events(ask)
    report_speed(ask)


if __name__ == "__main__":
    main()
