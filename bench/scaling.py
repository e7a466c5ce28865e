#!/usr/bin/env python3
"""Sends a slice of news to an engine alone, with ZeroMQ workers, and through NATS; gives each part's CPU.

Usage: bench/scaling.py DATA_FOLDER [--documents N]
"""

import argparse
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from corpora import corpus_path, lines_in
from processes import Process, cpu_seconds, run, running, serving, start, status, thread_seconds, wait_for

COLUMNS = ["engine", "busiest", "workers", "brokers", "sender", "all", "wall", "stored"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def broker(folder: Path, port: int, *options: str) -> Iterator[Process]:
    program = shutil.which("nats-server") or "/usr/sbin/nats-server"
    command = [
        program,
        "-js",
        "-a",
        "127.0.0.1",
        "-p",
        str(port),
        "-n",
        str(port),
        "-sd",
        str(folder),
        *options,
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def start_brokers(stack: ExitStack, folder: Path, count: int) -> tuple[list[Process], list[str]]:
    """Returns once the stream works, with the options that reach it."""
    ports = [free_port() for _ in range(count)]
    routes = [f"nats://127.0.0.1:{free_port()}" for _ in ports]
    processes = []
    for port, route in zip(ports, routes):
        cluster = ["--cluster_name", "bench", "--routes", ",".join(routes), "--cluster", route] * (count > 1)
        processes.append(stack.enter_context(broker(folder / f"nats-{port}", port, *cluster)))
    options = ["--nats", ",".join(f"nats://127.0.0.1:{port}" for port in ports)]
    (folder / "first.txt").write_text("This makes the stream.")
    run("send", folder / "first.txt", "--topic", "unread", *options)
    return processes, [*options, "--topic", "news"]


def measure(folder: Path, news: Path, documents: int, workers: int, brokers: int) -> tuple[list[float], str]:
    """The figures of COLUMNS, and a line that describes the model."""
    model, keys = folder / "model", news.parent
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    listen = ["--listen", endpoint, "--key", keys / "engine.key", "--allow", keys / "allowed"]
    connect = ["--connect", endpoint, "--key", keys / "worker.key", "--server-key", keys / "engine.pub"]
    with ExitStack() as stack:
        servers, nats = start_brokers(stack, folder, brokers) if brokers else ([], [])
        engine = stack.enter_context(serving(model, "--workers", 2, *listen, *nats))
        helpers = [stack.enter_context(running("worker", "--workers", 1, *connect)) for _ in range(workers)]
        began = time.monotonic()
        sender = os.wait4(start("send", "--dir", model, news, *nats).pid, 0)[2]

        def done() -> bool:
            time.sleep(0.25)
            counters = status(model)
            return bool(counters["documents"] + counters["duplicates"] == documents)

        wait_for(done, 3600)
        wall = time.monotonic() - began
        parts = [sum(map(cpu_seconds, group)) for group in ([engine], helpers, servers)]
        parts.append(sender.ru_utime + sender.ru_stime)
        stored = sum(path.stat().st_size for path in folder.glob("nats-*/**/*.blk")) / news.stat().st_size
        figures = [parts[0], max(thread_seconds(engine)), *parts[1:], sum(parts), wall, stored]
        tasks = status(model)["remote_tasks"]
    counters = status(model)
    return figures, f"{counters['tokens']} tokens, digest {counters['digest']}, {tasks} remote tasks"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds corpora/reuters-2009-2013.jsonl.xz")
    parser.add_argument("--documents", type=int, default=8000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        news = scratch / "news.jsonl"
        lines = list(lines_in(corpus_path(options.data, "reuters-2009-2013"), options.documents))
        news.write_bytes(b"".join(lines))
        run("keygen", scratch / "engine")
        (scratch / "allowed").write_text(f"{run('keygen', scratch / 'worker').stdout.strip()} work\n")

        print(f"{news.stat().st_size / 1e6:.0f} MB. Times are seconds; stored is disk over input.")
        print(f"{'':22}" + "".join(f"{column:>9}" for column in COLUMNS))
        for workers, brokers in [(0, 0), (1, 0), (2, 0), (4, 0), (0, 1), (0, 3)]:
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                figures, about = measure(Path(folder), news, len(lines), workers, brokers)
            row = "".join(f"{figure:9.2f}" for figure in figures)
            print(f"{workers} workers, {brokers} brokers  {row}   {about}", flush=True)


if __name__ == "__main__":
    main()
