import { settled } from "./channel.js";
import { all, on } from "./dom.js";

/** Brings a cell's cases into view, since on a phone they lie far below it; and gives wide ones the screen. */
export function enableCases() {
  on("click", "[data-cell]", async () => {
    await settled();
    const tools = all(".tools")[0];
    if (tools && tools.getBoundingClientRect().top > innerHeight / 2) tools.scrollIntoView({ block: "start" });
  });
  on("click", "[data-enlarge]", (button) => {
    if (document.fullscreenElement) document.exitFullscreen();
    else button.closest(".tool")?.requestFullscreen();
  });
}

/**
 * @param {HTMLElement} plot
 * @param {PointerEvent} event
 * @returns {HTMLElement | undefined} the matrix's button for the region under the pointer; of two, the mistake's
 */
export function cellUnder(plot, event) {
  if (!plot.closest(".opens-cases")) return undefined;
  const fills = document.elementsFromPoint(event.clientX, event.clientY).map((under) => under.getAttribute("fill"));
  const cell = ["fp", "fn", "tp", "tn"].find((key) => fills.includes(`url(#fill-${key})`));
  return all(`[data-cell="${cell}"]`)[0];
}
