#!/usr/bin/env python3
"""Measures a serving engine under load.

  memory       all of the corpus at --memory 256M: peak memory, and the snapshots that a subscriber hears of
  latency      acknowledgements at 100 articles a second, through snapshots and a checkpoint; then idling
  flood        ten producers at once
  subscribers  ingest with 200 subscribers, half of them stalled, beside ingest with none

Usage: bench/load.py PART CORPUS.jsonl [--documents N]
"""

import argparse
import itertools
import json
import math
import os
import statistics
import tempfile
import threading
import time
from pathlib import Path

import zmq
from bare_client import Client, batches_of, for_the_wire
from corpora import copy_plain, documents_in
from processes import Json, cpu_seconds, peak_mib, run, running, serving, start, status, wait_for

RATE = 100
SUBSCRIBERS = 200


def memory(text: Path, scratch: Path) -> None:
    folder, log = scratch / "data", scratch / "log"
    with (
        serving(folder, "--memory", "256M") as engine,
        running("subscribe", "--dir", folder, "--append", log),
    ):
        run("send", "--dir", folder, "--flush", text)
        counters = status(folder)
        wait_for(lambda: f'"snapshot":{counters["snapshot"]},' in log.read_text())
        heard = [
            line["documents"] for line in map(json.loads, log.read_bytes().splitlines()) if "skipped" in line
        ]
        print(f"{counters['documents']} documents in {cpu_seconds(engine):.0f} CPU s")
        print(f"peak resident memory {peak_mib(engine):.0f} MiB")
        print(f"the subscriber heard of {len(heard)} snapshots of {counters['snapshot']}, holding {heard}")


def sync_times(path: Path, stop: threading.Event, times: list[float]) -> None:
    """What the disk alone takes meanwhile."""
    with path.open("wb", buffering=0) as file:
        while not stop.wait(0.05):
            began = time.perf_counter()
            file.write(bytes(3400))
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - began)


def quantiles(times: list[float]) -> str:
    if len(times) < 2:
        return "too few"
    cuts = statistics.quantiles([1000 * seconds for seconds in times], n=100, method="inclusive")
    return f"median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, worst {max(times) * 1000:.0f} of {len(times)}"


def stream_live(client: Client, documents: list[Json], folder: Path) -> list[tuple[float, str]]:
    """Each wait, and what the engine was writing when it began. Articles go on time, acknowledged or not."""
    sent: list[tuple[float, str]] = []
    waits: list[tuple[float, str]] = []
    began = time.perf_counter()
    while len(waits) < len(documents):
        pause = began + len(sent) / RATE - time.perf_counter() if len(sent) < len(documents) else 1
        if client.socket.poll(math.ceil(max(pause, 0) * 1000)):
            sent_at, writing = sent[client.receive()["id"] - 1]
            waits.append((time.perf_counter() - sent_at, writing))
        elif len(sent) < len(documents):
            writing = next((path.parent.name for path in folder.glob("[cs]*/*.tmp")), "")
            sent.append((time.perf_counter(), writing))
            client.send("send", id=len(sent), documents=[documents[len(sent) - 1]])
    return waits


def latency(text: Path, scratch: Path) -> None:
    folder = scratch / "data"
    documents = list(map(for_the_wire, documents_in(text)))
    with serving(folder) as engine:
        client = Client(folder)
        for batch in batches_of(documents[: -90 * RATE]):
            client.deliver(batch)
        wait_for(lambda: client.status()["pending_bytes"] == 0, 1800)
        before = client.status()
        stop, syncs = threading.Event(), list[float]()
        probe = threading.Thread(target=sync_times, args=(scratch / "probe", stop, syncs))
        probe.start()
        try:
            waits = stream_live(client, documents[-90 * RATE :], folder)
        finally:
            stop.set()
            probe.join()
        after = client.status()
        print(f"all acknowledgements: {quantiles([wait for wait, _ in waits])}")
        for name, counter in [("snapshots", "snapshot"), ("checkpoints", "checkpoints")]:
            during = [wait for wait, writing in waits if writing == name]
            print(f"during {after[counter] - before[counter]} {name}: {quantiles(during)}")
        print(f"a bare write and sync meanwhile: {quantiles(syncs)}; load average {os.getloadavg()[0]:.1f}")

        run("send", "--dir", folder, "--flush", os.devnull)
        spent = cpu_seconds(engine)
        time.sleep(20)
        print(f"idle: {(cpu_seconds(engine) - spent) / 20:.3%} of a core")


