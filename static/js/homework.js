import { all, on, parse, showStatus } from "./dom.js";
import { patch } from "./patch.js";
import { word } from "./words.js";

/** Checks a student's answers without leaving the page, or the box. */
export function enableChecking() {
  on("submit", "form[data-checks]", async (element, event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (element);
    const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    try {
      const verdicts = all(".feedback", parse(await (await fetch(form.action, { method: "POST", body })).text()));
      if (verdicts.length === 0) throw new Error("The reply is not a problem set");
      patch(verdicts.map((verdict) => verdict.outerHTML).join(""));
    } catch {
      showStatus(word("unreachable"), 5000);
    }
  });
}
