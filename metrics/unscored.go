package metrics

import "math"

// beyondAll is the score of a case that no threshold flags.
func (r *Ranking) beyondAll() float64 {
	if r.lower {
		return math.Inf(1)
	}
	return math.Inf(-1)
}

// IsPossible reports whether some threshold makes a cut. None moves a case whose score is infinite.
// A cut that flags a case of unknown truth cannot be judged, and so is none.
func (r *Ranking) IsPossible(cut Cut) bool {
	if r.unknown != nil && r.flagsUnknown(cut.Score) {
		return false
	}
	if !math.IsInf(cut.Score, 0) {
		return true
	}
	return cut.Score != r.beyondAll() && cut.Counts == r.countsAt(r.cutAt(cut.Score, TiesPositive))
}

// scored returns the indexes between which a class's scores are finite.
func (c *class) scored() (from, to int) {
	return c.search(math.Inf(-1), true), c.search(math.Inf(1), false)
}

func (c *class) hasUnscored() bool {
	from, to := c.scored()
	return to-from < len(c.scores)
}
