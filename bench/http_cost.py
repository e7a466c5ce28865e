#!/usr/bin/env python3
"""Measures what HTTP costs an engine: CPU while idle, CPU for each query, and memory under a crowd.

Usage: bench/http_cost.py MODEL_FOLDER
"""

import argparse
import json
import re
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

from processes import PROGRAM, Process, cpu_seconds

IDLE_S, WORDS, CROWD, CHART_ROWS = 10, 20, 100, 72


def idle_percent(engine: Process) -> float:
    time.sleep(2)
    start = cpu_seconds(engine)
    time.sleep(IDLE_S)
    return 100 * (cpu_seconds(engine) - start) / IDLE_S


@contextmanager
def serving(command: list[str], ready: str) -> Iterator[tuple[Process, str]]:
    """The engine's process, and what follows `ready` in its log."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as engine:
        try:
            for line in engine.stderr or ():
                if found := re.search(ready + r" (\S+)", line):
                    yield engine, found[1]
                    return
            raise SystemExit(f"failed: {' '.join(command)}")
        finally:
            engine.terminate()
            engine.communicate()


def measure(engine: Process, link: str) -> None:
    url, token = link.split("?")

    def get(query: str, **params: object) -> bytes:
        with urlopen(f"{url}api/v1/{query}?{token}&{urlencode(params)}") as response:
            return bytes(response.read())

    def resident_mib() -> float:
        return float(json.loads(get("status"))["resident_bytes"]) / 2**20

    print(f"idle with --http          {idle_percent(engine):6.2f}% of a core")
    with urlopen(f"{url}api/v1/stream?{token}"):
        print(f"idle with a stream open   {idle_percent(engine):6.2f}% of a core")
    before = resident_mib()
    words = json.loads(get("complete", prefix="b", limit=WORDS))["words"]
    for query in ["senses", "history", "similar"]:
        start = cpu_seconds(engine)
        for word in words:
            get(query, word=word, **({"rows": CHART_ROWS} if query == "history" else {}))
        print(f"{query:26}{1000 * (cpu_seconds(engine) - start) / len(words):6.1f} ms of CPU each")
    with ThreadPoolExecutor(CROWD) as pool:
        list(pool.map(lambda n: get("senses", word=words[n % len(words)]), range(CROWD)))
    print(f"after {CROWD} clients at once {resident_mib() - before:6.0f} MiB more resident")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a data folder that `sensewire learn` made")
    options = parser.parse_args()
    command = [str(PROGRAM), "serve", "--dir", str(options.model)]
    with serving(command, "serving on") as (engine, _):
        print(f"idle without --http       {idle_percent(engine):6.2f}% of a core")
    with serving([*command, "--http", "0"], "dashboard is at") as (engine, url):
        measure(engine, url)


if __name__ == "__main__":
    main()
