"""The HTTP API, against a real engine."""

import base64
import csv
import io
import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import corpus
import engines
import jsonschema
import pytest
import web
import yaml
from conftest import ROOT

sys.path.append(str(ROOT / "bench"))
from disk_faults import faulty_disk  # noqa: E402

TOKEN = "a-token-for-these-tests"
ATOM, XHTML = "{http://www.w3.org/2005/Atom}", "{http://www.w3.org/1999/xhtml}"
STREAMS_MAX, BODY_BYTES_MAX = 48, 1 << 20


@pytest.fixture(scope="module")
def site(shared_sw):
    site = web.Site(shared_sw)
    site.learn(web.hostile_stories())
    yield site
    engines.stop(site.engine)


@pytest.fixture(scope="module")
def spec(site):
    return yaml.safe_load(site.open("/openapi.yaml"))


def messages(response):
    """The fields of each server-sent message that has data."""
    fields = {}
    while line := response.readline().decode():
        name, _, value = line.rstrip("\n").partition(": ")
        if name:
            fields[name] = value
        else:
            if "data" in fields:
                yield fields
            fields = {}


def events_before_snapshot(response):
    """A stream tells of the current snapshot once it has caught up."""
    with response:
        for message in messages(response):
            if message.get("event") == "snapshot":
                return
            event = json.loads(message["data"])
            assert int(message["id"]) == event["seq"]
            yield event


def resolved(spec, item):
    for name in item["$ref"].split("/")[1:] if "$ref" in item else ():
        spec = item = spec[name]
    return item


def example_requests(spec, operation, real_ids):
    """The required parameters alone, then with each other one and those that `x-with` says it needs."""
    if "requestBody" in operation:
        example = operation["requestBody"]["content"]["application/json"]["example"]
        return [{name: real_ids.get(name, value) for name, value in example.items()}]
    listed = [resolved(spec, p) for p in operation.get("parameters", [])]
    values = {p["name"]: real_ids.get(p["name"], p["example"]) for p in listed if p["in"] == "query"}
    values = {name: "true" if value is True else value for name, value in values.items()}
    required = {p["name"]: values[p["name"]] for p in listed if p.get("required")}
    needs = {p["name"]: p.get("x-with", []) for p in listed if p["name"] in values and not p.get("required")}
    fuller = [{**required, **{n: values[n] for n in (name, *others)}} for name, others in needs.items()]
    return fuller if any(needs.values()) else [required, *fuller]


def test_the_description_lists_exactly_the_routes(site, spec):
    assert sorted(spec["paths"]) == sorted(site.get("")["paths"])


def test_every_described_parameter_is_taken_and_every_answer_fits_its_schema(site, spec):
    sense, other = site.get("senses", word="bank")["senses"]
    story = site.get("search", query="bank")["uses"][0]["story"]
    site.post("group", name="dailies", sources=["Herald"])
    site.post("group", name="weeklies", sources=["Courier", "Ledger"])
    resolver = jsonschema.RefResolver.from_schema(spec)
    for path, methods in spec["paths"].items():
        ((method, operation),) = methods.items()
        ((kind, content),) = operation["responses"]["200"]["content"].items()
        for params in example_requests(
            spec,
            operation,
            {
                "sense": sense["id"],
                "into": other["id"],
                "id": story if path.endswith("story") else sense["atom"],
            },
        ):
            with site.send(path, json.dumps(params)) if method == "post" else site.open(path, params) as got:
                assert (got.status, got.headers.get_content_type()) == (200, kind), (path, params, got.read())
                if kind == "application/json":
                    jsonschema.Draft202012Validator(content["schema"], resolver).validate(json.load(got))


