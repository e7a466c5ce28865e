// Which stories a word's page is about: dates, sources and groups.
import { peek } from "./answers.js";
import { dateBox, filterChip, options, tick } from "./controls.js";
import { h } from "./dom.js";
import { span } from "./format.js";
import { change } from "./route.js";

/** @param {Route} route @returns {Filters} */
export function filtersOf({ params: { since, until, originals }, lists: { source = [], group = [] } }) {
  return { since, until, source, group, originals: Boolean(originals) };
}

/** In words, for a caption or a file's name. Empty for all stories. @param {Partial<Filters>} filters */
export function describe({ since, until, source = [], group = [], originals }) {
  const outlets = [...group.map((name) => `group ${name}`), ...source].join(", ");
  return [span({ since, until }), outlets, originals && "without repeats"].filter(Boolean).join("; ");
}

/** @param {Filters} filters */
function outletChoice(filters) {
  /** @param {"source" | "group"} kind @param {string} label @param {{name: string | null}[]} known */
  function part(kind, label, known = []) {
    const names = known.flatMap(({ name }) => name ?? []).filter((name) => !filters[kind].includes(name));
    const choices = names
      .sort(Intl.Collator().compare)
      .map((name) => /** @type {[string, string]} */ ([`${kind} ${name}`, name]));
    return names.length > 0 && h("optgroup", { label }, options(choices, ""));
  }
  /** @param {{target: HTMLSelectElement}} event */
  function add({ target }) {
    const kind = target.value.startsWith("group") ? "group" : "source";
    change({ [kind]: [...filters[kind], target.value.slice(kind.length + 1)] });
    target.value = "";
  }
  return h(
    "select",
    { "aria-label": "Add a source or group", class: "outlets", change: add },
    h(
      "option",
      { value: "" },
      filters.source.length + filters.group.length ? "Add a source…" : "All sources",
    ),
    part("group", "Groups", peek("groups")?.groups),
    part("source", "Sources", peek("sources")?.sources),
  );
}

/** @param {Filters} filters @param {{dates: boolean, outlets: boolean}} offered */
export function filterBar(filters, { dates, outlets }) {
  const chips = (/** @type {"source" | "group"} */ kind, /** @type {string} */ prefix) =>
    filters[kind].map((name) =>
      filterChip(prefix + name, { [kind]: filters[kind].filter((other) => other !== name) }),
    );
  return h(
    "div",
    { class: "controls filter-bar", role: "group", "aria-label": "Filters" },
    dates && [dateBox("since"), dateBox("until")],
    outlets && [chips("group", "Group: "), chips("source", ""), outletChoice(filters)],
    tick("originals"),
  );
}
