// A small virtual DOM. Each page is a function from its address and the engine's answers to a tree of `h()`,
// and `patch` changes only what differs, so a redraw leaves scrolling, selections, focus and typing alone.
// Strings only ever become text nodes or attribute values, so no article can add markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/** @type {WeakMap<Element, Attributes>} */
const attributesOf = new WeakMap();
/** @type {WeakMap<Element, Map<string, ChildNode>>} */
const childrenOf = new WeakMap();

/**
 * Among the attributes, a function listens for the event of that name, and "--name" is a CSS variable. `key`
 * tells the items of a list apart, `created` is called with the new element, and `frozen` keeps the children
 * that it has.
 * @param {string} tag @param {string | Attributes} [attributes] A string is the class. @param {Child[]} children
 * @returns {Tree}
 */
export function h(tag, attributes = {}, ...children) {
  return { tag, attributes: typeof attributes === "string" ? { class: attributes } : attributes, children };
}

/** @param {Child[]} items @param {string} separator @returns {Child} */
export function joined(items, separator = " · ") {
  return items.filter(Boolean).map((item, i) => [i > 0 && separator, item]);
}

let draw = () => {};
let isDue = false;

/** @param {() => void} drawing */
export function drawWith(drawing) {
  draw = drawing;
}

/** It follows every event that a tree listens for, so a listener need only change the state. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** @param {Event} event */
function dispatch(event) {
  const listener = attributesOf.get(/** @type {Element} */ (event.currentTarget))?.[event.type];
  if (typeof listener === "function") listener(event);
  redraw();
}

/** @param {HTMLElement | SVGElement} element @param {string} name @param {Attributes[string]} value */
function assign(element, name, value) {
  const isAbsent = value === false || value === null || value === undefined;
  if (typeof value === "function") element.addEventListener(name, dispatch);
  else if (PROPERTIES.has(name)) Reflect.set(element, name, value ?? "");
  else if (name.startsWith("--")) element.style.setProperty(name, isAbsent ? null : String(value));
  else if (isAbsent) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : String(value));
}

/** A child with no key is known by its place, which counts those that are left out.
 * @param {Child} child @param {string} place @param {Map<string, Tree | string>} found */
function flatten(child, place = "", found = new Map()) {
  if (Array.isArray(child)) child.forEach((item, i) => flatten(item, `${place}.${i}`, found));
  else if (child && typeof child === "object") {
    const key = `${child.tag} ${child.attributes.key ?? place}`;
    found.set(found.has(key) ? key + place : key, child);
  } else if (child || child === 0) found.set(place, String(child));
  return found;
}

/** @param {HTMLElement | SVGElement} element @param {Tree} tree */
function update(element, tree) {
  const { created, frozen, ...attributes } = tree.attributes;
  delete attributes.key;
  const old = attributesOf.get(element);
  attributesOf.set(element, attributes);
  for (const name in { ...old, ...attributes })
    if (attributes[name] !== old?.[name]) assign(element, name, attributes[name]);
  if (!frozen) patch(element, tree.children);
  if (!old && typeof created === "function") queueMicrotask(() => created(element));
}

/** @param {Element} parent @param {Tree | string} child */
function create(parent, child) {
  if (typeof child === "string") return new Text();
  return document.createElementNS(child.tag === "svg" ? SVG : parent.namespaceURI, child.tag);
}

/** Makes an element's children those of the tree. @param {Element} parent @param {Child} content */
export function patch(parent, content) {
  const wanted = flatten(content);
  const nodes = childrenOf.get(parent) ?? new Map();
  childrenOf.set(parent, nodes);
  for (const [key, node] of nodes) if (!wanted.has(key) && nodes.delete(key)) node.remove();
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = nodes.get(key) ?? create(parent, child);
    nodes.set(key, node);
    if (typeof child !== "string") update(node, child);
    else if (node.data !== child) node.data = child;
    // Moving a node would take the focus from it, so the others move around it.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @type {(() => void)[]} */
const resets = [];

/** What a page remembers besides its address, until it is left. @template {object} State @param {() => State} initial */
export function pageState(initial) {
  const state = initial();
  resets.push(() => Object.assign(state, initial()));
  return state;
}

export const resetPageStates = () => resets.forEach((reset) => reset());

/** Moves the focus, once the redraw that is due has been made. @param {string} selector */
export function focusSoon(selector) {
  redraw();
  queueMicrotask(() => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus());
}
