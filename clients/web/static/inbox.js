// The alert inbox: a list that keeps itself up to date, beside the alert that is open.
import { alertDetail } from "./alert.js";
import { get } from "./api.js";
import { choice, dateBox, setControls, tick } from "./controls.js";
import { h } from "./dom.js";
import { CAUSES, causeName, count, date, number, percent, spoken, spokenList } from "./format.js";
import { emptyState, HOW_TO_FEED, panel } from "./panel.js";
import { change, currentRoute, href, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";

const PAGE = 100;
const READ_KEPT = 3000;
const wide = matchMedia("(min-width: 861px)");

/** Which alerts were opened is this browser's own business. */
const read = new Set((localStorage.getItem("read") ?? "").split(" "));

/** @param {string} key */
function markRead(key) {
  read.add(key);
  localStorage.setItem("read", [...read].slice(-READ_KEPT).join(" "));
}

/** @param {Alert} alert @param {Params} params */
function row(alert, params) {
  const key = `${alert.seq}@${alert.time.slice(0, 10)}`;
  const classes = ["row", !read.has(key) && "unread", alert.muted && "is-muted"].filter(Boolean).join(" ");
  return h(
    "a",
    { class: classes, href: href("alerts", alert.seq, params), "data-id": alert.seq, "data-read": key },
    h(
      "b",
      {},
      spokenList(alert.words),
      alert.watched && h("span", { class: "star", title: "Watched" }, " ★"),
    ),
    h(
      "span",
      { class: "size", title: "Share of its stories, before and after" },
      `${percent(alert.share_before)} → ${percent(alert.share_after)}`,
    ),
    h("span", "cues", spokenList([...(alert.phrase ? [alert.phrase] : []), ...alert.cues])),
    h("span", { class: "cause", "data-cause": alert.cause }, alert.muted ? "Muted" : causeName(alert.cause)),
  );
}

/** @param {boolean} isFiltered @param {number} hidden */
async function nothingToList(isFiltered, hidden) {
  if (hidden) return emptyState("All clear", `Only ${count(hidden, "muted alert")} would be here.`);
  if (isFiltered)
    return emptyState(
      "No alert fits",
      "Try a longer time or another cause.",
      h("a", { href: href("alerts") }, "Clear the filters"),
    );
  const status = await get("status");
  if (!status.documents)
    return emptyState("No news has arrived yet", `The engine is running. ${HOW_TO_FEED}`);
  const why = status.time
    ? "A change shows only against a word's past, so alerts need some weeks of dated stories. New ones appear here by themselves."
    : "The text so far has no dates, so there is no change to see. Its words still have senses: look one up.";
  return emptyState("No alerts yet", why, h("a", { href: href("atoms") }, "Browse what has been learned"));
}

/** @param {Route["params"]} params */
async function listing(params) {
  const { word, cause, since, until, watched, muted } = params;
  const filters = { word, cause, since, until, watched };
  const [order, limit] = [params.order || "newest", Number(params.limit) || PAGE];
  const { alerts, total, hidden } = await get("alerts", { ...filters, muted, order, limit });
  if (!total) return nothingToList(Object.values(filters).some(Boolean), hidden);
  const groups = Map.groupBy(alerts, (alert) => (order === "newest" ? date(alert.time) : "Strongest first"));
  const more = () => change({ limit: limit + PAGE });
  return [
    h(
      "p",
      "tally",
      h("span", {}, count(total, "alert"), hidden > 0 && `, and ${number(hidden)} muted`),
      h("a", { href: "alerts.atom" }, "Atom feed"),
    ),
    [...groups].map(([heading, group]) =>
      h(
        "section",
        {},
        h("h2", {}, heading),
        group.map((alert) => row(alert, params)),
      ),
    ),
    total > alerts.length && h("button", { class: "more", click: more, "data-id": "more" }, "Show more"),
  ];
}

function filterBar() {
  const word = wordBox("Filter by word", (typed) => change({ word: typed }));
  word.input.name = "word";
  word.input.addEventListener("input", () => word.input.value || change({ word: "" }));
  const causes = Object.fromEntries(Object.keys(CAUSES).map((cause) => [cause, causeName(cause)]));
  return h(
    "div",
    "filters",
    h(
      "div",
      "controls",
      word.element,
      choice("cause", "Cause", { "": "Any cause", ...causes }),
      choice("order", "Order", { "": "Newest", score: "Strongest" }),
    ),
    h(
      "details",
      {},
      h("summary", {}, "More filters"),
      h(
        "div",
        "controls",
        dateBox("since", "From"),
        dateBox("until", "to"),
        tick("watched", "Watched only"),
        tick("muted", "Muted too"),
      ),
    ),
  );
}

/** @type {View} */
export function inboxView(signal, first) {
  const filters = filterBar();
  filters.querySelector("details")?.toggleAttribute(
    "open",
    ["since", "until", "watched", "muted"].some((name) => first.params[name]),
  );
  const list = panel(signal, listing, ["alert", "notes"]);
  const detail = alertDetail(signal);
  const reader = h("div", "reader", detail.element);
  const rows = () =>
    [...list.element.querySelectorAll("a[data-read]")].filter((a) => a instanceof HTMLAnchorElement);
  let place = -1; // Of the open alert, when it was last in the list.

  /** Marks the open alert. If it has just left the list, or none is open, another takes its place. */
  function select(mayMove = false) {
    const [{ subject }, all] = [currentRoute(), rows()];
    const found = all.findIndex((a) => a.dataset.id === subject);
    const heir = found < 0 && (!subject || place >= 0) && all[Math.min(Math.max(place, 0), all.length - 1)];
    if (heir && mayMove && wide.matches) return location.replace(heir.href);
    place = found;
    all.forEach((a, i) => a.setAttribute("aria-current", String(i === found)));
    if (found < 0) return;
    all[found].classList.remove("unread");
    markRead(all[found].dataset.read ?? "");
  }

  /** @param {number} step */
  function move(step) {
    const next = rows()[place + step];
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
    if (next) location.replace(next.href);
  }

  list.element.addEventListener("shown", () => {
    element.classList.toggle("is-empty", !rows().length);
    select(true);
  });
  const keys = Object.entries({ j: 1, k: -1 }).map(([key, step]) =>
    h("button", { hidden: true, "data-key": key, click: () => move(step) }),
  );
  const back = h("a", "back", "← All alerts");
  const element = h(
    "div",
    "inbox",
    h("h1", "unseen", "Alerts"),
    h("div", "tray", filters, h("div", "list", list.element)),
    h("div", "pane", back, reader),
    keys,
  );

  let [lastFilters, lastSubject] = ["", ""];
  /** @param {Route} route */
  function update({ subject, params }) {
    setTitle("Alerts");
    setControls(filters, { ...params, word: params.word && spoken(params.word) });
    element.classList.toggle("is-open", Boolean(subject));
    back.href = href("alerts", "", params);
    list.show(params);
    detail.show(subject);
    if (subject !== lastSubject) reader.parentElement?.scrollTo(0, 0);
    const nowFilters = JSON.stringify({ ...params, limit: 0 });
    const isRefiltered = lastFilters !== "" && nowFilters !== lastFilters;
    [lastFilters, lastSubject] = [nowFilters, subject];
    if (isRefiltered) place = 0;
    else select(!subject);
  }
  return { element, update };
}
