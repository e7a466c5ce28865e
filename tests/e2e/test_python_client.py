"""The Python client and its examples, against a real engine."""

import asyncio
import itertools
import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, datetime, timedelta, timezone

import corpus
import numpy as np
import pandas
import pytest
from conftest import ROOT
from engines import DEADLINE_S, eventful_stories, follow, loopback_endpoint, serve, status, stop, wait_for

CLIENT = ROOT / "clients" / "python"
sys.path.insert(0, str(CLIENT))
import sensewire  # noqa: E402


@pytest.fixture(scope="module")
def engine(shared_sw):
    serve(shared_sw)
    with sensewire.Client(shared_sw.dir) as client:
        stories = eventful_stories()
        assert client.send(iter(stories)) == sensewire.Receipt(accepted=len(stories))
        client.flush()
        yield client


@pytest.fixture(scope="module")
def events(shared_sw, engine):
    """As the command line gives them."""
    with closing(sqlite3.connect(shared_sw.dir / "events.db")) as database:
        (count,) = database.execute("select count(*) from events").fetchone()
    subscriber, lines = follow(shared_sw, "--from", 1)
    stored = list(itertools.islice((line for line in lines if line["kind"] != "snapshot"), count))
    stop(subscriber)
    assert any(event["kind"] == "alert" for event in stored)
    return stored


@pytest.fixture
def example(sw):
    def start(name, *words):
        command = [sys.executable, CLIENT / "examples" / name, *words]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"PYTHONPATH": CLIENT})
        sw.started.append(process)
        return process

    return start


def test_queries_answer_as_the_command_line_does(shared_sw, engine):
    assert engine.status()["digest"] == status(shared_sw)["digest"]
    assert [engine.query("senses", word="bank", at=date(2020, 6, 1), examples=None)] == shared_sw.json(
        "senses", "bank", "--at", "2020-06-01"
    )
    with pytest.raises(sensewire.Error) as failure:
        engine.query("senses", word="bannk")
    assert failure.value.code == sensewire.Code.NOT_FOUND
    assert "bank" in failure.value.details["suggestions"]


def test_tables_are_whole_and_pandas_takes_them(shared_sw, engine):
    uses = engine.search("the", limit=None, source={"Post", "Herald"}, until=2020, offset=np.int64(3))
    printed = shared_sw.json(
        "search", "the", "--all", "--source", "Post", "--source", "Herald", "--offset", 3
    )
    assert uses == printed and len(uses) == uses.answer["total"] - 3 > 1000
    assert engine.search("bank", limit=7) == shared_sw.json("search", "bank", "--limit", 7)
    assert "the" in engine.story(uses[0]["story"])["text"].lower()
    rates = pandas.DataFrame(engine.frequency("bank", "crane", period="week"))
    assert rates.groupby("query").uses.sum()["bank"] == engine.collocates("bank").answer["uses"]

    async def ask():
        async with sensewire.AsyncClient(shared_sw.dir) as client:
            return await asyncio.gather(client.sources(), client.similar("bank"), client.history("bank"))

    assert asyncio.run(ask()) == [
        shared_sw.json("sources"),
        *(shared_sw.json(v, "bank") for v in ("similar", "history")),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2021-03-04T05:06:07+0000",
        "20210304T050607Z",
        "2021-03-04 06:06:07.1+01",
        "2021-W09-4t00:36:07,5-04:30",
    ],
)
def test_iso_times_are_read_without_the_help_of_a_recent_python(monkeypatch, text):
    class OldDatetime(datetime):
        fromisoformat = None

    monkeypatch.setattr(sensewire._document, "datetime", OldDatetime)
    assert (
        sensewire._document.seconds_of(text) == datetime(2021, 3, 4, 5, 6, 7, tzinfo=timezone.utc).timestamp()
    )


def test_a_snapshot_has_the_exported_vectors(shared_sw, engine):
    model = engine.snapshot()
    rows = [line.split() for line in shared_sw.run("export", "--format", "word2vec").stdout.splitlines()[1:]]
    assert sorted(model.terms) == sorted(row[0] for row in rows)
    for term, *numbers in rows[::50]:
        assert np.allclose(model.vector(term), np.array(numbers, float), atol=1e-3)
    sense = engine.query("senses", word="bank")["senses"][0]
    assert set(sense["atoms"]) & set(model.code("bank"))
    keyed = model.keyed_vectors()
    assert keyed.index_to_key[0] in corpus.GLUE
    assert keyed.most_similar("loan")[0][0] == engine.query("similar", word="loan")["similar"][0]["word"]
    with pytest.raises(sensewire.Error, match="cut short"):
        sensewire.Snapshot(model.data[:-16])


