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

/** What an answer depends on: the user's own edits, anyone's, and the news. @typedef {{edits: number, notes: number, news: string}} Revision */

/**
 * @typedef {{name: keyof Answers, params: Params, answer?: unknown, refusal?: Refusal, asOf?: Revision,
 *   restsUntilMs: number, retryAtMs: number, request?: AbortController}} Entry
 */

/** In order of last use. @type {Map<string, Entry>} */
const entries = new Map();
/** Those that the last drawing asked for. @type {Set<Entry>} */
const wanted = new Set();
/** Replaced only when it changes. @type {Revision} */
let revision = { edits: 0, notes: 0, news: "" };
let edits = 0;
let beats = 0;
let timer = 0;

/** @param {keyof Answers} name @param {Params} params */
function want(name, params) {
  const key = name + queryString(params);
  const entry = entries.get(key) ?? { name, params, restsUntilMs: 0, retryAtMs: 0 };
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
    Object.assign(entry, { answer, refusal: undefined, asOf });
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    const willPass = refusal.status === SILENT || refusal.status === 503;
    if (!signal.aborted) Object.assign(entry, { refusal }, !willPass && { answer: undefined, asOf });
    if (willPass && !signal.aborted) entry.retryAtMs = performance.now() + HEARTBEAT_MS;
  }
  entry.restsUntilMs = performance.now() + Math.min(REST_FACTOR * (performance.now() - began), REST_MS_MAX);
  entry.request = undefined;
  redraw();
}

/** @param {Entry} entry */
function isDue({ asOf, restsUntilMs, retryAtMs }) {
  const followsNews = asOf?.edits === revision.edits && asOf.news !== revision.news;
  return asOf !== revision && performance.now() >= Math.max(retryAtMs, followsNews ? restsUntilMs : 0);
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
    .filter(isDue)
    .slice(0, REQUESTS_MAX - (shown.length - idle.length))
    .forEach(load);
}

/** Whether all that has been drawn is as the engine last said. */
export const isCurrent = () => [...wanted].every((entry) => entry.asOf === revision);

/** Reads the status now, and then at intervals while the tab is visible and the user is signed in. */
export async function heartbeat() {
  const mine = ++beats;
  clearTimeout(timer);
  if (document.hidden) return;
  const found = await get("status", {}, { timeoutMs: HEARTBEAT_TIMEOUT_MS }).catch((refusal) => refusal);
  if (mine !== beats) return;
  if (found instanceof Refusal) engine.failure = found;
  else {
    const samples = [...engine.samples.slice(1 - SAMPLES_KEPT), { ms: performance.now(), status: found }];
    Object.assign(engine, { status: found, samples, failure: undefined });
    const latest = {
      edits,
      notes: found.notes_revision,
      news: NEWS_FIELDS.map((field) => found[field]).join(),
    };
    if (JSON.stringify(latest) !== JSON.stringify(revision)) revision = latest;
  }
  const feeds = entries.get("feeds"); // Their state changes with no sign in the status.
  if (feeds?.answer && wanted.has(feeds) && !feeds.request && !engine.failure) load(feeds);
  if (engine.failure?.status !== 401) timer = setTimeout(heartbeat, HEARTBEAT_MS);
  redraw();
}

/** For after the user's own edit. */
export function refresh() {
  edits++;
  return heartbeat();
}
