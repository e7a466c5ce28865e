"""The dashboard in headless browsers, against a real engine. The main jobs are done in Firefox too."""

import csv
import http.server
import re
import signal
import struct
import subprocess
import threading
from urllib.parse import quote, urlencode
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import browser
import corpus
import engines
import pytest
import web
from e2e.conftest import ROOT
from selenium.webdriver import Keys

in_both = pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)
COINED = ["glass ledger", "slow-farming", "paper orbit"]


def card(title):
    return f'[aria-label="{title}"]'


def open_browser(start, tmp_path_factory):
    page = browser.Page(start, tmp_path_factory.mktemp("downloads"))
    yield page
    page.driver.quit()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    yield from open_browser(browser.chromium, tmp_path_factory)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    yield from open_browser(browser.firefox, tmp_path_factory)


@pytest.fixture(scope="module")
def site(shared_sw):
    site = web.Site(shared_sw)
    stories = web.hostile_stories()
    for term, topic, week in zip(COINED, ["money", "farming", "space"], [33, 33, 34], strict=True):
        corpus.coin(stories, term, topic, week)
    site.learn(stories)
    return site


@pytest.fixture
def page(request, site):
    page = request.getfixturevalue(getattr(request, "param", "chromium"))
    if page.url != site.url:
        page.sign_in(site.link)
    page.visit("nowhere")
    yield page
    assert page.complaints() == []


@pytest.fixture(scope="module")
def alerts(site):
    return site.get("alerts", order="newest")["alerts"]


def table_of(site, query, /, **params):
    with site.open(f"/api/v1/{query}.csv", params) as response:
        return list(csv.DictReader(response.read().decode().splitlines()))


def assert_lines_are(page, site, **request):
    found = site.get("search", **request)
    assert found["total"] > 0
    assert page.each(".kwic") == [use["text"] for use in found["uses"]]
    page.shows(".tally", f"{found['total']} use")


def senses_of(site, word):
    return {sense["id"]: sense for sense in site.get("senses", word=word)["senses"]}


def watched(site):
    return {entry["word"] for entry in site.get("watchlist")["words"]}


@in_both
def test_trends_are_kept_and_dismissed_by_keyboard_and_exported_with_citations(page, site):
    first, second, *_ = trends = site.get("trends")["trends"]
    page.visit("")
    assert page.each(".trend h2") == [trend["term"] for trend in trends]
    assert page.each(".trend > div > .quote blockquote") == [trend["best"]["text"] for trend in trends]
    page.press("y", "x")
    assert [trend["review"] for trend in site.get("trends")["trends"][:2]] == ["kept", "dismissed"]

    page.click(".tabs a", "Kept")
    name, [row] = page.download_table(".tally")
    assert name == "kept-trends.csv"
    [expected] = table_of(site, "trends", review="kept")
    assert expected.items() < row.items() and row["text"] == first["best"]["text"]
    assert row["first_url"] == first["first_use"]["url"]
    page.click(".trend small a", "stories")
    page.shows(".tally", f"in {first['stories']} stories")
    page.press("u")
    page.shows("#toast", f"Undone: Dismissed “{second['term']}”")
    page.press("u")
    assert not any(trend["review"] for trend in site.get("trends")["trends"])


@in_both
def test_a_chart_point_leads_to_exactly_its_sentences_and_a_line_to_its_story(page, site):
    page.visit("word/bank", period="quarter", source="Herald", until="2020-08-10")
    chart = page.find(".chart.lines")
    page.act().move_to_element(chart).click().perform()
    page.settle()
    assert page.each(".date", "value") == ["2020-04", "2020-06"]
    assert_lines_are(page, site, query="bank", since="2020-04-01", until="2020-06-30", source="Herald")

    page.driver.back()
    page.run("arguments[0].focus()", page.find(".chart.stack"))
    page.press(Keys.END, Keys.UP, Keys.ENTER)
    request = {"query": "bank", "since": "2020-07-01", "until": "2020-08-10", "source": "Herald"}
    request["sense"] = list(senses_of(site, "bank"))[1]
    assert_lines_are(page, site, **request)

    use = site.get("search", **request)["uses"][0]
    page.click(".kwic mark")
    assert page.each(".story > p") == [site.get("story", id=use["story"])["text"]]
    assert page.each(".story .chosen") == [use["text"][use["start"] : use["end"]]]
    page.press(Keys.ESCAPE)
    page.until(lambda: not page.each("dialog"), "the story stayed open")


