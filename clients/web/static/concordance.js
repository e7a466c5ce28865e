// The concordance: a word's uses, aligned on the word. Ticked lines teach a sense.
import { ask, peek } from "./answers.js";
import { partsOf, storyLink } from "./citation.js";
import { action, checkbox, choice, filterChip, form, options, pager, textBox } from "./controls.js";
import { h, pageState, redraw } from "./dom.js";
import { allPages, csvButton, fields } from "./download.js";
import { teach } from "./edits.js";
import { describe } from "./filters.js";
import { count, date, NO_SENSE, senseName, stories } from "./format.js";
import { card, emptyState, panel } from "./panel.js";
import { change } from "./route.js";
import { allSenses, keyed, senseColour } from "./words.js";
import { wordBox } from "./word_box.js";

const PAGE = 50;
/** @type {[string, string][]} */
const ORDERS = [
  ["", "Oldest"],
  ["newest", "Newest"],
  ["left", "Words to the left"],
  ["right", "Words to the right"],
  ["random", "Random"],
];

const lesson = pageState(() => ({
  /** The sentences, by their line. They outlast paging and filtering. @type {Map<string, string>} */
  ticked: new Map(),
  sense: "",
  name: "",
}));

/** @param {Sense[]} senses */
export const senseChoice = (senses) =>
  senses.length > 0 &&
  choice("sense", [
    ["", "Any"],
    ...senses.map((sense) => /** @type {[string, string]} */ ([sense.id, senseName(sense)])),
    ["none", NO_SENSE],
  ]);

/** @param {Sense[]} senses @param {string | undefined} id */
export function senseWords(senses, id) {
  const sense = senses.find((other) => other.id === id);
  return id ? `sense ${sense ? senseName(sense) : id}` : "";
}

/** @param {Use} use @param {Sense[]} senses */
function line(use, senses) {
  const [left, match, right] = partsOf(use);
  const key = `${use.story} ${use.start} ${use.text}`;
  const tick = (/** @type {boolean} */ isOn) =>
    isOn ? lesson.ticked.set(key, use.text) : lesson.ticked.delete(key);
  const sentence = [h("span", "left", h("span", {}, left)), h("mark", {}, match), h("span", "right", right)];
  return h(
    "li",
    { key },
    checkbox(lesson.ticked.has(key), tick, { "aria-label": "Teach from this line" }),
    h("time", { datetime: use.time }, date(use.time)),
    h("span", "outlet", use.source, use.repeat && " (repeat)"),
    storyLink(use, sentence, { class: "kwic", dir: "auto", title: use.text }),
    senses.length > 0 &&
      h("span", "tagged", keyed(use.name ?? use.label ?? NO_SENSE, senseColour(senses, use.sense))),
  );
}

/** @param {string} word @param {Sense[]} senses */
function teachingBar(word, senses) {
  async function save() {
    if (await teach(word, lesson.sense || lesson.name.trim(), [...new Set(lesson.ticked.values())]))
      Object.assign(lesson, { ticked: new Map(), sense: "", name: "" });
    redraw();
  }
  const known = senses.map((sense) => /** @type {[string, string]} */ ([sense.id, senseName(sense)]));
  return form(
    "controls teaching",
    save,
    h("b", {}, `${count(lesson.ticked.size, "line")} ticked`),
    h(
      "label",
      {},
      "They show",
      h(
        "select",
        { change: ({ target }) => (lesson.sense = target.value) },
        options([["", "A new sense"], ...known], lesson.sense),
      ),
    ),
    !lesson.sense && textBox(lesson, "name", "Name", { required: true }),
    h("button", "primary", "Teach"),
    action("Untick all", () => lesson.ticked.clear()),
  );
}

/** The columns of `sensewire search --csv`. @param {Use} use */
function csvRow(use) {
  const [left, match, right] = partsOf(use);
  return {
    ...fields(use, "time", "source", "title", "url"),
    ...{ left: left.trim(), match, right: right.trim() },
    ...fields(use, "text", "start", "end", "sense", "label", "name", "repeat", "story"),
  };
}

/** @param {Route} route @param {Filters} filters */
export function concordance({ subject: word, params }, filters) {
  const { sense, collocate, left, right, undated, sort, seed, offset } = params;
  const request = { query: word, ...filters, sense, collocate, left, right, undated, sort, seed };
  const shown = { ...request, offset, limit: PAGE };
  peek("search", shown);
  const senses = word.endsWith("*") ? [] : allSenses(word, peek);

  function lines() {
    const page = ask("search", shown);
    if (!page.total) return emptyState("No use fits", "Try a longer time, or fewer filters.");
    const name = `${word} concordance ${senseWords(senses, sense)} ${collocate ? `near ${collocate}` : ""} ${describe(filters)}`;
    const rows = async () => (await allPages("search", request)).flatMap(({ uses }) => uses.map(csvRow));
    return [
      h(
        "div",
        "tally",
        h("span", {}, `${count(page.total, "use")} in ${stories(page.stories)}`),
        csvButton(name, rows),
      ),
      h(
        "ol",
        "lines",
        page.uses.map((use) => line(use, senses)),
      ),
      pager(page, PAGE),
    ];
  }

  const controls = [
    undated && filterChip("Undated only", { undated: "" }),
    collocate &&
      (left || right) &&
      filterChip(`Within ${left ?? 4} left, ${right ?? 4} right`, { left: "", right: "" }),
    wordBox("Near the word…", (near) => change({ collocate: near }), { value: collocate ?? "" }),
    senseChoice(senses),
    choice("sort", ORDERS),
    sort === "random" && action("Shuffle", () => change({ seed: (Number(seed) || 0) + 1 })),
  ];
  return [card("Concordance", controls, panel(lines)), lesson.ticked.size > 0 && teachingBar(word, senses)];
}
