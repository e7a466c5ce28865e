"""The police line-up, on text with planted senses."""

import json
import re

import corpus
import pytest

OWNERS = {topic: word for word, topics in corpus.AMBIGUOUS.items() for topic in topics}
# The topics of no planted word belong to words that the model lacks, and only fill the line-ups.
ROWS = [f"{OWNERS.get(t, 'no' + t)}\t{t}\t{' '.join(words[:8])}" for t, words in corpus.TOPICS.items()]


@pytest.fixture(scope="module")
def model(shared_sw):
    shared_sw.run("learn", corpus.write(shared_sw.cwd / "news.jsonl", corpus.stories(dated=False)))
    (shared_sw.cwd / "senses.tsv").write_text("\n".join(ROWS) + "\n")
    return shared_sw


def test_the_model_picks_the_planted_senses(model):
    (score,) = model.json("lineup", "senses.tsv")
    assert (score["precision"], score["recall"], score["candidates"], score["guesses"]) == (0.5, 1, 20, 4)
    assert (score["words"], score["unknown_words"]) == (3, len(ROWS) - 6)
    one = score["model"]["by_guesses"][0]
    assert (one["precision"], one["recall"]) == (1, 0.5)
    assert model.json("lineup", "senses.tsv", "--candidates", 50)[0]["candidates"] == len(ROWS)


def test_a_file_from_a_spreadsheet_scores_the_same(model):
    text = "\r\n".join(["Word\tSense\tWords", *map(str.title, ROWS), "\t\t"])
    (model.cwd / "saved.txt").write_bytes(text.encode("utf-16"))
    assert model.json("lineup", "saved.txt") == model.json("lineup", "senses.tsv")


def test_a_player_is_scored_beside_the_model(model):
    def play(answers, *options):
        return model.run("lineup", "senses.tsv", "--play", "--guesses", 2, *options, stdin=answers)

    first = play("1 2\n").stdout
    assert first == play("1 2\n").stdout != play("1 2\n", "--seed", 2).stdout
    right = re.search(r"Its senses: ([\d ]+)\.", first)[1]
    score = json.loads(play(f"0 1\n3 3\nbank\n1 2 3\n{right}\nq\n", "--json").stdout)
    assert (score["lineups"], score["player"]["recall"], score["recall"]) == (1, 1, 1)
    assert "No line-up was played" in play("").stdout


@pytest.mark.parametrize(
    "text, message",
    [
        ("bank\t1\tloan\nbank,2,river\n", "bad.tsv: line 2: expected a word"),
        ("", "lists no sense"),
        ("bank\t1\tloan\nBank\t2\triver\n", "at least two words"),
        ("xx\t1\tloan\nyy\t2\triver\n", "knows none"),
    ],
)
def test_a_bad_testbed_is_explained(model, text, message):
    (model.cwd / "bad.tsv").write_text(text)
    assert message in model.run("lineup", "bad.tsv", "--guesses", 1, expect=1).stderr


def test_more_guesses_than_candidates_is_wrong_usage(model):
    assert (
        "--guesses is 6"
        in model.run("lineup", "senses.tsv", "--guesses=6", "--candidates=5", expect=2).stderr
    )
