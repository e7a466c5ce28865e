// A word's senses, with their sentences, and the means to name, follow and merge them.
import { ask } from "./answers.js";
import { quote, quotes } from "./citation.js";
import { action, form, menu, textBox } from "./controls.js";
import { focusSoon, h, joined, pageState, redraw } from "./dom.js";
import { csvButton, fields } from "./download.js";
import { merge, setFollowed, setName, unmerge, unteach } from "./edits.js";
import { describe } from "./filters.js";
import { interval, NO_SENSE, senseName, shareText, stories } from "./format.js";
import { cardFoot, muted, noteOn, panel } from "./panel.js";
import { href, linesHref } from "./route.js";
import { allSenses, EXAMPLES, NO_SENSE_COLOUR, senseColour, shareBar, wordChips } from "./words.js";

const state = pageState(() => ({
  /** The names being typed, by sense, each with the name that it had at the start. @type {Map<string, {name: string, was: string}>} */
  drafts: new Map(),
  /** The senses whose first uses are shown. @type {Set<string>} */
  traced: new Set(),
}));

/** @param {Sense} sense @param {{name: string, was: string}} draft */
function nameEditor(sense, draft) {
  function close() {
    const hasFocus = document.activeElement?.closest(`[data-sense="${CSS.escape(sense.id)}"]`);
    state.drafts.delete(sense.id);
    redraw();
    if (hasFocus) focusSoon(`[data-sense="${CSS.escape(sense.id)}"] .rename`);
  }
  async function save() {
    const name = draft.name.trim();
    if (name === draft.was || (await setName(sense.id, draft.was, name))) close();
  }
  const created = (/** @type {HTMLInputElement} */ box) => (box.focus(), box.select());
  const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && close();
  const current = sense.name ?? "";
  return [
    form(
      "controls naming",
      save,
      textBox(draft, "name", "Name", { created, keydown }),
      h("button", "primary", "Save"),
      action("Cancel", close),
    ),
    current !== draft.was &&
      h(
        "p",
        "notice",
        `Meanwhile it has been named “${current}”. `,
        action("Replace that name", () => ((draft.was = current), save())),
      ),
  ];
}

/** @param {string} word @param {Sense} sense @param {Sense[]} senses */
function tools(word, sense, senses) {
  const { id } = sense;
  const name = sense.name ?? "";
  const others = senses.filter((other) => other.id !== id);
  const quiet = { class: "quiet" };
  return h(
    "div",
    "controls sense-tools",
    action(name ? "Rename" : "Name it", () => state.drafts.set(id, { name, was: name }), {
      class: "quiet rename",
    }),
    action(sense.followed ? "★ Following" : "☆ Follow", () => setFollowed(sense, !sense.followed), {
      ...quiet,
      "aria-pressed": String(Boolean(sense.followed)),
    }),
    others.length > 0 &&
      menu(
        "Merge into",
        others.map((other) => action(senseName(other), () => merge(sense, other))),
      ),
    action("First uses", () => state.traced.delete(id) || state.traced.add(id), {
      ...quiet,
      "aria-expanded": String(state.traced.has(id)),
    }),
    sense.merged?.map((part) => action(`Unmerge ${part}`, () => unmerge(part, sense), quiet)),
    sense.taught && action("Take back the last lesson", () => unteach(word, sense), quiet),
  );
}

/** @param {Share} share @param {boolean} isEstimate @param {string} address */
const shareLink = (share, isEstimate, address) =>
  share.share !== null &&
  h(
    "a",
    { class: "sense-share", href: address, title: "Read these sentences. The range is a 95% interval." },
    h("span", "readout", h("small", {}, interval(share)), h("b", {}, shareText(share.share, isEstimate))),
    shareBar(share),
  );

/** @param {string} word @param {string} id */
function firstUses(word, id) {
  const first = ask("history", { word, period: "all" }).senses.find((sense) => sense.id === id)?.first ?? [];
  return [h("h4", {}, "Who used it first"), quotes(first, "No dated sentence shows it clearly.")];
}

/** @param {string} word @param {Filters} filters */
export function senseList(word, filters) {
  const answer = ask("senses", { word, examples: EXAMPLES, ...filters });
  const { unassigned, absent = [], estimated } = answer;
  const all = allSenses(word);
  const lines = (/** @type {string} */ sense) => linesHref(word, { ...filters, sense });

  /** @param {Sense & Sampled} sense */
  function block(sense) {
    const { id, atom } = sense;
    const draft = state.drafts.get(id);
    const facts = [
      id,
      sense.state === "dormant" && "dormant",
      sense.taught && "taught",
      atom && h("a", { href: href("atoms", atom) }, `atom ${atom}`),
    ];
    const title = h(
      "div",
      {},
      h("h3", { class: "key", dir: "auto" }, senseName(sense)),
      h("small", {}, joined(facts)),
    );
    return h(
      "article",
      { class: "sense", key: id, "data-sense": id, "--colour": senseColour(all, id) },
      h("header", {}, title, shareLink(sense, estimated, lines(id))),
      draft ? nameEditor(sense, draft) : tools(word, sense, all),
      wordChips(sense.words),
      quotes(sense.examples, "No sentence shows this sense clearly."),
      state.traced.has(id) && panel(() => firstUses(word, id)),
    );
  }

  const rest =
    unassigned &&
    (unassigned.share || unassigned.examples.length > 0) &&
    h(
      "article",
      { class: "sense", key: "none", "--colour": NO_SENSE_COLOUR },
      h(
        "header",
        {},
        h(
          "div",
          {},
          h("h3", "key", NO_SENSE),
          h(
            "small",
            {},
            "To add a sense, ",
            h("a", { href: lines("none") }, "tick some of these lines"),
            " and teach it.",
          ),
        ),
        shareLink(unassigned, estimated, lines("none")),
      ),
      unassigned.examples.map(quote),
    );
  const rows = () => [
    ...answer.senses.map((sense) => ({
      ...fields(sense, "id", "name", "label", "share", "low", "high"),
      estimated,
    })),
    {
      id: "none",
      label: NO_SENSE,
      share: unassigned?.share,
      low: unassigned?.low,
      high: unassigned?.high,
      estimated,
    },
  ];
  return [
    noteOn(answer.note),
    answer.senses.map(block),
    rest || null,
    absent.length > 0 && muted(`Not used in these stories: ${absent.map(senseName).join("; ")}.`),
    answer.senses.length > 0 &&
      cardFoot(
        `Shares of ${stories(answer.stories ?? 0)}${estimated ? ", estimated from a sample" : ""}, with 95% intervals.`,
        csvButton(`${word} senses ${describe(filters)}`, rows),
      ),
  ];
}
