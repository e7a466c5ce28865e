from __future__ import annotations

from enum import IntEnum
from typing import Any


class Code(IntEnum):
    """The protocol's error numbers."""

    MALFORMED = 1
    TOO_LARGE = 2
    NOT_FOUND = 3
    SYSTEM = 4
    DAMAGED = 5
    VERSION = 6
    BUSY = 7
    DENIED = 8
    PARAMETER = 10
    STOPPED = 11
    CONFLICT = 12


class Error(Exception):
    """A request failed. `details` is what a failed query adds, such as `suggestions`."""

    def __init__(self, message: str, code: int = Code.SYSTEM, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = details or {}


class Unreachable(Error):
    """The engine did not answer within the client's timeout. The call is safe to repeat."""
