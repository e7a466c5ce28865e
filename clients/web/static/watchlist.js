// What the user has marked: watched words, senses and mutes.
import { ask } from "./answers.js";
import { action } from "./controls.js";
import { h, joined } from "./dom.js";
import { csvButton, fields } from "./download.js";
import { muteName, setFollowed, setMuted, setName, setWatched } from "./edits.js";
import { number, senseName, sentence, spoken } from "./format.js";
import { card, cardFoot, emptyState, headline, muted, panel, table } from "./panel.js";
import { href, linesHref, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";
import { termsOf, wordLink } from "./words.js";

const QUIET = { class: "quiet" };

function watched() {
  const { words } = ask("watchlist");
  if (!words.length)
    return emptyState(
      "No word is watched",
      "Add the words and phrases that you must not miss a change in. They need not be known yet.",
    );
  return [
    table(words, ({ word }) => word, [
      ["Word", ({ word }) => wordLink(word)],
      [
        "Stories",
        ({ word, stories }) => h("a", { href: linesHref(spoken(word), {}) }, number(stories)),
        "figure",
      ],
      ["Lately", (entry) => number(entry.stories_lately), "figure"],
      ["Evidence", ({ note }) => (note ? h("span", "muted", sentence(note)) : "Enough to see a change.")],
      [
        "",
        ({ word }) => [
          h("a", { href: href("alerts", "", { word: spoken(word) }) }, "Alerts"),
          action("Remove", () => setWatched([word], false), QUIET),
        ],
        "actions",
      ],
    ]),
    cardFoot(
      null,
      csvButton("watched words", () =>
        words.map((entry) => fields(entry, "word", "stories", "stories_lately", "note")),
      ),
    ),
  ];
}

function senses() {
  const { names } = ask("names", { all: true });
  if (!names.length) return muted("No sense is named, taught or followed. You can do each on a word's page.");
  /** @param {Answers["names"]["names"][0]} sense */
  const tools = (sense) => [
    sense.followed && action("Unfollow", () => setFollowed(sense, false), QUIET),
    sense.name && action("Remove name", () => setName(sense.id, sense.name ?? "", ""), QUIET),
  ];
  return [
    table(names, ({ id }) => id, [
      ["Word", ({ id }) => wordLink(id.slice(0, id.lastIndexOf("#")))],
      [
        "Sense",
        (sense) => [
          senseName(sense),
          h("small", {}, joined([sense.followed && "followed", sense.taught && "taught"])),
        ],
      ],
      ["", tools, "actions"],
    ]),
    cardFoot(
      null,
      csvButton("named and followed senses", () =>
        names.map((sense) => fields(sense, "id", "name", "label", "taught", "followed")),
      ),
    ),
  ];
}

function mutes() {
  const all = ask("mutes").mutes;
  if (!all.length) return muted("Nothing is muted. From any alert you can mute it, its term or its sources.");
  /** @param {Mute} mute */
  function name(mute) {
    const text = sentence(muteName(mute)).slice(0, -1);
    return mute.kind === "alert" ? h("a", { href: href("alerts", mute.value) }, text) : text;
  }
  return [
    table(all, muteName, [
      ["Muted", name],
      ["", (mute) => action("Unmute", () => setMuted(mute, false), QUIET), "actions"],
    ]),
    cardFoot(
      null,
      csvButton("mutes", () => all.map((mute) => fields(mute, "kind", "value"))),
    ),
  ];
}

/** @type {Page} */
export function watchlistPage() {
  setTitle("Watchlist");
  const add = (/** @type {string} */ typed) => termsOf(typed).length && setWatched(termsOf(typed), true);
  return h(
    "div",
    "page narrow",
    headline("Watchlist", "Everyone who uses this engine shares these lists."),
    card("Watched words", wordBox("Add words or phrases", add), panel(watched)),
    card("Senses", null, panel(senses)),
    card("Mutes", null, panel(mutes)),
  );
}
