"""The pipeline: learn, serve, send, worker, subscribe and status."""

import json
import signal
import subprocess

import corpus
import pytest
from engines import Client, eventful_stories, follow, log_of, serve, status, stop, wait_for

STORIES = corpus.stories(600, weeks=8)
TOTALS = ("documents", "tokens", "vocabulary", "events", "digest")


def totals(counters):
    return {name: counters[name] for name in TOTALS}


def events_in(lines):
    return [line for line in lines if line["kind"] != "snapshot"]


@pytest.fixture(scope="module")
def texts(shared_sw):
    parts = {"all": STORIES, "first": STORIES[:290], "second": STORIES[290:], "few": STORIES[:30]}
    return {name: corpus.write(shared_sw.cwd / f"{name}.jsonl", part) for name, part in parts.items()}


@pytest.fixture(scope="module")
def expected(shared_sw, texts):
    counters = shared_sw.json("learn", "--workers", 2, texts["all"])[0]
    assert counters["documents"] == len(STORIES)
    return totals(counters)


def test_two_runs_on_one_and_four_workers_equal_one_run_on_two(sw, texts, expected):
    sw.run("learn", "--workers", 1, texts["first"])
    assert status(sw)["digest"] != expected["digest"]
    sw.run("learn", "--workers", 4, texts["second"])
    assert totals(status(sw)) == expected


def test_a_served_stream_with_flushes_resends_and_a_dying_worker_equals_learn(sw, texts, expected):
    engine = serve(sw, "--workers", 1)
    worker = sw.start("worker", "--workers", 2)
    for story in STORIES:  # Until the worker has joined in. A resend would give it nothing to do.
        sw.run("send", "--flush", corpus.write(sw.cwd / "one.jsonl", [story]))
        if status(sw)["remote_tasks"]:
            break
    assert status(sw)["remote_tasks"]
    sw.run("send", "--flush", texts["first"])
    worker.kill()
    worker.wait()
    assert sw.json("send", texts["all"]) == [{"acknowledged": len(STORIES), "rejected": 0}]
    stop(engine)
    assert totals(status(sw)) == expected
    assert status(sw)["snapshot_documents"] == len(STORIES)


def test_text_that_was_learned_is_not_counted_again_whatever_its_labels(sw, texts):
    before = sw.json("learn", texts["few"])[0]
    relabelled = [{**story, "id": "other", "url": "https://example.org/other"} for story in STORIES[:30]]
    after = sw.json("learn", corpus.write(sw.cwd / "again.jsonl", relabelled))[0]
    assert totals(after) == totals(before)
    assert (after["duplicates"], after["snapshot"]) == (30, before["snapshot"])


def test_a_bad_line_is_named_and_counted_and_its_neighbours_are_kept(sw):
    lines = [json.dumps(STORIES[0]), '{"text": "cut short', json.dumps(STORIES[1])]
    (sw.cwd / "mixed.jsonl").write_text("\n".join(lines) + "\n")
    assert "mixed.jsonl:2" in sw.run("learn", "mixed.jsonl", expect=1).stderr
    assert (status(sw)["documents"], status(sw)["rejected"]) == (2, 1)


def test_a_date_in_the_future_is_dropped_and_does_not_move_stream_time(sw):
    stories = [*STORIES[:5], {**STORIES[5], "time": "2099-01-01T00:00:00Z"}]
    counters = sw.json("learn", corpus.write(sw.cwd / "future.jsonl", stories))[0]
    assert (counters["documents"], counters["future_dates"], counters["time"]) == (6, 1, STORIES[4]["time"])


def test_an_empty_or_absent_folder_says_what_to_do(sw):
    assert "sensewire learn" in sw.run("status", expect=1).stderr
    sw.run("learn", "-")
    assert "sensewire learn" in sw.run("status").stdout
    assert "sensewire serve" in sw.run("send", "--timeout", 0.2, "-", stdin="Some text.\n", expect=1).stderr


def test_a_second_engine_is_refused_and_learn_points_to_send(sw, texts):
    serve(sw)
    assert "in use by another engine" in sw.run("serve", expect=1).stderr
    assert "sensewire send" in sw.run("learn", texts["few"], expect=1).stderr
    assert status(sw)["running"]


def test_settings_are_remembered_and_one_that_cannot_be_honoured_is_named(sw, texts):
    sw.run("learn", "--period", "month", "no-such-file", expect=1)
    sw.run("learn", "--period", "day", "--half-life", 30, "--seed", 5, "--memory", "200M", texts["few"])
    for option, value in [("--period", "week"), ("--half-life", 31), ("--seed", 6), ("--language", "en")]:
        assert option in sw.run("learn", option, value, "-", expect=2).stderr
    counters = sw.json("learn", "-")[0]
    kept = (counters["period"], counters["half_life_days"], counters["seed"], counters["memory_budget_bytes"])
    assert kept == ("day", 30, 5, 200 << 20)
    assert sw.json("learn", "--memory", "300M", "-")[0]["memory_budget_bytes"] == 300 << 20


