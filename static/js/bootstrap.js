import { describe } from "./channel.js";
import { all, need, on, parse, whenPatched } from "./dom.js";
import { keepingFocus } from "./focus.js";

/** @type {Map<HTMLElement, AbortController>} */
const runs = new Map();

/** Runs each bootstrap that the page asks for, and stops it if its place goes. */
export function enableBootstrap() {
  whenPatched(() => {
    for (const [place, run] of runs) {
      if (place.isConnected) continue;
      run.abort();
      runs.delete(place);
    }
    for (const place of all("[data-bootstrap]")) {
      if (!runs.has(place)) start(place);
    }
  });
  on("click", "[data-retry]", (button) => {
    const place = /** @type {HTMLElement} */ (button.closest("[data-bootstrap]"));
    place.querySelector(".notice")?.remove();
    showFailed(place, false);
    need(place, "[name=_set]", HTMLElement).focus();
    start(place);
  });
}

/** @param {HTMLElement} place */
function start(place) {
  const run = new AbortController();
  runs.set(place, run);
  follow(place, run.signal).catch(() => fail(place, "The connection was lost before the last round."));
}

/**
 * @param {HTMLElement} place
 * @param {boolean} failed
 */
function showFailed(place, failed) {
  Object.assign(need(place, "progress", HTMLProgressElement), { hidden: failed, value: 0 });
  need(place, "[data-retry]", HTMLElement).hidden = !failed;
}

/**
 * The reply is a line of JSON for each step, the last of which holds the result.
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 */
async function follow(place, signal) {
  const reply = await fetch(place.dataset.bootstrap ?? "", { signal });
  if (!reply.ok || !reply.body) return fail(place, describe(reply, await reply.text()));
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ""; ; ) {
    const { value, done } = await reader.read();
    if (done) throw new Error("no result");
    const lines = (unread + value).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) {
      const step = /** @type {{round: number, html?: string}} */ (JSON.parse(line));
      const { html } = step;
      if (html) return keepingFocus(() => place.replaceChildren(parse(html)));
      need(place, "progress", HTMLProgressElement).value = step.round;
    }
  }
}

/**
 * @param {HTMLElement} place
 * @param {string} why
 */
function fail(place, why) {
  const notice = Object.assign(document.createElement("p"), {
    className: "notice bad",
    role: "alert",
    textContent: why,
  });
  place.prepend(notice);
  showFailed(place, true);
}
