// The frame: which page is shown, the state of the engine, the keys and the theme.
import { drawAndFetch, engine, heartbeat, isCurrent } from "./answers.js";
import { atomsPage } from "./atoms.js";
import { storyDialog } from "./citation.js";
import { drawWith, focusSoon, h, pageState, patch, redraw, resetPageStates } from "./dom.js";
import { isSaving, toast } from "./edits.js";
import { number, sentence, stories } from "./format.js";
import { healthPage } from "./health.js";
import { inboxPage } from "./inbox.js";
import { dialog, emptyState, withCode } from "./panel.js";
import { currentRoute, go, href, linesHref, setTitle } from "./route.js";
import { sourcesPage } from "./sources.js";
import { tagPage } from "./tag.js";
import { trendsPage } from "./trends.js";
import { watchlistPage } from "./watchlist.js";
import { wordPage } from "./word.js";
import { wordBox } from "./word_box.js";
import { shareBar, termsOf } from "./words.js";

/** Those with a title are in the top bar. @type {Map<string, {title?: string, draw: Page}>} */
const PAGES = new Map([
  ["trends", { title: "New", draw: trendsPage }],
  ["alerts", { title: "Alerts", draw: inboxPage }],
  ["watchlist", { title: "Watchlist", draw: watchlistPage }],
  ["sources", { title: "Sources", draw: sourcesPage }],
  ["tag", { title: "Tag", draw: tagPage }],
  ["atoms", { title: "Atoms", draw: atomsPage }],
  ["health", { title: "Health", draw: healthPage }],
  ["word", { draw: wordPage }],
]);

const BACKLOG_MIN = 1000; // Fewer are learned before a banner could be read.
const KEYS = [
  ["/", "Look up a word or phrase"],
  ["1 … 7", "Go to a page"],
  ["j k", "Next and previous trend or alert"],
  ["y x", "Keep or dismiss the trend"],
  ["[ ]", "Trends of the month before or after"],
  ["o", "Open its word"],
  ["w", "Watch the word, or stop"],
  ["m", "Mute the alert"],
  ["u", "Undo"],
  ["← → ↑ ↓ Enter", "In a chart: choose a point, and read its sentences"],
  ["t", "Light or dark"],
];

const frame = pageState(() => ({ showsKeys: false }));
let pageKey = "";
/** How many alerts there were when the inbox was last open. @type {number | undefined} */
let alertsSeen;

/** @type {Page} */
function missingPage() {
  setTitle("No such page");
  return emptyState(
    "There is no such page",
    "The link may be cut short.",
    h("a", { href: href("trends") }, "See what is new"),
  );
}

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next;
  localStorage.setItem("theme", root.dataset.theme);
}

