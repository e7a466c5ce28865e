// One alert in full: what changed, the sentences that show it, and what can be done about it.
import { ask, peek } from "./answers.js";
import { quote, quotes } from "./citation.js";
import { action, menu } from "./controls.js";
import { h, joined } from "./dom.js";
import { muteName, setMuted } from "./edits.js";
import { CAUSES, count, date, percent, points, spoken, spokenList, stories } from "./format.js";
import { card, emptyState, panel } from "./panel.js";
import { linesHref } from "./route.js";
import { frequencyChart, shareChart } from "./word_charts.js";
import { causeBadge, shareBar, termKey, watchButton, wordChips, wordHref } from "./words.js";

const ALL_STORIES = { since: undefined, until: undefined, source: [], group: [], originals: false };

/** @param {Alert} alert */
export const alertTitle = (alert) => alert.term ?? spoken(alert.words[0]);

/** @param {Mute} a @param {Mute} b */
const isSame = (a, b) => a.kind === b.kind && termKey(a.value) === termKey(b.value);

/** @param {Alert} alert @returns {Mute[]} */
const sourceMutes = (alert) =>
  [...new Set(alert.after.flatMap((cited) => cited.source ?? []))].map((value) => ({
    kind: "source",
    value,
  }));

/** @param {Alert} alert @param {Mute[]} mutes @param {() => unknown} leave Opens the next alert. */
function muteButtons(alert, mutes, leave) {
  /** @param {Mute} mute @param {string} [key] */
  function button(mute, key) {
    const isOn = mutes.some((other) => isSame(mute, other));
    const label = `${isOn ? "Unmute" : "Mute"} ${key ? "" : muteName(mute)}`.trim();
    const run = async () => (await setMuted(mute, !isOn)) && !isOn && mute.kind !== "source" && leave();
    return action(label, run, { "data-key": key });
  }
  const wider = [{ kind: "word", value: alert.words[0] }, ...sourceMutes(alert)];
  return [
    button({ kind: "alert", value: String(alert.seq) }, "m"),
    menu(
      "Mute more",
      wider.map((mute) => button(mute)),
    ),
  ];
}

/** Says what hides the alert, or why a mute that touches it does not. @param {Alert} alert @param {Mute[]} mutes */
function muteNotice(alert, mutes) {
  if (alert.hidden_by?.length) {
    const undo = alert.hidden_by.map((mute) =>
      action(`Unmute ${muteName(mute)}`, () => setMuted(mute, false), { class: "quiet" }),
    );
    return h(
      "p",
      "notice",
      `Hidden from the list, because ${alert.hidden_by.map(muteName).join(" and ")} ${alert.hidden_by.length > 1 ? "are" : "is"} muted. `,
      undo,
    );
  }
  const words = [...alert.words.slice(1), ...alert.related].map((value) => ({ kind: "word", value }));
  const reasons = [...words, ...sourceMutes(alert)]
    .filter((mute) => mutes.some((other) => isSame(mute, other)))
    .map(
      (mute) =>
        `${muteName(mute)} is muted, but ${mute.kind === "word" ? `this alert is about “${alertTitle(alert)}”` : "it quotes other sources too"}`,
    );
  return reasons.length > 0 && h("p", "notice", `Still shown: ${reasons.join("; ")}.`);
}

/** @param {Alert} alert */
function evidence(alert) {
  const isNew = !alert.stories_before && !alert.before.length;
  /** @param {string} heading @param {number | undefined} share @param {Citation[]} sentences */
  const side = (heading, share, sentences) =>
    h(
      "div",
      "side",
      h("h3", {}, heading, share !== undefined && h("b", {}, percent(share))),
      share !== undefined && shareBar({ share }),
      quotes(sentences, "No sentence is kept."),
    );
  return [
    Boolean(alert.cues?.length) &&
      h("div", "cue-line", h("span", "muted", "Now seen with"), wordChips(alert.cues ?? [])),
    h(
      "div",
      "sides",
      !isNew && side("Before", alert.share_before, alert.before),
      side(`Since ${date(alert.since)}`, alert.share_after, alert.after),
    ),
  ];
}

/** Only the query `alerts` says what hides one. @param {string} seq */
function findAlert(seq) {
  const [event] = /^[1-9]\d*$/.test(seq)
    ? ask("events", { after: Number(seq) - 1, kind: "alert", limit: 1 }).events
    : [];
  const sameTime = event && ask("alerts", { since: event.time, until: event.time, muted: true }).alerts;
  return sameTime?.find((alert) => String(alert.seq) === seq);
}

/** @param {string} seq @param {() => unknown} leave */
export function alertDetail(seq, leave) {
  const mutes = peek("mutes")?.mutes ?? [];
  const alert = findAlert(seq);
  if (!alert) return emptyState("There is no such alert", "The link may be for another engine.");
  const [word, ...variants] = alert.words.map(spoken);
  const { share_before: before = 0, share_after: after } = alert;
  const lines = linesHref(word, {
    since: alert.since,
    until: alert.time,
    sense: after !== undefined && alert.senses.at(-1),
  });
  // A sense's stories were counted as it then stood, so that number is not today's.
  const reach =
    after === undefined ? h("a", { href: lines }, stories(alert.stories)) : stories(alert.stories);
  const facts = [
    `Alert ${alert.seq}`,
    `dated ${date(alert.time)}`,
    alert.backfilled && "backfilled: found later, when older stories were added",
  ];
  const created = (/** @type {Element} */ article) => article.closest(".pane")?.scrollTo(0, 0);
  return h(
    "article",
    { key: seq, created },
    h("p", "eyebrow", causeBadge(alert.cause), h("span", {}, joined(facts))),
    h(
      "header",
      "headline",
      h("h2", { dir: "auto" }, h("a", { href: wordHref(word) }, alertTitle(alert))),
      h(
        "div",
        "controls",
        h("a", { class: "button primary", href: wordHref(word), "data-key": "o" }, "Open word"),
        watchButton(word),
        muteButtons(alert, mutes, leave),
      ),
    ),
    muteNotice(alert, mutes),
    h(
      "p",
      "lede",
      CAUSES[alert.cause]?.meaning,
      after !== undefined && [
        ` That is now ${percent(after)} of its stories, `,
        h("b", {}, `${points(after - before)} points`),
        ".",
      ],
      [" Seen in ", reach, ` on ${count(alert.days, "day")}, from ${count(alert.sources, "source")}.`],
      after !== undefined && [" ", h("a", { href: lines }, "Read them, as tagged today"), "."],
      variants.length > 0 && ` Also: ${spokenList(variants)}.`,
    ),
    h("section", "card", evidence(alert)),
    alert.first_use && card("First use", null, quote(alert.first_use)),
    after === undefined
      ? card(
          "Frequency",
          null,
          panel(() => frequencyChart([word], ALL_STORIES)),
        )
      : card(
          "Its senses, as known today",
          null,
          panel(() => shareChart(word, ALL_STORIES)),
        ),
  );
}
