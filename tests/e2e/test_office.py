"""Word and Excel files, and the compressions that need a library of their own."""

import json
import subprocess
import zipfile
import zlib
from datetime import datetime, time

import openpyxl
import pandas
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from test_input import CLEAN, NEWS, notices, warc_record, zip_of


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def docx(*paragraphs):
    body = "".join(f"<w:p>{inside if inside.startswith('<') else run(inside)}</w:p>" for inside in paragraphs)
    xml = f'<w:document xmlns:w="urn:w" xmlns:mc="urn:mc"><w:body>{body}</w:body></w:document>'
    return zip_of({"word/header1.xml": "<hdr>Page 1</hdr>", "word/document.xml": xml})


def test_a_word_file_gives_its_text_with_changes_accepted(sw):
    box = f"<w:p>{run('Boxed')}</w:p>"
    changed = [
        run("The ri") + run("ver "),
        "<w:del><w:r><w:delText>fell</w:delText></w:r></w:del>",
        f"<w:ins>{run('rose.')}</w:ins>",
        "<w:r><w:instrText>PAGE</w:instrText></w:r>",
    ]
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    (sw.cwd / "2021-03-04 flood.docx").write_bytes(docx("".join(changed), twice, "Q&amp;A"))
    [document] = sw.json("parse", "2021-03-04 flood.docx")
    assert (document["time"][:10], document["text"]) == ("2021-03-04", "The river rose.\nBoxed\nQ&A")


def test_a_zip_of_nexis_files_gives_their_stories(sw):
    def story(n):
        head = [f"Flood {n}", "The Courier", f"March {n}, 2021 9:30 AM GMT", "Length: 3 words"]
        return docx(*head, "Body", "The river rose.", "Load-Date: May 1, 2021", "End of Document")

    (sw.cwd / "Files (2).ZIP").write_bytes(zip_of({f"Flood {n}.DOCX": story(n) for n in (4, 5)}))
    assert [(d["time"], d["source"], d["title"], d["text"]) for d in sw.json("parse", "Files (2).ZIP")] == [
        (f"2021-03-0{n}T09:30:00Z", "The Courier", f"Flood {n}", "The river rose.") for n in (4, 5)
    ]


@pytest.mark.parametrize("from_1904", [False, True])
def test_a_workbook_gives_the_rows_of_its_tables(sw, from_1904):
    book = openpyxl.Workbook()
    if from_1904:
        book.epoch = CALENDAR_MAC_1904
    book.active.append(["Collected in spring"])
    sheet = book.create_sheet()
    for row in [
        ["Our stories"],
        [],
        [None, "Text", "Date", "Time", "Title"],
        [None, 'One, "two"\nthree', datetime(1912, 4, 15), time(9, 30), "#N/A"],
        [None, "Four"],
        [None, "Five", "soon"],
    ]:
        sheet.append(row)
    book.save(sw.cwd / "a.xlsx")
    done = sw.run("parse", "--json", "a.xlsx", expect=1)
    assert [(d["time"], d["title"], d["text"]) for d in map(json.loads, done.stdout.splitlines())] == [
        ("1912-04-15T09:30:00Z", "", 'One, "two"\nthree'),
        (None, "", "Four"),
    ]
    assert 'a.xlsx/sheet2:6: "soon"' in done.stderr and "passed over sheet1" in done.stderr


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records", "xlsx"])
def test_what_pandas_writes_equals_the_clean_file(sw, orient):
    frame = pandas.DataFrame(NEWS)
    frame["time"] = pandas.to_datetime(frame["time"]).dt.tz_localize(None)
    if orient == "xlsx":
        frame.to_excel(sw.cwd / "saved.xlsx")
    else:
        frame.to_json(sw.cwd / f"saved.{orient}", orient=orient)
    assert sw.json("parse", f"saved.{orient}") == NEWS


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("<document><p><t>cut", "damaged"),
        ('<!DOCTYPE d [<!ENTITY e "x">]><document><p><t>&e;</t></p></document>', "DTD"),
        ("<document><p>" + "<r/>" * 300_000 + "</p></document>", "past the limit"),
    ],
    ids=["cut", "entities", "huge"],
)
def test_a_faulty_word_file_is_refused(sw, xml, cause):
    (sw.cwd / "a.docx").write_bytes(zip_of({"word/document.xml": xml}))
    done = sw.run("parse", "a.docx", expect=1)
    assert cause in done.stderr and done.stdout == ""


def test_a_workbook_cannot_multiply_its_texts_past_the_limit(sw):
    with zipfile.ZipFile(sw.cwd / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * (4 << 20)}</t></si></sst>")
        book.writestr("xl/worksheets/sheet1.xml", "<s>" + '<row><c t="s"><v>0</v></c></row>' * 9999 + "</s>")
    assert "unpacks past the limit" in sw.run("parse", "a.xlsx", expect=1).stderr


def test_parquet_is_refused_with_the_line_that_sends_it(sw):
    (sw.cwd / "a.parquet").write_bytes(b"PAR1\x15\x04")
    assert "send(pandas.read_parquet(" in sw.run("parse", "a.parquet", expect=1).stderr


def test_zstd_may_have_a_long_window(sw):
    packed = subprocess.run(["zstd", "--long=31"], input=CLEAN, capture_output=True, check=True).stdout
    (sw.cwd / "a.zst").write_bytes(packed * 2)
    assert sw.json("parse", "a.zst") == NEWS * 2
    (sw.cwd / "cut.zst").write_bytes(packed[:-9])
    assert "cut short" in sw.run("parse", "cut.zst", expect=1).stderr


def stored_brotli(data):
    """One block, stored as it is (RFC 7932, 9.2)."""
    return ((len(data) - 1) << 4 | 1 << 20).to_bytes(3, "little") + data + b"\x03"


def test_a_crawl_may_hold_brotli_and_deflate(sw):
    page = "<p>Café au lait".encode()
    bodies = [
        ("br", stored_brotli(page)),
        ("deflate", zlib.compress(page)),
        ("deflate", zlib.compress(page)[2:-4]),
    ]
    bodies += [("br", page), ("deflate", page)]  # The crawler has decoded these.
    head = "HTTP/1.1 200 OK\r\nContent-Encoding: {}\r\n\r\n"
    records = [
        warc_record("response", "https://a.example/", head.format(name).encode() + body)
        for name, body in bodies
    ]
    (sw.cwd / "a.warc.gz").write_bytes(b"".join(records))
    assert notices(sw.run("parse", "a.warc.gz")) == []
    assert [d["text"] for d in sw.json("parse", "a.warc.gz")] == ["Café au lait"] * len(bodies)


def test_the_order_of_dates_may_be_a_setting(sw):
    (sw.cwd / "settings").write_text("date-order = dmy\n")
    [document] = sw.json("parse", "--config", "settings", "-", stdin="date,text\n03/04/2021,Rain\n")
    assert document["time"] == "2021-04-03T00:00:00Z"
