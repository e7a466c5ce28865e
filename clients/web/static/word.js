// The page of a word or phrase: its heading, its filters, its tabs, and the overview.
import { ask, engine, peek } from "./answers.js";
import { bySource } from "./by_source.js";
import { quote } from "./citation.js";
import { collocateTable, topCollocates } from "./collocates.js";
import { comparison } from "./compare.js";
import { concordance } from "./concordance.js";
import { choice, filterChip, tabs } from "./controls.js";
import { h, joined } from "./dom.js";
import { filterBar, filtersOf } from "./filters.js";
import { count, date, eventName, number, percent, spoken, stories } from "./format.js";
import { card, emptyState, headline, muted, noteOn, panel } from "./panel.js";
import { change, href, linesHref, setTitle } from "./route.js";
import { senseList } from "./senses.js";
import { wordBox } from "./word_box.js";
import { eventsOf, frequencyChart, shareChart } from "./word_charts.js";
import { spellingOf, termsOf, watchButton, wordChips, wordHref } from "./words.js";

const EVENTS_SHOWN = 8;
/** @type {[string, string][]} */
const PERIODS = [
  ["", "Best fit"],
  ["day", "Days"],
  ["week", "Weeks"],
  ["month", "Months"],
  ["quarter", "Quarters"],
  ["year", "Years"],
];

/** @param {string} word */
function timeline(word) {
  const items = eventsOf(word).map((event) =>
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
          event.label && spoken(event.label),
        ]),
      ),
    ),
  );
  if (!items.length) return muted("Nothing has happened to it yet.");
  const rest = items.slice(EVENTS_SHOWN);
  return [
    items.slice(0, EVENTS_SHOWN),
    rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), rest),
  ];
}

/** @param {string} word */
function similarWords(word) {
  const { similar, note } = ask("similar", { word });
  return [noteOn(note), wordChips(similar.map((near) => near.word))];
}

/** @param {string} word @param {Filters} filters */
function firstUse(word, filters) {
  const [first] = ask("search", { query: word, ...filters, limit: 1 }).uses;
  return first ? quote(first) : muted("No story that fits the filters uses it.");
}

/** @param {Route} route @param {Filters} filters */
function overview({ subject: word, params: { period }, lists: { with: others = [] } }, filters) {
  const isDated = engine.status?.time !== null;
  const hasSenses = !word.endsWith("*");
  const overlay = (/** @type {string} */ typed) =>
    change({ with: [...new Set([...others, ...termsOf(typed)])].filter((other) => other !== word) });
  const controls = [
    others.map((other) => filterChip(other, { with: others.filter((kept) => kept !== other) })),
    wordBox("Lay another over it", overlay),
    choice("period", PERIODS),
  ];
  const main = [
    isDated &&
      card(
        "Frequency",
        controls,
        panel(() => frequencyChart([word, ...others], filters, period)),
      ),
    isDated &&
      hasSenses &&
      card(
        "Senses over time",
        null,
        panel(() => shareChart(word, filters, period)),
      ),
    hasSenses &&
      card(
        "Senses",
        null,
        panel(() => senseList(word, filters)),
      ),
  ];
  const aside = [
    card(
      "Collocates",
      h("a", { href: href("word", word, { tab: "collocates", ...filters }) }, "All"),
      panel(() => topCollocates(word, filters)),
    ),
    hasSenses &&
      card(
        "Similar words",
        h("a", { href: href("atoms", "", { word }) }, "Atoms"),
        panel(() => similarWords(word)),
      ),
    isDated &&
      hasSenses &&
      card(
        "Events",
        null,
        panel(() => timeline(word)),
      ),
    isDated &&
      card(
        "First use",
        null,
        panel(() => firstUse(word, filters)),
      ),
  ];
  return h("div", "columns", h("div", {}, main), h("aside", {}, aside));
}

/** @type {[string, string, (route: Route, filters: Filters) => Child][]} */
const TABS = [
  ["", "Overview", overview],
  ["lines", "Concordance", concordance],
  ["collocates", "Collocates", collocateTable],
  ["sources", "By source", bySource],
  ["compare", "Compare", comparison],
];

/** Asking for its senses is what brings the suggestions. @param {string} word */
function unused(word) {
  if (!word.endsWith("*")) ask("senses", { word });
  return emptyState("No story has it", "You can watch it all the same, for when it arrives.");
}

/** @type {Page} */
export function wordPage(given) {
  const route = { ...given, subject: spoken(given.subject) };
  const { subject: word, params } = route;
  setTitle(word);
  const filters = filtersOf(route);
  const [open, , draw] =
    TABS.find(([name]) => name === (params.tab ?? ((params.before || params.after) && "compare"))) ?? TABS[0];
  const isByGroups = params.by === "groups";
  const offered = {
    dates: engine.status?.time !== null && (open !== "compare" || isByGroups),
    outlets: open !== "compare" || !isByGroups,
  };
  const inForce = {
    ...filters,
    ...(!offered.dates && { since: "", until: "" }),
    ...(!offered.outlets && { source: [], group: [] }),
  };

  const totalsOf = (/** @type {Partial<Filters>} */ within) =>
    peek("frequency", { query: word, ...within, period: "all" })?.totals[0];
  const totals = totalsOf(inForce);
  const facts = totals && [
    h("a", { href: linesHref(word, inForce) }, `${count(totals.uses, "use")} in ${stories(totals.stories)}`),
    h("a", { href: href("word", word, { tab: "sources", ...inForce }) }, count(totals.sources, "source")),
    `${number(totals.per_million ?? 0)} per million tokens`,
    totals.first && h("a", { href: linesHref(word, inForce) }, `first on ${date(totals.first)}`),
  ];
  const isUnused = totals?.uses === 0 && totalsOf({})?.uses === 0;
  const body = isUnused ? panel(() => unused(word), wordHref) : h("div", { key: open }, draw(route, filters));
  const links = TABS.map(
    ([tab, text]) =>
      /** @type {[string, string, boolean]} */ ([
        text,
        href("word", word, { tab, ...filters, with: route.lists.with, period: params.period }),
        tab === open,
      ]),
  );
  return h(
    "div",
    "page",
    headline(word, facts ? joined(facts) : "\u00a0", !word.endsWith("*") && watchButton(spellingOf(word))),
    !isUnused && h("div", "toolbar", tabs("Views of the word", links), filterBar(filters, offered)),
    body,
  );
}
