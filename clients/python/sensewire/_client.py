"""The two faces of the client: one that blocks, and one for asyncio."""

from __future__ import annotations

import json
import os
from collections.abc import AsyncGenerator, Coroutine, Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, Union

import zmq

from ._address import Address, Keys
from ._channel import Channel, Link
from ._frame import DataFrame, documents_of
from ._producer import Producer, Receipt, flush
from ._queries import Answer, Params, Queries, Table, encode
from ._snapshot import Snapshot, fetch
from ._subscriber import Event, EventFollower, Notice, SnapshotFollower
from ._waiting import Wait, block, complete, suspend

PAGE_ROWS = 1000
Documents = Union[Iterable[Mapping[str, object]], DataFrame]


class Session:
    """Each call borrows a socket of its own, so calls may overlap and no late reply is left over."""

    def __init__(self, engine: str | os.PathLike[str], keys: Keys | None, timeout: float, wait: Wait) -> None:
        self.link = Link(zmq.Context.instance(), Address(engine, keys), wait, timeout)
        self._idle: list[Channel] = []

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _channel(self) -> Iterator[Channel]:
        try:
            channel = self._idle.pop()
        except IndexError:
            channel = Channel(self.link)
        try:
            yield channel
        except BaseException:
            channel.close()
            raise
        self._idle.append(channel)

    async def send(self, documents: Documents) -> Receipt:
        if isinstance(documents, DataFrame):
            documents = documents_of(documents)
        with self._channel() as channel:
            return await Producer(channel).send([documents] if isinstance(documents, Mapping) else documents)

    async def flush(self) -> int:
        with self._channel() as channel:
            return await flush(channel)

    async def result(self, kind: str, **fields: object) -> Answer:
        with self._channel() as channel:
            answer: Answer = json.loads((await channel.ask(kind, **fields))["result"])
            return answer

    async def query(self, name: str, params: Params) -> Answer:
        return await self.result("query", name=name, params=encode(params))

    async def table(self, name: str, rows: str, params: Params) -> Table:
        answer = await self.query(name, params)
        return Table(answer.pop(rows), answer)

    async def pages(self, name: str, rows: str, params: Params, limit: int | None) -> Table:
        table = Table([], {"next": params.get("offset") or 0})
        while table.answer["next"] is not None and (limit is None or len(table) < limit):
            wanted = PAGE_ROWS if limit is None else min(limit - len(table), PAGE_ROWS)
            table.answer = await self.query(name, {**params, "offset": table.answer["next"], "limit": wanted})
            table.extend(table.answer.pop(rows))
        return table

    async def snapshot(self, base: Snapshot | None) -> Snapshot:
        with self._channel() as channel:
            return await fetch(channel, base)


async def next_replica(follower: SnapshotFollower, held: Snapshot | None) -> Snapshot:
    while True:
        notice = await follower.next()
        if not held or notice.snapshot != held.number:  # The last fetch may have overtaken its notice.
            return await fetch(follower.channel, held)


class Client(Queries[Answer, Table]):
    """Talks to `sensewire serve`, given its data folder or tcp://HOST:PORT. Threads may share it.

    A call raises Unreachable after `timeout` seconds without an answer. Until then it retries, so it
    outlasts a restart of the engine.
    """

    def __init__(
        self, engine: str | os.PathLike[str] = "sensewire-data", keys: Keys | None = None, timeout: float = 60
    ) -> None:
        self._session = Session(engine, keys, timeout, block)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    def send(self, documents: Documents) -> Receipt:
        """Returns once all are on the engine's disk. Raises DocumentsRefused, at the end, if any is not."""
        return complete(self._session.send(documents))

    def flush(self) -> int:
        """Waits for a snapshot that holds all that was acknowledged, and returns its number."""
        return complete(self._session.flush())

    def status(self) -> Answer:
        return complete(self._session.result("status"))

    def _answer(self, query: str, params: Params) -> Answer:
        return complete(self._session.query(query, params))

    def _table(self, query: str, rows: str, params: Params) -> Table:
        return complete(self._session.table(query, rows, params))

    def _pages(self, query: str, rows: str, params: Params, limit: int | None = None) -> Table:
        return complete(self._session.pages(query, rows, params, limit))

    def snapshot(self, base: Snapshot | None = None) -> Snapshot:
        """The current model. Given an earlier one, fetches only what changed."""
        return complete(self._session.snapshot(base))

    def events(
        self, after: int | None = None, words: Iterable[str] = (), senses: Iterable[str] = ()
    ) -> Generator[Event, None, None]:
        """Each event with a `seq` above `after`, once and in order, for ever. By default, only new ones."""
        with closing(EventFollower(self._session.link, after, words, senses)) as follower:
            while True:
                yield complete(follower.next())

    def notices(self) -> Generator[Notice, None, None]:
        """A notice of the current snapshot, and then of each new one."""
        with closing(SnapshotFollower(self._session.link)) as follower:
            while True:
                yield complete(follower.next())

    def replicas(self) -> Generator[Snapshot, None, None]:
        """The current model, and then each new one, fetched as a delta."""
        with closing(SnapshotFollower(self._session.link)) as follower:
            held = None
            while True:
                held = complete(next_replica(follower, held))
                yield held


class AsyncClient(Queries[Coroutine[Any, Any, Answer], Coroutine[Any, Any, Table]]):
    """Client's calls for asyncio. Tasks may share it, and any call may be cancelled."""

    def __init__(
        self, engine: str | os.PathLike[str] = "sensewire-data", keys: Keys | None = None, timeout: float = 60
    ) -> None:
        self._session = Session(engine, keys, timeout, suspend)

    async def __aenter__(self) -> AsyncClient:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    async def send(self, documents: Documents) -> Receipt:
        return await self._session.send(documents)

    async def flush(self) -> int:
        return await self._session.flush()

    async def status(self) -> Answer:
        return await self._session.result("status")

    async def _answer(self, query: str, params: Params) -> Answer:
        return await self._session.query(query, params)

    async def _table(self, query: str, rows: str, params: Params) -> Table:
        return await self._session.table(query, rows, params)

    async def _pages(self, query: str, rows: str, params: Params, limit: int | None = None) -> Table:
        return await self._session.pages(query, rows, params, limit)

    async def snapshot(self, base: Snapshot | None = None) -> Snapshot:
        return await self._session.snapshot(base)

    async def events(
        self, after: int | None = None, words: Iterable[str] = (), senses: Iterable[str] = ()
    ) -> AsyncGenerator[Event, None]:
        with closing(EventFollower(self._session.link, after, words, senses)) as follower:
            while True:
                yield await follower.next()

    async def notices(self) -> AsyncGenerator[Notice, None]:
        with closing(SnapshotFollower(self._session.link)) as follower:
            while True:
                yield await follower.next()

    async def replicas(self) -> AsyncGenerator[Snapshot, None]:
        with closing(SnapshotFollower(self._session.link)) as follower:
            held = None
            while True:
                held = await next_replica(follower, held)
                yield held