def test_stored_events_are_listed_whole_or_in_pages(shared_sw, engine, events):
    assert engine.stored_events() == shared_sw.json("events") == events
    page = engine.stored_events(newest=True, limit=1)
    assert page + engine.stored_events(newest=True, offset=page.answer["next"]) == events[::-1]
    alerts = [event for event in events if event["kind"] == "alert"]
    assert shared_sw.json("events", "--kind", "alert", "--after", alerts[0]["seq"]) == alerts[1:]
    assert alerts[0]["summary"] in shared_sw.run("events").stdout
    assert len(shared_sw.run("events", "--csv").stdout.splitlines()) == len(events) + 1


def test_notes_are_written_and_undone(shared_sw, engine):
    sense, other = (sense["id"] for sense in engine.senses("bank"))
    trend = engine.trends(since=2020)[0]["word"]
    engine.watch("Glass Ledger"), engine.mute("source", "post"), engine.name(sense, "first")
    engine.group("dailies", ("Post", "Herald")), engine.review(trend, "kept")
    assert [len(t) for t in (engine.watchlist(), engine.mutes(), engine.names(), engine.groups())] == [1] * 4
    assert [row["word"] for row in engine.trends(review="kept")] == [trend]
    assert engine.forget(group="dailies")["stories"] == sum(
        s["stories"] for s in engine.sources(group="dailies")
    )

    engine.watch("glass ledger", remove=True), engine.mute("source", "Post", remove=True)
    engine.name(sense, remove=True), engine.group("dailies", remove=True), engine.review(trend, "open")
    assert engine.watchlist() == engine.mutes() == engine.names() == engine.groups() == []


def test_tag_finds_one_word_or_all_and_a_lesson_changes_it(engine):
    rng = random.Random(5)
    ids = {corpus.topic_of(sense["words"]): sense["id"] for sense in engine.senses("bank")}
    text = corpus.sentence(rng, "river", "bank")
    assert engine.tag(text, "bank")["sense"] == ids["river"]
    found = {(text[use["start"] : use["end"]].lower(), use["sense"]) for use in engine.tag(text)["uses"]}
    assert ("bank", ids["river"]) in found

    unseen, *lesson = (corpus.sentence(rng, "law", "bank") for _ in range(7))
    assert engine.tag(unseen, "bank")["sense"] is None
    taught = engine.teach("bank", "bench", iter(lesson))
    assert engine.tag(unseen, "bank")["sense"] == taught["id"]
    engine.teach("bank", "bench", undo=True)
    assert engine.tag(unseen, "bank")["sense"] is None


def test_a_merge_joins_the_uses_until_it_is_undone(engine):
    def uses():
        return {
            s["id"]: engine.search("crane", sense=s["id"]).answer["total"] for s in engine.senses("crane")
        }

    apart = uses()
    kept, merged = apart
    assert engine.merge(merged, kept)["merged"] == [merged]
    assert uses() == {kept: sum(apart.values())}
    engine.merge(merged, undo=True)
    assert uses() == apart


def test_compare_takes_dates_or_groups(shared_sw, engine):
    by_dates = engine.compare("comet", "2020-03", date(2020, 8, 3), examples=1)
    assert [by_dates] == shared_sw.json("compare", "comet", "2020-03", "2020-08-03", "--examples", 1)
    engine.group("one", ["Post"]), engine.group("other", ["Herald", "Ledger"])
    by_groups = engine.compare("bank", groups=("one", "other"))
    for side in (by_groups["before"], by_groups["after"]):
        assert side["uses"] == engine.search("bank", group=side["group"]).answer["total"] > 0
        engine.group(side["group"], remove=True)


def test_forget_and_rebuild_leave_what_the_other_stories_teach(sw):
    stories = corpus.stories(300, weeks=2)
    kept = [story for story in stories if story["source"] != "Post"]
    sw.run("learn", "--dir", "without", corpus.write(sw.cwd / "kept.jsonl", kept))
    serve(sw)
    with sensewire.Client(sw.dir) as client:

        def replayed(times):
            wait_for(lambda: (now := client.status())["replays"] == times and not now["replaying"])
            client.flush()
            return client.status()["digest"]

        client.send(stories)
        client.flush()
        assert not client.forget(source="Post")["forgotten"]
        assert client.search("the", source="Post")
        answer = client.forget(source="Post", yes=True)
        assert (answer["stories"], answer["forgotten"]) == (len(stories) - len(kept), True)
        assert replayed(1) == status(sw, "--dir", "without")["digest"]
        assert sum(source["stories"] for source in client.sources()) == len(kept)
        assert client.rebuild()["started"]
        assert replayed(2) == status(sw, "--dir", "without")["digest"]