def flood(text: Path, scratch: Path) -> None:
    folder, lines = scratch / "data", text.read_bytes().splitlines(keepends=True)
    for number in range(10):
        (scratch / f"{number}.jsonl").write_bytes(b"".join(lines[number::10]))
    with serving(folder) as engine:
        client, ahead = Client(folder), 0
        producers = [start("send", "--dir", folder, scratch / f"{number}.jsonl") for number in range(10)]
        while any(producer.poll() is None for producer in producers):
            ahead = max(ahead, client.status()["pending_bytes"])
            time.sleep(0.05)
        run("send", "--dir", folder, "--flush", os.devnull)
        counters = client.status()
        print(f"exit statuses {[producer.returncode for producer in producers]}; sent {len(lines)}")
        print(f"counted {counters['documents'] + counters['duplicates']}")
        print(f"the journal led the learner by at most {ahead / 2**20:.0f} MiB")
        print(f"peak {peak_mib(engine):.0f} MiB; turned back {counters['requests_deferred']} batches")


def attend(folder: Path, stop: threading.Event, fetched: list[int]) -> None:
    """Half follow every event. The others ask for snapshots, and read neither those nor notices."""
    pairs = [
        (Client(folder, True, n % 2 == 1), Client(folder, False, n % 2 == 1)) for n in range(SUBSCRIBERS)
    ]
    for _, requests in pairs[1::2]:
        requests.send("events")
    poller, passed = zmq.Poller(), {notices.socket: 0 for notices, _ in pairs[::2]}
    followers = {notices.socket: (notices, requests) for notices, requests in pairs[::2]}
    for socket in followers:
        poller.register(socket, zmq.POLLIN)
    seen_snapshot = 0
    while not stop.is_set():
        for socket, _ in poller.poll(100):
            notices, requests = followers[socket]
            notice = notices.receive()
            while passed[socket] < notice["event"]:
                page = requests.ask("events", after=passed[socket])
                passed[socket] = page["through"]
                fetched.append(len(page["events"]))
            if notice["snapshot"] > seen_snapshot:
                seen_snapshot = notice["snapshot"]
                for (_, stalled), _ in itertools.product(pairs[1::2], range(4)):
                    stalled.send("snapshot")


def ingest(text: Path, folder: Path, with_subscribers: bool) -> tuple[float, float, float]:
    with serving(folder) as engine:
        stop, fetched = threading.Event(), list[int]()
        audience = threading.Thread(target=attend, args=(folder, stop, fetched), daemon=True)
        if with_subscribers:
            audience.start()
        began = time.perf_counter()
        run("send", "--dir", folder, "--flush", text)
        cost = time.perf_counter() - began, cpu_seconds(engine), peak_mib(engine)
        stop.set()
        if with_subscribers:
            audience.join()
    print(f"{SUBSCRIBERS * with_subscribers} subscribers, {sum(fetched)} events fetched: ", end="")
    print("{:.1f} s, engine {:.1f} CPU s, peak {:.0f} MiB".format(*cost))
    return cost


def subscribers(text: Path, scratch: Path) -> None:
    costs = [ingest(text, scratch / f"data{turn}", turn % 2 == 1) for turn in range(4)]
    for place, name in enumerate(["wall time", "engine CPU time"]):
        without, with_them = (min(cost[place] for cost in costs[start::2]) for start in (0, 1))
        print(f"{name}, best of two: {with_them / without - 1:+.1%}")


def main() -> None:
    parts = {part.__name__: part for part in (memory, latency, flood, subscribers)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, help="take only so many from its start")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        text = copy_plain(args.corpus, Path(scratch) / "text.jsonl", args.documents)
        parts[args.part](text, Path(scratch))


if __name__ == "__main__":
    main()
