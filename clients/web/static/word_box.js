// A text box that completes words from the vocabulary.
import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { spoken } from "./format.js";

const PAUSE_MS = 80;
let boxes = 0;

/** @param {string} label @param {(word: string) => unknown} choose Gets the option picked, or what was typed. */
export function wordBox(label, choose) {
  const id = `completions-${boxes++}`;
  const list = h("ul", { id, role: "listbox", "aria-label": "Completions", hidden: true });
  const input = h("input", {
    type: "text",
    role: "combobox",
    placeholder: label,
    "aria-label": label,
    "aria-controls": id,
    "aria-autocomplete": "list",
    "aria-expanded": "false",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    enterkeyhint: "go",
  });
  /** @type {string[]} */
  let words = [];
  let active = -1;
  let timer = 0;

  /** @param {string[]} offered @param {number} chosen */
  function offer(offered, chosen = -1) {
    [words, active] = [offered, chosen];
    const option = (/** @type {string} */ word, /** @type {number} */ i) =>
      h(
        "li",
        {
          id: `${id}-${i}`,
          role: "option",
          "aria-selected": String(i === active),
          click: () => finish(word),
        },
        spoken(word),
      );
    fill(list, words.map(option));
    list.hidden = !words.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
  }

  function close() {
    clearTimeout(timer);
    timer = 0;
    offer([]);
  }

  /** @param {string} word */
  function finish(word) {
    close();
    input.value = spoken(word);
    choose(word);
  }

  async function complete() {
    const [prefix, mine] = [input.value.trim(), timer];
    const answer = prefix ? await get("complete", { prefix, limit: 8 }).catch(() => null) : null;
    if (mine === timer) offer(answer?.words ?? []);
  }

  input.addEventListener("input", () => {
    offer(words);
    clearTimeout(timer);
    timer = setTimeout(complete, PAUSE_MS);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") offer(words, active + 1 < words.length ? active + 1 : -1);
    else if (event.key === "ArrowUp") offer(words, (active < 0 ? words.length : active) - 1);
    else if (event.key === "Enter") finish(words[active] ?? input.value.trim());
    else if (event.key === "Escape" && words.length) close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
  return { element: h("div", "word-box", input, list), input };
}
