"""Where an engine is, and the keys that let a client in."""

from __future__ import annotations

import os
import re
import weakref
from dataclasses import dataclass
from pathlib import Path

import zmq

from ._errors import Code, Error

SOCKET_PATH_BYTES_MAX = 107
Z85_KEY = r"[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}"


@dataclass(frozen=True)
class Keys:
    """Files from `sensewire keygen`: this client's NAME.key, and the engine's NAME.pub."""

    key: str | os.PathLike[str]
    server_key: str | os.PathLike[str]


def read_key(path: str | os.PathLike[str], prefix: str, expected: str) -> bytes:
    found = re.fullmatch(f"{prefix}({Z85_KEY})", Path(path).read_text("utf-8-sig", "replace").strip())
    if not found:
        raise Error(f"{os.fspath(path)} is not {expected} from `sensewire keygen`", Code.PARAMETER)
    return found[1].encode()


class Address:
    def __init__(self, engine: str | os.PathLike[str], keys: Keys | None) -> None:
        self.name = os.fspath(engine)
        self._options = {zmq.LINGER: 0, zmq.IPV6: int("[" in self.name)}
        self._curve: dict[int, bytes] = {}
        if "://" in self.name:
            self._at_port(keys)
        else:
            self._in_folder()

    def _at_port(self, keys: Keys | None) -> None:
        found = re.fullmatch(r"(tcp://.+):(\d+)", self.name)
        if not found or not 0 < int(found[2]) < 65535:
            raise Error(f"{self.name} is neither a data folder nor tcp://HOST:PORT", Code.PARAMETER)
        self.requests, self.notices = self.name, f"{found[1]}:{int(found[2]) + 1}"
        if keys:
            secret = read_key(keys.key, "secret:", "a secret key (NAME.key)")
            self._curve = {
                zmq.CURVE_SECRETKEY: secret,
                zmq.CURVE_PUBLICKEY: zmq.curve_public(secret),
                zmq.CURVE_SERVERKEY: read_key(keys.server_key, "", "a public key (NAME.pub)"),
            }

    def _in_folder(self) -> None:
        folder = os.path.abspath(os.path.expanduser(self.name))
        if len(os.fsencode(f"{folder}/engine.sock.pub")) > SOCKET_PATH_BYTES_MAX:
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            weakref.finalize(self, os.close, descriptor)
            folder = f"/proc/self/fd/{descriptor}"
        self.requests, self.notices = f"ipc://{folder}/engine.sock", f"ipc://{folder}/engine.sock.pub"

    def socket(self, context: zmq.Context[zmq.Socket[bytes]], kind: int) -> zmq.Socket[bytes]:
        """A socket with this address's options, not yet connected."""
        socket = context.socket(kind)
        for option, number in self._options.items():
            socket.setsockopt(option, number)
        for option, key in self._curve.items():
            socket.setsockopt(option, key)
        return socket
