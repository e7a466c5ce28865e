"""A published model as NumPy arrays, and fetching one as a delta from another."""

from __future__ import annotations

import math
import struct
from datetime import datetime, timezone
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._channel import Channel
from ._errors import Code, Error

MAGIC = b"SWSNAPSH"
VERSION = 1
SIZES_AT = 512
ARRAYS_AT = 1024
CHECKSUM_BYTES = 8
NO_TIME = -(2**63)
NO_ATOM = 65535


class Arrays:
    """Reads the file's arrays in turn, without copying."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = ARRAYS_AT

    def take(self, kind: str, *shape: int) -> NDArray[Any]:
        start, size = self._at, math.prod(shape) * np.dtype(kind).itemsize
        self._at += size + -size % 8
        if self._at + CHECKSUM_BYTES > len(self._data):
            raise Error("the snapshot is cut short", Code.DAMAGED)
        return np.frombuffer(self._data, kind, math.prod(shape), start).reshape(shape)


class Snapshot:
    """Never changes. Row i of each term's array belongs to `terms[i]`, in this snapshot only."""

    def __init__(self, data: bytes, fetched_bytes: int = 0) -> None:
        if len(data) < ARRAYS_AT or not data.startswith(MAGIC):
            raise Error("this is not a snapshot", Code.DAMAGED)
        version, number, documents = struct.unpack_from("<QQQ", data, len(MAGIC))
        if version != VERSION:
            raise Error(f"the snapshot has version {version}; this client reads {VERSION}", Code.VERSION)
        seconds, _, dims, terms, atoms, slots, letters, code = struct.unpack_from("<qd6I", data, SIZES_AT)
        self.data = data
        self.fetched_bytes = fetched_bytes
        self.number: int = number
        self.documents: int = documents
        self.time = None if seconds == NO_TIME else datetime.fromtimestamp(seconds, timezone.utc)

        take = Arrays(data).take
        self.vectors: NDArray[np.float16] = take("<f2", terms, dims)
        self.centre: NDArray[np.float32] = take("<f4", dims)
        self.atoms: NDArray[np.float32] = take("<f4", atoms, dims)
        self.atom_anchors: NDArray[np.float32] = take("<f4", atoms, dims)
        self.atom_ids: NDArray[np.uint64] = take("<u8", atoms)
        self.atom_parents: NDArray[np.uint64] = take("<u8", atoms)
        self.code_atoms: NDArray[np.uint16] = take("<u2", terms, code)
        self.code_weights: NDArray[np.float32] = take("<f4", terms, code)
        self.counts: NDArray[np.float32] = take("<f4", terms)
        self.capitals: NDArray[np.float32] = take("<f4", terms)
        self.kinds: NDArray[np.uint8] = take("u1", terms)
        take("<u8", terms)  # The hashes and the hash table, for which `rows` stands.
        take("<u4", slots)
        offsets = take("<u4", terms + 1).tolist()
        spellings = take("u1", letters).tobytes()
        self.terms = [spellings[start:end].decode() for start, end in zip(offsets, offsets[1:])]
        self.rows = {term: row for row, term in enumerate(self.terms)}

    def vector(self, term: str) -> NDArray[np.float32]:
        """The term is spelt as in `terms`, such as "fiscal_cliff". Raises KeyError."""
        return np.asarray(self.vectors[self.rows[term]], np.float32)

    def code(self, term: str) -> dict[int, float]:
        """The weight of each of the term's atoms by atom id, heaviest first."""
        row = self.rows[term]
        pairs = zip(self.code_atoms[row], self.code_weights[row])
        return {int(self.atom_ids[atom]): float(weight) for atom, weight in pairs if atom != NO_ATOM}

    def keyed_vectors(self) -> Any:
        """A gensim KeyedVectors, most frequent first."""
        from gensim.models import KeyedVectors

        order = np.argsort(-self.counts, kind="stable")
        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.add_vectors([self.terms[row] for row in order], self.vectors[order].astype(np.float32))
        return keyed


def apply(steps: bytes, base: bytes, file: bytearray) -> None:
    at = 0
    while at < len(steps):
        copy, fresh = struct.unpack_from("<II", steps, at)
        file += base[len(file) : len(file) + copy]
        file += steps[at + 8 : at + 8 + fresh]
        at += 8 + fresh


async def fetch(channel: Channel, base: Snapshot | None) -> Snapshot:
    held = base.data if base else b""
    checksum = int.from_bytes(held[-CHECKSUM_BYTES:], "little")
    file, number, fetched_bytes = bytearray(), 0, 0
    while True:
        try:
            chunk = await channel.ask(
                "snapshot", number=number, offset=len(file), base=base and base.number, base_checksum=checksum
            )
        except Error as error:
            if error.code != Code.NOT_FOUND or not number:
                raise
            file, number = bytearray(), 0  # Newer snapshots have replaced it.
            continue
        number = chunk["number"]
        fetched_bytes += len(chunk["steps"])
        apply(chunk["steps"], held, file)
        if len(file) != chunk["end"]:
            raise Error(f"a chunk of snapshot {number} does not fit the file", Code.DAMAGED)
        if len(file) == chunk["size"]:
            return Snapshot(bytes(file), fetched_bytes)
