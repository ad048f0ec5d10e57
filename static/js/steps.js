import { all, need, on } from "./dom.js";
import { noteAnswer, noteStep, recallAnswer } from "./progress.js";

/** Shows one step of a lesson at a time: the one that the address leads to. */
export function enableSteps() {
  const [lesson] = all(".stepped");
  if (!lesson) return;
  show(lesson, false);
  addEventListener("hashchange", () => show(lesson, true));
  for (const guess of all(".guess", lesson)) {
    const step = /** @type {HTMLElement} */ (guess.closest(".step"));
    const buttons = all("[data-guess]", guess);
    const made = recallAnswer(step.id);
    if (made && buttons[Number(made)]) reveal(step, buttons[Number(made)]);
    on("click", `#${step.id} [data-guess]`, (button) => {
      noteAnswer(step.id, String(buttons.indexOf(button)));
      reveal(step, button);
      guess.scrollIntoView({ block: "nearest", behavior: "instant" }); // on a phone, the figure has pushed it down
    });
  }
}

/**
 * @param {HTMLElement} step
 * @param {HTMLElement} guessed
 */
function reveal(step, guessed) {
  for (const option of all(".guess [aria-pressed]", step)) option.ariaPressed = String(option === guessed);
  for (const note of all("[data-after]", step)) note.hidden = note.dataset.after !== guessed.dataset.guess;
  step.setAttribute("data-revealed", "");
}

/**
 * A link may name a step, something in one, or only a figure's parameters.
 * @param {HTMLElement} lesson
 * @returns {Element | undefined}
 */
function target(lesson) {
  const named = document.getElementById(location.hash.slice(1));
  if (named?.closest(".step")) return named;
  const given = new URLSearchParams(location.search);
  given.delete("lang");
  return all(".figure", lesson).find((figure) =>
    all("[name]", figure).some((control) => {
      const name = control.getAttribute("name") ?? "";
      const names = name === "_set" ? new URLSearchParams(control.getAttribute("value") ?? "").keys() : [name];
      return [...names].some((one) => given.has(one));
    }),
  );
}

/**
 * @param {HTMLElement} lesson
 * @param {boolean} turned whether the reader has just come from another step
 */
function show(lesson, turned) {
  if (turned && location.hash === "#main") return;
  const steps = all(".step", lesson);
  const wanted = target(lesson);
  const at = Math.max(
    0,
    steps.findIndex((step) => step.contains(wanted ?? null)),
  );
  const current = steps[at];
  if (wanted?.closest(".figure")) current.setAttribute("data-revealed", "");
  for (const step of steps) step.toggleAttribute("data-current", step === current);
  lesson.setAttribute("data-stepping", at === steps.length - 1 ? "last" : "");

  const seen = noteStep(lesson.dataset.lesson ?? "", current.id, steps.length);
  const entries = all(".outline .steps li", lesson);
  const part = entries[at].dataset.inPart;
  for (const [i, entry] of entries.entries()) {
    entry.hidden = entry.dataset.inPart !== part;
    entry.toggleAttribute("data-seen", seen.includes(steps[i].id));
    need(entry, "a", HTMLElement).ariaCurrent = i === at ? "step" : null;
  }
  for (const link of all("[data-part]", lesson)) link.ariaCurrent = link.dataset.part === part ? "true" : null;
  for (const [rel, step] of Object.entries({ prev: steps[at - 1], next: steps[at + 1] })) {
    const link = need(lesson, `.turn [rel=${rel}]`, HTMLAnchorElement);
    link.hidden = !step;
    link.setAttribute("href", `#${step?.id ?? ""}`);
  }
  if (turned) need(current, "h2", HTMLElement).focus({ preventScroll: true });
  if (wanted?.closest(".exercise")) wanted.scrollIntoView({ behavior: "instant" });
  else if (wanted) scrollTo({ top: 0, behavior: "instant" });
}
