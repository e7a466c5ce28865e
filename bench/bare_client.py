"""A bare client of docs/protocol.md, for the benchmarks that must see single messages."""

import json
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

import msgpack
import zmq
from processes import Json

BATCH_BYTES = 128 << 10


def for_the_wire(document: Json) -> Json:
    """With its time in seconds."""
    stamp = (document.get("time") or "").replace("Z", "+00:00")
    return document | {"time": int(datetime.fromisoformat(stamp).timestamp()) if stamp else None}


def batches_of(documents: Iterable[Json]) -> Iterator[list[Json]]:
    batch: list[Json] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.get("text") or "") + 200
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Client:
    def __init__(self, folder: Path, notices: bool = False, stalls: bool = False) -> None:
        self.socket = zmq.Context.instance().socket(zmq.SUB if notices else zmq.DEALER)
        self.socket.setsockopt(zmq.LINGER, 0)
        self.socket.setsockopt(zmq.RCVHWM, 1 if stalls else 1000)
        if notices:
            self.socket.setsockopt(zmq.SUBSCRIBE, b"")
        self.socket.connect(f"ipc://{folder}/engine.sock{'.pub' if notices else ''}")

    def send(self, kind: str, **fields: object) -> None:
        self.socket.send(msgpack.packb(fields | {"type": kind}))

    def receive(self) -> Json:
        if not self.socket.poll(600_000):
            raise TimeoutError("the engine is silent")
        reply: Json = msgpack.unpackb(self.socket.recv())
        if reply["type"] == "error":
            raise RuntimeError(reply["message"])
        return reply

    def ask(self, kind: str, **fields: object) -> Json:
        self.send(kind, **fields)
        return self.receive()

    def deliver(self, batch: list[Json]) -> None:
        """Returns once it is acknowledged and there is credit for more."""
        credit = self.ask("send", documents=batch)["credit"]
        while not credit:
            time.sleep(0.02)
            credit = self.ask("hello")["credit"]

    def status(self) -> Json:
        counters: Json = json.loads(self.ask("status")["result"])
        return counters
