import { positionOf, valueNear } from "./axis.js";
import { cellUnder } from "./cases.js";
import { channelOf } from "./channel.js";
import { all, need, on } from "./dom.js";
import { chartOf, shade } from "./plots.js";

/** @typedef {[x: number, y: number, value: number]} Stop */

/** How far, in pixels, the line may stray from the pointer to land on a short decimal. */
const SNAP = 2;

/** @type {Record<string, number>} */
const KEY_STEPS = {
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  PageUp: 0.1,
  PageDown: -0.1,
  Home: -1,
  End: 1,
};

let dragging = false;

/** @returns {boolean} */
export function isDragging() {
  return dragging;
}

export function enableDragging() {
  on("pointerdown", ".plot[data-drags]", startDrag);
  on("keydown", ".plot[data-drags] [role=slider]", (grip, event) => {
    const step = KEY_STEPS[event.key];
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const plot = /** @type {HTMLElement} */ (grip.closest(".plot"));
    const { track } = chartOf(plot);
    if (track) walk(plot, track, step);
    else nudge(plot, grip, step);
  });
}

/**
 * Moves along a curve, by at least one of its stops.
 * @param {HTMLElement} plot
 * @param {Stop[]} track
 * @param {number} step a share of the way from (0, 0) to (1, 1)
 */
function walk(plot, track, step) {
  const progress = (/** @type {Stop} */ [x, y]) => (x + y) / 2;
  const from = Number(need(plot, ".marker", HTMLElement).getAttribute("aria-valuenow"));
  const ahead = track.filter((stop) => (progress(stop) - from) * Math.sign(step) > 1e-4);
  if (ahead.length > 0)
    stopAt(
      plot,
      nearest(ahead, (stop) => Math.abs(progress(stop) - from - step)),
    );
}

/**
 * @param {Stop[]} stops
 * @param {(stop: Stop) => number} distance
 * @returns {Stop}
 */
function nearest(stops, distance) {
  return stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best));
}

/**
 * Moves a curve's point at once, and the threshold with it.
 * @param {HTMLElement} plot
 * @param {Stop} stop
 */
function stopAt(plot, [x, y, value]) {
  const marker = need(plot, ".marker", HTMLElement);
  marker.style.cssText = `--x:${x};--y:${y}`;
  if (marker.role) marker.setAttribute("aria-valuenow", String((x + y) / 2));
  // An answer to an earlier step must not pull it back.
  marker.dataset.param = plot.dataset.drags;
  moveTo(plot, value);
}

/**
 * @param {HTMLElement} plot
 * @param {HTMLElement} grip
 * @param {number} step a share of the axis
 */
function nudge(plot, grip, step) {
  const { knots } = chartOf(plot);
  const value = Number(grip.getAttribute("aria-valuenow"));
  const moved = valueNear(knots, positionOf(knots, value) + step, 0.004);
  const atLeastOne = Math.sign(step) * Math.max(1, Math.round(Math.abs(moved - value)));
  moveTo(plot, "leastWhole" in plot.dataset ? value + atLeastOne : moved, grip.parentElement?.dataset.param);
}

/**
 * The cursor that was grabbed, or else the nearest.
 * @param {HTMLElement} plot
 * @param {PointerEvent} down
 * @returns {HTMLElement | undefined}
 */
function cursorAt(plot, down) {
  /** @param {HTMLElement} cursor */
  const distance = (cursor) =>
    cursor.contains(/** @type {Node} */ (down.target))
      ? -1
      : Math.abs(cursor.getBoundingClientRect().left - down.clientX);
  return all(".cursor", plot).sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * @param {HTMLElement} plot
 * @param {PointerEvent} down
 */
function startDrag(plot, down) {
  if (down.button !== 0 || !down.isPrimary) return;
  const grip = /** @type {Element} */ (down.target).closest(".handle, .marker")?.getBoundingClientRect();
  const offsetX = grip ? down.clientX - (grip.left + grip.right) / 2 : 0;
  const offsetY = grip ? down.clientY - (grip.top + grip.bottom) / 2 : 0;
  // A finger may be starting to scroll, and a click on a region asks for its cases: neither moves anything yet.
  const cell = grip || /** @type {Element} */ (down.target).closest(".cursor") ? undefined : cellUnder(plot, down);
  const cursor = cursorAt(plot, down);
  const param = cursor?.dataset.param;
  let following = (down.pointerType !== "touch" && !cell) || grip !== undefined;
  dragging = true;
  const finished = new AbortController();
  const { signal } = finished;

  /** @param {PointerEvent} event */
  const move = (event) => {
    following ||= Math.abs(event.clientX - down.clientX) > 6;
    if (following) follow(plot, event.clientX - offsetX, event.clientY - offsetY, param);
  };
  /** @param {PointerEvent} event */
  const end = (event) => {
    finished.abort();
    dragging = false;
    if (event.type !== "pointerup" || following) return;
    if (cell) cell.click();
    else follow(plot, event.clientX, event.clientY, param);
  };
  plot.addEventListener("pointermove", move, { signal });
  // The plot may be gone by then.
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
  plot.setPointerCapture(down.pointerId);

  down.preventDefault();
  const handle = all("[role=slider]", cursor ?? plot)[0];
  if (handle) handle.focus({ preventScroll: true, focusVisible: false });
  else if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  if (!grip) move(down);
}

/**
 * @param {HTMLElement} plot
 * @param {number} clientX
 * @param {number} clientY
 * @param {string} [param]
 */
function follow(plot, clientX, clientY, param) {
  const area = need(plot, ".area", HTMLElement).getBoundingClientRect();
  const [x, y] = [(clientX - area.left) / area.width, (area.bottom - clientY) / area.height];
  const { knots, track } = chartOf(plot);
  if (!track) {
    const edge = SNAP / area.width;
    moveTo(plot, valueNear(knots, x < edge ? 0 : x > 1 - edge ? 1 : x, edge), param);
    return;
  }
  stopAt(
    plot,
    nearest(track, (stop) => Math.hypot(stop[0] - x, stop[1] - y)),
  );
}

/**
 * Moves the lines at once, and asks the server for the numbers.
 * @param {HTMLElement} plot
 * @param {number} wanted
 * @param {string} param
 */
export function moveTo(plot, wanted, param = plot.dataset.drags ?? "") {
  const form = /** @type {HTMLFormElement} */ (plot.closest("form"));
  const { knots } = chartOf(plot);
  const least = plot.dataset.leastWhole;
  const most = Math.floor(knots[knots.length - 1][1]);
  const value = least === undefined ? wanted : Math.min(Math.max(Math.round(wanted), Number(least)), most);

  for (const cursor of all(`.cursor[data-param="${param}"]`, form)) {
    const owner = /** @type {HTMLElement} */ (cursor.closest(".plot"));
    cursor.style.setProperty("--x", String(positionOf(chartOf(owner).knots, value)));
    for (const handle of all(".handle", cursor)) {
      handle.textContent = String(value);
      handle.setAttribute("aria-valuenow", String(value));
    }
    shade(owner);
  }
  const box = form.elements.namedItem(param);
  if (box instanceof HTMLInputElement) box.value = String(value);
  channelOf(form).change(param, [String(value)], true);
  channelOf(form).send();
}
