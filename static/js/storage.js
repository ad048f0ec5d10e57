/**
 * Reads what this browser has kept.
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @returns {T}
 */
export function recall(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(`roclab.${key}`) ?? "null") ?? fallback;
  } catch {
    return fallback; // A sandboxed frame has no storage.
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} whether the browser kept it
 */
export function keep(key, value) {
  try {
    localStorage.setItem(`roclab.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