def test_each_count_in_a_table_is_that_of_the_lines_behind_it(page):
    for tab, cells in [
        ("collocates", "tbody tr:first-child .figure a"),
        ("sources", "tbody tr:first-child td:nth-child(2) a"),
    ]:
        page.visit("word/crane", tab=tab, since="2020-03")
        links = list(zip(page.each(cells), page.each(cells, "hash"), strict=True))
        assert len(links) > 1
        for count, address in links:
            page.visit(address.removeprefix("#/"))
            assert re.search(rf"\b{count} (use|stor)", page.each(".tally")[0]), address


def test_the_concordance_sorts_pages_and_exports_what_the_command_line_would(page, site):
    page.visit("word/comet", tab="lines")
    page.click("[name=sort] option", "Words to the right")
    page.click(".pager a", "Next")
    assert_lines_are(page, site, query="comet", sort="right", offset=50)
    page.type("[name=since]", "2020-08", Keys.ENTER)
    name, rows = page.download_table(".tally")
    assert name == "comet-concordance-from-2020-08.csv"
    assert rows == table_of(site, "search", query="comet", sort="right", since="2020-08", limit=1000)
    assert len(rows) > 50 and any(row["source"].startswith("'=") for row in rows)


@in_both
def test_a_chart_is_saved_with_its_legend_and_caption(page, site):
    page.visit("word/bank", period="month")
    page.type("#Lay-another-over-it", "crane, glass ledger", Keys.ENTER)
    queries = ["bank", "crane", "glass ledger"]
    assert page.each(f"{card('Frequency')} .legend li > span") == queries

    name, svg = page.download(f"{card('Frequency')} button", "SVG")
    assert name == "bank-vs-crane-vs-glass-ledger-frequency-by-month.svg"
    drawing = ElementTree.fromstring(svg)
    texts = [element.text for element in drawing.findall(".//{*}text")]
    assert set(queries) <= set(texts) and any("per million tokens" in text for text in texts)
    assert b"var(" not in svg
    _, png = page.download(f"{card('Frequency')} button", "PNG")
    assert struct.unpack(">II", png[16:24]) == (2 * int(drawing.get("width")), 2 * int(drawing.get("height")))
    _, rows = page.download_table(card("Frequency"))
    assert [int(row["uses"]) for row in rows] == [
        row["uses"] for row in site.get("frequency", query=queries)["rows"]
    ]


def test_the_shares_on_screen_are_the_engines_and_add_up(page, site):
    page.visit("word/bank", period="month")
    page.run("arguments[0].focus()", page.find(".chart.stack"))
    page.press(Keys.HOME, Keys.RIGHT)
    points = site.get("history", word="bank", period="month", since="2020-02", until="2020-02")["points"]
    shown = [int(text.strip("≈%")) / 100 for text in page.each(".chart.stack + .legend a b")]
    shares = {point["sense"]: point["share"] for point in points}
    expected = [shares[sense] for sense in senses_of(site, "bank")] + [points[0]["unclear"]]
    assert shown == pytest.approx(expected, abs=0.0051) and sum(expected) == pytest.approx(1, abs=0.001)

    page.visit("word/comet", before="2020-02", after="2020-08")
    change = site.get("compare", word="comet", before="2020-02", after="2020-08")["senses"][0]["change"]
    assert page.each(".delta.clear")[0].endswith(f"{abs(change) * 100:.0f} points")


@in_both
def test_senses_are_merged_taught_and_followed_and_each_is_undone(page, site):
    before = senses_of(site, "crane")
    page.visit("word/crane")
    page.click(".sense button", "Follow")
    assert senses_of(site, "crane")[page.run("return document.querySelector('.sense').dataset.sense")][
        "followed"
    ]
    page.click(".sense summary", "Merge into")
    page.click(".sense .menu[open] button")
    assert len(page.each("[data-sense]")) == len(senses_of(site, "crane")) == len(before) - 1

    page.click(".tabs a", "Concordance")
    page.type("#Near-the-word-", "heron", Keys.ENTER)
    for _ in range(3):
        page.click(".lines input:not(:checked)")
    page.type(".teaching input", "the bird", Keys.ENTER)
    assert "the bird" in [sense["name"] for sense in senses_of(site, "crane").values() if sense["taught"]]
    assert "the bird" in page.each(".tagged")

    for _ in range(3):
        page.click("#toast [data-key=u]")
    after = senses_of(site, "crane")
    assert {(id_, s["followed"], s["taught"], s["name"]) for id_, s in after.items()} == {
        (id_, False, False, None) for id_ in before
    }


