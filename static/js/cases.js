import { settled } from "./channel.js";
import { all, on, whenPatched } from "./dom.js";

/** @type {(() => void) | null} */
let landAgain = null;

/** Brings a tool into view, since on a phone it lies far below what opens it. */
export function enableCases() {
  on("click", "[data-cell], [data-opens]", async () => {
    await settled();
    const tools = all(".tools")[0];
    if (tools && tools.getBoundingClientRect().top > innerHeight / 2) tools.scrollIntoView({ block: "start" });
  });
  on("click", "[data-lands]", async (button) => {
    await settled();
    const land = () =>
      all(`[id$="-${button.dataset.lands}"]`)[0]?.scrollIntoView({ block: "start", behavior: "instant" });
    land();
    // A job's result may push it down, unless the reader has moved on by then.
    landAgain = land;
  });
  whenPatched(() => landAgain?.());
  for (const type of ["pointerdown", "keydown", "wheel"]) {
    addEventListener(type, () => {
      landAgain = null;
    });
  }
  // On a phone, the line under the title follows the summary's first finding.
  whenPatched(() => {
    const [line, first] = [all(".gravest > span")[0], all(".summary li")[0]];
    if (!line || !first) return;
    line.textContent = first.querySelector("span")?.textContent ?? "";
    line.className = first.className;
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
  const review = plot.querySelector(".review-zone")?.getBoundingClientRect();
  if (cell && review && review.left < event.clientX && event.clientX < review.right) {
    return all(`[data-zone="review"][data-cell="${cell === "tp" ? "fn" : "tn"}"]`)[0];
  }
  return all(`[data-cell="${cell}"]`)[0];
}
