// The sources that the news comes from: put them in groups, compare two groups, or forget one.
import { ask, peek } from "./answers.js";
import { action, checkbox, form, textBox } from "./controls.js";
import { h, pageState, redraw } from "./dom.js";
import { csvButton, fields } from "./download.js";
import { forget, importGroups, removeGroup, setGroup } from "./edits.js";
import { count, date, number, stories } from "./format.js";
import { card, cardFoot, dialog, headline, muted, noModelState, panel, table } from "./panel.js";
import { go, href, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";

const ROWS_MAX = 300;
const QUIET = { class: "quiet" };

/** @typedef {{name: string, isNew: boolean, members: Set<string>, search: string}} Draft */

const state = pageState(() => ({
  search: "",
  /** The group being edited. @type {Draft | undefined} */
  draft: undefined,
  /** The source that the user has asked to forget. */
  doomed: "",
}));

/** @param {Group} [group] */
function startEditing(group) {
  state.draft = { name: group?.name ?? "", isNew: !group, members: new Set(group?.sources), search: "" };
}

/** @param {string} name @param {string} search */
const matches = (name, search) => name.toLowerCase().includes(search.trim().toLowerCase());

/** @param {Draft} draft */
function groupEditor(draft) {
  const close = () => (state.draft = undefined);
  const [groups, sources] = [peek("groups")?.groups ?? [], peek("sources")?.sources ?? []];
  const stored = groups.find((group) => group.name.toLowerCase() === draft.name.trim().toLowerCase());
  const isTaken = draft.isNew && Boolean(stored);
  const names = [
    ...new Set([
      ...(draft.isNew ? [] : (stored?.sources ?? [])),
      ...sources.flatMap(({ name }) => name ?? []),
    ]),
  ];
  async function save() {
    close();
    if (!(await setGroup(draft.name.trim(), [...draft.members]))) state.draft = draft;
    redraw();
  }
  const member = (/** @type {string} */ name) =>
    h(
      "label",
      { key: name },
      checkbox(draft.members.has(name), (isOn) =>
        isOn ? draft.members.add(name) : draft.members.delete(name),
      ),
      name,
    );
  const created = (/** @type {HTMLElement} */ box) => box.focus();
  return dialog(
    "Group",
    close,
    h("h2", {}, draft.isNew ? "A new group" : `The group “${draft.name}”`),
    form(
      "group-editor",
      save,
      h(
        "div",
        "controls",
        draft.isNew && textBox(draft, "name", "Name", { required: true, autofocus: true, created }),
        textBox(draft, "search", "Find a source"),
      ),
      isTaken && h("p", "notice problem", "There is a group of that name already."),
      h("div", "members", names.filter((name) => matches(name, draft.search)).map(member)),
      h(
        "div",
        "controls",
        h("button", { class: "primary", disabled: isTaken || !draft.members.size }, "Save"),
        h("span", "muted", `${count(draft.members.size, "source")} ticked`),
      ),
    ),
  );
}

/** @param {string} source */
function forgetDialog(source) {
  const close = () => (state.doomed = "");
  const total = peek("sources")?.sources.find(({ name }) => name === source)?.stories ?? 0;
  return dialog(
    "Forget a source",
    close,
    h("h2", {}, `Forget “${source}”?`),
    h(
      "p",
      {},
      `Its ${stories(total)} will be deleted, and everything is learned again without them. This cannot be undone.`,
    ),
    h(
      "div",
      "controls",
      action("Cancel", close, { autofocus: true }),
      action(`Delete ${stories(total)}`, () => (close(), forget(source)), { class: "danger" }),
    ),
  );
}

/** Spreadsheets save text as UTF-8, as UTF-16 with a mark, or in Windows' own code. @param {File} file */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[(bytes[0] << 8) | bytes[1]];
  const text = new TextDecoder(marked).decode(bytes);
  return marked || !text.includes("\ufffd") ? text : new TextDecoder("windows-1252").decode(bytes);
}

function importButton() {
  /** @param {{target: HTMLInputElement}} event */
  async function change({ target }) {
    const file = target.files?.[0];
    if (file) importGroups(await textOf(file));
    target.value = "";
  }
  return h(
    "label",
    "button",
    "Read a file…",
    h("input", { type: "file", class: "unseen", accept: ".csv,.tsv,.txt", change }),
  );
}

function groupTable() {
  const { groups } = ask("groups");
  if (!groups.length)
    return muted("There is no group yet. Make one, or read a CSV file whose lines are: source, group.");
  const compare = (/** @type {string} */ word) =>
    word && go(href("word", word, { tab: "compare", by: "groups" }));
  const rows = () =>
    groups.flatMap(({ name, sources }) => sources.map((source) => ({ source, group: name })));
  return [
    table(groups, ({ name }) => name, [
      [
        "Group",
        ({ name, sources }) => [h("b", {}, name), h("small", "unbroken", count(sources.length, "source"))],
      ],
      [
        "Sources",
        ({ sources, missing }) => [
          h("span", "clamped", sources.join(", ")),
          missing.length > 0 && h("small", {}, `No stories from ${missing.join(", ")}`),
        ],
      ],
      [
        "",
        (group) => [
          action("Edit", () => startEditing(group), QUIET),
          action("Remove", () => removeGroup(group.name), QUIET),
        ],
        "actions",
      ],
    ]),
    h(
      "footer",
      "card-foot",
      groups.length > 1 ? wordBox("Compare two on a word", compare) : h("span"),
      csvButton("groups of sources", rows),
    ),
  ];
}

function sourceTable() {
  const all = ask("sources").sources;
  if (!all.length) return noModelState() ?? muted("No story names its source.");
  const found = all.filter(({ name }) => matches(name ?? "", state.search));
  const rows = () =>
    found.map((source) => ({
      ...fields(source, "name", "stories", "tokens", "first", "last"),
      groups: source.groups.join("; "),
    }));
  return [
    table(found.slice(0, ROWS_MAX), ({ name }) => name ?? "", [
      ["Source", ({ name, groups }) => [name ?? "No source", h("small", {}, groups.join(", "))]],
      ["Stories", (source) => number(source.stories), "figure"],
      ["Tokens", (source) => number(source.tokens), "figure optional"],
      ["First", (source) => date(source.first), "figure optional"],
      ["Last", (source) => date(source.last), "figure"],
      ["", ({ name }) => name && action("Forget…", () => (state.doomed = name), QUIET), "actions"],
    ]),
    cardFoot(
      `${found.length > ROWS_MAX ? `The ${ROWS_MAX} largest of ` : ""}${count(found.length, "source")}.`,
      csvButton(`sources ${state.search}`, rows),
    ),
  ];
}

/** @type {Page} */
export function sourcesPage() {
  setTitle("Sources");
  return h(
    "div",
    "page medium",
    headline("Sources", "A group of sources can filter any word's page, or be compared with another."),
    card(
      "Groups",
      [importButton(), action("New group", () => startEditing(), { class: "primary" })],
      panel(groupTable),
    ),
    card("All sources", textBox(state, "search", "Find a source"), panel(sourceTable)),
    state.draft && groupEditor(state.draft),
    state.doomed && forgetDialog(state.doomed),
  );
}
