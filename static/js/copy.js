import { settled } from "./channel.js";
import { on, showStatus } from "./dom.js";

export function enableCopying() {
  on("click", "[data-copy], [data-copy-text]", async (button) => {
    const text = settled().then(() => {
      const source = document.getElementById(button.dataset.copy ?? "");
      return source instanceof HTMLTextAreaElement ? source.value : (button.dataset.copyText ?? "");
    });
    if (await copy(text, button)) {
      button.setAttribute("data-copied", "");
      setTimeout(() => button.removeAttribute("data-copied"), 1500);
      showStatus("Copied.", 1500);
    } else {
      showStatus("The browser would not copy. Select the text and copy it by hand.", 5000);
    }
  });
}

/**
 * @param {Promise<string>} text
 * @param {HTMLElement} button
 * @returns {Promise<boolean>}
 */
async function copy(text, button) {
  try {
    // Safari lets only the click itself copy, so it is handed the text to come.
    const plain = text.then((ready) => new Blob([ready], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": plain })]);
    return true;
  } catch {
    // Plain-HTTP hosts and frames have no clipboard API. The box goes beside the
    // button, because nothing outside an open dialog can be selected.
    const box = Object.assign(document.createElement("textarea"), { value: await text, className: "visually-hidden" });
    button.after(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    button.focus();
    return copied;
  }
}
