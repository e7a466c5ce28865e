"""A running engine for a test, and a bare client that speaks docs/protocol.md."""

import json
import socket
import subprocess
import time

import corpus
import msgpack
import zmq

DEADLINE_S = 90


def eventful_stories():
    """About the least text in which a word is seen to change. Two terms are coined in it too."""
    stories = corpus.stories(2400, weeks=36, shifts=[("comet", "cooking", 20), ("thunder", "music", 22)])
    return corpus.coin(corpus.coin(stories, "glass ledger", "money", 25), "slow-farming", "farming", 28)


def reprint_of(text):
    """A line of JSON that gives a worker something to do each time, as a resend would not."""
    return json.dumps({"id": str(time.monotonic_ns()), "text": text}) + "\n"


def wait_for(condition):
    deadline = time.monotonic() + DEADLINE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "the wait timed out"
        time.sleep(0.02)
    return result


def serve(sw, *options, **popen):
    """Returns once it listens. Its stderr goes to the file `engine.log`."""
    with open(sw.cwd / "engine.log", "w") as log:
        engine = sw.start("serve", *options, stderr=log, **popen)
    wait_for(lambda: engine.poll() is not None or "serving on" in log_of(sw))
    assert engine.poll() is None, log_of(sw)
    return engine


def log_of(sw):
    return (sw.cwd / "engine.log").read_text()


def stop(process):
    process.terminate()
    assert process.wait(DEADLINE_S) == 0


def status(sw, *options):
    return sw.json("status", *options)[0]


def follow(sw, *options):
    """A subscriber, and its lines as they come."""
    process = sw.start("subscribe", "--json", *options, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    return process, map(json.loads, process.stdout)


def loopback_endpoint():
    """A port that is free, as is the next."""
    while True:
        with socket.socket() as first, socket.socket() as second:
            first.bind(("127.0.0.1", 0))
            port = first.getsockname()[1]
            try:
                second.bind(("127.0.0.1", port + 1))
            except (OSError, OverflowError):
                continue
            return f"tcp://127.0.0.1:{port}"


class Client:
    def __init__(self, place, kind=zmq.DEALER, **options):
        """`place` is an endpoint or a data folder."""
        self.socket = zmq.Context.instance().socket(kind)
        for name, value in {"linger": 0, **options}.items():
            setattr(self.socket, name, value)
        self.socket.connect(place if isinstance(place, str) else f"ipc://{place}/engine.sock")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, kind, **fields):
        self.socket.send(msgpack.packb({"type": kind, **fields}))

    def receive(self, wait_s=DEADLINE_S):
        return msgpack.unpackb(self.socket.recv()) if self.socket.poll(wait_s * 1000) else None

    def ask(self, kind, **fields):
        self.send(kind, **fields)
        return self.receive()

    def flush(self):
        position = self.ask("flush")["position"]
        wait_for(lambda: self.ask("flush", position=position).get("done"))

    def status(self):
        return json.loads(self.ask("status")["result"])
