// Draws a chart over time as SVG: lines, or shares stacked in columns. It is styled by attributes alone, so the
// drawing on screen is also the one in a file.
import { h } from "./dom.js";
import { date, monthName, number, percent } from "./format.js";

const DAY_MS = 86400000;
const MARGIN = { left: 42, right: 6, top: 18, bottom: 22 };
const TICK_WIDTH = 70;
const DOTS_MAX = 40;
const DASHES = ["", "6 3", "2 3"]; // Lines differ by more than colour.

/** @param {string} time @param {string} period */
function periodEnd(time, period) {
  const end = new Date(time);
  const months = { month: 1, quarter: 3, year: 12 }[period];
  return months
    ? end.setUTCMonth(end.getUTCMonth() + months)
    : end.getTime() + (period === "week" ? 7 : 1) * DAY_MS;
}

/** Round dates between two times. @param {number} from @param {number} to @param {number} most */
function dateTicks(from, to, most) {
  const days = (to - from) / DAY_MS;
  const dayStep = [1, 2, 7, 14].find((step) => days / step <= most);
  const monthStep =
    [1, 2, 3, 6, 12, 24, 36, 60, 120, 240, 600].find((step) => days / 30.5 / step <= most) ?? 12000;
  const at = new Date(from);
  const months = at.getUTCFullYear() * 12 + at.getUTCMonth();
  if (!dayStep) at.setUTCFullYear(0, months - (months % monthStep), 1);
  /** @type {{ms: number, label: string}[]} */
  const ticks = [];
  while (at.getTime() < to) {
    const time = at.toISOString();
    const hasYear = !ticks.length || !at.getUTCMonth();
    const month =
      monthStep >= 12 ? time.slice(0, 4) : `${monthName(time)} ${hasYear ? time.slice(0, 4) : ""}`;
    const day = ticks.length ? date(time).slice(0, -5) : date(time);
    if (at.getTime() >= from) ticks.push({ ms: at.getTime(), label: dayStep ? day : month });
    if (dayStep) at.setUTCDate(at.getUTCDate() + dayStep);
    else at.setUTCMonth(at.getUTCMonth() + monthStep);
  }
  return ticks;
}

/** Round values from 0 to at least the highest. @param {number} highest */
function valueTicks(highest) {
  const power = 10 ** Math.floor(Math.log10(highest / 4));
  const step = power * ([1, 2, 2.5, 5].find((digit) => 4 * digit * power >= highest) ?? 10);
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, i) => i * step);
}

/** Where everything goes, in pixels. @param {Chart} chart @param {number} width @param {number} height */
export function layOut({ times, period, series, kind }, width, height) {
  const [from, to] = [Date.parse(times[0]), periodEnd(times[times.length - 1], period)];
  const highest = series
    .flatMap((one) => one.points)
    .reduce((most, point) => Math.max(most, point?.value ?? 0), 0);
  const levels = valueTicks(kind === "stack" ? 1 : highest || 1);
  const x = (/** @type {number} */ ms) =>
    MARGIN.left + ((width - MARGIN.left - MARGIN.right) * (ms - from)) / (to - from);
  const y = (/** @type {number} */ value) =>
    MARGIN.top + (height - MARGIN.top - MARGIN.bottom) * (1 - value / levels[levels.length - 1]);
  const columns = times.map((time, i) => {
    const [left, right] = [x(Date.parse(time)), x(periodEnd(time, period))];
    let sum = 0;
    const values = series.map(({ points }) => points[i]?.value ?? 0);
    const tops = values.map((value) => y(kind === "stack" ? (sum += value) : value));
    return { left, right, middle: (left + right) / 2, tops };
  });
  return { width, height, x, y, levels, columns, ticks: dateTicks(from, to, width / TICK_WIDTH) };
}

/** @typedef {ReturnType<typeof layOut>} Layout */

