// New this month: the ranked trends, to keep or dismiss, and the list of those kept.
import { ask, engine, peek } from "./answers.js";
import { quote } from "./citation.js";
import { action, dateBox, pager, shortcut, tabs } from "./controls.js";
import { focusSoon, h, joined, pageState } from "./dom.js";
import { allPages, csvButton, fields } from "./download.js";
import { review } from "./edits.js";
import { count, date, periodName, span, stories, typedBounds } from "./format.js";
import { emptyState, headline, noModelState, panel } from "./panel.js";
import { href, hrefWith, linesHref, setTitle } from "./route.js";
import { causeBadge, wordHref } from "./words.js";

const PAGE = 20;
const WEEK_MS = 7 * 86400000;
const REVIEWS = { "": "All", open: "To review", kept: "Kept", dismissed: "Dismissed" };

/** The trend that the keys act on. */
const cursor = pageState(() => ({ word: "" }));

/** Each week's bar leads to its sentences. @param {Trend} trend */
function sparkline({ term, sparkline: { since, stories: weeks } }) {
  const most = Math.max(...weeks, 1);
  const at = (/** @type {number} */ ms) => new Date(Date.parse(since) + ms).toISOString();
  const bars = weeks.map((n, i) => {
    const week = typedBounds({ since: at(i * WEEK_MS), until: at((i + 1) * WEEK_MS - 1000) });
    const title = `${periodName(at(i * WEEK_MS), "week")}: ${stories(n)}`;
    return n ? h("a", { href: linesHref(term, week), title, tabindex: -1, "--share": n / most }) : h("i");
  });
  return h(
    "figure",
    "sparkline",
    h("div", { role: "img", "aria-label": `Stories a week: ${weeks.join(", ")}` }, bars),
    h("figcaption", {}, `${weeks.length} weeks, peak ${Math.max(...weeks)}`),
  );
}

/** @param {Trend[]} trends @param {number} place */
function moveTo(trends, place) {
  cursor.word = trends[place]?.word ?? cursor.word;
  focusSoon(".trend[aria-current]");
}

/** @param {Trend} trend @param {number} place @param {Trend[]} trends @param {boolean} hasKeys */
function item(trend, place, trends, hasKeys) {
  const { term, first_use: first, best } = trend;
  /** @param {"kept" | "dismissed"} as @param {string} label @param {string} key */
  function verdict(as, label, key) {
    const isOn = trend.review === as;
    function run() {
      review(trend, isOn ? "open" : as);
      if (!isOn) moveTo(trends, place + 1);
    }
    return action(isOn ? REVIEWS[as] : label, run, {
      "aria-pressed": String(isOn),
      "data-key": hasKeys && key,
    });
  }
  const facts = [
    h("a", { href: linesHref(term, { since: trend.since, until: trend.time }) }, stories(trend.stories)),
    `${count(trend.days, "day")}, ${count(trend.sources, "source")}`,
    trend.variants.length > 0 && `also ${trend.variants.join(", ")}`,
  ];
  const isSame = first?.text === best?.text;
  return h(
    "li",
    {
      key: trend.word,
      class: `trend ${trend.review ?? ""}`,
      "aria-current": hasKeys && "true",
      tabindex: -1,
      focusin: () => (cursor.word = trend.word),
    },
    h(
      "div",
      {},
      h(
        "header",
        {},
        h("h2", { dir: "auto" }, h("a", { href: wordHref(term), "data-key": hasKeys && "o" }, term)),
        causeBadge(trend.cause),
        h("small", {}, joined(facts)),
      ),
      best && quote(best),
      first &&
        (isSame
          ? h("p", "muted first", "That is its first use.")
          : h(
              "details",
              "first",
              h("summary", {}, joined([`First used ${date(first.time)}`, first.source], ", in ")),
              quote(first),
            )),
    ),
    h(
      "div",
      "verdict",
      sparkline(trend),
      h("div", "controls", verdict("kept", "Keep", "y"), verdict("dismissed", "Dismiss", "x")),
    ),
  );
}

