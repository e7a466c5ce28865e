// A quoted sentence, and the whole story that it is from.
import { ask } from "./answers.js";
import { action } from "./controls.js";
import { h, joined } from "./dom.js";
import { date } from "./format.js";
import { dialog, muted, noteOn, panel } from "./panel.js";
import { currentRoute, hrefWith, replace } from "./route.js";

/** The sentence by which the story was opened. */
let opened = "";

/** Only a web address becomes a link. @param {string | null} url @param {string} text */
export function outsideLink(url, text) {
  return url !== null && /^https?:\/\//i.test(url)
    ? h("a", { class: "outside", href: url, target: "_blank", rel: "noopener noreferrer" }, text)
    : h("span", {}, text);
}

/** The text before, at and after the match, whose bounds count code points. @param {Citation} cited */
export function partsOf({ text, start = 0, end = 0 }) {
  const characters = [...text];
  return [[0, start], [start, end], [end]].map((range) => characters.slice(...range).join(""));
}

/** @param {Citation} cited @param {Child} content @param {Attributes} [attributes] */
export function storyLink(cited, content, attributes) {
  const href = hrefWith({
    story: cited.story,
    find: partsOf(cited)[1],
    offset: currentRoute().params.offset,
  });
  return h("a", { ...attributes, href, click: () => (opened = cited.text) }, content);
}

/** @param {Citation} cited */
export function quote(cited) {
  const [before, found, after] = partsOf(cited);
  const title = h("cite", {}, (cited.title !== cited.text && cited.title) || "Whole story");
  const credit = [
    h("time", { datetime: cited.time }, date(cited.time)),
    (cited.source || cited.url) && outsideLink(cited.url, cited.source ?? "original"),
    Boolean(cited.also_count) && `and ${cited.also_count} more`,
    cited.story ? storyLink(cited, title) : cited.title && title,
  ];
  return h(
    "figure",
    "quote",
    h("blockquote", { dir: "auto" }, before, found && h("mark", {}, found), after),
    h("figcaption", {}, joined(credit)),
  );
}

/** @param {Citation[]} sentences @param {string} lack What to say if there are none. */
export const quotes = (sentences, lack) => (sentences.length ? sentences.map(quote) : muted(lack));

/** @param {string} text @param {{start: number, end: number}[]} matches */
function marked(text, matches) {
  const characters = [...text];
  const slice = (/** @type {number} */ from, /** @type {number} */ to) => characters.slice(from, to).join("");
  const from = opened && text.includes(opened) ? [...text.slice(0, text.indexOf(opened))].length : Infinity;
  const chosen = matches.find((match) => match.start >= from);
  const reveal = (/** @type {Element} */ mark) => mark.scrollIntoView({ block: "center" });
  const pieces = matches.map((match, i) => {
    const done = matches[i - 1]?.end ?? 0;
    const mark = h(
      "mark",
      match === chosen ? { class: "chosen", created: reveal } : {},
      slice(Math.max(done, match.start), match.end),
    );
    return [slice(done, match.start), mark];
  });
  return [pieces, slice(matches.at(-1)?.end ?? 0, Infinity)];
}

/** @param {Answers["story"]} story */
function copyButton({ title, source, time, url, text }) {
  const quoted = opened && `${title} ${text}`.includes(opened) && `“${opened}”`;
  const reference = [quoted, title, source, date(time), url].filter(Boolean).join(" — ");
  // A browser offers its clipboard only to a page on localhost or behind TLS.
  return navigator.clipboard && action("Copy citation", () => navigator.clipboard.writeText(reference));
}

/** Any page shows the story that its address names. @param {Route} route */
export function storyDialog({ params: { story: id, find, offset } }) {
  function draw() {
    const story = ask("story", { id, query: find });
    const within = (/** @type {string} */ part) => story.matches.filter((match) => match.in === part);
    const credit = [
      date(story.time),
      (story.source || story.url) && outsideLink(story.url, story.source ?? "original"),
    ];
    return h(
      "article",
      "story",
      h(
        "header",
        {},
        h("h2", { dir: "auto" }, marked(story.title ?? "", within("title"))),
        h("div", "controls", h("span", "muted", joined(credit)), copyButton(story)),
      ),
      h("p", { dir: "auto" }, marked(story.text ?? "", within("text"))),
      Boolean(story.next) &&
        noteOn("the story is too long to show whole; `sensewire story` prints all of it"),
    );
  }
  return id && dialog("Story", () => replace(hrefWith({ story: "", find: "", offset })), panel(draw));
}
