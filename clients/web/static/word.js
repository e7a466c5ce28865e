// The word page.
import { apiUrl, get, Refusal } from "./api.js";
import { canChart, getEvents, getHistory, periodDate, shareChart } from "./chart.js";
import { comparison } from "./compare.js";
import { choice, dateBox, setControls } from "./controls.js";
import { h, joined } from "./dom.js";
import { count, date, eventName, number, percent, senseName, spoken, spokenList, stories } from "./format.js";
import { watchToggle } from "./notes.js";
import { card, emptyState, failureState, noteOn, panel } from "./panel.js";
import { change, currentRoute, href, hrefWith, setTitle } from "./route.js";
import { senseList } from "./senses.js";
import { coloursOf, quote, wordChips } from "./words.js";

const PERIODS = {
  "": "Best period",
  day: "Days",
  week: "Weeks",
  month: "Months",
  quarter: "Quarters",
  year: "Years",
};
const SOURCES_SHOWN = 12;
const EVENTS_SHOWN = 8;

/** @param {string} word @param {Params} params */
const csvLink = (word, params) =>
  h("a", { href: apiUrl("history.csv", { word, ...params }), download: `${word}.csv` }, "Download CSV");

/** The first few, and the rest behind a fold. @param {HTMLElement[]} items @param {number} shown */
const folded = (items, shown) => [
  items.slice(0, shown),
  items.length > shown &&
    h("details", {}, h("summary", {}, `${number(items.length - shown)} more`), items.slice(shown)),
];

/** @param {Answers["senses"]} overall @param {Route["params"]} params @param {(time: string, period: string) => void} pick */
async function overTime({ word, senses }, params, pick) {
  const [history, events] = await Promise.all([getHistory({ word, ...params }), getEvents(word)]);
  const only =
    params.source &&
    h(
      "p",
      "notice",
      `Only stories from ${params.source}. `,
      h("a", { href: hrefWith({ source: "" }) }, "Show all sources"),
    );
  if (!canChart(history))
    return [
      only,
      emptyState(
        "Nothing to chart",
        "A chart needs dated stories that use the word, in the time that is chosen.",
      ),
    ];
  const firsts = history.senses.filter((sense) => sense.first.length);
  const colours = coloursOf(history.senses);
  const firstUses = firsts.map((sense) =>
    h(
      "div",
      { class: "sense", "--colour": colours.get(sense.id) },
      h("h3", "key", senseName(sense)),
      sense.first.map(quote),
    ),
  );
  return [
    only,
    noteOn(history.note),
    shareChart(
      history,
      events,
      pick,
      senses.map((sense) => sense.id),
    ),
    h(
      "div",
      "card-foot",
      h("details", { hidden: !firsts.length }, h("summary", {}, "Who used each sense first"), firstUses),
      csvLink(word, { ...params, period: history.period }),
    ),
  ];
}

/** @param {string} word @param {Params} range */
async function bySource(word, range) {
  const params = { ...range, by_source: true, period: "all" };
  const { points, senses } = await get("history", { word, ...params });
  if (!points.length) return h("p", "muted", "No story in this time uses the word.");
  const colours = coloursOf(senses);
  const names = new Map(senses.map((sense) => [sense.id, senseName(sense)]));
  const piece = (/** @type {Point} */ point) =>
    h("i", {
      "--share": point.share,
      "--colour": colours.get(point.sense),
      title: `${names.get(point.sense)}: ${percent(point.share)}`,
    });
  const rows = [...Map.groupBy(points, (point) => point.source)]
    .sort(([, a], [, b]) => b[0].word_stories - a[0].word_stories)
    .map(([source, shares]) => {
      const pieces = shares.filter((point) => point.share).map(piece);
      return h(
        "div",
        `source ${shares[0].evidence}`,
        source
          ? h(
              "a",
              { href: hrefWith({ source }), click: () => scrollTo(0, 0), title: "Chart this source alone" },
              source,
            )
          : h("span", {}, "No source"),
        h("small", {}, stories(shares[0].word_stories)),
        h(
          "span",
          { class: "stack", role: "img", "aria-label": pieces.map((i) => i.title).join("; ") },
          pieces,
        ),
      );
    });
  return [
    folded(rows, SOURCES_SHOWN),
    h("div", "card-foot", h("span", "muted", "Pale bars have few stories."), csvLink(word, params)),
  ];
}

