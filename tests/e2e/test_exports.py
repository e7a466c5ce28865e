"""Exports load in gensim, NumPy and spreadsheets, and other programs' vectors load here."""

import csv
import gzip
import io
import json
import subprocess
import zipfile

import corpus
import numpy as np
import pytest
from gensim.models import KeyedVectors

ODD_WORDS = "naïve\u00a0café\u2003слово\u3000東京\u0085a\u200bb\u2028-5 =sum"


@pytest.fixture(scope="module")
def model(shared_sw):
    stories = corpus.stories()
    for n, story in enumerate(stories):
        story["source"] = "=HYPERLINK(1)"
        if n % 10 == 0:
            story["text"] = story["text"].replace(" of ", f" {ODD_WORDS} ")
    shared_sw.run("learn", corpus.write(shared_sw.cwd / "news.jsonl", stories))
    return shared_sw


def export(sw, format_name, *words):
    path = sw.cwd / format_name
    with path.open("wb") as out:
        assert sw.start("export", "--format", format_name, *words, stdout=out).wait() == 0
    return path


@pytest.fixture(scope="module")
def vectors(model):
    return KeyedVectors.load_word2vec_format(export(model, "word2vec-binary"), binary=True)


def topics_of(sw, word):
    return {corpus.topic_of(sense["words"]) for sense in sw.json("senses", word)[0]["senses"]}


def test_every_format_holds_the_same_vectors(model, vectors):
    text = KeyedVectors.load_word2vec_format(export(model, "word2vec"))
    assert text.index_to_key == vectors.index_to_key == export(model, "words").read_text("utf-8").split()
    assert {"naïve", "café", "слово", "東京"} <= set(text.index_to_key)
    assert text.index_to_key[0] in corpus.GLUE
    assert np.array_equal(text.vectors.astype(np.float16), vectors.vectors)
    assert np.array_equal(np.load(export(model, "npy")), vectors.vectors)
    assert np.array_equal(np.load(export(model, "npy", "--limit", "7")), vectors.vectors[:7])
    (nearest,) = model.json("similar", "violin", "--limit", 1)
    assert nearest["similarity"] == pytest.approx(vectors.most_similar("violin")[0][1], abs=1e-3)


def test_atom_tables_label_the_rows_of_the_array(model, vectors):
    atoms = np.load(export(model, "atoms-npy"))
    lines = [json.loads(line) for line in export(model, "atoms-jsonl").read_text("utf-8").splitlines()]
    rows = list(csv.DictReader(io.StringIO(export(model, "atoms-csv").read_text("utf-8"))))
    assert [int(row["id"]) for row in rows] == [line["id"] for line in lines]
    assert sorted(line["row"] for line in lines) == list(range(len(atoms)))
    music = max(lines, key=lambda line: len(set(line["words"]) & set(corpus.TOPICS["music"])))
    assert corpus.topic_of([word for word, _ in vectors.similar_by_vector(atoms[music["row"]])]) == "music"


def test_a_sense_vector_lies_among_the_words_of_its_sense(model, vectors):
    senses = KeyedVectors.load_word2vec_format(export(model, "senses-word2vec", "--limit", "30"))
    rows = list(csv.DictReader(io.StringIO(export(model, "senses-csv", "--limit", "30").read_text("utf-8"))))
    assert senses.index_to_key == [row["id"] for row in rows]
    assert np.allclose(np.load(export(model, "senses-npy", "--limit", "30")), senses.vectors, atol=1e-4)
    bank = model.json("senses", "bank")[0]["senses"]
    near = [[word for word, _ in vectors.similar_by_vector(senses[sense["id"]])] for sense in bank]
    assert [corpus.topic_of(words) for words in near] == [corpus.topic_of(sense["words"]) for sense in bank]
    assert sorted(map(corpus.topic_of, near)) == ["money", "river"]


def test_exported_senses_are_those_that_the_verb_shows(model):
    lines = export(model, "senses-jsonl", "--limit", "60").read_text("utf-8").split("\n")[:-1]
    answers = {answer["word"]: answer for answer in map(json.loads, lines)}
    assert len(answers) == 60 and [answers["bank"]] == model.json("senses", "bank")
    rows = list(csv.DictReader(io.StringIO(export(model, "senses-csv", "--limit", "60").read_text("utf-8"))))
    bank = [row for row in rows if row["word"] == "bank"]
    assert [row["id"] for row in bank] == [sense["id"] for sense in answers["bank"]["senses"]]
    assert bank[0]["source"] == "'=HYPERLINK(1)" and "bank" in bank[0]["text"].lower()


@pytest.mark.parametrize("kind", ["text", "binary", "glove", "gz", "zip"])
def test_senses_come_from_vectors_that_gensim_wrote(sw, vectors, kind):
    path = sw.cwd / "vectors"
    vectors.save_word2vec_format(str(path), binary=kind in ("binary", "gz"), write_header=kind != "glove")
    plain = path.read_bytes()
    if kind == "gz":
        path.write_bytes(gzip.compress(plain, 1))
    if kind == "zip":
        with zipfile.ZipFile(path, "w") as bundle:
            bundle.writestr("vectors.txt", plain)
    sw.run("learn", "--vectors", path)
    assert topics_of(sw, "bank") == {"money", "river"}
    back = KeyedVectors.load_word2vec_format(export(sw, "word2vec-binary"), binary=True)
    assert np.array_equal(back["violin"], vectors["violin"])
    assert "from vectors alone" in sw.run("history", "bank").stdout


def test_senses_come_from_vectors_that_fasttext_wrote(sw):
    text = "\n".join(story["text"].replace(".", "").lower() for story in corpus.stories())
    (sw.cwd / "text").write_text(text)
    train = (
        "fasttext cbow -input text -output model -dim 32 -epoch 2 -t 1 -loss hs -maxn 0 -thread 1 -verbose 0"
    )
    subprocess.run(train.split(), cwd=sw.cwd, check=True)
    assert "give the .vec file" in sw.run("learn", "--vectors", "model.bin", expect=1).stderr
    sw.run("learn", "--vectors", "model.vec")
    assert topics_of(sw, "pitch") >= {"football", "music"}
    assert "s" not in export(sw, "words").read_text().split()  # From fastText's </s>.


def test_vectors_never_replace_a_model(model, vectors):
    before = model.json("senses", "bank")
    assert "already holds a model" in model.run("learn", "--vectors", "word2vec-binary", expect=1).stderr
    assert model.json("senses", "bank") == before


def test_a_cut_file_leaves_no_model_and_a_limit_takes_the_first_words(sw, vectors):
    vectors.save_word2vec_format(str(sw.cwd / "vectors"), binary=True)
    (sw.cwd / "cut").write_bytes((sw.cwd / "vectors").read_bytes()[:-9])
    assert "cut: after vector" in sw.run("learn", "--vectors", "cut", expect=1).stderr
    assert not sw.dir.exists()
    sw.run("learn", "--vectors", "vectors", "--vectors-limit", 300)
    assert len(export(sw, "words").read_text().split()) == 300
