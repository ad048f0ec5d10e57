import { all, need, on } from "./dom.js";
import { patch } from "./patch.js";
import { forgetTicks, noteTick, restoreTicks } from "./ticks.js";
import { cancelTransfer, transfer } from "./transfer.js";
import { expectUpload, newToken, refreshList, rememberUpload } from "./upload-list.js";
import { inLanguage, word } from "./words.js";

/** How much of a text file the preview needs. */
const HEAD_BYTES = 4 << 20;

/**
 * The page shows a guess for each of these, but sends only the user's own answers:
 * the server holds its guesses to the whole file, and takes answers on trust.
 */
const GUESSED = [
  "sheet",
  "encoding",
  "header",
  "truth_header",
  "on",
  "task",
  "verdict",
  "label",
  "positive",
  "score",
  "weight",
  "counts",
  "amount",
  "group",
  "model_column",
  "missing",
];

const KEEP_USUAL = "_keep_usual";

/** @type {Set<string>} */
const answered = new Set();

/** @type {(form: HTMLFormElement) => Promise<void>} the step that a question holds up */
let resume = preview;

/** The same token with the same file saves only once, so any change needs a new one. */
let token = newToken();
let isSaving = false;

/** Shows what will be read from a file, and saves it without leaving the page. */
export function enableUpload() {
  const form = document.getElementById("upload");
  if (!(form instanceof HTMLFormElement)) return;
  all("[data-source]", form)
    .at(-1)
    ?.after(need(form, "#review", HTMLElement));
  const pasted = all("textarea", form).find((box) => /** @type {HTMLTextAreaElement} */ (box).value);
  showMode(form, pasted?.closest("fieldset")?.dataset.source ?? "file");

  on("click", "[data-mode]", (button) => {
    showMode(form, button.dataset.mode ?? "");
    startAfresh(form);
  });
  on("change", "#upload [type=file]", (box) => (box.matches("[name=truth]") ? changeFiles : startAfresh)(form));
  let typing = 0;
  on("input", "#cells", () => {
    clearTimeout(typing);
    typing = window.setTimeout(() => preview(form), 300);
  });
  form.addEventListener("input", () => {
    token = newToken();
  });
  on("change", "#review [name=keep]", (box) => noteTick(/** @type {HTMLInputElement} */ (box)));
  on("click", "[data-remove-truth]", () => {
    putFile(form, "[name=truth]", undefined);
    changeFiles(form);
  });
  on("change", "#review :is(select, [name=score], [name=horizon])", (control) => {
    answered.add(control.getAttribute("name") ?? "");
    const cleared = control.dataset.clears?.split(" ") ?? [];
    for (const name of cleared) answered.delete(name);
    if (cleared.includes("keep")) forgetTicks();
    const noneTicked = control.matches("[type=checkbox]") && !hasScore(form);
    if (noneTicked) cancelTransfer();
    else if (form.dataset.showing !== "lists") preview(form, cleared);
  });
  on("click", "[data-swap]", () => {
    const [scores, truth] = ["file", "truth"].map((name) => need(form, `[name=${name}]`, HTMLInputElement).files?.[0]);
    putFile(form, "[name=file]", truth);
    putFile(form, "[name=truth]", scores);
    startAfresh(form);
  });
  on("click", "[data-ticks]", (button) => {
    need(form, `[name=${button.dataset.ticks}]`, HTMLInputElement).checked = true;
    resume(form);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(typing);
    if (!isSaving) save(form);
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {string} mode
 */
function showMode(form, mode) {
  form.setAttribute("data-showing", mode);
  for (const button of all("[data-mode]", form)) button.ariaPressed = String(button.dataset.mode === mode);
  for (const source of all("[data-source]", form)) {
    source.hidden = source.dataset.source !== mode;
    source.toggleAttribute("disabled", source.hidden);
  }
}

/**
 * Takes dropped files as if they had been chosen.
 * @param {File[]} files
 * @param {Element} target where they were dropped
 */
export function takeFiles(files, target) {
  const form = need(document, "#upload", HTMLFormElement);
  const list = target.closest("#upload .list");
  if (files.length > (list ? 1 : 2)) return complain(form, word("tooManyFiles"));
  if (!list) showMode(form, "file");
  if (list || (target.closest("#upload .truth") && files.length === 1))
    putFile(list ?? form, list ? "[type=file]" : "[name=truth]", files[0]);
  else {
    const [scores, truth] = [...awaitingPartner(form, files), ...files].toSorted(
      (a, b) => truthLikeness(a) - truthLikeness(b) || b.size - a.size,
    );
    putFile(form, "[name=file]", scores);
    putFile(form, "[name=truth]", truth);
  }
  startAfresh(form);
}

/**
 * @param {HTMLFormElement} form
 * @param {File[]} dropped
 * @returns {File[]} the file that is there already, if it lacks what a second could give
 */
function awaitingPartner(form, dropped) {
  const [file, truth] = ["file", "truth"].map((name) => need(form, `[name=${name}]`, HTMLInputElement).files?.[0]);
  if (!file || truth || dropped.length > 1 || dropped[0]?.name === file.name) return [];
  const lacks = ["label", "score"].includes(need(form, "#review", HTMLElement).dataset.asks ?? "");
  return lacks || truthLikeness(file) > 0 !== truthLikeness(dropped[0] ?? file) > 0 ? [file] : [];
}

/**
 * A guess from a file's name. The page shows it, and can swap the two.
 * @param {File} file
 * @returns {number}
 */
function truthLikeness({ name }) {
  return (
    Number(/tru(e|th)|label|solution|gold|answer|target|^y[._]/i.test(name)) -
    Number(/pred|prob|score|sub|output/i.test(name)) * 2
  );
}

/**
 * @param {Element} within
 * @param {string} selector
 * @param {File | undefined} file
 */
function putFile(within, selector, file) {
  const chosen = new DataTransfer();
  if (file) chosen.items.add(file);
  need(within, selector, HTMLInputElement).files = chosen.files;
}

/**
 * Forgets the answers about the last file.
 * @param {HTMLFormElement} form
 */
function startAfresh(form) {
  forgetTicks();
  changeFiles(form);
}

/**
 * Forgets the roles, but not which columns are private.
 * @param {HTMLFormElement} form
 */
function changeFiles(form) {
  cancelTransfer();
  token = newToken();
  need(form, "[data-remove-truth]", HTMLElement).hidden = !need(form, "[name=truth]", HTMLInputElement).value;
  answered.clear();
  need(form, "#review", HTMLElement).replaceChildren();
  if (form.dataset.showing !== "lists") preview(form);
}

/**
 * Returns the files, and the user's own answers.
 * @param {HTMLFormElement} form
 * @returns {[string, FormDataEntryValue][]}
 */
function fieldsOf(form) {
  return [...new FormData(form)]
    .filter(
      ([name, value]) => !["delete_token", KEEP_USUAL].includes(name) && (value instanceof File ? value.name : value),
    )
    .filter(([name]) => !GUESSED.includes(name) || answered.has(name));
}

/**
 * @param {HTMLFormElement} form
 * @param {string[]} [dropped] options that the last change made meaningless
 * @param {boolean} [whole] whether the file's start will not do
 * @returns {Promise<void>}
 */
async function preview(form, dropped = [], whole = false) {
  resume = preview;
  cancelTransfer();
  const body = new FormData();
  let cut = false;
  whole ||= fieldsOf(form).some(([name]) => name === "truth"); // a join needs every id
  body.append(KEEP_USUAL, "true");
  for (const [name, value] of fieldsOf(form)) {
    if (dropped.includes(name) || name === "keep" || (name === "level" && !answered.has(name))) continue;
    body.append(name, value instanceof File && !whole ? value.slice(0, HEAD_BYTES) : value);
    cut ||= value instanceof File && !whole && value.size > HEAD_BYTES;
  }
  if (!(body.has("file") || body.has("cells")) || !fits(form)) return;
  const reply = await transfer(form.dataset.preview ?? "", body);
  // Some formats keep their index at the end, or come column by column.
  if (cut && reply?.responseText.match(/^<div id="review"[^>]* data-needs-whole/)) return preview(form, dropped, true);
  showReview(form, reply);
  // An answer about a column that an edit has renamed is the only one to go.
  const { asks = "", outdated } = need(form, "#review", HTMLElement).dataset;
  if (reply && outdated !== undefined && answered.delete(asks)) return preview(form, [...dropped, asks], whole);
}

/**
 * @param {HTMLFormElement} form
 * @returns {boolean}
 */
function fits(form) {
  const tooLarge = fieldsOf(form).some(
    ([, value]) => value instanceof File && value.size > Number(form.dataset.maxBytes),
  );
  if (tooLarge) complain(form, form.dataset.tooLarge ?? "");
  return !tooLarge;
}

/**
 * @param {HTMLFormElement} form
 * @returns {boolean}
 */
function hasScore(form) {
  return new FormData(form).has("score");
}

/** @param {HTMLFormElement} form */
async function save(form) {
  resume = save;
  if (!fits(form)) return;
  if (form.querySelector("#score-choices input") && !hasScore(form)) return complain(form, word("noScores"));
  const body = new FormData();
  if (!form.querySelector("#preview") && form.dataset.showing !== "lists") body.append(KEEP_USUAL, "true");
  for (const [name, value] of fieldsOf(form)) body.append(name, value);
  body.append("delete_token", token);
  expectUpload(token);
  isSaving = true;
  const reply = await transfer(form.action, body);
  isSaving = false;
  if (reply?.status !== 201) {
    showReview(form, reply);
    if (!reply?.status) setTimeout(refreshList, 1000); // it may have been saved all the same
    if (!reply) return;
    form.querySelector("#question")?.scrollIntoView({ block: "center" });
    const asked = need(form, "#review", HTMLElement).dataset.asks;
    all(`[data-ticks="${asked}"], [name="${asked}"]`, form)[0]?.focus({ preventScroll: true });
    return;
  }
  const saved = /** @type {{id: string, name: string, delete_token: string, opens?: string}} */ (
    JSON.parse(reply.responseText)
  );
  const series = new URL(form.action).searchParams.get("follows") ?? saved.id;
  const kept = rememberUpload({ id: saved.id, series, name: saved.name, token: saved.delete_token, time: Date.now() });
  token = newToken();
  if (!kept) prompt(word("keepToken"), saved.delete_token);
  // Back would bring the file again without its picks, and saving that would store the columns that were unticked.
  form.reset();
  startAfresh(form);
  location.assign(inLanguage(form.dataset.onward + saved.id + (saved.opens ?? "")));
}

/**
 * @param {HTMLFormElement} form
 * @param {XMLHttpRequest | null} reply
 */
function showReview(form, reply) {
  if (!reply) return;
  if (reply.responseText.startsWith('<div id="review"')) patch(reply.responseText);
  else if (reply.getResponseHeader("Content-Type") === "application/problem+json")
    complain(form, JSON.parse(reply.responseText).detail);
  else if (reply.status === 413) complain(form, word("proxyRefused"));
  else complain(form, word("notSaved"));
  restoreTicks(form);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} text
 */
function complain(form, text) {
  form.querySelector("#question")?.remove();
  const notice = { id: "question", className: "notice bad", role: "alert", textContent: text };
  need(form, "#review", HTMLElement).prepend(Object.assign(document.createElement("div"), notice));
}
