"""The verbs that ask about a model, on text with planted senses."""

import csv
import io
import json
import os
import pty
import random
import subprocess

import corpus
import pytest

HOSTILE_SOURCE = "=cmd|\x1b[31m"


@pytest.fixture(scope="module")
def documents():
    """The crane is only a bird for 13 weeks, and then a machine too, at first only in the Herald."""
    stories = corpus.stories(count=5000)
    for story in stories:
        week = week_of(story["time"])
        if story["id"].startswith("building") and (week < 13 or (week < 16 and story["source"] != "Herald")):
            story["text"] = story["text"].replace("crane", "winch").replace("Crane", "Winch")
        if story["id"].startswith("music"):
            story["source"] = HOSTILE_SOURCE
            story["text"] = story["text"].replace(" pitch", " été \x1b[2J pitch")
    return stories


@pytest.fixture(scope="module")
def model(shared_sw, documents):
    shared_sw.run("learn", corpus.write(shared_sw.cwd / "news.jsonl", documents))
    return shared_sw


def week_of(time):
    return (corpus.datetime.fromisoformat(time) - corpus.START).days // 7


def by_topic(senses):
    return {corpus.topic_of(sense["words"]): sense for sense in senses}


def ids_of(model, word):
    return {topic: sense["id"] for topic, sense in by_topic(model.json("senses", word)[0]["senses"]).items()}


def test_senses_come_with_shares_and_sentences_as_typed(model, documents):
    (answer,) = model.json("senses", "Bank")
    stories = {story["url"]: story for story in documents}
    with_word = [story for story in documents if "bank" in story["text"].lower()]
    assert (answer["word"], answer["evidence"], answer["sources"]) == ("bank", "enough", 6)
    assert answer["stories"] == len(with_word)
    assert answer["uses"] == sum(story["text"].lower().count("bank") for story in with_word)
    assert sorted(corpus.topic_of(sense["words"]) for sense in answer["senses"]) == ["money", "river"]
    for topic, sense in by_topic(answer["senses"]).items():
        truth = sum(story["id"].startswith(topic) for story in with_word) / len(with_word)
        assert sense["low"] < truth < sense["high"] < sense["low"] + 0.15
        assert (
            sense["id"].startswith("bank#")
            and sense["atom"]
            and sense["weight"] > 0
            and len(sense["words"]) >= 10
        )
        assert len({example["url"] for example in sense["examples"]}) == 3
        for example in sense["examples"]:
            story = stories[example["url"]]
            assert story["id"].startswith(topic) and example["text"] in story["text"]
            assert (example["time"], example["source"]) == (story["time"], story["source"])


def test_an_example_marks_its_word_in_characters(model):
    examples = by_topic(model.json("senses", "pitch", "--examples", 10)[0]["senses"])["music"]["examples"]
    assert any("été" in example["text"] for example in examples)
    assert {example["text"][example["start"] : example["end"]].lower() for example in examples} == {"pitch"}


def test_senses_at_a_date_use_no_later_text(model):
    (early,) = model.json("senses", "crane", "--until", "2020-03-11", "--examples", 50)
    assert list(by_topic(early["senses"])) == ["birds"] and list(by_topic(early["absent"])) == ["building"]
    assert max(example["time"] for example in early["senses"][0]["examples"]) <= "2020-03-11T23:59:59Z"
    assert set(by_topic(model.json("senses", "crane", "--at", "2020-06")[0]["senses"])) == {
        "birds",
        "building",
    }


def test_too_little_evidence_is_said(model):
    (before,) = model.json("senses", "crane", "--at", "1999")
    assert before["evidence"] == "none" and before["senses"] == [] and "2020-01-07" in before["note"]
    assert "Too little evidence" in model.run("senses", "crane", "--at", "2020-01-08").stdout


def test_history_follows_a_planted_change(model, documents):
    machine = ids_of(model, "crane")["building"]
    points = [point for point in model.json("history", "crane") if point["sense"] == machine]
    assert [week_of(point["time"]) for point in points] == list(range(26))
    for point in points:
        week = [
            s
            for s in documents
            if week_of(s["time"]) == week_of(point["time"]) and "crane" in s["text"].lower()
        ]
        planted = [story for story in week if story["id"].startswith("building")]
        assert (point["word_stories"], point["stories"]) == (len(week), len(planted))
        assert point["sources"] == len({story["source"] for story in planted})
        assert point["low"] <= point["share"] <= point["high"]
        assert point["share"] == pytest.approx(len(planted) / len(week), abs=1e-3)


