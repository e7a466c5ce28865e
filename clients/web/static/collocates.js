// A word's typical neighbours.
import { ask, peek } from "./answers.js";
import { senseChoice, senseWords } from "./concordance.js";
import { choice } from "./controls.js";
import { h } from "./dom.js";
import { csvButton, fields } from "./download.js";
import { describe } from "./filters.js";
import { count, number } from "./format.js";
import { card, cardFoot, muted, panel, table } from "./panel.js";
import { linesHref } from "./route.js";
import { allSenses, shareBar, wordLink } from "./words.js";

const REACH = "4";
const [FEW, MANY] = [10, 100];
const LOG_DICE_MAX = 14;
/** @type {[string, string][]} */
const REACHES = Array.from({ length: 11 }, (_, n) => [String(n), String(n)]);
const NONE = "No word is near it more than once.";

/** @param {string} word @param {Params} params @param {number} uses */
const usesLink = (word, params, uses) =>
  uses ? h("a", { href: linesHref(word, params) }, number(uses)) : "0";

/** @param {string} word @param {Filters} filters */
export function topCollocates(word, filters) {
  const { collocates } = ask("collocates", { query: word, ...filters, limit: FEW });
  if (!collocates.length) return muted(NONE);
  return table(collocates, (near) => near.word, [
    ["Word", (near) => wordLink(near.word)],
    ["Together", (near) => usesLink(word, { ...filters, collocate: near.word }, near.count), "figure"],
    ["logDice", (near) => near.log_dice.toFixed(1), "figure"],
  ]);
}

/** @param {Route} route @param {Filters} filters */
export function collocateTable({ subject: word, params: { sense, left, right, sort } }, filters) {
  const within = { ...filters, sense, left, right };
  const senses = word.endsWith("*") ? [] : allSenses(word, peek);

  function draw() {
    const { collocates, uses } = ask("collocates", { query: word, ...within, sort, limit: MANY });
    if (!collocates.length) return muted(NONE);
    const name = `${word} collocates ${senseWords(senses, sense)} ${describe(filters)}`;
    const rows = () =>
      collocates.map((near) =>
        fields(near, "word", "count", "left", "right", "stories", "frequency", "log_dice"),
      );
    return [
      table(collocates, (near) => near.word, [
        ["Word", (near) => wordLink(near.word)],
        ["Together", (near) => usesLink(word, { ...within, collocate: near.word }, near.count), "figure"],
        [
          "Left",
          (near) => usesLink(word, { ...within, collocate: near.word, right: 0 }, near.left),
          "figure",
        ],
        [
          "Right",
          (near) => usesLink(word, { ...within, collocate: near.word, left: 0 }, near.right),
          "figure",
        ],
        ["In all", (near) => usesLink(near.word, { ...filters }, near.frequency), "figure"],
        ["logDice", (near) => near.log_dice.toFixed(2), "figure"],
        ["", (near) => shareBar({ share: near.log_dice / LOG_DICE_MAX }), "wide"],
      ]),
      cardFoot(
        `Around ${count(uses, "use")}. logDice is at most 14, and each point less is half as typical.`,
        csvButton(name, rows),
      ),
    ];
  }
  const controls = [
    senseChoice(senses),
    choice("left", REACHES, { usual: REACH }),
    choice("right", REACHES, { usual: REACH }),
    choice("sort", [
      ["", "logDice"],
      ["count", "Count"],
    ]),
  ];
  return card("Collocates", controls, panel(draw));
}
