package metrics

import "math"

// Shift is the two-sample Kolmogorov–Smirnov statistic of two rankings' scores, whatever
// their class: the most by which one threshold's flagged shares can differ.
func Shift(a, b *Ranking) Value {
	a, b = a.All(), b.All()
	classes := [...]*class{&a.pos, &a.neg, &b.pos, &b.neg}
	var passed [len(classes)]int
	var largest Value
	for {
		score := math.Inf(1)
		for i, c := range classes {
			if passed[i] < len(c.scores) {
				score = min(score, c.scores[passed[i]])
			}
		}
		if math.IsInf(score, 1) {
			return largest
		}
		var below, above [len(classes)]float64
		for i, c := range classes {
			for passed[i] < len(c.scores) && c.scores[passed[i]] == score {
				passed[i]++
			}
			below[i], above[i] = c.split(passed[i])
		}
		gap := ratio(below[0]+below[1], below[0]+below[1]+above[0]+above[1]) - ratio(below[2]+below[3], below[2]+below[3]+above[2]+above[3])
		largest = max(largest, gap, -gap)
	}
}
