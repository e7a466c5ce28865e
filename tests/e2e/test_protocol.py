"""The wire, as a client that someone else wrote would use and misuse it."""

import json
import random
import signal
from pathlib import Path

import corpus
import msgpack
import pytest
from engines import Client, serve, stop

TEXTS = [{"text": story["text"]} for story in corpus.stories(40)]


@pytest.fixture(scope="module")
def engine(shared_sw):
    return serve(shared_sw)


@pytest.fixture
def client(shared_sw, engine):
    with Client(shared_sw.dir) as connected:
        yield connected


def growth(client, action):
    """How the totals change."""
    client.flush()
    before = client.status()
    action()
    client.flush()
    after = client.status()
    return tuple(after[name] - before[name] for name in ("documents", "duplicates", "rejected"))


def test_bad_documents_are_refused_by_place_and_the_rest_are_kept(client):
    bad = [
        {},
        "text",
        {"text": 5},
        {"text": b"\xff"},
        {"text": "a", "time": "May"},
        {"text": "a", "id": "x" * 9000},
    ]

    def send():
        ack = client.ask("send", id=7, documents=[TEXTS[0], *bad, TEXTS[1]], rejected=3)
        assert (ack["type"], ack["id"], ack["accepted"]) == ("ack", 7, 2)
        assert [refusal["index"] for refusal in ack["refused"]] == [1, 2, 3, 4, 5, 6]
        assert "UTF-8" in ack["refused"][3]["message"]
        assert "the limit is 8192" in ack["refused"][5]["message"]

    assert growth(client, send) == (2, 0, 9)


