"""The rows of a pandas DataFrame as documents. pandas itself is never imported."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

# Best first, without case and punctuation.
USUAL_NAMES = {
    "text": "text fulltext fullcontent body bodytext maintext articletext article content",
    "title": "title headline",
    "time": "time published publishedat publisheddate pubdate publishdate publicationdate datetime date",
    "id": "id guid",
    "source": "source sourcename publisher publication outlet",
    "url": "url link",
}
RENAME = "say frame.rename(columns={{{!r}: {!r}}}), or drop that column"


@runtime_checkable
class DataFrame(Protocol):
    def itertuples(self) -> Any: ...


def columns_of(frame: Any) -> dict[str, Any]:
    """Raises ValueError if the text or the time seems to be in a column of another name."""
    simple = {re.sub(r"[\W_]", "", str(column).lower()): column for column in frame.columns}
    chosen: dict[str, Any] = {}
    for field, names in USUAL_NAMES.items():
        if found := [simple[name] for name in names.split() if name in simple]:
            chosen[field] = found[0]
    for name, column in simple.items():
        if column in chosen.values():
            continue
        sample = frame[column].dropna().head(20)
        if "text" not in chosen and any(isinstance(cell, str) and len(cell) > 80 for cell in sample):
            raise ValueError("no column is named as the text; " + RENAME.format(column, "text"))
        if "time" not in chosen and (sample.dtype.kind == "M" or re.search("date|time|publish", name)):
            raise ValueError("no column is named as the time; " + RENAME.format(column, "time"))
    return chosen


def documents_of(frame: Any) -> Iterator[dict[str, object]]:
    if frame.index.dtype.kind == "M":
        frame = frame.reset_index()
    chosen = columns_of(frame)
    cells = frame[list(chosen.values())]
    for row, missing in zip(cells.itertuples(index=False), cells.isna().itertuples(index=False)):
        yield {field: cell for field, cell, is_missing in zip(chosen, row, missing) if not is_missing}
