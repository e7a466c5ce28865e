// How a word was used at two dates.
import { get } from "./api.js";
import { dateBox } from "./controls.js";
import { h, joined } from "./dom.js";
import { dateRange, interval, percent, points, senseName, stories } from "./format.js";
import { card, noteOn, panel } from "./panel.js";
import { coloursOf, quotes, shareBar, wordChips } from "./words.js";

const SIDES = /** @type {const} */ (["before", "after"]);

/** The first and last year of the word's stories or, within one year, month or day. @param {string} word */
async function widestDates(word) {
  const { points: all } = await get("history", { word, rows: 24 });
  const times = all.flatMap((point) => point.time ?? []).sort();
  const [first, last] = [times.at(0) ?? "", times.at(-1) ?? ""];
  const length = [4, 7, 10].find((end) => first.slice(0, end) !== last.slice(0, end));
  return length ? { before: first.slice(0, length), after: last.slice(0, length) } : {};
}

/** @param {Answers["compare"]} answer */
function sideBySide(answer) {
  const colours = coloursOf(answer.senses);
  const head = (/** @type {Answers["compare"]["before"]} */ side) =>
    h(
      "div",
      "side",
      h("h3", {}, dateRange(side)),
      h("p", "muted", joined([stories(side.stories ?? 0), side.words.length > 0 && "more often with"])),
      wordChips(side.words),
      noteOn(side.note),
    );
  const half = (/** @type {Sampled} */ side, /** @type {number} */ place) =>
    h(
      "div",
      "side",
      h(
        "div",
        "share-line",
        h("small", {}, place ? "Now" : "Then"),
        shareBar(side),
        h("span", "readout", h("small", {}, interval(side)), h("b", {}, percent(side.share))),
      ),
      quotes(side.examples, "No clear sentence."),
    );
  const senses = answer.senses.map((sense) =>
    h(
      "article",
      { class: "sense", "--colour": colours.get(sense.id) },
      h(
        "header",
        {},
        h("h3", "key", senseName(sense)),
        sense.change !== null &&
          h(
            "span",
            sense.clear ? "delta clear" : "delta",
            `${points(sense.change)} points`,
            !sense.clear && ", within chance",
          ),
      ),
      h("div", "sides", [sense.before, sense.after].map(half)),
    ),
  );
  return [
    h(
      "div",
      "sides",
      SIDES.map((side) => head(answer[side])),
    ),
    senses,
    h("p", "legend", "A date with few stories is widened to take in earlier ones."),
  ];
}

/** @param {AbortSignal} signal @param {string} word */
export function comparison(signal, word) {
  const boxes = { before: dateBox("before", "Compare"), after: dateBox("after", "with") };

  /** @param {Route["params"]} given */
  async function render(given) {
    const widest = given.before && given.after ? {} : await widestDates(word);
    for (const side of SIDES)
      boxes[side].querySelector("input")?.setAttribute("placeholder", widest[side] ?? "YYYY-MM");
    const [before, after] = SIDES.map((side) => given[side] || widest[side]);
    if (!before || !after) return h("p", "muted", "Give two dates, each a year, a month or a day.");
    return sideBySide(await get("compare", { word, before, after, examples: 1 }));
  }
  const result = panel(signal, render, ["notes"]);
  const element = card("Then and now", h("div", "controls", boxes.before, boxes.after), result.element);
  function reveal() {
    element.scrollIntoView();
    boxes.before.focus();
  }
  return {
    element,
    reveal,
    show: (/** @type {Route["params"]} */ { before, after }) => result.show({ before, after }),
  };
}
