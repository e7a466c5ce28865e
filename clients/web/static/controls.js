// Buttons, boxes and menus. Those with a name stand for that parameter of the address.
import { h } from "./dom.js";
import { LABELS, number } from "./format.js";
import { change, currentRoute, hrefWith } from "./route.js";

/** @typedef {{target: HTMLInputElement}} Input */
/** @typedef {(changes: Params) => void} Report */

/**
 * A button that changes something. The second click of a double click is ignored, since another item's button may
 * have moved under the pointer.
 * @param {Child} label @param {() => unknown} run @param {Attributes} [attributes]
 */
export function action(label, run, attributes = {}) {
  const click = (/** @type {MouseEvent} */ event) => event.detail > 1 || run();
  return h("button", { type: "button", ...attributes, click }, label);
}

/** A key that has no button on screen. @param {string} key @param {() => unknown} click */
export const shortcut = (key, click) =>
  h("button", { hidden: true, "data-key": key, "data-repeats": true, click });

/** A form that never leaves the page. @param {string} name Its class. @param {() => unknown} run @param {Child[]} children */
export function form(name, run, ...children) {
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    run();
  };
  return h("form", { class: name, submit }, children);
}

/** @param {string} label @param {Child[]} items */
export function menu(label, ...items) {
  /** @param {{currentTarget: HTMLElement}} event */
  const click = ({ currentTarget }) => {
    currentTarget.parentElement?.removeAttribute("open");
    currentTarget.parentElement?.querySelector("summary")?.focus();
  };
  return h("details", "menu", h("summary", {}, label), h("div", { click }, items));
}

/** @param {[string, string][]} choices Each one's value and text. @param {string} chosen */
export const options = (choices, chosen) =>
  choices.map(([value, text]) => h("option", { key: value, value, selected: value === chosen }, text));

/** @param {string} name @param {[string, string][]} choices @param {{usual?: string, report?: Report}} [settings] */
export function choice(name, choices, { usual = "", report = change } = {}) {
  const select = h(
    "select",
    { name, change: (/** @type {Input} */ { target }) => report({ [name]: target.value }) },
    options(choices, currentRoute().params[name] ?? usual),
  );
  return h("label", {}, LABELS[name], select);
}

/**
 * It takes a year, a month or a day, which a browser's own date box cannot.
 * @param {string} name @param {{usual?: string, report?: Report}} [settings]
 */
export function dateBox(name, { usual = "YYYY-MM", report = change } = {}) {
  const input = h("input", {
    name,
    class: "date",
    value: currentRoute().params[name] ?? "",
    title: "A year, a month or a day: 2020, 2020-05 or 2020-05-10",
    placeholder: usual,
    autocomplete: "off",
    change: (/** @type {Input} */ { target }) => report({ [name]: target.value.trim() }),
  });
  return h("label", {}, LABELS[name], input);
}

/** @param {boolean} checked @param {(isOn: boolean) => unknown} set @param {Attributes} [attributes] */
export const checkbox = (checked, set, attributes) =>
  h("input", {
    ...attributes,
    type: "checkbox",
    checked,
    change: (/** @type {Input} */ e) => set(e.target.checked),
  });

/** @param {string} name @param {{report?: Report}} [settings] */
export function tick(name, { report = change } = {}) {
  const box = checkbox(Boolean(currentRoute().params[name]), (isOn) => report({ [name]: isOn }), { name });
  return h("label", {}, box, LABELS[name]);
}

/** A box whose text is a field of some state.
 * @template {string} Field @param {Record<Field, string>} state @param {Field} field @param {string} label
 * @param {Attributes} [attributes] */
export function textBox(state, field, label, attributes) {
  const input = (/** @type {Input} */ { target }) => (state[field] = target.value);
  return h("input", {
    value: state[field],
    input,
    placeholder: label,
    "aria-label": label,
    dir: "auto",
    ...attributes,
  });
}

/** A filter in force, which a click removes. @param {string} text @param {Params} without */
export const filterChip = (text, without) =>
  h("a", { class: "filter", key: text, href: hrefWith(without), "aria-label": `Remove ${text}` }, text, " ✕");

/** @param {string} label @param {[string, string, boolean][]} items Each one's text and address, and whether it is open. */
export function tabs(label, items) {
  const links = items.map(([text, href, isOpen]) => h("a", { href, "aria-current": isOpen && "page" }, text));
  return h("nav", { class: "tabs", "aria-label": label }, links);
}

/** @param {{offset: number, next: number | null, total: number}} page @param {number} size */
export function pager({ offset, next, total }, size) {
  if (!offset && next === null) return null;
  const link = (/** @type {string} */ text, /** @type {number} */ to) =>
    h("a", { class: "button", href: hrefWith({ offset: to || "" }), click: () => scrollTo(0, 0) }, text);
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages of the list" },
    offset > 0 && link("← Previous", Math.max(0, offset - size)),
    h(
      "span",
      "muted",
      `${number(Math.min(offset + 1, total))} to ${number(next ?? total)} of ${number(total)}`,
    ),
    next !== null && link("Next →", next),
  );
}
