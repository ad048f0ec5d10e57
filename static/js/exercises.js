import { channelOf } from "./channel.js";
import { all, need, on, whenPatched } from "./dom.js";
import { noteAnswer, recallAnswer } from "./progress.js";

/** Keeps each exercise's numbers and answer on this device, and a verdict only beside the answer that it judged. */
export function enableExercises() {
  on("input", "form", hideStaleVerdicts);
  whenPatched(hideStaleVerdicts);

  const link = new URLSearchParams(location.search);
  for (const form of all("form.exercise")) {
    const key = `${form.id} ${link.get(`${form.id}_seed`) ?? ""}`;
    if (!link.has(form.id)) restore(form, recallAnswer(key));
    const note = () => noteAnswer(key, channelOf(form).intended());
    on("input", `#${form.id}`, note);
    whenPatched(note);
  }

  on("click", ".exercise [data-default]", async (button) => {
    const feedback = need(/** @type {HTMLElement} */ (button.closest("form")), ".feedback", HTMLElement);
    await channelOf(button).send();
    feedback.scrollIntoView({ block: "nearest" });
  });
}

/**
 * @param {HTMLElement} form
 * @param {string} state
 */
function restore(form, state) {
  const channel = channelOf(form);
  const shown = new URLSearchParams(channel.intended());
  for (const [name, value] of new URLSearchParams(state)) {
    if (!name.startsWith(form.id) || value === (shown.get(name) ?? "")) continue;
    channel.change(name, [value]);
    form.setAttribute("data-restoring", ""); // until the reply takes it off
  }
  channel.send();
}

function hideStaleVerdicts() {
  for (const verdict of all("[data-judges]")) {
    const answer = new FormData(verdict.closest("form") ?? undefined).get(verdict.dataset.judges ?? "");
    verdict.hidden = String(answer ?? "").trim() !== verdict.dataset.judged;
  }
}
