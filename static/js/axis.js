/** @typedef {[position: number, value: number][]} Knots */

/**
 * @param {Knots} knots
 * @param {0 | 1} from which half of a knot x is
 * @param {number} x
 * @returns {number}
 */
function interpolate(knots, from, x) {
  const to = 1 - from;
  const i = knots.findIndex((knot) => knot[from] >= x);
  if (i <= 0) return knots[i === 0 ? 0 : knots.length - 1][to];
  const [below, above] = [knots[i - 1], knots[i]];
  const share = (x / 2 - below[from] / 2) / (above[from] / 2 - below[from] / 2);
  return below[to] * (1 - share) + above[to] * share;
}

/**
 * @param {Knots} knots
 * @param {number} value
 * @returns {number}
 */
export function positionOf(knots, value) {
  return interpolate(knots, 1, value);
}

/**
 * Returns the shortest decimal within reach of a position. At the ends it is the
 * end itself, which lies beyond every score.
 * @param {Knots} knots
 * @param {number} position
 * @param {number} reach
 * @returns {number}
 */
export function valueNear(knots, position, reach) {
  const value = interpolate(knots, 0, position);
  if (position <= 0 || position >= 1) return value;
  const [low, high] = [interpolate(knots, 0, position - reach), interpolate(knots, 0, position + reach)];
  if (low <= 0 && high >= 0) return 0;
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (rounded >= low && rounded <= high) return rounded;
  }
  return value;
}