def test_events_resume_after_any_number_and_are_filtered(engine, events):
    for after in (0, len(events) - 1):
        assert list(itertools.islice(engine.events(after), len(events) - after)) == events[after:]
    word = events[-1]["words"][0]
    assert word in next(engine.events(0, words=word.upper()))["words"]


def test_events_past_the_end_begin_with_a_reset(engine, events):
    reset, first = itertools.islice(engine.events(len(events) + 5), 2)
    assert (reset["kind"], reset["seq"], first) == ("reset", 0, events[0])


def test_a_large_document_takes_its_turn(sw):
    serve(sw)
    with sensewire.Client(sw.dir) as client:
        assert client.send([{"text": "A story. " * size} for size in (1, 40_000, 2, 40_001)]).accepted == 4


def test_asyncio_calls_overlap_and_survive_cancellation(shared_sw, engine, events):
    async def main():
        async with sensewire.AsyncClient(shared_sw.dir) as client:
            cancelled = asyncio.create_task(client.query("similar", word="crane"))
            await asyncio.sleep(0)
            cancelled.cancel()
            words = ["bank", "pitch", "loan"]
            answers = await asyncio.gather(*(client.query("similar", word=word) for word in words))
            assert [answer["word"] for answer in answers] == words
            assert await client.events(0).__anext__() == events[0]
            assert (await client.replicas().__anext__()).data == (await client.snapshot()).data
            assert (await client.send(eventful_stories()[0])).accepted == 1
            assert await client.flush() == (await client.notices().__anext__()).snapshot
            assert (await client.status())["duplicates"] == 1

    asyncio.run(asyncio.wait_for(main(), DEADLINE_S))


def test_the_example_that_follows_a_word(shared_sw, engine, example):
    lines = example("follow_word.py", shared_sw.dir, "bank").stdout
    assert next(lines).startswith("snapshot ")
    assert next(lines).split()[0] == engine.query("senses", word="bank")["senses"][0]["id"]


def test_the_example_that_monitors_drift_keeps_its_place(shared_sw, events, example, tmp_path):
    last = [event for event in events if event["kind"] == "alert"][-1]
    position = tmp_path / "position"
    position.write_text(str(last["seq"] - 1))
    line = next(example("monitor_drift.py", shared_sw.dir, position).stdout)
    assert line.startswith(f"{last['seq']} {last['time']} {last['words'][0]}")
    wait_for(lambda: position.read_text() == str(last["seq"]))


def test_the_example_that_ingests_a_feed_can_be_run_twice(sw, example):
    serve(sw)
    feed = ROOT / "tests" / "fixtures" / "formats" / "news.rss"
    items = len(sw.json("parse", feed))
    for _ in range(2):
        assert example("ingest_feed.py", sw.dir, feed).communicate()[0] == f"{items} items acknowledged\n"
    with sensewire.Client(sw.dir) as client:
        client.flush()
    assert (status(sw)["documents"], status(sw)["duplicates"]) == (items, items)


def test_a_replica_follows_by_deltas(sw):
    serve(sw)
    with sensewire.Client(sw.dir) as client, closing(client.replicas()) as replicas:
        with pytest.raises(sensewire.Error) as failure:
            client.snapshot()
        assert failure.value.code == sensewire.Code.NOT_FOUND
        for seed in (1, 2):
            client.send(corpus.stories(150, seed=seed, dated=False))
            number = client.flush()
            model = next(model for model in replicas if model.number >= number)
            assert model.data == (sw.dir / "snapshots" / f"{model.number:020}.snapshot").read_bytes()
        assert model.documents == 300 and model.time is None
        again = client.snapshot(base=model)
        assert again.data == model.data and again.fetched_bytes < len(model.data) / 100


