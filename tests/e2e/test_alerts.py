"""Alerts, events, the watchlist, mutes, the webhook and calibration, on streams with planted shifts."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import corpus
import engines
import pytest

ONSET = (corpus.START + timedelta(weeks=20)).strftime("%Y-%m-%d")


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


def test_each_planted_shift_is_one_alert_and_nothing_else_is(learned):
    alerts = learned.json("alerts")
    assert leads(alerts) == ["comet", "thunder"]
    assert alerts[0]["score"] >= alerts[1]["score"]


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
    first, second = sorted(learned.json("alerts"), key=lambda alert: alert["time"])
    assert learned.json("alerts", "--until", first["time"][:10]) == [first]
    assert learned.json("alerts", "--since", second["time"][:10]) == [second]
    assert learned.json("alerts", "--order", "newest", "--limit", 1) == [second]
    assert learned.json("alerts", "--cause", "new_person") == []
    learned.run("alerts", "--since", "soon", expect=2)
    assert "no data folder" in learned.run("alerts", "--dir", "elsewhere", expect=1).stderr


def test_a_muted_alert_is_hidden_until_the_mute_ends(copy):
    (alert,) = copy.json("alerts", "--word", "comet")
    for kind, value in (("alert", alert["seq"]), ("word", "Comet")):
        copy.run("mute", kind, value)
        assert copy.json("mute") == [{"kind": kind, "value": str(value).lower()}]
        assert leads(copy.json("alerts")) == ["thunder"]
        assert [a["muted"] for a in copy.json("alerts", "--muted", "--word", "comet")] == [True]
        copy.run("mute", "--remove", kind, value)
    assert len(copy.json("alerts")) == 2
    assert "no alert 99999" in copy.run("mute", "alert", 99999, expect=1).stderr
    copy.run("mute", "colour", "red", expect=2)


def test_the_watchlist_says_which_words_lack_evidence(copy):
    copy.run("watch", "add", "Comet", "unheard-of", "comet")
    assert [(w["word"], w["evidence"]) for w in copy.json("watch")] == [
        ("comet", "enough"),
        ("unheard_of", "none"),
    ]
    copy.run("watch", "remove", "comet")
    assert "not on the watchlist" in copy.run("watch", "remove", "comet", expect=1).stderr
    copy.run("watch", "add", "one two three", expect=2)


def test_a_watched_word_is_outside_the_budget(sw, stories):
    sw.run("watch", "add", "thunder")
    sw.run("learn", "--alert-budget", 0, corpus.write(sw.cwd / "news.jsonl", stories))
    assert [(a["words"], a["watched"]) for a in sw.json("alerts")] == [(["thunder"], True)]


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