/** Several words, with commas between them, are charted together. A sense's id leads to its uses. @param {string} typed */
function lookUp(typed) {
  const [word, ...others] = termsOf(typed);
  if (!word) return;
  const [, owner] = word.match(/^(.+)#\w+$/) ?? [];
  go(owner ? linesHref(owner, { sense: word }) : href("word", word, { with: others }));
  focusSoon("main");
}

/** @param {string} page @param {boolean} isBusy */
function topBar(page, isBusy) {
  const { status, failure } = engine;
  if (page === "alerts" || alertsSeen === undefined) alertsSeen = status?.alerts;
  const flags = {
    alerts: status?.alerts !== alertsSeen && "has-news",
    health: Boolean(status?.troubles.length) && "has-trouble",
  };
  const links = [...PAGES].map(
    ([name, { title }], i) =>
      title &&
      h(
        "a",
        {
          href: href(name),
          "data-key": i + 1,
          "aria-current": name === page && "page",
          class: Reflect.get(flags, name),
        },
        title,
      ),
  );
  const [kind, state] = failure ? ["failing", "No answer"] : isBusy ? ["", "Updating"] : ["ok", "Live"];
  return h(
    "header",
    "top",
    h(
      "a",
      { class: "brand", href: href("trends") },
      h("img", { src: "icon.svg", alt: "", width: 24, height: 24 }),
      "Sensewire",
    ),
    h("nav", { "aria-label": "Pages" }, links),
    h(
      "div",
      { id: "search", role: "search" },
      wordBox("Look up a word or phrase", lookUp, { "data-key": "/" }),
      h("kbd", { "aria-hidden": "true" }, "/"),
    ),
    h(
      "div",
      "tools",
      h("span", { id: "link", class: `state ${kind}` }, failure?.status === 401 ? "Signed out" : state),
      h(
        "button",
        {
          class: "quiet",
          "data-key": "t",
          "aria-label": "Switch between light and dark",
          click: switchTheme,
        },
        "◐",
      ),
      h(
        "button",
        {
          id: "keys",
          class: "quiet",
          "data-key": "?",
          "aria-label": "Show the keys",
          click: () => (frame.showsKeys = true),
        },
        "?",
      ),
    ),
  );
}

/** What every page must say: that its figures are old, or partial, or that the engine is in trouble. @param {string} page */
function banner(page) {
  const { status, failure, samples } = engine;
  const problem = (/** @type {Child[]} */ ...content) =>
    h("p", { class: "banner problem", role: "alert" }, content);
  if (failure) {
    const last = new Date(performance.timeOrigin + (samples.at(-1)?.ms ?? 0)).toLocaleTimeString();
    const advice =
      failure.status === 401 ? "You are signed out. Reload the page to sign in." : sentence(failure.message);
    return problem(withCode(advice), status && ` What you see is from ${last}.`);
  }
  if (status?.replaying) {
    const { replay_documents: total, pending_documents: left } = status;
    const words = `Learning ${stories(total)} again in date order, with ${number(left)} to go.`;
    return h("div", "banner", words, shareBar({ share: Math.max(0, 1 - left / (total || 1)) }));
  }
  const trouble = page !== "health" && status?.ready === false && status.troubles[0];
  if (trouble)
    return problem(withCode(sentence(trouble.message)), " ", h("a", { href: href("health") }, "Health"));
  const waiting = status?.pending_documents ?? 0;
  return (
    waiting >= BACKLOG_MIN &&
    h("p", "banner", `${stories(waiting)} are still to be learned, so senses and trends may change.`)
  );
}

function keysDialog() {
  const rows = KEYS.map(([keys, meaning]) => [
    h(
      "dt",
      {},
      keys.split(" ").map((key) => [h("kbd", {}, key), " "]),
    ),
    h("dd", {}, meaning),
  ]);
  return dialog("Keys", () => (frame.showsKeys = false), h("h2", {}, "Keys"), h("dl", {}, rows));
}

/** A page's state lasts while its subject does. The inbox outlasts its subject, the alert that is open. */
function draw() {
  const route = currentRoute();
  const key = route.page === "alerts" ? route.page : href(route.page, route.subject);
  if (key !== pageKey) resetPageStates();
  pageKey = key;
  const page = engine.status && (PAGES.get(route.page)?.draw ?? missingPage)(route);
  const story = engine.status && storyDialog(route);
  const isBusy = !engine.failure && (!engine.status || !isCurrent() || isSaving());
  patch(/** @type {Element} */ (document.getElementById("app")), [
    topBar(route.page, isBusy),
    banner(route.page),
    h("main", { tabindex: -1 }, h("div", { key }, page)),
    story,
    frame.showsKeys && keysDialog(),
    toast(),
  ]);
}

let viewKey = "";

/** A new view starts at its top. Going back, the browser restores the place. */
function navigate() {
  const { page, subject, params } = currentRoute();
  const key = href(page, subject, { tab: params.tab });
  redraw();
  if (key !== viewKey && !history.state) scrollTo(0, 0);
  viewKey = key;
  history.replaceState({ wasShown: true }, "");
}

/** A key stands for the element that names it in `data-key`. @param {KeyboardEvent} event */
function pressKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (key === "Escape") closeMenus(event);
  if (document.querySelector("dialog[open]")) return;
  if (target instanceof HTMLElement && target.matches("input:not([type=checkbox]), textarea, select")) {
    if (key === "Escape") target.blur();
    return;
  }
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  // What is being replaced belongs to the alert or word that was just left.
  if (!(control instanceof HTMLElement) || control.closest("[aria-busy]")) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.focus();
  else if (!event.repeat || "repeats" in control.dataset) control.click();
}

/** @param {Event} event */
function closeMenus(event) {
  for (const menu of document.querySelectorAll(".menu[open]"))
    if (event.type !== "click" || !event.composedPath().includes(menu)) menu.removeAttribute("open");
}

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
drawWith(() => drawAndFetch(draw));
addEventListener("keydown", pressKey);
addEventListener("click", closeMenus);
addEventListener("popstate", navigate);
addEventListener("resize", redraw);
document.addEventListener("visibilitychange", heartbeat);
navigate();
heartbeat();
