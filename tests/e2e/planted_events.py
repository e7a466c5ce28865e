"""Events written straight into a stopped folder, for tests of what carries them."""

import json
import sqlite3
from contextlib import closing
from typing import Any

SENTENCE = "@everyone <!channel> <users/all> <at>All</at> [a](https://x.example) *b* & \u202egnp.exe"


def alert(word: str, **fields: object) -> dict[str, Any]:
    example = {"text": SENTENCE, "source": "wire", "time": "2020-03-02T00:00:00Z", "url": None}
    usual = {"kind": "alert", "cause": "new_term", "words": [word], "senses": [], "before": []}
    return usual | {"summary": f"{word} is new", "after": [example]} | fields


def plant(sw: Any, *events: dict[str, Any], folder: Any = None) -> None:
    folder = folder or sw.dir
    if not folder.exists():
        sw.run("learn", "--dir", folder, "-", stdin="A story.\n")
    with closing(sqlite3.connect(folder / "events.db")) as db, db:
        (last,) = db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()
        for seq, event in enumerate(events, last + 1):
            text = json.dumps({"seq": seq, "time": "2020-03-02T00:00:00Z"} | event, separators=(",", ":"))
            row = (seq, event["kind"], text)
            db.execute("INSERT INTO events (seq, time, kind, json) VALUES (?, 1583107200, ?, ?)", row)
