"""Faults that an engine must show, and a folder that is restored, lost in part, or read-only."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from typing import Any

import corpus
import engines
import pytest
import web
from conftest import ROOT
from planted_events import alert, plant

sys.path.append(str(ROOT / "bench"))
from disk_faults import faulty_disk  # noqa: E402


def trouble(sw: Any) -> str:
    return engines.status(sw)["trouble"] or ""


@pytest.mark.parametrize("lose", [os.remove, lambda path: os.truncate(path, 0)], ids=["deleted", "emptied"])
def test_lost_notes_are_not_taken_for_an_empty_watchlist(sw: Any, lose: Any) -> None:
    engine = engines.serve(sw)
    sw.run("watch", "add", "comet")
    notes = sw.dir / "notes.db"
    saved = notes.read_bytes()
    lose(notes)
    engines.wait_for(lambda: "notes.db is lost" in trouble(sw))
    notes.write_bytes(saved)
    engines.wait_for(lambda: not trouble(sw))
    engines.stop(engine)

    lose(notes)
    assert "notes.db is lost" in trouble(sw)
    for command in [["check"], ["watch", "list"], ["watch", "add", "thunder"], ["serve"], ["backup", "copy"]]:
        done = sw.run(*command, expect=1)
        assert "notes.db is lost" in done.stdout + done.stderr
    sw.run("learn", "--skip-damage", "-", stdin="A story.\n")
    assert "disk" not in sw.run("check").stdout  # No limit is not a limit of 0.


def test_a_backup_that_was_cut_short_does_not_open(sw: Any) -> None:
    plant(sw, alert("comet"))
    copy, full = sw.cwd / "copy", sw.cwd / "full"
    full.touch()
    sw.run("backup", copy, expect=1, env=faulty_disk(copy, match="*", **{"while": full}))
    for command in [["status"], ["check"], ["serve"], ["alerts"], ["learn", "-"]]:
        assert "did not finish" in sw.run(*command, "--dir", copy, expect=1).stderr


def test_a_folder_that_was_there_keeps_its_mode_and_gets_private_files(sw: Any) -> None:
    sw.dir.mkdir()
    sw.dir.chmod(0o755)
    engines.serve(sw, "--http", 0)
    sw.run("send", "--flush", "-", stdin="A story.\n")
    assert sw.dir.stat().st_mode & 0o777 == 0o755
    assert [path.name for path in sw.dir.iterdir() if path.stat().st_mode & 0o077] == []


def test_a_read_only_folder_can_be_asked_checked_and_backed_up(sw: Any) -> None:
    sw.run("learn", corpus.write(sw.cwd / "news.jsonl", corpus.stories(60)))
    plant(sw, alert("comet"))
    for path in [*sw.dir.rglob("*"), sw.dir]:
        path.chmod(0o500 if path.is_dir() else 0o400)
    # Without this, root would write there all the same.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    before = sorted(sw.dir.rglob("*"))
    for command in [["similar", "bank"], ["alerts"], ["status"], ["check"], ["backup", "copy"]]:
        done = subprocess.run([*as_user, sw.program, *command], cwd=sw.cwd, env=sw.env, capture_output=True)
        assert done.returncode == 0, done.stderr
    assert sorted(sw.dir.rglob("*")) == before
    assert sw.json("alerts", "--dir", "copy") == sw.json("alerts") != []


def test_a_journal_that_can_be_written_again_is_ready_before_any_producer_comes(sw: Any) -> None:
    full = sw.cwd / "full"
    engines.serve(sw, env=sw.env | faulty_disk(sw.dir, match=f"sync {sw.dir}/journal/*", **{"while": full}))
    full.touch()
    sw.run("send", "--timeout", 0.2, "-", stdin="A story.\n", expect=1)
    assert not engines.status(sw)["ready"]
    full.unlink()
    engines.wait_for(lambda: engines.status(sw)["ready"])


def kinds_and_words(lines: list[dict[str, Any]]) -> list[tuple[int, str]]:
    return [
        (line["seq"], (line["words"] or [line["kind"]])[0]) for line in lines if line["kind"] != "snapshot"
    ]


def stream(site: web.Site, last_id: str) -> tuple[list[tuple[int, str]], str]:
    """The events up to the first snapshot, and the id with which a browser would go on."""
    lines = []
    with site.open("/api/v1/stream", headers={"Last-Event-ID": last_id}) as response:
        while (line := response.readline().decode().strip()) != "event: snapshot":
            lines.append(line)
    ids = [line[4:] for line in lines[:-1] if line.startswith("id: ")]
    return kinds_and_words([json.loads(line[6:]) for line in lines if line.startswith("data: ")]), ids[-1]


@pytest.mark.parametrize("new_words", [["new2"], ["new2", "new3", "new4"]], ids=["behind", "overtaken"])
def test_a_subscriber_is_told_when_a_restore_has_changed_the_history(sw: Any, new_words: list[str]) -> None:
    def follow() -> list[tuple[int, str]]:
        sw.run("subscribe", "--append", "log", "--from", 1, "--once")
        return kinds_and_words([json.loads(line) for line in (sw.cwd / "log").read_text().splitlines()])

    plant(sw, alert("both"))
    shutil.copytree(sw.dir, sw.cwd / "copy")
    plant(sw, alert("old2"), alert("old3"))
    old = [(1, "both"), (2, "old2"), (3, "old3")]
    for _ in range(2):  # A plain restart changes nothing.
        site = web.Site(sw)
        assert follow() == old
        events, last_id = stream(site, "0")
        assert events == old
        engines.stop(site.engine)

    shutil.rmtree(sw.dir)
    (sw.cwd / "copy").rename(sw.dir)
    sw.run("learn", "-", stdin="Another story.\n")
    plant(sw, *map(alert, new_words))
    site, new = web.Site(sw), [(1, "reset"), *enumerate(new_words, 2)]
    assert follow() == follow() == old + new
    assert stream(site, last_id)[0] == new
    assert stream(site, "99")[0] == [(0, "reset"), (1, "both"), *new[1:]]


def test_send_gives_up_and_names_the_cause_when_a_store_cannot_be_written(sw: Any) -> None:
    full = sw.cwd / "full"
    engines.serve(sw, env=sw.env | faulty_disk(sw.dir, match=f"* {sw.dir}/archive.db*", **{"while": full}))
    full.touch()
    sw.run("send", "-", stdin="A story.\n")
    engines.wait_for(lambda: "archive.db" in trouble(sw))
    lines = "".join(json.dumps({"text": f"Story {n}.", "id": "x" * 8000}) + "\n" for n in range(4000))
    (sw.cwd / "news.jsonl").write_text(lines)
    assert "archive.db" in sw.run("send", "--timeout", 0.5, "news.jsonl", expect=1, timeout=30).stderr


def test_a_store_that_fails_is_one_trouble_from_start_to_end(sw: Any) -> None:
    full = sw.cwd / "full"
    engines.serve(sw, env=sw.env | faulty_disk(sw.dir, match=f"* {sw.dir}/archive.db*", **{"while": full}))
    full.touch()
    sw.run("send", "-", stdin="A story.\n")
    engines.wait_for(lambda: engines.status(sw)["recoveries"] >= 2)
    assert "resolved" not in engines.log_of(sw)
    full.unlink()
    engines.wait_for(lambda: not trouble(sw))
    assert engines.status(sw)["faults"]["learner"] == 1


def test_large_batches_take_turns(sw: Any) -> None:
    engines.serve(sw)
    with engines.Client(sw.dir) as client:
        assert client.ask("hello", turn_for=1)["credit"]
        assert not client.ask("hello", turn_for=2)["credit"] and client.ask("hello")["credit"]
        client.ask("send", id=1, producer=1, documents=[{"text": "A story."}])
        assert client.ask("hello", turn_for=2)["credit"]


def test_half_sent_requests_keep_nobody_out(sw: Any) -> None:
    site = web.Site(sw)
    following = site.open("/api/v1/stream")
    halves = [socket.create_connection(("127.0.0.1", site.port)) for _ in range(300)]
    for n, half in enumerate(halves[-100:]):
        half.sendall(b"POST /api/v1/tag HTTP/1.1\r\n" + b"Content-Length: 9\r\n\r\n{" * (n % 2))
    assert site.code("/healthz") == 200
    assert site.metrics()["sensewire_http_streams"] == 1
    assert halves[0].recv(1) == b""
    for each in [following, *halves]:
        each.close()


def test_the_queries_of_clients_that_have_gone_are_dropped_and_events_do_not_wait_for_queries(
    sw: Any,
) -> None:
    plant(sw, alert("comet"))
    sw.run("watch", "add", "comet")
    site = web.Site(sw)
    with closing(sqlite3.connect(sw.dir / "notes.db")) as notes:
        notes.execute("BEGIN EXCLUSIVE")  # Each query thread now waits.
        with engines.Client(sw.dir) as first, engines.Client(sw.dir) as second:
            for client in (first, second):
                client.send("query", name="watchlist")
                assert client.ask("hello")["type"] == "hello"
            with engines.Client(sw.dir) as client, closing(site.connect()) as browser:
                assert client.ask("events")["last"] == 1
                client.send("query", name="watch", params='{"word": "thunder"}')
                client.ask("hello")
                headers = {"Authorization": f"Bearer {site.token}", "Content-Type": "application/json"}
                browser.request("POST", "/api/v1/watch", '{"word": "verdict"}', headers)
            engines.wait_for(lambda: site.get("status")["queries_cancelled"] == 2)
            notes.rollback()
            assert first.receive()["type"] == second.receive()["type"] == "result"
    listed = str(site.get("watchlist"))
    assert "comet" in listed and "thunder" not in listed and "verdict" not in listed


def test_a_large_http_reply_arrives_whole_and_leaves_no_file(sw: Any) -> None:
    plant(sw, *(alert("comet", summary="x" * 4000) for _ in range(50)))
    site = web.Site(sw)
    assert [len(event["summary"]) for event in site.get("events")["events"]] == [4000] * 50
    assert not list(sw.dir.glob("reply*"))
    assert "\u202e" not in site.open("/alerts.atom").read().decode()
