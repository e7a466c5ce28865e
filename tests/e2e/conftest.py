"""End-to-end tests drive the built program, named by SENSEWIRE_PROGRAM, as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("SENSEWIRE_PROGRAM", str(ROOT / "build" / "sensewire"))


class Sensewire:
    """Runs verbs in one temporary folder, so the default data folder is private to the test."""

    program = PROGRAM

    def __init__(self, cwd):
        self.cwd = cwd
        self.dir = cwd / "sensewire-data"
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("SENSEWIRE_")}
        self.started = []

    def run(self, *words, stdin=None, expect=0, env=None, timeout=120):
        done = subprocess.run(
            [PROGRAM, *map(str, words)],
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            cwd=self.cwd,
            env={**self.env, **(env or {})},
            timeout=timeout,
        )
        assert done.returncode == expect, done.stderr
        return done

    def json(self, *words, **options):
        return [json.loads(line) for line in self.run(*words, "--json", **options).stdout.split("\n") if line]

    def start(self, *words, **options):
        """A process that is killed when the test ends, if it still runs."""
        options.setdefault("env", self.env)
        process = subprocess.Popen([PROGRAM, *map(str, words)], cwd=self.cwd, **options)
        self.started.append(process)
        return process

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()


@pytest.fixture
def sw(tmp_path):
    runner = Sensewire(tmp_path)
    yield runner
    runner.close()


@pytest.fixture(scope="module")
def shared_sw(tmp_path_factory):
    """Like sw, for a model that all the tests of a file share."""
    runner = Sensewire(tmp_path_factory.mktemp("shared"))
    yield runner
    runner.close()
