"""search, story, frequency, collocates, sources and group: exact answers from the archive."""

import csv
import io
import math
import sys
from collections import Counter

import corpus
import pytest
from conftest import ROOT

sys.path.append(str(ROOT / "bench"))
import plain_scan  # noqa: E402

ODD = [
    {
        "id": "late",
        "time": "2020-02-29T23:59:59Z",
        "source": "HERALD",
        "title": "The Deep State",
        "text": "Zed ate.",
    },
    {
        "id": "early",
        "time": "2019-12-31T12:00:00Z",
        "source": "Le Soir, Paris",
        "text": "Été 😀 deep-state noon. We went deep. State it.",
    },
    {"id": "timeless", "source": "=Sum", "text": "A deep state’s ha ha ha. COVID-19 NOT near AT&T (or so)."},
    {
        "id": "nameless",
        "time": "2020-03-01T00:00:00Z",
        "text": "Big deep state \u202eends\nDeep states differ.",
    },
]
WIRE = corpus.stories(1, seed=5, shifts=[("wirecopy", topic, 0) for topic in corpus.TOPICS])[0]
COPIES = [
    {**WIRE, "id": f"copy{n}", "url": f"https://example.org/{n}", "source": f"Outlet {n}"} for n in range(14)
]


@pytest.fixture(scope="module")
def news(shared_sw):
    return corpus.write(shared_sw.cwd / "news.jsonl", corpus.stories(900, weeks=20) + ODD + COPIES)


@pytest.fixture(scope="module")
def model(shared_sw, news):
    shared_sw.run("learn", news)
    shared_sw.run("group", "north", "herald", "Post")
    shared_sw.run("group", "south", "Post", "Courier", "Ledger")
    return shared_sw


@pytest.fixture(scope="module")
def stories(news):
    return plain_scan.read_stories(news)


def match_of(use):
    return use["text"][use["start"] : use["end"]]


def total(model, *words):
    return len(model.json("search", *words, "--all"))


def test_counts_equal_a_plain_scan(model, stories):
    for question in plain_scan.random_questions(stories, 60, seed=1):
        assert plain_scan.counted(model.dir, question) == plain_scan.scan(stories, question), question


def test_a_phrase_is_found_however_it_was_typed_but_not_across_sentences(model):
    uses = model.json("search", "Deep-State")
    assert [match_of(use) for use in uses] == ["deep-state", "Deep State", "deep state", "deep state’s"]
    assert [use["time"] for use in uses] == [ODD[1]["time"], ODD[0]["time"], ODD[3]["time"], None]
    assert uses[0]["text"] == "Été 😀 deep-state noon." and uses[2]["source"] is None
    assert [total(model, query) for query in ("deep stat*", "ha ha", "covid 19", "at&t")] == [5, 2, 1, 1]
    assert [total(model, "deep state", *words) for words in (["--undated"], ["--until", "2030"])] == [1, 3]


@pytest.mark.parametrize(
    ("query", "uses"), [("NOT near", 1), ('"deep" OR "zed"', 0), ("(or so", 1), ("text: ^zed", 0), ("z%", 0)]
)
def test_a_query_is_only_words(model, query, uses):
    assert total(model, query) == uses


def test_lines_are_aligned_on_the_match_and_lead_to_their_stories(model):
    lines = model.run("search", "bank", "--limit", 12).stdout.splitlines()
    assert len({line.lower().index("bank", 55) for line in lines[:12]}) == 1 and "--offset 12" in lines[-1]
    use = model.json("search", "deep state")[0]
    (story,) = model.json("search", "deep state", "--story", 1)
    assert (story["id"], story["text"]) == ("early", ODD[1]["text"])
    assert story["matches"] == [{"in": "text", "start": 6, "end": 16}]
    assert model.json("story", use["story"]) == [{**story, "matches": []}]
    assert ODD[1]["text"] in model.run("search", "deep state", "--story", 1).stdout


@pytest.mark.parametrize("order", ["date", "newest", "left", "right", "random"])
def test_pages_join_up_in_every_order(model, order):
    whole = model.json("search", "bank", "--sort", order, "--all")
    pages = [
        model.json("search", "bank", "--sort", order, "--offset", n, "--limit", 70)
        for n in range(0, len(whole) + 70, 70)
    ]
    assert len(whole) > 100 and sum(pages, []) == whole
    keys = {
        "date": [use["time"] for use in whole],
        "newest": [use["time"] for use in reversed(whole)],
        "left": [use["text"][: use["start"]].lower().split()[::-1][:3] for use in whole],
        "right": [use["text"][use["end"] : -1].split()[:3] for use in whole],
    }
    if order in keys:
        assert keys[order] == sorted(keys[order])
    else:
        other = model.json("search", "bank", "--sort", order, "--seed", 1, "--all")
        assert other != whole and sorted(map(str, other)) == sorted(map(str, whole))