def test_a_name_being_typed_outlasts_other_edits_and_overwrites_none(page, site):
    mine, other, *_ = senses_of(site, "pitch")
    page.visit("word/pitch")
    page.click(f'[data-sense="{mine}"] .rename')
    page.press("half a ")
    site.post("name", sense=other, name="elsewhere")
    site.post("name", sense=mine, name="a colleague's")
    page.catch_up()
    page.shows(".sense h3", "elsewhere")
    page.press("name", Keys.ENTER)
    page.shows("#toast", "Not saved")
    assert senses_of(site, "pitch")[mine]["name"] == "a colleague's"

    page.click(".notice button", "Replace that name")
    assert senses_of(site, "pitch")[mine]["name"] == "half a name"
    page.press("u")
    assert senses_of(site, "pitch")[mine]["name"] == "a colleague's"


def test_groups_are_made_read_from_a_spreadsheet_and_compared(page, site, tmp_path):
    def groups():
        return {group["name"]: set(group["sources"]) for group in site.get("groups")["groups"]}

    page.visit("sources")
    page.click("button", "New group")
    page.press("east")
    page.click(".members label", "Courier")
    page.click(".members label", "Herald")
    page.click("dialog button", "Save")
    assert groups() == {"east": {"Courier", "Herald"}}

    (tmp_path / "groups.txt").write_text("Post\tcôte\r\nLedger\tcôte\r\nCourier\teast\r\n", encoding="utf-16")
    page.find("[type=file]").send_keys(str(tmp_path / "groups.txt"))
    page.shows("td", "côte")
    assert groups() == {"east": {"Courier"}, "côte": {"Post", "Ledger"}}

    page.type("#Compare-two-on-a-word", "bank", Keys.ENTER)
    answer = site.get("compare", word="bank", groups=["côte", "east"])
    assert page.each(".side > p > a") == [
        f"{answer[side]['uses']} uses in {answer[side]['stories']} stories" for side in ["before", "after"]
    ]
    page.click(".side > p > a")
    assert_lines_are(page, site, query="bank", group="côte")
    page.click("#toast [data-key=u]")
    assert groups() == {"east": {"Courier", "Herald"}}


@in_both
def test_a_long_article_is_tagged_whole_and_each_use_by_its_own_context(page):
    money, river = (
        "The bank raised the interest on each loan and mortgage.",
        "A boat left the muddy bank by the reeds and the bridge.",
    )
    text = (
        "\U0001f600 Covid-19 hit the U.S. and AT&T. "
        + "The storm brought rain and fog. " * 160
        + f"{money} {river}"
    )
    page.visit("tag")
    page.run("arguments[0].value = arguments[1]", page.find("textarea"), text[:-1])
    page.find("textarea").send_keys(text[-1])
    page.shows(".pieces", text)
    assert {"Covid-19", "U.S.", "AT&T"} <= set(page.each(".pieces span"))

    topics = []
    for use in [e for e in page.driver.find_elements("css selector", ".pieces [title]") if e.text == "bank"]:
        page.run("arguments[0].scrollIntoView({block: 'center'})", use)
        use.click()
        page.settle()
        topics.append(corpus.topic_of(page.each(".chosen-use .sense small")[0].split(", ")))
    assert topics == ["money", "river"]
    _, rows = page.download_table(card("Tags"))
    banks = [row for row in rows if row["word"] == "bank"]
    assert [int(row["start"]) for row in banks] == [found.start() for found in re.finditer("bank", text)]
    assert banks[0]["sense"] != banks[1]["sense"] and all(float(row["confidence"]) > 0.5 for row in banks)


def test_the_inbox_is_worked_from_the_keyboard(page, site, alerts):
    second = alerts[1]
    page.visit("alerts")
    page.shows(".eyebrow", f"Alert {alerts[0]['seq']} ")
    page.press("j")
    sentences = [sentence["text"] for sentence in second["before"] + second["after"]]
    assert page.each(".reader .sides blockquote") == sentences
    page.press("w")
    assert watched(site) == {second["words"][0].replace(" ", "_")}
    page.press("m")
    assert site.get("mutes")["mutes"] == [{"kind": "alert", "value": str(second["seq"])}]
    page.shows(".eyebrow", f"Alert {alerts[2]['seq']} ")
    page.press("u")
    page.press("u")
    assert len(page.each(".row")) == len(alerts) and not watched(site)
    page.press("o")
    page.shows("h1", alerts[2]["words"][0])


