import { all } from "./dom.js";
import { tokenOf } from "./upload-list.js";

const KEYS = "roclab.keys";

/** The saved dataset that this page is of, or adds a version to. An embed is for everyone, and has none. */
export function datasetId() {
  const own = location.pathname.match(/(?<!\/embed)\/d\/([0-9a-f]{32})/)?.[1];
  return own ?? new URLSearchParams(location.search).get("follows") ?? "";
}

/** @returns {string} */
function seriesId() {
  return all("[data-series]")[0]?.dataset.series || datasetId();
}

/** @returns {string | undefined} */
export function ownToken() {
  return tokenOf(datasetId()) ?? tokenOf(seriesId());
}

/** @type {Record<string, string>} */
const keys = {};

// This comes before any other script notes the address.
takeKeyFromAddress();

/** Takes a key out of the address, so that a copied address does not give the rows away. This tab keeps it. */
function takeKeyFromAddress() {
  const address = new URL(location.href);
  const key = datasetId() ? address.searchParams.get("key") : null;
  try {
    Object.assign(keys, JSON.parse(sessionStorage.getItem(KEYS) ?? "{}"));
    if (key) sessionStorage.setItem(KEYS, JSON.stringify({ ...keys, [seriesId()]: key }));
  } catch {
    // A sandboxed frame has no storage.
  }
  if (!key) return;
  keys[seriesId()] = key;
  address.searchParams.delete("key");
  history.replaceState(null, "", address);
}

/** @returns {boolean} whether this tab was opened with a key to the rows */
export function hasKey() {
  return seriesId() in keys;
}

/**
 * What this browser knows that opens the page's dataset, and the baseline of a request.
 * @param {string} url
 * @returns {string}
 */
export function secretsFor(url) {
  if (location.pathname.includes("/embed/")) return "";
  const named = url.match(/[0-9a-f]{32}/g) ?? [];
  return [...new Set([ownToken(), keys[seriesId()], ...named.map(tokenOf)])].filter(Boolean).join(",");
}

/**
 * Asks this server, with the secrets that apply.
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export function ask(url, options = {}) {
  const secrets = secretsFor(url);
  return fetch(url, secrets ? { ...options, headers: { "Roclab-Token": secrets } } : options);
}
