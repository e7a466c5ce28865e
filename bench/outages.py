#!/usr/bin/env python3
"""A soak of a whole deployment on loopback: feeds, a NATS broker, an engine, a webhook and a subscriber. Each
fails in turn while news keeps coming, and at the end every document and alert must have arrived.

Usage: bench/outages.py CORPUS.jsonl [--documents N] [--batch N]

The corpus must be sorted by time, and long enough to raise alerts. Times are from the start of a fault until
`status` shows trouble, and from its end until that is gone.
"""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple, Optional
from urllib.request import urlopen
from xml.sax.saxutils import escape

from corpora import lines_in
from processes import PROGRAM, Json, lines, run, status, wait_for
from scaling import free_port
from soak import events_in, read_log

TROUBLE_WITHIN_S = 60


class Outside(ThreadingHTTPServer):
    """The publisher's feed, which holds only its latest batch, and the webhook's receiver."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.feed, self.version, self.fetched = "", 0, 0
        self.posted: list[int] = []
        self.faults: dict[str, str] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def publish(self, documents: list[Json]) -> None:
        tags = {"guid": "id", "pubDate": "time", "title": "title", "description": "text"}
        items = ("".join(f"<{tag}>{escape(d[key])}</{tag}>" for tag, key in tags.items()) for d in documents)
        self.feed = "".join(f"<item>{item}</item>" for item in items)
        self.version += 1

    def handle_error(self, request: object, client_address: object) -> None:
        """A killed engine hangs up."""


class Handler(BaseHTTPRequestHandler):
    server: Outside

    def reply(self, code: int, body: bytes = b"", **headers: str) -> None:
        self.send_response(code)
        for name, value in {"Content_Length": str(len(body)), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def fails(self, fault: Optional[str]) -> bool:
        if fault and fault.isdigit():
            self.reply(int(fault), b"", **({"Retry_After": "2"} if fault == "429" else {}))
        return fault == "hangs up" or bool(fault and fault.isdigit())

    def do_GET(self) -> None:
        fault, version, items = self.server.faults.get("feeds"), self.server.version, self.server.feed
        if self.fails(fault):
            return
        tag = f'"{version}"'
        if self.headers["If-None-Match"] == tag:
            self.server.fetched = version
            return self.reply(304)
        body = f"<rss><channel><title>Wire</title>{items}</channel></rss>".encode()
        if fault == "is cut short":
            body = body[: len(body) // 2]
        elif fault == "is misencoded":
            body = body.replace(b"<description>", b"<description>\xff")
        self.reply(200, body, ETag=tag)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        if not self.fails(self.server.faults.get("webhook")):
            self.server.posted.append(int(self.headers["Sensewire-Seq"]))
            self.reply(204)

    def log_message(self, *_: object) -> None:
        pass


class Deployment:
    def __init__(self, scratch: Path, stack: ExitStack) -> None:
        self.folder, self.log, self.stack = scratch / "news", scratch / "events.jsonl", stack
        self.outside, self.monitor, port = Outside(), free_port(), free_port()
        (scratch / "feeds.txt").write_text(f"{self.outside.url}/feed\n")
        nats = shutil.which("nats-server") or "/usr/sbin/nats-server"
        self.commands: dict[str, list[object]] = {
            "broker": [
                nats,
                "-js",
                "-a",
                "127.0.0.1",
                "-p",
                port,
                "-m",
                self.monitor,
                "-sd",
                scratch / "nats",
            ],
            "engine": [PROGRAM, "serve", "--dir", self.folder, "--nats", f"nats://127.0.0.1:{port}"]
            + ["--feeds", scratch / "feeds.txt", "--poll-every", 0.2, "--host-gap", 0]
            + ["--webhook", f"{self.outside.url}/hook"],
            "subscriber": [PROGRAM, "subscribe", "--dir", self.folder, "--from", 1, "--append", self.log],
        }
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        for role in self.commands:
            self.start(role)

    def start(self, role: str) -> None:
        words = [str(word) for word in self.commands[role]]
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        self.processes[role] = process
        if role == "engine":
            wait_for(lambda: self.folder.exists() and status(self.folder)["running"])

    @contextmanager
    def killed(self, role: str) -> Iterator[None]:
        self.processes[role].kill()
        self.processes[role].wait()
        yield
        self.start(role)

    @contextmanager
    def frozen(self, role: str) -> Iterator[None]:
        self.processes[role].send_signal(signal.SIGSTOP)
        yield
        self.processes[role].send_signal(signal.SIGCONT)

    @contextmanager
    def killed_at_work(self, role: str) -> Iterator[None]:
        yield
        with self.killed(role):
            pass

    @contextmanager
    def failing(self, part: str, fault: str) -> Iterator[None]:
        self.outside.faults[part] = fault
        yield
        del self.outside.faults[part]

    def status(self) -> Json:
        time.sleep(0.1)
        return status(self.folder)

    def has_trouble(self, part: Optional[str]) -> bool:
        return any(t["ongoing"] and part in (t["part"], None) for t in self.status()["troubles"])

    def has_learned(self, count: int) -> bool:
        now = self.status()
        return bool(now["documents"] + now["copies"] >= count and not now["pending_documents"])

    def alerts_in_nats(self) -> int:
        with urlopen(f"http://127.0.0.1:{self.monitor}/jsz?streams=true") as reply:
            streams = json.load(reply)["account_details"][0]["stream_detail"]
        return sum(stream["state"]["messages"] for stream in streams if stream["name"] == "sensewire-alerts")


class Fault(NamedTuple):
    name: str
    part: Optional[
        str
    ]  # That reports it. The engine cannot know of a subscriber's death, nor tell of its own.
    lasting: Callable[[], AbstractContextManager[None]]


def faults_of(d: Deployment) -> list[Fault]:
    feeds, webhook = (
        [Fault(f"{part}: {fault}", part, partial(d.failing, part, fault)) for fault in faults]
        for part, faults in (
            ("feeds", ["503", "hangs up", "is cut short", "is misencoded"]),
            ("webhook", ["500", "404", "429", "hangs up"]),
        )
    )
    processes = [
        Fault(f"{role}: {name}", "broker" if role == "broker" else None, partial(how, role))
        for role in ("broker", "subscriber")
        for name, how in (("is killed", d.killed), ("freezes", d.frozen))
    ]
    in_turn = [fault for three in zip(feeds, webhook, processes) for fault in three]
    return [*in_turn, Fault("engine: is killed", None, partial(d.killed_at_work, "engine"))]


def seconds_until(condition: Callable[[], object]) -> float:
    began = time.monotonic()
    wait_for(condition, 10 * TROUBLE_WITHIN_S)
    return time.monotonic() - began


class Soak:
    def __init__(self, deployment: Deployment, documents: list[Json], batch: int) -> None:
        self.d, self.documents, self.batch, self.sent = deployment, documents, batch, 0
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def publish(self) -> bool:
        """False when the corpus is used up."""
        batch = self.documents[self.sent : self.sent + self.batch]
        if batch:
            self.d.outside.publish(batch)
        self.sent += len(batch)
        return bool(batch)

    def settle(self) -> None:
        wait_for(lambda: self.d.has_learned(self.sent), 10 * TROUBLE_WITHIN_S)

    def publish_until_alert(self) -> bool:
        """A webhook can only fail once it has something to post."""
        known = self.d.status()["alerts"]
        while self.publish():
            self.settle()
            if self.d.status()["alerts"] > known:
                return True
        return False

    def endure(self, fault: Fault) -> None:
        with fault.lasting():
            is_felt = self.publish_until_alert() if fault.part == "webhook" else self.publish()
            shown_s = seconds_until(lambda: not (is_felt and fault.part) or self.d.has_trouble(fault.part))
            if fault.name.startswith("subscriber"):
                self.settle()
            elif fault.part != "feeds":
                wait_for(lambda: self.d.outside.fetched == self.d.outside.version)
        cleared_s = seconds_until(lambda: not self.d.has_trouble(None))
        self.settle()
        if is_felt:
            self.times[fault.name].append((shown_s, cleared_s))

    def shortfalls(self) -> list[str]:
        d = self.d
        now, events = d.status(), events_in(lines("subscribe", "--dir", d.folder, "--from", 1, "--once"))
        alerts = [event["seq"] for event in events if event["kind"] == "alert"]
        deliveries: dict[str, Callable[[], bool]] = {
            "the webhook": lambda: list(dict.fromkeys(d.outside.posted)) == alerts,
            "the stream of alerts": lambda: d.alerts_in_nats() == len(alerts),
            "the subscriber": lambda: events_in(read_log(d.log)) == events,
        }
        found = []
        for name, is_whole in deliveries.items():
            try:
                wait_for(is_whole, TROUBLE_WITHIN_S)
            except TimeoutError:
                found.append(f"{name} does not have what the engine stored")
        print(f"{self.sent} documents: {now['documents']} learned, {now['copies']} copies")
        print(f"{len(events)} events, {len(alerts)} alerts, {len(d.outside.posted)} posts to the webhook")
        if now["documents"] + now["copies"] != self.sent or now["nats_messages_lost"]:
            found.append("the documents do not add up")
        if (len(events), len(alerts)) != (now["events"], now["alerts"]):
            found.append("the stored events are not those that `status` counts")
        if run("check", "--dir", d.folder, check=False).returncode:
            found.append("the folder fails its check")
        return found

    def run(self) -> list[str]:
        faults, found = faults_of(self.d), []
        while self.sent < len(self.documents):
            for fault in faults:
                if self.sent < len(self.documents):
                    self.endure(fault)
        print(f"{'fault':24}{'times':>6}{'shown in':>10}{'cleared in':>12}   (the longest, in seconds)")
        for fault in faults:
            times = self.times[fault.name]
            shown_s, cleared_s = (max((pair[i] for pair in times), default=0.0) for i in (0, 1))
            print(
                f"{fault.name:24}{len(times):6}" + (f"{shown_s:10.1f}{cleared_s:12.1f}" if fault.part else "")
            )
            if not times:
                found.append(f"the corpus ran out before the turn of {fault.name}")
            if max(shown_s, cleared_s) > TROUBLE_WITHIN_S:
                found.append(f"trouble was slow to show or to clear for {fault.name}")
        return found + self.shortfalls()


def distinct_documents(corpus: Path, count: int) -> list[Json]:
    """Exact repeats are left out, as they could not be told from what is sent again after a fault."""
    by_text: dict[str, Json] = {}
    for document in map(json.loads, lines_in(corpus, count)):
        by_text.setdefault(re.sub(r"\W", "", document["text"]).lower(), document)
    return [document for text, document in by_text.items() if text]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=12000, help="how many to take from its start")
    parser.add_argument("--batch", type=int, default=100, help="how many are published at a time")
    args = parser.parse_args()
    os.environ["no_proxy"] = "*"
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        documents = distinct_documents(args.corpus, args.documents)
        found = Soak(Deployment(Path(scratch), stack), documents, args.batch).run()
    print("\n".join(found) or "every document and alert was delivered")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