def test_a_filter_of_the_inbox_holds_for_its_feed_and_its_open_alert(page, site):
    page.visit("alerts")
    page.type("#Filter-by-word", "glass ledger", Keys.ENTER)
    assert page.each(".row b") == page.each(".reader .headline h2") == ["glass ledger"]
    with site.open(page.each(".tally a", "href")[0].removeprefix(site.url[:-1])) as feed:
        assert feed.read().count(b"<entry>") == 1
    page.click(".filters summary")
    page.type("[name=since]", "2030", Keys.ENTER)
    page.shows(".empty", "No alert fits")
    assert not page.each(".reader")


def test_an_alert_says_what_hides_it_or_why_a_mute_does_not(page, site, alerts):
    [seq] = [alert["seq"] for alert in alerts if alert["words"][0] == "glass ledger"]
    page.visit(f"alerts/{seq}")
    site.post("mute", kind="word", value="glass")
    page.shows(".reader .notice", "Still shown: the word “glass” is muted")  # By the heartbeat alone.
    site.post("mute", kind="word", value="glass", remove=True)
    site.post("mute", kind="word", value="glass ledger")
    page.catch_up()
    page.shows(".reader .notice", "because the word “glass ledger” is muted")
    page.click(".reader .notice button", "Unmute")
    assert site.get("mutes")["mutes"] == []


def test_a_list_is_watched_word_by_word_and_each_edit_is_made_and_undone_once(page, site):
    page.visit("watchlist")
    page.type("#Add-words-or-phrases", "bank", Keys.ENTER)
    page.press("bank, crane; glass ledger", Keys.ENTER)
    assert watched(site) == {"bank", "crane", "glass_ledger"}

    # The second click comes once the next row has moved under the pointer.
    page.click("td button", "Remove")
    page.run(
        "arguments[0].dispatchEvent(new MouseEvent('click', {detail: 2}))", page.find("td button", "Remove")
    )
    page.settle()
    assert len(watched(site)) == 2
    page.click("#toast [data-key=u]")
    page.click("#toast [data-key=u]")
    assert watched(site) == {"bank"}
    page.type("#Add-words-or-phrases", "bank", Keys.ENTER)
    page.shows("#toast", "Already watching")
    assert not page.each("[data-key=u]")
    site.post("watch", word="bank", remove=True)


def test_search_completes_and_errors_speak_of_what_is_on_screen(page):
    page.press("/", "cran")
    page.shows("[role=option]", "crane")
    page.press(Keys.DOWN, Keys.ENTER)
    page.shows("h1", "crane")
    page.press("/", "crnae", Keys.ENTER)
    page.click(".empty a", "crane")
    page.visit("word/crane", tab="lines", since="until")
    page.shows(".problem", '“From” is "until"; write a date')
    page.visit("word/crane", tab="lines", since="2021", until="2020")
    page.shows(".problem", "“From” is later than “To”")


def test_a_group_of_atoms_opens_as_that_group(page):
    page.visit("atoms")
    title, size = page.each(".tile b")[0], page.each(".tile small")[0]
    page.click(".tile")
    page.shows("h2", f"{size} in the group {title}")
    page.click(".tile")
    word = page.each(".likelihoods a")[0]
    page.click(".likelihoods a")
    page.shows("h1", word)


def every_page(alerts):
    tag = urlencode({"word": "comet", "text": f"A comet in the oven {web.MARKUP}"})
    tabs = [f"word/comet?tab={tab}" for tab in ["", "lines", "collocates", "sources", "compare"]]
    return [
        "trends",
        f"alerts/{alerts[0]['seq']}",
        *tabs,
        "watchlist",
        "sources",
        "atoms",
        f"tag?{tag}",
        "health",
    ]


def assert_inert(page):
    assert page.run("return window.pwned") is None
    assert page.each(":is(main, dialog, #toast) :is(script, img, iframe, [onerror]), blockquote b") == []
    links = page.each("a[href]:not(svg a)", "href")
    assert all(link.startswith((page.url, "https://example.org/")) for link in links)