def test_ctrl_c_keeps_what_learn_had_read_and_a_second_run_finishes(sw, texts, expected):
    learning = sw.start("learn", "-", stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    learning.stdin.write(texts["first"].read_bytes())
    learning.stdin.flush()
    wait_for(lambda: (sw.dir / "status.json").exists() and status(sw)["documents"])
    learning.send_signal(signal.SIGINT)
    assert learning.wait(90) == 1
    assert b"the same command finishes the job" in learning.stderr.read()
    assert totals(sw.json("learn", texts["all"])[0]) == expected


def test_a_folder_too_deep_for_a_socket_works_and_text_is_published_unasked(sw, texts):
    deep = sw.cwd / ("d" * 100) / ("e" * 100)
    engine = serve(sw, "--dir", deep)
    _, lines = follow(sw, "--dir", deep)
    sw.run("send", "--dir", deep, texts["few"])
    assert next(line for line in lines if line.get("documents") == 30)["kind"] == "snapshot"
    stop(engine)
    assert not list(deep.glob("*.sock*")), log_of(sw)


@pytest.fixture(scope="module")
def eventful(shared_sw):
    """A serving folder in which two words have changed."""
    stories = eventful_stories()
    shared_sw.run("learn", "--dir", "eventful", corpus.write(shared_sw.cwd / "shifts.jsonl", stories))
    serve(shared_sw, "--dir", "eventful")
    return lambda *options: shared_sw.json("subscribe", "--dir", "eventful", "--once", *options)


def test_events_come_in_order_from_any_number(eventful):
    events = events_in(eventful("--from", 1))
    assert len(events) >= 2
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert events_in(eventful("--from", 2)) == events[1:]
    assert [(line["kind"], line["seq"]) for line in eventful()] == [("snapshot", len(events))]


def test_a_subscriber_can_follow_words_and_senses(eventful):
    events = events_in(eventful("--from", 1))

    def about(*words):
        return [event for event in events if set(words) & {*event["words"], *event.get("related", [])}]

    first, last = events[0]["words"][0], events[-1]["words"][0]
    lines = eventful("--from", 1, "--word", first.upper(), "--word", "unheard")
    assert events_in(lines) == about(first)
    assert [bool(word["senses"]) for word in lines[-1]["followed"]] == [True, False]
    assert events_in(eventful("--from", 1, "--word", "unheard")) == []
    both = eventful("--from", 1, "--word", last, "--word", first, "--word", last)
    assert events_in(both) == about(first, last)
    sense = next(event["senses"][0] for event in events if event.get("senses"))
    wanted = [event for event in events if sense in event.get("senses", [])]
    assert events_in(eventful("--from", 1, "--sense", sense)) == wanted


def test_an_appended_log_goes_on_after_a_line_that_was_cut(shared_sw, eventful):
    log = shared_sw.cwd / "log.jsonl"
    eventful("--from", 1, "--append", log)
    whole = log.read_bytes()
    log.write_bytes(whole[: whole.index(b"\n") + 20])
    eventful("--from", 1, "--append", log)
    assert log.read_bytes() == whole

    log.write_text("my own notes")
    shared_sw.run("subscribe", "--dir", "eventful", "--once", "--append", log, expect=1)
    assert log.read_text() == "my own notes"


def test_a_saved_snapshot_equals_the_engines_and_only_changes_travel(sw, texts):
    serve(sw)
    received = []
    for text in (texts["few"], texts["first"], texts["first"]):
        number = sw.json("send", "--flush", text)[0]["snapshot"]
        received.append(sw.json("subscribe", "--once", "--save", "copy")[-1]["received_bytes"])
        assert (sw.cwd / "copy").read_bytes() == (sw.dir / f"snapshots/{number:020}.snapshot").read_bytes()
    assert received[2] < 100 < received[0]


def test_a_stalled_subscriber_is_told_how_many_snapshots_it_missed(sw):
    serve(sw)
    subscriber, lines = follow(sw)
    with Client(sw.dir) as client:
        for story in STORIES[:5]:
            client.ask("send", documents=[{"text": story["text"]}])
            client.flush()
            if story is STORIES[0]:
                first = next(lines)
                subscriber.send_signal(signal.SIGSTOP)
        current = client.status()["snapshot"]
    subscriber.send_signal(signal.SIGCONT)
    told = [first]
    while told[-1]["snapshot"] < current:
        told.append(next(lines))
    assert sum(1 + line["skipped"] for line in told) == current >= 5
