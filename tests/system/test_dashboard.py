"""The dashboard in headless Chromium, against a real engine."""

import csv
import http.server
import shutil
import threading
from urllib.parse import quote, urlencode
from xml.sax.saxutils import escape

import corpus
import engines
import pytest
import web
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service

DESK, PHONE = (1400, 900), (360, 740)
# No name resolves, so neither the page nor the browser's own services can reach another machine.
FLAGS = [
    "--headless=new",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Page:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        self.run = driver.execute_script

    def resize(self, size):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def visit(self, route, **params):
        self.driver.get(f"{self.url}#/{route}" + (f"?{urlencode(params)}" if params else ""))
        self.settle()

    def settle(self):
        """Waits until nothing has been loading for two frames."""
        script = """const done = arguments[0], idle = () => !document.querySelector("[aria-busy]");
            requestAnimationFrame(() => {
                const was = idle();
                requestAnimationFrame(() => done(was && idle()));
            });"""
        engines.wait_for(lambda: self.driver.execute_async_script(script))

    def each(self, selector, field="textContent"):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])", selector, field
        )

    def shows(self, selector, text):
        try:
            engines.wait_for(lambda: any(text in found for found in self.each(selector)))
        except AssertionError:
            pytest.fail(f"no {selector} has {text!r} in: {self.each('body', 'innerText')}")
        self.settle()

    def click(self, selector, text=""):
        self.shows(selector, text)
        found = self.driver.find_elements("css selector", selector)
        target = next(element for element in found if text in element.get_attribute("textContent"))
        self.run("arguments[0].scrollIntoView({block: 'center'})", target)
        target.click()
        self.settle()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()

    def complaints(self):
        """Script errors and breaches of the security policy. A refused request is neither."""
        return [line["message"] for line in self.driver.get_log("browser") if line["source"] != "network"]


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    for flag in FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    yield browser
    browser.quit()


@pytest.fixture(scope="module")
def site(shared_sw):
    return web.Site(shared_sw)


@pytest.fixture(scope="module")
def first_visit(driver, site):
    """What the pages say before any news, and what the open inbox lists once it has come."""
    driver.get(site.link)
    page = Page(driver, site.url)
    page.resize(DESK)
    advice = []
    for route in ["word/bank", "atoms", "alerts"]:
        page.visit(route)
        advice += page.each(".empty")
    page.shows("#link", "Live")
    site.learn(web.hostile_stories())
    page.shows(".tally", f"{site.get('alerts')['total']} alerts")
    return advice, page.each(".row > b")


@pytest.fixture
def page(driver, site, first_visit):
    driver.get(site.link)
    page = Page(driver, site.url)
    page.resize(DESK)
    page.visit("nowhere")
    yield page
    assert page.complaints() == []


@pytest.fixture(scope="module")
def alerts(site, first_visit):
    return site.get("alerts", order="newest")["alerts"]


def every_page(alerts):
    comet = next(alert for alert in alerts if "comet" in alert["words"])
    tag = urlencode({"word": "comet", "text": f"A comet in the oven {web.MARKUP}"})
    return [
        "alerts",
        f"alerts/{comet['seq']}",
        "word/comet",
        "watchlist",
        "atoms",
        "atoms?word=bank",
        f"tag?{tag}",
        "health",
    ]


def test_an_empty_engine_says_what_to_do_and_alerts_arrive_by_themselves(first_visit, alerts):
    advice, listed = first_visit
    assert len(advice) == 3 and all("sensewire send FILE" in text for text in advice)
    assert listed == [", ".join(alert["words"]) for alert in alerts]


