// A chart on screen. Its legend gives the figures of the period that is pointed at, and each point is a link.
import { savePng, saveSvg } from "./chart_file.js";
import { action } from "./controls.js";
import { h, pageState, redraw } from "./dom.js";
import { periodName } from "./format.js";
import { cardFoot } from "./panel.js";
import { layOut, plot, swatch } from "./plot.js";
import { go } from "./route.js";

const HEIGHT = 220;

/** By kind of chart, as a page has at most one of each. */
const state = pageState(() => ({
  /** @type {Record<string, number>} */
  widths: {},
  /** @type {Record<string, {time: string, place: number} | undefined>} */
  pointed: {},
}));

/** @param {number[]} distances */
const nearest = (distances) =>
  distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);

/** @param {Chart} chart @param {import("./plot.js").Layout} layout @param {number} index @param {number} place */
function cursor({ kind, series }, { columns, y, levels }, index, place) {
  const { left, right, middle, tops } = columns[index];
  const [top, foot] =
    kind === "stack" ? [tops[place], tops[place - 1] ?? y(0)] : [y(levels.at(-1) ?? 0), y(0)];
  const box = { x: left, y: top, width: Math.max(1, right - left), height: foot - top };
  return kind === "stack"
    ? h("rect", { ...box, fill: "none", stroke: "var(--ink)", "stroke-width": 1.5 })
    : [
        h("rect", { ...box, fill: "var(--ink)", opacity: 0.07 }),
        h("circle", {
          cx: middle,
          cy: tops[place],
          r: 4.5,
          fill: series[place].colour,
          stroke: "var(--paper)",
        }),
      ];
}

/** @param {Chart} chart @param {number} index @param {number} place */
function legend(chart, index, place) {
  const items = chart.series.map(({ name, points }, i) => {
    const point = points[index];
    return h(
      "li",
      { class: i === place && "pointed" },
      h("svg", { width: 22, height: 12, "aria-hidden": "true" }, swatch(chart, i)),
      h("span", { dir: "auto" }, name),
      point ? h("a", { href: point.href() }, h("small", {}, point.detail), h("b", {}, point.text)) : "–",
    );
  });
  const isThin = chart.series.some(({ points }) => points[index]?.isThin);
  const when = h(
    "p",
    {},
    h("b", {}, periodName(chart.times[index], chart.period)),
    isThin && h("small", {}, " · few stories"),
  );
  return h("div", "legend", when, h("ul", {}, items));
}

/** @param {Chart} chart With at least one time and one series. @param {Child} csv The button for its table. */
export function timeChart(chart, csv) {
  const { kind, times, series } = chart;
  const layout = layOut(chart, state.widths[kind] || 600, HEIGHT);
  const pointed = state.pointed[kind];
  const found = times.indexOf(pointed?.time ?? "");
  const index = found < 0 ? Math.max(0, series[0].points.findLastIndex(Boolean)) : found;
  const place = Math.min(pointed?.place ?? 0, series.length - 1);

  /** @param {number} i @param {number} which */
  function point(i, which) {
    const clamp = (/** @type {number} */ n, /** @type {unknown[]} */ list) =>
      Math.max(0, Math.min(n, list.length - 1));
    state.pointed[kind] = { time: times[clamp(i, times)], place: clamp(which, series) };
  }

  /** Gives whether that point was the one pointed at already. @param {MouseEvent & {currentTarget: Element}} event */
  function pointAt({ clientX, clientY, currentTarget }) {
    const box = currentTarget.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top];
    const i = nearest(layout.columns.map(({ left, right }) => Math.max(left - x, x - right)));
    const { tops } = layout.columns[i];
    const gaps = tops.map((top, n) =>
      kind === "stack" ? Math.max(top - y, y - (tops[n - 1] ?? Infinity)) : Math.abs(top - y),
    );
    point(i, nearest(gaps));
    return i === index && nearest(gaps) === place;
  }

  function open() {
    const address = series[place].points[index]?.href();
    if (address) go(address);
  }

  /** @param {KeyboardEvent & {currentTarget: Element}} event */
  function keydown(event) {
    const up = kind === "stack" ? 1 : -1;
    const step = {
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
      ArrowUp: [0, up],
      ArrowDown: [0, -up],
      Home: [-Infinity, 0],
      End: [Infinity, 0],
    }[event.key];
    if (event.target !== event.currentTarget || event.altKey || !(step || event.key === "Enter")) return;
    event.preventDefault();
    event.currentTarget.nextElementSibling?.setAttribute("aria-live", "polite");
    if (step) point(index + step[0], place + step[1]);
    else open();
  }

  const surface = {
    class: `chart ${kind}`,
    tabindex: 0,
    role: "group",
    "aria-label": `${chart.title}. The arrow keys choose a point, and Enter opens its sentences.`,
    keydown,
    pointermove: (/** @type {any} */ event) => event.pointerType === "touch" || pointAt(event),
    // A finger cannot hover, so its first tap only shows the figures.
    click: (/** @type {any} */ event) => !event.target.closest("a") && pointAt(event) && open(),
    created: (/** @type {Element} */ element) =>
      new ResizeObserver(() => {
        if (element.isConnected) state.widths[kind] = element.clientWidth;
        redraw();
      }).observe(element),
  };
  const file = (/** @type {string} */ type, /** @type {(chart: Chart) => unknown} */ save) =>
    action(type, () => save(chart), {
      class: "quiet",
      "aria-label": `Download as ${type}: ${chart.fileName}`,
    });
  return [
    h(
      "div",
      surface,
      h(
        "svg",
        { width: "100%", height: HEIGHT },
        plot(chart, layout, true),
        cursor(chart, layout, index, place),
      ),
    ),
    legend(chart, index, place),
    cardFoot(chart.caption, file("SVG", saveSvg), file("PNG", savePng), csv),
  ];
}
