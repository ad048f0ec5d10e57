import { isBusy, settled } from "./channel.js";
import { on } from "./dom.js";

/** Holds back a link or a print until the page shows the last change, which it must carry. */
export function enableWaiting() {
  let released = false;
  on("click", "form[data-live] :is(a[href], [data-print])", async (element, event) => {
    if (released || !isBusy() || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    await settled();
    released = true;
    element.click();
    released = false;
  });
}
