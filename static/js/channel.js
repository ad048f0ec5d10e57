import { pageState, sealAddress, setPageState } from "./address.js";
import { all, need, showStatus } from "./dom.js";
import { patch } from "./patch.js";
import { ask } from "./secrets.js";
import { word } from "./words.js";

/** @typedef {Map<string, string[]>} Changes a parameter with no values is removed */

const SLOW_AFTER = 1000;
const GIVE_UP_AFTER = 30000;
const LONGEST_PAUSE = 3000;
const REOPEN = "_reopen";

/**
 * A live form's line to the server. One request is in flight at a time, and the
 * next carries every change made meanwhile, so an old answer can never overwrite
 * a newer one.
 */
class Channel {
  /** @type {Changes} */
  #changes = new Map();
  /** @type {Changes} */
  #inFlight = new Map();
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

  /** @returns {boolean} whether the page has yet to show some change */
  get busy() {
    return this.#running !== null || (this.#changes.size > 0 && !("manual" in this.#form.dataset));
  }

  /** @returns {boolean} whether its state is the page's */
  get shared() {
    return !("private" in this.#form.dataset);
  }

  /** @returns {string} */
  #ownState() {
    return need(this.#form, "[name=_state]", HTMLInputElement).value;
  }

  /** @returns {string} */
  #state() {
    return (this.shared ? pageState() : null) ?? this.#ownState();
  }

  /** @returns {string} the state, once every change has gone through */
  intended() {
    const query = new URLSearchParams(this.#state());
    for (const [name, values] of [...this.#inFlight, ...this.#changes]) {
      query.delete(name);
      for (const value of values) query.append(name, value);
    }
    return String(query);
  }

  /** @returns {Promise<void>} settles when the page shows every change */
  send() {
    this.#running ??= this.#drain().finally(() => {
      this.#running = null;
    });
    return this.#running;
  }

  /** Asks for the whole form again, with nothing changed. */
  refresh() {
    this.change("_refresh", []);
    return this.send();
  }

  /**
   * Draws the form anew from the page's own link, which stays as it is.
   * @returns {Promise<void>}
   */
  reopen() {
    this.change(REOPEN, []);
    return this.send();
  }

  async #drain() {
    for (let pause = 250; this.#changes.size > 0 && this.#form.isConnected; ) {
      const [changes, quick] = [this.#changes, this.#quick];
      [this.#changes, this.#quick] = [new Map(), true];
      this.#inFlight = changes;
      const failure = await this.#ask(changes, quick);
      this.#inFlight = new Map();
      this.#markStale(failure);
      if (failure) {
        [this.#changes, this.#quick] = [new Map([...changes, ...this.#changes]), quick && this.#quick];
        await new Promise((resume) => setTimeout(resume, pause));
        pause = Math.min(2 * pause, LONGEST_PAUSE);
      }
    }
  }

  /**
   * @param {Changes} changes
   * @param {boolean} quick
   * @returns {Promise<string>} what went wrong, if it is worth trying again
   */
  async #ask(changes, quick) {
    const form = this.#form;
    const reopens = changes.has(REOPEN) && changes.size === 1;
    const query = new URLSearchParams(reopens ? location.search : { _state: this.#state() });
    // A removal goes in _set, since an empty field of its own is a box that was emptied.
    const removals = new URLSearchParams();
    for (const [name, values] of changes) {
      for (const value of values) query.append(name, value);
      if (values.length === 0 && !reopens) removals.append(name, "");
    }
    if (removals.size > 0) query.append("_set", String(removals));
    // The state holds only what was accepted, so a mistyped box goes with every change until it is mended.
    for (const box of /** @type {HTMLInputElement[]} */ (all("input[aria-invalid]", form))) {
      if (!changes.has(box.name) && !changes.has("tab") && !reopens) query.append(box.name, box.value);
    }
    const moved = quick && "moved" in form.dataset && !form.querySelector("[data-rejected]");

    const slow = setTimeout(() => this.#markStale(word("waiting")), SLOW_AFTER);
    try {
      const url = `${form.dataset.live}${moved ? "/moved" : ""}?${query}`;
      const reply = await ask(url, { signal: AbortSignal.timeout(GIVE_UP_AFTER) });
      const text = await reply.text();
      if (reply.status === 404)
        location.reload(); // deleted: the page will say so
      else if (!reply.ok) return word("retrying", { fault: describe(reply, text) });
      else patch(text, (name) => this.#changes.has(name));
    } catch {
      return word("retrying", { fault: word("offline") });
    } finally {
      clearTimeout(slow);
    }
    if (this.shared && form.isConnected) (reopens ? sealAddress : setPageState)(this.#ownState());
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
  return ours ? JSON.parse(text).detail : word("answered", { status: reply.status });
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

/** @returns {Channel[]} */
function busyChannels() {
  return all("form[data-live]")
    .map(channelOf)
    .filter((channel) => channel.busy);
}

/** @returns {boolean} whether the page has yet to show some change */
export function isBusy() {
  return busyChannels().length > 0;
}

/** @returns {Promise<unknown>} settles when the page shows every change */
export function settled() {
  return Promise.all(busyChannels().map((channel) => channel.send()));
}

/** @returns {string | null} the page's query once its changes have gone through, if any are on their way */
export function intendedState() {
  return (
    busyChannels()
      .find((channel) => channel.shared)
      ?.intended() ?? null
  );
}
