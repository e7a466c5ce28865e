// Words, senses and shares, as every page shows them.
import { ask, peek } from "./answers.js";
import { action } from "./controls.js";
import { h } from "./dom.js";
import { setWatched } from "./edits.js";
import { causeName, spoken } from "./format.js";
import { href } from "./route.js";

const SERIES = 7;
export const EXAMPLES = 2;
export const NO_SENSE_COLOUR = "var(--unassigned)";

/** @param {string} word */
export const wordHref = (word) => href("word", spoken(word));

/** @param {string} word */
export const wordLink = (word) => h("a", { href: wordHref(word) }, spoken(word));

/** @param {string[]} words */
export const wordChips = (words) => h("div", "chips", words.map(wordLink));

/** @param {number} rank */
export const seriesColour = (rank) => `var(--series-${rank % SERIES})`;

/** A word's senses over all time, commonest first. @param {string} word @param {typeof peek} [how] */
export function allSenses(word, how = ask) {
  const answer = how("senses", { word, examples: EXAMPLES });
  return [...(answer?.senses ?? []), ...(answer?.absent ?? [])];
}

/** A sense keeps its colour whatever the filters. @param {Sense[]} senses From `allSenses`. @param {string | null} id */
export function senseColour(senses, id) {
  const rank = senses.findIndex((sense) => sense.id === id);
  return rank < 0 ? NO_SENSE_COLOUR : seriesColour(rank);
}

/** A name beside its colour. @param {Child} name @param {string} colour */
export const keyed = (name, colour) => h("span", { class: "key", "--colour": colour }, name);

/** A bar from 0 to 1, with a whisker for the interval if there is one. @param {Partial<Share>} share */
export function shareBar({ share, low, high }) {
  const whisker = typeof low === "number" && h("i", { "--low": low, "--high": high });
  return h("span", { class: "bar", "--share": Math.min(1, share ?? 0), "aria-hidden": "true" }, whisker);
}

/** @param {string} cause */
export const causeBadge = (cause) => h("span", { class: "cause", "data-cause": cause }, causeName(cause));

/** Case, hyphens and underscores make no difference to a term. @param {string} term */
export const termKey = (term) => term.toLowerCase().replace(/[\s_-]+/g, " ");

/** As the engine spells it, once that is known. @param {string} word */
export const spellingOf = (word) => peek("senses", { word, examples: EXAMPLES })?.word ?? word;

/** @param {string} word As the engine spells it. */
export function watchButton(word) {
  const isOn = peek("watchlist")?.words.some((entry) => termKey(entry.word) === termKey(word)) ?? false;
  return action(isOn ? "★ Watching" : "☆ Watch", () => setWatched([word], !isOn), {
    "aria-pressed": String(isOn),
    "data-key": "w",
  });
}

/** The terms of a typed list. A comma between digits is part of a number. @param {string} typed */
export const termsOf = (typed) =>
  typed
    .split(/[;\n]|,(?!\d)|(?<!\d),/)
    .map((term) => term.trim())
    .filter(Boolean);
