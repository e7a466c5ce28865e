// The alert inbox: a list, beside the alert that is open.
import { alertDetail, alertTitle } from "./alert.js";
import { ask, engine, peek } from "./answers.js";
import { choice, dateBox, shortcut, tick } from "./controls.js";
import { focusSoon, h, joined } from "./dom.js";
import { csvButton, fields } from "./download.js";
import { CAUSES, causeName, count, date, number, percent, span, stories } from "./format.js";
import { emptyState, noModelState, panel } from "./panel.js";
import { go, href, hrefWith, queryString, replace, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";
import { causeBadge } from "./words.js";

const PAGE = 100;
const READ_KEPT = 3000;
const wide = matchMedia("(min-width: 861px)");

/** Which alerts were opened is this browser's own business. */
const read = new Set((localStorage.getItem("read") ?? "").split(" "));

/** @param {Alert} alert */
const readKey = (alert) => `${alert.seq}@${alert.time.slice(0, 10)}`;

/** @param {Alert} alert */
function markRead(alert) {
  if (!read.has(readKey(alert)))
    localStorage.setItem("read", [...read.add(readKey(alert))].slice(-READ_KEPT).join(" "));
}

/** @param {Alert} alert @param {Params} params @param {boolean} isOpen */
function row(alert, params, isOpen) {
  const size =
    alert.share_after === undefined
      ? stories(alert.stories)
      : `${percent(alert.share_before)} → ${percent(alert.share_after)}`;
  const link = {
    key: alert.seq,
    class: read.has(readKey(alert)) ? "row" : "row unread",
    href: href("alerts", alert.seq, params),
  };
  return h(
    "a",
    { ...link, "aria-current": isOpen && "true" },
    h(
      "b",
      { dir: "auto" },
      alert.watched && h("span", { class: "star", title: "Watched" }, "★ "),
      alertTitle(alert),
    ),
    h("span", "size", size),
    h(
      "span",
      "cues",
      joined([
        alert.muted && "Muted",
        alert.backfilled && "Backfilled",
        date(alert.time),
        count(alert.sources, "source"),
      ]),
    ),
    causeBadge(alert.cause),
  );
}

/** @param {boolean} isFiltered @param {number} hidden */
function nothingToList(isFiltered, hidden) {
  if (hidden)
    return emptyState(
      "All clear",
      `Only ${count(hidden, "muted alert")} would be here.`,
      h("a", { href: hrefWith({ muted: true }) }, "Show muted alerts"),
    );
  if (isFiltered)
    return emptyState(
      "No alert fits",
      "Try a longer time or another cause.",
      h("a", { href: href("alerts") }, "Clear the filters"),
    );
  const why = engine.status?.time
    ? "A change shows only against a past, so alerts need some months of dated stories. New ones appear here by themselves."
    : "The text so far has no dates, so there is no change to see. Its words still have senses: look one up.";
  return (
    noModelState() ??
    emptyState("No alerts yet", why, h("a", { href: href("atoms") }, "Browse what has been learned"))
  );
}

/** @param {Alert} alert */
const csvRow = (alert) => ({
  term: alertTitle(alert),
  ...fields(alert, "seq", "time", "cause", "score", "stories", "days", "sources", "backfilled"),
  ...(alert.after[0]
    ? fields(alert.after[0], "text", "source", "title", "url")
    : { text: null, source: null, title: null, url: null }),
});

/** @param {Params} request @param {Params} filters @param {Route} route */
function listing(request, filters, { subject, params }) {
  const { alerts, total, hidden } = ask("alerts", request);
  if (!total) return nothingToList(Object.values(filters).some(Boolean), hidden);
  const heading = (/** @type {Alert} */ alert) =>
    params.order ? "Strongest first" : date(alert.time).replace(/^\d+ /, "");
  const name = `${total > alerts.length ? `first ${alerts.length}` : ""} alerts ${params.word ?? ""} ${params.cause ?? ""} ${span(params)}`;
  return [
    h(
      "div",
      "tally",
      h(
        "span",
        {},
        count(total, "alert"),
        hidden > 0 && [", and ", h("a", { href: hrefWith({ muted: true }) }, `${number(hidden)} muted`)],
      ),
      h(
        "span",
        {},
        h("a", { href: `alerts.atom${queryString({ ...filters, muted: params.muted })}` }, "Atom feed"),
        " ",
        csvButton(name, () => alerts.map(csvRow)),
      ),
    ),
    [...Map.groupBy(alerts, heading)].map(([key, group]) =>
      h(
        "section",
        { key },
        h("h2", {}, key),
        group.map((alert) => row(alert, params, String(alert.seq) === subject)),
      ),
    ),
    total > alerts.length &&
      h("a", { class: "button more", href: hrefWith({ limit: alerts.length + PAGE }) }, "Show more"),
  ];
}

/** A new filter closes the open alert, which may not pass it. @param {Route["params"]} params */
function filterBar(params) {
  const report = (/** @type {Params} */ changes) => go(href("alerts", "", { ...params, ...changes }));
  const causes = Object.keys(CAUSES).map(
    (cause) => /** @type {[string, string]} */ ([cause, causeName(cause)]),
  );
  const open = Boolean(params.since || params.until || params.watched || params.muted);
  return h(
    "div",
    "filters",
    wordBox("Filter by word", (word) => report({ word }), {
      value: params.word ?? "",
      change: ({ target }) => target.value || report({ word: "" }),
    }),
    h(
      "div",
      "controls",
      choice("cause", [["", "Any"], ...causes], { report }),
      choice(
        "order",
        [
          ["", "Newest"],
          ["score", "Strongest"],
        ],
        { report },
      ),
    ),
    h(
      "details",
      { created: (details) => (details.open = open) },
      h("summary", {}, open ? "More filters, in use" : "More filters"),
      h(
        "div",
        "controls",
        dateBox("since", { report }),
        dateBox("until", { report }),
        tick("watched", { report }),
        tick("muted", { report }),
      ),
    ),
  );
}

/** @type {Page} */
export function inboxPage(given) {
  setTitle("Alerts");
  const { story, find, ...params } = given.params;
  const { word, cause, since, until, watched, muted } = params;
  const filters = { word, cause, since, until, watched };
  const request = { ...filters, muted, order: params.order || "newest", limit: params.limit || PAGE };
  const listed = peek("alerts", request);
  const alerts = listed?.alerts ?? [];
  const isFilteredOut = listed?.total === 0 && !listed.hidden && Object.values(filters).some(Boolean);
  // The first alert goes into the address, so that news does not take its place.
  const subject = isFilteredOut ? "" : given.subject || (wide.matches && String(alerts[0]?.seq ?? "")) || "";
  if (subject !== given.subject) replace(href("alerts", subject, { ...params, story, find }));
  const place = alerts.findIndex((alert) => String(alert.seq) === subject);
  if (place >= 0) markRead(alerts[place]);

  /** @param {Alert | undefined} alert */
  function open(alert) {
    if (alert) replace(href("alerts", alert.seq, params));
    focusSoon(".row[aria-current]");
  }
  const leave = () => muted || open(alerts[place + 1] ?? alerts[place - 1]);
  return h(
    "div",
    `inbox ${subject ? "is-open" : ""}`,
    h("h1", "unseen", "Alerts"),
    h(
      "div",
      "tray",
      filterBar(params),
      h(
        "div",
        "list",
        panel(() => listing(request, filters, { ...given, subject, params })),
      ),
    ),
    subject &&
      h(
        "div",
        "pane",
        h("a", { class: "back", href: href("alerts", "", params) }, "← All alerts"),
        h(
          "div",
          "reader",
          panel(() => alertDetail(subject, leave)),
        ),
      ),
    shortcut("j", () => open(alerts[place + 1])),
    shortcut("k", () => open(alerts[place - 1])),
  );
}
