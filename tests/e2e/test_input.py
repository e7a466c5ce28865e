"""Archives as people save them, read through `parse`."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import select
import shutil
import subprocess
import tarfile
import zipfile
import zlib
from datetime import datetime
from pathlib import Path

import corpus
import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures" / "formats"
CLEAN = (FIXTURES / "news.jsonl").read_bytes()
NEWS = [json.loads(line) for line in CLEAN.splitlines()]


def json_lines(documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


def table(separator=",", above="", spell=None, rename=str):
    out = io.StringIO(newline="")
    out.write(above)
    writer = csv.writer(out, delimiter=separator)
    writer.writerow(map(rename, NEWS[0]))
    for document in NEWS:
        time = datetime.fromisoformat(document["time"])
        writer.writerow({**document, "time": spell(time) if spell else document["time"]}.values())
        writer.writerow([""] * len(document))
    return out.getvalue()


def zstd_frame(data):
    """One block, stored as it is."""
    return b"\x28\xb5\x2f\xfd\x00\x50" + (len(data) << 3 | 1).to_bytes(3, "little") + data


def tar_of(name, data):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as bundle:
        entry = tarfile.TarInfo(name)
        entry.size = len(data)
        bundle.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def zip_of(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, data in members.items():
            bundle.writestr(name, data)
    return out.getvalue()


SAVED = {
    "crlf and mark": b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n"),
    "utf-16 lines": CLEAN.decode().encode("utf-16"),
    "indented array": json.dumps(NEWS, indent=2).encode(),
    "csv": table().encode(),
    "european csv": table(";", "Export;;\r\n\r\n", lambda t: f"{t:%d.%m.%Y %H:%M}", str.upper).encode(
        "utf-8-sig"
    ),
    "unicode tsv": table("\t", spell=lambda t: f"{t:%m/%d/%Y %I:%M %p}", rename=str.title).encode("utf-16"),
    "epoch csv": table(spell=lambda t: int(t.timestamp() * 1000)).encode(),
    "gzip in two members": gzip.compress(CLEAN[:100]) + gzip.compress(CLEAN[100:]),
    "xz": lzma.compress(CLEAN),
    "zstd": zstd_frame(CLEAN),
    "bzip2": bz2.compress(CLEAN),
    "tar.gz": gzip.compress(tar_of("./a/news.jsonl", CLEAN)),
    "zip": zip_of({"news.csv": table(), "__MACOSX/._news.csv": b"\0\0", "photo.jpg": b"\0\0"}),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_saved_form_equals_the_clean_file(sw, form):
    (sw.cwd / "saved").write_bytes(SAVED[form])
    assert sw.json("parse", "saved") == NEWS


def test_options_settle_what_a_file_leaves_open(sw):
    (sw.cwd / "a.csv").write_bytes("Wann;Meldung\n03/04/2021;café\n".encode("cp1252"))
    words = ["parse", "a.csv"]
    for named, option in [
        ("--field", ["--field", "text=Meldung", "--field", "time=Wann"]),
        ("--encoding", ["--encoding", "windows-1252"]),
        ("--date-order", ["--date-order", "dmy"]),
    ]:
        refused = sw.run(*words, expect=1)
        assert named in refused.stderr and refused.stdout == ""
        words += option
    [document] = sw.json(*words)
    assert (document["time"], document["text"]) == ("2021-04-03T00:00:00Z", "café")


@pytest.mark.parametrize("option", [("--field", "body"), ("--field", "x=y"), ("--encoding", "nonesuch")])
def test_a_wrong_option_is_wrong_usage(sw, option):
    assert option[1] in sw.run("parse", "-", *option, expect=2).stderr


def test_a_page_gives_its_article(sw):
    [page] = sw.json("parse", FIXTURES / "page.html")
    assert [page[key] for key in ("time", "source", "url", "title")] == list(NEWS[0].values())[1:5]
    assert page["text"].split("\n") == [
        "Two new cranes, each 80 metres tall, arrived on Thursday after six weeks at sea.",
        "The port’s manager met them at the café and said that work starts soon.",
        "Next steps",
        "Drivers will train on them until the end of the summer.",
    ]


def test_a_saved_feed_gives_its_items_and_their_tokens(sw):
    first, second = sw.json("parse", "--tokens", FIXTURES / "news.rss")
    assert [first[key] for key in ("id", "time", "source", "url", "title")] == list(NEWS[2].values())[:5]
    assert first["text"] == "The match was called off.\nFans went to the café."
    assert second["tokens"][-3:] == ["end", "start", "here"]


def warc_record(kind, url, block):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2021-05-06T07:08:09Z\r\nWARC-Target-URI: {url}\r\n"
    return gzip.compress(f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n")


def test_a_crawl_gives_its_pages(sw):
    ok = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=iso-8859-1\r\n"
    packed = gzip.compress(b"<p>In chunks")
    chunks = b"Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (
        len(packed),
        packed,
    )
    records = [
        warc_record("request", "https://www.a.example/story/", b"GET /story/ HTTP/1.1\r\n\r\n"),
        warc_record("response", "https://www.a.example/story/", ok + b"\r\n<p>Caf\xe9"),
        warc_record("response", "https://a.example/gone", b"HTTP/1.1 404 Not Found\r\n\r\n<p>Gone"),
        warc_record(
            "response", "https://a.example/a.png", b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\n\0"
        ),
        warc_record("response", "https://b.example/", ok + chunks),
    ]
    (sw.cwd / "crawl.warc.gz").write_bytes(b"".join(records))
    assert [(d["time"], d["source"], d["url"], d["text"]) for d in sw.json("parse", "crawl.warc.gz")] == [
        ("2021-05-06T07:08:09Z", "a.example", "https://www.a.example/story/", "Café"),
        ("2021-05-06T07:08:09Z", "b.example", "https://b.example/", "In chunks"),
    ]


def test_a_folder_is_read_in_natural_order_without_its_clutter(sw):
    folder = sw.cwd / "old"
    (folder / "sub").mkdir(parents=True)
    for name, data in {
        "10.txt": "Ten",
        "9.txt": "Nine\nlines",
        ".DS_Store": "x",
        "a.css": "x",
        "b.pdf": "%PDF-1",
    }.items():
        (folder / name).write_text(data)
    shutil.copy(FIXTURES / "news.jsonl", folder / "sub")
    (folder / "sub" / "loop").symlink_to(folder)
    done = sw.run("parse", "--json", "old", expect=1)
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == ["Nine\nlines", "Ten"] + [
        d["text"] for d in NEWS
    ]
    assert "old/b.pdf: PDF" in done.stderr


def notices(done):
    return [line for line in done.stderr.splitlines() if line.startswith("sensewire: ")]


def feed_with(element):
    return f"<rss><channel>{f'<item><title>Rain</title>{element}</item>' * 2}</channel></rss>"


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ('{"text": "Rain", "filed": "2021-03-04"}\n' * 2, "filed"),
        ('{"text": "Rain", "words": 1984, "run_time": 1614871800}\n' * 2, "run_time"),
        ('{"text": "Rain", "scraped_at": "2022-01-01", "aired_at": "2021-03-04"}\n', "aired_at"),
        ("Erschienen,Title,Text\n14.03.2021,Wet,Rain\n15.03.2021,Dry,Sun\n", "Erschienen"),
        (feed_with("<aired>2021-03-04</aired>"), "aired"),
        (feed_with("<pubDate>last Tuesday</pubDate>"), "last Tuesday"),
    ],
)
def test_a_date_that_is_passed_over_is_told_of_once(sw, saved, named):
    for name in "ab":
        (sw.cwd / name).write_text(saved)
    for verb in ("parse", "learn"):
        [message] = notices(sw.run(verb, "a", "b"))
        assert message.startswith("sensewire: a:") and f'"{named}"' in message and "--field time=" in message


@pytest.mark.parametrize(
    "record", [{"words": 1984, "score": 1614871800.5}, {"crawled": "2021-03-04", "date": None}]
)
def test_a_plainly_undated_document_gets_no_message(sw, record):
    assert notices(sw.run("parse", "-", stdin=json.dumps({"text": "Rain", **record}))) == []


def test_learn_makes_nothing_of_a_mistaken_path(sw):
    (sw.cwd / "old").mkdir()
    shutil.copy(FIXTURES / "news.jsonl", sw.cwd / "old")
    assert "--dir" in sw.run("learn", "--dir", "old", "./old/", expect=2).stderr
    assert "nwes.jsonl" in sw.run("learn", "old/nwes.jsonl", expect=1).stderr
    assert sorted(path.name for path in sw.cwd.rglob("*")) == ["news.jsonl", "old"]


def test_data_folders_among_the_text_are_passed_over(sw):
    shutil.copy(FIXTURES / "news.jsonl", sw.cwd)
    sw.run("learn", ".")
    sw.run("backup", "copy")
    assert sw.json("parse", ".") == NEWS
    assert "holds no documents" in sw.run("parse", "copy", expect=1).stderr


def test_learn_accounts_for_every_document(sw):
    english = "The council voted on Tuesday to close the old bridge while the river is high.\n"
    german = "Der Stadtrat hat am Dienstag beschlossen, die alte Brücke wegen des Hochwassers zu sperren.\n"
    told = sw.run("learn", "--language", "en", "-", stdin=english * 3 + german).stdout
    assert "Learned 1 document (" in told and "2 duplicates and 1 in another language." in told


def test_learn_and_parse_end_with_an_account(sw):
    rows = [
        "2021-03-04,Rain fell",
        "2020-01-02,Sun shone",
        ",Fog lay",
        "2202-01-01,Hail",
        "2021-01-01,NaN",
        "soon,Snow",
    ]
    (sw.cwd / "a.csv").write_text("\n".join(["Date of Publication,story_body", *rows]))
    account = [
        "Read 4 documents (CSV) from 2020-01-02 to 2021-03-04: 1 undated, 1 dated in the future. "
        "Left out 1 empty and 1 refused.",
        "Fields: text from story_body; time from Date of Publication.",
    ]
    assert sw.run("parse", "a.csv", expect=1).stderr.splitlines()[-3:-1] == account
    assert sw.run("learn", "a.csv", expect=1).stdout.splitlines()[-2:] == account


def test_a_missing_file_stops_before_anything_is_read(sw):
    done = sw.run("parse", FIXTURES / "news.jsonl", "absent.csv", expect=1)
    assert done.stdout == "" and "absent.csv" in done.stderr


def test_any_arrangement_of_an_archive_sorts_the_same(sw):
    documents = [
        {"time": f"2021-03-{1 + n // 20:02}", "source": "ab"[n % 2], "text": f"story {n}"} for n in range(200)
    ]
    (sw.cwd / "sorted").write_text(json_lines(documents))
    (sw.cwd / "shuffled").write_text(json_lines(random.Random(1).sample(documents, 200)))
    (sw.cwd / "a").write_text(json_lines(documents[::2]))
    (sw.cwd / "b").write_text(json_lines(documents[1::2]))
    expected = sw.json("parse", "--sorted", "sorted")
    assert [d["time"][:10] for d in expected] == [d["time"] for d in documents]
    assert sw.json("parse", "--sorted", "shuffled") == expected
    assert sw.json("parse", "--sorted", "b", "a") == expected
    assert sw.json("parse", "--sorted", "-", stdin=json_lines(documents[::-1])) == expected


def test_a_live_pipe_flows_before_it_ends(sw):
    feeds = {b'{"time": "2021-03-04", "text": "%s"}\n': None, b"%s\n": None}
    for form in feeds:
        feeds[form] = sw.start(
            "parse", "--sorted", "--json", "-", stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
    for word in (b"first", b"second"):
        for form, process in feeds.items():
            process.stdin.write(form % word)
        for process in feeds.values():
            assert select.select([process.stdout], [], [], 30)[0]
            assert json.loads(process.stdout.readline())["text"] == word.decode()


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_a_cut_file_keeps_only_whole_documents(sw, compress):
    numbers = random.Random(1)
    lines = [f"line {numbers.random()} ends" for _ in range(12000)]
    (sw.cwd / "cut").write_bytes(compress("\n".join(lines).encode())[:-5000])
    done = sw.run("parse", "--json", "cut", expect=1)
    texts = [json.loads(line)["text"] for line in done.stdout.splitlines()]
    assert len(texts) > 5000 and texts == lines[: len(texts)]
    assert "cut: the packed data is damaged or cut short" in done.stderr


def test_a_wrong_checksum_is_reported(sw):
    (sw.cwd / "a.gz").write_bytes(gzip.compress(CLEAN, compresslevel=0).replace(b"quay", b"quax"))
    assert "damaged" in sw.run("parse", "a.gz", expect=1).stderr


@pytest.mark.parametrize(
    ("around", "size", "cause"),
    [('{"text": "%s"}', 17, "the limit is 16777216"), ('{"text": "a", "x": "%s"}', 33, "limit of 32 MiB")],
)
def test_an_oversized_line_is_refused_and_the_next_is_read(sw, around, size, cause):
    done = sw.run(
        "parse", "--json", "-", stdin=around % ("x" * (size << 20)) + '\n{"text": "next"}\n', expect=1
    )
    assert "stdin:1: " in done.stderr and cause in done.stderr
    assert json.loads(done.stdout)["text"] == "next"


def test_a_file_that_unpacks_without_end_is_refused(sw):
    block = gzip.compress(b"x" * (8 << 20))
    (sw.cwd / "big.gz").write_bytes(gzip.compress(gzip.compress(b'{"text": "') + block * 1000))
    assert "unpacks past the limit" in sw.run("parse", "big.gz", expect=1).stderr


def test_other_office_files_say_how_to_save_them(sw):
    (sw.cwd / "a.pptx").write_bytes(zip_of({"[Content_Types].xml": "<Types/>"}))
    assert "save it as DOCX" in sw.run("parse", "a.pptx", expect=1).stderr


def test_text_cannot_drive_the_terminal(sw):
    done = sw.run(
        "parse", "-", stdin=json_lines([{"text": "a\x1b[2Jb"}, {"text": "c", "time": "\x1b[2J"}]), expect=1
    )
    assert "a [2Jb" in done.stdout and "\x1b" not in done.stdout + done.stderr


def test_learning_depends_neither_on_arrangement_nor_on_sittings(sw):
    documents = [{**story, "time": story["time"][:10]} for story in corpus.stories(300, 2, 1)]
    cut = next(n for n, story in enumerate(documents) if story["time"] > documents[150]["time"])
    files = {"all": documents, "reversed": documents[::-1], "early": documents[:cut], "late": documents[cut:]}
    for name, part in files.items():
        (sw.cwd / name).write_text(json_lines(part))

    def vectors(folder, *sittings):
        for names in sittings:
            sw.run("learn", "--dir", folder, *names)
        return zlib.crc32(sw.run("export", "--dir", folder).stdout.encode())

    assert vectors("a", ["all"]) == vectors("b", ["reversed"])
    assert vectors("c", ["early", "late"]) == vectors("d", ["early"], ["late"])
