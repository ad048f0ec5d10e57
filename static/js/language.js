import { on } from "./dom.js";

/** Keeps the switch of language at the page's address, which figures and steps change. */
export function enableLanguageSwitch() {
  on("click", "a[hreflang]", (link) => {
    const address = new URL(location.href);
    address.searchParams.set("lang", link.getAttribute("hreflang") ?? "");
    link.setAttribute("href", address.href);
  });
}
