"""Client for the Sensewire engine: send news, follow events, query senses, copy the model."""

from ._address import Keys
from ._client import AsyncClient, Client
from ._errors import Code, Error, Unreachable
from ._producer import DocumentsRefused, Receipt, Refusal
from ._queries import Table
from ._snapshot import Snapshot
from ._subscriber import Notice

__all__ = [
    "AsyncClient",
    "Client",
    "Code",
    "DocumentsRefused",
    "Error",
    "Keys",
    "Notice",
    "Receipt",
    "Refusal",
    "Snapshot",
    "Table",
    "Unreachable",
]
