"""Sending documents: batches in order, within the engine's credit, again until acknowledged."""

from __future__ import annotations

import secrets
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ._channel import MESSAGE_BYTES_MAX, Channel, pack
from ._document import wire_document
from ._errors import Code, Error

BATCH_BYTES = 128 << 10
BATCH_BYTES_LARGE = 256 << 10
BATCH_DOCUMENTS_MAX = 10_000
UNACKNOWLEDGED_MAX = 32
DOCUMENT_BYTES_MAX = MESSAGE_BYTES_MAX - 2 * BATCH_BYTES  # The engine's own limit is lower.
REFUSALS_MAX = 100
POLL_S = 0.02


@dataclass(frozen=True, order=True)
class Refusal:
    """`index` counts the documents given to `send`, from 0."""

    index: int
    message: str


@dataclass
class Receipt:
    """`accepted` documents are on the engine's disk. `refusals` explains the first 100 of the `refused`."""

    accepted: int = 0
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)


class DocumentsRefused(Error):
    """Some documents were refused. All the others were acknowledged."""

    def __init__(self, receipt: Receipt) -> None:
        first = receipt.refusals[0]
        total = receipt.accepted + receipt.refused
        message = f"{receipt.refused} of {total} documents refused; at index {first.index}: {first.message}"
        super().__init__(message, Code.MALFORMED)
        self.receipt = receipt


@dataclass
class Batch:
    documents: list[dict[str, object]] = field(default_factory=list)
    indexes: list[int] = field(default_factory=list)
    rejected: list[Refusal] = field(default_factory=list)
    size: int = 0
    number: int = 0

    def add(self, index: int, given: Mapping[str, object]) -> None:
        try:
            document = wire_document(given)
            size = len(pack(document))
            if size > DOCUMENT_BYTES_MAX:
                raise ValueError(f"the document is {size} bytes; the limit is 16 MiB")
        except ValueError as reason:
            self.rejected.append(Refusal(index, str(reason)))
            return
        self.documents.append(document)
        self.indexes.append(index)
        self.size += size

    def __len__(self) -> int:
        return len(self.documents) + len(self.rejected)


def batches_of(documents: Iterable[Mapping[str, object]]) -> Iterator[Batch]:
    batch = Batch()
    for index, document in enumerate(documents):
        batch.add(index, document)
        if batch.size >= BATCH_BYTES or len(batch) == BATCH_DOCUMENTS_MAX:
            yield batch
            batch = Batch()
    if batch:
        yield batch


class Producer:
    """One call of `send`."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._name = secrets.randbits(64) | 1
        self._unacknowledged: deque[Batch] = deque()
        self._credit = 1
        self._receipt = Receipt()

    def _post(self, batch: Batch) -> None:
        request = {
            "type": "send",
            "version": 1,
            "producer": self._name,
            "id": batch.number,
            "oldest": self._unacknowledged[0].number,
            "documents": batch.documents,
            "rejected": len(batch.rejected),
        }
        self._channel.post(pack(request))

    async def _take_ack(self) -> None:
        self._channel.renew()
        while not (ack := await self._channel.reply()):
            for batch in self._unacknowledged:
                self._post(batch)
        batch = self._unacknowledged.popleft()
        self._credit = ack.get("credit", 0)
        self._receipt.accepted += ack.get("accepted", 0)
        self._receipt.refused += len(batch) - ack.get("accepted", 0)
        refusals = [Refusal(batch.indexes[each["index"]], each["message"]) for each in ack.get("refused", [])]
        self._receipt.refusals = sorted(self._receipt.refusals + batch.rejected + refusals)[:REFUSALS_MAX]

    async def _await_credit(self, **turn: int) -> None:
        """An engine that is only behind is waited for. One in trouble has the client's timeout."""
        since = time.monotonic()
        while not (hello := await self._channel.ask("hello", **turn)).get("credit"):
            if "credit" not in hello:
                raise Error("this key has no right to send", Code.DENIED)
            if "trouble" not in hello:
                since = time.monotonic()
            elif time.monotonic() - since >= self._channel.timeout_s:
                raise Error(hello["trouble"], Code.BUSY)
            await self._channel.pause(POLL_S)
        self._credit = hello["credit"]

    async def _await_room(self, size: int) -> None:
        waiting = self._unacknowledged
        if size > BATCH_BYTES_LARGE:
            while waiting:
                await self._take_ack()
            await self._await_credit(turn_for=self._name)
        while len(waiting) == UNACKNOWLEDGED_MAX or sum(batch.size for batch in waiting) >= self._credit:
            if waiting:
                await self._take_ack()
            else:
                await self._await_credit()

    async def send(self, documents: Iterable[Mapping[str, object]]) -> Receipt:
        for number, batch in enumerate(batches_of(documents), 1):
            await self._await_room(batch.size)
            batch.number = number
            self._unacknowledged.append(batch)
            self._post(batch)
        while self._unacknowledged:
            await self._take_ack()
        if self._receipt.refused:
            raise DocumentsRefused(self._receipt)
        return self._receipt


async def flush(channel: Channel) -> int:
    reply = await channel.ask("flush")
    position = reply.get("position")
    while not reply.get("done"):
        await channel.pause(POLL_S)
        reply = await channel.ask("flush", position=position)
    return int(reply.get("snapshot", 0))
