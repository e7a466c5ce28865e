"""`serve --feeds` against web servers that the tests themselves run on loopback."""

import base64
import gzip
import json
import random
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

import corpus
import engines
import pytest
from conftest import ROOT


class Site(ThreadingHTTPServer):
    """Each page is a body, a (status, headers, body), or a function from request headers to one."""

    def __init__(self, host):
        super().__init__((host, 0), Handler)
        self.pages, self.log, self.closing = {}, [], threading.Event()
        self.url = f"http://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def times(self, path):
        return [when for asked, when in self.log if asked == path]

    def handle_error(self, request, client_address):
        """The poller hangs up on answers that are too long or too slow."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.log.append((self.path, time.monotonic()))
        page = self.server.pages.get(self.path, (404, {}, ""))
        page = page(self.headers) if callable(page) else page
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *_):
        pass


def running_site(host):
    server = Site(host)
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def site():
    yield from running_site("127.0.0.1")


@pytest.fixture
def unlisted_site():
    yield from running_site("127.0.0.2")


def prose(seed, sentences=2):
    rng = random.Random(seed)
    return " ".join(corpus.sentence(rng, rng.choice(list(corpus.TOPICS))) for _ in range(sentences))


def item(seed, **fields):
    fields = {"title": prose(f"title {seed}", 1), "description": prose(seed), "guid": str(seed), **fields}
    return "<item>" + "".join(f"<{k}>{escape(v)}</{k}>" for k, v in fields.items()) + "</item>"


def rss(*items):
    return f'<rss version="2.0"><channel><title>Paper</title>{"".join(items)}</channel></rss>'


def serve(sw, urls, *options, every=0.1, gap=0):
    (sw.cwd / "feeds.txt").write_text("\n".join(urls))
    words = [
        "serve",
        "--feeds",
        "feeds.txt",
        "--poll-every",
        every,
        "--host-gap",
        gap,
        "--workers",
        1,
        *options,
    ]
    return sw.start(*words, stderr=subprocess.DEVNULL, env={**sw.env, "no_proxy": "*"})


def health_when(sw, condition):
    """Waits until the feeds' health, keyed by the last part of each address, meets the condition."""
    deadline = time.monotonic() + 60
    while True:
        feeds = {feed["url"].rsplit("/", 1)[1]: feed for feed in sw.json("feeds")}
        if feeds and not any(feed["waiting"] for feed in feeds.values()) and condition(feeds):
            return feeds
        assert time.monotonic() < deadline, feeds
        time.sleep(0.05)


def polled(count):
    return lambda feeds: all(feed["polls"] >= count for feed in feeds.values())


def stop(sw, engine):
    """Gives the folder's status."""
    engine.terminate()
    assert engine.wait(60) == 0
    return sw.json("status")[0]


def test_polling_again_and_restarting_add_nothing(sw, site):
    body, asked = rss(*(item(n, guid="shared") for n in range(10))), []

    def page(headers):
        asked.append(headers["If-None-Match"])
        return (304, {}, "") if len(asked) == 3 else (200, {"ETag": f'"{len(asked)}"'}, body)

    site.pages["/a"] = page
    engine = serve(sw, [f"{site.url}/a"])
    polls = health_when(sw, polled(4))["a"]["polls"]
    stop(sw, engine)
    assert asked[:4] == [None, '"1"', '"2"', '"2"']

    engine = serve(sw, [f"{site.url}/a"])
    feed = health_when(sw, polled(polls + 4))["a"]
    assert (feed["state"], feed["title"], feed["items"], feed["unchanged"]) == ("ok", "Paper", 10, 1)
    assert None not in asked[1:]
    status = stop(sw, engine)
    assert (status["documents"], status["duplicates"]) == (10, 0)


def test_a_new_guid_and_an_edited_headline_count_once(sw, site):
    site.pages["/a"] = rss(item(1, title="Harbour to close for repairs"))
    engine = serve(sw, [f"{site.url}/a"])
    health_when(sw, polled(1))
    site.pages["/a"] = rss(item(1, title="Harbour shuts for a month of repairs", guid="new"))
    health_when(sw, lambda feeds: feeds["a"]["items"] == 2)
    status = stop(sw, engine)
    assert (status["documents"], status["duplicates"]) == (1, 1)


