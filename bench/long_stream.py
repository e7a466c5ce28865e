#!/usr/bin/env python3
"""Streams 300M tokens with a growing vocabulary into an engine, kills it, and times a restart and searches.

Usage: bench/long_stream.py CORPUS.jsonl [--tokens N] [--minutes N] [--plot FILE.svg] [-- SERVE OPTIONS]

The corpus is sent over and over, as a year's worth each time. Each pass replaces three other letters, so
that about half of its words are new and its stories are no repeats.
"""

import argparse
import itertools
import json
import random
import statistics
import tempfile
import time
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bare_client import Client, batches_of
from corpora import documents_in, lines_in
from matplotlib.axes import Axes
from plotting import panels
from processes import Json, cpu_seconds, lines, peak_mib, run, serving, wait_for

START_S, YEAR_S = 631152000, 365 * 86400  # From 1990.
SAMPLES = 30
BACKLOG_MAX = 1000  # Documents. The archive would take them far faster than they are learned.
QUERIES = ["deep state", "president", "the"]


def endless(corpus: Path) -> Iterator[Json]:
    count = sum(1 for _ in lines_in(corpus))
    for year, letters in enumerate(random.Random(1).sample(list(itertools.permutations("cdlmpu", 3)), 120)):
        spelling = "".join(letters)
        table = bytes.maketrans((spelling + spelling.upper()).encode(), ("qxz" + "QXZ").encode())
        for number, document in enumerate(documents_in(corpus)):
            text = document["text"].encode().translate(table)
            yield {
                "text": text,
                "source": document.get("source"),
                "time": START_S + year * YEAR_S + number * YEAR_S // count,
            }


def disk_mib(folder: Path) -> dict[str, float]:
    sizes = dict.fromkeys(["archive", "checkpoints", "journal", "snapshots", "other"], 0.0)
    for path in folder.rglob("*"):
        part = path.relative_to(folder).parts[0].split(".")[0]
        try:
            sizes[part if part in sizes else "other"] += path.stat().st_size / 2**20
        except FileNotFoundError:
            continue
    return sizes


def stream(corpus: Path, folder: Path, tokens: int, minutes: float, options: list[str]) -> list[Json]:
    samples: list[Json] = []
    with serving(folder, *options) as engine:
        client, began = Client(folder), time.monotonic()
        for batch in batches_of(endless(corpus)):
            client.deliver(batch)
            while (counters := client.status())["pending_documents"] > BACKLOG_MAX:
                time.sleep(0.05)
            if counters["tokens"] < (len(samples) + 1) * tokens / SAMPLES:
                continue
            shown = (
                "tokens",
                "vocabulary",
                "terms_admitted",
                "duplicates",
                "memory_budget_bytes",
                "resident_bytes",
            )
            measured = {
                "seconds": time.monotonic() - began,
                "cpu_s": cpu_seconds(engine),
                "peak_mib": peak_mib(engine),
            }
            samples.append({name: counters[name] for name in shown} | measured | {"disk": disk_mib(folder)})
            print(json.dumps(samples[-1]), flush=True)
            if len(samples) == SAMPLES or time.monotonic() - began > 60 * minutes:
                break
        engine.kill()
    return samples


def time_searches(folder: Path) -> None:
    for query in QUERIES:
        took_s = min(timeit.repeat(partial(run, "search", "--dir", folder, query), number=1, repeat=3))
        print(f"the first 50 lines of `search '{query}'` take {1000 * took_s:.0f} ms")


def time_visibility(client: Client, folder: Path) -> None:
    """From a story's acknowledgement until `search` finds it."""
    waits = []
    for number in range(20):
        word = f"probe{number}x"
        client.deliver([{"text": f"Here is {word}."}])
        began = time.monotonic()
        wait_for(partial(lines, "search", "--dir", folder, word))
        waits.append(time.monotonic() - began)
    print(f"a new story is found after {statistics.median(waits):.2f} s, and {max(waits):.2f} s at most")


def restart(folder: Path) -> None:
    began = time.monotonic()
    with serving(folder) as engine:

        def tell(what: str) -> None:
            print(f"{what} after {time.monotonic() - began:.1f} s, {cpu_seconds(engine):.1f} of CPU")

        tell("it takes documents again")
        client = Client(folder)
        client.ask("query", name="search", params=json.dumps({"query": QUERIES[0]}))
        tell("it has answered a search")
        wait_for(lambda: not any(map(client.status().get, ("pending_bytes", "pending_documents"))), 1800)
        tell("it has learned all that it had")
        run("send", "--dir", folder, "--flush", "/dev/null")
        time_searches(folder)
        time_visibility(client, folder)
        time.sleep(40)  # Past the snapshot and the checkpoint that those stories bring.
        before_s = cpu_seconds(engine)
        time.sleep(20)
        print(f"idle, it uses {(cpu_seconds(engine) - before_s) / 20:.2%} of a core")
        engine.kill()


def rates(samples: list[Json], clock: str) -> list[float]:
    """Millions of tokens a second, over each tenth of the run."""
    marks = [{"tokens": 0, clock: 0}, *samples[2::3]]
    return [(b["tokens"] - a["tokens"]) / (b[clock] - a[clock]) / 1e6 for a, b in zip(marks, marks[1:])]


def plot(samples: list[Json], memory: Axes, speed: Axes, disk: Axes) -> None:
    millions = [sample["tokens"] / 1e6 for sample in samples]
    memory.plot(millions, [sample["peak_mib"] for sample in samples], label="peak")
    memory.plot(millions, [sample["resident_bytes"] / 2**20 for sample in samples], label="resident")
    memory.axhline(samples[0]["memory_budget_bytes"] / 2**20, color="grey", linestyle="--", label="budget")
    speed.plot(millions[2::3], rates(samples, "cpu_s"), marker=".")
    parts = list(samples[0]["disk"])
    disk.stackplot(millions, *([sample["disk"][part] for sample in samples] for part in parts), labels=parts)
    for axes, title in [
        (memory, "Memory, MiB"),
        (speed, "Million tokens per CPU second"),
        (disk, "Disk, MiB"),
    ]:
        axes.set(title=title, xlabel="million tokens", xlim=(0, None), ylim=(0, axes.get_ylim()[1] * 1.1))
    memory.legend(frameon=False, loc="lower right")
    disk.legend(fontsize="small", loc="lower right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("options", nargs="*", help="for serve, after --")
    parser.add_argument("--tokens", type=int, default=300_000_000)
    parser.add_argument("--minutes", type=float, default=600, help="stop at the first sample after so long")
    parser.add_argument("--plot", type=Path)
    args = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        samples = stream(args.corpus, Path(scratch) / "data", args.tokens, args.minutes, args.options)
        if args.plot:
            with panels(args.plot, 3) as axes:
                plot(samples, *axes)
        for clock in ("cpu_s", "seconds"):
            later = rates(samples, clock)[1:]
            steady = statistics.median(later)
            spread = f"{min(later) / steady - 1:+.0%} to {max(later) / steady - 1:+.0%}"
            print(f"by {clock}, after the first tenth: {steady:.2f}M tokens/s, from {spread}")
        early, late = (samples[n]["cpu_s"] / samples[n]["tokens"] for n in (len(samples) // 10 - 1, -1))
        print(f"at ten times the text, a token takes {late / early:.2f} times the CPU")
        restart(Path(scratch) / "data")


if __name__ == "__main__":
    main()
