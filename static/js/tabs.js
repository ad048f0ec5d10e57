import { all, on } from "./dom.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

/** Lets the arrow keys move along a row of tabs. */
export function enableTabs() {
  on("keydown", "[role=tab]", (tab, event) => {
    if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
    const tabs = all("[role=tab]", tab.parentElement ?? tab);
    const next = tabs.at((tabs.indexOf(tab) + STEPS[event.key]) % tabs.length);
    next?.focus();
    next?.click();
  });
}
