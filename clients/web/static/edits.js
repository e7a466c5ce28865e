// All that the user changes. Edits are sent one at a time, each is reported, and each can be undone in turn.
import { refresh } from "./answers.js";
import { post, Refusal, SILENT } from "./api.js";
import { action } from "./controls.js";
import { h, redraw } from "./dom.js";
import { count, inWordsOnScreen, senseName, sentence, spoken } from "./format.js";
import { withCode } from "./panel.js";

const TOAST_MS = 15000;
const EDIT_TIMEOUT_MS = 20000;

/** An edit's report, and what puts back the state before it. With no `undo`, it changed nothing or is final.
 * @typedef {{done: string, undo?: () => Promise<unknown>}} Outcome */

/** @type {Outcome[]} */
const undoable = [];
/** By what they ask for, so that one asked for twice is sent once. @type {Map<string, Promise<boolean>>} */
const waiting = new Map();
let queue = Promise.resolve(true);
let shown = { message: "", offersUndo: false };
let timer = 0;

export const isSaving = () => waiting.size > 0;

/** @param {string} message */
export function say(message, offersUndo = false) {
  shown = { message, offersUndo };
  clearTimeout(timer);
  if (message) timer = setTimeout(() => say(""), TOAST_MS);
  redraw();
}

/** Gives whether it worked, and says why not. @param {string} failed @param {() => Promise<unknown>} run */
export async function attempt(failed, run) {
  try {
    await run();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof RangeError)) throw error;
    say(sentence(`${failed}: ${inWordsOnScreen(error.message)}`));
    return false;
  }
}

/** @template {keyof Answers} Name @param {Name} name @param {Params} params */
async function send(name, params) {
  try {
    return await post(name, params, { timeoutMs: EDIT_TIMEOUT_MS });
  } catch (error) {
    if (error instanceof Refusal && error.status === SILENT)
      error.message += ", and may or may not have got this";
    throw error;
  }
}

/** @param {unknown[]} request @param {() => Promise<void>} run */
function enqueue(request, run) {
  const key = JSON.stringify(request);
  const finish = async (/** @type {boolean} */ worked) => {
    await refresh();
    waiting.delete(key);
    redraw();
    return worked;
  };
  const turn = () => attempt("Not saved", run).then(finish);
  if (!waiting.has(key)) waiting.set(key, (queue = queue.then(turn, turn)));
  return /** @type {Promise<boolean>} */ (waiting.get(key));
}

/** Gives whether it was saved. @param {unknown[]} request @param {() => Promise<Outcome>} run */
const edit = (request, run) =>
  enqueue(request, async () => {
    const outcome = await run();
    if (outcome.undo) undoable.push(outcome);
    say(sentence(outcome.done), Boolean(outcome.undo));
  });

const undoLast = () =>
  enqueue(["undo", undoable.length], async () => {
    const last = undoable.pop();
    await last?.undo?.();
    if (last) say(`Undone: ${last.done}.`, undoable.length > 0);
  });

export function toast() {
  const { message, offersUndo } = shown;
  return h(
    "div",
    { id: "toast", role: "status" },
    message && [
      h("span", {}, withCode(message)),
      offersUndo &&
        action(message.startsWith("Undone") ? "Undo more" : "Undo", undoLast, { "data-key": "u" }),
      action("✕", () => say(""), { "aria-label": "Close" }),
    ],
  );
}

/** @param {string[]} words */
const quoted = (words) => words.map((word) => `“${spoken(word)}”`).join(", ");

/** @param {string[]} words @param {boolean} on */
export const setWatched = (words, on) =>
  edit(["watch", words, on], async () => {
    /** @type {string[]} */
    const changed = [];
    let refused = "";
    for (const word of words)
      try {
        if ((await send("watch", { word, remove: !on })).was !== on) changed.push(word);
      } catch (error) {
        if (!changed.length || !(error instanceof Refusal)) throw error;
        refused += `, but not ${quoted([word])}: ${error.message}`;
      }
    if (!changed.length) return { done: `Already watching ${quoted(words)}` };
    const undo = () => Promise.all(changed.map((word) => send("watch", { word, remove: on })));
    return { done: `${on ? "Watching" : "No longer watching"} ${quoted(changed)}${refused}`, undo };
  });

/** @param {Mute} mute */
export const muteName = ({ kind, value }) =>
  kind === "alert" ? `alert ${value}` : `the ${kind} “${kind === "word" ? spoken(value) : value}”`;

