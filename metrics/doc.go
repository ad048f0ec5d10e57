// Package metrics judges a binary classifier by its scores.
//
// [Rank] sorts each class once. The [Counts] at any threshold then cost two
// binary searches, and every statistic of the whole curve costs one merge.
//
// Intervals and tests allow for sampling weights and for clusters, such as one patient's rows. A ranking
// gives its own, through [Ranking.Summary] and [Ranking.Cells]. For a difference between models, a [Design]
// subtracts the [Influence] of each row on one from that on the other.
//
// By default a score larger than the threshold is flagged as positive. Equal
// scores always move together. A ratio with a zero denominator is an undefined
// [Value], never 0.
package metrics
