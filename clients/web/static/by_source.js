// A word in each source or group: its rate and its senses.
import { ask, peek } from "./answers.js";
import { h } from "./dom.js";
import { csvButton, fields } from "./download.js";
import { describe } from "./filters.js";
import { NO_SENSE, number, senseName, shareText } from "./format.js";
import { card, cardFoot, muted, panel, table } from "./panel.js";
import { href, linesHref } from "./route.js";
import { shareRow, withUnassigned } from "./word_charts.js";
import { allSenses, keyed, NO_SENSE_COLOUR, senseColour, shareBar } from "./words.js";

const NONE = "No story that fits the filters uses it.";

/** Sources and groups add up, so one alone replaces them all.
 * @param {Filters} filters @param {"source" | "group"} kind @param {string} name */
const only = (filters, kind, name) => ({ ...filters, source: [], group: [], [kind]: [name] });

/** @param {string} word @param {Filters} filters @param {"source" | "group"} kind */
function rates(word, filters, kind) {
  const rows = ask("frequency", { query: word, ...filters, [`by_${kind}`]: true }).rows.filter(
    (row) => row.uses,
  );
  if (!rows.length) return muted(NONE);
  const most = Math.max(...rows.map((row) => row.per_million ?? 0));
  /** @param {FrequencyRow} row @param {string} text @param {(word: string, params: Params) => string} address */
  function link(row, text, address = linesHref) {
    const name = row[kind];
    // Sources that are chosen as well would narrow a group, which no address can say.
    return name && !(kind === "group" && filters.source.length)
      ? h("a", { href: address(word, only(filters, kind, name)) }, text)
      : text;
  }
  const overview = (/** @type {string} */ subject, /** @type {Params} */ params) =>
    href("word", subject, params);
  const records = () =>
    rows.map((row) => fields(row, "query", kind, "uses", "stories", "tokens", "all_stories", "per_million"));
  return [
    table(rows, (row) => row[kind] ?? "", [
      [kind === "group" ? "Group" : "Source", (row) => link(row, row[kind] ?? "No source", overview)],
      ["Uses", (row) => link(row, number(row.uses)), "figure"],
      ["Stories", (row) => link(row, number(row.stories)), "figure"],
      ["Per million", (row) => link(row, number(row.per_million ?? 0)), "figure"],
      ["", (row) => shareBar({ share: (row.per_million ?? 0) / most }), "wide"],
    ]),
    cardFoot(
      "A name leads to its own charts.",
      csvButton(`${word} frequency by ${kind} ${describe(filters)}`, records),
    ),
  ];
}

/** @param {string} word @param {Filters} filters */
function shares(word, filters) {
  const { points } = ask("history", { word, ...filters, by_source: true, period: "all" });
  const senses = allSenses(word);
  if (!points.length || !senses.length) return muted(points.length ? "It has no senses yet." : NONE);
  const sources = [...Map.groupBy(points, (point) => point.source).values()]
    .map(withUnassigned)
    .sort((a, b) => b[0].word_stories - a[0].word_stories);
  /** @param {Point} point @param {string} text @param {string | null} [sense] */
  const link = ({ source }, text, sense) =>
    source ? h("a", { href: linesHref(word, { ...only(filters, "source", source), sense }) }, text) : text;
  /** @param {string} id @param {string} name @param {string} colour @returns {Column<Point[]>} */
  function column(id, name, colour) {
    /** @param {Point[]} row */
    function cell(row) {
      const point = row.find((other) => other.sense === id);
      const bar = h(
        "span",
        { "--colour": colour, class: point?.evidence },
        shareBar({ share: point?.share }),
      );
      return [point?.share ? link(point, shareText(point.share, point.estimated), id) : "–", bar];
    }
    return [keyed(name, colour), cell, "share"];
  }
  return [
    table(sources, (row) => row[0].source ?? "", [
      ["Source", (row) => row[0].source ?? "No source"],
      ["Stories", (row) => link(row[0], number(row[0].word_stories)), "figure"],
      ...senses.map((sense) => column(sense.id, senseName(sense), senseColour(senses, sense.id))),
      column("none", NO_SENSE, NO_SENSE_COLOUR),
    ]),
    cardFoot(
      "Share of each source's stories with the word. Pale bars have few stories.",
      csvButton(`${word} senses by source ${describe(filters)}`, () => sources.flat().map(shareRow)),
    ),
  ];
}

/** @param {Route} route @param {Filters} filters */
export function bySource({ subject: word }, filters) {
  const bounded = (/** @type {() => Child} */ draw) => h("div", "bounded", panel(draw));
  return [
    Boolean(peek("groups")?.groups.length) &&
      card(
        "Frequency by group",
        null,
        panel(() => rates(word, filters, "group")),
      ),
    card(
      "Frequency by source",
      null,
      bounded(() => rates(word, filters, "source")),
    ),
    !word.endsWith("*") &&
      card(
        "Senses by source",
        null,
        bounded(() => shares(word, filters)),
      ),
  ];
}
