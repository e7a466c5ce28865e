#!/usr/bin/env python3
"""Times each reader on an export of 500 stories and on one of 5,000, to show that both costs stay linear.

Usage: bench/readers.py CORPUS.jsonl
"""

import argparse
import itertools
import json
import re
import subprocess
import tempfile
import textwrap
import zipfile
from collections.abc import Callable
from html import escape
from pathlib import Path

import pandas
from processes import PROGRAM

Story = dict[str, str]
Writer = Callable[[Path, list[Story]], object]


def joined(write: Callable[[int, Story], str], before: str = "", after: str = "") -> Writer:
    return lambda path, stories: path.write_text(
        before + "".join(itertools.starmap(write, enumerate(stories, 1))) + after
    )


def paragraphs(text: str, form: str = "<p>{}</p>") -> str:
    return "".join(form.format(escape(line)) for line in text.split("\n"))


def nexis_uni(path: Path, stories: list[Story]) -> None:
    form = "{title}\n{source}\n{time}\nLength: 9 words\nBody\n{text}\nLoad-Date: {time}\nEnd of Document"
    body = "".join(paragraphs(form.format(**story), "<p><r><t>{}</t></r></p>") for story in stories)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", f"<document>{body}</document>")


def lexisnexis(n: int, s: Story) -> str:
    text = "\n\n".join(textwrap.fill(line, 78) for line in s["text"].split("\n"))
    parts = [f"{n} of 5000 DOCUMENTS", s["source"], s["time"], s["title"], "LENGTH: 9 words", text, ""]
    return "\n\n".join(parts)


def factiva(n: int, s: Story) -> str:
    return paragraphs(
        "HD\n{title}\nPD\n{time}\nSN\n{source}\nLP\n{text}\nAN\n".format(**s) + f"Document NEWS{n:021}"
    )


def proquest(_: int, s: Story) -> str:
    return "_" * 60 + "\n\n{title}\n\nFull text: {text}\n\nPublication date: {time}\n\n".format(**s)


def nitf(_: int, s: Story) -> str:
    return (
        f"<nitf><hl1>{escape(s['title'])}</hl1><body.content>{paragraphs(s['text'])}</body.content></nitf>\n"
    )


def vertical(_: int, s: Story) -> str:
    return "<doc>\n" + "".join(f"{word}\tX\t{word}\n" for word in s["text"].split()) + "</doc>\n"


WRITERS: dict[str, Writer] = {
    "Nexis Uni, DOCX": nexis_uni,
    "LexisNexis, text": joined(lexisnexis),
    "Factiva, HTML": joined(factiva, "<html>", "</html>"),
    "ProQuest, text": joined(proquest),
    "NITF": joined(nitf),
    "Vertical": joined(vertical),
    "XLSX": lambda path, stories: pandas.DataFrame(stories).to_excel(path, engine="openpyxl"),
    "pandas' JSON": lambda path, stories: pandas.DataFrame(stories).to_json(path),
}


def measure(path: Path, count: int) -> str:
    command = ["/usr/bin/time", "-f", "%U %S %M", str(PROGRAM), "parse", "--json", str(path)]
    told = subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True
    ).stderr
    if f"Read {count} documents" not in told:
        raise SystemExit(told)
    user, system, kilobytes = map(float, told.split()[-3:])
    return f"{user + system:.2f} s, {kilobytes / 1000:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    with parser.parse_args().corpus.open() as lines:
        records = map(json.loads, itertools.islice(lines, 5000))
        fields = ("time", "source", "title", "text")
        stories = [
            {name: re.sub("[\0-\t\v-\x1f]", " ", record[name]) for name in fields} for record in records
        ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export.xlsx"  # pandas wants this name, and no reader goes by it.
        for name, write in WRITERS.items():
            costs = []
            for count in (500, 5000):
                write(path, stories[:count])
                costs.append(measure(path, count))
            print(f"| {name} | {' | '.join(costs)} |")


if __name__ == "__main__":
    main()
