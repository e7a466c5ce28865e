// All that a page shows is in its address, so any page can be shared, reloaded and gone back to.

/** Leaves out what is empty. @param {Params} params */
export function queryString(params) {
  const given = Object.entries(params).filter(([, value]) => value || value === 0);
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/** @param {string} page @param {string | number} [subject] @param {Params} [params] */
export function href(page, subject = "", params = {}) {
  return `#/${page}${subject === "" ? "" : `/${encodeURIComponent(subject)}`}${queryString(params)}`;
}

/** @returns {Route} */
export function currentRoute() {
  const [, page, subject, query] = location.hash.match(/^#\/?([^/?]*)\/?([^?]*)(.*)$/s) ?? ["", "", "", ""];
  // Unlike decodeURIComponent, this takes a stray percent sign as itself.
  const decoded = new URLSearchParams(`s=${subject.replace(/[&+]/g, encodeURIComponent)}`).get("s") ?? "";
  return { page: page || "alerts", subject: decoded, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** The address of this page with some parameters changed. @param {Params} changes */
export function hrefWith(changes) {
  const { page, subject, params } = currentRoute();
  return href(page, subject, { ...params, ...changes });
}

/** @param {Params} changes */
export function change(changes) {
  location.hash = hrefWith(changes);
}

/** @param {string} name */
export function setTitle(name) {
  document.title = `${name} · Sensewire`;
}
