import "./secrets.js";

/** Safari fails after 100 changes of the address in 30 seconds. */
const BETWEEN_WRITES = 350;
const RESCUE = "roclab.unwritten";
/** Marks a step of the history that the page has moved on from, though its address may be the same. */
const LEFT = "left";

/** @type {string | null} */
let state = null;
let written = true;
let resting = false;
let pointerIsDown = false;
/** The address of what the page shows, as far as that has been written. */
let shown = here();

/** @returns {string} */
function here() {
  return location.pathname + location.search;
}

/**
 * Asks the history itself, since a timer can run between Back and its "popstate".
 * @returns {boolean} whether it is at another view, which no late reply may overwrite
 */
function isLeaving() {
  return history.state === LEFT || here() !== shown;
}

/**
 * @param {string} query
 * @returns {string}
 */
function addressOf(query) {
  return `${location.pathname}${query && "?"}${query}${location.hash}`;
}

/**
 * Keeps the address and the page the same through reloads and the Back button.
 * @param {() => string | null} intended the page's query with the changes that are on their way
 */
export function enableAddress(intended) {
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      pointerIsDown = type === "pointerdown";
      if (!pointerIsDown) writeAddress();
    });
  }
  if (history.state === LEFT) history.replaceState(null, "");
  addEventListener("popstate", () => {
    if (isLeaving()) location.reload();
  });
  addEventListener("pagehide", () => {
    const query = intended() ?? state;
    if (query !== null && !isLeaving())
      withStorage((storage) => storage.setItem(RESCUE, JSON.stringify([shown, addressOf(query)])));
  });
  withStorage(rescue);
}

/**
 * Goes on to where the page was when it was left, if its address had not caught up.
 * @param {Storage} storage
 */
function rescue(storage) {
  const [from, to] = JSON.parse(storage.getItem(RESCUE) ?? "[]");
  if (from?.split("?")[0] !== location.pathname) return;
  storage.removeItem(RESCUE);
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // A reload keeps the address that it began with, though the old page may have written another since.
  const resumes = visit?.type === "reload" || (visit?.type === "back_forward" && from === here());
  if (resumes && to !== here() + location.hash) location.replace(to);
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A sandboxed frame has no storage.
  }
}

/** @returns {string | null} the page's query, once any figure has changed it */
export function pageState() {
  return state;
}

/** @param {string} query */
export function setPageState(query) {
  [state, written] = [query, false];
  if (!pointerIsDown) writeAddress();
}

/**
 * Gives the address the seals of a page's query, so that its owner can copy it. The rest stays as it was typed.
 * @param {string} query
 */
export function sealAddress(query) {
  const isSeal = (/** @type {string} */ pair) => pair.startsWith("seal=");
  const typed = location.search.slice(1).split("&");
  const pairs = [...typed.filter((pair) => pair && !isSeal(pair)), ...query.split("&").filter(isSeal)];
  if (state !== null || isLeaving()) return;
  history.replaceState(null, "", addressOf(pairs.join("&")));
  shown = here();
}

/**
 * Gives the page another address, as if a link had been followed.
 * @param {string} address
 */
export function becomePage(address) {
  history.pushState(null, "", address);
  [state, written, shown] = [null, true, here()];
}

/** Leaves the view as it is now in the history, so that Back returns to it. */
export function keepStep() {
  try {
    history.replaceState(LEFT, "", state === null ? location.href : addressOf(state));
    history.pushState(null, "", location.href);
    shown = here();
  } catch {
    // A sandboxed frame has no history.
  }
}

function writeAddress() {
  if (written || resting || isLeaving()) return;
  [written, resting] = [true, true];
  setTimeout(() => {
    resting = false;
    writeAddress();
  }, BETWEEN_WRITES);
  try {
    history.replaceState(null, "", addressOf(state ?? ""));
    shown = here();
  } catch {
    // A sandboxed frame has no address bar to keep.
  }
}
