// A part of a page that says by itself when it is waiting, empty or refused.
import { engine, Pending } from "./answers.js";
import { Refusal, SILENT } from "./api.js";
import { h } from "./dom.js";
import { inWordsOnScreen, sentence, spoken, stories } from "./format.js";
import { href } from "./route.js";

/** Text between backticks is set as code. @param {string} text */
export const withCode = (text) => text.split("`").map((piece, i) => (i % 2 ? h("code", {}, piece) : piece));

/** @param {string} title @param {string} advice @param {Child[]} more */
export function emptyState(title, advice, ...more) {
  return h("div", "empty", h("h3", {}, title), h("p", {}, withCode(advice)), more);
}

/** @param {string} text */
const shellWord = (text) => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** What stands in for a list while the engine knows no words. Null once it does. */
export function noModelState() {
  if (engine.status?.vocabulary !== 0) return null;
  const { documents, dir } = engine.status;
  const link = h("a", { href: href("health") }, "See what is arriving");
  return documents
    ? emptyState("Still learning", `It has read ${stories(documents)}, and needs more to find senses.`, link)
    : emptyState(
        "No news has arrived yet",
        "The engine is running. Start it with `--feeds FILE`, or send it a file from its own machine:",
        h("p", {}, h("code", "command", `sensewire send --dir ${shellWord(dir ?? "DIR")} FILE`)),
        link,
      );
}

/** @param {Refusal} refusal @param {(suggestion: string) => string} [addressOf] */
function failureState({ status, message, suggestions = [] }, addressOf) {
  if (status === SILENT)
    return emptyState("The engine does not answer", "This loads by itself once it does.");
  const text = sentence(inWordsOnScreen(message));
  const advice = status === 404 && noModelState();
  if (advice) return advice;
  if (!addressOf || !suggestions.length)
    return h("p", { class: "notice problem", role: "alert" }, withCode(text));
  const links = suggestions.map((name) => h("a", { href: addressOf(name) }, spoken(name)));
  return emptyState(text.split(/[;.] /)[0], "These are spelled like it:", h("div", "chips", links));
}

/**
 * While an answer that `draw` asks for is on its way, what the panel showed before stays, dimmed.
 * @param {() => Child} draw @param {(suggestion: string) => string} [addressOf] Where a suggested spelling leads.
 */
export function panel(draw, addressOf) {
  try {
    return h("div", "panel", draw());
  } catch (thrown) {
    if (thrown instanceof Refusal) return h("div", "panel", failureState(thrown, addressOf));
    if (thrown instanceof Pending) return h("div", { class: "panel", "aria-busy": "true", frozen: true });
    reportError(thrown);
    return h("div", "panel", h("p", "notice problem", `This could not be drawn: ${thrown}`));
  }
}

/** @param {string} title @param {Child} controls @param {Child[]} content */
export function card(title, controls, ...content) {
  const head = h("header", {}, h("h2", {}, title), controls && h("div", "controls", controls));
  return h("section", { class: "card", "aria-label": title }, head, content);
}

/** @param {Child} title @param {Child} about @param {Child[]} controls */
export function headline(title, about, ...controls) {
  const words = h("div", {}, h("h1", { dir: "auto" }, title), h("div", "muted", about));
  return h("header", "headline", words, h("div", "controls", controls));
}

/** @param {Child} about @param {Child[]} downloads */
export const cardFoot = (about, ...downloads) =>
  h("footer", "card-foot", h("p", "muted", about), h("div", "controls", downloads));

/** @param {string | null | undefined} note What the engine says of its evidence. */
export const noteOn = (note) => note && h("p", "notice", withCode(sentence(note)));

/** @param {string} text */
export const muted = (text) => h("p", "muted", text);

/** @template Item @param {Item[]} items @param {(item: Item) => string | number} keyOf @param {Column<Item>[]} columns */
export function table(items, keyOf, columns) {
  const head = columns.map(([heading, , kind]) => h("th", { scope: "col", class: kind }, heading));
  const row = (/** @type {Item} */ item) =>
    h(
      "tr",
      { key: keyOf(item) },
      columns.map(([, cell, kind]) => h("td", { class: kind }, cell(item))),
    );
  return h(
    "div",
    "scrolls",
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, items.map(row))),
  );
}

/** It is open for as long as it is drawn. @param {string} label @param {() => unknown} close @param {Child[]} content */
export function dialog(label, close, ...content) {
  const created = (/** @type {HTMLDialogElement} */ element) => element.showModal();
  /** @param {{currentTarget: HTMLElement}} event */
  const click = ({ currentTarget }) => currentTarget.closest("dialog")?.close();
  const closer = h("button", { class: "quiet closer", click, "aria-label": "Close" }, "✕");
  return h("dialog", { key: label, "aria-label": label, created, close }, closer, content);
}
