// News for whatever is on screen: "alert" and "snapshot" from the engine, and "notes" after the user's own
// change to a name, a mute or the watchlist.
import { apiUrl } from "./api.js";

const RETRY_MS = 3000;
const SETTLE_MS = 400; // A round of learning raises its alerts together.

export const news = new EventTarget();

/** @type {Map<string, number>} */
const pending = new Map();

/** @param {string} kind */
function announceSoon(kind) {
  if (pending.has(kind)) return;
  const announce = () => pending.delete(kind) && news.dispatchEvent(new Event(kind));
  pending.set(kind, setTimeout(announce, SETTLE_MS));
}

/**
 * Follows the engine while the tab is visible: a browser keeps only six connections to a server, for all its
 * tabs. A new connection resumes after the last event seen.
 * @param {(isLive: boolean) => void} show
 */
export function follow(show) {
  /** @type {EventSource | undefined} */
  let stream;
  let after = "";
  let retry = 0;

  /** @param {string} kind */
  const relay = (kind) => (/** @type {MessageEvent} */ event) => {
    after = event.lastEventId;
    announceSoon(kind);
  };

  function connect() {
    clearTimeout(retry);
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource(apiUrl("stream", { kind: "alert", after }));
    stream.addEventListener("message", relay("alert"));
    stream.addEventListener("snapshot", relay("snapshot"));
    stream.addEventListener("open", () => {
      show(true);
      announceSoon("snapshot"); // What was loaded, or failed, before this connection may be out of date.
    });
    stream.addEventListener("error", () => {
      show(false);
      stream?.close();
      retry = setTimeout(connect, RETRY_MS);
    });
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
