import { need } from "./dom.js";
import { secretsFor } from "./secrets.js";
import { word } from "./words.js";

/** Short transfers finish before a progress bar would be worth showing. */
const SHOW_AFTER = 300;

/** @type {XMLHttpRequest | null} */
let current = null;

export function cancelTransfer() {
  current?.abort();
}

/**
 * Posts a form, with progress and a way to cancel, in place of any post under way.
 * It uses XMLHttpRequest because fetch cannot report an upload's progress.
 * @param {string} url
 * @param {FormData} body
 * @returns {Promise<XMLHttpRequest | null>} null if it was cancelled
 */
export function transfer(url, body) {
  cancelTransfer();
  const panel = need(document, "#progress", HTMLElement);
  const bar = need(panel, "progress", HTMLProgressElement);
  const words = need(panel, "span", HTMLElement);
  const request = new XMLHttpRequest();
  const reveal = setTimeout(() => panel.removeAttribute("hidden"), SHOW_AFTER);
  const review = need(document, "#review", HTMLElement);
  current = request;
  review.ariaBusy = "true";
  bar.value = 0;
  words.textContent = word("sending");
  need(panel, "button", HTMLButtonElement).onclick = cancelTransfer;

  request.upload.onprogress = ({ loaded, total }) => {
    bar.value = loaded / total;
    words.textContent = loaded < total ? `${word("sending")} ${Math.floor(100 * bar.value)}%` : word("reading");
  };
  return new Promise((resolve) => {
    request.onabort = () => resolve(null);
    request.onloadend = () => {
      clearTimeout(reveal);
      panel.hidden = true;
      review.ariaBusy = null;
      resolve(request);
    };
    request.open("POST", url);
    request.setRequestHeader("Accept", "application/json");
    if (secretsFor(url)) request.setRequestHeader("Roclab-Token", secretsFor(url));
    request.send(body);
  });
}