def test_markup_and_script_links_stay_text_in_every_field(page, site, alerts):
    page.visit("word/comet")
    page.click(".rename")
    page.press(web.MARKUP, Keys.ENTER)
    for selector in [
        ".legend li > span",
        ".sense h3",
        "figcaption span",
        "figcaption cite",
        "option",
        "#toast",
    ]:
        assert any(web.MARKUP in text for text in page.each(selector)), selector
    assert any(web.INLINE_MARKUP in text for text in page.each("blockquote"))
    assert {text.lower() for text in page.each("mark")} == {"comet"}
    drawing = ElementTree.fromstring(page.download(f"{card('Senses over time')} button", "SVG")[1])
    assert web.MARKUP in drawing.itertext() and drawing.find(".//{*}script") is None
    page.click("figcaption cite", web.MARKUP)
    assert_inert(page)

    for route in every_page(alerts):
        page.visit(route)
        assert_inert(page)
    names = ["word", "text", "source", "with", "since", "period", "cause", "review", "story", "find"]
    subjects = [page_name + quote(web.MARKUP, safe="") for page_name in ["", "alerts/", "word/"]]
    for route in ["trends", "alerts", "word/comet", "tag", *subjects]:
        page.visit(route, **dict.fromkeys(names, f"{web.SCRIPT_LINK} {web.MARKUP}"))
        assert_inert(page)

    attempt = "try { document.body.innerHTML = arguments[0]; } catch (error) { return error.name; }"
    assert page.run(attempt, web.MARKUP) == "TypeError"
    assert "TrustedHTML" in page.complaints()[0]


FAINT_TEXT = """
const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
function luminance(colours) {
    for (const colour of colours) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => v / 255)
        .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
}
const grounds = e => e ? [...grounds(e.parentElement), getComputedStyle(e).backgroundColor] : [];
const badge = document.querySelector(".cause");
for (const cause of badge ? ["new_term", "new_sense", "sense_shift", "new_name", "season"] : []) {
    badge.after(badge.cloneNode(true));
    badge.nextSibling.dataset.cause = cause;
}
return [...document.querySelectorAll("body *:not(svg *, option)")]
    .filter(e => [...e.childNodes].some(node => node.data?.trim()) && e.checkVisibility())
    .filter(e => {
        const [ground, ink] = [luminance(grounds(e)), luminance([getComputedStyle(e).color])];
        return Math.max(ground / ink, ink / ground) < 4.5;
    }).map(e => e.outerHTML.slice(0, 100));
"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone_and_all_text_has_enough_contrast(page, alerts, scheme):
    overflows = (
        'return [...document.querySelectorAll("html, .pane")].some(e => e.scrollWidth > e.clientWidth)'
    )
    page.emulate(browser.PHONE, scheme)
    try:
        for route in every_page(alerts):
            page.visit(route)
            assert not page.run(overflows), route
            assert page.run(FAINT_TEXT) == [], route
    finally:
        page.emulate(browser.DESK)


def test_a_replay_a_trouble_and_a_backfilled_alert_are_shown(page):
    """These pass too quickly to catch, so they are added to the engine's answers."""
    page.run("""const real = fetch;
        window.fetch = async (...request) => {
            const answer = await (await real(...request)).json();
            answer.alerts?.forEach?.(alert => alert.backfilled = true);
            return Response.json("uptime_s" in answer ? {...answer, ...window.added} : answer);
        };
        window.added = {replaying: true, replay_documents: 4000, pending_documents: 1000};""")
    page.catch_up()
    page.visit("alerts")
    page.shows(".banner", "4,000 stories again in date order, with 1,000 to go")
    page.shows(".eyebrow", "backfilled")
    trouble = {"part": "journal", "message": "the disk is full", "since": "2020-01-01", "ongoing": True}
    page.run("window.added = {ready: false, troubles: [arguments[0]]}", trouble)
    page.catch_up()
    page.click(".banner.problem a")
    page.shows(".trouble", "The disk is full.")
    page.driver.refresh()


def test_the_theme_is_remembered(page):
    def ground():
        return page.run("return getComputedStyle(document.body).backgroundColor")

    light = ground()
    page.press("t")
    dark = ground()
    page.driver.refresh()
    page.settle()
    assert light != dark == ground()
    page.press("t")


