import { keepStep } from "./address.js";
import { channelOf } from "./channel.js";
import { all, need, on, showStatus } from "./dom.js";
import { word } from "./words.js";

const TYPING_PAUSE = 250;

/**
 * Makes each control of a live form ask the server for new HTML. It listens for
 * clicks and keys, because a sandboxed frame never fires "submit".
 */
export function enableLiveForms() {
  let typing = 0;
  on("input", "form[data-live] :is(input, select)", (element) => {
    const control = /** @type {HTMLInputElement} */ (element);
    if (control.closest("[data-draft]") || isLastTick(control)) return;
    const channel = channelOf(control);
    clearTimeout(typing);
    noteChange(control.type === "range" ? slideBox(control) : control);
    if (control.form?.dataset.manual !== undefined && !("quick" in control.dataset)) return;
    if (control.type === "text") typing = window.setTimeout(() => channel.send(), TYPING_PAUSE);
    else channel.send();
  });
  // Leaving a box sends it at once, so that its pause cannot swallow the change.
  on("change", "form[data-live]:not([data-manual]) input", (control) => channelOf(control).send());

  on("keydown", "form[data-live] input", (control, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    confirm(control);
  });
  on("keydown", "form[data-live]", (form, event) => {
    if (event.key === "Escape") all("[data-escape]", form)[0]?.click();
  });

  // Some on-screen keyboards submit without an Enter that can be caught.
  on("submit", "form[data-live]", (form, event) => {
    event.preventDefault();
    confirm(form);
  });

  on("click", "form[data-live] button[name=_set]", (button, event) => {
    event.preventDefault();
    const channel = channelOf(button);
    const changes = new URLSearchParams(button.getAttribute("value") ?? "");
    if (channel.shared && (changes.has("tab") || changes.has("where"))) keepStep();
    for (const name of changes.keys()) channel.change(name, changes.getAll(name).filter(Boolean));
    // A draft's controls are sent only by its own button.
    const draft = button.closest("[data-draft]");
    for (const control of draft ? all("input, select", draft) : [])
      noteChange(/** @type {HTMLInputElement} */ (control));
    channel.send();
  });
}

/** @param {HTMLElement} inside */
function confirm(inside) {
  const check =
    inside.closest("[data-draft]")?.querySelector("button") ?? inside.closest("form")?.querySelector("[data-default]");
  if (check instanceof HTMLButtonElement) check.click();
  else channelOf(inside).send();
}

/** @param {HTMLInputElement} control */
function noteChange(control) {
  const channel = channelOf(control);
  channel.change(control.name, valuesOf(control), "quick" in control.dataset);
  for (const name of control.dataset.clears?.split(" ") ?? []) {
    if (name) channel.change(name, []);
  }
}

/**
 * @param {HTMLInputElement} control
 * @returns {string[]} the values of all the controls that share its name
 */
function valuesOf(control) {
  return new FormData(control.form ?? undefined).getAll(control.name).map(String);
}

/**
 * With no box ticked, a default that nobody sees would be used: so the last one stays.
 * @param {HTMLInputElement} control
 * @returns {boolean}
 */
function isLastTick(control) {
  if (control.type !== "checkbox" || valuesOf(control).length > 0) return false;
  control.checked = true;
  showStatus(word("lastTick"), 3000);
  return true;
}

/**
 * Copies a slider's stop to its box.
 * @param {HTMLInputElement} slider
 * @returns {HTMLInputElement} the box
 */
function slideBox(slider) {
  const box = need(/** @type {HTMLElement} */ (slider.parentElement), "[name]", HTMLInputElement);
  box.value = slider.dataset.stops?.split(" ")[slider.valueAsNumber] ?? "";
  slider.setAttribute("aria-valuetext", box.value);
  return box;
}
