import { all, need, whenPatched } from "./dom.js";
import { inLanguage, word } from "./words.js";

/** @typedef {{id: string, series?: string, name: string, token: string, time: number}} Upload */

const KEY = "roclab.uploads";
const LATEST_OFFERED = 8;

/** @returns {Upload[]} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "[]");
  } catch {
    return []; // storage is blocked, as in a sandboxed frame
  }
}

/**
 * @param {Upload[]} uploads
 * @returns {boolean} whether the browser kept them
 */
function store(uploads) {
  try {
    localStorage.setItem(KEY, JSON.stringify(uploads));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Upload} upload
 * @returns {boolean} whether the browser kept it
 */
export function rememberUpload(upload) {
  return store([upload, ...stored().filter((other) => seriesOf(other) !== seriesOf(upload))]);
}

/**
 * @param {Upload} upload
 * @returns {string}
 */
function seriesOf(upload) {
  return upload.series ?? upload.id;
}

/**
 * @param {string} id of a version, or of a series
 * @returns {string | undefined}
 */
export function tokenOf(id) {
  return stored().find((upload) => upload.id === id || seriesOf(upload) === id)?.token;
}

/** Lists this browser's uploads, and serves the pages that delete one. */
export function enableUploadList() {
  for (const list of all("#uploads")) {
    showList(list);
    addEventListener("pageshow", () => showList(list));
  }
  whenPatched(() => {
    for (const row of all("[data-baselines-for]:empty")) offerBaselines(row);
  });
  for (const form of all("#delete")) {
    // A private link holds its token after the #, which browsers send to no server.
    const known = location.hash.slice(1) || tokenOf(form.dataset.series ?? "");
    if (known) need(form, "#token", HTMLInputElement).value = known;
  }
  for (const note of all("[data-deleted]")) {
    const { deleted: series, survivor: id } = note.dataset;
    store(stored().flatMap((upload) => (seriesOf(upload) !== series ? upload : id ? { ...upload, id, series } : [])));
  }
}

/** @param {HTMLElement} row */
function offerBaselines(row) {
  const others = stored().filter(({ id }) => id !== row.dataset.baselinesFor);
  for (const { id, name } of others.slice(0, LATEST_OFFERED)) {
    const chip = { className: "chip", name: "_set", value: `baseline=${id}`, textContent: name };
    row.append(Object.assign(document.createElement("button"), chip));
  }
}

/** @param {HTMLElement} list */
function showList(list) {
  const entries = stored().map(({ id, name, token, time }) => {
    const entry = /** @type {DocumentFragment} */ (
      need(document, "#upload-entry", HTMLTemplateElement).content.cloneNode(true)
    );
    const href = list.dataset.base + id;
    Object.assign(need(entry, "[data-open]", Element), { href: inLanguage(href), textContent: name });
    Object.assign(need(entry, "[data-delete]", Element), {
      href: inLanguage(`${href}/delete#${token}`),
      ariaLabel: word("delete", { name }),
    });
    need(entry, "time", Element).textContent = new Date(time).toLocaleDateString(document.documentElement.lang, {
      dateStyle: "medium",
    });
    return entry;
  });
  list.replaceChildren(...entries);
}
