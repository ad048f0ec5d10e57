import { isBusy, settled } from "./channel.js";
import { on, whenPatched } from "./dom.js";

/** A link or a print must carry the last change, and a figure's button builds on it. */
const BUILDS_ON_THE_PAGE = "form[data-live] :is(a[href], [data-print]), form.figure button[name=_set]";

/** Holds such clicks back, and plays them in turn as the page catches up. */
export function enableWaiting() {
  /** @type {HTMLElement[]} */
  const held = [];
  let playing = false;
  const markHeld = () => {
    for (const element of held) element.setAttribute("data-held", "");
  };
  whenPatched(markHeld);

  on("click", BUILDS_ON_THE_PAGE, async (element, event) => {
    const mustWait = isBusy() || held.length > 0;
    if (playing || !mustWait || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    held.push(element);
    markHeld();
    if (held.length > 1) return;
    while (held.length > 0) {
      await settled();
      const [next] = held.splice(0, 1);
      next.removeAttribute("data-held");
      playing = true;
      if (next.isConnected) next.click();
      playing = false;
    }
  });
}
