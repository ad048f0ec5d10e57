import { channelOf } from "./channel.js";
import { need, on } from "./dom.js";

const TYPING_PAUSE = 250;

/**
 * Makes each control of a live form ask the server for new HTML. It listens for
 * clicks and keys, because a sandboxed frame never fires "submit".
 */
export function enableLiveForms() {
  let typing = 0;
  on("input", "form[data-live] :is(input, select)", (element) => {
    const control = /** @type {HTMLInputElement} */ (element);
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

  // Some on-screen keyboards submit without an Enter that can be caught.
  on("submit", "form[data-live]", (form, event) => {
    event.preventDefault();
    confirm(form);
  });

  on("click", "form[data-live] button[name=_set]", async (button, event) => {
    event.preventDefault();
    const channel = channelOf(button);
    const changes = new URLSearchParams(button.getAttribute("value") ?? "");
    for (const name of changes.keys()) channel.change(name, changes.getAll(name));
    const reveals = button.dataset.reveals;
    await channel.send();
    if (reveals && document.getElementById(reveals)) button.parentElement?.scrollIntoView({ block: "start" });
  });
}

/** @param {HTMLElement} inside */
function confirm(inside) {
  const check = inside.closest("form")?.querySelector("[data-default]");
  if (check instanceof HTMLButtonElement) check.click();
  else channelOf(inside).send();
}

/** @param {HTMLInputElement} control */
function noteChange(control) {
  const channel = channelOf(control);
  channel.change(control.name, [control.value], "quick" in control.dataset);
  for (const name of control.dataset.clears?.split(" ") ?? []) {
    if (name) channel.change(name, [""]);
  }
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
