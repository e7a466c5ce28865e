// Controls that each stand for one parameter of the address.
import { h } from "./dom.js";
import { change } from "./route.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** @param {{target: Control}} event */
function report({ target }) {
  change({ [target.name]: isTick(target) ? target.checked : target.value.trim() });
}

/** @param {Control} control @returns {control is HTMLInputElement & {type: "checkbox"}} */
const isTick = (control) => control.type === "checkbox";

/** @param {string} name @param {string} label @param {Record<string, string>} options By value. */
export function choice(name, label, options) {
  const items = Object.entries(options).map(([value, text]) => h("option", { value }, text));
  return h("select", { name, "aria-label": label, change: report }, items);
}

/** It takes a year, a month or a day, which a browser's own date box cannot. @param {string} name @param {string} label */
export function dateBox(name, label) {
  const title = "A year, a month or a day: 2020, 2020-05 or 2020-05-10";
  return h(
    "label",
    {},
    label,
    h("input", { name, title, class: "date", placeholder: "YYYY-MM", autocomplete: "off", change: report }),
  );
}

/** @param {string} name @param {string} label */
export const tick = (name, label) =>
  h("label", {}, h("input", { name, type: "checkbox", change: report }), label);

/** Sets the controls in an element from the address. @param {HTMLElement} element @param {Route["params"]} params */
export function setControls(element, params) {
  for (const control of /** @type {NodeListOf<Control>} */ (element.querySelectorAll("[name]")))
    if (isTick(control)) control.checked = Boolean(params[control.name]);
    else control.value = params[control.name] ?? "";
}