def test_the_inbox_is_worked_from_the_keyboard(page, site, alerts):
    second = alerts[1]
    page.visit("alerts")
    page.shows(".reader .eyebrow", f"Alert {alerts[0]['seq']} ")
    page.press("j")
    page.shows(".reader .eyebrow", f"Alert {second['seq']} ")
    assert page.each(".reader blockquote")[: len(second["before"] + second["after"])] == [
        sentence["text"] for sentence in second["before"] + second["after"]
    ]
    assert page.each(".reader mark")[0].lower() == second["words"][0]

    page.press("w")
    page.shows("[data-key=w]", "Watching")
    assert [entry["word"] for entry in site.get("watchlist")["words"]] == second["words"][:1]

    page.press("m")
    page.shows(".tally", "1 muted")
    assert site.get("mutes")["mutes"] == [{"kind": "alert", "value": str(second["seq"])}]
    assert f"Alert {second['seq']} " not in page.each(".reader .eyebrow")[0]
    page.press("u")
    engines.wait_for(lambda: len(page.each(".row")) == len(alerts))

    word = page.each(".reader h2 a")[0]
    page.press("o")
    page.shows("h1", word)


def test_a_filter_narrows_the_inbox_and_is_kept_in_the_link(page):
    page.visit("alerts")
    page.click(".filters [name=word]")
    page.press("comet", Keys.ENTER)
    page.shows(".reader h2", "comet")
    page.driver.refresh()
    page.shows(".tally", "1 alert")
    assert page.each(".filters [name=word]", "value") == ["comet"]
    page.visit("alerts", since="2030")
    page.shows(".empty", "No alert fits")


def test_search_completes_and_offers_spellings(page):
    page.press("/", "cran")
    page.shows("[role=option]", "crane")
    page.press(Keys.DOWN, Keys.ENTER)
    page.shows("h1", "crane")
    page.press("/", "crnae", Keys.ENTER)
    page.click(".empty a", "crane")
    page.shows(".sense", "crane#")


def test_the_word_page_shows_what_the_api_says(page, site):
    page.visit("word/comet", period="month", before="2020-02", after="2020-08")
    senses = site.get("senses", word="comet")["senses"]
    assert (
        page.each(".lane .key")
        == page.each(".sense-title h3")
        == [sense["label"].replace("_", " ") for sense in senses]
    )
    assert page.each(".chart .marker.alert")
    assert set(corpus.SOURCES) <= set(page.each(".source a"))
    rise = site.get("compare", word="comet", before="2020-02", after="2020-08")["senses"][0]["change"]
    assert page.each(".delta.clear")[0] == f"+{rise * 100:.0f} points"

    page.run("document.querySelector('.chart').focus()")
    page.press(Keys.HOME, Keys.RIGHT)
    points = site.get("history", word="comet", period="month")["points"]
    february = {point["sense"]: point["share"] for point in points if point["time"].startswith("2020-02")}
    assert page.each(".chart .readout b")[:-1] == ["Feb 2020"] + [
        f"{february[sense['id']]:.0%}" for sense in senses
    ]
    page.press(Keys.ENTER)
    assert page.each("[name=at]", "value") == ["2020-02"]
    assert max(page.each(".sense:has(.sense-title) time", "dateTime")) < "2020-03"

    rows = list(
        csv.DictReader(
            site.open(page.each("a[download]", "href")[0].removeprefix(site.url[:-1]))
            .read()
            .decode()
            .splitlines()
        )
    )
    assert [float(row["share"]) for row in rows] == [point["share"] for point in points]


def test_a_pasted_sentence_is_tagged(page, site):
    text = "The bank raised the interest on each loan, mortgage and deposit."
    page.visit("tag")
    page.click("textarea")
    page.press(text)
    page.shows(".pieces", text)
    page.click(".pieces button", "bank")
    label = site.post("tag", word="bank", text=text)["label"]
    assert corpus.topic_of(label.split(", ")) == "money"
    page.shows(".card h2", label)


def test_the_atom_browser_leads_from_groups_to_words(page):
    page.visit("atoms")
    page.click(".tile")
    word = page.each(".likelihoods a")[0]
    page.click(".likelihoods a")
    page.shows("h1", word)


