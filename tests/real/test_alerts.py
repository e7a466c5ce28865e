"""Trends and alerts on real news: known terms are found, named whole, and nothing silly is."""

from typing import Any

import pytest
from conftest import Slice

Json = dict[str, Any]
WARM_UP_MONTHS = 6  # Nothing is sure to be new in a stream with no past.

# Function words and people. This is not the detector's own list.
UNWANTED = """
    the a an of in on at by for from with to and or but not it he she they this that is was be through towards
    probably nine five himself may could would about between however also found kept said
    trump biden comey mueller flynn scaramucci spicer moore weinstein floyd fauci pelosi
"""


def expressions(records: list[Json]) -> set[str]:
    shown = {record["term"].lower().replace("-", " ") for record in records}
    return shown | {term.removesuffix("s") for term in shown}


def test_terms_that_writers_pointed_at_are_alerted_whole(allsides: Slice) -> None:
    alerted = expressions(allsides.sw.json("alerts", "--cause", "new_term"))
    assert {"skinny repeal", "bump stock", "antifa"} <= alerted
    assert not {"skinny", "repeal", "bump", "stock"} & alerted


def test_headlines_and_abstracts_are_enough(nyt: Slice) -> None:
    alerted = expressions(nyt.sw.json("alerts"))
    assert {"social distancing", "defund the police"} <= alerted
    spring = [
        nyt.sw.json("trends", "--since", month, "--until", month)
        for month in ("2020-02", "2020-03", "2020-05")
    ]
    assert {"coronavirus", "shelter in place", "contact tracing"} <= expressions(sum(spring, []))


@pytest.mark.parametrize("name", ["allsides", "nyt"])
def test_there_is_an_alert_a_month_and_none_for_a_function_word_or_a_person(
    name: str, request: pytest.FixtureRequest
) -> None:
    news: Slice = request.getfixturevalue(name)
    alerts = news.sw.json("alerts")
    months = len(news.sw.json("frequency", "the", "--period", "month"))
    assert months - WARM_UP_MONTHS <= len(alerts) <= 6 * months
    assert not {word for alert in alerts for word in alert["words"]} & set(UNWANTED.split())
    assert sum(alert["cause"] == "new_name" for alert in alerts) <= len(alerts) / 4


def test_an_alert_has_the_counts_and_the_first_use_that_a_search_finds(allsides: Slice) -> None:
    (alert,) = allsides.sw.json("alerts", "--word", "skinny repeal")
    uses = allsides.sw.json("search", "skinny repeal", "--all")
    assert (alert["first"], alert["first_use"]["text"]) == (uses[0]["time"], uses[0]["text"])
    earlier, that_day = (
        {u["story"] for u in uses if u["time"] < end} for end in (alert["time"], alert["time"] + "~")
    )
    assert len(earlier) <= alert["stories"] + alert["stories_before"] <= len(that_day)
