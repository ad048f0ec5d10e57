import { channelOf, describe, isBusy } from "./channel.js";
import { all, announcePatch, need, on, parse, whenPatched } from "./dom.js";
import { isDragging } from "./drag.js";
import { ask } from "./secrets.js";
import { word } from "./words.js";

/** How long, in milliseconds, the page must rest before a job starts again. */
const QUIET = 150;

/** @type {Map<HTMLElement, {url: string, stop: AbortController}>} */
const runs = new Map();
let waiting = 0;

/** Runs each long job that the page asks for. It stops if its place goes or its query changes. */
export function enableJobs() {
  whenPatched(() => {
    for (const [place, { url, stop }] of runs) {
      if (place.isConnected && place.dataset.job === url) continue;
      stop.abort();
      runs.delete(place);
      need(place, ".result", HTMLElement).inert = true;
    }
    startWhenQuiet();
  });
  on("click", "[data-retry]", (button) => {
    const place = /** @type {HTMLElement} */ (button.closest("[data-job]"));
    start(place);
    need(place, ".running > :last-child", HTMLElement).focus();
  });
  on("click", "[data-cancel]", (button) => {
    const place = /** @type {HTMLElement} */ (button.closest("[data-job]"));
    runs.get(place)?.stop.abort();
    end(place, "hint", word("stopped"));
    need(place, "[data-retry]", HTMLElement).focus();
  });
}

function startWhenQuiet() {
  clearTimeout(waiting);
  const due = all("[data-job]").filter((place) => !runs.has(place));
  const pending = all("[data-pending]")[0];
  if (due.length === 0 && !pending) return;
  waiting = window.setTimeout(() => {
    if (isDragging() || isBusy()) startWhenQuiet();
    else if (pending) channelOf(pending).refresh();
    else for (const place of due) if (!runs.has(place)) start(place);
  }, QUIET);
}

/** @param {HTMLElement} place */
function start(place) {
  const run = { url: place.dataset.job ?? "", stop: new AbortController() };
  runs.set(place, run);
  showControls(place, true);
  place.querySelector(".result > [role=alert]")?.remove();
  follow(place, run.url, run.stop.signal).catch(() => {
    if (!run.stop.signal.aborted) end(place, "notice bad", word("lost"));
  });
}

/**
 * @param {HTMLElement} place
 * @param {boolean} running
 */
function showControls(place, running) {
  need(place, ".running", HTMLElement).hidden = false;
  Object.assign(need(place, "progress", HTMLProgressElement), { hidden: !running, value: 0 });
  need(place, "[data-queued]", HTMLElement).hidden = true;
  need(place, "[data-retry]", HTMLElement).hidden = running;
  for (const cancel of all("[data-cancel]", place)) cancel.hidden = !running;
}

/**
 * The reply is a line of JSON for each step, the last of which holds the result.
 * @param {HTMLElement} place
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function follow(place, url, signal) {
  const reply = await ask(url, { signal });
  if (!reply.ok || !reply.body) return end(place, "notice bad", describe(reply, await reply.text()));
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ""; ; ) {
    const { value, done } = await reader.read();
    signal.throwIfAborted();
    if (done) throw new Error("no result");
    const lines = (unread + value).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) {
      const step = /** @type {{done: number, waiting?: boolean, html?: string}} */ (JSON.parse(line));
      if (step.html) return finish(place, step.html);
      need(place, "progress", HTMLProgressElement).value = step.done;
      need(place, "[data-queued]", HTMLElement).hidden = !step.waiting;
    }
  }
}

/**
 * @param {HTMLElement} place
 * @param {string} html
 */
function finish(place, html) {
  const running = need(place, ".running", HTMLElement);
  const focused = running.contains(document.activeElement);
  showResult(place, parse(html));
  announcePatch();
  running.hidden = true;
  if (focused) all("button, [tabindex]", need(place, ".result", HTMLElement))[0]?.focus();
}

/**
 * @param {HTMLElement} place
 * @param {Node} content
 */
function showResult(place, content) {
  const result = need(place, ".result", HTMLElement);
  result.replaceChildren(content);
  result.inert = false;
}

/**
 * @param {HTMLElement} place
 * @param {string} className
 * @param {string} why there is no result
 */
function end(place, className, why) {
  showResult(place, Object.assign(document.createElement("p"), { className, role: "alert", textContent: why }));
  showControls(place, false);
}