def test_bad_feeds_are_reported_and_hold_up_no_other(sw, site):
    packed = {"Content-Encoding": "gzip"}
    json_feed = {
        "version": "https://jsonfeed.org/version/1.1",
        "items": [{"id": "1", "content_text": prose(2)}],
    }
    site.pages = {
        "/slow": lambda _: site.closing.wait(120) and "",
        "/missing": (404, {}, ""),
        "/page": "<html><body>\x1b[2J No feed here</body></html>",
        "/huge": (200, packed, gzip.compress(b" " * (17 << 20), 1)),
        "/loop": (302, {"Location": "/loop"}, ""),
        "/busy": (429, {"Retry-After": "3600"}, ""),
        "/moved": (301, {"Location": "/elsewhere"}, ""),
        "/json": json.dumps(json_feed),
    }
    urls = [site.url.replace("//", "//me:hunter@") + path for path in site.pages]
    site.pages["/elsewhere"] = (200, packed, gzip.compress(rss(item(1)).encode()))
    engine = serve(sw, urls, "--fetch-timeout", 100, every=600)
    feeds = health_when(sw, lambda feeds: sum(feed["polls"] for feed in feeds.values()) == 7)
    assert [name for name, feed in feeds.items() if feed["state"] == "ok"] == ["moved", "json"]
    assert feeds["slow"]["state"] == "new" and feeds["page"]["state"] == "failing"
    for name, cause in {"missing": "404", "huge": "limit", "loop": "redirects", "busy": "429"}.items():
        assert cause in feeds[name]["error"]
    table = sw.run("feeds").stdout
    assert "HTTP status 404" in table and "hunter" not in table and "\x1b" not in table
    assert stop(sw, engine)["documents"] == 2

    engine = serve(sw, [urls[0], urls[5]], "--fetch-timeout", 0.3)
    feeds = health_when(sw, lambda feeds: feeds["slow"]["failures"] > 0)
    assert list(feeds) == ["slow", "busy"] and "timed out" in feeds["slow"]["error"]
    assert len(site.times("/busy")) == 1


def test_requests_to_one_host_are_spaced(sw, site):
    site.pages = {f"/{n}": rss(item(n)) for n in range(7)}
    began = time.monotonic()
    serve(sw, [site.url + path for path in site.pages], every=600, gap=0.3)
    health_when(sw, polled(1))
    assert site.log[-1][1] - began >= 4 * 0.3


def test_full_text_takes_articles_that_robots_txt_allows(sw, site, unlisted_site):
    def article(seed):
        paragraphs = "".join(f"<p>{prose(f'{seed} {n}', 4)}</p>" for n in range(5))
        return (
            200,
            {"Content-Type": "text/html"},
            f"<html><nav>Menu</nav><article>{paragraphs}</article></html>",
        )

    links = [site.url + path for path in ("/open", "/paid/1", "/to-open", "/to-paid", "/to-inside", "/gone")]
    site.pages = {
        "/a": rss(*(item(n, link=link) for n, link in enumerate([*links, unlisted_site.url + "/page"]))),
        "/b": (302, {"Location": unlisted_site.url + "/feed"}, ""),
        "/robots.txt": "User-agent: *\nDisallow: /paid\n",
        "/open": article(1),
        "/open2": lambda _: article(2) if site.times("/open2")[1:] else (503, {"Retry-After": "1"}, ""),
        "/to-open": (301, {"Location": "/open2"}, ""),
        "/to-paid": (301, {"Location": "/paid/2"}, ""),
        "/to-inside": (301, {"Location": unlisted_site.url + "/page"}, ""),
    }
    engine = serve(sw, [f"{site.url}/a", f"{site.url}/b"], "--full-text")
    feeds = health_when(sw, polled(2))
    assert (feeds["a"]["articles"], feeds["a"]["articles_missed"]) == (2, 5)
    assert "no public address" in feeds["b"]["error"]
    assert unlisted_site.log == []
    assert site.times("/open2")[1] - site.times("/open2")[0] >= 1
    assert [len(site.times(path)) for path in ("/robots.txt", "/open", "/paid/1", "/paid/2")] == [1, 1, 0, 0]
    status = stop(sw, engine)
    assert status["documents"] == 7 and status["tokens"] >= 2 * 5 * 4 * 13


