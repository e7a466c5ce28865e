// The health page: troubles, rates, lag, memory, drops and feeds.
import { ask, engine } from "./answers.js";
import { outsideLink } from "./citation.js";
import { h, joined } from "./dom.js";
import { csvButton, fields } from "./download.js";
import { ago, bytes, count, date, duration, number, percent, sentence } from "./format.js";
import { card, cardFoot, headline, panel, table, withCode } from "./panel.js";
import { setTitle } from "./route.js";
import { shareBar } from "./words.js";

const SAMPLES = 60;

/** Each counter of `status` that stands for something dropped, and what it means. */
const DROPS = {
  duplicates: ["Repeated stories", "Each story counts once."],
  rejected: ["Refused documents", "Malformed or too large."],
  other_language: ["Other languages", "Left out by --language."],
  furniture_sentences: ["Boilerplate sentences", "Bylines and footers."],
  terms_evicted: ["Rare words forgotten", "To stay within --memory."],
  pairs_evicted: ["Rare pairs forgotten", "To stay within --memory."],
  stories_forgotten: ["Stories forgotten", "At a user's request."],
  stories_thinned: ["Old stories dropped", "To stay within --disk."],
  alerts_over_budget: ["Alerts held back", "By --alert-budget."],
};

/** The counters that should stay at zero. */
const FAULTS = {
  disk_failures: ["Failed writes", "Check the disk's free space."],
  stories_set_aside: ["Stories set aside", "Learning them stopped the engine."],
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
  const box = { class: "trace", viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
  return h("svg", box, h("path", { d: places.length ? `M${places.join("L")}` : "" }));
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

/** @param {string} label @param {number} used @param {number} budget 0 is no limit. */
const budgetGauge = (label, used, budget) =>
  !budget
    ? gauge(label, bytes(used), "No limit")
    : gauge(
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
      number(status.pending_documents),
      status.pending_documents || status.pending_bytes ? "Safe on disk" : "Caught up",
      sparkline(samples.map((sample) => sample.status.pending_documents)),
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
    budgetGauge("Stories on disk", status.archive_bytes, status.disk_budget_bytes),
  );
}

/** @param {Status} status @param {Record<string, string[]>} counters @param {string} alarm The class of a count above zero. @param {string} title */
function counterCard(status, counters, alarm, title) {
  const rows = Object.entries(counters)
    .filter(([field]) => field in status)
    .map(([field, [what, why]]) => ({ field, what, why, count: status[field] }));
  return card(
    title,
    csvButton(`health ${title}`, () => rows),
    table(rows, (row) => row.field, [
      ["What", (row) => row.what],
      ["Why", (row) => h("span", "muted", row.why)],
      ["Count", (row) => h("b", row.count ? alarm : "muted", number(row.count)), "figure"],
    ]),
  );
}

/** @param {Trouble} trouble */
const troubleLine = ({ part, message, since, ongoing }) =>
  h(
    "p",
    { class: "trouble", key: part + message },
    h("b", ongoing ? "state failing" : "state", part),
    h("small", {}, ` ${ongoing ? "began" : "happened"} ${ago(since)}`),
    h("br"),
    withCode(sentence(message)),
  );

function feedTable() {
  const { feeds } = ask("feeds");
  if (!feeds.length)
    return h(
      "p",
      "muted",
      withCode("No feeds are polled. Start the engine with `--feeds FILE` to follow some."),
    );
  const rows = () =>
    feeds.map((feed) => fields(feed, "url", "title", "state", "error", "last_success", "last_item", "items"));
  const name = (/** @type {Feed} */ feed) => [
    outsideLink(feed.url, feed.title ?? feed.url),
    feed.error && h("small", "bad", feed.error),
    feed.moved_to && h("small", {}, `Moved to ${feed.moved_to}`),
  ];
  return [
    table(
      feeds.toSorted((a, b) => Number(a.state === "ok") - Number(b.state === "ok")),
      (feed) => feed.url,
      [
        ["Feed", name],
        ["State", (feed) => h("span", `state ${feed.state}`, feed.state)],
        ["Last read", (feed) => ago(feed.last_success)],
        ["Last item", (feed) => ago(feed.last_item)],
        ["Items", (feed) => number(feed.items), "figure"],
      ],
    ),
    cardFoot(null, csvButton("feeds", rows)),
  ];
}

/** @type {Page} */
export function healthPage() {
  setTitle("Health");
  const { samples } = engine;
  const { status } = samples[samples.length - 1];
  const facts = [
    `Up for ${duration(status.uptime_s)}`,
    count(status.workers, "worker"),
    h("a", { href: "metrics" }, "Prometheus metrics"),
    h("a", { href: "openapi.yaml" }, "API"),
  ];
  const isWell = !status.troubles.length && !engine.failure;
  return h(
    "div",
    "page health",
    headline("Health", joined(facts), isWell && h("span", "state ok", "Running well")),
    status.troubles.length > 0 && card("Troubles", null, status.troubles.map(troubleLine)),
    gauges(samples),
    h(
      "div",
      "sides",
      counterCard(status, DROPS, "", "Left out by design"),
      counterCard(status, FAULTS, "bad", "Faults"),
    ),
    card("Feeds", null, panel(feedTable)),
  );
}
