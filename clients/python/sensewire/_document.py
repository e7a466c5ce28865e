"""A caller's mapping as the protocol's document."""

from __future__ import annotations

import calendar
import contextlib
import email.utils
import numbers
import re
import time
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone

TEXT_FIELDS = ("id", "source", "url", "title", "text")
SECONDS_MAX = 10**11  # Larger numbers are milliseconds or finer.

# Not datetime.fromisoformat, which before Python 3.11 reads only what isoformat writes.
ISO_8601 = re.compile(
    r"""(?P<year>\d{4}) -? (?: (?P<month>\d\d) -? (?P<day>\d\d) | W (?P<week>\d\d) (?: -? (?P<weekday>\d))? )
    (?: [T\ ] (?P<hour>\d\d) (?: :? (?P<minute>\d\d) (?: :? (?P<second>\d\d) (?: [.,]\d+ )? )? )?
        \ ? (?: Z | (?P<sign>[+-]) (?P<zone_hours>\d\d) (?: :? (?P<zone_minutes>[0-5]\d))? )? )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def iso_time(found: re.Match[str]) -> datetime:
    n = {name: int(digits or 0) for name, digits in found.groupdict().items() if name != "sign"}
    if found["week"]:
        day = date.fromisocalendar(n["year"], n["week"], n["weekday"] or 1)
    else:
        day = date(n["year"], n["month"], n["day"])
    ahead = timedelta(hours=n["zone_hours"], minutes=n["zone_minutes"])
    zone = timezone(-ahead if found["sign"] == "-" else ahead)
    return datetime(day.year, day.month, day.day, n["hour"], n["minute"], n["second"], tzinfo=zone)


def parse_time(text: str) -> datetime:
    if found := ISO_8601.fullmatch(text):
        with contextlib.suppress(ValueError):
            return iso_time(found)
    with contextlib.suppress(ValueError, TypeError):
        return email.utils.parsedate_to_datetime(text)
    raise ValueError(f"time {text[:60]!r} is neither ISO 8601 nor RFC 2822")


def seconds_of(value: object) -> int:
    """A time without a zone is UTC."""
    if isinstance(value, str):
        value = parse_time(value.strip())
    if isinstance(value, datetime):
        return calendar.timegm(value.utctimetuple())
    if isinstance(value, date):
        return calendar.timegm(value.timetuple())
    if isinstance(value, time.struct_time):
        return calendar.timegm(value)
    if isinstance(value, numbers.Real) and abs(float(value)) < SECONDS_MAX:
        return int(float(value))
    raise ValueError(f"time {value!r} is not a date, or seconds since 1970")


def text_of(name: str, value: object) -> str:
    if isinstance(value, str):
        # Half of a surrogate pair, as in a cut emoji, becomes U+FFFD.
        return (
            value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
    if name == "id" and not isinstance(value, bytes):
        return str(value)
    raise ValueError(f"{name} is {type(value).__name__}, not str")


def is_missing(value: object) -> bool:
    """Data frames mark an empty cell with NaN or NaT, which differ from themselves."""
    return value is None or value != value or value == ""


def wire_document(document: Mapping[str, object]) -> dict[str, object]:
    """Raises ValueError, naming the field."""
    if not isinstance(document, Mapping):
        raise ValueError(f"a document is a mapping such as {{'text': ...}}, not {type(document).__name__}")
    given = {name: document[name] for name in (*TEXT_FIELDS, "time") if not is_missing(document.get(name))}
    return {
        name: seconds_of(value) if name == "time" else text_of(name, value) for name, value in given.items()
    }
