// Builds nodes. Strings only ever become text nodes or attribute values, so no article can add markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child} child @returns {(Node | string)[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === false || child === null || child === undefined) return [];
  return [child instanceof Node ? child : String(child)];
}

/** Replaces an element's contents. @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
}

/**
 * A function is a listener for the event of that name, and "--name" is a CSS variable.
 * @param {HTMLElement | SVGElement} element @param {Attributes} attributes
 */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string | Attributes} [attributes] A string is the class. @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  assign(element, typeof attributes === "string" ? { class: attributes } : attributes);
  fill(element, children);
  return element;
}

const SVG = "http://www.w3.org/2000/svg";

/**
 * A drawing that stretches to its box. Its coordinates run from 0 to 100, with y pointing down.
 * @param {Record<string, string>} paths Each path's class, and its data.
 */
export function drawing(paths) {
  const svg = document.createElementNS(SVG, "svg");
  assign(svg, { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });
  for (const [name, d] of Object.entries(paths))
    assign(svg.appendChild(document.createElementNS(SVG, "path")), { class: name, d });
  return svg;
}

/** An element of index.html. @param {string} selector */
export function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** A form that never leaves the page. @param {string} name Its class. @param {() => unknown} submit @param {Child[]} children */
export function form(name, submit, ...children) {
  const element = h("form", name, children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** @param {Child[]} items @param {string} separator */
export function joined(items, separator = " · ") {
  return items.filter(Boolean).map((item, i) => [i > 0 && separator, item]);
}
