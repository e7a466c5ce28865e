// Each sense's share over time. Senses get a lane each, on one time axis: their intervals would hide one another
// in a single plot.
import { get } from "./api.js";
import { drawing, fill, h } from "./dom.js";
import { date, eventName, interval, monthName, percent, periodName, senseName, stories } from "./format.js";
import { href } from "./route.js";
import { coloursOf, isKnownAs } from "./words.js";

const DAY_MS = 86400000;
const ROWS_MAX = 72;
const ROWS_MIN = 12;
const STORIES_PER_ROW = 8;
const TICKS_MAX = 7;

/**
 * One period. `left`, `x` and `right` are its edges and middle, from 0 to 100.
 * @typedef {{time: string, left: number, x: number, right: number, stories: number, isThin: boolean,
 *   shares: Map<string, Share>}} Row
 */

/** Without a period, it takes the shortest whose rows have a fair number of stories. @param {Params} params */
export async function getHistory(params) {
  if (params.period) return get("history", params);
  const fine = await get("history", { ...params, rows: ROWS_MAX });
  const counts = fine.points
    .filter((point) => point.sense === fine.senses[0].id)
    .map((point) => point.word_stories);
  // The median, since one burst of news would lift the mean and leave all the other rows as noise.
  const typical = counts.sort((a, b) => a - b)[counts.length >> 1] ?? 0;
  const rows = Math.max(ROWS_MIN, Math.floor((counts.length * typical) / STORIES_PER_ROW));
  return counts.length > rows ? get("history", { ...params, rows }) : fine;
}

/** The word's own events, newest first, without those that only mention it. @param {string} word */
export async function getEvents(word) {
  const { events } = await get("events", { word, newest: true, limit: 200 });
  return events.filter((event) => event.words.includes(word));
}

/** @param {string} time @param {string} period */
function periodEnd(time, period) {
  const end = new Date(time);
  const months = { month: 1, quarter: 3, year: 12 }[period];
  return months
    ? end.setUTCMonth(end.getUTCMonth() + months)
    : end.getTime() + (period === "week" ? 7 : 1) * DAY_MS;
}

/** Round dates between two times. @param {number} from @param {number} to */
function ticksBetween(from, to) {
  const days = (to - from) / DAY_MS;
  const dayStep = [1, 2, 7, 14].find((step) => days / step <= TICKS_MAX);
  const monthStep =
    [1, 2, 3, 6, 12, 24, 60, 120, 240, 600].find((step) => days / 30.5 / step <= TICKS_MAX) ?? 12000;
  const at = new Date(from);
  const months = at.getUTCFullYear() * 12 + at.getUTCMonth();
  if (!dayStep) at.setUTCFullYear(0, months - (months % monthStep), 1);
  const ticks = [];
  while (at.getTime() < to) {
    const time = at.toISOString();
    const label = dayStep ? date(time).slice(0, -5) : at.getUTCMonth() ? monthName(time) : time.slice(0, 4);
    if (at.getTime() >= from) ticks.push({ ms: at.getTime(), label });
    if (dayStep) at.setUTCDate(at.getUTCDate() + dayStep);
    else at.setUTCMonth(at.getUTCMonth() + monthStep);
  }
  return ticks;
}

/** @param {Answers["history"]} history @param {WordEvent[]} events */
function layOut({ points, period, until }, events) {
  const byTime = Map.groupBy(
    points.filter((point) => point.time),
    (point) => String(point.time),
  );
  const times = [...byTime.keys()].sort();
  const from = Date.parse(times[0]);
  const lastEnd = periodEnd(times[times.length - 1], period);
  // An event is raised just after the stories that it is about.
  const raised = events
    .map((event) => Date.parse(event.time))
    .filter((ms) => !until && ms < lastEnd + 7 * DAY_MS);
  const to = Math.max(lastEnd, ...raised);
  const place = (/** @type {number} */ ms) => (100 * (ms - from)) / (to - from);
  const rows = times.map((time) => {
    const row = byTime.get(time) ?? [];
    const [left, right] = [place(Date.parse(time)), place(periodEnd(time, period))];
    const shares = new Map(row.map((point) => [point.sense, point]));
    return {
      time,
      left,
      right,
      x: (left + right) / 2,
      stories: row[0].word_stories,
      isThin: row[0].evidence !== "enough",
      shares,
    };
  });
  return { rows, place, ticks: ticksBetween(from, to) };
}

/** The line and its band are solid only between neighbouring periods that both have enough evidence. @param {Row[]} rows @param {string} id */
function sharePaths(rows, id) {
  const at = (/** @type {Row} */ row, /** @type {keyof Share} */ field) =>
    `${row.x} ${100 - 100 * (row.shares.get(id)?.[field] ?? 0)}`;
  const isFirm = (/** @type {number} */ i) =>
    i > 0 && !rows[i].isThin && !rows[i - 1].isThin && rows[i - 1].right === rows[i].left;
  const band = (/** @type {Row[]} */ run) =>
    `M${[...run.map((row) => at(row, "high")), ...run.toReversed().map((row) => at(row, "low"))].join("L")}Z`;
  return {
    haze: band(rows),
    band: rows.map((row, i) => (isFirm(i) ? band([rows[i - 1], row]) : "")).join(""),
    guess: `M${rows.map((row) => at(row, "share")).join("L")}`,
    line: rows.map((row, i) => `${isFirm(i) ? "L" : "M"}${at(row, "share")}`).join(""),
    dots: rows
      .map((row, i) => (row.isThin || (rows.length > 30 && isFirm(i)) ? "" : `M${at(row, "share")}h0`))
      .join(""),
  };
}

