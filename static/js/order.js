import { all, on } from "./dom.js";

/** Keeps a list of selects an order: taking a value from one gives it the value left over. */
export function enableOrdering() {
  on("input", "select[data-swaps]", (changed) => {
    const places = /** @type {HTMLSelectElement[]} */ (all("select", changed.closest("fieldset") ?? changed));
    const chosen = /** @type {HTMLSelectElement} */ (changed);
    const robbed = places.find((place) => place !== chosen && place.value === chosen.value);
    const spare = [...chosen.options].find(({ value }) => value && !places.some((place) => place.value === value));
    if (robbed && spare) robbed.value = spare.value;
  });
}
