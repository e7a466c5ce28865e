// Tags a pasted article: the sense of each ambiguous word, and how sure that is.
import { ask, peek } from "./answers.js";
import { quote } from "./citation.js";
import { focusSoon, h, pageState, redraw } from "./dom.js";
import { csvButton, fields } from "./download.js";
import { count, NO_SENSE, percent, senseName, spokenList } from "./format.js";
import { card, cardFoot, emptyState, headline, muted, noteOn, panel, table } from "./panel.js";
import { setTitle } from "./route.js";
import { allSenses, EXAMPLES, senseColour, shareBar, wordHref, wordLink } from "./words.js";

const PAUSE_MS = 300;
const SURE = 0.8;

/** The text stays out of the address, and so out of the browser's history. */
const state = pageState(() => ({
  /** @type {string | undefined} */
  text: undefined,
  /** The use that is chosen, in code points. @type {[number, number] | undefined} */
  chosen: undefined,
  timer: 0,
}));

/** @param {Tagged} use */
const tagName = (use) => (use.sense ? senseName({ ...use, id: use.sense }) : NO_SENSE);

/** @param {string} word @param {string} text @param {number} [start] */
function verdict(word, text, start) {
  allSenses(word, peek);
  const tagged = ask("tag", { word, text, start });
  const { senses, note } = ask("senses", { word, examples: EXAMPLES });
  const chance = (/** @type {Sense} */ sense) => tagged.chances?.[sense.id] ?? 0;
  const best = senses.find((sense) => sense.id === tagged.sense);
  const block = (/** @type {Sense & Sampled} */ sense) =>
    h(
      "article",
      { class: "sense", key: sense.id, "--colour": senseColour(senses, sense.id) },
      h(
        "header",
        {},
        h("div", {}, h("h3", "key", senseName(sense)), h("small", {}, spokenList(sense.words.slice(0, 8)))),
        h(
          "div",
          "sense-share",
          h("span", "readout", h("b", {}, percent(chance(sense)))),
          shareBar({ share: chance(sense) }),
        ),
      ),
      sense === best && sense.examples.slice(0, 1).map(quote),
    );
  return card(
    best ? `“${word}” here is the first of these` : `No known sense of “${word}” fits here`,
    h("span", "muted", "All about ", wordLink(word)),
    noteOn(note),
    !best && senses.length > 0 && muted("If it had to be one of them, these would be the chances."),
    !tagged.found &&
      h("p", "notice", "The word is not in the text, so the start of the text was taken as its context."),
    senses.toSorted((a, b) => chance(b) - chance(a)).map(block),
  );
}

/** Focusing a token chooses it. The Tab key stops at one, and the arrow keys move among them. @param {string[]} characters @param {Answers["tag"]} answer */
function article(characters, { tokens, uses }) {
  const slice = (/** @type {number} */ from, /** @type {number} */ to) => characters.slice(from, to).join("");
  const byStart = new Map(uses.map((use) => [use.start, use]));
  const place = tokens.findIndex(([start]) => start === state.chosen?.[0]);
  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    state.chosen = tokens[place + step] ?? state.chosen;
    focusSoon(".pieces [aria-pressed=true]");
  }
  const pieces = tokens.map(([start, end], i) => {
    const use = byStart.get(start);
    const button = {
      class: use && (use.sense && (use.confidence ?? 0) >= SURE ? "sure" : "unsure"),
      title: use && `${tagName(use)} ${use.sense ? percent(use.confidence) : ""}`,
      "aria-pressed": String(i === place),
      tabindex: i === Math.max(place, 0) ? 0 : -1,
      role: "button",
      focus: () => (state.chosen = [start, Math.max(end, use?.end ?? 0)]),
    };
    return [slice(tokens[i - 1]?.[1] ?? 0, start), h("span", button, slice(start, end))];
  });
  return h("p", { class: "pieces", dir: "auto", keydown }, pieces, slice(tokens.at(-1)?.[1] ?? 0, Infinity));
}

/** @param {string[]} characters @param {Tagged[]} uses */
function useTable(characters, uses) {
  if (!uses.length) return muted("No word of the text has more than one known sense.");
  const typed = (/** @type {Tagged} */ use) => characters.slice(use.start, use.end).join("");
  /** @param {Tagged} use */
  function show(use) {
    state.chosen = [use.start, use.end];
    focusSoon(".pieces [aria-pressed=true]");
  }
  const rows = () =>
    uses.map((use) => fields(use, "word", "start", "end", "sense", "label", "name", "confidence"));
  return [
    table(uses, (use) => use.start, [
      ["Use", (use) => h("button", { class: "link", click: () => show(use) }, typed(use))],
      ["Sense", tagName],
      [
        "Confidence",
        (use) => use.sense && [percent(use.confidence), shareBar({ share: use.confidence })],
        "share",
      ],
    ]),
    cardFoot(
      `${count(uses.length, "use")} of ambiguous words.`,
      csvButton(`senses tagged in ${characters.slice(0, 40).join("")}`, rows),
    ),
  ];
}

/** @param {string} text @param {string} [word] One that the address names. */
function tagging(text, word) {
  if (!text.trim())
    return emptyState(
      "Paste an article",
      "Each word that has several senses is tagged. Choose any word to see the chances of each.",
    );
  const answer = ask("tag", { text });
  const characters = [...text];
  const chosen = state.chosen ? characters.slice(...state.chosen).join("") : word;
  const key =
    "A solid underline is a sure tag, and a dotted one is not. The arrow keys move from word to word.";
  return [
    answer.note && noteOn("the words least likely to be ambiguous were not tagged; choose one to tag it"),
    h(
      "div",
      "columns even",
      card("The text", null, article(characters, answer), cardFoot(key)),
      h(
        "aside",
        { class: state.chosen && "has-choice" },
        chosen &&
          h(
            "div",
            "chosen-use",
            panel(() => verdict(chosen, text, state.chosen?.[0]), wordHref),
          ),
        card("Tags", null, h("div", "bounded", useTable(characters, answer.uses))),
      ),
    ),
  ];
}

/** @type {Page} */
export function tagPage({ params }) {
  setTitle("Tag");
  const text = state.text ?? params.text ?? "";
  /** @param {{target: HTMLTextAreaElement}} event */
  function input({ target }) {
    clearTimeout(state.timer);
    state.timer = setTimeout(() => {
      if (target.isConnected) Object.assign(state, { text: target.value, chosen: undefined });
      redraw();
    }, PAUSE_MS);
  }
  const area = h("textarea", {
    rows: 4,
    dir: "auto",
    placeholder: "Paste an article, or type a sentence",
    "aria-label": "Text",
    value: params.text ?? "",
    input,
  });
  return h(
    "div",
    "page tagger",
    headline("Tag an article", "The text is not stored or learned from."),
    area,
    panel(() => tagging(text, params.word)),
  );
}