def test_history_groups_limits_and_splits(model):
    months = model.json("history", "crane", "--period", "month", "--since", "2020-02", "--until", "2020-03")
    assert sorted({point["time"][:10] for point in months}) == ["2020-02-01", "2020-03-01"]
    spring = (
        "history",
        "crane",
        "--by-source",
        "--period",
        "all",
        "--since",
        "2020-04-06",
        "--until",
        "2020-04-26",
    )
    machine = ids_of(model, "crane")["building"]
    assert {p["source"] for p in model.json(*spring) if p["sense"] == machine and p["share"] > 0} == {
        "Herald"
    }
    assert {point["source"] for point in model.json("history", "crane", "--source", "post")} == {"Post"}


def test_the_chart_shows_who_used_a_sense_first(model, documents):
    first = next(s for s in documents if s["id"].startswith("building") and "crane" in s["text"].lower())
    chart = model.run("history", "crane").stdout
    assert f"{first['time'][:10]}  Herald  {first['url']}" in chart
    assert chart.count("%") == 3 * 26


def test_history_as_csv_matches_json_and_keeps_text_as_text(model):
    words = ("history", "pitch", "--by-source", "--period", "quarter")
    rows = list(csv.DictReader(io.StringIO(model.run(*words, "--csv").stdout)))
    assert [float(row["share"]) for row in rows] == [point["share"] for point in model.json(*words)]
    assert "'=cmd| [31m" in {row["source"] for row in rows}


def test_compare_shows_the_change_with_sentences_from_each_side(model):
    (answer,) = model.json("compare", "crane", "2020-02", "2020-06")
    risen = answer["senses"][0]
    assert corpus.topic_of(risen["words"]) == "building"
    assert risen["clear"] and risen["before"]["share"] == 0 and risen["change"] > 0.3
    assert risen["before"]["examples"] == [] and risen["after"]["examples"][0]["time"] > "2020-05"
    assert model.json("compare", "crane", "2020-06", "2020-02") == [answer]
    assert not any(
        sense["clear"] for sense in model.json("compare", "bank", "2020-02", "2020-06")[0]["senses"]
    )
    assert "rose" in model.run("compare", "crane", "2020-02", "2020-06").stdout


def test_tag_keeps_its_output_aligned_with_its_input(model):
    rng = random.Random(1)
    ids = ids_of(model, "bank")
    river, money = (
        {"word": "bank", "text": corpus.sentence(rng, t, "bank"), "id": t} for t in ("river", "money")
    )
    lines = [
        json.dumps(river),
        "{not json",
        "",
        '{"word": "bank"}',
        '{"word": "qqq", "text": "Qqq."}',
        json.dumps(money),
    ]
    answers = model.json("tag", stdin="\ufeff" + "\r\n".join([*lines, "", " ", ""]), expect=1)
    assert [answer["sense"] for answer in answers] == [ids["river"], None, None, None, None, ids["money"]]
    assert [answer.get("line") for answer in answers if "error" in answer] == [2, 3, 4]
    assert answers[0]["id"] == "river" and answers[0]["confidence"] > 0.8
    assert model.run("tag", stdin=lines[0] + "\n" + lines[4]).stdout.split()[0] == ids["river"]


