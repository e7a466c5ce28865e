// Words, senses and quoted sentences, as every page shows them.
import { h, joined } from "./dom.js";
import { date, spoken } from "./format.js";
import { href } from "./route.js";

const SERIES = 8;

/** @param {string} word */
export const wordLink = (word) => h("a", { href: href("word", word) }, spoken(word));

/** @param {string[]} words */
export const wordChips = (words) => h("div", "chips", words.map(wordLink));

/**
 * Answers list a word's senses in different orders, so a sense's colour follows from its weight.
 * @param {Sense[]} senses All of one word's.
 */
export function coloursOf(senses) {
  const ranked = senses.toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0) || a.id.localeCompare(b.id));
  return new Map(ranked.map((sense, rank) => [sense.id, `var(--series-${rank % SERIES})`]));
}

/** An event may name a sense by any of the atoms that are folded into it. @param {Sense} sense @param {string | undefined} id */
export const isKnownAs = (sense, id) =>
  id === sense.id || sense.atoms.some((atom) => id === sense.id.replace(/[^#]*$/, String(atom)));

/** Only a web address becomes a link. @param {string | null} url @param {string} text @param {string | null} [title] */
export function outsideLink(url, text, title) {
  const isWeb = url !== null && /^https?:\/\//i.test(url);
  return isWeb
    ? h("a", { class: "outside", href: url, target: "_blank", rel: "noopener noreferrer", title }, text)
    : h("span", { title }, text);
}

/** @param {Sentence} quoted */
export function quote(quoted) {
  const characters = [...quoted.text]; // `start` and `end` count code points.
  const [start, end] = [quoted.start ?? 0, quoted.end ?? 0];
  const [before, found, after] = [[0, start], [start, end], [end]].map((range) =>
    characters.slice(...range).join(""),
  );
  const others = quoted.also ?? [];
  const credit = [
    quoted.time && h("time", { datetime: quoted.time }, date(quoted.time)),
    (quoted.source || quoted.url) && outsideLink(quoted.url, quoted.source ?? "story", quoted.title),
    others.length > 0 && h("span", { title: others.join(", ") }, `and ${others.length} more`),
    quoted.title !== quoted.text && quoted.title && h("cite", {}, quoted.title),
  ];
  return h(
    "figure",
    "quote",
    h("blockquote", { dir: "auto" }, before, found && h("mark", {}, found), after),
    h("figcaption", {}, joined(credit)),
  );
}

/** @param {Sentence[]} sentences @param {string} lack What to say if there are none. */
export const quotes = (sentences, lack) => (sentences.length ? sentences.map(quote) : h("p", "muted", lack));

/** A bar from 0 to 1, with a whisker for the interval if there is one. @param {Partial<Share>} share */
export function shareBar({ share, low, high }) {
  const whisker = typeof low === "number" && h("i", { "--low": low, "--high": high });
  return h("span", { class: "bar", "--share": Math.min(1, share ?? 0), "aria-hidden": "true" }, whisker);
}