def test_an_item_outlives_a_crash_and_keeps_the_time_it_was_first_fetched(sw, site):
    began = datetime.now(UTC).replace(microsecond=0)
    future = item(2, link=f"{site.url}/stuck", pubDate="Thu, 01 Jan 2099 00:00:00 GMT")
    site.pages = {
        "/a": rss(item(1, link=f"{site.url}/stuck"), future),
        "/stuck": lambda _: site.closing.wait(120) and "",
    }
    engine = serve(sw, [f"{site.url}/a"], "--full-text", every=600)
    deadline = time.monotonic() + 60
    while not site.times("/stuck"):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    engine.kill()
    engine.wait()
    crashed = datetime.now(UTC)

    site.pages = {"/a": rss()}
    engine = serve(sw, [f"{site.url}/a"], "--full-text", every=600)
    health_when(sw, polled(2))
    status = stop(sw, engine)
    assert status["documents"] == 2
    assert began <= datetime.fromisoformat(status["time"]) <= crashed


def test_a_bad_list_stops_serve_with_its_line(sw):
    (sw.cwd / "feeds.txt").write_text("# mine\nnot an address\n")
    assert "feeds.txt:2" in sw.run("serve", "--feeds", "feeds.txt", expect=1).stderr
    assert "--feeds" in sw.run("serve", "--full-text", expect=2).stderr
    assert sw.json("feeds") == []


def troubles(sw):
    return [t["message"] for t in sw.json("status")[0]["troubles"] if t["part"] == "feeds"]


def test_a_password_follows_redirects_only_within_its_origin(sw, site):
    other = Site("127.0.0.1")
    heard = {}

    def page(name):
        return lambda headers: heard.update({name: headers["Authorization"]}) or rss(item(name))

    site.pages = {
        "/near": (302, {"Location": f"{site.url}/near2"}, ""),
        "/far": (302, {"Location": f"{other.url}/far2"}, ""),
        "/near2": page("near"),
    }
    other.pages["/far2"] = page("far")
    serve(sw, [site.url.replace("//", "//me:a%2Fb@") + path for path in ("/near", "/far")], every=600)
    health_when(sw, polled(1))
    other.shutdown()
    assert heard == {"near": "Basic " + base64.b64encode(b"me:a/b").decode(), "far": None}


def test_cookies_last_for_one_articles_redirects(sw, site):
    asked = []

    def walled(n):
        def page(headers):
            asked.append(headers["Cookie"])
            if headers["Cookie"] == f"ok={n}":
                return 200, {"Content-Type": "text/html"}, f"<article><p>{prose(n, 12)}</p></article>"
            return 302, {"Location": f"/consent{n}"}, ""

        return {f"/{n}": page, f"/consent{n}": (302, {"Location": f"/{n}", "Set-Cookie": f"ok={n}"}, "")}

    site.pages = {"/a": rss(*(item(n, link=f"/{n}") for n in (1, 2))), **walled(1), **walled(2)}
    serve(sw, [f"{site.url}/a"], "--full-text", every=600)
    assert health_when(sw, polled(1))["a"]["articles"] == 2
    assert asked[::2] == [None, None]


def test_an_international_host_name_is_fetched(sw, site):
    hosts = []
    site.pages["/a"] = lambda headers: hosts.append(headers["Host"]) or rss(item(1))
    serve(sw, [f"http://bücher.localhost:{site.server_port}/a"], every=600)
    assert health_when(sw, polled(1))["a"]["items"] == 1
    assert hosts == [f"xn--bcher-kva.localhost:{site.server_port}"]


