import { on } from "./dom.js";

export function enablePrinting() {
  on("click", "[data-print]", () => print());
}
