// The tag box: which sense a word has in a pasted sentence.
import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { percent, senseName, spoken, spokenList } from "./format.js";
import { card, emptyState, panel } from "./panel.js";
import { hrefWith, setTitle } from "./route.js";
import { wordBox } from "./word_box.js";
import { coloursOf, quote, shareBar, wordLink } from "./words.js";

const TEXT_LENGTH_MAX = 4000;
const PAUSE_MS = 300;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** @param {{word: string, text: string}} asked */
async function verdict({ word, text }) {
  if (!text.trim())
    return emptyState(
      "Paste a sentence",
      "Then choose one of its words, to see which of that word's senses is in use.",
    );
  if (!word)
    return emptyState("Now choose a word", "Click one in the sentence above, or type a word or a phrase.");
  const [tagged, known] = await Promise.all([
    post("tag", { word, text }),
    get("senses", { word, examples: 1 }),
  ]);
  const colours = coloursOf(known.senses);
  const chance = (/** @type {Sense} */ sense) => tagged.chances?.[sense.id] ?? 0;
  const best = known.senses.find((sense) => sense.id === tagged.sense);
  const senses = known.senses
    .toSorted((a, b) => chance(b) - chance(a))
    .map((sense) =>
      h(
        "article",
        { class: "sense", "--colour": colours.get(sense.id) },
        h(
          "header",
          {},
          h("div", {}, h("h3", "key", senseName(sense)), h("small", {}, spokenList(sense.words.slice(0, 8)))),
          best &&
            h(
              "div",
              "sense-share",
              h("span", "readout", h("b", {}, percent(chance(sense)))),
              shareBar({ share: chance(sense) }),
            ),
        ),
        sense === best && sense.examples.map(quote),
      ),
    );
  return card(
    best ? `This is the sense “${senseName(best)}”` : "None of its known senses fits",
    h("span", "muted", "All about ", wordLink(known.word)),
    !tagged.found &&
      h("p", "notice", "The word is not in the text, so the start of the text was taken as its context."),
    senses,
  );
}

/** @type {View} */
export function tagView(signal) {
  // Typing replaces the address, so that going back does not undo it letter by letter.
  const ask = (/** @type {Params} */ changes) =>
    signal.aborted || location.replace(hrefWith({ text: area.value, ...changes }));
  const area = h("textarea", {
    rows: 3,
    maxlength: TEXT_LENGTH_MAX,
    dir: "auto",
    placeholder: "Paste or type a sentence",
    "aria-label": "Sentence",
  });
  const box = wordBox("Word or phrase", (word) => ask({ word }));
  const pieces = h("p", { class: "pieces", dir: "auto" });
  const result = panel(signal, verdict);
  let timer = 0;
  area.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => ask({}), PAUSE_MS);
  });

  /** @param {Route} route */
  function update({ params: { word = "", text = "" } }) {
    setTitle("Tag");
    if (document.activeElement !== area) area.value = text;
    if (document.activeElement !== box.input) box.input.value = spoken(word);
    const hadFocus = pieces.contains(document.activeElement);
    const piece = (/** @type {Intl.SegmentData} */ { segment, isWordLike }) =>
      isWordLike
        ? h(
            "button",
            {
              click: () => ask({ word: segment }),
              "aria-pressed": String(segment.toLowerCase() === word.toLowerCase()),
            },
            segment,
          )
        : segment;
    fill(pieces, [...segmenter.segment(text)].map(piece));
    const chosen = pieces.querySelector("[aria-pressed=true]");
    if (hadFocus && chosen instanceof HTMLElement) chosen.focus();
    result.show({ word, text });
  }
  const head = h(
    "header",
    "headline",
    h("div", {}, h("h1", {}, "Tag a sentence"), h("p", "muted", "The text is not stored or learned from.")),
  );
  return {
    element: h(
      "div",
      "page narrow",
      head,
      h("section", "card tagger", area, pieces, box.element),
      result.element,
    ),
    update,
  };
}
