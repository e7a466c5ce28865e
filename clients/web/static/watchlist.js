// All that the user has written: watched words, mutes and names.
import { get } from "./api.js";
import { h } from "./dom.js";
import { number, sentence, spokenList } from "./format.js";
import { muteName, setMuted, setName, setWatched } from "./notes.js";
import { card, emptyState, panel, table } from "./panel.js";
import { href, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";
import { wordLink } from "./words.js";

/** @param {string} label @param {() => unknown} click */
const action = (label, click) => h("button", { class: "quiet", click }, label);

async function watched() {
  const { words } = await get("watchlist");
  if (!words.length)
    return emptyState(
      "No word is watched",
      "Add the words and phrases that you must not miss a change in. They need not be known yet.",
    );
  const rows = words.map(({ word, stories_lately: lately, note }) => [
    wordLink(word),
    number(lately),
    note ? h("span", "muted", sentence(note)) : "Enough to see a change.",
    [
      h("a", { href: href("alerts", "", { word }) }, "Alerts"),
      action("Remove", () => setWatched(word, false)),
    ],
  ]);
  return table(["Word", "Recent stories", "Evidence", ""], rows);
}

async function muted() {
  const { mutes } = await get("mutes");
  if (!mutes.length)
    return h("p", "muted", "Nothing is muted. From any alert you can mute it, its words or its sources.");
  const name = (/** @type {Mute} */ mute) => {
    const text = sentence(muteName(mute)).slice(0, -1);
    return mute.kind === "alert" ? h("a", { href: href("alerts", mute.value) }, text) : text;
  };
  return table(
    ["Muted", ""],
    mutes.map((mute) => [name(mute), action("Unmute", () => setMuted(mute, false))]),
  );
}

async function named() {
  const { names } = await get("names");
  if (!names.length)
    return h("p", "muted", "No sense has a name. Give one on a word's page, and it is used everywhere.");
  const rows = names.map((sense) => [
    wordLink(sense.id.slice(0, sense.id.lastIndexOf("#"))),
    sense.name,
    h("span", "muted", spokenList(sense.words.slice(0, 5))),
    action("Remove", () => setName(sense, "")),
  ]);
  return table(["Word", "Name", "Its words", ""], rows);
}

/** @type {View} */
export function watchlistView(signal) {
  const box = wordBox(
    "Add a word or phrase",
    async (word) => word && (await setWatched(word, true)) && (box.input.value = ""),
  );
  const [words, mutes, names] = [watched, muted, named].map((render) => {
    const list = panel(signal, render, ["notes"]);
    list.show(true);
    return list.element;
  });
  const head = h(
    "header",
    "headline",
    h(
      "div",
      {},
      h("h1", {}, "Watchlist"),
      h("p", "muted", "Everyone who uses this engine shares these lists."),
    ),
  );
  const element = h(
    "div",
    "page narrow",
    head,
    card("Watched words", box.element, words),
    card("Mutes", null, mutes),
    card("Named senses", null, names),
  );
  return { element, update: () => setTitle("Watchlist") };
}
