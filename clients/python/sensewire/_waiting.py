"""The two ways to wait for sockets.

The protocol is written once, as coroutines whose only pause is a `Wait`. Given `block`, they never
suspend, so `complete` runs them without an event loop.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Coroutine, Sequence
from typing import Any, Callable, TypeVar, cast

import zmq

T = TypeVar("T")

# Returns when one of the sockets may have a message, or after so many seconds.
Wait = Callable[[Sequence["zmq.Socket[bytes]"], float], Awaitable[None]]


def readable(socket: zmq.Socket[bytes]) -> bool:
    return bool(cast(int, socket.getsockopt(zmq.EVENTS)) & zmq.POLLIN)


async def block(sockets: Sequence[zmq.Socket[bytes]], seconds: float) -> None:
    zmq.zmq_poll([(socket, zmq.POLLIN) for socket in sockets], max(int(seconds * 1000), 0) + 1)


async def suspend(sockets: Sequence[zmq.Socket[bytes]], seconds: float) -> None:
    if any(map(readable, sockets)):  # A socket's descriptor signals changes only.
        return
    loop = asyncio.get_running_loop()
    woken = asyncio.Event()
    timer = loop.call_later(seconds, woken.set)
    descriptors = [socket.fileno() for socket in sockets]
    for descriptor in descriptors:
        loop.add_reader(descriptor, woken.set)
    try:
        await woken.wait()
    finally:
        timer.cancel()
        for descriptor in descriptors:
            loop.remove_reader(descriptor)


def complete(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as done:
        return cast(T, done.value)
    raise AssertionError("a blocking call suspended")
