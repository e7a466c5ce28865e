// The engine's HTTP API. Addresses are relative, so that the dashboard works under a proxy's prefix.
import { queryString } from "./route.js";

const QUERY_TIMEOUT_MS = 60000;
const GATEWAY_FAILURES = [502, 504];
export const SILENT = 0;

export class Refusal extends Error {
  /** @param {number} status SILENT if nothing answered. @param {{error?: string, suggestions?: string[]}} body */
  constructor(status, body) {
    super(body.error ?? `the server answered with status ${status}`);
    this.status = status;
    /** An unknown word, source, group or sense has these. */
    this.suggestions = body.suggestions;
  }
}

export const silence = () => new Refusal(SILENT, { error: "the engine does not answer" });

/** @param {string} path @param {RequestInit} options @param {number} timeoutMs */
async function call(path, options, timeoutMs) {
  const signals = [AbortSignal.timeout(timeoutMs), options.signal ?? []].flat();
  // A request may not be made to an address that holds a password, as the page's own can.
  const url = new URL(`api/v1/${path}`, location.origin + location.pathname);
  const response = await fetch(url, { ...options, signal: AbortSignal.any(signals) }).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return body;
  if (!response || response.ok || GATEWAY_FAILURES.includes(response.status)) throw silence();
  throw new Refusal(response.status, body ?? {});
}

/**
 * @template {keyof Answers} Name @param {Name} name @param {Params} params
 * @param {{signal?: AbortSignal, timeoutMs?: number}} [options] @returns {Promise<Answers[Name]>}
 */
export function get(name, params, { signal, timeoutMs = QUERY_TIMEOUT_MS } = {}) {
  return call(name + queryString(params), { signal }, timeoutMs);
}

/**
 * @template {keyof Answers} Name @param {Name} name @param {Params} params
 * @param {{signal?: AbortSignal, timeoutMs?: number}} [options] @returns {Promise<Answers[Name]>}
 */
export function post(name, params, { signal, timeoutMs = QUERY_TIMEOUT_MS } = {}) {
  const headers = { "Content-Type": "application/json" };
  return call(name, { method: "POST", headers, body: JSON.stringify(params), signal }, timeoutMs);
}
