import { all } from "./dom.js";

/** @type {Map<string, {position: string | undefined, kept: boolean}>} the user's own ticks, by column */
const ticks = new Map();

/** @param {HTMLInputElement} box */
export function noteTick(box) {
  ticks.set(box.value, { position: box.dataset.position, kept: box.checked });
}

export function forgetTicks() {
  ticks.clear();
}

/**
 * Lays the user's ticks over a new preview. A column that was unticked stays so under another name.
 * @param {HTMLFormElement} form
 */
export function restoreTicks(form) {
  const boxes = /** @type {HTMLInputElement[]} */ (all("[type=checkbox][name=keep]", form));
  for (const [name, { position, kept }] of ticks) {
    const renamed = boxes.find((box) => !kept && box.dataset.position === position && !ticks.has(box.value));
    const box = boxes.find(({ value }) => value === name) ?? renamed;
    if (box) box.checked = kept;
  }
}
