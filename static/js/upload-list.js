import { all, need, whenPatched } from "./dom.js";
import { keep, recall } from "./storage.js";
import { inLanguage, word } from "./words.js";

/** @typedef {{id: string, series?: string, name: string, token: string, time: number, about?: string}} Upload */

const LATEST_OFFERED = 8;
const DAY = 24 * 60 * 60 * 1000;

/** Uploads that this server no longer has. Their tokens stay, in case it is only another store at this address. */
const gone = new Set();

/** @returns {Upload[]} */
function stored() {
  return storedOrExpected().filter(({ id }) => id);
}

/** @returns {Upload[]} with those that were sent and never answered, which have no id */
function storedOrExpected() {
  return recall("uploads", []);
}

/**
 * @param {Upload[]} uploads
 * @returns {boolean} whether the browser kept them
 */
function store(uploads) {
  return keep("uploads", uploads);
}

/**
 * @param {Upload} upload
 * @returns {boolean} whether the browser kept it
 */
export function rememberUpload(upload) {
  const isSame = (/** @type {Upload} */ other) => seriesOf(other) === seriesOf(upload) || other.token === upload.token;
  return store([upload, ...storedOrExpected().filter((other) => !isSame(other))]);
}

/** @returns {string} */
export function newToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Keeps a token before its file is sent, so that a save whose reply is lost can still be found.
 * @param {string} token
 */
export function expectUpload(token) {
  const others = storedOrExpected().filter(({ id, time }) => id || Date.now() - time < 30 * DAY);
  if (!others.some((other) => other.token === token)) store([...others, { id: "", name: "", token, time: Date.now() }]);
}

/** Asks the server which of the uploads it has, and only then lists them, so that no link moves under a finger. */
export async function refreshList() {
  const list = all("#uploads")[0];
  if (!list) return;
  list.ariaBusy = "true";
  await Promise.all(storedOrExpected().map((upload) => askAbout(upload, list.dataset.saved ?? "")));
  showList(list);
  list.ariaBusy = null;
}

/**
 * @param {Upload} upload
 * @param {string} route
 */
async function askAbout(upload, route) {
  const reply = await fetch(route, { headers: { "Roclab-Token": upload.token } }).catch(() => null);
  if (reply?.status === 204) gone.add(upload.id);
  if (reply?.status === 200) {
    const latest = { ...upload, ...(await reply.json()) };
    store(storedOrExpected().map((other) => (other.token === upload.token ? latest : other)));
  }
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
  refreshList();
  addEventListener("pageshow", (event) => event.persisted && refreshList());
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
    const survivor = (/** @type {Upload} */ upload) => (id ? { ...upload, id, series } : []);
    store(storedOrExpected().flatMap((upload) => (seriesOf(upload) === series ? survivor(upload) : upload)));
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
  const present = stored().filter(({ id }) => !gone.has(id));
  present.sort((a, b) => b.time - a.time);
  const entries = present.map((upload) => {
    const { id, name, token, time, about } = upload;
    const entry = /** @type {DocumentFragment} */ (
      need(document, "#upload-entry", HTMLTemplateElement).content.cloneNode(true)
    );
    const href = list.dataset.base + id;
    Object.assign(need(entry, "[data-open]", Element), { href: inLanguage(href), textContent: name });
    Object.assign(need(entry, "[data-delete]", Element), {
      href: inLanguage(`${href}/delete#${token}`),
      ariaLabel: word("delete", { name }),
    });
    need(entry, "[data-next]", HTMLAnchorElement).href = inLanguage(
      `${list.dataset.upload}?follows=${seriesOf(upload)}`,
    );
    const when = new Date(time).toLocaleString(document.documentElement.lang, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    need(entry, "[data-about]", Element).textContent = [when, about].filter(Boolean).join(" · ");
    return entry;
  });
  list.replaceChildren(...entries);
}