/** @param {Chart} chart @param {Layout} layout */
function axes({ kind }, { width, height, x, y, levels, ticks }) {
  const rule = (/** @type {string} */ d) => h("path", { d, stroke: "var(--rule)" });
  const compact = (/** @type {number} */ level) => (level >= 1e4 ? `${number(level / 1e3)}k` : number(level));
  return h(
    "g",
    { fill: "var(--faint)", "font-size": 11.5 },
    levels.map((level) => [
      rule(`M${MARGIN.left} ${y(level)}H${width - MARGIN.right}`),
      h(
        "text",
        { x: MARGIN.left - 6, y: y(level) + 4, "text-anchor": "end" },
        (kind === "stack" ? percent : compact)(level),
      ),
    ]),
    ticks.map(({ ms, label }) => [
      rule(`M${x(ms)} ${y(0)}v${MARGIN.bottom - 4}`),
      x(ms) + 7 * label.length < width && h("text", { x: x(ms) + 4, y: height - 6 }, label),
    ]),
  );
}

/** A line is broken where a period has no text. @param {Series} series @param {number} place @param {Layout} layout */
function line({ points, colour }, place, { columns }) {
  const follows = (/** @type {number} */ i) =>
    points[i] && points[i - 1] && columns[i - 1].right === columns[i].left;
  const at = (/** @type {number} */ i) =>
    `${columns[i].middle.toFixed(1)} ${columns[i].tops[place].toFixed(1)}`;
  const hasDot = (/** @type {number} */ i) => columns.length <= DOTS_MAX || !(follows(i) || follows(i + 1));
  const pen = { fill: "none", stroke: colour, "stroke-linecap": "round", "stroke-linejoin": "round" };
  const d = points.map((point, i) => (point ? (follows(i) ? "L" : "M") + at(i) : "")).join("");
  const dots = points.map((point, i) => (point && hasDot(i) ? `M${at(i)}h0` : "")).join("");
  return [
    h("path", { ...pen, d, "stroke-width": 2, "stroke-dasharray": DASHES[place % DASHES.length] || null }),
    h("path", { ...pen, d: dots, "stroke-width": 5 }),
  ];
}

/** @param {Series} series @param {number} place @param {Layout} layout */
function band({ points, colour }, place, { columns, y }) {
  /** @param {Layout["columns"][0]} column */
  function block({ left, right, tops }) {
    const gap = Math.min(1, (right - left) / 10);
    const [x1, x2, top, foot] = [left + gap, right - gap, tops[place], tops[place - 1] ?? y(0)].map((n) =>
      n.toFixed(1),
    );
    return `M${x1} ${foot}V${top}H${x2}V${foot}Z`;
  }
  return [false, true].map((isThin) => {
    const d = columns
      .map((column, i) => (points[i]?.value && points[i].isThin === isThin ? block(column) : ""))
      .join("");
    return h("path", { d, fill: colour, opacity: isThin ? 0.4 : 0.92 });
  });
}

/** @param {Chart} chart @param {Layout} layout @param {boolean} hasLinks */
function alertMarks({ marks }, { x, width }, hasLinks) {
  return marks.map(({ time, title, href }) => {
    // An alert is raised just after the stories that it is about.
    const at = Math.min(x(Date.parse(time)), width - MARGIN.right);
    const diamond = h("path", { d: `M${at} 2l5 5l-5 5l-5 -5Z`, fill: "var(--bad)" }, h("title", {}, title));
    return at >= MARGIN.left && (hasLinks ? h("a", { href, "aria-label": title }, diamond) : diamond);
  });
}

/** @param {Chart} chart @param {Layout} layout @param {boolean} hasLinks */
export function plot(chart, layout, hasLinks) {
  const draw = chart.kind === "stack" ? band : line;
  return [
    axes(chart, layout),
    chart.series.map((one, i) => draw(one, i, layout)),
    alertMarks(chart, layout, hasLinks),
  ];
}

/** A series' mark in a legend, 22 by 12 pixels. @param {Chart} chart @param {number} place */
export function swatch({ kind, series }, place) {
  const stroke = { stroke: series[place].colour, "stroke-width": kind === "stack" ? 12 : 2.5 };
  return h("path", {
    ...stroke,
    d: "M0 6H22",
    "stroke-dasharray": (kind === "lines" && DASHES[place % DASHES.length]) || null,
  });
}
