// A word's senses, with their words and sentences, over all time or at one date.
import { get } from "./api.js";
import { dateBox } from "./controls.js";
import { form, h, joined } from "./dom.js";
import { date, dateRange, interval, percent, senseName, stories } from "./format.js";
import { setName } from "./notes.js";
import { card, emptyState, noteOn, panel } from "./panel.js";
import { change, href, hrefWith } from "./route.js";
import { coloursOf, quotes, shareBar, wordChips } from "./words.js";

const EXAMPLES = 3;
const EXAMPLES_MORE = 12;
const NAME_LENGTH_MAX = 200;

/** The sense's title, which a button turns into a box for its name. @param {Sense} sense */
function title(sense) {
  const button = h(
    "button",
    { class: "quiet", click: edit, "data-id": sense.id },
    sense.name ? "Rename" : "Name it",
  );
  const element = h("div", "sense-title", h("h3", "key", senseName(sense)), button);

  function edit() {
    const input = h("input", {
      value: sense.name ?? "",
      maxlength: NAME_LENGTH_MAX,
      placeholder: "A name for this sense",
      "aria-label": "Name",
    });
    const close = () => {
      editor.replaceWith(element);
      button.focus();
    };
    const save = async () => {
      const name = input.value.trim();
      if (name === (sense.name ?? "") || (await setName(sense, name))) close();
    };
    const editor = form(
      "sense-title",
      save,
      input,
      h("button", "primary", "Save"),
      h("button", { type: "button", click: close }, "Cancel"),
    );
    input.addEventListener("keydown", (event) => event.key === "Escape" && close());
    element.replaceWith(editor);
    input.select();
    input.focus();
  }
  return element;
}

/** @param {Sense & Sampled} sense @param {string | undefined} colour */
function senseBlock(sense, colour) {
  const origin = [
    sense.id,
    sense.born && `first found ${date(sense.born)}`,
    sense.atom !== null && h("a", { href: href("atoms", sense.atom) }, `atom ${sense.atom}`),
  ];
  const share =
    sense.share !== null &&
    h(
      "div",
      "sense-share",
      h(
        "span",
        "readout",
        h("small", { title: "95% interval" }, interval(sense)),
        h("b", {}, percent(sense.share)),
      ),
      shareBar(sense),
    );
  return h(
    "article",
    { class: "sense", "--colour": colour },
    h("header", {}, h("div", {}, title(sense), h("small", {}, joined(origin))), share),
    wordChips(sense.words),
    quotes(sense.examples, "No sampled sentence shows this sense clearly."),
  );
}

/** @param {AbortSignal} signal @param {string} word @param {boolean} isDated */
export function senseList(signal, word, isDated) {
  /** @param {Route["params"]} params */
  async function render({ at, more }) {
    const answer = await get("senses", { word, at, examples: more ? EXAMPLES_MORE : EXAMPLES });
    const absent = answer.absent ?? [];
    const colours = coloursOf([...answer.senses, ...absent]);
    const hasMore = answer.senses.some((sense) => sense.examples.length >= EXAMPLES);
    return [
      at &&
        h(
          "p",
          "notice",
          joined([
            dateRange(answer),
            stories(answer.stories ?? 0),
            h("a", { href: hrefWith({ at: "" }) }, "Show all time"),
          ]),
        ),
      noteOn(answer.note),
      answer.senses.map((sense) => senseBlock(sense, colours.get(sense.id))),
      !colours.size &&
        emptyState("No clear sense yet", "The word fits no atom well. More text will change that."),
      absent.length > 0 && h("p", "muted", `Not seen at this time: ${absent.map(senseName).join("; ")}.`),
      hasMore &&
        h(
          "button",
          { class: "more", click: () => change({ more: !more }), "data-id": "more" },
          more ? "Fewer sentences" : "More sentences",
        ),
    ];
  }
  const list = panel(signal, render, ["notes"]);
  return {
    element: card("Senses", isDated && h("div", "controls", dateBox("at", "As used in")), list.element),
    show: (/** @type {Route["params"]} */ { at, more }) => list.show({ at, more }),
  };
}
