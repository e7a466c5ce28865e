// Numbers, dates and names, as people read them. Dates are in UTC, as the engine's are.

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const FEW_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @type {Record<string, {name: string, meaning: string}>} */
export const CAUSES = {
  new_term: { name: "New term", meaning: "A new word or expression has come into use." },
  new_sense: { name: "New sense", meaning: "It is being used in a way that it was not before." },
  sense_shift: { name: "Shift", meaning: "A use that it already had has become far more common." },
  new_name: { name: "New name", meaning: "It has become the name of something." },
  new_person: { name: "New person", meaning: "Somebody with this name has come into the news." },
  proper_name: { name: "Proper name", meaning: "A place, body or product of this name is in the news." },
  single_story: { name: "One story", meaning: "The new uses come from a day or two, and may not last." },
  season: { name: "Season", meaning: "It rose at this time in earlier years too." },
  source_mix: { name: "Source mix", meaning: "The change follows from which sources are being read." },
};

/** What each parameter is called on screen, by its control and by an error about it. @type {Record<string, string>} */
export const LABELS = {
  after: "Now",
  before: "Then",
  cause: "Cause",
  collocate: "Near",
  first: "Group",
  left: "Words left",
  muted: "Muted too",
  name: "Name",
  order: "Order",
  originals: "Leave out repeats",
  period: "Period",
  query: "Word or phrase",
  right: "Words right",
  second: "Against",
  sense: "Sense",
  sentences: "Ticked lines",
  since: "From",
  sort: "Sort by",
  source: "Source",
  text: "Text",
  until: "To",
  watched: "Watched only",
  word: "Word or phrase",
};

/** The engine names a parameter in quotes, and what was typed for it after "is". @param {string} message */
export const inWordsOnScreen = (message) =>
  message.replace(/(?<=^|\b(?:and|than|or) )"(\w+)"/g, (quoted, name) =>
    Object.hasOwn(LABELS, name) ? `“${LABELS[name]}”` : quoted,
  );

/** @type {Record<string, string>} */
const EVENTS = {
  burst: "Burst",
  word_new: "New word",
  sense_born: "Sense born",
  sense_split: "Sense split",
  sense_rose: "Sense rose",
  sense_faded: "Sense faded",
  sense_dormant: "Sense fell silent",
  sense_returned: "Sense returned",
  sense_merged: "Senses merged",
};

/** @param {string} cause */
export const causeName = (cause) => CAUSES[cause]?.name ?? spoken(cause);

/** @param {WordEvent} event */
export const eventName = (event) =>
  event.kind === "alert"
    ? `Alert: ${causeName(event.cause ?? "").toLowerCase()}`
    : (EVENTS[event.kind] ?? event.kind);

/** A term as it is typed: "fiscal cliff" for fiscal_cliff. @param {string} term */
export const spoken = (term) => term.replaceAll("_", " ");

/** @param {string[]} terms */
export const spokenList = (terms) => terms.map(spoken).join(", ");

export const NO_SENSE = "No sense fits";

/** @param {Pick<Sense, "id" | "name" | "label">} sense */
export const senseName = (sense) => sense.name ?? spoken(sense.label ?? sense.id);

/** @param {number | null | undefined} share */
export const percent = (share) => (typeof share === "number" ? `${Math.round(share * 100)}%` : "–");

/** @param {Share} share */
export const interval = ({ low, high }) =>
  typeof low === "number" && low !== high ? `${Math.round(low * 100)}–${percent(high)}` : "";

/** A share that rests on a sample is marked. @param {number | null} share @param {boolean} [isEstimate] */
export const shareText = (share, isEstimate) => (isEstimate && share !== null ? "≈" : "") + percent(share);

/** @param {number} difference */
export const points = (difference) =>
  `${difference < 0 ? "−" : "+"}${Math.abs(Math.round(difference * 100))}`;

/** @param {number} value */
export const number = (value) => (value < 100 ? FEW_DIGITS : WHOLE).format(value);

/** @param {number} n @param {string} one @param {string} [many] */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @param {number} n */
export const stories = (n) => count(n, "story", "stories");

/** @param {number} size */
export function bytes(size) {
  const power = Math.min(4, Math.floor(Math.log2(size || 1) / 10));
  return `${number(size / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const units = { year: 31557600, day: 86400, hour: 3600, minute: 60 };
  const [unit, size] = Object.entries(units).find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
  return count(Math.max(0, Math.floor(seconds / size)), unit);
}

/** @param {string | null} time */
export const ago = (time) => (time ? `${duration((Date.now() - Date.parse(time)) / 1000)} ago` : "never");

/** @param {string} time */
export const monthName = (time) => MONTHS[Number(time.slice(5, 7)) - 1];

/** @param {string | null} time */
export const date = (time) =>
  time ? `${Number(time.slice(8, 10))} ${monthName(time)} ${time.slice(0, 4)}` : "undated";

/**
 * The same bounds as a person would type them: 2020-10 to 2020-12 for a quarter. Only whole units are dropped.
 * @param {{since: string | null, until: string | null}} bounds
 */
export function typedBounds({ since, until }) {
  /** @param {string | null} time @param {number} ms How far past it the unit ends. */
  function shorten(time, ms) {
    if (!time) return "";
    const edge = new Date(Date.parse(time) + ms).toISOString();
    return time.slice(
      0,
      [4, 7, 10].find((end) => edge.slice(end) === "0000-01-01T00:00:00.000Z".slice(end)),
    );
  }
  return { since: shorten(since, 0), until: shorten(until, 1000) };
}

/** @param {{since?: string | null, until?: string | null}} bounds As typed. */
export function span({ since, until }) {
  if (since && until) return since === until ? since : `${since} to ${until}`;
  return since ? `from ${since}` : until ? `to ${until}` : "";
}

/** @param {string} time When the period starts. @param {string} period */
export function periodName(time, period) {
  const year = time.slice(0, 4);
  if (period === "year") return year;
  if (period === "quarter") return `Q${Math.ceil(Number(time.slice(5, 7)) / 3)} ${year}`;
  if (period === "month") return `${monthName(time)} ${year}`;
  return period === "week" ? `Week of ${date(time)}` : date(time);
}

/** The engine's messages start in lower case, and mark commands with backticks. @param {string} message */
export const sentence = (message) =>
  `${message[0].toUpperCase()}${message.slice(1)}${/[.?]$/.test(message) ? "" : "."}`;
