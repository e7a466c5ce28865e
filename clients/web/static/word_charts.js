// A word over time: how often it is used, and in which senses.
import { ask, peek } from "./answers.js";
import { timeChart } from "./chart.js";
import { csvButton, fields } from "./download.js";
import { h } from "./dom.js";
import { describe } from "./filters.js";
import {
  count,
  date,
  eventName,
  interval,
  NO_SENSE,
  number,
  senseName,
  shareText,
  stories,
  typedBounds,
} from "./format.js";
import { emptyState, muted, noteOn } from "./panel.js";
import { href, linesHref } from "./route.js";
import { allSenses, NO_SENSE_COLOUR, senseColour, seriesColour, spellingOf, termKey } from "./words.js";

const FREQUENCY_ROWS = 120;
const SHARE_ROWS = 48;

/** The word's own events, newest first, without those that only mention it. @param {string} word @param {typeof peek} [how] */
export function eventsOf(word, how = ask) {
  const events = how("events", { word, newest: true, limit: 200 })?.events ?? [];
  return events.filter((event) => event.words.some((other) => termKey(other) === termKey(spellingOf(word))));
}

/** @param {string} word @param {Filters} filters @param {string | null} end */
const alertMarks = (word, filters, end) =>
  (word.endsWith("*") ? [] : eventsOf(word, peek))
    .filter((event) => event.kind === "alert" && !(filters.until && end && event.time > end))
    .map((event) => ({
      time: event.time,
      title: `${eventName(event)}, ${date(event.time)}`,
      href: href("alerts", event.seq),
    }));

/** @param {Filters} filters @param {Chart["marks"]} marks */
const captionEnd = (filters, marks) =>
  (marks.length ? " A diamond is an alert." : "") + (describe(filters) && ` Stories: ${describe(filters)}.`);

/** @param {string[]} query @param {Filters} filters @param {string} [period] */
export const frequencyParams = (query, filters, period) => ({
  query,
  ...filters,
  period,
  rows: !period && FREQUENCY_ROWS,
});

const nothingToChart = () => emptyState("Nothing to chart", "A chart needs dated stories that use the word.");

/** @param {string[]} queries The page's word, then those laid over it. @param {Filters} filters @param {string} [asked] */
export function frequencyChart(queries, filters, asked) {
  const { rows, period, next } = ask("frequency", frequencyParams(queries, filters, asked));
  if (next !== null) return emptyState("Too many points", "Choose a longer period, or a shorter time.");
  const byQuery = Map.groupBy(
    rows.filter((row) => row.time),
    (row) => row.query,
  );
  const [first] = byQuery.values();
  if (!first) return nothingToChart();
  const series = [...byQuery].map(([name, own], place) => ({
    name,
    colour: seriesColour(place),
    points: own.map((row) => ({
      value: row.per_million ?? 0,
      text: number(row.per_million ?? 0),
      detail: `${count(row.uses, "use")} in ${stories(row.stories)}`,
      href: () => linesHref(name, { ...filters, ...typedBounds(row) }),
    })),
  }));
  const marks = alertMarks(queries[0], filters, first[first.length - 1].until);
  const fileName = `${queries.join(" vs ")} frequency by ${period} ${describe(filters)}`;
  const table = () =>
    rows.map((row) =>
      fields(row, "query", "time", "uses", "stories", "tokens", "all_stories", "per_million"),
    );
  const undated = rows.find((row) => row.undated && row.query === queries[0])?.uses;
  const chart = {
    kind: /** @type {const} */ ("lines"),
    title: `Frequency of ${queries.map((query) => `“${query}”`).join(", ")}`,
    caption: `Uses per million tokens, by ${period}.${captionEnd(filters, marks)}`,
    times: first.map((row) => String(row.time)),
    ...{ fileName, period, series, marks },
  };
  return [
    timeChart(chart, csvButton(fileName, table)),
    Boolean(undated) &&
      h(
        "p",
        "notice",
        "Not charted: ",
        h(
          "a",
          { href: linesHref(queries[0], { ...filters, undated: true }) },
          count(undated ?? 0, "undated use"),
        ),
      ),
  ];
}

/** A row for each point, and one for the share that no sense fits. @param {Point[]} points Of one period or source. @returns {Point[]} */
export function withUnassigned(points) {
  const rest = {
    sense: "none",
    label: NO_SENSE,
    name: null,
    share: points[0].unclear,
    low: null,
    high: null,
  };
  return [...points.filter((point) => point.sense), { ...points[0], ...rest }];
}

/** @param {Point} point */
export const shareRow = (point) =>
  fields(
    point,
    "word",
    "time",
    "source",
    "sense",
    "label",
    "name",
    "share",
    "low",
    "high",
    "estimated",
    "word_uses",
    "word_stories",
    "evidence",
  );

/** @param {string} word @param {Filters} filters @param {string} [asked] */
export function shareChart(word, filters, asked) {
  allSenses(word, peek);
  const history = ask("history", { word, ...filters, period: asked, rows: !asked && SHARE_ROWS });
  const [senses, { period }] = [allSenses(word), history];
  const byTime = Map.groupBy(
    history.points.filter((point) => point.time),
    (point) => point.time,
  );
  if (period === "all" || !byTime.size) return nothingToChart();
  if (!senses.length) return muted("It has no senses yet.");
  // Both charts have the same periods, whether or not the word is used in them.
  const periods = ask("frequency", frequencyParams([word], filters, period)).rows.filter((row) => row.time);
  const columns = periods
    .map((row) => byTime.get(row.time))
    .map((points) => points && withUnassigned(points));
  /** @param {string} id @param {string} name @param {string} colour */
  const seriesOf = (id, name, colour) => ({
    name,
    colour,
    points: columns.map((column, i) => {
      const point = column?.find((other) => other.sense === id);
      return (
        point && {
          value: point.share ?? 0,
          isThin: point.evidence !== "enough",
          text: shareText(point.share, point.estimated),
          detail: interval(point) || `of ${stories(point.word_stories)}`,
          href: () => linesHref(word, { ...filters, ...typedBounds(periods[i]), sense: id }),
        }
      );
    }),
  });
  const marks = alertMarks(word, filters, periods[periods.length - 1].until);
  const fileName = `${word} senses by ${period} ${describe(filters)}`;
  const sampled = history.points.some((point) => point.estimated)
    ? ", estimated from a sample where it is common"
    : "";
  const chart = {
    kind: /** @type {const} */ ("stack"),
    title: `Senses of “${word}”`,
    caption: `Share of the word's stories, by ${period}${sampled}. Pale columns have few stories.${captionEnd(filters, marks)}`,
    times: periods.map((row) => String(row.time)),
    series: [
      ...senses.map((sense) => seriesOf(sense.id, senseName(sense), senseColour(senses, sense.id))),
      seriesOf("none", NO_SENSE, NO_SENSE_COLOUR),
    ],
    ...{ fileName, period, marks },
  };
  return [
    noteOn(history.note),
    timeChart(
      chart,
      csvButton(fileName, () => columns.flatMap((column) => column?.map(shareRow) ?? [])),
    ),
  ];
}
