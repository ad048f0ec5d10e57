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
  const param =
    element.getAttribute("data-param") ?? (next.matches("input, select") ? next.getAttribute("name") : null);
  if (param && isAhead(param)) return;
  if (element instanceof HTMLDetailsElement && element.open) next.setAttribute("open", "");

  // A control can differ from its HTML; anything else that is equal needs no work.
  if (element.isEqualNode(next) && !element.matches("input, select, :has(input, select)")) return;

  for (const name of element.getAttributeNames()) {
    if (!next.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  const isDraft = element.matches("[data-draft] *");
  const chosen =
    element instanceof HTMLSelectElement && next instanceof HTMLSelectElement ? (isDraft ? element : next).value : "";
  if (!next.hasAttribute("data-keep")) patchChildren(element, next, isAhead);

  if (element instanceof HTMLSelectElement) element.value = chosen;
  if (element instanceof HTMLInputElement && !isDraft) {
    element.checked = element.defaultChecked;
    const beingTyped = element.type === "text" && element === document.activeElement;
    if (!beingTyped && element.hasAttribute("value")) element.value = element.defaultValue;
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
