import { all } from "./dom.js";

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0']";

/**
 * Changes the page. If that takes away the control in focus, the one now in its
 * place gets the focus.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const ancestors = [];
  for (let parent = focused?.parentElement; parent; parent = parent.parentElement) ancestors.push(parent);
  change();
  if (!focused || focused.isConnected) return;
  const place = ancestors.find((ancestor) => ancestor.isConnected);
  all(CONTROLS)
    .filter((control) => (place?.compareDocumentPosition(control) ?? 0) & Node.DOCUMENT_POSITION_FOLLOWING)
    .find((control) => control.checkVisibility())
    ?.focus({ preventScroll: true });
}