/** @param {string} word */
async function timeline(word) {
  const items = (await getEvents(word)).map((event) =>
    h(
      "div",
      "happening",
      event.kind === "alert"
        ? h("a", { href: href("alerts", event.seq) }, eventName(event))
        : h("span", {}, eventName(event)),
      h("small", {}, date(event.time)),
      h(
        "small",
        "detail",
        joined([
          event.share_after !== undefined && `${percent(event.share_before)} → ${percent(event.share_after)}`,
          spokenList(event.cues?.slice(0, 4) ?? []),
        ]),
      ),
    ),
  );
  return items.length
    ? folded(items, EVENTS_SHOWN)
    : h("p", "muted", "Nothing has happened to this word yet.");
}

/** The page of a word that the model knows. @param {AbortSignal} signal @param {Answers["senses"]} overall */
function knownWord(signal, overall) {
  const { word } = overall;
  const senses = senseList(signal, word);
  const compared = comparison(signal, word);
  /** @param {string} time @param {string} period */
  function pick(time, period) {
    change({ at: periodDate(time, period) });
    senses.element.scrollIntoView({ behavior: "smooth" });
  }
  const chart = panel(signal, (/** @type {Route["params"]} */ params) => overTime(overall, params, pick), [
    "notes",
  ]);
  const sources = panel(signal, (/** @type {Params} */ range) => bySource(word, range), ["notes"]);
  const events = panel(signal, timeline, ["alert"]);
  const similar = panel(signal, async () =>
    wordChips((await get("similar", { word })).similar.map((near) => near.word)),
  );
  const hasText = Boolean(overall.uses);
  const facts = [
    count(overall.senses.length, "sense"),
    hasText && `${count(overall.uses ?? 0, "use")} in ${stories(overall.stories ?? 0)}`,
    overall.sources && count(overall.sources, "source"),
  ];

  const element = h(
    "div",
    {},
    h(
      "header",
      "headline",
      h("div", {}, h("h1", {}, spoken(word)), h("p", "muted", joined(facts))),
      h(
        "div",
        "controls",
        watchToggle(signal, word),
        hasText && h("button", { click: compared.reveal }, "Compare dates"),
        h("a", { class: "button", href: href("tag", "", { word }) }, "Tag a sentence"),
        h("a", { class: "button", href: href("atoms", "", { word }) }, "Atoms"),
      ),
    ),
    h(
      "div",
      "columns",
      h(
        "div",
        {},
        hasText &&
          card(
            "Over time",
            h(
              "div",
              "controls",
              dateBox("since", "From"),
              dateBox("until", "to"),
              choice("period", "Period", PERIODS),
            ),
            chart.element,
          ),
        senses.element,
        hasText && compared.element,
      ),
      h(
        "aside",
        {},
        card("Similar words", null, similar.element),
        hasText && [card("Events", null, events.element), card("By source", null, sources.element)],
      ),
    ),
  );

  /** @param {Route["params"]} params */
  function update(params) {
    const { since, until, period, source } = params;
    setControls(element, params);
    senses.show(params);
    similar.show(word);
    if (!hasText) return;
    chart.show({ since, until, period, source });
    compared.show(params);
    events.show(word);
    sources.show({ since, until });
  }
  return { element, update };
}

/** @type {View} */
export function wordView(signal, { subject }) {
  /** @type {ReturnType<typeof knownWord> | undefined} */
  let page;
  const whole = panel(signal, async (/** @type {string} */ word) => {
    try {
      page = knownWord(signal, await get("senses", { word, examples: 0 }));
    } catch (error) {
      if (!(error instanceof Refusal && error.suggestions)) throw error;
      // It can be watched all the same, for when it arrives.
      const term = word.toLowerCase().replaceAll(" ", "_");
      return [
        h("header", "headline", h("h1", {}, spoken(word)), watchToggle(signal, term)),
        await failureState(error),
      ];
    }
    page.update(currentRoute().params);
    return page.element;
  });
  setTitle(spoken(subject));
  whole.show(subject);
  return { element: h("div", "page", whole.element), update: (route) => page?.update(route.params) };
}