def assert_inert(page):
    assert page.run("return window.pwned") is None
    assert page.each("main :is(script, img, iframe, [onerror]), blockquote b, #toast img") == []
    assert all(
        link.startswith((page.url, "https://example.org/", "http://127.0.0.1:"))
        for link in page.each("a[href]", "href")
    )


def test_markup_and_script_links_stay_text_in_every_field(page, site, alerts):
    page.visit("word/comet")
    page.click(".sense-title button")
    page.press(web.MARKUP, Keys.ENTER)
    page.shows(".lane .key", web.MARKUP)
    for selector in [".sense-title h3", ".source a", "figcaption span", "figcaption cite", "#toast"]:
        assert any(web.MARKUP in text for text in page.each(selector)), selector
    assert any(web.INLINE_MARKUP in text for text in page.each("blockquote"))
    assert {text.lower() for text in page.each("mark")} == {"comet"}
    assert page.each("a.outside")

    site.post("mute", kind="source", value=web.MARKUP)
    for route in every_page(alerts):
        page.visit(route)
        assert_inert(page)
    for text in [web.MARKUP, web.SCRIPT_LINK]:
        names = [
            "word",
            "text",
            "source",
            "at",
            "since",
            "until",
            "before",
            "after",
            "period",
            "cause",
            "order",
            "limit",
        ]
        for route in ["alerts", "word/comet", "atoms", "tag"]:
            page.visit(route, **dict.fromkeys(names, text))
            assert_inert(page)
        for route in ["", "alerts/", "word/", "atoms/"]:
            page.visit(route + quote(text, safe=""))
            assert_inert(page)


def test_the_browser_refuses_to_make_markup_of_a_string(page):
    attempt = "try { document.body.innerHTML = arguments[0]; } catch (error) { return error.name; }"
    assert page.run(attempt, web.MARKUP) == "TypeError"
    assert "TrustedHTML" in page.complaints()[0]


def test_every_page_fits_a_phone(page, alerts):
    page.resize(PHONE)
    overflows = """return [...document.querySelectorAll("html, .pane, .list")]
        .some(element => element.scrollWidth > element.clientWidth)"""
    for route in every_page(alerts):
        page.visit(route)
        assert not page.run(overflows), route


def test_the_theme_is_remembered(page):
    def ground():
        return page.run("return getComputedStyle(document.body).backgroundColor")

    light = ground()
    page.press("t")
    dark = ground()
    page.driver.refresh()
    assert light != dark == ground()
    page.press("t")


class HostileFeed(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        title = escape(escape(escape(web.MARKUP)))  # So that it is still there once the feed is read.
        self.send_response(200)
        self.end_headers()
        item = "<item><title>A story</title></item>"
        self.wfile.write(f"<rss><channel><title>{title}</title>{item}</channel></rss>".encode())

    def log_message(self, *_):
        pass


def test_health_shows_feeds_behind_a_token_and_outlasts_a_restart(page, sw):
    token = "a-token-for-these-tests"
    (sw.cwd / "token").write_text(token)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), HostileFeed) as feeds:
        threading.Thread(target=feeds.serve_forever, daemon=True).start()
        (sw.cwd / "feeds.txt").write_text(f"http://127.0.0.1:{feeds.server_port}/feed\n")
        guarded = web.Site(sw, "--http-token", "token", "--feeds", "feeds.txt")
        page.url = guarded.url.replace("//", f"//anyone:{token}@")
        page.visit("health")
        page.shows("td a", web.MARKUP)
        page.shows(".gauge", "1 in all")
        feeds.shutdown()
    assert page.each("main :is(script, img)") == []

    engines.stop(guarded.engine)
    page.shows("#link", "Offline")
    page.shows(".empty", "does not answer")
    web.Site(sw, "--http-token", "token", address=guarded.port)
    page.shows("#link", "Live")
    page.shows(".gauge", "1 in all")
