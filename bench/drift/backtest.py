"""Measures the figures of docs/drift-method.md by running the program over the three dated corpora.

    python3 bench/drift/backtest.py DATA WORK [STEP...]

Each slow result is kept in the folder WORK and used again: delete it there to repeat its run.
"""

import argparse
import json
import shutil
import statistics
import subprocess
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import baseline
import judging
import planting
from stream import (
    CORPORA,
    Record,
    corpus_path,
    day_of,
    documents,
    holds,
    month_of,
    names,
    read_lines,
    write_lines,
)

ROOT = Path(__file__).resolve().parents[2]
PLANTS = 144
TRENDS_READ = 20  # A month.


@dataclass
class Bench:
    data: Path
    work: Path
    program: Path
    corpora: list[str]

    def kept(self, name: str, make: Callable[[], Iterable[Record]]) -> list[Record]:
        path = self.work / f"{name}.jsonl"
        if not path.exists():
            write_lines(path, list(make()))
        return read_lines(path)

    def ask(self, *words: object) -> list[Record]:
        lines = subprocess.check_output([str(self.program), *map(str, words), "--json"]).splitlines()
        return [json.loads(line) for line in lines]

    def folder(self, corpus: str) -> Path:
        folder, part = self.work / corpus, self.work / f"{corpus}.part"
        if not folder.exists():
            shutil.rmtree(part, ignore_errors=True)
            self.ask("learn", "--dir", part, corpus_path(self.data, corpus))
            part.rename(folder)
        return folder

    def alerts(self, corpus: str) -> list[Record]:
        """Oldest first."""
        return self.ask("alerts", "--dir", self.folder(corpus), "--order", "newest")[::-1]

    def table(self, name: str) -> list[list[str]]:
        rows = (
            line.split("\t") for line in (self.data / "eval" / name).read_text(encoding="utf-8").splitlines()
        )
        return [row for row in rows if row[0] in self.corpora]


def rates(b: Bench) -> None:
    for corpus in b.corpora:
        alerts = b.alerts(corpus)
        months = b.ask("frequency", "--dir", b.folder(corpus), "the", "--period", "month")
        print(f"{corpus}: {len(alerts)} alerts, {len(alerts) / len(months):.1f} a month;", end=" ")
        print(dict(Counter(alert["cause"] for alert in alerts)))


def terms(b: Bench) -> None:
    """Found means named whole, from a year before the onset to 60 days after."""
    alerts = {corpus: b.alerts(corpus) for corpus in b.corpora}
    best: dict[tuple[str, str], list[Record]] = {}
    known, alerted, listed = b.table("known-terms.tsv"), [], []
    for corpus, term, onset in known:
        first, last = (date.fromisoformat(onset) + timedelta(days) for days in (-365, 60))
        months = {str(first + timedelta(days))[:7] for days in range((last - first).days + 1)}
        for month in months - {month for name, month in best if name == corpus}:
            span = ("--since", month, "--until", month, "--limit", TRENDS_READ)
            best[corpus, month] = b.ask("trends", "--dir", b.folder(corpus), *span)
        trends = [trend for month in months for trend in best[corpus, month]]
        alerted += [term] * any(
            first <= day_of(a) <= last and names(a["words"][0], term) for a in alerts[corpus]
        )
        listed += [term] * any(first <= day_of(t) <= last and names(t["word"], term) for t in trends)
    print(
        f"known terms: of {len(known)}, {len(alerted)} alerted and {len(listed)} among a month's best trends"
    )
    print("  alerted:", ", ".join(alerted))
    print("  not listed:", ", ".join((Counter(row[1] for row in known) - Counter(listed)).elements()))


def delay_of(word: str, onset: str, alerts: list[Record]) -> "int | None":
    """Days from the middle of the onset month to the first alert from one month before it to three after."""
    middle = date.fromisoformat(f"{onset}-15")
    days = (day_of(alert) for alert in alerts if holds(alert, word))
    return next(((day - middle).days for day in days if -1 <= month_of(day) - month_of(middle) <= 3), None)


