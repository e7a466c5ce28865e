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
import { coloursOf, isKnownAs, quote, wordChips } from "./words.js";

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

/** @param {string} word @param {Params} range @param {boolean} isDated */
async function bySource(word, range, isDated) {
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
        source && isDated
          ? h(
              "a",
              { href: hrefWith({ source }), click: () => scrollTo(0, 0), title: "Chart this source alone" },
              source,
            )
          : h("span", {}, source ?? "No source"),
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
    h(
      "div",
      "card-foot",
      h("span", "muted", points.some((point) => point.evidence === "thin") && "Pale bars have few stories."),
      csvLink(word, params),
    ),
  ];
}

/** @param {Answers["senses"]} overall */
async function timeline({ word, senses }) {
  const colours = coloursOf(senses);
  /** @param {WordEvent} event */
  function subjectOf(event) {
    const id = event.senses.findLast((other) => other.startsWith(`${word}#`));
    const sense = senses.find((known) => isKnownAs(known, id));
    if (sense) return h("span", { class: "key", "--colour": colours.get(sense.id) }, senseName(sense));
    return spokenList(event.cues?.slice(0, 4) ?? []) || id;
  }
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
          subjectOf(event),
        ]),
      ),
    ),
  );
  return items.length
    ? folded(items, EVENTS_SHOWN)
    : h("p", "muted", "Nothing has happened to this word yet.");
}

/** @param {Answers["senses"]} overall @param {Child[]} actions */
function heading({ word, senses, uses, stories: storyCount, sources }, ...actions) {
  const facts = [
    count(senses.length, "sense"),
    uses && `${count(uses, "use")} in ${stories(storyCount ?? 0)}`,
    sources && count(sources, "source"),
  ];
  const link = (/** @type {string} */ page, /** @type {string} */ text) =>
    h("a", { class: "button", href: href(page, "", { word }) }, text);
  return h(
    "header",
    "headline",
    h("div", {}, h("h1", {}, spoken(word)), h("p", "muted", joined(facts))),
    h("div", "controls", actions, link("tag", "Tag a sentence"), link("atoms", "Atoms")),
  );
}

/**
 * The page of a word that the model knows. Undated text has no use for the parts about time.
 * @param {AbortSignal} signal @param {Answers["senses"]} overall @param {boolean} isDated
 */
function knownWord(signal, overall, isDated) {
  const { word } = overall;
  const senses = senseList(signal, word, isDated);
  const compared = comparison(signal, word);
  /** @param {string} time @param {string} period */
  function pick(time, period) {
    change({ at: periodDate(time, period) });
    senses.element.scrollIntoView({ behavior: "smooth" });
  }
  const chart = panel(signal, (/** @type {Route["params"]} */ params) => overTime(overall, params, pick), [
    "notes",
  ]);
  const sources = panel(signal, (/** @type {Params} */ range) => bySource(word, range, isDated), ["notes"]);
  const events = panel(signal, () => timeline(overall), ["alert"]);
  const similar = panel(signal, async () =>
    wordChips((await get("similar", { word })).similar.map((near) => near.word)),
  );

  const range = h(
    "div",
    "controls",
    dateBox("since", "From"),
    dateBox("until", "to"),
    choice("period", "Period", PERIODS),
  );
  const dated = [card("Over time", range, chart.element), senses.element];
  // A link to a comparison opens on it.
  dated.splice(
    currentRoute().params.before || currentRoute().params.after ? 0 : dated.length,
    0,
    compared.element,
  );
  const aside = [
    card("Similar words", null, similar.element),
    isDated && card("Events", null, events.element),
    card("By source", null, sources.element),
  ];
  const element = h(
    "div",
    {},
    heading(
      overall,
      watchToggle(signal, word),
      isDated && h("button", { click: compared.reveal }, "Compare"),
    ),
    h("div", "columns", h("div", {}, isDated ? dated : senses.element), h("aside", {}, aside)),
  );

  /** @param {Route["params"]} params */
  function update(params) {
    const { since, until, period, source } = params;
    setControls(element, params);
    if (isDated) {
      chart.show({ since, until, period, source });
      events.show(word);
      compared.show(params);
    }
    senses.show(params);
    similar.show(word);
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
      const [overall, status] = await Promise.all([get("senses", { word, examples: 0 }), get("status")]);
      page = knownWord(signal, overall, status.time !== null);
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
