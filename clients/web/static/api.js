// The engine's HTTP API. Addresses are relative, so that the dashboard works under a proxy's prefix.
import { queryString } from "./route.js";

export class Refusal extends Error {
  /** @param {number} status 0 if nothing answered. @param {{error?: string, suggestions?: string[]}} body */
  constructor(status, body) {
    super(body.error ?? `the server answered with status ${status}`);
    this.status = status;
    /** Only an unknown word has these. */
    this.suggestions = body.suggestions;
  }
}

/** @param {string} name @param {Params} [params] */
export function apiUrl(name, params = {}) {
  return new URL(`api/v1/${name}${queryString(params)}`, location.origin + location.pathname).href;
}

/** @param {string} url @param {RequestInit} [options] */
async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Refusal(0, { error: "the engine does not answer" });
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response.json();
}

/** @template {keyof Answers} Name @param {Name} name @param {Params} [params] @returns {Promise<Answers[Name]>} */
export function get(name, params) {
  return call(apiUrl(name, params));
}

/** @template {keyof Answers} Name @param {Name} name @param {Params} params @returns {Promise<Answers[Name]>} */
export function post(name, params) {
  const headers = { "Content-Type": "application/json" };
  return call(apiUrl(name), { method: "POST", headers, body: JSON.stringify(params) });
}
