import { all, on } from "./dom.js";

/** The width that a figure is laid out at, before it is enlarged. */
const WIDTH = 820;

/** Fills the screen with a figure, as large as it fits. */
export function enableProjector() {
  document.documentElement.toggleAttribute("data-projects", document.fullscreenEnabled);
  on("click", "[data-project]", (button) => {
    if (document.fullscreenElement) return document.exitFullscreen();
    const figure = button.closest(".figure, .part") ?? all(".workspace, .live")[0];
    (figure.querySelector(".workspace") ?? figure).requestFullscreen();
  });
  document.addEventListener("fullscreenchange", fit);
  addEventListener("resize", fit);
}

function fit() {
  const figure = document.fullscreenElement;
  // It is set on the root, since a patch would take it off the figure.
  const enlarge = (/** @type {number} */ times) => document.documentElement.style.setProperty("--zoom", String(times));
  let zoom = figure ? Math.max(1, innerWidth / WIDTH) : 1;
  for (enlarge(zoom); figure && zoom > 1.25 && figure.scrollHeight > figure.clientHeight + 1; enlarge(zoom))
    zoom *= 0.96;
}
