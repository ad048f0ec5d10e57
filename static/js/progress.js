import { all, need, on } from "./dom.js";
import { keep, recall } from "./storage.js";
import { word } from "./words.js";

/** @typedef {Record<string, {seen: string[], last: string, steps: number}>} Progress */

/** @returns {Progress} */
function stored() {
  return recall("lessons", {});
}

/** @returns {Record<string, string>} */
function answers() {
  return recall("answers", {});
}

/**
 * Keeps a guess, or an exercise's state, under this lesson.
 * @param {string} key
 * @param {string} answer
 */
export function noteAnswer(key, answer) {
  if (recallAnswer(key) !== answer) keep("answers", { ...answers(), [`${location.pathname} ${key}`]: answer });
}

/**
 * @param {string} key
 * @returns {string}
 */
export function recallAnswer(key) {
  return answers()[`${location.pathname} ${key}`] ?? "";
}

/**
 * @param {string} lesson
 * @param {string} step
 * @param {number} steps how many the lesson has
 * @returns {string[]} those that this browser has shown
 */
export function noteStep(lesson, step, steps) {
  const progress = stored();
  const seen = [...new Set([...(progress[lesson]?.seen ?? []), step])];
  keep("lessons", { ...progress, [lesson]: { seen, last: step, steps } });
  return seen;
}

/** Marks the lessons that this browser has begun, and leads back to where it left each. */
export function enableProgress() {
  if (all("[data-progress-of]").length === 0) return;
  addEventListener("pageshow", showProgress);
  on("click", "[data-forget-progress]", () => {
    keep("lessons", {});
    keep("answers", {});
    showProgress();
  });
}

function showProgress() {
  const progress = stored();
  need(document, "#progress-note", HTMLElement).hidden = Object.keys(progress).length === 0;
  for (const link of /** @type {HTMLAnchorElement[]} */ (all("[data-progress-of]"))) {
    const own = progress[link.dataset.progressOf ?? ""];
    const done = own?.seen.length >= own?.steps;
    const label = done ? word("done") : own && word("steps", { seen: own.seen.length, steps: own.steps });
    need(link, ".progress", HTMLElement).textContent = label ?? "";
    link.hash = own && !done ? own.last : "";
  }
}
