import { all, need, on } from "./dom.js";
import { word } from "./words.js";

const KEY = "roclab.lessons";

/** @typedef {Record<string, {seen: string[], last: string, steps: number}>} Progress */

/** @returns {Progress} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {}; // A sandboxed frame has no storage.
  }
}

/** @param {Progress} progress */
function store(progress) {
  try {
    localStorage.setItem(KEY, JSON.stringify(progress));
  } catch {
    // The lesson works without it.
  }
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
  store({ ...progress, [lesson]: { seen, last: step, steps } });
  return seen;
}

/** Marks the lessons that this browser has begun, and leads back to where it left each. */
export function enableProgress() {
  if (all("[data-progress-of]").length === 0) return;
  addEventListener("pageshow", showProgress);
  on("click", "[data-forget-progress]", () => {
    store({});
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
