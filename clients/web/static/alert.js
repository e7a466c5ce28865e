// One alert in full: what changed, the sentences that show it, and what can be done about it.
import { get } from "./api.js";
import { canChart, getEvents, getHistory, periodDate, shareChart } from "./chart.js";
import { h } from "./dom.js";
import { CAUSES, causeName, count, date, percent, points, spoken, stories } from "./format.js";
import { isWatched, muteName, setMuted, watchButton } from "./notes.js";
import { card, emptyState, panel } from "./panel.js";
import { href } from "./route.js";
import { quotes, shareBar, wordChips, wordLink } from "./words.js";

/** @param {Alert} alert @param {Mute[]} mutes */
function muteButtons(alert, mutes) {
  const sources = new Set(alert.after.flatMap((quoted) => quoted.source ?? []));
  /** @param {Mute} mute @param {string} [key] */
  function button(mute, key) {
    const isOn = mutes.some(({ kind, value }) => kind === mute.kind && value === mute.value);
    const label = `${isOn ? "Unmute" : "Mute"} ${key ? "" : muteName(mute)}`.trim();
    return h(
      "button",
      { click: () => setMuted(mute, !isOn), "data-key": key, "data-id": muteName(mute) },
      label,
    );
  }
  const wider = [
    ...alert.words.map((value) => ({ kind: "word", value })),
    ...[...sources].map((value) => ({ kind: "source", value })),
  ];
  return [
    button({ kind: "alert", value: String(alert.seq) }, "m"),
    h(
      "details",
      "menu",
      h("summary", { "data-id": "mutes" }, "Mute more"),
      h(
        "div",
        {},
        wider.map((mute) => button(mute)),
      ),
    ),
  ];
}

/** @param {Change} change */
function evidence(change) {
  const isNew = !change.stories_before && !change.before.length;
  /** @param {string} heading @param {number} share @param {Sentence[]} sentences @param {string} lack */
  const side = (heading, share, sentences, lack) =>
    h(
      "div",
      "side",
      h("h3", {}, heading, h("b", {}, percent(share))),
      shareBar({ share }),
      quotes(sentences, lack),
    );
  return [
    h(
      "div",
      "cue-line",
      h("span", "muted", "Now seen with"),
      wordChips([
        ...new Set([...(change.phrase ? [change.phrase.replaceAll(" ", "_")] : []), ...change.cues]),
      ]),
    ),
    h(
      "div",
      "sides",
      !isNew && side("Before", change.share_before, change.before, "No earlier sentence is kept."),
      side(
        `${isNew ? "A new word, since" : "Since"} ${date(change.since)}`,
        change.share_after,
        change.after,
        "Its sentences are no longer kept.",
      ),
    ),
  ];
}

/** @param {Change} change */
const reach = (change) =>
  `${stories(change.stories)} on ${count(change.days, "day")}, from ${count(change.sources, "source")}`;

/** @param {string} word */
async function context(word) {
  // A new word may not be in the vocabulary yet, and the alert stands without its chart.
  const [history, events] = await Promise.all([getHistory({ word }).catch(() => null), getEvents(word)]);
  if (!history || !canChart(history)) return null;
  const open = (/** @type {string} */ time, /** @type {string} */ period) =>
    (location.hash = href("word", word, { at: periodDate(time, period) }));
  return card(`The senses of “${spoken(word)}”, as known today`, null, shareChart(history, events, open));
}

/** Its `show` takes an alert's number, or an empty text. @param {AbortSignal} signal */
export function alertDetail(signal) {
  const chart = panel(signal, context);

  /** @param {string} seq */
  async function render(seq) {
    if (!seq) return null;
    const found = /^[1-9]\d*$/.test(seq)
      ? await get("events", { after: Number(seq) - 1, kind: "alert", limit: 1 })
      : null;
    const alert = /** @type {Alert | undefined} */ (found?.events[0]);
    if (alert?.seq !== Number(seq))
      return emptyState("There is no such alert", "The link may be for another engine.");
    const [word, ...rest] = alert.words;
    const [watched, { mutes }] = await Promise.all([isWatched(word), get("mutes")]);
    if (chart.element.dataset.word !== word) chart.element.replaceChildren();
    chart.show((chart.element.dataset.word = word));
    return h(
      "article",
      {},
      h(
        "p",
        "eyebrow",
        h("span", { class: "cause", "data-cause": alert.cause }, causeName(alert.cause)),
        `Alert ${alert.seq} · raised ${date(alert.time)}`,
      ),
      h(
        "header",
        "headline",
        h(
          "h2",
          {},
          wordLink(word),
          h(
            "span",
            "rest",
            rest.map((other) => [", ", wordLink(other)]),
          ),
        ),
        h(
          "div",
          "controls",
          h("a", { class: "button primary", href: href("word", word), "data-key": "o" }, "Open word"),
          watchButton(word, watched),
          muteButtons(alert, mutes),
        ),
      ),
      h(
        "p",
        "lede",
        CAUSES[alert.cause]?.meaning,
        ` That is now ${percent(alert.share_after)} of its stories, `,
        h("b", {}, `${points(alert.share_after - alert.share_before)} points`),
        `. Seen in ${reach(alert)}.`,
      ),
      h("section", "card", evidence(alert)),
      chart.element,
      alert.others.map((other) =>
        card(`Also changed: ${spoken(other.word)}`, h("span", "muted", reach(other)), evidence(other)),
      ),
      alert.related.length > 0 && card("More words of the same event", null, wordChips(alert.related)),
    );
  }
  return panel(signal, render, ["notes"]);
}
