"""Private by default, and keys with rights for anything wider. Every socket here is the test's own."""

import socket
import stat

import msgpack
import pytest
import zmq
from engines import Client, loopback_endpoint, reprint_of, serve, status, wait_for

TEXT = "The harbour master closed the port.\n"
REQUESTS = {
    "send": ["send", "flush"],
    "work": ["work"],
    "subscribe": ["news", "status", "events", "query", "snapshot"],
}


def test_the_folder_and_all_in_it_are_private_whatever_the_umask(sw):
    serve(sw, umask=0)
    sw.run("send", "--flush", "-", stdin=TEXT)
    paths = [sw.dir, *sw.dir.rglob("*")]
    assert any(path.is_socket() for path in paths)
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_file_in_the_sockets_place_is_left_alone(sw):
    sw.dir.mkdir()
    (sw.dir / "engine.sock").write_text("mine")
    assert "not a socket" in sw.run("serve", expect=1).stderr
    assert (sw.dir / "engine.sock").read_text() == "mine"


@pytest.mark.parametrize("host", ["0.0.0.0", "*", "[::]", "127.0.0.1.example"])
def test_listening_beyond_loopback_without_keys_is_refused_before_anything_is_made(sw, host):
    assert "--key and --allow" in sw.run("serve", "--listen", f"tcp://{host}:7400", expect=2).stderr
    assert not sw.dir.exists()


def test_loopback_needs_no_keys_but_does_not_take_the_protocol_without_a_handshake(sw):
    endpoint = loopback_endpoint()
    assert "--no-auth" in sw.run("serve", "--listen", endpoint, expect=2).stderr
    serve(sw, "--listen", endpoint, "--no-auth")
    request = msgpack.packb({"type": "send", "documents": [{"text": "Smuggled in."}]})
    with socket.create_connection(("127.0.0.1", int(endpoint.rsplit(":")[-1])), timeout=60) as plain:
        plain.sendall(b"\x01\x00" + bytes([len(request) + 1, 0]) + request)
        try:
            while plain.recv(1000):
                pass
        except ConnectionResetError:
            pass
    sw.run("send", "--connect", endpoint, "--flush", "-", stdin=TEXT)
    assert status(sw, "--connect", endpoint)["documents"] == 1


def test_keygen_makes_a_private_pair_and_never_replaces_one(sw):
    public = sw.run("keygen", "a").stdout
    secret = (sw.cwd / "a.key").read_text()
    assert zmq.curve_public(secret.strip().removeprefix("secret:").encode()).decode() == public.strip()
    assert stat.S_IMODE((sw.cwd / "a.key").stat().st_mode) == 0o600
    sw.run("keygen", "a", expect=1)
    assert ((sw.cwd / "a.key").read_text(), (sw.cwd / "a.pub").read_text()) == (secret, public)


class Guarded:
    """An engine with keys. Each right has a key named after it."""

    def __init__(self, sw):
        self.sw, self.endpoint = sw, loopback_endpoint()
        self.keys = {
            name: sw.run("keygen", name).stdout.strip() for name in ["engine", "stranger", "late", *REQUESTS]
        }
        self.allowed = sw.cwd / "allowed.txt"
        self.allowed.write_text("".join(f"{self.keys[right]} {right}\n" for right in REQUESTS))
        serve(sw, "--listen", self.endpoint, "--key", "engine.key", "--allow", self.allowed)

    def options(self, name):
        return ["--connect", self.endpoint, "--key", f"{name}.key", "--server-key", "engine.pub"]

    def client(self, name, notices=False):
        host, port = self.endpoint.rsplit(":", 1)
        return Client(
            f"{host}:{int(port) + notices}",
            zmq.SUB if notices else zmq.DEALER,
            curve_serverkey=self.keys["engine"].encode(),
            curve_publickey=self.keys[name].encode(),
            curve_secretkey=(self.sw.cwd / f"{name}.key").read_bytes()[len("secret:") : -1],
            **({"subscribe": b""} if notices else {}),
        )


@pytest.fixture(scope="module")
def guarded(shared_sw):
    return Guarded(shared_sw)


def test_each_key_can_do_its_own_job(shared_sw, guarded):
    worker = shared_sw.start("worker", "--workers", 1, *guarded.options("work"))

    def send():
        return shared_sw.run("send", "--flush", *guarded.options("send"), "-", stdin=reprint_of(TEXT))

    wait_for(lambda: send() and status(shared_sw, *guarded.options("subscribe"))["remote_tasks"])
    worker.kill()
    assert shared_sw.json("subscribe", "--once", *guarded.options("subscribe"))[-1]["documents"] == 1


@pytest.mark.parametrize("right", REQUESTS)
def test_a_known_key_with_the_wrong_right_gets_nothing(guarded, right):
    with guarded.client(right) as client:
        for request in (request for other in REQUESTS if other != right for request in REQUESTS[other]):
            reply = client.ask(request, documents=[{"text": "Not allowed."}])
            assert (reply["type"], reply["code"]) == ("error", 8)
        assert ("bookmark" in client.ask("hello")) == (right == "send")


def test_send_with_a_key_that_may_only_subscribe_ends_and_says_so(shared_sw, guarded):
    done = shared_sw.run("send", *guarded.options("subscribe"), "-", stdin=TEXT, expect=1, timeout=30)
    assert "no right to send" in done.stderr


def test_only_the_right_to_edit_lets_a_query_change_the_folder(guarded):
    key = guarded.keys["editor"] = guarded.sw.run("keygen", "editor").stdout.strip()
    with guarded.allowed.open("a") as allowed:
        allowed.write(f"{key} subscribe edit\n")
    for name, kind in [("subscribe", "error"), ("editor", "result")]:
        with guarded.client(name) as client:
            assert client.ask("query", name="watch", params='{"word": "comet"}')["type"] == kind


def test_only_the_right_to_subscribe_brings_notices(guarded):
    with (
        guarded.client("stranger", True) as unknown,
        guarded.client("send", True) as wrong,
        guarded.client("subscribe", True) as right,
    ):
        assert [right.receive()["type"] for _ in range(2)] == ["notice", "notice"]
        assert (unknown.receive(0), wrong.receive(0)) == (None, None)


def test_an_unknown_key_or_none_gets_nothing_and_is_told_why(shared_sw, guarded):
    def refusal(*options):
        return shared_sw.run(
            "send", "--timeout", 1, *options, "-", stdin="A stranger's text.\n", expect=1
        ).stderr

    before = status(shared_sw)
    assert "does not allow this key" in refusal(*guarded.options("stranger"))
    assert "--key" in refusal("--connect", guarded.endpoint)
    assert "no right to work" in shared_sw.run("worker", *guarded.options("send"), expect=1).stderr
    after = status(shared_sw)
    assert after["acknowledged"] == before["acknowledged"]
    assert after["connections_denied"] > before["connections_denied"]


def test_the_allow_list_is_read_afresh_and_a_broken_one_lets_nobody_in(shared_sw, guarded):
    listed = guarded.allowed.read_text()
    guarded.allowed.write_text(f"{listed}{guarded.keys['late']} subscribe\n")
    assert status(shared_sw, *guarded.options("late"))["running"]
    guarded.allowed.write_text(f"{listed}{guarded.keys['late']} everything\n")
    shared_sw.run("status", *guarded.options("subscribe"), expect=1)
    guarded.allowed.write_text(listed)