/** @param {Mute} mute @param {boolean} on */
export const setMuted = (mute, on) =>
  edit(["mute", mute, on], async () => {
    const { was } = await send("mute", { ...mute, remove: !on });
    if (was === on) return { done: `Already muted: ${muteName(mute)}` };
    return {
      done: `${on ? "Muted" : "Unmuted"} ${muteName(mute)}`,
      undo: () => send("mute", { ...mute, remove: on }),
    };
  });

/** @param {Trend} trend @param {"kept" | "dismissed" | "open"} as */
export const review = ({ word, term }, as) =>
  edit(["review", word, as], async () => {
    const { was } = await send("review", { word, as });
    const done = `${{ kept: "Kept", dismissed: "Dismissed", open: "Reopened" }[as]} “${term}”`;
    return { done, undo: () => send("review", { word, as: was ?? "open" }) };
  });

/** The engine refuses if the name is no longer `was`. An empty name is none.
 * @param {string} sense @param {string} was @param {string} name */
export function setName(sense, was, name) {
  const rename = (/** @type {string} */ from, /** @type {string} */ to) =>
    send("name", { sense, was: from, ...(to ? { name: to } : { remove: true }) });
  return edit(["name", sense, name], async () => {
    const saved = await rename(was, name);
    return {
      done: name ? `Named it “${name}”` : "Removed the name",
      undo: () => rename(saved.name ?? "", was),
    };
  });
}

/** @param {Pick<Sense, "id" | "name" | "label">} sense @param {boolean} on */
export const setFollowed = (sense, on) =>
  edit(["follow", sense.id, on], async () => {
    await send("follow", { sense: sense.id, remove: !on });
    const done = `${on ? "Following" : "No longer following"} “${senseName(sense)}”`;
    return { done, undo: () => send("follow", { sense: sense.id, remove: on }) };
  });

/** @param {Sense} sense @param {Sense} into */
export const merge = (sense, into) =>
  edit(["merge", sense.id], async () => {
    await send("merge", { sense: sense.id, into: into.id });
    const done = `Merged “${senseName(sense)}” into “${senseName(into)}”`;
    return { done, undo: () => send("merge", { sense: sense.id, undo: true }) };
  });

/** @param {string} id @param {Sense} from */
export const unmerge = (id, from) =>
  edit(["unmerge", id], async () => {
    const back = await send("merge", { sense: id, undo: true });
    return {
      done: `Parted “${senseName(back)}” again`,
      undo: () => send("merge", { sense: id, into: from.id }),
    };
  });

/** @param {string} word @param {string} name A new name, or a sense's id. @param {string[]} sentences */
export const teach = (word, name, sentences) =>
  edit(["teach", word, name], async () => {
    const sense = await send("teach", { word, name, sentences });
    const done = `Taught “${senseName(sense)}” from ${count(sentences.length, "sentence")}`;
    return { done, undo: () => send("teach", { word, name: sense.id, undo: true }) };
  });

/** @param {string} word @param {Sense} sense */
export const unteach = (word, sense) =>
  edit(["unteach", sense.id], async () => {
    await send("teach", { word, name: sense.id, undo: true });
    return { done: `Took back the last lesson of “${senseName(sense)}”` };
  });

/** With no sources, it removes the group. @param {string} name @param {string[]} sources */
const writeGroup = (name, sources) =>
  send("group", sources.length ? { name, sources } : { name, remove: true });

/** Undoing gives each group that the request changed the sources that it had.
 * @param {Params} request @param {(changed: Group[]) => string} report */
const editGroups = (request, report) =>
  edit(["group", request], async () => {
    const before = (await send("groups", {})).groups;
    const changed = (await send("group", request)).groups;
    const sourcesOf = (/** @type {string} */ name) =>
      before.find((group) => group.name.toLowerCase() === name.toLowerCase())?.sources ?? [];
    const undo = () => Promise.all(changed.map(({ name }) => writeGroup(name, sourcesOf(name))));
    return { done: report(changed), undo };
  });

/** @param {string} name @param {string[]} sources */
export const setGroup = (name, sources) =>
  editGroups({ name, sources }, () => `Saved the group “${name}”, of ${count(sources.length, "source")}`);

/** @param {string} name */
export const removeGroup = (name) => editGroups({ name, remove: true }, () => `Removed the group “${name}”`);

/** @param {string} table */
export const importGroups = (table) =>
  editGroups({ table }, (changed) => `Read ${count(changed.length, "group")}`);

/** @param {string} source */
export const forget = (source) =>
  edit(["forget", source], async () => {
    const { stories } = await send("forget", { source, yes: true, wait: 0 });
    return { done: `Forgetting ${count(stories, "story", "stories")} from “${source}”` };
  });
