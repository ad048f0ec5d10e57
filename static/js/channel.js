import { pageState, setPageState } from "./address.js";
import { need, showStatus } from "./dom.js";
import { patch } from "./patch.js";

const SLOW_AFTER = 1000;
const GIVE_UP_AFTER = 30000;
const LONGEST_PAUSE = 3000;

/**
 * A live form's line to the server. One request is in flight at a time, and the
 * next carries every change made meanwhile, so an old answer can never overwrite
 * a newer one.
 */
class Channel {
  /** @type {Map<string, string[]>} */
  #changes = new Map();
  #quick = true;
  /** @type {Promise<void> | null} */
  #running = null;
  #form;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
  }

  /**
   * Notes a parameter's new values, for the next send.
   * @param {string} name
   * @param {string[]} values
   * @param {boolean} [quick] whether it moves only the threshold's point
   */
  change(name, values, quick = false) {
    this.#changes.set(name, values);
    this.#quick &&= quick;
  }

  /** @returns {Promise<void>} settles when the page shows every change */
  send() {
    this.#running ??= this.#drain().finally(() => {
      this.#running = null;
    });
    return this.#running;
  }

  async #drain() {
    for (let pause = 250; this.#changes.size > 0 && this.#form.isConnected; ) {
      const [changes, quick] = [this.#changes, this.#quick];
      [this.#changes, this.#quick] = [new Map(), true];
      const failure = await this.#ask(changes, quick);
      this.#markStale(failure);
      if (failure) {
        [this.#changes, this.#quick] = [new Map([...changes, ...this.#changes]), quick && this.#quick];
        await new Promise((resume) => setTimeout(resume, pause));
        pause = Math.min(2 * pause, LONGEST_PAUSE);
      }
    }
  }

  /**
   * @param {Map<string, string[]>} changes
   * @param {boolean} quick
   * @returns {Promise<string>} what went wrong, if it is worth trying again
   */
  async #ask(changes, quick) {
    const form = this.#form;
    const shared = !("private" in form.dataset);
    const state = () => need(form, "[name=_state]", HTMLInputElement).value;
    const query = new URLSearchParams({ _state: (shared ? pageState() : null) ?? state() });
    for (const [name, values] of changes) for (const value of values) query.append(name, value);

    const slow = setTimeout(() => this.#markStale("Waiting for the server…"), SLOW_AFTER);
    try {
      const url = `${form.dataset.live}${quick && form.dataset.moved !== undefined ? "/moved" : ""}?${query}`;
      const reply = await fetch(url, { signal: AbortSignal.timeout(GIVE_UP_AFTER) });
      const text = await reply.text();
      if (reply.status === 404)
        location.reload(); // deleted: the page will say so
      else if (!reply.ok) return `${describe(reply, text)} Trying again…`;
      else patch(text, (name) => this.#changes.has(name));
    } catch {
      return "The server cannot be reached, so the numbers are out of date. Trying again…";
    } finally {
      clearTimeout(slow);
    }
    if (shared) setPageState(state());
    return "";
  }

  /** @param {string} why */
  #markStale(why) {
    if (why || document.body.hasAttribute("data-waiting")) showStatus(why);
    this.#form.toggleAttribute("data-stale", why !== "");
    document.body.toggleAttribute("data-waiting", why !== "");
  }
}

/**
 * @param {Response} reply
 * @param {string} text
 * @returns {string}
 */
export function describe(reply, text) {
  const ours = reply.headers.get("Content-Type") === "application/problem+json";
  return ours ? JSON.parse(text).detail : `The server answered ${reply.status}, so the numbers are out of date.`;
}

/** @type {WeakMap<HTMLFormElement, Channel>} */
const channels = new WeakMap();

/**
 * @param {Element} inside
 * @returns {Channel}
 */
export function channelOf(inside) {
  const form = /** @type {HTMLFormElement} */ (inside.closest("form"));
  const channel = channels.get(form) ?? new Channel(form);
  channels.set(form, channel);
  return channel;
}
