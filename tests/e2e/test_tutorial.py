"""The commands of docs/tutorial.md, run on a generated Nexis export with the page's term planted in it."""

import csv
import re
import subprocess
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import corpus
from conftest import ROOT
from test_office import docx, zip_of

TERM = "social distancing"
EARLIER = timedelta(weeks=17)  # So that week 25, when the term is coined, begins on 2 March 2020.


def date_of(story: dict[str, str]) -> datetime:
    return datetime.fromisoformat(story["time"][:10]) - EARLIER


def nexis_file(story: dict[str, str]) -> Any:
    head = [story["title"], story["source"], f"{date_of(story):%B %-d, %Y %A}", "Length: 80 words"]
    return docx(*head, "Body", story["text"], "Load-Date: May 1, 2021", "End of Document")


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def test_the_tutorial_leads_from_an_export_to_a_true_finding(sw):
    stories = corpus.coin(corpus.stories(2400, weeks=36), TERM, "medicine", 25)
    (sw.cwd / "nexis").mkdir()
    for start in range(0, len(stories), 500):
        files = {f"{story['id']}.DOCX": nexis_file(story) for story in stories[start : start + 500]}
        (sw.cwd / "nexis" / f"Files ({start}).ZIP").write_bytes(zip_of(files))

    env = {**sw.env, "PATH": f"{Path(sw.program).parent}:{sw.env['PATH']}"}
    steps = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)
    shown = []
    for step in steps:
        done = subprocess.run(["bash", "-ec", step], cwd=sw.cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, step + done.stderr
        shown.append(done.stdout + done.stderr)

    uses = [story for story in stories if TERM in story["text"]]
    learning, trends, reading, comparison, _ = shown
    assert f"Read {len(stories)} documents (Nexis Uni)" in learning
    assert trends.startswith(TERM)
    assert f"{len(uses)} uses in {len(uses)} stories" in reading
    assert "no clear difference" in comparison
    assert sorted(
        (row["time"][:10], row["source"], row["title"]) for row in rows(sw.cwd / "uses.csv")
    ) == sorted((f"{date_of(story):%F}", story["source"], story["title"]) for story in uses)
    months = {row["time"][:7]: int(row["uses"]) for row in rows(sw.cwd / "months.csv")}
    assert (months["2020-02"], months["2020-04"]) == (0, sum(date_of(story).month == 4 for story in uses))
    assert [row["term"] for row in rows(sw.cwd / "terms.csv")] == [TERM]
    assert sw.json("frequency", TERM, "--dir", "as-cited") == sw.json("frequency", TERM)
