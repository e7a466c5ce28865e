// The frame: which page is shown, the search box, the keys and the theme.
import { atomsView } from "./atoms.js";
import { fill, h, part } from "./dom.js";
import { healthView } from "./health.js";
import { inboxView } from "./inbox.js";
import { follow, news } from "./live.js";
import { emptyState } from "./panel.js";
import { currentRoute, href, setTitle } from "./route.js";
import { tagView } from "./tag.js";
import { watchlistView } from "./watchlist.js";
import { wordView } from "./word.js";
import { wordBox } from "./word_box.js";

const VIEWS = new Map(
  Object.entries({
    alerts: inboxView,
    word: wordView,
    watchlist: watchlistView,
    atoms: atomsView,
    tag: tagView,
    health: healthView,
  }),
);

/** @type {View} */
const missingView = () => ({
  element: emptyState(
    "There is no such page",
    "The link may be cut short.",
    h("a", { href: href("alerts") }, "Go to the alerts"),
  ),
  update: () => setTitle("No such page"),
});

/** @type {{key: string, leave: AbortController, view: ReturnType<View>} | undefined} */
let shown;

/** A view lasts while its page and subject do. The inbox outlasts its subject, the alert that is open. */
function navigate() {
  const route = currentRoute();
  const key = route.page === "alerts" ? route.page : href(route.page, route.subject);
  if (shown?.key !== key) {
    shown?.leave.abort();
    const leave = new AbortController();
    shown = { key, leave, view: (VIEWS.get(route.page) ?? missingView)(leave.signal, route) };
    fill(part("main"), shown.view.element);
    scrollTo(0, 0);
  }
  for (const link of part("nav").querySelectorAll("a"))
    link.ariaCurrent = link.hash === href(route.page) ? "page" : null;
  if (route.page === "alerts") part("nav a").classList.remove("has-news");
  shown.view.update(route);
}

function setUpSearch() {
  const { element, input } = wordBox("Look up a word", (word) => {
    if (!word) return;
    location.hash = href("word", word);
    input.value = "";
    input.blur();
  });
  input.dataset.key = "/";
  fill(part("#search"), element, h("kbd", { "aria-hidden": "true" }, "/"));
}

/** A key stands for the element that names it in `data-key`. @param {KeyboardEvent} event */
function pressKey(event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (target instanceof HTMLElement && target.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  // What is being replaced belongs to the alert or word that was just left.
  if (
    !(control instanceof HTMLElement) ||
    control.closest("[aria-busy]") ||
    part("#help").hasAttribute("open")
  )
    return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.focus();
  else control.click();
}

/** @param {MouseEvent} event */
function closeMenu(event) {
  const menu = document.querySelector(".menu[open]");
  if (menu && !event.composedPath().includes(menu)) menu.removeAttribute("open");
}

function setUpTheme() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  part("#theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = next === system ? "" : next;
    localStorage.setItem("theme", root.dataset.theme);
  });
}

function setUpHelp() {
  const help = /** @type {HTMLDialogElement} */ (part("#help"));
  part("#keys").addEventListener("click", () => help.showModal());
  part("#help-close").addEventListener("click", () => help.close());
}

setUpTheme();
setUpSearch();
setUpHelp();
addEventListener("keydown", pressKey);
addEventListener("hashchange", navigate);
addEventListener("click", closeMenu);
news.addEventListener("alert", () => part("nav a").classList.toggle("has-news", shown?.key !== "alerts"));
navigate();
follow((isLive) =>
  fill(part("#link"), h("span", isLive ? "state ok" : "state failing", isLive ? "Live" : "Offline")),
);
