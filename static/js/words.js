import { need } from "./dom.js";

/**
 * Gives one of the few things that scripts say, in the page's language. templates/ui lists them.
 * @param {string} key
 * @param {Record<string, string | number>} [values] for the arguments that it names
 * @returns {string}
 */
export function word(key, values = {}) {
  /** @type {string} */
  const text = JSON.parse(need(document, "#status", HTMLElement).dataset.words ?? "")[key];
  return text.replace(/\{\{\.(\w+)\}\}/g, (_, name) => String(values[name]));
}

/**
 * Keeps a link in the language that the page's own links carry.
 * @param {string} address
 * @returns {string}
 */
export function inLanguage(address) {
  const code = new URL(need(document, ".brand", HTMLAnchorElement).href).searchParams.get("lang");
  const link = new URL(address, location.href);
  if (code) link.searchParams.set("lang", code);
  return code ? link.href : address;
}
