import { on } from "./dom.js";

/** Keeps links useful inside another site's iframe. */
export function enableFramedLinks() {
  if (window.top === window) return;
  // The pages that save, delete or set homework refuse to be framed.
  on("click", '.embedded a, a[href*="/upload"], a[href*="/delete"], a[href*="/homework"]', (element, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const link = /** @type {HTMLAnchorElement} */ (element);
    event.preventDefault();
    const opened = window.open(link.href, "_blank");
    if (opened) opened.opener = null;
    // A sandbox may forbid new tabs. Replacing adds nothing to the host's history.
    else if (link.closest(".embedded")) location.replace(link.href);
  });
}