/** @param {Row[]} rows */
function volumePaths(rows) {
  const most = rows.reduce((max, row) => Math.max(max, row.stories), 1);
  const bar = (/** @type {Row} */ row) => {
    const gap = (row.right - row.left) / 10;
    return `M${row.left + gap} 100V${100 - (100 * row.stories) / most}H${row.right - gap}V100Z`;
  };
  return { bars: rows.map(bar).join("") };
}

/** @param {WordEvent} event @param {number} x */
function marker(event, x) {
  const title = `${eventName(event)}, ${date(event.time)}`;
  if (x < 0 || x > 100) return null;
  return event.kind === "alert"
    ? h("a", { class: "marker alert", href: href("alerts", event.seq), title, "aria-label": title, "--x": x })
    : h("span", { class: "marker", title, "--x": x });
}

/** @param {Answers["history"]} history */
export const canChart = (history) => history.period !== "all" && history.points.some((point) => point.time);

/**
 * @param {Answers["history"]} history For which canChart holds.
 * @param {WordEvent[]} events
 * @param {(time: string, period: string) => unknown} pick Called for the period that is clicked.
 * @param {string[]} [order] Sense ids, from the top lane down. By default, the commonest is first.
 */
export function shareChart(history, events, pick, order = []) {
  const { rows, place, ticks } = layOut(history, events);
  const colours = coloursOf(history.senses);
  const markers = (/** @type {(event: WordEvent) => boolean} */ belongs) =>
    events.filter(belongs).map((event) => marker(event, place(Date.parse(event.time))));
  const total = (/** @type {Sense} */ sense) =>
    rows.reduce((sum, row) => sum + row.stories * (row.shares.get(sense.id)?.share ?? 0), 0);
  const senses = history.senses.toSorted(
    (a, b) => order.indexOf(a.id) - order.indexOf(b.id) || total(b) - total(a),
  );

  const readouts = senses.map(() => h("span", "readout"));
  const lanes = senses.map((sense, i) =>
    h(
      "div",
      { class: "lane", "--colour": colours.get(sense.id) },
      h("div", "lane-head", h("span", "key", senseName(sense)), readouts[i]),
      h(
        "div",
        "plot",
        drawing(sharePaths(rows, sense.id)),
        markers((event) => event.kind !== "alert" && event.senses.some((id) => isKnownAs(sense, id))),
      ),
    ),
  );
  const [when, volume] = [h("span", "readout"), h("span", "readout")];
  const cursor = h("div", "cursor");
  const element = h(
    "div",
    {
      class: "chart",
      tabindex: 0,
      role: "group",
      "data-id": "chart",
      "aria-label": "Shares over time. The arrow keys choose a period.",
    },
    h("div", "lane-head", h("span", "muted", `Share of stories, by ${history.period}`), when),
    h(
      "div",
      "alerts-strip",
      markers((event) => event.kind === "alert"),
    ),
    cursor,
    lanes,
    h(
      "div",
      "lane volume",
      h("div", "lane-head", h("span", "muted", "Stories"), volume),
      h("div", "plot", drawing(volumePaths(rows))),
    ),
    h(
      "div",
      { class: "axis", "aria-hidden": "true" },
      ticks.map((tick) => h("span", { "--x": place(tick.ms) }, tick.label)),
    ),
  );

  let current = 0;
  /** @param {number} index */
  function point(index) {
    current = Math.min(Math.max(index, 0), rows.length - 1);
    const row = rows[current];
    cursor.style.setProperty("--x", String(row.left));
    cursor.style.setProperty("--width", String(row.right - row.left));
    fill(when, row.isThin && h("small", {}, "few stories"), h("b", {}, periodName(row.time, history.period)));
    fill(volume, h("b", {}, stories(row.stories)));
    senses.forEach((sense, i) => {
      const share = row.shares.get(sense.id);
      fill(readouts[i], share && [h("small", {}, interval(share)), h("b", {}, percent(share.share))]);
    });
  }

  /** @param {MouseEvent} event */
  function pointAt(event) {
    const box = element.getBoundingClientRect();
    const distance = (/** @type {Row} */ row) =>
      Math.abs(row.x - (100 * (event.clientX - box.left)) / box.width);
    point(rows.reduce((best, row, i) => (distance(row) < distance(rows[best]) ? i : best), 0));
  }

  element.addEventListener("pointermove", (event) => event.pointerType === "touch" || pointAt(event));
  element.addEventListener("click", (event) => {
    if (event.target instanceof HTMLAnchorElement) return;
    const pointed = current;
    pointAt(event);
    // A finger cannot hover, so its first tap only shows the figures.
    if (current === pointed) pick(rows[current].time, history.period);
  });
  element.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: rows.length }[event.key];
    if (event.target !== element || event.altKey || (to === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    element.setAttribute("aria-live", "polite");
    if (to === undefined) pick(rows[current].time, history.period);
    else point(to);
  });
  point(rows.indexOf(rows.findLast((row) => !row.isThin) ?? rows[rows.length - 1]));

  const legend = h(
    "p",
    "legend",
    h("span", "band-key", "95% interval"),
    h("span", "guess-key", "few stories"),
    h("span", {}, h("i", "marker alert"), "alert"),
    h("span", {}, h("i", "marker"), "event"),
    h("span", {}, "Each lane runs from 0 to 100%. Click a period to read it."),
  );
  return [element, legend];
}

/** The date that stands for a period in a query, which takes a year, a month or a day. @param {string} time @param {string} period */
export function periodDate(time, period) {
  const lastDay = new Date(periodEnd(time, period) - DAY_MS).toISOString();
  return lastDay.slice(0, { year: 4, quarter: 7, month: 7 }[period] ?? 10);
}