def report_shifts(b: Bench, name: str, alerts_of: Callable[[str], list[Record]]) -> None:
    known = b.table("known-shifts.tsv")
    alerts = {corpus: alerts_of(corpus) for corpus in {row[0] for row in known}}
    found = {word: delay_of(word, onset, alerts[corpus]) for corpus, word, onset, _ in known}
    delays = [delay for delay in found.values() if delay is not None]
    print(f"{name}: {len(delays)} of {len(known)} known shifts")
    print(f"  median delay {statistics.median(delays) if delays else None} days;", found)


def shifts(b: Bench) -> None:
    report_shifts(b, "Sensewire", b.alerts)


def procrustes(b: Bench) -> None:
    report_shifts(
        b,
        "skip-gram and Procrustes",
        lambda corpus: b.kept(f"{corpus}.baseline", lambda: baseline.alerts(documents(b.data, corpus))),
    )


def draw(b: Bench) -> None:
    """Writes sample.txt for a reader who has not seen the detector, and key.jsonl."""
    alerts = [{"corpus": corpus, **alert} for corpus in b.corpora for alert in b.alerts(corpus)]

    def sentences(corpus: str, term: str, day: str) -> list[Record]:
        options = ("--until", day, "--sort", "newest", "--limit", judging.SENTENCES)
        return b.ask("search", "--dir", b.folder(corpus), term, *options)

    judging.draw(alerts, b.table("alert-labels.tsv"), sentences, b.work)
    print("drawn into", b.work / "sample.txt")


def judged(b: Bench) -> None:
    """Reads the reader's answers.tsv, and writes verdicts.tsv beside this file."""
    judging.report(b.work, Path(__file__).with_name("verdicts.tsv"))


def shuffled(b: Bench) -> None:
    for corpus in b.corpora:
        (result,) = b.kept(f"{corpus}.shuffled", partial(b.ask, "calibrate", corpus_path(b.data, corpus)))
        print(f"{corpus} shuffled: {result['false_alarms']} alerts, {result['per_year']:.2f} a year")


def answers(plant: planting.Plant, alert: Record) -> bool:
    """Whether the alert is in time, holds the target, and quotes a planted use of it."""
    return (
        plant.onset <= day_of(alert) <= plant.onset + planting.WINDOW
        and holds(alert, plant.target)
        and any(quote["text"] in text for quote in alert["after"] for text in plant.texts)
    )


def run_planted(b: Bench, corpus: str) -> Iterable[Record]:
    plants = planting.plan(planting.take_census(documents(b.data, corpus)), PLANTS, seed=1)
    folder = b.work / f"{corpus}.planted"
    text = write_lines(b.work / "planted.jsonl", planting.plant(documents(b.data, corpus), plants))
    shutil.rmtree(folder, ignore_errors=True)
    b.ask("learn", "--dir", folder, text)
    text.unlink()
    alerts = b.ask("alerts", "--dir", folder)
    for plant in plants:
        found = any(answers(plant, alert) for alert in alerts)
        yield {**asdict(plant), "onset": str(plant.onset), "texts": len(plant.texts), "found": found}


def planted(b: Bench) -> None:
    for corpus in b.corpora:
        results = b.kept(f"{corpus}.plants", partial(run_planted, b, corpus))
        for name, topical in (("topical", True), ("general", False)):
            found = [p["found"] for p in results if p["topical"] == topical and p["share"] >= 0.3]
            print(f"{corpus}, planted at 30% or more, {name} donors: {sum(found)} of {len(found)}")


def main() -> None:
    usual = (rates, terms, shifts, shuffled, planted, draw)
    steps = {step.__name__: step for step in (*usual, judged, procrustes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "steps", nargs="*", metavar="STEP", help=f"of {', '.join(steps)} (default: the first six)"
    )
    parser.add_argument("--corpus", action="append", choices=CORPORA, help="only this one; may be repeated")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "sensewire")
    given = parser.parse_args()
    if unknown := set(given.steps) - steps.keys():
        parser.error(f"no such step: {', '.join(unknown)}")
    given.work.mkdir(parents=True, exist_ok=True)
    for step in [steps[name] for name in given.steps] or usual:
        step(Bench(given.data, given.work, given.program, given.corpus or CORPORA))


if __name__ == "__main__":
    main()
