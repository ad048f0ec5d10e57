/**
 * Listens for an event on every element, now or later, that matches a selector.
 * @template {keyof DocumentEventMap} K
 * @param {K} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[K]) => void} listener
 */
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element ? event.target.closest(selector) : null;
    if (element instanceof HTMLElement) listener(element, event);
  });
}

/**
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {HTMLElement[]}
 */
export function all(selector, root = document) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];
}

/**
 * Finds an element that the server's HTML always has.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function need(root, selector, type) {
  const element = root.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`The page has no ${selector}`);
}

/**
 * @param {string} html
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * Runs a function now, and whenever the server's HTML has changed the page.
 * @param {() => void} refresh
 */
export function whenPatched(refresh) {
  document.addEventListener("patched", refresh);
  refresh();
}

export function announcePatch() {
  document.dispatchEvent(new Event("patched"));
}

let statusTimer = 0;

/**
 * Shows a line at the foot of the window. An empty one hides it.
 * @param {string} text
 * @param {number} [forMilliseconds]
 */
export function showStatus(text, forMilliseconds) {
  const status = need(document, "#status", HTMLElement);
  if (status.textContent !== text) status.textContent = text;
  clearTimeout(statusTimer);
  if (forMilliseconds) statusTimer = window.setTimeout(() => showStatus(""), forMilliseconds);
}
