// Files to take away. They are made from the answers on screen, so they cannot disagree with it.
import { refresh } from "./answers.js";
import { get } from "./api.js";
import { action } from "./controls.js";
import { attempt, say } from "./edits.js";
import { number } from "./format.js";

const NAME_LENGTH_MAX = 150;
const PAGE_ROWS = 1000;
const ROWS_MAX = 100000;
const DIRECTION_OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;

/** @typedef {Record<string, string | number | boolean | null | undefined>} Row */

/** @param {string} name Says what the file holds, in any words. @param {string} extension @param {Blob} content */
export function saveFile(name, extension, content) {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const link = document.createElement("a");
  link.download = `${words.join("-").slice(0, NAME_LENGTH_MAX)}.${extension}`;
  link.href = URL.createObjectURL(content);
  link.click();
  URL.revokeObjectURL(link.href);
}

/** By the rules of docs/exports.md: text is quoted, on one line, and never a formula. @param {Row[string]} value */
function cell(value) {
  if (typeof value !== "string") return value ?? "";
  const line = value.replace(/\p{Cc}/gu, " ").replace(DIRECTION_OVERRIDES, "\u200b");
  return `"${/^ *[=+\-@]/.test(line) ? "'" : ""}${line.replaceAll('"', '""')}"`;
}

/** The mark at the start tells a spreadsheet that this is UTF-8. @param {string} name @param {Row[]} rows */
function saveCsv(name, rows) {
  const columns = Object.keys(rows[0] ?? {});
  const lines = [columns, ...rows.map((row) => columns.map((column) => cell(row[column])))];
  saveFile(
    name,
    "csv",
    new Blob(["\ufeff", ...lines.map((line) => `${line.join()}\n`)], { type: "text/csv" }),
  );
}

/** @param {string} name @param {() => Row[] | Promise<Row[]>} rows */
export const csvButton = (name, rows) =>
  action("CSV", () => attempt("Not downloaded", async () => saveCsv(name, await rows())), {
    class: "quiet",
    "aria-label": `Download as CSV: ${name}`,
  });

/** Some fields of a record, in this order.
 * @template {object} Item @param {Item} item @param {(keyof Item & string)[]} names @returns {Row} */
export const fields = (item, ...names) =>
  Object.fromEntries(names.map((name) => [name, /** @type {Row[string]} */ (item[name])]));

/**
 * Every page of a list that the screen shows one page of. The screen is brought up to date with it.
 * @template {"search" | "trends" | "frequency"} Name @param {Name} name @param {Params} params
 */
export async function allPages(name, params) {
  /** @type {Answers[Name][]} */
  const pages = [];
  for (
    let offset = /** @type {number | null} */ (0);
    offset !== null;
    offset = pages[pages.length - 1].next
  ) {
    if (offset) say(`Fetched ${number(offset)} rows…`);
    const page = await get(name, { ...params, offset, limit: PAGE_ROWS });
    if ("total" in page && page.total > ROWS_MAX)
      throw new RangeError(
        `the limit is ${number(ROWS_MAX)} rows; choose fewer, or use \`sensewire ${name} --csv\``,
      );
    pages.push(page);
  }
  if (pages.length > 1) say("Fetched all the rows");
  await refresh();
  return pages;
}
