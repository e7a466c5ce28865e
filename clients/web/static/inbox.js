// The alert inbox: a list that keeps itself up to date, beside the alert that is open.
import { alertDetail } from "./alert.js";
import { get } from "./api.js";
import { choice, dateBox, setControls, tick } from "./controls.js";
import { h } from "./dom.js";
import { CAUSES, causeName, count, date, number, percent, spoken, spokenList } from "./format.js";
import { news } from "./live.js";
import { emptyState, noModelState, panel } from "./panel.js";
import { change, currentRoute, href, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";

const PAGE = 100;
const FOLDED_FILTERS = ["since", "until", "watched", "muted"];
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
  const [lead, ...rest] = alert.words;
  const key = `${alert.seq}@${alert.time.slice(0, 10)}`;
  const classes = ["row", !read.has(key) && "unread", alert.muted && "is-muted"].filter(Boolean).join(" ");
  return h(
    "a",
    { class: classes, href: href("alerts", alert.seq, params), "data-id": alert.seq, "data-read": key },
    h(
      "b",
      {},
      alert.watched && h("span", { class: "star", title: "Watched" }, "★ "),
      spoken(lead),
      rest.length > 0 && h("span", "rest", `, ${spokenList(rest)}`),
    ),
    h(
      "span",
      { class: "size", title: "Share of its stories, before and after" },
      `${percent(alert.share_before)} → ${percent(alert.share_after)}`,
    ),
    h(
      "span",
      "cues",
      params.order === "score" && `${date(alert.time)} · `,
      spokenList([...(alert.phrase ? [alert.phrase] : []), ...alert.cues]),
    ),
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
  if (!status.vocabulary) return noModelState(status);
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

/** Keeps track of which row of a list is the open alert. @param {HTMLElement} list */
function selection(list) {
  const rows = () => [...list.querySelectorAll("a")].filter((a) => a.dataset.read);
  let place = -1;
  let revealed = "";

  /** @param {number} [heir] The row to open if the open alert is not listed. */
  function mark(heir) {
    const [{ subject }, all] = [currentRoute(), rows()];
    place = all.findIndex((a) => a.dataset.id === subject);
    all.forEach((a, i) => a.setAttribute("aria-current", String(i === place)));
    const open = all[place];
    if (!open) {
      const next = wide.matches && heir !== undefined && all[Math.min(heir, all.length - 1)];
      if (next) location.replace(next.href);
      return;
    }
    open.classList.remove("unread");
    markRead(open.dataset.read ?? "");
    if (revealed !== subject) open.scrollIntoView({ block: "nearest" });
    revealed = subject;
  }

  /** @param {number} step */
  function move(step) {
    const next = rows()[place + step];
    if (!next) return;
    place += step;
    next.focus({ preventScroll: true });
    location.replace(next.href);
  }
  return { mark, move, place: () => place };
}

/** @type {View} */
export function inboxView(signal) {
  const filters = filterBar();
  const list = panel(signal, listing, ["alert", "snapshot", "notes"]);
  const chosen = selection(list.element);
  const detail = alertDetail(signal);
  const back = h("a", "back", "← All alerts");
  const pane = h("div", "pane", back, h("div", "reader", detail.element));
  const keys = Object.entries({ j: 1, k: -1 }).map(([key, step]) =>
    h("button", { hidden: true, "data-key": key, click: () => chosen.move(step) }),
  );
  const element = h(
    "div",
    "inbox",
    h("h1", "unseen", "Alerts"),
    h("div", "tray", filters, h("div", "list", list.element)),
    pane,
    keys,
  );

  // Only the user's own mute or filter takes the open alert away. News never does.
  /** @type {number | undefined} */
  let heir;
  news.addEventListener("notes", () => (heir = chosen.place() < 0 ? undefined : chosen.place()), { signal });
  list.element.addEventListener("shown", () => {
    element.classList.toggle("is-empty", !list.element.querySelector(".row"));
    chosen.mark(currentRoute().subject ? heir : 0);
    heir = undefined;
  });

  /** @type {Route | undefined} */
  let last;
  /** @param {Route} route */
  function update(route) {
    const { subject, params } = route;
    setTitle("Alerts");
    setControls(filters, { ...params, word: params.word && spoken(params.word) });
    if (FOLDED_FILTERS.some((name) => params[name]))
      filters.querySelector("details")?.setAttribute("open", "");
    element.classList.toggle("is-open", Boolean(subject));
    back.href = href("alerts", "", params);
    list.show(params);
    detail.show(subject);
    if (subject !== last?.subject) pane.scrollTo(0, 0);
    else if (params.limit === last.params.limit) heir = 0;
    if (!list.element.hasAttribute("aria-busy")) chosen.mark(subject ? undefined : 0);
    last = route;
  }
  return { element, update };
}
