"""The sense inventory: what users make of senses lasts, and what the engine finds in them is told."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import corpus
import pytest
from engines import serve

WEEKS = 40
SHIFTS = [("comet", "cooking", 28)]


def stories():
    return corpus.stories(count=4000, weeks=WEEKS, shifts=SHIFTS)


@pytest.fixture(scope="module")
def first_half(shared_sw):
    shared_sw.run("learn", corpus.write(shared_sw.cwd / "early.jsonl", stories()[:2000]))
    return shared_sw


@pytest.fixture
def model(first_half, sw):
    shutil.copytree(first_half.dir, sw.dir)
    return sw


def learn_on(model, workers=2):
    model.run("learn", "--workers", workers, corpus.write(model.cwd / "late.jsonl", stories()[2000:]))


def senses_of(model, word, *options):
    (answer,) = model.json("senses", word, *options)
    return {corpus.topic_of(sense["words"]): sense for sense in answer["senses"]}


def sentences(topic, word, count=5, seed=1):
    rng = random.Random(seed)
    return [corpus.sentence(rng, topic, word) for _ in range(count)]


def tags(model, topic, word):
    asked = "\n".join(json.dumps({"word": word, "text": text}) for text in sentences(topic, word, 10, seed=2))
    return [answer["sense"] for answer in model.json("tag", stdin=asked)]


def sense_events(model, word):
    return [e for e in model.json("events", "--word", word) if e["kind"].startswith("sense_")]


def stored(model):
    with closing(sqlite3.connect(model.dir / "senses.db")) as db:
        return db.execute("SELECT word, data FROM senses ORDER BY word").fetchall()


def test_asking_stores_nothing_and_naming_stores_the_word(model):
    before = stored(model)
    (answer,) = model.json("senses", "violin")
    model.run("history", "violin")
    model.run("tag", stdin=json.dumps({"text": sentences("music", "violin")[0]}))
    assert not answer["lasting"] and stored(model) == before
    model.run("name", answer["senses"][0]["id"], "fiddle")
    assert model.json("senses", "violin")[0]["lasting"]


def test_ids_and_names_outlast_learning_and_a_rebuild(model):
    ids = {word: senses_of(model, word) for word in ("bank", "crane")}
    model.run("name", ids["bank"]["river"]["id"], "shore")
    learn_on(model)
    learned = stored(model), model.json("events")
    model.run("rebuild")
    assert (stored(model), model.json("events")) == learned
    assert senses_of(model, "bank")["river"]["name"] == "shore"
    for word, senses in ids.items():
        now = senses_of(model, word)
        for topic, sense in senses.items():
            assert model.json("senses", sense["id"])[0]["asked"] == now[topic]["id"]


def test_a_new_sense_is_born_with_the_shares_that_history_shows(model):
    learn_on(model)
    (born,) = [event for event in sense_events(model, "comet") if event["kind"] == "sense_born"]
    sense = senses_of(model, "comet")["cooking"]
    assert born["senses"] == [sense["id"]] and sense["born"] == born["time"]
    for side in ("before", "after"):
        dates = [word for end in ("since", "until") for word in (f"--{end}", born[f"period_{side}"][end])]
        (point,) = [
            p for p in model.json("history", "comet", "--period", "all", *dates) if p["sense"] == sense["id"]
        ]
        assert point["share"] == pytest.approx(born[f"share_{side}"], abs=0.05)
    assert born["share_before"] == 0 < 0.2 < born["share_after"]
    assert all(corpus.topic_of(quote["text"].lower().split()) == "cooking" for quote in born["after"])


def test_rounds_that_are_learned_again_after_a_crash_change_nothing(model):
    shutil.copytree(model.dir / "checkpoints", model.cwd / "checkpoints")
    learn_on(model)
    learned = stored(model), model.json("events")
    shutil.rmtree(model.dir / "checkpoints")
    shutil.copytree(model.cwd / "checkpoints", model.dir / "checkpoints")
    learn_on(model)
    assert (stored(model), model.json("events")) == learned


def test_the_inventory_is_the_same_at_any_number_of_workers(model):
    for word in corpus.AMBIGUOUS:
        model.run("watch", "add", word)
    shutil.copytree(model.dir, model.cwd / "before")
    learn_on(model, workers=4)
    learned = stored(model), model.json("events")
    shutil.rmtree(model.dir)
    (model.cwd / "before").rename(model.dir)
    learn_on(model, workers=1)
    assert (stored(model), model.json("events")) == learned
    assert {word for word, _ in learned[0]} >= {*corpus.AMBIGUOUS, "comet"}


def test_a_followed_sense_goes_dormant_keeps_its_history_and_returns(sw):
    documents = corpus.stories(count=4500, weeks=60)
    for story in documents[1200:4000]:
        if story["id"].startswith("birds"):
            story["text"] = story["text"].replace("crane", "ibis").replace("Crane", "Ibis")
    sw.run("learn", corpus.write(sw.cwd / "1.jsonl", documents[:1200]))
    bird = senses_of(sw, "crane")["birds"]["id"]
    sw.run("name", bird, "bird")
    sw.run("learn", corpus.write(sw.cwd / "2.jsonl", documents[1200:4000]))
    dormant = senses_of(sw, "crane")["birds"]
    assert (dormant["id"], dormant["state"]) == (bird, "dormant") and dormant["share"] > 0.1
    sw.run("learn", corpus.write(sw.cwd / "3.jsonl", documents[4000:]))
    kinds = [event["kind"] for event in sw.json("events", "--sense", bird)]
    assert [kind for kind in kinds if kind != "alert"][:3] == [
        "sense_faded",
        "sense_dormant",
        "sense_returned",
    ]
    assert senses_of(sw, "crane")["birds"]["state"] == "active"


def test_a_merge_reaches_all_history_is_told_survives_learning_and_can_be_undone(model):
    before = senses_of(model, "bank")
    river, money = before["river"]["id"], before["money"]["id"]
    model.run("name", river, "shore")
    (joined,) = model.json("merge", river, money)
    assert (joined["id"], joined["name"], joined["merged"]) == (money, "shore", [river])
    assert {point["sense"] for point in model.json("history", river)} == {money}
    assert "already one sense" in model.run("merge", money, river, expect=2).stderr
    learn_on(model)
    assert set(tags(model, "river", "bank") + tags(model, "money", "bank")) == {money}
    assert [(e["kind"], e["senses"]) for e in model.json("events", "--sense", river)] == [
        ("sense_merged", [river, money])
    ]
    model.run("merge", river, "--undo")
    assert set(tags(model, "river", "bank")) == {river} and senses_of(model, "bank")["money"]["name"] is None
    assert "nothing to undo" in model.run("merge", river, "--undo", expect=2).stderr


def test_a_subscriber_pins_its_sense_and_is_carried_over_a_merge(model):
    ids = {topic: sense["id"] for topic, sense in senses_of(model, "crane").items()}
    serve(model)
    assert "did you mean crane#" in model.run("subscribe", "--sense", "crane#t9", "--once", expect=1).stderr
    model.run("subscribe", "--sense", ids["birds"], "--once")
    assert senses_of(model, "crane")["birds"]["followed"]
    model.run("merge", ids["birds"], ids["building"])
    late = corpus.stories(
        count=4000, weeks=WEEKS, shifts=[("crane", topic, 22) for topic in ("law", "space")]
    )
    model.run("send", "--flush", corpus.write(model.cwd / "late.jsonl", late[2000:3200]))
    heard = [
        e for e in model.json("subscribe", "--sense", ids["birds"], "--from", 1, "--once") if "senses" in e
    ]
    assert [event["kind"] for event in heard[:2]] == ["sense_merged", "sense_faded"]
    assert heard[1]["senses"] == [ids["building"]]


def test_a_taught_sense_survives_learning_and_can_be_undone(model):
    assert set(tags(model, "law", "bank")) == {None}
    lesson = "\ufeff" + "\r\n\r\n".join(sentences("law", "bank"))
    (taught,) = model.json("teach", "Bank", "bench", stdin=lesson)
    assert (taught["name"], taught["taught"]) == ("bench", True)
    learn_on(model)
    assert tags(model, "law", "bank").count(taught["id"]) >= 9
    assert set(tags(model, "river", "bank")) == {senses_of(model, "bank")["river"]["id"]}
    model.run("teach", "bank", "bench", "--undo")
    assert set(tags(model, "law", "bank")) == {None} and model.json("name") == []
    assert model.json("senses", taught["id"])[0]["asked"]


def test_teaching_corrects_a_sense_by_its_name(model):
    river = senses_of(model, "bank")["river"]["id"]
    model.run("name", river, "shore")
    assert (
        model.json("teach", "bank", "shore", stdin="\n".join(sentences("weather", "bank")))[0]["id"] == river
    )
    assert tags(model, "weather", "bank").count(river) >= 9
    model.run("teach", "bank", "shore", "--undo")
    assert (
        set(tags(model, "weather", "bank")) == {None} and senses_of(model, "bank")["river"]["name"] == "shore"
    )


def test_a_refused_correction_changes_nothing(model):
    bank, crane = (next(iter(senses_of(model, word).values()))["id"] for word in ("bank", "crane"))
    model.run("name", bank, "é" * 200)
    before = stored(model)
    for words, stdin, status, message in [
        (["name", bank, "é" * 201], "", 1, "201 characters"),
        (["name", bank, "mine", "--was", "older"], "", 1, "meanwhile"),
        (["merge", bank, crane], "", 1, f"did you mean {bank}"),
        (["merge", bank], "", 2, "second sense"),
        (["teach", "bank", "x"], "The bank of a stream.\nA stream.", 1, "sentence 2 does not use"),
        (["teach", "bank", "x"], "", 2, "one or more sentences"),
        (["teach", "bank", "x", "--undo"], "", 1, "nothing to undo"),
    ]:
        assert message in model.run(*words, stdin=stdin, expect=status).stderr
    assert stored(model) == before


def test_tag_takes_a_position_or_a_whole_article(first_half):
    ids = {topic: sense["id"] for topic, sense in senses_of(first_half, "bank").items()}
    text = "Été " + " ".join(sentences(topic, "bank")[0].lower().capitalize() for topic in ids)
    starts = [text.lower().index("bank"), text.lower().rindex("bank")]
    asked = [json.dumps({"word": "bank", "text": text, "start": start}) for start in (*starts, 0)]
    *answers, wrong = first_half.json("tag", stdin="\n".join(asked), expect=1)
    assert [(answer["start"], answer["sense"]) for answer in answers] == list(zip(starts, ids.values()))
    assert "does not have" in wrong["error"]
    (whole,) = first_half.json("tag", stdin=json.dumps({"text": text}))
    assert [(use["word"], use["start"], use["end"], use["sense"]) for use in whole["uses"]] == [
        ("bank", start, start + 4, sense) for start, sense in zip(starts, ids.values())
    ]


def test_shares_and_the_unassigned_add_up(first_half):
    for word in ("bank", "violin"):
        (answer,) = first_half.json("senses", word)
        assert answer["unclear"] == answer["unassigned"]["share"]
        assert sum(sense["share"] for sense in answer["senses"]) + answer["unclear"] == pytest.approx(
            1, abs=1e-3
        )


def test_a_rare_phrase_has_senses_from_ten_stories_up(sw):
    documents = corpus.stories(count=1500)
    law = [story for story in documents if story["id"].startswith("law")]
    for phrase, chosen in (("habeas corpus writ", law[:12]), ("amicus curiae brief", law[12:21])):
        for story in chosen:
            story["text"] = story["text"].replace(" ", f" {phrase} ", 1)
    sw.run("learn", corpus.write(sw.cwd / "news.jsonl", documents))
    (sense,) = senses_of(sw, "Habeas corpus writ").values()
    sw.run("name", sense["id"], "writ")
    assert senses_of(sw, "habeas-corpus writ")["law"]["name"] == "writ"
    assert sum(point["word_stories"] for point in sw.json("history", "habeas corpus writ")) == 12
    (rare,) = sw.json("senses", "amicus curiae brief")
    assert (
        rare["senses"] == [] and "Only 9 stories" in rare["note"] and len(rare["unassigned"]["examples"]) == 9
    )


def test_a_sampled_history_has_exact_counts_and_the_true_first_use(sw):
    documents = corpus.stories(count=2500)
    for story in documents:
        story["text"] += f" {story['text'].split('.')[0]} widget."
    sw.run("learn", corpus.write(sw.cwd / "news.jsonl", documents))
    march = [story for story in documents if story["time"].startswith("2020-03")]
    for span in ([], ["--since", "2020-03", "--until", "2020-04"]):
        point = next(
            p for p in sw.json("history", "widget", "--period", "month", *span) if "2020-03" in p["time"]
        )
        assert (point["word_stories"], point["word_sources"], point["estimated"]) == (len(march), 6, True)
    (answer,) = sw.json("senses", "widget", "--at", "2020-03")
    assert answer["stories"] == len(march) and point["share"] in {
        sense["share"] for sense in answer["senses"]
    }
    chart = sw.run("history", "widget", "--period", "all").stdout
    for sense in sw.json("senses", "widget")[0]["senses"]:
        assert sw.json("search", "widget", "--sense", sense["id"], "--limit", 1)[0]["url"] + "\n" in chart
