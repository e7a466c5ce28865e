// A chart as a file that stands alone: title, drawing, legend and caption, in the light colours.
import { engine } from "./answers.js";
import { h, patch } from "./dom.js";
import { saveFile } from "./download.js";
import { date } from "./format.js";
import { layOut, plot, swatch } from "./plot.js";

const [WIDTH, PLOT_HEIGHT, PADDING, LINE_HEIGHT] = [900, 340, 24, 20];
const [LINE_LENGTH, TITLE_LENGTH] = [115, 75];
const PNG_SCALE = 2;
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** @param {string} text @param {number} length */
const wrap = (text, length) =>
  text.match(new RegExp(`\\S.{0,${length}}(?=\\s|$)|\\S{1,${length}}`, "gu")) ?? [];

/** @param {Chart} chart */
function page(chart) {
  let bottom = PADDING;
  /** Puts something under what is there. @param {number} height @param {Child[]} content */
  function below(height, ...content) {
    bottom += height;
    return h("g", { transform: `translate(${PADDING} ${bottom - height})` }, content);
  }
  /** @param {string} text @param {number} length @param {Attributes} style @param {Child} [mark] */
  const paragraph = (text, length, style, mark) =>
    wrap(text, length).map((words, i) =>
      below(LINE_HEIGHT, i === 0 && mark, h("text", { y: 11, ...style }, words)),
    );

  const credit = `Sensewire, from the news up to ${date(engine.status?.time ?? null)}.`;
  const content = [
    paragraph(chart.title, TITLE_LENGTH, { "font-size": 18, "font-weight": 600 }),
    below(PLOT_HEIGHT + PADDING / 2, plot(chart, layOut(chart, WIDTH - 2 * PADDING, PLOT_HEIGHT), false)),
    chart.series.map(({ name }, i) => paragraph(name, LINE_LENGTH, { x: 30 }, swatch(chart, i))),
    below(PADDING / 4),
    paragraph(`${chart.caption} ${credit}`, LINE_LENGTH, { fill: "var(--faint)" }),
  ];
  const height = bottom + PADDING / 2;
  const style = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 13, fill: "var(--ink)" };
  return h(
    "svg",
    { width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}`, ...style },
    h("title", {}, chart.title),
    h("rect", { width: WIDTH, height, fill: "var(--paper)" }),
    content,
  );
}

/** @param {Chart} chart */
function svgOf(chart) {
  const holder = document.body.appendChild(document.createElement("div"));
  holder.dataset.theme = "light";
  patch(holder, page(chart));
  for (const element of holder.querySelectorAll("*"))
    for (const paint of /** @type {const} */ (["fill", "stroke"]))
      if (element.hasAttribute(paint)) element.setAttribute(paint, getComputedStyle(element)[paint]);
  holder.remove();
  const text = new XMLSerializer().serializeToString(holder.children[0]).replace(NOT_XML, " ");
  return new Blob([text], { type: "image/svg+xml" });
}

/** @param {Chart} chart */
export const saveSvg = (chart) => saveFile(chart.fileName, "svg", svgOf(chart));

/** @param {Chart} chart */
export async function savePng(chart) {
  const image = new Image();
  image.src = URL.createObjectURL(svgOf(chart));
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  saveFile(chart.fileName, "png", await canvas.convertToBlob());
}
