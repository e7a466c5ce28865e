"""Following an engine. Notices only say what to ask for, so one that is lost costs nothing."""

from __future__ import annotations

import json
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

import zmq

from ._channel import Channel, Link, Message, unpack
from ._waiting import readable

Event = dict[str, Any]

QUIET_S = 3.0


@dataclass(frozen=True)
class Notice:
    """A new snapshot. `missed` counts those skipped since the last notice; `time` is stream time."""

    snapshot: int
    missed: int
    documents: int
    vocabulary: int
    atoms: int
    time: datetime | None


class Follower:
    """Has the client's timeout until the engine first answers, and then outlasts any outage."""

    def __init__(self, link: Link) -> None:
        self.channel = Channel(link)
        self._notices: zmq.Socket[bytes] | None = None

    def close(self) -> None:
        self.channel.close()
        if self._notices:
            self._notices.close()

    async def _news(self) -> Message:
        link = self.channel.link
        if self._notices:
            until = time.monotonic() + QUIET_S
            while not readable(self._notices) and time.monotonic() < until:
                await link.wait([self._notices], until - time.monotonic())
            if readable(self._notices):
                return unpack(self._notices.recv())
            self._notices.close()
        self._notices = link.address.socket(link.context, zmq.SUB)
        self._notices.setsockopt(zmq.CONFLATE, 1)
        self._notices.subscribe(b"")
        self._notices.connect(link.address.notices)
        news = await self.channel.ask("news")
        self.channel.wait_for_ever()
        return news


class SnapshotFollower(Follower):
    _seen = 0

    async def next(self) -> Notice:
        news = await self._news()
        while news.get("snapshot", 0) in (0, self._seen):
            news = await self._news()
        missed = max(news["snapshot"] - self._seen - 1, 0) if self._seen else 0
        self._seen = news["snapshot"]
        moment = datetime.fromtimestamp(news["time"], timezone.utc) if "time" in news else None
        return Notice(self._seen, missed, news["documents"], news["vocabulary"], news["atoms"], moment)


def list_of(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def reset_event(shared: int) -> Event:
    """Says that the events after `shared`, which were given before, are no longer the folder's."""
    now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    summary = f"The history has changed, as after a restore. Events after {shared} follow afresh."
    return {"seq": shared, "time": now, "kind": "reset", "words": [], "senses": [], "summary": summary}


class EventFollower(Follower):
    def __init__(self, link: Link, after: int | None, words: Iterable[str], senses: Iterable[str]) -> None:
        super().__init__(link)
        self._passed = after
        self._last = self._run = 0
        self._is_unverified = False
        self._filter = {"words": list_of(words), "senses": list_of(senses)}
        self._ready: deque[Event] = deque()

    async def _fetch(self, passed: int) -> None:
        page = await self.channel.ask("events", after=passed, run=self._run, **self._filter)
        self._last, shared = page.get("last", 0), page.get("shared", passed)
        self._is_unverified = shared < passed
        if shared < passed:
            self._ready.append(reset_event(shared))
            self._passed = shared
        else:
            self._ready.extend(json.loads(text) for _, text in page.get("events", []))
            self._passed, self._run = max(passed, page.get("through", 0)), page.get("run", 0)

    async def next(self) -> Event:
        while not self._ready:
            if self._passed is not None and (self._passed < self._last or self._is_unverified):
                await self._fetch(self._passed)
            else:
                news = await self._news()
                self._last = news.get("event", 0)
                # Asking for their events is what follows senses, so that is done at once.
                must_follow = self._passed is None and bool(self._filter["senses"])
                if self._passed is None:
                    self._passed, self._run = self._last, news["run"]
                self._is_unverified = must_follow or news["run"] != self._run
        return self._ready.popleft()