def test_sending_and_following_outlast_a_killed_engine(sw, tmp_path):
    stories = corpus.stories(900, weeks=3)
    first = serve(sw)

    def interrupted():
        yield from stories[:600]
        first.kill()
        first.wait()
        restarts.append(pool.submit(serve, sw))
        yield from stories[600:]

    restarts = []
    with sensewire.Client(sw.dir) as client, ThreadPoolExecutor() as pool:
        client.send(stories[:100])
        client.flush()
        notices = client.notices()
        assert next(notices).documents == 100
        assert client.send(interrupted()).accepted == len(stories)
        client.flush()
        assert next(notice for notice in notices if notice.documents == len(stories))
        restarts[0].result()
        digest = client.status()["digest"]
    sw.run("learn", "--dir", "calm", corpus.write(tmp_path / "stories.jsonl", stories))
    assert digest == status(sw, "--dir", "calm")["digest"]


def test_refused_documents_are_named_and_the_others_kept(sw):
    serve(sw)
    noon = datetime(2021, 3, 4, 12, tzinfo=timezone.utc)
    times = [
        noon,
        noon.replace(tzinfo=None),
        noon.astimezone(timezone(timedelta(hours=9))),
        noon.timestamp(),
        np.int64(noon.timestamp()),
        noon.timetuple(),
        "2021-03-04T12:00:00Z",
        "Thu, 04 Mar 2021 07:00:00 -0500",
    ]
    good = [{**story, "time": time} for story, time in zip(corpus.stories(len(times)), times)]
    good[0] |= {"id": 7, "url": float("nan"), "title": "A cut emoji \ud83d"}
    bad = [{"text": "a", "time": "soon"}, {"id": "empty"}, "bare", {"text": "a" * (21 << 20)}, {"text": 5}]
    bad.append({"text": "a", "time": noon.timestamp() * 1000})
    with sensewire.Client(sw.dir) as client:
        with pytest.raises(sensewire.DocumentsRefused, match="6 of 14 .* index 2: time 'soon'") as failure:
            client.send(good[:2] + bad + good[2:])
        assert [refusal.index for refusal in failure.value.receipt.refusals] == [2, 3, 4, 5, 6, 7]
        client.flush()
    assert (status(sw)["documents"], status(sw)["rejected"]) == (len(good), len(bad))
    with closing(sqlite3.connect(sw.dir / "archive.db")) as database:
        assert set(database.execute("select time from documents")) == {(noon.timestamp(),)}


def test_keys_decide_what_a_remote_client_may_do(sw):
    public = {name: sw.run("keygen", name).stdout.strip() for name in ("engine", "reader", "stranger")}
    (sw.cwd / "allowed").write_text(f"{public['reader']} subscribe\n")
    endpoint = loopback_endpoint()
    serve(sw, "--listen", endpoint, "--key", "engine.key", "--allow", "allowed")

    def client(key):
        return sensewire.Client(endpoint, sensewire.Keys(sw.cwd / key, sw.cwd / "engine.pub"))

    with client("reader.key") as reader, client("stranger.key") as stranger:
        assert reader.status()["documents"] == 0
        for denied in (lambda: reader.send({"text": "Hello"}), stranger.status):
            with pytest.raises(sensewire.Error) as failure:
                denied()
            assert failure.value.code == sensewire.Code.DENIED
    with pytest.raises(sensewire.Error, match="not a secret key"):
        client("reader.pub")


def test_a_deep_folder_is_reached_and_an_absent_engine_is_reported(sw):
    folder = sw.cwd / ("deep" * 30)
    engine = serve(sw, "--dir", folder)
    with sensewire.Client(folder) as client:
        assert client.status()["documents"] == 0
    stop(engine)
    with pytest.raises(sensewire.Unreachable, match="sensewire serve"):
        sensewire.Client(folder, timeout=0.1).status()


def test_a_data_frame_is_sent_by_its_columns(sw):
    serve(sw)
    frame = pandas.DataFrame(
        {
            "Headline": pandas.array(["Quay reopens", None], dtype="string"),
            "body": ["The quay reopened after the storm had passed.", "The quay was closed for nine days."],
            "published_at": pandas.to_datetime(["2021-03-04 09:30", None]),
        }
    )
    with sensewire.Client(sw.dir) as client:
        with pytest.raises(ValueError, match="'aired': 'time'"):
            client.send(frame.rename(columns={"published_at": "aired"}))
        assert client.send(frame).accepted == 2
        client.flush()
        found = {(use["time"], use["title"]) for use in client.search("the quay")}
    assert found == {("2021-03-04T09:30:00Z", "Quay reopens"), (None, None)}
