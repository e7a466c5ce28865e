// A word at two dates, or in two groups of sources, side by side.
import { ask, peek } from "./answers.js";
import { quotes } from "./citation.js";
import { choice, dateBox, tabs } from "./controls.js";
import { h, joined } from "./dom.js";
import { csvButton } from "./download.js";
import { describe } from "./filters.js";
import {
  count,
  interval,
  number,
  points,
  senseName,
  shareText,
  span,
  stories,
  typedBounds,
} from "./format.js";
import { card, cardFoot, emptyState, muted, noteOn, panel } from "./panel.js";
import { href, hrefWith, linesHref } from "./route.js";
import { frequencyParams } from "./word_charts.js";
import { allSenses, senseColour, shareBar } from "./words.js";

const SIDES = /** @type {const} */ (["before", "after"]);

/** @param {Side} side */
const sideName = (side) => side.group ?? span(typedBounds(side));

/** The first and last year with a use or, within one year, month or day. @param {string} word @param {Filters} filters @param {typeof peek} how */
function widestDates(word, filters, how) {
  const times =
    how("frequency", frequencyParams([word], filters))?.rows.flatMap((row) => (row.uses && row.time) || []) ??
    [];
  const [first, last] = [times.at(0) ?? "", times.at(-1) ?? ""];
  const length = [4, 7, 10].find((end) => first.slice(0, end) !== last.slice(0, end));
  return length ? { before: first.slice(0, length), after: last.slice(0, length) } : {};
}

/** @param {Answers["compare"]} answer */
function rateVerdict({ rate, before, after }) {
  if (!rate.clear) return "The two rates differ by no more than chance would make them.";
  const [high, low] = after.per_million > before.per_million ? [after, before] : [before, after];
  const times = low.per_million
    ? `${number(high.per_million / low.per_million)} times as often`
    : "more often";
  return `It is used ${times} in ${sideName(high)} as in ${sideName(low)}, which is more than chance.`;
}

/** @param {Answers["compare"]} answer */
function csvRows({ word, before, after, rate, senses }) {
  /** @param {string} measure @param {string} item @param {(number | null | undefined)[][]} sides @param {number | null} p */
  const row = (measure, item, [a, b], p) => ({
    ...{ word, measure, item, first_side: sideName(before), first: a[0], first_low: a[1], first_high: a[2] },
    ...{ second_side: sideName(after), second: b[0], second_low: b[1], second_high: b[2], p },
  });
  return [
    row(
      "per_million",
      "",
      [before, after].map((side) => [side.per_million, side.low, side.high]),
      rate.p,
    ),
    ...senses.map((sense) =>
      row(
        "sense_share",
        senseName(sense),
        SIDES.map((name) => [sense[name].share, sense[name].low, sense[name].high]),
        sense.p,
      ),
    ),
    ...before.collocates.map((near) =>
      row("collocate_count", near.word, [[near.count], [near.other_count]], near.p),
    ),
    ...after.collocates.map((near) =>
      row("collocate_count", near.word, [[near.other_count], [near.count]], near.p),
    ),
  ];
}