def test_a_query_gives_what_the_command_line_does(site):
    (printed,) = site.sw.json("senses", "bank")
    assert site.get("senses", word="Bank") == site.post("senses", word="bank") == printed
    table = site.open("/api/v1/history.csv", {"word": "comet", "by_source": 1}).read().decode()
    assert table.splitlines() == site.sw.run("history", "comet", "--by-source", "--csv").stdout.splitlines()
    sources = {row["source"][:4] for row in csv.DictReader(io.StringIO(table))}
    assert "'=1+" in sources and not any(source.startswith("=") for source in sources)


@pytest.mark.parametrize(
    ("path", "code", "says"),
    [
        ("/api/v1/senses", 400, '"word" is missing'),
        ("/api/v1/senses?word=bank&wrod=1", 400, "wrod"),
        ("/api/v1/senses?word=bank&word=crane", 400, "one value"),
        ("/api/v1/senses?word=%ff", 400, "UTF-8"),
        ("/api/v1/senses?%ff=1", 400, "UTF-8"),
        ("/api/v1/senses?word=bank&" + "%C3%A9" * 600 + "=1", 400, "no parameter"),
        ("/api/v1/senses?word=bnak", 404, "bank"),
        ("/api/v1/status?x=1", 400, "no parameter"),
        ("/api/v1/stream?after=soon", 400, "whole number"),
        ("/api/v1/stream?" + "word=a&" * 65, 400, "limit is 64"),
        ("/api/v1/watch?word=bank", 405, "POST"),
        ("/api/v1/nothing", 404, "no such path"),
        ("/../settings", 404, "no such path"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_is_told_why(site, path, code, says):
    assert says in site.answer(site.open(path), code)["error"]


def test_a_body_must_be_one_small_json_object(site):
    for body in ["[]", "{", '{"word": "a"} x', b'{"word": "\xff"}', '{"a":' * 1000]:
        assert "JSON object" in site.answer(site.send("/api/v1/watch", body), 400)["error"]
    full = json.dumps({"word": "bank", "text": "bank"}).ljust(BODY_BYTES_MAX).encode()
    assert site.answer(site.send("/api/v1/tag", full), 200)["found"]
    for body in [full + b" ", full * 5, iter([full, full])]:
        assert str(BODY_BYTES_MAX) in site.answer(site.send("/api/v1/tag", body), 413)["error"]
    assert site.send("/api/v1/tag", None, **{"Content-Length": str(1 << 40)}).status == 413


def test_it_listens_on_loopback_and_lets_only_its_own_files_run(site):
    assert site.url.startswith("http://127.0.0.1:")
    for path in ["/", "/app.js", "/api/v1/status", "/alerts.atom", "/missing"]:
        with site.open(path) as response:
            assert "default-src 'none'; script-src 'self';" in response.headers["Content-Security-Policy"]
            assert response.headers["X-Content-Type-Options"] == "nosniff"
            assert "Access-Control-Allow-Origin" not in response.headers


def test_it_answers_only_to_its_own_names(site):
    for host in ["localhost", "LOCALHOST:1", "127.0.0.1:8080", "[::1]:8080"]:
        assert site.code("/api/v1/status", headers={"Host": host}) == 200
    for host in ["other.example", "localhost.other.example:80", "127.0.0.1.other.example", "[", ""]:
        assert site.code("/api/v1/status", headers={"Host": host}) == 403
    assert site.code("/healthz", headers={"Host": "other.example"}) == 200


def test_another_site_can_neither_read_nor_write(site):
    body, own = '{"word": "forged"}', site.url.rstrip("/")
    for origin in ["http://other.example", "null", "http://127.0.0.1:1", own + ".other.example"]:
        assert site.send("/api/v1/watch", body, Origin=origin).status == 403
        assert site.code("/api/v1/status", headers={"Origin": origin}) == 403
    assert site.send("/api/v1/watch", body, **{"Content-Type": "text/plain"}).status == 415
    assert "forged" not in str(site.get("watchlist"))
    assert site.send("/api/v1/watch", '{"word": "own"}', Origin=own).status == 200
    for mode, code in [("no-cors", 403), ("navigate", 200)]:
        assert site.code("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode}) == code


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--http", "0.0.0.0:0"], "needs --http-token"),
        (["--http", "[::]:0"], "needs --http-token"),
        (["--http", "0", "--http-host", "news.example"], "needs --http-token"),
        (["--http", "0", "--http-host", "https://news.example"], "a name alone"),
        (["--http", "0", "--http-token", "short"], "from 16"),
        (["--http", "0", "--http-token", "two"], "one word"),
        (["--http", "65536"], "takes a port"),
        (["--http", "80x"], "takes a port"),
    ],
)
def test_unsafe_or_wrong_options_are_refused_before_anything_starts(sw, options, says):
    (sw.cwd / "short").write_text("secret\n")
    (sw.cwd / "two").write_text(f"{TOKEN}\n{TOKEN}\n")
    assert says in sw.run("serve", *options, expect=2).stderr
    assert not sw.dir.exists()


def test_a_port_that_is_taken_is_named(sw, site):
    assert f"cannot listen on {site.url}" in sw.run("serve", "--http", site.port, expect=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_token_guards_all_but_the_probes(sw, spec, encoding):
    (sw.cwd / "token").write_text(f"{TOKEN}\r\n", encoding=encoding)
    guarded = web.Site(sw, "--http-token", "token", "--http-host", "news.example")
    for path in ["/", *spec["paths"]]:
        assert guarded.code(path) == (200 if path in ("/healthz", "/readyz") else 401), path

    def basic(password):
        return "Basic " + base64.b64encode(f"anyone:{password}".encode()).decode()

    def code(authorization, host="News.example:443"):
        return guarded.code("/metrics", headers={"Authorization": authorization, "Host": host})

    assert code(f"Bearer {TOKEN}") == code(basic(TOKEN)) == 200
    for wrong in ["", TOKEN[:-1], TOKEN + "s", TOKEN.upper()]:
        assert code(f"Bearer {wrong}") == code(basic(wrong)) == 401
    assert code(f"Bearer {TOKEN}", "other.example") == 403


def test_by_default_only_the_folders_owner_gets_in_and_the_link_signs_a_browser_in(sw):
    fresh, stranger = web.Site(sw), {"Authorization": ""}
    assert fresh.link in engines.log_of(sw)
    assert (sw.dir / "http.token").stat().st_mode & 0o777 == 0o600
    for path in ["/", "/?token=", "/?token=wrong", "/api/v1/status", "/metrics"]:
        assert fresh.code(path, headers=stranger) == 401
    assert fresh.send("/api/v1/mute", '{"kind": "source", "value": "a"}', **stranger).status == 401
    assert fresh.code(f"/alerts.atom?token={fresh.token}", headers=stranger) == 200

    with fresh.open("/", {"token": fresh.token}, headers=stranger) as response:
        assert (response.status, response.headers["Location"]) == (303, "./")
        cookie, *attributes = response.headers["Set-Cookie"].split("; ")
    assert "HttpOnly" in attributes
    assert fresh.code("/", headers=stranger | {"Cookie": cookie[:-1]}) == 401
    engines.stop(fresh.engine)
    again = web.Site(sw)
    assert again.code("/", headers=stranger | {"Cookie": cookie}) == 200

    engines.stop(again.engine)
    (sw.dir / "http.token").chmod(0o644)
    assert web.Site(sw).token != fresh.token


def test_a_stream_resumes_with_no_gap_and_no_repeat(site):
    def stream(headers=None, **params):
        return list(events_before_snapshot(site.open("/api/v1/stream", params, headers=headers)))

    stored = site.get("events")["events"]
    assert len(stored) >= 3
    assert stream(after=0) == stored
    assert stream({"Last-Event-ID": "2"}, after=0) == stored[2:]
    assert stream() == []
    assert stream(after=0, kind="alert") == [event for event in stored if event["kind"] == "alert"]
    assert stream(after=0, word=["Comet", "unheard"]) == site.get("events", word="comet")["events"] != []


def test_events_arrive_live_while_other_clients_stall(sw):
    fresh = web.Site(sw)
    assert fresh.code("/readyz") == 200
    assert fresh.get("alerts")["alerts"] == []
    assert "learn" in fresh.get("senses", 404, word="bank")["error"]
    assert ElementTree.parse(fresh.open("/alerts.atom")).find(ATOM + "entry") is None

    live, never_read = fresh.open("/api/v1/stream", {"kind": "alert"}), fresh.open("/api/v1/stream")
    with socket.create_connection(("127.0.0.1", fresh.port)) as half_sent, never_read:
        half_sent.sendall(b"POST /api/v1/tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
        fresh.learn(engines.eventful_stories())
        first = next(json.loads(message["data"]) for message in messages(live) if "event" not in message)
        assert first == fresh.get("events", kind="alert")["events"][0]
        engines.stop(fresh.engine)


def test_streams_are_capped_and_given_back(sw):
    fresh = web.Site(sw)
    streams = [fresh.open("/api/v1/stream") for _ in range(STREAMS_MAX)]
    assert {stream.status for stream in streams} == {200}
    assert "limit" in fresh.get("stream", 503)["error"]
    for stream in streams:
        stream.close()
    engines.wait_for(lambda: fresh.metrics()["sensewire_http_streams"] == 0)


def test_many_clients_at_once_each_get_their_own_answer(site):
    words = corpus.TOPICS["river"] + corpus.TOPICS["law"]
    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(lambda word: site.get("senses", word=word)["word"], words)) == words


def test_the_feed_has_the_unmuted_alerts_with_articles_as_text(site):
    def entries():
        return ElementTree.parse(site.open("/alerts.atom")).findall(ATOM + "entry")

    alerts = site.get("alerts", order="newest")["alerts"]
    assert [entry.findtext(ATOM + "title") for entry in entries()] == [alert["summary"] for alert in alerts]
    nodes = [node for entry in entries() for node in entry.find(ATOM + "content")[0].iter()]
    assert {node.tag.removeprefix(XHTML) for node in nodes} == {"div", "h4", "blockquote", "br", "a"}
    assert all(node.get("href", "https://").startswith("https://") for node in nodes)
    text = "".join(f"{node.text} {node.tail}" for node in nodes)
    assert web.MARKUP in text and "<b>&" in text

    site.post("mute", kind="alert", value=alerts[0]["seq"])
    assert len(entries()) == len(alerts) - 1
    site.post("mute", kind="alert", value=alerts[0]["seq"], remove=True)


def test_metrics_agree_with_status(site):
    before, status = site.metrics(), site.get("status")
    assert before["sensewire_documents_total"] == status["documents"] > 2000
    assert before["sensewire_vocabulary_terms"] == status["vocabulary"]
    assert before["sensewire_stream_time_seconds"] > corpus.START.timestamp()
    site.code("/missing")
    missing = 'sensewire_http_requests_total{code="404"}'
    assert site.metrics()[missing] == before.get(missing, 0) + 1


def test_an_engine_on_a_full_disk_is_alive_but_not_ready(sw):
    full = sw.cwd / "full"
    sw.env |= faulty_disk(sw.dir, match=f"sync {sw.dir}/journal/*", **{"while": full})
    fresh = web.Site(sw)
    full.touch()
    sw.run("send", "--timeout", 0.3, "-", stdin="A story.\n", expect=1)
    engines.wait_for(lambda: fresh.code("/readyz") == 503)
    assert fresh.code("/healthz") == 200
    assert fresh.metrics()["sensewire_ready"] == 0
    full.unlink()
    sw.run("send", "-", stdin="A story.\n")
    assert fresh.code("/readyz") == 200
