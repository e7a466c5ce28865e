// A text box that completes words from the vocabulary.
import { peek } from "./answers.js";
import { h } from "./dom.js";
import { spoken } from "./format.js";

const COMPLETIONS = 8;

/** Only the box with the focus offers any. */
let typing = { label: "", prefix: "", active: -1 };

const close = () => (typing = { label: "", prefix: "", active: -1 });

/**
 * @param {string} label @param {(word: string) => unknown} choose Gets the option picked, or what was typed.
 * @param {Attributes} [attributes] Without a `value`, the box is emptied after each choice.
 */
export function wordBox(label, choose, attributes = {}) {
  const id = label.replace(/\W+/g, "-");
  const { prefix, active } = typing;
  const words =
    (typing.label === label && prefix && peek("complete", { prefix, limit: COMPLETIONS })?.words) || [];

  /** @param {string} word */
  function finish(word) {
    const box = /** @type {HTMLInputElement} */ (document.getElementById(id));
    close();
    box.value = "value" in attributes ? word : "";
    choose(word);
  }

  /** @param {KeyboardEvent & {target: HTMLInputElement}} event */
  function keydown(event) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") typing.active = active + 1 < words.length ? active + 1 : -1;
    else if (event.key === "ArrowUp") typing.active = (active < 0 ? words.length : active) - 1;
    else if (event.key === "Enter") finish(words[active] ? spoken(words[active]) : event.target.value.trim());
    else if (event.key === "Escape" && words.length) close();
    else return;
    event.preventDefault();
  }

  const input = h("input", {
    id,
    type: "text",
    role: "combobox",
    placeholder: label,
    "aria-label": label,
    "aria-controls": `${id}-list`,
    "aria-autocomplete": "list",
    "aria-expanded": String(words.length > 0),
    "aria-activedescendant": words[active] && `${id}-${active}`,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    enterkeyhint: "go",
    input: ({ target }) => (typing = { label, prefix: target.value.trim(), active: -1 }),
    blur: close,
    keydown,
    ...attributes,
  });
  const items = words.map((word, i) =>
    h(
      "li",
      {
        id: `${id}-${i}`,
        role: "option",
        "aria-selected": String(i === active),
        click: () => finish(spoken(word)),
      },
      spoken(word),
    ),
  );
  const keepFocus = (/** @type {Event} */ event) => event.preventDefault();
  const list = { id: `${id}-list`, role: "listbox", "aria-label": "Completions", hidden: !words.length };
  return h("div", "word-box", input, h("ul", { ...list, mousedown: keepFocus }, items));
}