/** The columns of `sensewire trends --csv`, and then the first use. @param {Trend} trend */
function csvRow(trend) {
  const { best, first_use: first } = trend;
  return {
    ...fields(trend, "term", "time", "cause", "score", "stories", "first", "review"),
    ...{ text: best?.text, source: best?.source, url: best?.url, title: best?.title, text_time: best?.time },
    ...{
      first_text: first?.text,
      first_source: first?.source,
      first_url: first?.url,
      first_title: first?.title,
    },
  };
}

/** @param {string | undefined} status */
function nothingToList(status) {
  if (status === "kept")
    return emptyState("Nothing is kept", "Keep a trend, and it is listed here with its citations.");
  if (status)
    return emptyState(status === "open" ? "All reviewed" : "Nothing is dismissed", "Try another month.");
  const why = engine.status?.time
    ? "A term is new only against a past, so trends need some months of dated stories."
    : "The text so far has no dates. Its words still have senses: look one up.";
  return noModelState() ?? emptyState("No trends in this time", why);
}

/** @param {Params} request @param {Route["params"]} params */
function listing(request, params) {
  const page = ask("trends", { ...request, offset: params.offset, limit: PAGE });
  const { trends, total } = page;
  if (!total) return nothingToList(params.review);
  const place = Math.max(
    0,
    trends.findIndex((trend) => trend.word === cursor.word),
  );
  const dates = span({ since: page.since?.slice(0, 10), until: page.until?.slice(0, 10) });
  const rows = async () => (await allPages("trends", request)).flatMap((all) => all.trends.map(csvRow));
  return [
    h(
      "div",
      "tally",
      h("span", {}, joined([count(total, "trend"), dates])),
      csvButton(`${params.review ?? ""} trends ${dates}`, rows),
    ),
    h(
      "ol",
      "trends",
      trends.map((trend, i) => item(trend, i, trends, i === place)),
    ),
    pager(page, PAGE),
    shortcut("j", () => moveTo(trends, place + 1)),
    shortcut("k", () => moveTo(trends, place - 1)),
  ];
}

/** @param {string} time @param {number} step */
function monthLink(time, step) {
  const start = new Date(
    Date.UTC(Number(time.slice(0, 4)), Number(time.slice(5, 7)) - 1 + step),
  ).toISOString();
  const [month, name] = [start.slice(0, 7), periodName(start, "month")];
  const link = {
    class: "button",
    href: hrefWith({ since: month, until: month }),
    "data-key": step < 0 ? "[" : "]",
  };
  return start <= (engine.status?.time ?? "") && h("a", link, step < 0 ? `← ${name}` : `${name} →`);
}

/** @type {Page} */
export function trendsPage({ params }) {
  const { since, until, review: status = "" } = params;
  const request = { since, until, review: status };
  const isMonth = since && since === until && /^\d{4}-(0[1-9]|1[0-2])$/.test(since);
  const isList = status === "kept" || status === "dismissed";
  const title = isList
    ? `${REVIEWS[status]} trends`
    : isMonth
      ? `New in ${periodName(since, "month")}`
      : since || until
        ? "New language"
        : "New this month";
  setTitle(title);
  const end = isMonth ? since : peek("trends", { ...request, offset: params.offset, limit: PAGE })?.until;
  const views = Object.entries(REVIEWS).map(([value, text]) => {
    // What is kept or dismissed is listed for all time, unless dates are given there.
    const dates = value === "kept" || value === "dismissed" ? {} : { since, until };
    return /** @type {[string, string, boolean]} */ ([
      text,
      href("trends", "", { ...dates, review: value }),
      value === status,
    ]);
  });
  return h(
    "div",
    "page medium",
    headline(
      title,
      "Words, expressions and senses that have come into use, the likeliest first.",
      end && [monthLink(end, -1), monthLink(end, 1)],
    ),
    h(
      "div",
      "toolbar",
      tabs("Which trends", views),
      h("div", "controls", dateBox("since"), dateBox("until")),
    ),
    panel(() => listing(request, params)),
  );
}
