"""Starts the program's verbs and other programs as processes, and measures them."""

import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Optional

PROGRAM = Path(
    os.environ.get("SENSEWIRE_PROGRAM", Path(__file__).resolve().parents[1] / "build" / "sensewire")
)
CORES = sorted(os.sched_getaffinity(0))  # Those that this process may use.
Json = dict[str, Any]
Process = subprocess.Popen[Any]


def run(
    *words: object, env: Optional[dict[str, str]] = None, check: bool = True, stdin: Optional[str] = None
) -> "subprocess.CompletedProcess[str]":
    command = [str(PROGRAM), *map(str, words)]
    done = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        timeout=1800,
    )
    if check and done.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} exited with {done.returncode}: {done.stdout}{done.stderr}")
    return done


def lines(*words: object, stdin: Optional[str] = None) -> list[Json]:
    return [json.loads(line) for line in run(*words, "--json", stdin=stdin).stdout.split("\n") if line]


def stream(*words: object) -> Iterator[Json]:
    """As `lines`, for output that is too long to hold."""
    with subprocess.Popen([str(PROGRAM), *map(str, words), "--json"], stdout=subprocess.PIPE) as process:
        yield from map(json.loads, process.stdout or ())
    if process.returncode != 0:
        raise RuntimeError(f"{words[0]} exited with {process.returncode}")


@cache
def built(name: str) -> Path:
    """Builds bench/NAME.c beside the program."""
    subprocess.run(
        ["cmake", "--build", PROGRAM.parent, "--target", name], stdout=subprocess.DEVNULL, check=True
    )
    return PROGRAM.parent / "bench" / name


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mib: float


def measure(*command: object) -> Cost:
    """Runs any command to its end. A child of this process would start with our peak memory as its own, so
    GNU time stands between."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--format", "%e %U %S %M", "--output", report.name, *map(str, command)]
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8")
        if done.returncode != 0:
            raise RuntimeError(f"{command[0]} exited with {done.returncode}: {done.stderr}")
        wall_s, user_s, system_s, peak_kib = map(float, report.read().split())
    return Cost(wall_s, user_s + system_s, peak_kib / 1024)


def status(folder: Path) -> Json:
    return lines("status", "--dir", folder)[0]


def start(*words: object) -> Process:
    return subprocess.Popen(
        [str(PROGRAM), *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def wait_for(condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(0.02)


@contextmanager
def running(*words: object) -> Iterator[Process]:
    """A process that is asked to stop at the end, and is killed if the block fails."""
    process = start(*words)
    try:
        yield process
        process.send_signal(signal.SIGTERM)
        process.wait(600)
    finally:
        process.kill()
        process.wait()


@contextmanager
def serving(folder: Path, *options: object) -> Iterator[Process]:
    with running("serve", "--dir", folder, *options) as engine:
        wait_for(lambda: folder.exists() and status(folder)["running"])
        yield engine


def thread_seconds(process: Process) -> list[float]:
    """The CPU time of each living thread, to the nanosecond."""
    tasks = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return [int(path.read_text().split()[0]) / 1e9 for path in tasks]


def cpu_seconds(process: Process) -> float:
    return sum(thread_seconds(process))


def peak_mib(process: Process) -> float:
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