def test_an_open_page_follows_news_and_a_source_can_be_forgotten(chromium, sw):
    page, folder = chromium, "the desk's news"
    sw.dir, sw.env["SENSEWIRE_DIR"] = sw.cwd / folder, folder
    page.sign_in(web.Site(sw).link)
    for route in ["word/bank", "alerts", "trends"]:
        page.visit(route)
        [command] = set(page.each(".command"))

    def send(stories):
        file = corpus.write(sw.cwd / "stories.jsonl", stories)
        typed = command.replace("sensewire", sw.program, 1).replace(" FILE", f" --flush {file}")
        subprocess.run(typed, shell=True, check=True, cwd=ROOT, capture_output=True)
        page.catch_up()

    stories = corpus.stories(300)
    send(stories[:200])
    page.visit("word/the", tab="lines")
    page.run("getSelection().selectAllChildren(arguments[0]); scrollTo(0, 300)", page.find(".kwic .right"))
    place = "return [getSelection().toString(), scrollY]"
    before = page.run(place)
    send(stories[200:])
    page.shows(
        ".tally", f"in {sum('the' in re.split(r'[ .]', story['text'].lower()) for story in stories)} stories"
    )
    assert page.run(place) == before and all(before)

    send([{"text": "A line with no date on the bank.", "source": "Post"}])
    page.visit("word/bank")
    page.click(".notice a", "1 undated use")
    assert page.each(".lines time") == ["undated"]

    page.visit("sources")
    page.type("[aria-label='Find a source']", "herald")
    page.click("td button", "Forget")
    page.click("dialog .danger", f"Delete {sum(story['source'] == 'Herald' for story in stories)} stories")
    page.shows(".card-foot", "0 sources")
    assert len(sw.json("sources")) == len(corpus.SOURCES) - 1


class HostileFeed(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        title = escape(escape(escape(web.MARKUP)))  # So that it is still there once the feed is read.
        self.send_response(200 if self.path == "/feed" else 404)
        self.end_headers()
        item = "<item><title>A story</title></item>"
        self.wfile.write(f"<rss><channel><title>{title}</title>{item}</channel></rss>".encode())

    def log_message(self, *_):
        pass


def test_health_shows_feeds_and_notices_a_frozen_engine(chromium, sw):
    page = chromium
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), HostileFeed) as feeds:
        threading.Thread(target=feeds.serve_forever, daemon=True).start()
        (sw.cwd / "feeds.txt").write_text(f"http://127.0.0.1:{feeds.server_port}/feed\n")
        site = web.Site(sw, "--feeds", "feeds.txt")
        page.sign_in(site.link)
        page.visit("health")
        page.shows("td a", web.MARKUP)
        feeds.shutdown()
    assert page.each("main :is(script, img)") == []
    page.shows(".gauge", "No limit")

    page.run("getSelection().selectAllChildren(arguments[0])", page.find("td a"))
    site.engine.send_signal(signal.SIGSTOP)
    page.catch_up()
    page.shows(".banner", "does not answer")
    assert page.each("#link") == ["No answer"]
    site.engine.send_signal(signal.SIGCONT)
    page.catch_up()
    page.shows("#link", "Live")
    assert web.MARKUP in page.run("return getSelection().toString()")


@pytest.fixture
def proxied(site, tmp_path):
    """The address of the site behind nginx, set up as docs/dashboard.md says."""
    [location] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/dashboard.md").read_text(), re.S)
    address = engines.loopback_endpoint().removeprefix("tcp://")
    key = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    subprocess.run([*key.split(), "-subj", "/CN=test"], cwd=tmp_path, check=True, capture_output=True)
    folders = "".join(
        f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    )
    (tmp_path / "nginx.conf").write_text(f"""daemon off; master_process off; pid pid; events {{}}
        http {{ access_log off; {folders}
            server {{ listen {address} ssl; ssl_certificate cert; ssl_certificate_key key;
                {location.replace(":8080", f":{site.port}")} }} }}""")
    nginx = subprocess.Popen(["/usr/sbin/nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    engines.wait_for(lambda: nginx.poll() is not None or (tmp_path / "pid").exists())
    yield f"https://{address}/sensewire/"
    nginx.terminate()
    nginx.wait()


def test_signing_in_behind_a_tls_proxy_with_a_prefix(chromium, site, proxied):
    page = chromium
    page.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
    page.driver.get(f"{proxied}?token={site.token}#/word/bank")
    page.url = proxied
    page.shows(".sense", "bank#")
    assert page.driver.current_url == f"{proxied}#/word/bank"
    [cookie] = page.driver.get_cookies()
    assert cookie["secure"] and cookie["httpOnly"] and cookie["path"] == "/sensewire"
    page.press("w")
    assert watched(site) == {"bank"}
    page.press("u")
    assert page.download(f"{card('Frequency')} button", "PNG")[1].startswith(b"\x89PNG")

    page.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
    page.driver.get(proxied.replace("//", f"//anyone:{site.token}@") + "#/word/crane")
    page.shows(".sense", "crane#")
    with site.open("/", headers={"Authorization": "", "Accept": "text/html"}) as cancelled:
        assert cancelled.status == 401 and b"<h1>You are not signed in" in cancelled.read()
