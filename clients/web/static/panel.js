// A part of a page that loads by itself, and says so when it is waiting, empty or refused.
import { get, Refusal } from "./api.js";
import { fill, h } from "./dom.js";
import { sentence, stories } from "./format.js";
import { news } from "./live.js";
import { href } from "./route.js";
import { wordChips } from "./words.js";

/** Text between backticks is set as code. @param {string} text */
const withCode = (text) => text.split("`").map((piece, i) => (i % 2 ? h("code", {}, piece) : piece));

/** @param {string} title @param {string} advice @param {Child[]} more */
export function emptyState(title, advice, ...more) {
  return h("div", "empty", h("h3", {}, title), h("p", {}, withCode(advice)), more);
}

/** @param {Status} status Of an engine that has published no words. */
export function noModelState({ documents }) {
  const link = h("a", { href: href("health") }, "See what is arriving");
  return documents
    ? emptyState(
        "Still learning",
        `It has read ${stories(documents)}. Words appear here once they have been used often enough.`,
        link,
      )
    : emptyState(
        "No news has arrived yet",
        "The engine is running. Send it some with `sensewire send FILE`, or start it with `--feeds FILE`.",
        link,
      );
}

/** @param {unknown} error */
export async function failureState(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error.suggestions)
    return emptyState(
      "That word is not in the vocabulary",
      `A word gets in once it has been used often enough.${error.suggestions.length ? " These are spelled like it:" : ""}`,
      wordChips(error.suggestions),
    );
  if (error.status === 0)
    return emptyState(
      "The engine does not answer",
      "This loads by itself once `sensewire serve` runs again.",
    );
  const status = error.status === 404 ? await get("status").catch(() => null) : null;
  if (status?.vocabulary === 0) return noModelState(status);
  return h("p", { class: "notice problem", role: "alert" }, withCode(sentence(error.message)));
}

/** Keeps the focus on the control that has the same `data-id` or link. @param {Element} element @param {Child} content */
function refill(element, content) {
  const identity = (/** @type {Element} */ control) =>
    control.getAttribute("data-id") ?? control.getAttribute("href");
  const active = document.activeElement;
  const focused = active && element.contains(active) && identity(active);
  fill(element, content);
  const successor =
    focused &&
    [...element.querySelectorAll("[data-id], [href]")].find((control) => identity(control) === focused);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * What is shown stays, dimmed, until its replacement is ready, and only the latest request is ever shown.
 * A panel that failed tries again when the engine has news.
 * @template Input
 * @param {AbortSignal} signal
 * @param {(input: Input) => Promise<Child>} render
 * @param {string[]} [reloadsOn] The kinds of news that make it out of date.
 */
export function panel(signal, render, reloadsOn = []) {
  const element = h("div", "panel");
  /** @type {Input | undefined} */
  let shown;
  let turn = 0;
  let hasFailed = false;

  /** @param {Input} input */
  async function load(input) {
    const mine = ++turn;
    let failed = false;
    const content = await render(input).catch((error) => {
      failed = true;
      return failureState(error);
    });
    if (mine !== turn || signal.aborted) return;
    hasFailed = failed;
    refill(element, content);
    element.removeAttribute("aria-busy");

    element.dispatchEvent(new Event("shown"));
  }

  /** Loads, unless this input is the one on show. @param {Input} input */
  function show(input) {
    if (JSON.stringify(input) === JSON.stringify(shown)) return;
    element.setAttribute("aria-busy", "true");
    load((shown = input));
  }

  for (const kind of ["alert", "snapshot", "notes"]) {
    const reload = () => shown !== undefined && (hasFailed || reloadsOn.includes(kind)) && load(shown);
    news.addEventListener(kind, reload, { signal });
  }
  return { element, show };
}

/** @param {string} title @param {Child} controls @param {Child[]} content */
export function card(title, controls, ...content) {
  return h("section", "card", h("header", {}, h("h2", {}, title), controls), content);
}

/** @param {string | null} note What the engine says of its evidence. */
export const noteOn = (note) => note && h("p", "notice", sentence(note));

/** @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const head = h(
    "tr",
    {},
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("div", "scrolls", h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}
