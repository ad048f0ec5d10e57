import { announcePatch, parse } from "./dom.js";
import { keepingFocus } from "./focus.js";

/** @typedef {(param: string) => boolean} IsAhead */

/**
 * Lays the server's HTML over the page: each top-level element changes the one
 * with its id, in place, so that focus, pointer capture and charts survive.
 * @param {string} html
 * @param {IsAhead} [isAhead] whether the user has changed a parameter since this
 *   HTML was asked for; its controls are then left alone
 */
export function patch(html, isAhead = () => false) {
  keepingFocus(() => {
    for (const next of [...parse(html).children]) {
      const current = document.getElementById(next.id);
      if (current) patchElement(current, next, isAhead);
    }
  });
  announcePatch();
}

/**
 * @param {Element} element
 * @param {Element} next
 * @param {IsAhead} isAhead
 */
function patchElement(element, next, isAhead) {
  if (isHeld(element, isAhead)) return;
  if (element instanceof HTMLDetailsElement && element.open) next.setAttribute("open", "");
  if (element.isEqualNode(next)) {
    for (const control of element.querySelectorAll("input, select")) {
      if (!isHeld(control, isAhead)) resetControl(control);
    }
  } else {
    for (const name of element.getAttributeNames()) {
      if (!next.hasAttribute(name)) element.removeAttribute(name);
    }
    for (const { name, value } of next.attributes) {
      if (element.getAttribute(name) !== value) element.setAttribute(name, value);
    }
    if (!next.hasAttribute("data-keep")) patchChildren(element, next, isAhead);
  }
  resetControl(element);
}

/**
 * @param {Element} element
 * @param {IsAhead} isAhead
 * @returns {boolean} whether it shows a change that the HTML does not know of
 */
function isHeld(element, isAhead) {
  const isControl = element instanceof HTMLInputElement || element instanceof HTMLSelectElement;
  const param = element.getAttribute("data-param") ?? (isControl ? element.name : "");
  return param !== "" && isAhead(param);
}

/**
 * Makes a control hold what its HTML says, unless it is being filled in.
 * @param {Element} control
 */
function resetControl(control) {
  if (control instanceof HTMLSelectElement && !control.closest("[data-draft]")) {
    const chosen = Math.max(
      [...control.options].findLastIndex((option) => option.defaultSelected),
      0,
    );
    if (control.selectedIndex !== chosen) control.selectedIndex = chosen;
  } else if (control instanceof HTMLInputElement && !control.closest("[data-draft]")) {
    if (control.checked !== control.defaultChecked) control.checked = control.defaultChecked;
    const beingTyped = control.type === "text" && control === document.activeElement;
    const differs = control.hasAttribute("value") && control.value !== control.defaultValue;
    if (differs && !beingTyped) control.value = control.defaultValue;
  }
}

/**
 * @param {Element} parent
 * @param {Element} next
 * @param {IsAhead} isAhead
 */
function patchChildren(parent, next, isAhead) {
  let place = parent.firstChild;
  for (const wanted of [...next.childNodes]) {
    const match = findMatch(place, wanted);
    if (!match) {
      parent.insertBefore(wanted, place);
      continue;
    }
    removeFrom(place, match);
    if (match instanceof Element && wanted instanceof Element) patchElement(match, wanted, isAhead);
    else if (match.nodeValue !== wanted.nodeValue) match.nodeValue = wanted.nodeValue;
    place = match.nextSibling;
  }
  removeFrom(place, null);
}

/**
 * An element with an id matches its namesake further on; any other node, only
 * the one in its place.
 * @param {ChildNode | null} place
 * @param {ChildNode} wanted
 * @returns {ChildNode | null}
 */
function findMatch(place, wanted) {
  for (let node = place; node; node = node.nextSibling) {
    if (identity(node) === identity(wanted)) return node;
    if (!(wanted instanceof Element && wanted.id)) break;
  }
  return null;
}

/**
 * @param {Node} node
 * @returns {string}
 */
function identity(node) {
  return node instanceof Element ? `${node.nodeName} ${node.id} ${node.hasAttribute("data-keep")}` : node.nodeName;
}

/**
 * @param {ChildNode | null} first
 * @param {ChildNode | null} end
 */
function removeFrom(first, end) {
  for (let node = first; node && node !== end; ) {
    const following = node.nextSibling;
    node.remove();
    node = following;
  }
}
