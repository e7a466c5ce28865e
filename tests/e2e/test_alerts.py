"""Trends, alerts, events, the watchlist, mutes and calibration, on streams with planted terms and shifts."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import corpus
import engines
import pytest

ONSET = (corpus.START + timedelta(weeks=20)).strftime("%Y-%m-%d")
PLANTED = ["comet", "glass ledger", "slow farming", "thunder"]


@pytest.fixture(scope="module")
def stories():
    return engines.eventful_stories()


@pytest.fixture(scope="module")
def learned(shared_sw, stories):
    shared_sw.run("learn", corpus.write(shared_sw.cwd / "news.jsonl", stories))
    return shared_sw


@pytest.fixture
def copy(sw, learned):
    shutil.copytree(learned.dir, sw.dir)
    return sw


def events(sw):
    with closing(sqlite3.connect(sw.dir / "events.db")) as db:
        return [json.loads(row[0]) for row in db.execute("SELECT json FROM events ORDER BY seq")]


def leads(alerts):
    return sorted(alert["words"][0] for alert in alerts)


def uses_of(term, stories):
    return [story for story in stories if term in story["text"]]


def test_each_planted_change_is_one_alert_and_nothing_else_is(learned):
    alerts = learned.json("alerts")
    assert leads(alerts) == PLANTED
    assert [alert["score"] for alert in alerts] == sorted((alert["score"] for alert in alerts), reverse=True)


def test_a_new_term_is_shown_whole_with_its_first_use_and_a_sentence_that_explains_it(learned, stories):
    (alert,) = learned.json("alerts", "--word", "Slow Farming")
    uses = [story for story in uses_of("slow-farming", stories) if story["time"] <= alert["time"]]
    assert (alert["cause"], alert["term"], alert["words"][0]) == ("new_term", "slow-farming", "slow farming")
    assert (alert["first"], alert["first_use"]["url"]) == (uses[0]["time"], uses[0]["url"])
    assert (alert["stories"], alert["stories_before"], alert["before"]) == (len(uses), 0, [])
    assert "so-called" in alert["after"][0]["text"]
    assert learned.json("alerts", "--word", "farming") == [alert]


def test_a_new_term_has_neighbours_of_its_own(learned):
    near = [line["word"] for line in learned.json("similar", "glass ledger")]
    assert corpus.topic_of(near) == "money"


def test_trends_rank_a_period_and_agree_with_the_alerts(learned, stories):
    trends = learned.json("trends", "--since", "2020", "--limit", 5000)
    assert [trend["score"] for trend in trends] == sorted((trend["score"] for trend in trends), reverse=True)
    assert sorted(t["word"].replace("_", " ") for t in trends if t["alerted"]) == leads(
        learned.json("alerts")
    )
    (alert,) = learned.json("alerts", "--word", "glass ledger")
    (trend,) = (trend for trend in trends if trend["term"] == "glass ledger")
    shared = ("time", "cause", "score", "stories", "days", "sources", "since", "first", "first_use")
    assert [trend[name] for name in shared] == [alert[name] for name in shared]
    assert trend["best"] == alert["after"][0]
    assert trend["stories"] < sum(trend["sparkline"]["stories"]) <= len(uses_of("glass ledger", stories))
    assert "glass ledger" not in learned.run("trends", "--until", "2020-05").stdout


def test_a_kept_trend_is_exported_with_its_citation_and_outlasts_a_rebuild(copy):
    assert copy.json("trends", "keep", "Glass Ledgers") == [
        {"word": "glass_ledgers", "review": "kept", "was": None}
    ]
    copy.run("trends", "dismiss", "slow-farming")
    open_terms = [trend["term"] for trend in copy.json("trends", "--since", "2020", "--review", "open")]
    assert not {"glass ledger", "slow-farming"} & set(open_terms)
    stored = events(copy)
    copy.run("rebuild")
    assert events(copy) == stored
    (row,) = csv.DictReader(
        io.StringIO(copy.run("trends", "--review", "kept", "--csv").stdout.lstrip("\ufeff"))
    )
    assert (
        row["term"] == "glass ledger"
        and "“glass ledger”" in row["text"]
        and row["url"].startswith("https://")
    )
    assert copy.json("trends", "reopen", "glass ledger")[0]["was"] == "kept"
    assert copy.json("trends", "--review", "kept") == []
    assert "has not been a trend" in copy.run("trends", "keep", "heron", expect=1).stderr
    copy.run("trends", "keep", expect=2)


def test_an_alert_quotes_its_evidence_as_typed(learned, stories):
    (alert,) = learned.json("alerts", "--word", "Comet")
    assert alert["cause"] == "new_sense" and alert["size"] > 0.3
    assert corpus.topic_of(alert["cues"]) == "cooking"
    assert ONSET <= alert["since"] <= alert["time"]
    by_url = {story["url"]: story for story in stories}
    for side, topic in (("before", "space"), ("after", "cooking")):
        assert len(alert[side]) == 3
        for quote in alert[side]:
            story = by_url[quote["url"]]
            assert story["id"].startswith(topic) and quote["text"] in story["title"] + story["text"]
            assert (quote["time"], quote["source"]) == (story["time"], story["source"])
            assert quote["text"][quote["start"] : quote["end"]].lower() == "comet"
            assert quote["time"] <= alert["time"]
    assert alert["after"][0]["url"] in learned.run("alerts", "--word", "comet").stdout


def test_the_born_sense_is_among_the_senses_of_the_word(learned):
    (alert,) = learned.json("alerts", "--word", "comet")
    senses = {sense["id"]: sense for sense in learned.json("senses", "comet")[0]["senses"]}
    assert corpus.topic_of(senses[alert["senses"][0]]["words"]) == "cooking"


def test_alerts_are_filtered_by_date_and_cause(learned):
    first, second = learned.json("alerts", "--cause", "new_term", "--order", "newest")[::-1]
    assert learned.json("alerts", "--cause", "new_term", "--until", first["time"][:10]) == [first]
    assert learned.json("alerts", "--cause", "new_term", "--since", second["time"][:10]) == [second]
    assert learned.json("alerts", "--cause", "new_term", "--order", "newest", "--limit", 1) == [second]
    assert learned.json("alerts", "--cause", "new_person") == []
    learned.run("alerts", "--since", "soon", expect=2)
    assert "no data folder" in learned.run("alerts", "--dir", "elsewhere", expect=1).stderr


def test_a_muted_alert_is_hidden_and_says_by_what(copy):
    (alert,) = copy.json("alerts", "--word", "glass ledger")
    for kind, typed, value in (
        ("alert", alert["seq"], str(alert["seq"])),
        ("word", "Glass Ledger", "glass_ledger"),
    ):
        assert [copy.json("mute", kind, typed)[0]["was"] for _ in range(2)] == [False, True]
        assert copy.json("mute") == [{"kind": kind, "value": value}]
        assert "glass ledger" not in leads(copy.json("alerts"))
        (hidden,) = copy.json("alerts", "--muted", "--word", "glass ledger")
        assert hidden["muted"] and hidden["hidden_by"] == copy.json("mute")
        copy.run("mute", "--remove", kind, typed)
    sources = {quote["source"] for quote in alert["after"]}
    for source in sources:
        assert copy.json("alerts", "--word", "glass ledger") == [alert]
        copy.run("mute", "source", source.upper())
    (hidden,) = copy.json("alerts", "--muted", "--word", "glass ledger")
    assert {mute["value"] for mute in hidden["hidden_by"]} == sources


def test_a_mute_of_something_unknown_is_an_error_with_suggestions(copy):
    assert "Herald" in copy.run("mute", "source", "Hearld", expect=1).stderr
    copy.run("mute", "source", "herald")
    assert "Herald" in copy.run("mute", "--remove", "source", "Hearld", expect=1).stderr
    copy.run("mute", "--remove", "source", "HERALD")
    assert "no alert 99999" in copy.run("mute", "alert", 99999, expect=1).stderr
    copy.run("mute", "colour", "red", expect=2)


def test_a_watched_phrase_has_its_whole_past_at_once(copy, stories):
    copy.run("watch", "add", "Comet", "unheard-of", "comet", "the glass ledger of")
    words = copy.json("watch")
    assert [(w["word"], w["evidence"]) for w in words] == [
        ("comet", "enough"),
        ("unheard_of", "none"),
        ("the_glass_ledger_of", "enough"),
    ]
    assert words[2]["stories"] == len(uses_of("the glass ledger of", stories))
    copy.run("watch", "remove", "comet")
    assert "not on the watchlist" in copy.run("watch", "remove", "comet", expect=1).stderr
    assert "one word or phrase at a time" in copy.run("watch", "add", "bubble, zoom", expect=2).stderr


def test_the_watched_alerts_are_those_of_the_watchlist_as_it_is_today(copy):
    copy.run("watch", "add", "ledger")
    assert leads(copy.json("alerts", "--watched")) == ["glass ledger"]
    copy.run("watch", "remove", "ledger")
    assert copy.json("alerts", "--watched") == []


def test_a_watched_word_is_outside_the_budget(sw, stories):
    sw.run("watch", "add", "thunder", "ledger")
    sw.run("learn", "--alert-budget", 0, corpus.write(sw.cwd / "news.jsonl", stories))
    assert leads(sw.json("alerts")) == leads(sw.json("alerts", "--watched")) == ["glass ledger", "thunder"]
    assert engines.status(sw)["alerts_over_budget"] > 0


def test_a_replay_after_the_mutes_changed_leaves_the_events_as_they_were(sw, learned, stories):
    engine = engines.serve(sw)
    sw.run("send", "--flush", corpus.write(sw.cwd / "first.jsonl", stories[:2000]))
    stored = events(sw)
    assert any(event["kind"] == "alert" for event in stored)
    engine.kill()
    engine.wait()
    sw.run("mute", "word", "comet")
    sw.run("learn", corpus.write(sw.cwd / "rest.jsonl", stories[2000:]))
    assert events(sw) == events(learned)
    assert engines.status(sw)["digest"] == engines.status(learned)["digest"]


def test_a_sense_silent_for_a_year_returns_with_its_id_and_name(copy):
    (alert,) = copy.json("alerts", "--word", "comet")
    sense = alert["senses"][0]
    copy.run("name", sense, "the dish")
    later = corpus.stories(4000, weeks=100, seed=2, shifts=[("comet", "cooking", 90)])
    for name, part in (("silence", later[1480:3600]), ("return", later[3600:])):
        copy.run("learn", corpus.write(copy.cwd / f"{name}.jsonl", part))
    kinds = [event["kind"] for event in events(copy) if sense in event["senses"]]
    assert [k for k in kinds if k in ("sense_born", "sense_dormant", "sense_returned")] == [
        "sense_born",
        "sense_dormant",
        "sense_returned",
    ]
    (found,) = (
        s for s in copy.json("senses", "comet")[0]["senses"] if corpus.topic_of(s["words"]) == "cooking"
    )
    assert (found["id"], found["name"]) == (sense, "the dish")


def test_calibrate_finds_no_change_in_shuffled_dates_and_leaves_nothing(sw, stories):
    scratch = sw.cwd / "scratch"
    scratch.mkdir()
    (result,) = sw.json(
        "calibrate", corpus.write(sw.cwd / "news.jsonl", stories), env={"TMPDIR": str(scratch)}
    )
    assert (result["documents"], result["false_alarms"]) == (len(stories), 0)
    assert result["years"] == pytest.approx(36 / 52, abs=0.01)
    assert not sw.dir.exists() and not any(scratch.iterdir())
    for short in (corpus.stories(20, dated=False), corpus.stories(20, weeks=1)):
        assert (
            "too short" in sw.run("calibrate", corpus.write(sw.cwd / "short.jsonl", short), expect=1).stderr
        )
