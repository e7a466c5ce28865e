"""Crashes, failing disks, damage and backups. bench/ has the long forms of the first two."""

import shutil
import signal
import subprocess
import sys

import corpus
import pytest
from conftest import PROGRAM, ROOT
from engines import Client, eventful_stories, log_of, serve, status, stop, wait_for

sys.path.append(str(ROOT / "bench"))
from disk_faults import faulty_disk  # noqa: E402

STORIES = corpus.stories(120, weeks=4)
TEXTS = [{"text": story["text"]} for story in STORIES]


def run_bench(sw, script, *words):
    command = [sys.executable, ROOT / "bench" / script, *map(str, words)]
    done = subprocess.run(
        command, env={**sw.env, "SENSEWIRE_PROGRAM": PROGRAM}, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_killing_any_process_at_random_changes_no_count_digest_or_event(sw):
    text = corpus.write(sw.cwd / "text.jsonl", eventful_stories())
    assert "all equal" in run_bench(sw, "soak.py", text, "--kills", 12, "--pause", 0.05)


def test_killing_a_replay_a_forget_or_an_upgrade_at_random_changes_nothing(sw):
    text = corpus.write(sw.cwd / "text.jsonl", STORIES)
    old = ROOT / "tests" / "fixtures" / "folders" / "0.1.0-killed.tar.xz"
    assert "all equal" in run_bench(sw, "replay_kills.py", text, old, "--kills", 4)


def test_a_failed_or_fatal_write_sync_or_rename_loses_nothing(sw):
    text = corpus.write(sw.cwd / "text.jsonl", STORIES[:24])
    assert "12 faults, all recovered" in run_bench(sw, "disk_faults.py", text, "--sample", 12)


def serve_on_faulty_disk(sw, pattern):
    """The steps that match fail while the file `full` exists."""
    faults = faulty_disk(sw.dir, match=pattern.format(sw.dir), **{"while": sw.cwd / "full"})
    return serve(sw, env={**sw.env, **faults})


@pytest.mark.parametrize("pattern", ["* {}*", "sync {}/journal/*"])
def test_nothing_is_acknowledged_until_the_disk_takes_it(sw, pattern):
    engine = serve_on_faulty_disk(sw, pattern)
    with Client(sw.dir) as client:
        client.ask("send", documents=TEXTS[:10])
        (sw.cwd / "full").touch()
        reply = client.ask("send", producer=1, id=1, oldest=1, documents=TEXTS[10:20])
        assert (reply["type"], reply["retry"]) == ("error", True)
        assert "No space left" in reply["message"]
        assert client.status()["trouble"]
        assert "No space left" in sw.run("send", "--timeout", 0.3, "-", stdin="Waiting.\n", expect=1).stderr
        (sw.cwd / "full").unlink()
        assert client.ask("send", producer=1, id=1, oldest=1, documents=TEXTS[10:20])["accepted"] == 10
    stop(engine)
    assert (status(sw)["documents"], status(sw)["duplicates"]) == (20, 0)
    sw.run("check")


@pytest.fixture(scope="module")
def learned(shared_sw):
    """A folder that learned twice, the text that it holds, and its totals."""
    text = corpus.write(shared_sw.cwd / "text.jsonl", STORIES)
    shared_sw.run("learn", corpus.write(shared_sw.cwd / "half.jsonl", STORIES[:60]))
    return shared_sw.dir, text, shared_sw.json("learn", text)[0]


@pytest.mark.parametrize(("pattern", "recovers"), [("* {}/archive.db*", True), ("* {}/snapshots/*", False)])
def test_the_learner_carries_on_when_space_returns(sw, learned, pattern, recovers):
    _, text, expected = learned
    serve_on_faulty_disk(sw, pattern)
    (sw.cwd / "full").touch()
    sw.run("send", text)
    assert "gave up" in sw.run("send", "--flush", "--timeout", 0.1, "-", expect=1).stderr
    wait_for(lambda: status(sw)["trouble"])
    (sw.cwd / "full").unlink()
    sw.run("send", "--flush", "-")
    found = status(sw)
    assert (found["digest"], found["snapshot_documents"], found["trouble"]) == (expected["digest"], 120, None)
    assert (found["recoveries"] > 0) == recovers
    assert "trying again" in log_of(sw)


def test_a_producer_far_ahead_of_the_learner_is_slowed_and_loses_nothing(sw):
    engine = serve_on_faulty_disk(sw, "* {}/archive.db*")
    (sw.cwd / "full").touch()
    padding = [{"text": "x", "url": "u" * 8000}] * 500
    with Client(sw.dir) as client:
        client.ask("send", documents=TEXTS[:5])
        client.ask("flush")
        wait_for(lambda: client.status()["recoveries"])
        replies = [client.ask("send", documents=padding) for _ in range(20)]
        acks = [reply for reply in replies if reply["type"] == "ack"]
        assert acks[0]["credit"] > acks[-1]["credit"] == 0
        assert (replies[-1]["code"], replies[-1]["retry"]) == (7, True)
        (sw.cwd / "full").unlink()
        wait_for(lambda: client.ask("hello")["credit"])
    stop(engine)
    assert status(sw)["documents"] + status(sw)["duplicates"] == 5 + 500 * len(acks)


@pytest.fixture
def copy(sw, learned):
    shutil.copytree(learned[0], sw.dir)
    return learned[2]


def test_queries_and_check_work_on_a_full_disk(sw, learned):
    shutil.copytree(learned[0], sw.dir)
    full = faulty_disk(sw.dir, **{"while": sw.dir})
    assert "No space left" in sw.run("learn", "-", env=full, expect=1).stderr
    senses = sw.json("senses", "bank", env=full)
    sw.run("check", env=full)
    assert senses == sw.json("senses", "bank")
    assert senses[0]["senses"][0]["examples"]


def newest(sw, folder):
    return max((sw.dir / folder).iterdir())


def flip(path, share=0.5):
    data = bytearray(path.read_bytes())
    data[int(len(data) * share)] ^= 4
    path.write_bytes(data)


def tear(path):
    path.write_bytes(path.read_bytes()[:-100])


@pytest.mark.parametrize(
    ("folder", "spoil"), [("checkpoints", flip), ("checkpoints", tear), ("snapshots", flip)]
)
def test_a_damaged_checkpoint_or_snapshot_is_reported_and_mended(sw, copy, folder, spoil):
    path = newest(sw, folder)
    spoil(path)
    assert path.name in sw.run("check", expect=1).stdout
    assert path.name in sw.run("learn", "-").stderr
    assert (status(sw)["digest"], status(sw)["snapshot_documents"]) == (copy["digest"], 120)
    sw.run("check")


def test_with_no_checkpoint_the_archive_gives_the_same_model(sw, copy):
    shutil.rmtree(sw.dir / "checkpoints")
    assert sw.json("learn", "-")[0]["digest"] == copy["digest"]


@pytest.mark.parametrize("spoil", [lambda path: flip(path, 0.9), tear])
def test_damage_to_a_needed_part_of_the_journal_stops_the_engine_until_it_is_accepted(sw, copy, spoil):
    engine = serve_on_faulty_disk(sw, "* {}/archive.db*")
    (sw.cwd / "full").touch()
    with Client(sw.dir) as client:
        client.ask("send", documents=[{"text": "Acknowledged, and then lost to a bad disk. " * 20}])
        client.ask("send", documents=[{"text": "So is this. " * 80}])
    engine.kill()
    engine.wait()
    spoil(newest(sw, "journal"))
    assert "journal" in sw.run("check", expect=1).stdout
    assert "--skip-damage" in sw.run("learn", "-", expect=1).stderr
    found = sw.json("learn", "--skip-damage", "-")[0]
    assert found["journal_lost_bytes"] > 0
    assert found["documents"] == found["snapshot_documents"] == 121


def test_on_a_nearly_full_disk_documents_wait_and_the_engine_says_why(sw):
    (sw.cwd / "tight").touch()
    serve(sw, env={**sw.env, **faulty_disk(sw.dir, tight=sw.cwd / "tight")})
    assert "nearly full" in wait_for(lambda: status(sw)["trouble"])
    producer = sw.start("send", "--flush", corpus.write(sw.cwd / "text.jsonl", STORIES))
    with Client(sw.dir) as client:
        assert "nearly full" in client.ask("send", documents=TEXTS)["message"]
    assert (status(sw)["acknowledged"], producer.poll()) == (0, None)
    (sw.cwd / "tight").unlink()
    assert producer.wait(60) == 0
    assert (status(sw)["documents"], status(sw)["trouble"]) == (120, None)


def test_a_document_that_crashes_the_engine_twice_is_set_aside_until_a_rebuild(sw):
    text = corpus.write(sw.cwd / "text.jsonl", [*STORIES[:20], {"text": "The tóxic one."}])
    poisoned = faulty_disk(sw.dir, poison="tóxic")
    for _ in range(2):
        sw.run("learn", text, env=poisoned, expect=-signal.SIGABRT)
    assert "story 21 has crashed the engine twice" in sw.run("learn", text, env=poisoned).stderr
    assert (status(sw)["documents"], status(sw)["stories_set_aside"]) == (20, 1)
    sw.run("rebuild")
    assert (status(sw)["documents"], status(sw)["stories_set_aside"]) == (21, 0)


@pytest.mark.parametrize("name", ["archive.db", "events.db", "settings"])
def test_a_lost_file_is_reported_and_not_quietly_made_again(sw, copy, name):
    (sw.dir / name).unlink()
    assert name in sw.run("check", expect=1).stdout
    assert name in sw.run("learn", "-", expect=1).stderr
    assert not (sw.dir / name).exists()


def test_notes_can_be_read_after_their_writer_was_killed(sw, copy):
    sw.run("watch", "add", "comet")
    fatal = faulty_disk(sw.dir, match=f"sync {sw.dir}/notes.db", step=1, kill=1)
    sw.run("watch", "add", "thunder", env=fatal, expect=-signal.SIGKILL)
    assert (sw.dir / "notes.db-journal").exists()
    assert [item["word"] for item in sw.json("watch", "list")] == ["comet"]


def test_old_checkpoints_and_snapshots_are_removed(sw, copy):
    for number in range(3):
        sw.run("learn", "-", stdin=f"Bulletin number {number} has arrived.\n")
    assert [len(list((sw.dir / folder).iterdir())) for folder in ("checkpoints", "snapshots")] == [1, 3]


def test_a_backup_remembers_which_alerts_were_passed_on(sw):
    sw.run("learn", "-")
    places = {"webhook.seq": (7).to_bytes(8, "little"), "nats.seq": (9).to_bytes(8, "little")}
    for name, place in places.items():
        (sw.dir / name).write_bytes(place)
    sw.run("backup", "copy")
    assert {name: (sw.cwd / "copy" / name).read_bytes() for name in places} == places


def test_a_backup_of_a_busy_engine_holds_all_that_was_acknowledged(sw, learned):
    _, text, expected = learned
    serve(sw)
    sw.run("send", "--flush", corpus.write(sw.cwd / "start.jsonl", STORIES[:30]))
    sw.run("send", corpus.write(sw.cwd / "more.jsonl", STORIES[:90]))
    sw.start("send", text, stdout=subprocess.DEVNULL)
    sw.run("backup", "copy")
    assert "not empty" in sw.run("backup", "copy", expect=1).stderr
    assert sw.json("learn", "--dir", "copy", "-")[0]["documents"] >= 90
    assert sw.json("learn", "--dir", "copy", text)[0]["digest"] == expected["digest"]