def test_tag_answers_each_line_before_the_next_is_written(model):
    process = model.start("tag", "--json", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    for topic, sense in ids_of(model, "bank").items():
        print(
            json.dumps({"word": "bank", "text": " ".join(corpus.TOPICS[topic][:8])}),
            file=process.stdin,
            flush=True,
        )
        assert json.loads(process.stdout.readline())["sense"] == sense
    process.stdin.close()
    assert process.wait() == 0


def test_similar_words_share_a_topic(model):
    near = model.json("similar", "violin", "--limit", 8)
    assert len(near) == 8 and {line["word"] for line in near} <= set(corpus.TOPICS["music"])
    assert [line["similarity"] for line in near] == sorted(
        (line["similarity"] for line in near), reverse=True
    )


def test_atoms_can_be_browsed_and_searched(model):
    atoms = model.json("atoms")
    assert {corpus.topic_of(atom["words"]) for atom in atoms} == set(corpus.TOPICS)
    assert all(0 < sum(atom["probabilities"]) <= 1.001 for atom in atoms)
    assert {corpus.topic_of(atom["words"]) for atom in model.json("atoms", "bank")[:5]} >= {"money", "river"}
    assert model.json("atoms", "--id", atoms[3]["id"])[0]["words"] == atoms[3]["words"]
    assert atoms[3]["words"][0] in model.run("atoms", "--id", atoms[3]["id"]).stdout
    group = next(group for group in model.json("atoms", "--groups") if group["atoms"])
    assert {atom["id"] for atom in model.json("atoms", "--meta", group["meta"])} == set(group["atoms"])


def test_a_name_is_shown_everywhere_until_it_is_removed(model):
    river = ids_of(model, "bank")["river"]
    model.run("name", river, "shore")
    model.run("name", river, "water's edge")
    assert [(line["id"], line["name"]) for line in model.json("name")] == [(river, "water's edge")]
    for words in (["senses", "bank"], ["history", "bank"], ["compare", "bank", "2020-02", "2020-05"]):
        assert model.run(*words).stdout.count("water's edge") == 1
    model.run("name", river, "--remove")
    assert model.json("name") == [] and "water's edge" not in model.run("senses", "bank").stdout


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["senses", "violni"], 1, "did you mean violin"),
        (["similar", "zzzzzzzz"], 1, "is in no story"),
        (["senses", "?!"], 1, "there is no word"),
        (["senses", "bank", "--at", "03/04/2020"], 2, "write a date as"),
        (["senses", "bank", "--at", "2020-13"], 2, "write a date as"),
        (["compare", "bank", "2020", "2020-03"], 2, "overlap"),
        (["name", "bank#999999", "x"], 1, "there is no sense"),
        (["name", "bank", "x"], 2, "not a sense's id"),
        (["atoms", "--id", 999999], 1, "no atom 999999"),
    ],
)
def test_a_wrong_question_gets_its_cause(model, words, status, message):
    done = model.run(*words, expect=status)
    assert message in done.stderr and done.stdout == ""


def test_text_from_stories_never_drives_the_terminal(model):
    for words in (["senses", "pitch"], ["history", "pitch", "--by-source"], ["senses", "pitch", "--json"]):
        shown = model.run(*words).stdout
        assert "[31m" in shown and "\x1b" not in shown


def test_a_terminal_gets_styles_and_no_binary(model):
    def on_terminal(*words, **env):
        ours, theirs = pty.openpty()
        process = model.start(*words, stdout=theirs, stderr=theirs, env={**model.env, "TERM": "xterm", **env})
        process.wait()
        shown = os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        return shown

    assert b"\x1b[1mbank" in on_terminal("senses", "bank", "--examples", "0", NO_COLOR="")
    assert b"\x1b" not in on_terminal("senses", "bank", "--examples", "0", NO_COLOR="1")
    assert b"send it to a file" in on_terminal("export", "--format", "npy")


@pytest.mark.parametrize("words", [["senses", "bank"], ["atoms"], ["tag"], ["export"], ["history", "bank"]])
def test_an_empty_folder_says_what_to_do_next(sw, words):
    assert "sensewire learn" in sw.run(*words, expect=1).stderr
    assert not sw.dir.exists()


def test_one_huge_undated_transcript_gives_a_full_sample_and_no_history(sw):
    text = " ".join(story["text"].replace(".", "").lower() for story in corpus.stories())
    sw.run("learn", corpus.write(sw.cwd / "book.jsonl", [{"text": text}]))
    (answer,) = sw.json("senses", "bank")
    assert answer["stories"] == 1 and answer["sampled"] > 200
    examples = answer["senses"][0]["examples"]
    assert len(examples) == 3 and all(len(example["text"]) < 2000 for example in examples)
    assert "have no dates" in sw.run("history", "bank").stdout


def test_a_query_starts_no_idle_threads_and_keeps_its_cpus(model):
    env = {name: value for name, value in model.env.items() if not name.endswith("_NUM_THREADS")}
    process = model.start("tag", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env)
    print(json.dumps({"word": "bank", "text": "loan"}), file=process.stdin, flush=True)
    assert process.stdout.readline()
    assert len(os.listdir(f"/proc/{process.pid}/task")) == 1
    assert os.sched_getaffinity(process.pid) == os.sched_getaffinity(0)
    process.stdin.close()
    assert process.wait() == 0
