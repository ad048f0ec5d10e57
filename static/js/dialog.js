import { announcePatch, need, on, showStatus } from "./dom.js";
import { ask } from "./secrets.js";
import { word } from "./words.js";

/** Opens a link's form in a dialog, instead of as a page of its own. */
export function enableDialogs() {
  on("click", "a[data-dialog]", async (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    try {
      const reply = await ask(link.getAttribute("href") ?? "");
      open(need(new DOMParser().parseFromString(await reply.text(), "text/html"), "main > *", HTMLElement));
    } catch {
      showStatus(word("unreachable"), 5000);
    }
  });
}

/** @param {HTMLElement} content */
function open(content) {
  document.querySelector("dialog")?.remove();
  const dialog = document.createElement("dialog");
  const close = Object.assign(document.createElement("button"), {
    className: "button small close",
    textContent: word("close"),
  });
  dialog.ariaLabel = content.querySelector("h1")?.textContent ?? "";
  dialog.setAttribute("closedby", "any");
  dialog.append(close, content);
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  announcePatch();
}
