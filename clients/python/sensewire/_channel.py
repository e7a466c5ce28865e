"""Requests and replies on one DEALER socket, through silence and restarts."""

from __future__ import annotations

import json
import math
import struct
import time
from dataclasses import dataclass
from typing import Any

import msgpack
import zmq

from ._address import Address
from ._errors import Code, Error, Unreachable
from ._waiting import Wait, readable

Message = dict[str, Any]

MESSAGE_BYTES_MAX = 20 << 20
FIRST_SILENCE_S = 10.0
RETRY_PAUSE_S = 0.1


def pack(value: object) -> bytes:
    packed: bytes = msgpack.packb(value)
    return packed


def unpack(frame: bytes) -> Message:
    # An error may quote a request, cut in the middle of a character.
    message: Message = msgpack.unpackb(frame, unicode_errors="replace")
    return message


@dataclass(frozen=True)
class Link:
    """What all the sockets of one client share."""

    context: zmq.Context[zmq.Socket[bytes]]
    address: Address
    wait: Wait
    timeout_s: float


class Channel:
    """Serves one caller at a time."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.timeout_s = link.timeout_s
        self._open()
        self.renew()

    def _open(self) -> None:
        self._socket = self.link.address.socket(self.link.context, zmq.DEALER)
        self._monitor = self._socket.get_monitor_socket(
            zmq.EVENT_DISCONNECTED | zmq.EVENT_HANDSHAKE_FAILED_AUTH
        )
        self._socket.connect(self.link.address.requests)

    def close(self) -> None:
        if not self._socket.closed:
            self._socket.disable_monitor()
            self._monitor.close()
            self._socket.close()

    def renew(self) -> None:
        """Starts the timeout afresh."""
        self._deadline = time.monotonic() + self.timeout_s
        self._silence_s = FIRST_SILENCE_S

    async def pause(self, seconds: float) -> None:
        await self.link.wait([], seconds)

    def post(self, frame: bytes) -> None:
        if len(frame) > MESSAGE_BYTES_MAX:
            raise Error(
                f"the request is {len(frame)} bytes; the limit is {MESSAGE_BYTES_MAX}", Code.TOO_LARGE
            )
        self._socket.send(frame)

    async def _receive(self) -> Message | None:
        """None after silence or a disconnection."""
        until = min(self._deadline, time.monotonic() + self._silence_s)
        while not readable(self._socket):
            if readable(self._monitor):
                (event,) = struct.unpack_from("=H", self._monitor.recv_multipart()[0])
                if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
                    raise Error(f"{self.link.address.name} does not allow this key", Code.DENIED)
                return None
            if time.monotonic() >= until:
                self._silence_s *= 2
                return None
            await self.link.wait([self._socket, self._monitor], until - time.monotonic())
        return unpack(self._socket.recv())

    async def reply(self) -> Message | None:
        """The next reply, or None if all that is unanswered must be posted again."""
        reply = await self._receive()
        if reply and reply["type"] != "error":
            self.renew()
            return reply
        expired = time.monotonic() >= self._deadline
        if reply and (expired or not reply.get("retry")):
            raise Error(reply["message"], reply["code"], json.loads(reply.get("result") or "{}"))
        if expired:
            raise Unreachable(
                f"no answer from {self.link.address.name} in {self.timeout_s:g} s: "
                "check that `sensewire serve` runs there, and any keys"
            )
        self.close()
        self._open()
        await self.pause(RETRY_PAUSE_S)
        return None

    async def ask(self, kind: str, **fields: object) -> Message:
        frame = pack({"type": kind, "version": 1, **fields})
        self.renew()
        while True:
            self.post(frame)
            if reply := await self.reply():
                return reply

    def wait_for_ever(self) -> None:
        self.timeout_s = math.inf