def test_a_301_and_a_410_are_remembered_and_a_302_is_not(sw, site):
    site.pages = {
        "/moved": (301, {"Location": "/new"}, ""),
        "/lent": (302, {"Location": "/new"}, ""),
        "/gone": (410, {}, ""),
        "/new": rss(item(1)),
    }
    urls = [site.url.replace("//", "//me:hunter@") + path for path in ("/moved", "/lent", "/gone")]
    polls = 0
    for _ in range(2):
        engine = serve(sw, urls)
        feeds = health_when(sw, lambda f, n=polls + 3: f["moved"]["polls"] >= n and f["lent"]["polls"] >= n)
        assert [f["moved_to"] for f in feeds.values()] == [f"{site.url}/new", None, None]
        assert (feeds["gone"]["state"], feeds["gone"]["next_poll"]) == ("gone", None)
        assert "410" in troubles(sw)[0]
        stop(sw, engine)
        polls = max(feed["polls"] for feed in sw.json("feeds"))
    assert len(site.times("/moved")) == len(site.times("/gone")) == 1 and len(site.times("/lent")) >= 6
    assert b"hunter" not in (sw.dir / "feeds.db").read_bytes()

    site.pages = {"/moved": rss(item(2))}  # The move was a mistake.
    serve(sw, urls[:1], every=0.05)
    feed = health_when(sw, lambda feeds: feeds["moved"]["items"] == 2)["moved"]
    assert feed["moved_to"] is None and troubles(sw) == []


def test_a_feed_whose_items_are_all_refused_fails_until_they_come_again(sw, site):
    body, charset = rss(item(1, title="Café shuts")).encode("latin-1"), ["utf-8"]

    def page(headers):
        about = {"ETag": '"same"', "Content-Type": f"text/xml; charset={charset[0]}"}
        return (304, {}, "") if headers["If-None-Match"] else (200, about, body)

    site.pages["/a"] = page
    serve(sw, [f"{site.url}/a"], every=0.05)
    feed = health_when(sw, polled(2))["a"]
    assert feed["state"] == "failing" and "every item is refused" in troubles(sw)[0]
    charset[0] = "iso-8859-1"
    assert health_when(sw, lambda feeds: feeds["a"]["unchanged"])["a"]["items"] == 1
    assert troubles(sw) == []


def test_feeds_that_nothing_polls_are_trouble_until_they_are_retired(sw, site):
    site.pages["/a"] = rss(item(1))
    engine = serve(sw, [f"{site.url}/a"], every=600)
    health_when(sw, polled(1))
    stop(sw, engine)
    for options, states, count in (([], ["stopped"], 1), (["--no-feeds"], [], 0), ([], [], 0)):
        engine = engines.serve(sw, *options)
        assert [feed["state"] for feed in sw.json("feeds")] == states
        assert ["--feeds" in message for message in troubles(sw)] == [True] * count
        stop(sw, engine)


def test_the_feed_state_of_the_first_release_opens_whole(sw, site):
    """It had passed on one item of /a, was fetching the article of another, and had refused all of /b."""
    sw.dir.mkdir()
    dump = (ROOT / "tests/fixtures/feeds-0.1.0.sql").read_text().replace("http://127.0.0.1:1", site.url)
    with closing(sqlite3.connect(sw.dir / "feeds.db")) as database:
        database.executescript(dump)
    stored = (sw.dir / "feeds.db").read_bytes()
    assert [(f["items"], f["waiting"], f["refused"]) for f in sw.json("feeds")] == [(2, 1, 0), (0, 0, 1)]
    assert (sw.dir / "feeds.db").read_bytes() == stored

    asked = {}

    def page(name, body):
        return lambda headers: asked.update({name: headers["If-None-Match"]}) or body

    site.pages = {
        "/a": page("a", rss("<item><title>The ferry is back</title></item>")),
        "/b": page("b", rss(item(1))),
    }
    engine = serve(sw, [f"{site.url}/a", f"{site.url}/b"], every=600)
    assert [feed["items"] for feed in health_when(sw, polled(2)).values()] == [2, 1]
    assert asked == {"a": '"a"', "b": None}
    assert stop(sw, engine)["documents"] == 2
