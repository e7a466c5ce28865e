"""Measures the drift targets of docs/drift-method.md by running the program over the two dated corpora.

    python3 bench/drift/backtest.py DATA WORK [STEP...]

Each slow result is kept in the folder WORK and used again: delete a file there to repeat its run.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from datetime import date
from functools import partial
from pathlib import Path

import baseline
import planting
import plots
from stream import CORPORA, Record, corpus_path, day_of, documents, leads, month_of, read_lines, write_lines

ROOT = Path(__file__).resolve().parents[2]
PLANTS = 144
VERDICTS = 100


@dataclass
class Bench:
    data: Path
    work: Path
    program: Path

    def kept(self, name: str, make: Callable[[], Iterable[Record]]) -> list[Record]:
        path = self.work / f"{name}.jsonl"
        if not path.exists():
            write_lines(path, list(make()))
        return read_lines(path)

    def ask(self, *words: object) -> list[Record]:
        lines = subprocess.check_output([str(self.program), *map(str, words), "--json"]).splitlines()
        return [json.loads(line) for line in lines]

    def learn(self, name: str, stream: Callable[[], Iterable[Record]]) -> Record:
        """The alerts of a fresh run, and what it cost."""

        def run() -> Iterable[Record]:
            folder, text = (
                self.work / f"{name}.model",
                write_lines(self.work / f"{name}.text.jsonl", stream()),
            )
            shutil.rmtree(folder, ignore_errors=True)
            process = subprocess.Popen([self.program, "learn", "--dir", folder, text])
            _, status, usage = os.wait4(process.pid, 0)
            text.unlink()
            if status:
                raise SystemExit(f"learning {name} failed")
            alerts = self.ask("alerts", "--dir", folder, "--order", "newest")[::-1]
            yield {
                "alerts": alerts,
                "cpu_s": usage.ru_utime + usage.ru_stime,
                "peak_mb": usage.ru_maxrss / 1024,
            }

        return self.kept(name, run)[0]

    def dated(self, corpus: str) -> Record:
        return self.learn(corpus, lambda: documents(self.data, corpus))


def delay_of(word: str, onset: str, alerts: list[Record]) -> "int | None":
    """Days from the middle of the onset month to the first alert from one month before it to three after."""
    middle = date.fromisoformat(f"{onset}-15")
    days = (day_of(alert) for alert in alerts if leads(word, alert))
    return next(((day - middle).days for day in days if -1 <= month_of(day) - month_of(middle) <= 3), None)


def report_known(b: Bench, name: str, alerts_of: Callable[[str], list[Record]]) -> list[plots.Known]:
    alerts = {corpus: alerts_of(corpus) for corpus in CORPORA}
    rows = [line.split("\t") for line in (b.data / "eval" / "known-shifts.tsv").read_text().splitlines()]
    shifts = [(word, delay_of(word, onset, alerts[corpus])) for corpus, word, onset, _ in rows]
    delays = [delay for _, delay in shifts if delay is not None]
    counts = [len(raised) for raised in alerts.values()]
    print(f"{name}: {len(delays)} of {len(shifts)} known shifts, from {counts} alerts")
    print(f"  median delay {statistics.median(delays) if delays else None} days;", dict(shifts))
    return shifts


def known(b: Bench) -> None:
    ours = report_known(b, "Sensewire", lambda corpus: list(b.dated(corpus)["alerts"]))
    usual = report_known(
        b,
        "skip-gram and Procrustes",
        lambda c: b.kept(f"{c}.baseline", lambda: baseline.alerts(documents(b.data, c))),
    )
    plots.delays(b.work / "drift-known.svg", {"Sensewire": ours, "skip-gram and Procrustes": usual})


def draw(b: Bench) -> None:
    """Draws alerts at random to be judged. verdicts.tsv holds one such draw."""
    alerts = [{"corpus": corpus, **alert} for corpus in CORPORA for alert in b.dated(corpus)["alerts"]]
    print("drawn into", write_lines(b.work / "drawn.jsonl", random.Random(1).sample(alerts, VERDICTS)))


def shuffled(b: Bench) -> None:
    for corpus in CORPORA:
        (result,) = b.kept(f"{corpus}.shuffled", partial(b.ask, "calibrate", corpus_path(b.data, corpus)))
        print(f"{corpus} shuffled: {result['false_alarms']} alerts, {result['per_year']:.2f} a year")


def answers(plant: planting.Plant, alert: Record) -> bool:
    """Whether the alert is in time, is led by the target, and quotes a planted use of it."""
    if (
        not plant.onset <= day_of(alert) <= plant.onset + planting.WINDOW
        or plant.target not in alert["words"]
    ):
        return False
    evidence = [alert, *alert["others"]][alert["words"].index(plant.target)]
    return any(quote["text"] in text for quote in evidence["after"] for text in plant.texts)


def run_planted(b: Bench, corpus: str) -> Iterable[Record]:
    plants = planting.plan(planting.take_census(documents(b.data, corpus)), PLANTS, seed=1)
    (b.work / f"{corpus}.planted.jsonl").unlink(missing_ok=True)
    alerts = b.learn(f"{corpus}.planted", lambda: planting.plant(documents(b.data, corpus), plants))["alerts"]
    for plant in plants:
        found = any(answers(plant, alert) for alert in alerts)
        yield {**asdict(plant), "onset": str(plant.onset), "texts": len(plant.texts), "found": found}


def planted(b: Bench) -> None:
    results = [p for corpus in CORPORA for p in b.kept(f"{corpus}.plants", partial(run_planted, b, corpus))]
    for name, topical in (("topical", True), ("general", False)):
        found = [p["found"] for p in results if p["topical"] == topical and p["share"] >= 0.3]
        print(f"planted at 30% or more, {name} donors: {sum(found)} of {len(found)}")
    plots.recall(b.work / "drift-planted.svg", results)


def cost(b: Bench) -> None:
    corpus = CORPORA[0]
    dated = b.dated(corpus)
    undated = b.learn(f"{corpus}.undated", lambda: ({**d, "time": None} for d in documents(b.data, corpus)))
    for name, run in (("dated", dated), ("undated", undated)):
        print(f"{corpus} {name}: {run['cpu_s']:.0f} CPU s, {run['peak_mb']:.0f} MB")
    print(f"dated over undated: {dated['cpu_s'] / undated['cpu_s']:.2f}")


def main() -> None:
    steps = {step.__name__: step for step in (known, draw, shuffled, planted, cost)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"of {', '.join(steps)} (default: all)")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "sensewire")
    given = parser.parse_args()
    if unknown := set(given.steps) - steps.keys():
        parser.error(f"no such step: {', '.join(unknown)}")
    given.work.mkdir(parents=True, exist_ok=True)
    for name in given.steps or steps:
        steps[name](Bench(given.data, given.work, given.program))


if __name__ == "__main__":
    main()
