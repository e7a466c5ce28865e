"""Producers, pollers and engines around real NATS servers."""

import base64
import json
import re
import shutil
import subprocess
import time
from urllib.parse import quote

import brokers
import corpus
import pytest
from engines import DEADLINE_S, Client, eventful_stories, log_of, serve, status, stop, wait_for
from test_feeds import item, rss, site  # noqa: F401

DAY_NS = 86400 * 10**9


def lines_of(documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


def totals(sw, folder="sensewire-data"):
    counters = status(sw, "--dir", folder)
    return counters["documents"], counters["duplicates"], counters["rejected"]


def await_totals(sw, expected, folder="sensewire-data"):
    wait_for(lambda: time.sleep(0.2) or sum(totals(sw, folder)) >= sum(expected))
    assert totals(sw, folder) == expected


def test_killing_a_broker_and_an_engine_loses_and_repeats_nothing(sw):
    nodes = brokers.cluster(sw)
    nats = ["--nats", ",".join(node.url for node in nodes)]
    stories = eventful_stories()
    half = len(stories) // 2
    sw.run("learn", "--dir", "calm", "-", stdin=lines_of(stories))

    primary = serve(sw, "--dir", "primary", *nats)
    sender = sw.start("send", "-", "--timeout", 0, *nats, stdin=subprocess.PIPE, text=True)
    sender.stdin.write(lines_of(stories[:half]))
    sender.stdin.flush()
    wait_for(lambda: time.sleep(0.1) or totals(sw, "primary")[0])
    stream = nodes[0].api("STREAM.INFO.sensewire")
    assert stream["config"]["num_replicas"] == 3
    (leader,) = [node for node in nodes if str(node.port) == stream["cluster"]["leader"]]
    leader.kill()
    primary.kill()
    primary.wait()
    primary = serve(sw, "--dir", "primary", *nats)
    sender.communicate(lines_of(stories[half:]), DEADLINE_S)
    assert sender.returncode == 0
    await_totals(sw, (len(stories), 0, 0), "primary")

    leader.start()
    standby = serve(sw, "--dir", "standby", *nats)
    await_totals(sw, (len(stories), 0, 0), "standby")
    alerts = sorted(sw.json("alerts", "--dir", "calm"), key=lambda alert: alert["seq"])
    for folder, engine in (("primary", primary), ("standby", standby)):
        place = sw.cwd / folder / "nats.seq"
        wait_for(
            lambda place=place: (
                place.exists() and int.from_bytes(place.read_bytes(), "little") == alerts[-1]["seq"]
            )
        )
        stop(engine)
        assert status(sw, "--dir", folder)["digest"] == status(sw, "--dir", "calm")["digest"]

    assert leader.api("STREAM.INFO.sensewire-alerts")["state"]["messages"] == len(alerts)
    for number, alert in enumerate(alerts, 1):
        message = leader.api("STREAM.MSG.GET.sensewire-alerts", {"seq": number})["message"]
        published = json.loads(base64.b64decode(message["data"]))
        assert (published["seq"], published["words"]) == (alert["seq"], alert["words"])


def test_a_server_that_the_cluster_advertises_is_not_used(sw):
    listed, other, _ = brokers.cluster(sw)
    first, second = corpus.stories(2)
    serve(sw, "--nats", listed.url)
    sw.run("send", "-", "--nats", listed.url, stdin=lines_of([first]))
    await_totals(sw, (1, 0, 0))
    listed.kill()
    sw.run("send", "-", "--nats", other.url, stdin=lines_of([second]))
    time.sleep(1.5)  # Time for a wrong connection to show.
    assert totals(sw) == (1, 0, 0)
    listed.start()
    await_totals(sw, (2, 0, 0))


def test_an_engine_that_journalled_part_of_a_message_resumes_there(sw):
    broker = brokers.single(sw)
    stories = corpus.stories(10, dated=False)
    stories[-1]["time"] = int(time.time()) + 2 * 86400
    serve(sw, "--nats", broker.url)
    broker.api("STREAM.INFO.sensewire")
    assert broker.request("sensewire.news.any", lines_of(stories) + "not JSON\n")["seq"] == 1
    await_totals(sw, (10, 0, 1))
    assert status(sw)["future_dates"] == 1 and "message 1: JSON:11" in log_of(sw)
    with Client(sw.dir) as client:
        bookmark = client.ask("hello")["bookmark"]

    engine = serve(sw, "--dir", "partial")
    with Client(sw.cwd / "partial") as client:
        as_first_release = b"SWNATS1\0" + bookmark[8:32] + (4).to_bytes(8, "little")
        client.ask("send", documents=stories[:4], bookmark=as_first_release)
    stop(engine)
    serve(sw, "--dir", "partial", "--nats", broker.url)
    await_totals(sw, (10, 0, 1), "partial")


def test_each_engine_learns_its_topic_from_producers_and_pollers(sw, site):  # noqa: F811
    nats = ["--nats", brokers.single(sw).url]
    site.pages["/feed"] = rss(*map(item, range(3)))
    (sw.cwd / "feeds.txt").write_text(f"{site.url}/feed")
    poller = sw.start(
        "poll",
        "--dir",
        "poller",
        "--feeds",
        "feeds.txt",
        "--topic",
        "sport",
        *nats,
        env={**sw.env, "no_proxy": "*"},
    )
    too_large = {"id": "huge", "text": "word " * 300_000}
    text = lines_of([*corpus.stories(5), too_large]) + "not JSON\n"
    done = sw.run("send", "-", "--topic", "trade", *nats, stdin=text, expect=1)
    assert "acknowledged 5 documents" in done.stdout and "max_payload" in done.stderr
    for topic, expected in (("sport", (3, 0, 0)), ("trade", (5, 0, 2)), (None, (8, 0, 2))):
        serve(sw, "--dir", topic or "all", *nats, *(["--topic", topic] if topic else []))
        await_totals(sw, expected, topic or "all")
    stop(poller)


def test_a_poller_keeps_polling_while_the_broker_is_down(sw, site):  # noqa: F811
    broker = brokers.single(sw)
    broker.kill()
    pages = [rss(item(seed)) for seed in range(2)]  # The first item is there for one poll only.
    site.pages["/feed"] = lambda _: pages.pop() if len(pages) > 1 else pages[0]
    (sw.cwd / "feeds.txt").write_text(f"{site.url}/feed")
    pace = ["--poll-every", 0.05, "--host-gap", 0]
    serve(sw, "--feeds", "feeds.txt", "--nats", broker.url, *pace, env={**sw.env, "no_proxy": "*"})
    wait_for(lambda: len(site.log) > 1)
    broker.start()
    await_totals(sw, (2, 0, 0))


def test_a_stream_that_was_replaced_or_trimmed_is_noticed(sw):
    broker = brokers.single(sw)
    stories = corpus.stories(6)

    def send(*documents):
        for document in documents:
            sw.run("send", "-", "--nats", broker.url, stdin=lines_of([document]))

    engine = serve(sw, "--nats", broker.url)
    send(*stories[:2])
    await_totals(sw, (2, 0, 0))
    stop(engine)
    broker.kill()
    shutil.rmtree(broker.store)
    broker.start()
    send(*stories[1:4])
    engine = serve(sw, "--nats", broker.url)
    await_totals(sw, (4, 1, 0))
    assert "the stream was replaced" in log_of(sw)

    stop(engine)
    send(*stories[4:])
    broker.api("STREAM.PURGE.sensewire", {"keep": 1})
    serve(sw, "--nats", broker.url)
    await_totals(sw, (5, 1, 0))
    assert "dropped messages 4 to 4" in log_of(sw)


def test_tls_and_a_password_are_checked_and_never_shown(sw):
    certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    name = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(f"{certificate} {name}".split(), cwd=sw.cwd, check=True, capture_output=True)
    tls = ["--tls", "--tlscert", sw.cwd / "cert", "--tlskey", sw.cwd / "key"]
    broker = brokers.single(sw, *tls, "--user", "me", "--pass", "hush-right")

    def send(password, expect, host="localhost", **env):
        env["SENSEWIRE_NATS"] = f"tls://me:{password}@{host}:{broker.port}"
        done = sw.run("send", "-", "--timeout", 0.01 if expect else 30, stdin="Hello", env=env, expect=expect)
        assert "hush" not in done.stdout + done.stderr
        return done.stderr

    send("hush-right", 0, SSL_CERT_FILE="cert")
    assert "Authentication" in send("hush-wrong", 1, SSL_CERT_FILE="cert")
    assert "SSL" in send("hush-right", 1)
    assert "SSL" in send("hush-right", 1, host="127.0.0.1", SSL_CERT_FILE="cert")


def test_any_password_works_from_a_file_or_percent_encoded(sw):
    password = 'hush/%41:@#,"\\ é'
    broker = brokers.single(sw, "--user", "me", "--pass", password)
    (sw.cwd / "secret").write_text(f"\ufeff{password}\r\n")
    from_file = ["--nats", broker.url.replace("//", "//me@"), "--nats-password-file", "secret"]
    serve(sw, *from_file)
    encoded = broker.url.replace("//", f"//me:{quote(password, safe='')}@")
    sw.run("send", "-", stdin="Hello", env={"SENSEWIRE_NATS": encoded})
    await_totals(sw, (1, 0, 0))
    (sw.cwd / "secret").write_text("\n")
    assert "one line" in sw.run("send", "-", *from_file, stdin="Hello", expect=2).stderr


def troubles(sw, ongoing=True):
    return [t["message"] for t in status(sw)["troubles"] if (t["part"], t["ongoing"]) == ("broker", ongoing)]


def test_a_dead_broker_is_trouble_until_it_is_back(sw):
    broker = brokers.single(sw)
    serve(sw, "--nats", broker.url)
    broker.api("STREAM.INFO.sensewire-alerts")
    broker.kill()
    assert "NATS" in wait_for(lambda: troubles(sw))[0]
    broker.start()
    wait_for(lambda: not troubles(sw))


def test_settings_that_lose_documents_are_refused(sw):
    broker = brokers.single(sw)
    lossy = {"retention": "interest", "storage": "memory", "max_bytes": 500_000, "max_msgs": 9}
    for name, value in {**lossy, "max_msgs_per_subject": 9, "max_age": 600 * 10**9}.items():
        broker.request("$JS.API.STREAM.DELETE.sensewire")
        broker.add_news_stream(**{name: value})
        done = sw.run("send", "-", "--timeout", 0, "--nats", broker.url, stdin="Hello", expect=2)
        assert name in done.stderr and broker.api("STREAM.INFO.sensewire")["state"]["last_seq"] == 0

    serve(sw, "--nats", broker.url)
    assert "max_age" in wait_for(lambda: troubles(sw))[0]
    for name in ("sensewire", "sensewire-alerts"):
        assert "error" not in broker.edit_stream(name, max_age=30 * DAY_NS)
    broker.kill()  # Or the engine would look again only after ten seconds.
    broker.start()
    sw.run("send", "-", "--nats", broker.url, stdin="Hello")
    await_totals(sw, (1, 0, 0))
    wait_for(lambda: not troubles(sw))


def test_a_full_stream_loses_nothing_that_it_acknowledged(sw):
    broker = brokers.single(sw)
    broker.add_news_stream(max_bytes=40_000, discard="new", max_msg_size=8_000)
    text = lines_of([{"id": "long", "text": "word " * 2_000}, *corpus.stories(200, dated=False)])
    done = sw.run("send", "-", "--timeout", 0.6, "--nats", broker.url, stdin=text, expect=1)
    assert "max_msg_size" in done.stderr and "maximum bytes exceeded" in done.stderr
    acknowledged = int(re.search(r"(\d+) documents were acknowledged", done.stderr)[1])
    serve(sw, "--nats", broker.url)
    await_totals(sw, (acknowledged, 0, 1))


@pytest.mark.parametrize("topic", [[], ["--topic", "ours"]])
def test_every_gap_is_counted_once(sw, topic):
    broker = brokers.single(sw)
    broker.add_news_stream()
    stories = iter(corpus.stories(20))

    def publish(count, subject="ours"):
        return [broker.request(f"sensewire.news.{subject}", next(stories))["seq"] for _ in range(count)]

    def expect(documents, lost):
        engine = serve(sw, "--nats", broker.url, *topic)
        await_totals(sw, (documents, 0, 0))
        wait_for(lambda: status(sw).get("nats_messages_lost") == lost)
        incidents = troubles(sw, ongoing=False)
        stop(engine)
        return incidents

    publish(1)
    publish(2, "theirs")
    read = 1 if topic else 3
    assert expect(read, lost=0) == []
    publish(3)
    broker.api("STREAM.PURGE.sensewire", {"keep": 2})
    assert "dropped messages 4 to 4" in expect(read + 2, lost=1)[0]
    for seq in (6, *publish(4)[1::2]):  # The last one read, one in the middle, and the newest.
        broker.api("STREAM.MSG.DELETE.sensewire", {"seq": seq})
    assert expect(read + 4, lost=3)
    assert expect(read + 4, lost=3) == []


def test_a_stream_fed_by_republish_is_read_by_its_own_numbers(sw):
    broker = brokers.single(sw)
    broker.add_news_stream()
    onward = {"src": "wire.news", "dest": "sensewire.news.wire"}
    broker.api("STREAM.CREATE.wire", {"name": "wire", "subjects": ["wire.*"], "republish": onward})
    stories = corpus.stories(6)
    for sent in (3, 6):
        for story in stories[sent - 3 : sent]:
            broker.request("wire.other", "not republished")
            broker.request("wire.news", story)
        engine = serve(sw, "--nats", broker.url)
        await_totals(sw, (sent, 0, 0))
        assert status(sw)["nats_messages_lost"] == 0 and troubles(sw) + troubles(sw, ongoing=False) == []
        stop(engine)
