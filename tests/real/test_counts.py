"""Counts on real news equal those of a plain scan."""

import json
import re

import plain_scan
import pytest


@pytest.mark.parametrize("corpus", ["nyt", "allsides"])
def test_random_queries_equal_a_scan_of_the_tokens(request, corpus):
    part = request.getfixturevalue(corpus)
    stories = plain_scan.read_stories(part.text)
    for question in plain_scan.random_questions(stories, 25, seed=1):
        assert plain_scan.counted(part.sw.dir, question) == plain_scan.scan(stories, question), question


def test_a_month_has_the_stories_that_a_search_of_the_file_finds_whatever_the_span(nyt):
    stories = [json.loads(line) for line in nyt.text.open(encoding="utf-8") if '"time": "2020-03' in line]
    expected = sum(bool(re.search(r"\bcoronavirus\b", f"{s['title']} {s['text']}", re.I)) for s in stories)
    assert expected > 1000
    for span in (["--since", "2020-03", "--until", "2020-03"], ["--since", "2020"], []):
        rows = nyt.sw.json("frequency", "coronavirus", "--period", "month", *span)
        assert [row["stories"] for row in rows if row["time"].startswith("2020-03")] == [expected]


def test_every_use_of_a_phrase_is_cited_as_it_was_typed(allsides):
    stories = [json.loads(line) for line in allsides.text.open(encoding="utf-8")]
    uses = allsides.sw.json("search", "deep state", "--all")
    typed = [
        (s["time"], m)
        for s in stories
        for m in re.findall(r"(?i)\bdeep[ -]state\b", f"{s['title']}\n{s['text']}")
    ]
    assert len(uses) >= len(typed) > 20 and uses[0]["time"] == typed[0][0]
    cited = [(use["time"], use["text"][use["start"] : use["end"]]) for use in uses]
    assert all(re.fullmatch(r"(?i)deep\W+state(['’]s)?", match) for _, match in cited)
    assert set(typed) <= {(time, match[: len("deep state")]) for time, match in cited}


def test_a_real_grouping_parts_the_outlets(allsides, data):
    groups = allsides.sw.json("group", data / "eval" / "allsides-groups.tsv")
    assert sorted(group["name"] for group in groups) == ["center", "left", "right"]
    rates = {
        r["group"]: r["per_million"] for r in allsides.sw.json("frequency", "illegal alien*", "--by-group")
    }
    assert rates["right"] > 3 * rates["left"]