def test_repeats_count_unless_originals_are_asked_for_and_their_list_is_bounded(model):
    uses = model.json("search", "wirecopy", "--all")
    originals = model.json("search", "wirecopy", "--originals")
    assert len(uses) == len(COPIES) * len(originals) and originals == [
        use for use in uses if not use["repeat"]
    ]
    assert (len(originals[0]["also"]), originals[0]["also_count"]) == (10, len(COPIES) - 1)


def test_csv_has_what_a_citation_needs_and_runs_no_formula(model):
    rows = list(csv.DictReader(io.StringIO(model.run("search", "deep state", "--csv").stdout)))
    assert [rows[0][name] for name in ("left", "match", "right", "source")] == [
        "Été 😀",
        "deep-state",
        "noon.",
        "Le Soir, Paris",
    ]
    assert (rows[1]["title"], rows[3]["source"], rows[3]["time"]) == ("The Deep State", "'=Sum", "")
    assert rows[2]["right"] == "\u200bends"
    assert model.run("search", "unheard", "--csv").stdout == ",".join(rows[0]) + "\n"


@pytest.mark.parametrize("period", ["day", "week", "month", "quarter", "year", "all"])
def test_every_row_leads_to_exactly_its_uses(model, period):
    rows = model.json(
        "frequency",
        "crane",
        "deep state",
        "--period",
        period,
        "--since",
        "2020-02-27",
        "--until",
        "2020-04-02",
    )
    uses = {query: model.json("search", query, "--all") for query in ("crane", "deep state")}
    for row in rows:
        behind = [use for use in uses[row["query"]] if row["since"] <= (use["time"] or "") <= row["until"]]
        assert (row["uses"], row["stories"]) == (len(behind), len({use["story"] for use in behind}))
        assert row["per_million"] == pytest.approx(1e6 * row["uses"] / row["tokens"], abs=1e-3)
    assert (rows[0]["since"], rows[-1]["until"]) == ("2020-02-27T00:00:00Z", "2020-04-02T23:59:59Z")


def test_undated_stories_have_a_row_of_their_own(model):
    rows = model.json("frequency", "deep state", "--period", "year")
    assert [(row["time"], row["uses"]) for row in rows] == [
        ("2019-01-01T00:00:00Z", 1),
        ("2020-01-01T00:00:00Z", 2),
        (None, 1),
    ]
    chart = model.run("frequency", "deep state", "bank").stdout
    assert "undated" in chart and "█" in chart and "4 uses in 4 stories" in chart


def test_sources_and_groups_add_up_whatever_their_case(model, stories):
    by_source = {row["source"]: row["uses"] for row in model.json("frequency", "bank", "--by-source")}
    assert (
        total(model, "bank", "--source", "post", "--source", "HERALD")
        == by_source["Post"] + by_source["Herald"]
    )
    by_group = {row["group"]: row["uses"] for row in model.json("frequency", "bank", "--by-group")}
    assert by_group == {name: total(model, "bank", "--group", name.upper()) for name in ("north", "south")}
    assert (
        total(model, "bank", "--group", "north", "--group", "south")
        == sum(by_group.values()) - by_source["Post"]
    )
    listed = {(source["name"] or "").lower(): source["stories"] for source in model.json("sources")}
    assert listed == Counter(story.source.lower() for story in stories)


@pytest.mark.parametrize(("left", "right", "sources"), [(4, 4, []), (1, 0, []), (0, 2, ["Post", "Herald"])])
def test_collocates_are_those_of_a_plain_scan_and_lead_to_their_sentences(
    model, stories, left, right, sources
):
    question = plain_scan.Question("bank", sources=sources)
    sentences = [
        sentence.split() for story in stories if question.admits(story) for sentence in story.sentences
    ]
    frequency = Counter(word for words in sentences for word in words)
    windows = [
        {*words[max(at - left, 0) : at], *words[at + 1 : at + 1 + right]}
        for words in sentences
        for at, word in enumerate(words)
        if word == "bank"
    ]
    scores = {
        word: (count, 14 + math.log2(2 * count / (frequency["bank"] + frequency[word])))
        for word, count in Counter(word for window in windows for word in window).items()
        if count >= 2
    }
    arguments = [*question.arguments(), "--left", left, "--right", right]
    found = model.json("collocates", *arguments, "--limit", 8)
    assert [row["word"] for row in found] == sorted(scores, key=lambda word: (-scores[word][1], word))[:8]
    for row in found:
        assert (row["count"], row["log_dice"]) == pytest.approx(scores[row["word"]], abs=1e-4)
    assert total(model, *arguments, "--collocate", found[0]["word"]) == found[0]["count"]


