#!/usr/bin/env python3
"""Measures an engine's peak memory under each kind of demanding client, after it has learned a corpus."""

import argparse
import json
import os
import re
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from bare_client import Client
from corpora import copy_plain, documents_in
from processes import PROGRAM, peak_mib, run, start, status, wait_for

LARGE_QUERY = {"query": "the", "limit": 1000}
COMMON_WORDS = ["bank", "market", "state", "house", "rate", "power", "court", "trade", "report", "price"]


class Engine(NamedTuple):
    folder: Path
    text: Path
    port: int
    token: str

    def path(self, query: str, /, **params: object) -> str:
        return f"/api/v1/{query}?token={self.token}" + "".join(f"&{k}={v}" for k, v in params.items())


def ordinary_text(engine: Engine) -> None:
    run("send", "--dir", engine.folder, "--flush", engine.text)


def large_documents(engine: Engine) -> None:
    """40 producers with 15 MiB each. They send the same story, so that it is learned only once."""
    text = "\n".join(document["text"] for document in documents_in(engine.text))
    path = engine.text.with_name("large.jsonl")
    path.write_text(json.dumps({"text": text.encode()[: 15 << 20].decode(errors="ignore")}) + "\n")
    producers = [start("send", "--dir", engine.folder, "--flush", path) for _ in range(40)]
    assert [producer.wait() for producer in producers] == [0] * 40


def many_producers(engine: Engine) -> None:
    """100 at once, with 2 MiB of stories each."""
    path = engine.text.with_name("small.jsonl")
    with engine.text.open("rb") as lines:
        path.write_bytes(b"".join(lines.readlines(2 << 20)))
    producers = [start("send", "--dir", engine.folder, "--flush", path) for _ in range(100)]
    assert [producer.wait() for producer in producers] == [0] * 100


def many_queries(engine: Engine) -> None:
    """100 at once."""

    def ask(number: int) -> None:
        word = COMMON_WORDS[number // 4 % len(COMMON_WORDS)]
        query = ["senses", "history", "search", "collocates"][number % 4]
        path = engine.path(query, **{"word" if number % 4 < 2 else "query": word})
        urlopen(f"http://127.0.0.1:{engine.port}{path}").read()

    with ThreadPoolExecutor(100) as pool:
        list(pool.map(ask, range(100)))


def unread_http_replies(engine: Engine) -> None:
    """50 of the largest."""
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.socket()) for _ in range(50)]
        for client in clients:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect(("127.0.0.1", engine.port))
            client.sendall(
                f"GET {engine.path('search', **LARGE_QUERY)} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode()
            )
        for client in clients:
            assert b" 200 " in client.recv(16)


def unread_wire_replies(engine: Engine) -> None:
    """25 clients that ask twice and read nothing."""
    clients = [Client(engine.folder, False, True) for _ in range(25)]
    for client in clients:
        client.send("news")  # It fills ZeroMQ's own queue.
        client.send("news")
        for _ in range(2):
            client.send("query", name="search", params=json.dumps(LARGE_QUERY))
    for _ in range(2):  # Queries are served in turn, so these come last.
        Client(engine.folder).ask("query", name="watchlist")
    for client in clients:
        client.socket.close()


def half_sent_requests(engine: Engine) -> None:
    """500, with no token."""
    with ExitStack() as stack:
        for _ in range(500):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", engine.port)))
            client.sendall(b"GET / HTTP/1.1\r\nPadding: " + b"x" * 8000)
        assert urlopen(f"http://127.0.0.1:{engine.port}/healthz").read() == b"ok\n"


LOADS = [
    ordinary_text,
    many_producers,
    many_queries,
    unread_http_replies,
    unread_wire_replies,
    half_sent_requests,
    large_documents,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, help="take only so many from its start")
    parser.add_argument("--memory", default="256M")
    parser.add_argument(
        "--folder", type=Path, help="keep the data folder there, or use the one that is there"
    )
    parser.add_argument("--only", nargs="+", choices=[load.__name__ for load in LOADS])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        scratch = Path(name)
        folder, log = args.folder or scratch / "data", scratch / "log"
        text = copy_plain(args.corpus, scratch / "text.jsonl", args.documents)
        command = [PROGRAM, "serve", "--dir", folder, "--memory", args.memory, "--http", "0"]
        process = stack.enter_context(subprocess.Popen(command, stderr=stack.enter_context(log.open("w"))))
        stack.callback(process.terminate)
        wait_for(lambda: "token=" in log.read_text())
        ((port, token),) = re.findall(r":(\d+)/\?token=(\w+)", log.read_text())
        for load in LOADS:
            if args.only and load.__name__ not in args.only:
                continue
            run("send", "--dir", folder, "--flush", os.devnull)
            Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # The peak starts afresh.
            before, began = status(folder)["resident_bytes"] / 2**20, time.monotonic()
            load(Engine(folder, text, int(port), token))
            spent = time.monotonic() - began
            print(
                f"{load.__name__:22}{before:5.0f} MiB before, peak {peak_mib(process):4.0f}, {spent:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