@pytest.mark.parametrize(
    ("frame", "code", "cause"),
    [
        (b"", 1, "msgpack"),
        (b"\xdd\xff\xff\xff\xff", 1, "msgpack"),
        (b"\x91" * 100 + b"\x01", 2, "deeper than 8"),
        (b"\xdd\x00\x10\x00\x00" + b"\xc0" * (1 << 20), 2, "values"),
        (msgpack.packb({"type": "send"}) + b"x", 1, "msgpack"),
        (msgpack.packb({"type": "dance"}), 1, "dance"),
        (msgpack.packb({"type": b"\xff\x1b"}), 1, "no request"),
        (msgpack.packb({"type": "hello", "version": 2}), 6, "version 2"),
        (msgpack.packb({"type": "send", "documents": "text"}), 1, '"documents" must be an array'),
        (msgpack.packb({"type": "send", "documents": [{}] * 10001}), 2, "the limit is 10000"),
        (msgpack.packb({"type": "send", "bookmark": b"x" * 256}), 2, "the limit is 255"),
        (msgpack.packb({"type": "query", "params": "x" * 70000}), 2, "the limit is 65536"),
        (msgpack.packb({"type": "query", "name": "senses", "params": "["}), 1, "JSON"),
        (msgpack.packb({"type": "snapshot", "number": 999}), 3, "999"),
        (msgpack.packb({"type": "events", "words": ["..."]}), 10, "holds no word"),
        (msgpack.packb({"type": "work", "rules": "others"}), 6, "others"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_message_gets_an_error_that_names_the_cause(client, frame, code, cause):
    client.socket.send(frame)
    reply = client.receive()
    assert (reply["type"], reply["code"], reply["retry"]) == ("error", code, False)
    assert cause in reply["message"]


def test_input_past_the_limits_of_size_is_refused_in_little_memory(sw):
    engine = serve(sw, "--memory", "128M")
    with Client(sw.dir) as client:
        ack = client.ask("send", documents=[{"text": "x" * ((16 << 20) + 1)}, TEXTS[0]])
        assert (ack["accepted"], ack["refused"][0]["code"]) == (1, 2)
        assert (
            "the limit is 20971520" in client.ask("send", documents=[{"text": "x" * (21 << 20)}])["message"]
        )
        peak_before = memory_of(engine, "VmPeak")
        client.socket.send(b"\xdd\x7f\xff\xff\xff")  # An array that claims two billion items.
        assert client.receive()["code"] == 1
        assert memory_of(engine, "VmPeak") - peak_before < 1 << 30
    stop(engine)


def memory_of(process, name):
    return int(Path(f"/proc/{process.pid}/status").read_text().split(f"{name}:")[1].split()[0]) << 10


def test_a_message_that_cannot_be_read_is_counted(client):
    assert growth(client, lambda: (client.socket.send(b"\xc1"), client.receive())) == (0, 0, 1)


def test_every_mangled_request_gets_one_reply(client):
    rng = random.Random(1)
    whole = [
        msgpack.packb({"type": "send", "id": 1, "documents": [{"text": "Mangled text.", "time": 5}]}),
        msgpack.packb({"type": "events", "after": 0, "words": ["bank"], "senses": ["bank#1"]}),
        msgpack.packb({"type": "snapshot", "number": 1, "offset": 600, "base": 1}),
    ]
    for _ in range(300):
        frame = bytearray(rng.choice(whole))
        frame[rng.randrange(len(frame))] = rng.randrange(256)
        client.socket.send(frame)
        assert client.receive()["type"], frame
    assert client.ask("hello", id=9)["id"] == 9


def test_batches_are_taken_in_turn_and_a_resend_is_only_acknowledged(client):
    def batch(number, oldest):
        return client.ask(
            "send", producer=42, id=number, oldest=oldest, documents=[TEXTS[10 + number]], rejected=1
        )

    def send():
        assert batch(1, oldest=1)["accepted"] == 1
        assert batch(3, oldest=1)["retry"]
        assert [batch(number, oldest=1)["accepted"] for number in (1, 2, 3)] == [1, 1, 1]

    assert growth(client, send) == (3, 0, 3)


def test_a_worker_that_keeps_or_spoils_its_task_changes_nothing(shared_sw, client):
    rules = client.ask("work", rules="?")["message"].split(" by ")[1].removesuffix(", and this worker")
    with Client(shared_sw.dir) as worker:

        def send():
            task = {}
            while not task.get("task"):
                worker.send("work", rules=rules)
                worker.ask("hello")
                client.ask("send", documents=TEXTS[20:25])
                task = worker.receive()
            worker.send("work", rules=rules, task=task["task"], result=b"\x01\x00\x00\x00nonsense")

        assert growth(client, send)[0] == 5
    assert client.status()["tasks_taken_back"] >= 1


def test_a_failed_query_may_still_suggest(client):
    client.ask("send", documents=TEXTS)
    client.flush()
    reply = client.ask("query", name="senses", params=json.dumps({"word": "thee"}))
    assert reply["code"] == 3
    assert "the" in json.loads(reply["result"])["suggestions"]


def test_a_client_that_never_reads_is_refused_and_holds_up_nobody(shared_sw, client):
    client.ask("send", documents=TEXTS)
    client.flush()
    deferred = client.status()["requests_deferred"]
    with Client(shared_sw.dir, rcvhwm=1) as stalled:
        for _ in range(200):
            stalled.send("snapshot")
        while client.status()["requests_deferred"] < deferred + 100:
            assert client.ask("send", documents=[])["type"] == "ack"
        assert client.ask("snapshot")["type"] == "chunk"


def test_the_bookmark_is_as_durable_as_its_batch(sw):
    engine = serve(sw)
    with Client(sw.dir) as client:
        client.ask("send", documents=TEXTS[:1], bookmark=b"17")
        client.ask("send", documents=TEXTS[1:2])
    engine.send_signal(signal.SIGKILL)
    engine.wait()
    engine = serve(sw)
    with Client(sw.dir) as client:
        assert client.ask("hello")["bookmark"] == b"17"
        client.flush()
        assert client.status()["documents"] == 2
    stop(engine)