/** @param {string} word @param {Filters} filters @param {Params} sides */
function sideBySide(word, filters, sides) {
  const answer = ask("compare", { word, ...filters, ...sides, examples: 1 });
  const all = answer.senses.length ? allSenses(word) : [];
  /** @param {Side} side @param {Params} [more] */
  const lines = (side, more) =>
    linesHref(word, { ...filters, ...(side.group ? { group: side.group } : typedBounds(side)), ...more });
  /** @param {Side} side */
  const head = (side) =>
    h(
      "div",
      "side",
      h(
        "h3",
        {},
        sideName(side),
        h(
          "a",
          { href: lines(side) },
          h("b", {}, number(side.per_million ?? 0)),
          h("small", {}, " per million"),
        ),
      ),
      h(
        "p",
        "muted",
        joined([
          h("a", { href: lines(side) }, `${count(side.uses ?? 0, "use")} in ${stories(side.stories ?? 0)}`),
          side.collocates.length > 0 && "more often near",
        ]),
      ),
      h(
        "div",
        "chips",
        side.collocates.map((near) =>
          h(
            "a",
            { href: lines(side, { collocate: near.word }) },
            near.word,
            h("small", {}, ` ${number(near.count)}`),
          ),
        ),
      ),
      noteOn(side.note),
      !answer.senses.length && quotes(side.examples, "No sentence."),
    );
  /** @param {Answers["compare"]["senses"][0]} sense @param {"before" | "after"} name */
  function half(sense, name) {
    const [share, side] = [sense[name], answer[name]];
    const figure = h(
      "span",
      "readout",
      h("small", {}, interval(share)),
      h("b", {}, shareText(share.share, side.estimated)),
    );
    return h(
      "div",
      "side",
      h(
        "a",
        { class: "share-line", href: lines(side, { sense: sense.id }) },
        h("small", {}, sideName(side)),
        shareBar(share),
        figure,
      ),
      quotes(share.examples, "No clear sentence."),
    );
  }
  const senses = answer.senses.map((sense) =>
    h(
      "article",
      { class: "sense", key: sense.id, "--colour": senseColour(all, sense.id) },
      h(
        "header",
        {},
        h("h3", "key", senseName(sense)),
        sense.change !== null &&
          h(
            "span",
            sense.clear ? "delta clear" : "delta",
            `${points(sense.change)} points`,
            !sense.clear && ", within chance",
          ),
      ),
      h(
        "div",
        "sides",
        SIDES.map((name) => half(sense, name)),
      ),
    ),
  );
  const name = `${word} ${sideName(answer.before)} vs ${sideName(answer.after)} ${describe(filters)}`;
  return [
    h("p", "lede", rateVerdict(answer)),
    h(
      "div",
      "sides",
      SIDES.map((side) => head(answer[side])),
    ),
    senses,
    cardFoot(
      "Ranges are 95% intervals. Chance is judged by shuffling whole stories.",
      csvButton(name, () => csvRows(answer)),
    ),
  ];
}

/** @param {Route} route @param {Filters} filters */
function byDates({ subject: word, params }, filters) {
  const within = { ...filters, since: undefined, until: undefined };
  function draw() {
    const widest = params.before && params.after ? {} : widestDates(word, within, ask);
    const [before, after] = SIDES.map((side) => params[side] || widest[side]);
    return before && after
      ? sideBySide(word, within, { before, after })
      : muted("Give two dates, each a year, a month or a day.");
  }
  const usual = widestDates(word, within, peek);
  return { controls: SIDES.map((side) => dateBox(side, { usual: usual[side] })), draw };
}

/** @param {Route} route @param {Filters} filters */
function byGroups({ subject: word, params }, filters) {
  const names = peek("groups")?.groups.map((group) => group.name) ?? [];
  const first = params.first ?? names.find((name) => name !== params.second);
  const second = params.second ?? names.findLast((name) => name !== first);
  function draw() {
    if (ask("groups").groups.length < 2)
      return emptyState(
        "This needs two groups",
        "A group is a set of sources, such as the outlets of one country or leaning.",
        h("a", { href: href("sources") }, "Make groups"),
      );
    return sideBySide(word, { ...filters, source: [], group: [] }, { groups: [first ?? "", second ?? ""] });
  }
  /** @type {[string, string][]} */
  const choices = names.map((name) => [name, name]);
  return {
    controls: names.length > 1 && [
      choice("first", choices, { usual: first }),
      choice("second", choices, { usual: second }),
    ],
    draw,
  };
}

/** @param {Route} route @param {Filters} filters */
export function comparison(route, filters) {
  const isByGroups = route.params.by === "groups";
  const { controls, draw } = (isByGroups ? byGroups : byDates)(route, filters);
  const modes = tabs("What to compare", [
    ["Two dates", hrefWith({ tab: "compare", by: "" }), !isByGroups],
    ["Two groups", hrefWith({ tab: "compare", by: "groups" }), isByGroups],
  ]);
  return card("Compare", [modes, controls], panel(draw));
}
