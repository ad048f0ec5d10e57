import { all, on } from "./dom.js";

/** Keeps the switch of language at the page's address, which figures and steps change. */
export function enableLanguageSwitch() {
  on("click", "a[hreflang]", (link, event) => {
    const address = new URL(location.href);
    address.searchParams.set("lang", link.getAttribute("hreflang") ?? "");
    const [answers] = /** @type {HTMLFormElement[]} */ (all("form[data-checks]"));
    if (answers) {
      event.preventDefault();
      answers.action = address.href;
      answers.submit();
    } else link.setAttribute("href", address.href);
  });
}
