"""The webhook: what each service is sent, and what happens when it is not taken."""

import json
import re
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import engines
import pytest
import web
from planted_events import alert, plant


class Receiver(HTTPServer):
    """Answers each post with `code` and `headers`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/a-secret"
        self.code = 204
        self.headers: dict[str, str] = {}
        self.posts: list[Any] = []
        self.times: list[float] = []


class Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        self.send_response(self.server.code)
        for header in self.server.headers.items():
            self.send_header(*header)
        self.server.times.append(time.monotonic())
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


@pytest.fixture
def receiver(sw: Any) -> Iterator[Receiver]:
    sw.env["no_proxy"] = "127.0.0.1"
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def plant_unsent(sw: Any, *alerts: dict[str, Any]) -> None:
    plant(sw, *alerts)
    (sw.dir / "webhook.seq").write_bytes(bytes(8))


def test_each_service_gets_its_own_shape_and_no_mention(sw: Any, receiver: Receiver) -> None:
    plant(sw, alert("comet"), alert("long", summary="*" * 3000, after=[{"text": "_" * 3000}]))
    for name in ["json", "slack", "discord", "google-chat", "teams"]:
        sw.run("resend", 1, "--webhook", receiver.url, "--webhook-format", name)
    sw.run("resend", 2, "--webhook", receiver.url, "--webhook-format", "discord")
    plain, slack, discord, google, teams, long = receiver.posts
    assert (plain["seq"], plain["text"], plain["words"]) == (1, "comet is new", ["comet"])
    assert "&lt;!channel&gt;" in slack["text"] and "&amp;" in slack["text"] and not slack["mrkdwn"]
    assert discord["allowed_mentions"] == {"parse": []} and r"\[a\]" in discord["content"]
    assert len(long["content"]) <= 2000
    assert list(google) == ["text"] and "*" not in google["text"]
    (card,) = teams["attachments"]
    assert card["contentType"] == "application/vnd.microsoft.card.adaptive"
    runs = [run["text"] for block in card["content"]["body"] for run in block["inlines"]]
    for text in [slack["text"], discord["content"], google["text"], "\n".join(runs)]:
        assert text.startswith("comet is new\n") and text.endswith("wire 2020-03-02")
        assert not re.search(r"@everyone|(?<!\\)<", text)
    assert "\u202e" not in json.dumps(receiver.posts, ensure_ascii=False)


@pytest.mark.parametrize("code", [404, 500])
def test_a_failing_webhook_is_trouble_until_it_takes_the_alert(
    sw: Any, receiver: Receiver, code: int
) -> None:
    plant_unsent(sw, alert("comet"))
    receiver.code = code
    site = web.Site(sw, "--webhook", receiver.url)
    assert str(code) in engines.wait_for(lambda: site.get("status")["trouble"])
    assert site.metrics()['sensewire_trouble{part="webhook"}'] == 1 and site.code("/readyz") == 200
    receiver.code = 200
    engines.wait_for(lambda: "resolved" in engines.log_of(sw))
    assert site.get("status")["trouble"] is None and site.get("status")["webhook_sent"] == 1
    assert str(code) in engines.log_of(sw) and "secret" not in engines.log_of(sw)


def test_retry_after_is_honoured(sw: Any, receiver: Receiver) -> None:
    plant_unsent(sw, alert("comet"))
    receiver.code, receiver.headers = 429, {"Retry-After": "1"}
    engines.serve(sw, "--webhook", receiver.url)
    engines.wait_for(lambda: len(receiver.posts) >= 2)
    assert receiver.times[1] - receiver.times[0] >= 1


def test_a_refused_alert_is_trouble_until_it_is_sent_again_or_dismissed(sw: Any, receiver: Receiver) -> None:
    plant_unsent(sw, alert("comet"), alert("thunder"))
    receiver.code = 400
    engine = engines.serve(sw, "--webhook", receiver.url)
    engines.wait_for(lambda: "refused 2 alerts" in str(engines.status(sw)["trouble"]))
    engines.stop(engine)
    assert "sensewire resend" in sw.run("status").stdout
    sw.run("resend", "--webhook", receiver.url, expect=1)
    sw.run("resend", "--dismiss", 1)
    receiver.code, receiver.posts = 204, []
    sw.run("resend", "--webhook", receiver.url)
    assert [post["seq"] for post in receiver.posts] == [2]
    assert engines.status(sw)["trouble"] is None


def test_backfilled_alerts_come_as_one_summary(sw: Any, receiver: Receiver) -> None:
    old = [alert(f"old{n}", backfilled=True) for n in range(40)]
    plant_unsent(sw, alert("comet"), *old, alert("thunder"))
    sw.run("learn", "--webhook", receiver.url, "-", stdin="A story.\n")
    assert [(post["kind"], post["seq"]) for post in receiver.posts] == [
        ("alert", 1),
        ("backfill", 41),
        ("alert", 42),
    ]
    assert receiver.posts[1]["alerts"] == 40 and "old0, old1" in receiver.posts[1]["text"]


def test_what_a_run_leaves_undelivered_goes_with_the_next(sw: Any, receiver: Receiver) -> None:
    plant_unsent(sw, alert("comet"))
    receiver.code, receiver.headers = 503, {"Retry-After": "600"}
    assert "next run" in sw.run("learn", "--webhook", receiver.url, "-", stdin="A story.\n").stderr
    receiver.code = 204
    for _ in range(2):
        sw.run("learn", "--webhook", receiver.url, "-", stdin="A story.\n")
    assert [post["seq"] for post in receiver.posts] == [1, 1]
    assert "secret" not in sw.run("learn", "--webhook", "secret", "-", expect=2).stderr
