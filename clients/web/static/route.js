// All that a page shows is in its address, so any page can be shared, reloaded and gone back to.

/** Leaves out what is empty, and repeats the name of a list. @param {Params} params */
export function queryString(params) {
  const pairs = Object.entries(params).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value || value === 0 ? [[name, String(value)]] : [])),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/** @param {string} page @param {string | number} [subject] @param {Params} [params] */
export function href(page, subject = "", params = {}) {
  return `#/${page}${subject === "" ? "" : `/${encodeURIComponent(subject)}`}${queryString(params)}`;
}

/** @returns {Route} */
function parse(hash = "") {
  const [, page, subject, query] = hash.match(/^#\/?([^/?]*)\/?([^?]*)(.*)$/s) ?? ["", "", "", ""];
  const given = new URLSearchParams(query);
  return {
    page: page || "trends",
    // Unlike decodeURIComponent, this takes a stray percent sign as itself.
    subject: new URLSearchParams(`s=${subject.replace(/[&+]/g, encodeURIComponent)}`).get("s") ?? "",
    params: Object.fromEntries(given),
    lists: Object.fromEntries([...given.keys()].map((name) => [name, given.getAll(name)])),
  };
}

let last = { hash: "", route: parse() };

export function currentRoute() {
  if (last.hash !== location.hash) last = { hash: location.hash, route: parse(location.hash) };
  return last.route;
}

/** The address of this page with some parameters changed, from the start of its list. @param {Params} changes */
export function hrefWith(changes) {
  const { page, subject, lists } = currentRoute();
  return href(page, subject, { ...lists, offset: "", ...changes });
}

/** @param {string} address */
export function go(address) {
  location.hash = address;
}

/** Goes there without adding to the history. @param {string} address */
export const replace = (address) => history.replaceState(history.state, "", address);

/** @param {Params} changes */
export const change = (changes) => go(hrefWith(changes));

/** The concordance lines behind a number. @param {string} query @param {Params} params Those of `search`. */
export const linesHref = (query, params) => href("word", query, { tab: "lines", ...params });

/** @param {string} name */
export function setTitle(name) {
  document.title = `${name} · Sensewire`;
}
