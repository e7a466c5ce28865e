"""A call for each query, written once for both clients."""

from __future__ import annotations

import json
import numbers
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Generic, TypeVar

Answer = dict[str, Any]
Params = Mapping[str, object]


class Table(list[Answer]):
    """Rows, which pandas.DataFrame takes as they are. `answer` has the other fields, such as `total`."""

    def __init__(self, rows: Iterable[Answer], answer: Answer) -> None:
        super().__init__(rows)
        self.answer = answer


def plain(value: object) -> object:
    """What JSON lacks: dates, NumPy's numbers, and collections such as a set or a data frame's column."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"a parameter cannot be {type(value).__name__}")


def encode(params: Params) -> str:
    return json.dumps({name: value for name, value in params.items() if value is not None}, default=plain)


A = TypeVar("A")  # An Answer, or a coroutine that gives one.
T = TypeVar("T")  # The same for a Table.


class Queries(Generic[A, T]):
    """Keywords are the queries' parameters, such as since="2020-03" or source=["Post", "Herald"]."""

    def _answer(self, query: str, params: Params) -> A:
        raise NotImplementedError

    def _table(self, query: str, rows: str, params: Params) -> T:
        raise NotImplementedError

    def _pages(self, query: str, rows: str, params: Params, limit: int | None = None) -> T:
        raise NotImplementedError

    def query(self, name: str, /, **params: object) -> A:
        """Any query's whole answer, such as query("senses", word="bank", at="2012-05")."""
        return self._answer(name, params)

    def search(self, query: str, *, limit: int | None = 50, **params: object) -> T:
        """The uses of a word or phrase, oldest first. With limit=None, all of them."""
        return self._pages("search", "uses", {"query": query, **params}, limit)

    def story(self, id: str, query: str | None = None, **params: object) -> A:
        """The whole story behind a citation's `story`."""
        return self._answer("story", {"id": id, "query": query, **params})

    def frequency(self, *queries: str, **params: object) -> T:
        """Exact counts and rates, by period and by source or group."""
        return self._pages("frequency", "rows", {"query": queries, **params})

    def collocates(self, query: str, **params: object) -> T:
        return self._table("collocates", "collocates", {"query": query, **params})

    def sources(self, **params: object) -> T:
        return self._pages("sources", "sources", params)

    def groups(self) -> T:
        return self._table("groups", "groups", {})

    def group(self, name: str, sources: Iterable[str] | None = None, *, remove: bool = False) -> T:
        """Names a set of sources, in place of any group of that name."""
        return self._table("group", "groups", {"name": name, "sources": sources, "remove": remove})

    def compare(self, word: str, before: object = None, after: object = None, **params: object) -> A:
        """A word at two dates, or with groups=["left", "right"] in two groups of sources."""
        return self._answer("compare", {"word": word, "before": before, "after": after, **params})

    def senses(self, word: str, **params: object) -> T:
        return self._table("senses", "senses", {"word": word, **params})

    def history(self, word: str, **params: object) -> T:
        return self._table("history", "points", {"word": word, **params})

    def similar(self, word: str, **params: object) -> T:
        return self._table("similar", "similar", {"word": word, **params})

    def tag(self, text: str, word: str | None = None, **params: object) -> A:
        """The word's sense in the text. With no word, `uses` has every ambiguous word's."""
        return self._answer("tag", {"text": text, "word": word, **params})

    def name(self, sense: str, name: str | None = None, **params: object) -> A:
        """Names a sense, or with remove=True takes its name away."""
        return self._answer("name", {"sense": sense, "name": name, **params})

    def names(self) -> T:
        return self._table("names", "names", {})

    def merge(self, sense: str, into: str | None = None, **params: object) -> A:
        """Makes two senses one. merge(sense, undo=True) parts them again."""
        return self._answer("merge", {"sense": sense, "into": into, **params})

    def teach(self, word: str, name: str, sentences: Iterable[str] | None = None, **params: object) -> A:
        """Makes a sense, or corrects one, from sentences that use it."""
        return self._answer("teach", {"word": word, "name": name, "sentences": sentences, **params})

    def trends(self, **params: object) -> T:
        """A period's candidates for new language, best first."""
        return self._table("trends", "trends", params)

    def review(self, word: str, verdict: str) -> A:
        """Marks a trend as "kept", "dismissed" or "open"."""
        return self._answer("review", {"word": word, "as": verdict})

    def alerts(self, **params: object) -> T:
        return self._table("alerts", "alerts", params)

    def stored_events(self, *, limit: int | None = None, **params: object) -> T:
        """The events so far. Unlike events(), it waits for none."""
        return self._pages("events", "events", params, limit)

    def watch(self, word: str, *, remove: bool = False) -> A:
        return self._answer("watch", {"word": word, "remove": remove})

    def watchlist(self) -> T:
        return self._table("watchlist", "words", {})

    def mute(self, kind: str, value: str | int, *, remove: bool = False) -> A:
        """Silences a "word", a "source" or an "alert"."""
        return self._answer("mute", {"kind": kind, "value": value, "remove": remove})

    def mutes(self) -> T:
        return self._table("mutes", "mutes", {})

    def forget(self, *, yes: bool = False, **filters: object) -> A:
        """Counts the stories that the filters choose. With yes=True, removes them for good."""
        return self._answer("forget", {"yes": yes, **filters})

    def rebuild(self) -> A:
        """Has the engine derive everything again from the archive."""
        return self._answer("rebuild", {})
