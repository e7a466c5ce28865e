"""Sends the items of an RSS or Atom feed: ingest_feed.py ENGINE URL_OR_FILE

Running it again is harmless, since the engine counts each story once. It needs feedparser.
"""

import html
import re
import sys
from typing import Any

import feedparser  # type: ignore
import sensewire


def document_of(item: Any, source: str) -> dict[str, object]:
    return {
        "id": item.get("id"),
        "time": item.get("published_parsed") or item.get("updated_parsed"),
        "source": source,
        "url": item.get("link"),
        "title": item.get("title"),
        "text": html.unescape(re.sub(r"<[^>]*>", " ", item.get("summary", ""))).strip(),
    }


feed = feedparser.parse(sys.argv[2])
if not feed.entries:
    sys.exit(f"no items in {sys.argv[2]}")
with sensewire.Client(sys.argv[1]) as engine:
    receipt = engine.send(document_of(item, feed.feed.get("title")) for item in feed.entries)
    print(f"{receipt.accepted} items acknowledged")
