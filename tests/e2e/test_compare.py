"""Two groups of outlets, or two dates, side by side; and words that the vocabulary lacks."""

import csv
import io
import random

import corpus
import pytest

NORTH, SOUTH = corpus.SOURCES[:3], corpus.SOURCES[3:]


@pytest.fixture(scope="module")
def documents():
    """Only the north builds with cranes, and calls a bank "greedy". The south has more "comet" than it."""
    rng = random.Random(1)
    stories = corpus.stories(3000, weeks=60)
    for story in stories:
        topic = story["id"].split("-")[0]
        if story["source"] in NORTH:
            story["text"] = story["text"].replace(" bank", " greedy bank")
        else:
            story["text"] += " " + corpus.sentence(rng, topic, "comet") if rng.random() < 0.1 else ""
            story["text"] = story["text"].replace("rane", "ord") if topic == "building" else story["text"]
    music = [story for story in stories if story["id"].startswith("music")]
    for story in music[:12]:
        story["text"] += " " + corpus.sentence(rng, "music", "wall of sound")
    for story in music[:3]:
        story["text"] += " " + corpus.sentence(rng, "music", "sackbut")
    return stories


@pytest.fixture(scope="module")
def model(shared_sw, documents):
    shared_sw.run("learn", corpus.write(shared_sw.cwd / "news.jsonl", documents))
    shared_sw.run("group", "north", *NORTH)
    shared_sw.run("group", "south", *SOUTH)
    return shared_sw


def between_groups(model, word, *options):
    return model.json("compare", word, "--groups", "north, SOUTH", *options)[0]


def test_a_planted_difference_in_rate_is_clear_and_no_other_is(model):
    answer = between_groups(model, "comet", "--since", "2020-03")
    assert answer["rate"]["clear"] and answer["rate"]["p"] == 0.001 and answer["rate"]["low"] > 1.2
    rows = model.json("frequency", "comet", "--by-group", "--since", "2020-03")
    for side, row, sources in zip((answer["before"], answer["after"]), rows, (NORTH, SOUTH)):
        assert all(side[name] == row[name] for name in ("group", "uses", "stories", "tokens", "per_million"))
        assert side["low"] < side["per_million"] < side["high"]
        assert [example["source"] in sources for example in side["examples"]] == [True, True]
    unplanted = [between_groups(model, words[0]) for words in corpus.TOPICS.values()]
    assert sum(answer["rate"]["clear"] for answer in unplanted) <= 3


def test_a_collocate_of_one_side_is_found_and_leads_to_its_sentences(model):
    answer = between_groups(model, "bank")
    assert (answer["before"]["words"], answer["after"]["words"]) == (["greedy"], [])
    (greedy,) = answer["before"]["collocates"]
    behind = model.json("search", "bank", "--group", "north", "--collocate", "greedy", "--all")
    assert (greedy["count"], greedy["other_count"]) == (len(behind), 0)
    assert "more often beside: greedy" in model.run("compare", "bank", "--groups", "north,south").stdout
    rows = list(
        csv.DictReader(io.StringIO(model.run("compare", "bank", "--groups", "north,south", "--csv").stdout))
    )
    assert [float(rows[n]["before"]) for n in (0, -1)] == [answer["before"]["per_million"], len(behind)]


def test_a_sense_of_one_side_is_a_clear_difference_and_a_shared_one_is_not(model):
    senses = {corpus.topic_of(sense["words"]): sense for sense in between_groups(model, "crane")["senses"]}
    machine = senses["building"]
    assert (
        machine["clear"]
        and machine["p"] == 0.001
        and machine["low"] < machine["change"] < machine["high"] < -0.2
    )
    assert machine["before"]["examples"][0]["source"] in NORTH and machine["after"]["share"] < 0.05
    assert [sense["clear"] for sense in between_groups(model, "pitch")["senses"]] == [False, False]


def test_uses_and_collocates_can_be_those_of_one_sense(model):
    uses = model.json("search", "pitch", "--all")
    senses = model.json("senses", "pitch")[0]["senses"]
    for sense in senses:
        own, topic = [use for use in uses if use["sense"] == sense["id"]], corpus.topic_of(sense["words"])
        assert own == model.json("search", "pitch", "--sense", sense["id"], "--all")
        assert len(own) > len(uses) / 3 and {use["url"].split("/")[3] for use in own} == {topic}
        beside = model.json("collocates", sense["id"], "--limit", 5)
        assert {row["word"] for row in beside} <= set(corpus.TOPICS[topic])
        assert beside[0]["count"] == len(
            model.json("search", sense["id"], "--collocate", beside[0]["word"], "--all")
        )
    assert model.json("search", "pitch", "--sense", "none", "--all") == [
        use for use in uses if not use["sense"]
    ]
    for verb in (["search", "pitch"], ["collocates", "pitch"], ["events"]):
        assert senses[0]["id"] in model.run(*verb, "--sense", "pitch#t9", expect=1).stderr


def test_two_dates_are_those_dates_and_no_others_however_few_their_stories(model, documents):
    (answer,) = model.json("compare", "bank", "2021", "2020-01-15", "--source", "post")
    for side, date in ((answer["before"], "2020-01-15"), (answer["after"], "2021")):
        stories = [s for s in documents if s["time"].startswith(date) and s["source"] == "Post"]
        assert side["since"].startswith(date) and side["until"].startswith(date)
        assert (side["all_stories"], side["uses"]) == (
            len(stories),
            sum(s["text"].lower().count("bank") for s in stories),
        )


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["--groups", "north"], "two"),
        (["--groups", "north,north"], "share no source"),
        (["2020", "--groups", "north"], "two"),
        (["2020", "2021", "--since", "2020"], "go with two groups"),
        (["--groups", "north,south", "--source", "Post"], "go with two dates"),
    ],
)
def test_a_comparison_that_makes_no_sense_is_refused(model, words, says):
    assert says in model.run("compare", "bank", *words, expect=2).stderr


def test_a_phrase_outside_the_vocabulary_has_neighbours_from_ten_stories_up(model):
    near = [row["word"] for row in model.json("similar", "Wall of Sound", "--limit", 10)]
    assert set(near) <= {*corpus.TOPICS["music"], "pitch", "wall", "sound"} and len(near) == 10
    shown = model.run("similar", "sackbut").stdout
    assert "Only 3 stories" in shown and shown.lower().count("sackbut") == 3


def test_such_a_phrase_has_senses_a_history_and_tags_and_a_rarer_one_shows_its_uses(model):
    (answer,) = model.json("senses", "wall of sound")
    assert (answer["stories"], corpus.topic_of(answer["senses"][0]["words"])) == (12, "music")
    assert model.json("history", "wall of sound", "--period", "all")[0]["word_uses"] == 12
    assert any(use["sense"] for use in model.json("search", "wall of sound"))
    rare = between_groups(model, "sackbut")
    assert "Only 3 stories" in rare["before"]["note"] and rare["senses"] == []
    assert len(rare["before"]["examples"] + rare["after"]["examples"]) == 3
