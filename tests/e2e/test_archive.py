"""The archive is the truth: any order of arrival, mended dates, rebuild, forget and --disk."""

import random
import shutil
import sqlite3
from datetime import datetime, timedelta, timezone

import corpus
import pytest
from engines import Client, eventful_stories, serve, status, stop, wait_for

STORIES = eventful_stories()
NOW = datetime.now(timezone.utc)


def dated(stories, moment):
    return [{**story, "time": moment.strftime("%Y-%m-%dT%H:%M:%SZ")} for story in stories]


def learn(sw, stories, *options):
    return sw.json("learn", *options, corpus.write(sw.cwd / "text.jsonl", stories))[0]


def alerts_of(sw):
    return {(alert["words"][0], alert["time"][:10]) for alert in sw.json("alerts")}


def uses_of(sw, query, *options):
    return sw.json("search", query, "--all", *options)


@pytest.fixture(scope="module")
def alone(shared_sw):
    """The folder that STORIES alone give."""
    learn(shared_sw, STORIES)
    assert alerts_of(shared_sw)
    return shared_sw


@pytest.fixture
def copy(sw, alone):
    shutil.copytree(alone.dir, sw.dir)
    return sw


def test_an_archive_that_comes_after_live_news_gives_the_same_alerts(sw, alone):
    learn(sw, dated(corpus.stories(20, seed=2), NOW))
    assert learn(sw, STORIES)["replays"] == 1
    assert alerts_of(sw) == alerts_of(alone)
    assert all(alert["backfilled"] for alert in sw.json("alerts"))


def test_a_served_backfill_is_replayed_once_and_a_trickle_is_not(sw, alone):
    serve(sw)
    sw.run("send", "--flush", corpus.write(sw.cwd / "backwards.jsonl", STORIES[::-1]))
    assert (status(sw)["replays"], status(sw)["digest"]) == (1, status(alone)["digest"])
    with Client(sw.dir) as client:
        for story in corpus.stories(4, weeks=2, seed=3):
            client.ask("send", documents=[{"text": story["text"], "time": int(corpus.START.timestamp())}])
            client.flush()
    assert (status(sw)["replays"], status(sw)["late_documents"]) == (1, 4)


def test_a_few_misdated_stories_do_not_move_time(sw, alone):
    learn(sw, STORIES[:1200])
    learn(sw, dated(corpus.stories(8, seed=2), NOW))
    found = learn(sw, STORIES[1200:])
    assert (found["replays"], found["time"]) == (0, status(alone)["time"])
    assert found["vocabulary"] >= 0.99 * status(alone)["vocabulary"]
    assert {word for word, _ in alerts_of(sw)} == {word for word, _ in alerts_of(alone)}


def test_years_with_no_text_forget_nothing(copy):
    before = status(copy)["vocabulary"]
    found = learn(
        copy,
        [
            {"time": story["time"], "text": f"Today's item {n}."}
            for n, story in enumerate(dated(STORIES[:60], NOW))
        ]
        + dated(corpus.stories(60, seed=2), NOW),
    )
    assert found["time"][:4] == str(NOW.year)
    assert found["vocabulary"] >= before
    assert copy.json("history", "bank")
    assert [sense["state"] for sense in copy.json("senses", "bank")[0]["senses"]] == ["active"] * 2


def test_undated_text_stays_undated(copy):
    learn(copy, [{"text": "A zeppelin went by."}])
    assert [use["time"] for use in uses_of(copy, "zeppelin")] == [None]
    assert uses_of(copy, "zeppelin", "--since", "2000") == []


def test_a_resend_mends_dates_that_were_in_the_future(sw):
    right = corpus.stories(200, weeks=2)
    early = sw.run("learn", corpus.write(sw.cwd / "early.jsonl", dated(right, NOW + timedelta(days=3))))
    assert "in the future" in early.stderr
    assert {use["time"] for use in uses_of(sw, "bank")} == {None}
    found = learn(sw, right)
    assert (found["documents"], found["duplicates"], found["dates_mended"]) == (200, 0, 200)
    times = {story["url"]: story["time"] for story in right}
    assert all(use["time"] == times[use["url"]] for use in uses_of(sw, "bank"))


def test_one_mended_date_shows_at_once_and_a_reprint_is_no_mend(copy):
    story = {"id": "z", "source": "Post", "time": "2020-09-01", "text": "A zeppelin went by."}
    learn(copy, [story, {**story, "id": "again", "time": "2020-09-05"}])
    found = learn(copy, [{**story, "time": "2020-08-30"}])
    assert (found["replays"], found["dates_mended"]) == (0, 1)
    assert [use["time"][:10] for use in uses_of(copy, "zeppelin")] == ["2020-08-30", "2020-09-05"]


