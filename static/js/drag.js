import { positionOf, valueNear } from "./axis.js";
import { channelOf } from "./channel.js";
import { all, need, on } from "./dom.js";
import { chartOf, shade } from "./plots.js";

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

export function enableDragging() {
  on("pointerdown", ".plot[data-drags]", startDrag);
  on("keydown", ".plot[data-drags] .handle", (handle, event) => {
    const step = KEY_STEPS[event.key];
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    nudge(/** @type {HTMLElement} */ (handle.closest(".plot")), Number(handle.getAttribute("aria-valuenow")), step);
  });
}

/**
 * @param {HTMLElement} plot
 * @param {number} value
 * @param {number} step a share of the axis
 */
function nudge(plot, value, step) {
  const { knots } = chartOf(plot);
  const moved = valueNear(knots, positionOf(knots, value) + step, 0.004);
  const atLeastOne = Math.sign(step) * Math.max(1, Math.round(Math.abs(moved - value)));
  moveTo(plot, "leastWhole" in plot.dataset ? value + atLeastOne : moved);
}

/**
 * @param {HTMLElement} plot
 * @param {PointerEvent} down
 */
function startDrag(plot, down) {
  if (down.button !== 0 || !down.isPrimary) return;
  const grip = /** @type {Element} */ (down.target).closest(".handle")?.getBoundingClientRect();
  const offset = grip ? down.clientX - (grip.left + grip.right) / 2 : 0;
  // A finger may be starting to scroll, so it moves nothing until it shows otherwise.
  let following = down.pointerType !== "touch" || grip !== undefined;
  const finished = new AbortController();
  const { signal } = finished;

  /** @param {PointerEvent} event */
  const move = (event) => {
    following ||= Math.abs(event.clientX - down.clientX) > 6;
    if (following) follow(plot, event.clientX - offset, event.clientY);
  };
  /** @param {PointerEvent} event */
  const end = (event) => {
    if (event.type === "pointerup" && !following) follow(plot, event.clientX, event.clientY);
    finished.abort();
  };
  plot.addEventListener("pointermove", move, { signal });
  plot.addEventListener("pointerup", end, { signal });
  plot.addEventListener("pointercancel", end, { signal });
  plot.setPointerCapture(down.pointerId);

  down.preventDefault();
  const handle = all(".handle", plot)[0];
  if (handle) handle.focus({ preventScroll: true, focusVisible: false });
  else if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  if (!grip) move(down);
}

/**
 * @param {HTMLElement} plot
 * @param {number} clientX
 * @param {number} clientY
 */
function follow(plot, clientX, clientY) {
  const area = need(plot, ".area", HTMLElement).getBoundingClientRect();
  const [x, y] = [(clientX - area.left) / area.width, (area.bottom - clientY) / area.height];
  const { knots, track } = chartOf(plot);
  if (!track) {
    const edge = SNAP / area.width;
    moveTo(plot, valueNear(knots, x < edge ? 0 : x > 1 - edge ? 1 : x, edge));
    return;
  }
  const distance = (/** @type {number[]} */ stop) => Math.hypot(stop[0] - x, stop[1] - y);
  moveTo(plot, track.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best))[2]);
}

/**
 * Moves the lines at once, and asks the server for the numbers.
 * @param {HTMLElement} plot
 * @param {number} wanted
 */
export function moveTo(plot, wanted) {
  const form = /** @type {HTMLFormElement} */ (plot.closest("form"));
  const param = plot.dataset.drags ?? "";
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
