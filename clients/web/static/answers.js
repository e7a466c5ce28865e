// The engine's answers, kept up to date (stale-while-revalidate). A page asks while it is drawn, and gets what is
// known. A heartbeat reads the engine's status; when that shows news or anyone's edit, all that the page asked for
// is fetched again. So no page needs to know what makes its figures stale.
import { get, post, Refusal, silence, SILENT } from "./api.js";
import { redraw } from "./dom.js";
import { queryString } from "./route.js";

const HEARTBEAT_MS = 2000;
const HEARTBEAT_TIMEOUT_MS = 4000;
const SAMPLES_KEPT = 60;
const REQUESTS_MAX = 4; // A browser has six connections to a server, and the heartbeat must not wait for one.
const ENTRIES_KEPT = 100;
const REST_FACTOR = 10; // While news keeps coming, a query rests ten times as long as it took.
const REST_MS_MAX = 30000;
const NEWS_FIELDS = ["snapshot", "documents", "pending_documents", "events", "replays", "stories_forgotten"];

/** What `ask` throws until its answer has come. */
export class Pending extends Error {}

export const engine = {
  /** @type {Status | undefined} */
  status: undefined,
  /** The latest heartbeats. @type {{ms: number, status: Status}[]} */
  samples: [],
  /** Why the last heartbeat failed, if it did. @type {Refusal | undefined} */
  failure: undefined,
};

/**
 * @typedef {{name: keyof Answers, params: Params, answer?: unknown, refusal?: Refusal, revision?: string,
 *   restsUntilMs: number, request?: AbortController}} Entry
 */

/** In order of last use. @type {Map<string, Entry>} */
const entries = new Map();
/** Those that the last drawing asked for. @type {Set<Entry>} */
const wanted = new Set();
let revision = "";
let edits = 0;
let beats = 0;
let timer = 0;

/** @param {keyof Answers} name @param {Params} params */
function want(name, params) {
  const key = name + queryString(params);
  const entry = entries.get(key) ?? { name, params, restsUntilMs: 0 };
  entries.delete(key);
  entries.set(key, entry);
  wanted.add(entry);
  return entry;
}

/** Undefined until it has come, and if it is refused.
 * @template {keyof Answers} Name @param {Name} name @param {Params} [params] */
export const peek = (name, params = {}) =>
  /** @type {Answers[Name] | undefined} */ (want(name, params).answer);

/** Throws Pending or a Refusal, which a `panel` catches.
 * @template {keyof Answers} Name @param {Name} name @param {Params} [params] */
export function ask(name, params = {}) {
  const { answer, refusal } = want(name, params);
  if (!answer) throw refusal ?? (engine.failure ? silence() : new Pending());
  return /** @type {Answers[Name]} */ (answer);
}

/** @param {Entry} entry */
async function load(entry) {
  const [began, asOf] = [performance.now(), revision];
  const { signal } = (entry.request = new AbortController());
  const send = entry.name === "tag" ? post : get; // An article is too long for an address.
  try {
    const answer = await send(entry.name, entry.params, { signal });
    Object.assign(entry, { answer, refusal: undefined, revision: asOf });
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    const willPass = refusal.status === SILENT || refusal.status === 503;
    if (!signal.aborted)
      Object.assign(entry, { refusal }, !willPass && { answer: undefined, revision: asOf });
  }
  const rest = entry.refusal
    ? HEARTBEAT_MS
    : Math.min(REST_FACTOR * (performance.now() - began), REST_MS_MAX);
  entry.restsUntilMs = signal.aborted ? 0 : performance.now() + rest;
  entry.request = undefined;
  redraw();
}

/** Draws, then fetches what the drawing lacked, in the order that it asked. @param {() => void} draw */
export function drawAndFetch(draw) {
  wanted.clear();
  draw();
  for (const [key, entry] of entries) {
    if (wanted.has(entry)) continue;
    entry.request?.abort();
    entry.restsUntilMs = 0;
    if (entries.size > ENTRIES_KEPT) entries.delete(key);
  }
  if (engine.failure || document.hidden) return;
  const shown = [...wanted];
  const idle = shown.filter((entry) => !entry.request);
  idle
    .filter((entry) => entry.revision !== revision && entry.restsUntilMs <= performance.now())
    .slice(0, REQUESTS_MAX - (shown.length - idle.length))
    .forEach(load);
}

/** Whether all that has been drawn is as the engine last said. */
export const isCurrent = () => [...wanted].every((entry) => entry.revision === revision);

const endRests = () => entries.forEach((entry) => (entry.restsUntilMs = 0));

/** Reads the status now, and then at intervals while the tab is visible and the user is signed in. */
export async function heartbeat() {
  const mine = ++beats;
  clearTimeout(timer);
  if (document.hidden) return;
  const found = await get("status", {}, { timeoutMs: HEARTBEAT_TIMEOUT_MS }).catch((refusal) => refusal);
  if (mine !== beats) return;
  if (found instanceof Refusal) engine.failure = found;
  else {
    if (found.notes_revision !== engine.status?.notes_revision) endRests();
    const samples = [...engine.samples.slice(1 - SAMPLES_KEPT), { ms: performance.now(), status: found }];
    Object.assign(engine, { status: found, samples, failure: undefined });
    revision = [edits, found.notes_revision, NEWS_FIELDS.map((field) => found[field])].join();
  }
  const feeds = entries.get("feeds"); // Their state changes with no sign in the status.
  if (feeds?.answer && wanted.has(feeds) && !feeds.request && !engine.failure) load(feeds);
  if (engine.failure?.status !== 401) timer = setTimeout(heartbeat, HEARTBEAT_MS);
  redraw();
}

/** For after the user's own edit. */
export function refresh() {
  edits++;
  endRests();
  return heartbeat();
}