@pytest.mark.parametrize(
    ("words", "code", "says"),
    [
        (["search", "bank", "--source", "Heralt"], 1, "did you mean Herald?"),
        (["frequency", "bank", "--source", "soir"], 1, "did you mean Le Soir, Paris?"),
        (["collocates", "bank", "--group", "east"], 1, "did you mean north or south?"),
        (["group", "west", "Tribune", "Gazete"], 1, "did you mean Gazette?"),
        (["group", "a,b", "Tribune"], 2, "comma"),
        (["group", "west"], 1, "needs its sources"),
        (["group", "west", "--remove"], 1, "no group"),
        *(
            (["search", "bank", "--since", date], 2, "write a date as")
            for date in ("19", "202003", "19.5", "0")
        ),
        (["search", "bank", "--since", "2021", "--until", "2020"], 2, "later than"),
        (["search", "a b c d e f g h i"], 1, "limit is 8"),
        (["search", "de*p"], 2, "only end the last word"),
        (["search", "*"], 1, "no word"),
        (["search", "bank", "--collocate", "two words"], 2, "one word"),
        (["search", "zed", "--story", "2"], 1, "there are 1"),
        (["story", "12"], 2, "no story's id"),
        (["frequency", "bank", "--by-source", "--by-group"], 2, "not both"),
        (["frequency", *"abcdefghijklmnopq"], 1, "limit is 16"),
        (["collocates", "bank", "--left", "0", "--right", "0"], 2, "both 0"),
    ],
)
def test_a_mistake_is_named(model, words, code, says):
    done = model.run(*words, expect=code)
    assert says in done.stderr and not done.stdout


@pytest.mark.parametrize(
    "saved",
    [
        b"Gazette\ta\nLe Soir, Paris\ta\nTribune\tb\n",
        b'\xef\xbb\xbfSource,Group\r\ngazette,a\r\n"Le Soir, Paris",a\r\n,\r\nTribune,b',
        "Gazette\ta\nLe\u00a0Soir, Paris\t\uff21\nTribune\tb\n".encode(),
        b"sep=;\nMedium;Lager\nGazette;a\nLe Soir, Paris;A\nTribune;b\n",
        b'Our outlets\n\n,bias,outlet,url\n0,a,Gazette,x\n1,a,"Le Soir, Paris",y\n2,b,Tribune,z\n',
        "# Remark\r\nGazette \t a\r\nGazette\ta\r\nLe Soir, Paris\ta\t\r\nTribune\tb\r\n".encode("utf-16"),
    ],
)
def test_a_file_of_groups_is_read_as_users_save_it(model, tmp_path, saved):
    (tmp_path / "groups.csv").write_bytes(saved)
    made = [
        {"name": "a", "sources": ["Gazette", "Le Soir, Paris"], "missing": []},
        {"name": "b", "sources": ["Tribune"], "missing": []},
    ]
    assert model.json("group", tmp_path / "groups.csv") == made == model.json("group")[2:]
    for name in "ab":
        model.run("group", name, "--remove")


def test_a_file_with_a_fault_changes_nothing_and_a_silent_source_is_named(model, tmp_path):
    before = model.json("group")
    for saved, says in [
        (b"Gazette,a\nLe Soir, Paris,a\n", "line 2"),
        (b"a,Gazette\na,Post\n", "come first"),
        (b"Gazette a\n", "parted by"),
        (b"Gazette,\xe9t\xe9\n", "UTF-8"),
    ]:
        (tmp_path / "groups.csv").write_bytes(saved)
        assert says in model.run("group", tmp_path / "groups.csv", expect=1).stderr
    assert model.json("group") == before
    assert "No story yet from: Bugle" in model.run("group", "-", stdin="Gazette,a\nBugle,a\n").stdout
    model.run("group", "a", "--remove")


def test_stories_can_be_searched_before_there_are_enough_to_learn_from(sw):
    assert "sensewire learn" in sw.run("search", "zed", expect=1).stderr
    sw.run("learn", corpus.write(sw.cwd / "few.jsonl", ODD[:1]))
    assert total(sw, "zed") == 1


def test_a_book_is_read_in_pages_and_searched_far_past_what_is_held_at_once(sw):
    text = "\n".join(f"Là {'ho ' * 30}number {n}." for n in range(7000))
    sw.run("learn", corpus.write(sw.cwd / "book.jsonl", [{"text": text}]))
    lines = sw.json("search", "ho", "--offset", 199_979, "--limit", 31)
    assert [line["text"].split()[-1] for line in lines] == ["6665."] + ["6666."] * 30
    pages = sw.json("search", "number 6999", "--story", 1)
    assert len(pages) == 2 and "".join(page["text"] for page in pages) == text
    (match,) = pages[1]["matches"]
    assert pages[1]["text"][match["start"] : match["end"]] == "number 6999"
