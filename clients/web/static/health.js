// The health page: rates, lag, memory, drops and feeds.
import { get } from "./api.js";
import { drawing, h, joined } from "./dom.js";
import { ago, bytes, count, date, duration, number, percent, sentence } from "./format.js";
import { card, panel, table } from "./panel.js";
import { setTitle } from "./route.js";
import { outsideLink, shareBar } from "./words.js";

const POLL_MS = 2000;
const SAMPLES = 60;

/** Each counter of `status` that stands for something dropped, and what it means. */
const DROPS = {
  duplicates: ["Repeated stories", "Each story counts once."],
  rejected: ["Refused documents", "Malformed or too large."],
  other_language: ["Other languages", "Left out by --language."],
  furniture_sentences: ["Boilerplate sentences", "Bylines and footers."],
  terms_evicted: ["Rare words forgotten", "To stay within --memory."],
  pairs_evicted: ["Rare pairs forgotten", "To stay within --memory."],
  uses_dropped: ["Uses not sampled", "Drift reads a sample of each word."],
  stories_thinned: ["Old stories dropped", "To stay within --disk."],
  alerts_over_budget: ["Alerts held back", "By --alert-budget."],
};

/** The counters that should stay at zero. */
const FAULTS = {
  disk_failures: ["Failed writes", "Check the disk's free space."],
  recoveries: ["Recoveries", "The engine went back to a checkpoint."],
  checkpoints_damaged: ["Damaged checkpoints", "Run sensewire check."],
  journal_lost_bytes: ["Journal bytes lost", "Passed over by --skip-damage."],
  steps_refused: ["Updates refused", "They were not finite."],
  requests_bad: ["Malformed requests", "From a producer or subscriber."],
  requests_denied: ["Denied requests", "A key lacked the right."],
  connections_denied: ["Denied connections", "A key was unknown."],
  webhook_refused: ["Alerts the webhook refused", "Check its address."],
};

/** @typedef {{ms: number, status: Status}} Sample */

/** @param {string} label @param {string} value @param {Child} detail @param {Child} [picture] */
const gauge = (label, value, detail, picture) =>
  h("div", "gauge", h("span", "muted", label), h("b", {}, value), h("small", {}, detail), picture);

/** @param {number[]} values */
function sparkline(values) {
  const most = Math.max(...values, 1e-9);
  const places = values.map(
    (value, i) => `${100 - ((values.length - 1 - i) * 100) / (SAMPLES - 1)} ${100 - (100 * value) / most}`,
  );
  return h("div", "plot", drawing({ line: places.length ? `M${places.join("L")}` : "" }));
}

/** @param {Sample[]} samples @param {string} label @param {string} field */
function rateGauge(samples, label, field) {
  const rate = (/** @type {Sample} */ a, /** @type {Sample} */ b) =>
    Math.max(0, (60000 * (b.status[field] - a.status[field])) / (b.ms - a.ms));
  const last = samples[samples.length - 1];
  const value = samples.length > 1 ? number(rate(samples[0], last)) : "…";
  return gauge(
    label,
    value,
    `${number(last.status[field])} in all`,
    sparkline(samples.slice(1).map((sample, i) => rate(samples[i], sample))),
  );
}

/** @param {string} label @param {number} used @param {number} budget */
const budgetGauge = (label, used, budget) =>
  gauge(
    label,
    bytes(used),
    `${percent(used / budget)} of ${bytes(budget)}`,
    shareBar({ share: used / budget }),
  );

/** @param {Sample[]} samples */
function gauges(samples) {
  const { status } = samples[samples.length - 1];
  const unpublished = status.documents - status.snapshot_documents;
  return h(
    "div",
    "gauges",
    rateGauge(samples, "Stories a minute", "documents"),
    rateGauge(samples, "Tokens a minute", "tokens"),
    gauge(
      "Waiting to be learned",
      bytes(status.pending_bytes),
      status.pending_bytes ? "Safe in the journal" : "Caught up",
      sparkline(samples.map((sample) => sample.status.pending_bytes)),
    ),
    gauge(
      "Stream has reached",
      status.time ? date(status.time) : "–",
      status.time ? ago(status.time) : "No dated story yet",
    ),
    gauge(
      "Last snapshot",
      ago(status.published),
      unpublished > 0 ? `Lacks the newest ${number(unpublished)}` : `Number ${status.snapshot}`,
    ),
    gauge(
      "Vocabulary",
      number(status.vocabulary),
      joined([count(status.atoms, "atom"), count(status.alerts, "alert")]),
    ),
    budgetGauge("Memory", status.resident_bytes, status.memory_budget_bytes),
    budgetGauge("Sentences on disk", status.archive_bytes, status.disk_budget_bytes),
  );
}

/** @param {Status} status @param {Record<string, string[]>} counters @param {string} alarm The class of a count above zero. */
function counterTable(status, counters, alarm) {
  const rows = Object.entries(counters)
    .filter(([field]) => field in status)
    .map(([field, [name, meaning]]) => [
      name,
      h("span", "muted", meaning),
      h("b", status[field] ? alarm : "muted", number(status[field])),
    ]);
  return table(["What", "Why", "Count"], rows);
}

/** @param {Feed[]} feeds */
function feedTable(feeds) {
  if (!feeds.length)
    return h(
      "p",
      "muted",
      "No feeds are polled. Start the engine with ",
      h("code", {}, "--feeds FILE"),
      " to follow some.",
    );
  const rows = feeds
    .toSorted((a, b) => Number(b.state === "failing") - Number(a.state === "failing"))
    .map((feed) => [
      [outsideLink(feed.url, feed.title ?? feed.url), feed.error && h("small", "bad", feed.error)],
      h("span", `state ${feed.state}`, feed.state),
      ago(feed.last_success),
      ago(feed.last_item),
      number(feed.items),
    ]);
  return table(["Feed", "State", "Last read", "Last item", "Items"], rows);
}

/** @type {View} */
export function healthView(signal) {
  /** @type {Sample[]} */
  let samples = [];

  async function render() {
    const [status, { feeds }] = await Promise.all([get("status"), get("feeds")]);
    samples = [...samples.slice(1 - SAMPLES), { ms: performance.now(), status }];
    const failing = feeds.filter((feed) => feed.state === "failing").length;
    const trouble = status.trouble ?? (failing ? `${count(failing, "feed")} failing` : null);
    const facts = [
      `Up for ${duration(status.uptime_s)}`,
      count(status.workers, "worker"),
      h("a", { href: "metrics" }, "Prometheus metrics"),
      h("a", { href: "openapi.yaml" }, "API"),
    ];
    return [
      h(
        "header",
        "headline",
        h("div", {}, h("h1", {}, "Health"), h("p", "muted", joined(facts))),
        h("span", trouble ? "state failing" : "state ok", trouble ? sentence(trouble) : "Running well"),
      ),
      gauges(samples),
      h(
        "div",
        "sides",
        card("Left out by design", null, counterTable(status, DROPS, "")),
        card("Faults", null, counterTable(status, FAULTS, "bad")),
      ),
      card("Feeds", null, feedTable(feeds)),
    ];
  }

  const report = panel(signal, render);
  let polls = 0;
  const poll = () => !document.hidden && !report.element.hasAttribute("aria-busy") && report.show(polls++);
  const timer = setInterval(poll, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  report.show(polls++);
  return { element: h("div", "page health", report.element), update: () => setTitle("Health") };
}
