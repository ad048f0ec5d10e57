import { becomePage } from "./address.js";
import { announcePatch, need, showStatus } from "./dom.js";
import { enableUpload, takeFiles } from "./upload.js";
import { enableUploadList } from "./upload-list.js";
import { word } from "./words.js";

/** Takes a file that is dropped on any page that may upload. */
export function enableDropping() {
  const { body } = document;
  // The upload page refuses to be framed, so a framed page must not become it.
  if (window.top !== window || !(body.dataset.upload || document.getElementById("upload"))) return;
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => body.classList.remove("dropping"));
  document.addEventListener("drop", async (event) => {
    body.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    try {
      if (body.dataset.upload) await becomeUploadPage(body.dataset.upload);
    } catch {
      return showStatus(word("unreachable"), 5000);
    }
    takeFiles(files, /** @type {Element} */ (event.target));
  });
}

/**
 * Following a link would lose the file, so the upload page is brought to it.
 * @param {string} address
 */
async function becomeUploadPage(address) {
  const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  need(page, "#upload", HTMLFormElement);
  for (const part of [".site-header", "main"]) need(document, part, Element).replaceWith(need(page, part, Element));
  document.querySelector("dialog")?.remove();
  document.title = page.title;
  delete document.body.dataset.upload;
  becomePage(address);
  scrollTo(0, 0);
  announcePatch();
  enableUpload();
  enableUploadList();
}
