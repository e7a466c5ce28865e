// What the user writes: names, mutes and the watchlist.
import { get, post, Refusal } from "./api.js";
import { fill, h, part } from "./dom.js";
import { sentence, spoken } from "./format.js";
import { news } from "./live.js";
import { panel } from "./panel.js";

const TOAST_MS = 8000;
let toastTimer = 0;

/** @param {string} message @param {() => unknown} [undo] */
function toast(message, undo) {
  const element = part("#toast");
  fill(element, h("span", {}, message), undo && h("button", { click: undo, "data-key": "u" }, "Undo"));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), TOAST_MS);
}

/**
 * Gives whether it was saved. Either way, the user is told.
 * @param {"watch" | "mute" | "name"} query @param {Params} params @param {string} message @param {Params} [reverse]
 */
async function save(query, params, message, reverse) {
  try {
    await post(query, params);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(`Not saved: ${error.message}`);
    return false;
  }
  toast(sentence(message), reverse && (() => save(query, reverse, "Undone")));
  news.dispatchEvent(new Event("notes"));
  return true;
}

/** @param {string} word @param {boolean} on */
export const setWatched = (word, on) =>
  save("watch", { word, remove: !on }, `${on ? "Watching" : "No longer watching"} “${spoken(word)}”`, {
    word,
    remove: on,
  });

/** @param {Mute} mute */
export const muteName = ({ kind, value }) =>
  kind === "alert" ? `alert ${value}` : `the ${kind} “${kind === "word" ? spoken(value) : value}”`;

/** @param {Mute} mute @param {boolean} on */
export const setMuted = (mute, on) =>
  save("mute", { ...mute, remove: !on }, `${on ? "Muted" : "Unmuted"} ${muteName(mute)}`, {
    ...mute,
    remove: on,
  });

/** An empty name removes the one that the sense has. @param {{id: string, name: string | null}} sense @param {string} name */
export function setName(sense, name) {
  const naming = (/** @type {string | null} */ text) => ({
    sense: sense.id,
    ...(text ? { name: text } : { remove: true }),
  });
  return save("name", naming(name), name ? `Named it “${name}”` : "Removed the name", naming(sense.name));
}

/** @param {string} word @param {boolean} isOn */
export function watchButton(word, isOn) {
  const click = () => setWatched(word, !isOn);
  return h(
    "button",
    { click, "aria-pressed": String(isOn), "data-key": "w", "data-id": "watch" },
    isOn ? "★ Watching" : "☆ Watch",
  );
}

/** @param {string} word */
export const isWatched = async (word) => (await get("watchlist")).words.some((entry) => entry.word === word);

/** A watch button that keeps itself up to date. @param {AbortSignal} signal @param {string} word */
export function watchToggle(signal, word) {
  const toggle = panel(signal, async () => watchButton(word, await isWatched(word)), ["notes"]);
  toggle.show(word);
  return toggle.element;
}
