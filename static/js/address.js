/** @type {string | null} */
let state = null;
let written = true;
let recentWrites = 0;
let timer = 0;
let pointerIsDown = false;

for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    pointerIsDown = type === "pointerdown";
    writeAddress();
  });
}

/** @returns {string | null} the page's query, once any figure has changed it */
export function pageState() {
  return state;
}

/**
 * Keeps the address bar up to date. Browsers refuse more than a few history
 * changes a second, so a drag or a burst of keys waits for a pause.
 * @param {string} query
 */
export function setPageState(query) {
  [state, written] = [query, false];
  clearTimeout(timer);
  if (recentWrites < 25 && !pointerIsDown) writeAddress();
  else timer = window.setTimeout(writeAddress, 400);
}

function writeAddress() {
  if (written) return;
  written = true;
  recentWrites++;
  setTimeout(() => recentWrites--, 10000);
  try {
    history.replaceState(null, "", `${location.pathname}${state && "?"}${state}${location.hash}`);
  } catch {
    // A sandboxed frame has no address bar to keep.
  }
}
