import { valueNear } from "./axis.js";
import { need, on } from "./dom.js";
import { moveTo } from "./drag.js";
import { chartOf } from "./plots.js";

const DURATION = 5000;

/** Lets a button sweep its figure's threshold from the top of the axis to the bottom. */
export function enableSweep() {
  let timer = 0;
  const stop = () => {
    clearInterval(timer);
    timer = 0;
  };
  on("pointerdown", ".plot", stop);
  on("keydown", "[role=slider], input", stop);
  on("click", "[data-sweep]", (button) => {
    if (timer) return stop();
    const plot = need(/** @type {HTMLElement} */ (button.closest("form")), ".plot[data-drags]", HTMLElement);
    const steps = matchMedia("(prefers-reduced-motion: reduce)").matches ? 5 : 100;
    let step = 0;
    const advance = () => {
      moveTo(plot, valueNear(chartOf(plot).knots, 1 - step / steps, 0.004));
      if (step++ === steps) stop();
    };
    timer = window.setInterval(advance, DURATION / steps);
    advance();
  });
}
