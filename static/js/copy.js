import { settled } from "./channel.js";
import { on, showStatus } from "./dom.js";
import { word } from "./words.js";

export function enableCopying() {
  on("click", "[data-copy], [data-copy-text]", async (button) => {
    const source = () => document.getElementById(button.dataset.copy ?? "");
    const text = settled().then(() => {
      const box = source();
      return box instanceof HTMLTextAreaElement ? box.value : (box?.dataset.plain ?? button.dataset.copyText ?? "");
    });
    const html = source()?.hasAttribute("data-plain") ? settled().then(() => source()?.innerHTML ?? "") : null;
    if (await copy(text, html, button)) {
      button.setAttribute("data-copied", "");
      setTimeout(() => button.removeAttribute("data-copied"), 1500);
      showStatus(word("copied"), 1500);
    } else {
      showStatus(word("notCopied"), 5000);
    }
  });
}

/**
 * @param {Promise<string>} text
 * @param {Promise<string> | null} html what a word processor takes instead
 * @param {HTMLElement} button
 * @returns {Promise<boolean>}
 */
async function copy(text, html, button) {
  const forms = Object.entries({ "text/plain": text, ...(html && { "text/html": html }) });
  try {
    // Safari lets only the click itself copy, so it is handed the text to come.
    const blobs = forms.map(([type, content]) => [type, content.then((ready) => new Blob([ready], { type }))]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    return true;
  } catch {
    // Plain-HTTP hosts and frames have no clipboard API. The box goes beside the
    // button, because nothing outside an open dialog can be selected.
    const box = Object.assign(document.createElement("textarea"), { value: await text, className: "visually-hidden" });
    const markup = await html;
    box.addEventListener("copy", (event) => {
      if (markup === null) return;
      event.clipboardData?.setData("text/plain", box.value);
      event.clipboardData?.setData("text/html", markup);
      event.preventDefault();
    });
    button.after(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    button.focus();
    return copied;
  }
}