def test_a_rebuild_gives_the_same_model_and_keeps_notes_and_events(copy):
    copy.run("name", copy.json("senses", "bank")[0]["senses"][0]["id"], "The usual one")
    before, events = status(copy), copy.json("events")
    atoms = {atom["id"] for atom in copy.json("atoms")}
    after = copy.json("rebuild")[0]
    assert not atoms & {atom["id"] for atom in copy.json("atoms")}
    assert (after["replays"], after["digest"], after["events"]) == (1, before["digest"], before["events"])
    assert copy.json("events") == events
    assert "The usual one" in copy.run("senses", "bank").stdout


def test_queries_and_counters_hold_while_a_served_folder_is_rebuilt(copy):
    uses, documents = len(uses_of(copy, "bank")), status(copy)["documents"]
    serve(copy)
    rebuild = copy.start("rebuild")
    while rebuild.poll() is None:
        assert (len(uses_of(copy, "bank")), status(copy)["documents"]) == (uses, documents)
    assert (rebuild.returncode, status(copy)["replays"]) == (0, 1)


def holders_of(sw, words):
    """The folder's files that have the words as they were typed."""
    return [path.name for path in sw.dir.rglob("*") if path.is_file() and words.encode() in path.read_bytes()]


@pytest.mark.parametrize("served", [False, True])
def test_forget_leaves_no_trace_of_a_source(copy, tmp_path_factory, served):
    quoted = copy.json("alerts")[0]["after"][0]
    secret = {"source": quoted["source"], "time": STORIES[-1]["time"], "text": "The xylophonist confessed."}
    if served:
        serve(copy)
    copy.run(
        "send" if served else "learn", *["--flush"] * served, corpus.write(copy.cwd / "s.jsonl", [secret])
    )
    kept = [story for story in STORIES if story["source"] != quoted["source"]]
    count = len(STORIES) - len(kept) + 1
    assert holders_of(copy, quoted["text"])

    assert f"removes {count} stories" in copy.run("forget", "--source", quoted["source"], expect=1).stderr
    assert status(copy)["stories_forgotten"] == 0
    assert f"Forgot {count}" in copy.run("forget", "--source", quoted["source"].upper(), stdin="y\n").stdout

    assert holders_of(copy, quoted["text"]) == holders_of(copy, "xylophonist") == []
    assert quoted["source"] not in {use["source"] for use in uses_of(copy, "bank")}
    expected = learn(copy, kept, "--dir", tmp_path_factory.mktemp("kept"))
    assert [status(copy)[key] for key in ("documents", "tokens")] == [len(kept), expected["tokens"]]


def test_forgetting_every_date_leaves_a_folder_that_can_learn(sw):
    learn(sw, STORIES[:60])
    assert "needs a source" in sw.run("forget", "--yes", expect=2).stderr
    assert sw.json("forget", "--yes", "--until", "2030")[0]["stories"] == 60
    assert (status(sw)["documents"], status(sw)["vocabulary"]) == (0, 0)
    assert learn(sw, STORIES[:60])["documents"] == 60


def test_disk_thins_the_oldest_text_and_still_knows_it_again(sw):
    rng = random.Random(1)
    stories = [{**story, "url": rng.randbytes(4000).hex()} for story in corpus.stories(4400, weeks=4)]
    found = learn(sw, stories, "--disk", "16M")
    assert "disk 16M" in sw.run("check").stdout
    assert 0 < found["stories_thinned"] < 2200
    assert (sw.dir / "archive.db").stat().st_size < 17 << 20
    assert uses_of(sw, "the")[0]["time"] >= stories[found["stories_thinned"]]["time"]
    again = learn(sw, stories)
    assert (again["documents"], again["duplicates"], again["digest"]) == (4400, 4400, found["digest"])


def test_a_very_long_document_is_one_story_and_every_part_is_found(sw):
    lines = [f"Paragraph {n} has a zeppelin in it." for n in range(30000)]
    assert learn(sw, [{"title": "A book", "text": "\n".join(lines)}], "--memory", "128M")["documents"] == 1
    row = sw.json("frequency", "zeppelin in", "--period", "all")[0]
    assert (row["uses"], row["stories"], row["tokens"]) == (30000, 1, 7 * 30000 + 2)
    assert [use["text"] for use in uses_of(sw, "paragraph 29999")] == lines[-1:]


def test_a_story_is_found_with_no_flush(sw):
    engine = serve(sw)
    sw.run("send", "-", stdin="A zeppelin went by.\n")
    wait_for(lambda: status(sw)["snapshot"] and uses_of(sw, "zeppelin"))
    stop(engine)
    assert holders_of(sw, "A zeppelin") in ([], ["archive.db"])


def test_a_damaged_block_is_named_and_not_quoted(copy):
    with sqlite3.connect(copy.dir / "archive.db") as db:
        db.execute("UPDATE blocks SET data = substr(data, 1, 900) || x'00' || substr(data, 902)")
    db.close()
    assert "a block of text is damaged" in copy.run("search", "bank", expect=1).stderr
    assert "a block of text is damaged" in copy.run("check", expect=1).stdout
