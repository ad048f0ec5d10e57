package metrics

// StillFollowed is the Kaplan–Meier estimate of the chance that a case has not been lost to follow-up.
type StillFollowed struct {
	// lost has the times at which some were. Chances has the chance before the first, and then after each.
	lost    class
	chances []float64
}

// FitFollowUp takes a ranking by time, whose positives ended in the event and whose negatives were lost.
// At one time, the events come first.
func FitFollowUp(byTime *Ranking) StillFollowed {
	f := StillFollowed{chances: []float64{1}}
	rising := Ranking{pos: byTime.pos, neg: byTime.neg, lower: true}
	var before Cut
	for cut := range rising.Cuts() {
		if lost := cut.FP - before.FP; lost > 0 {
			atRisk := cut.FN + cut.TN + lost
			f.lost.scores = append(f.lost.scores, cut.Score)
			f.chances = append(f.chances, f.chances[len(f.chances)-1]*(1-lost/atRisk))
		}
		before = cut
	}
	return f
}

// Until is the chance just before a time.
func (f StillFollowed) Until(time float64) float64 { return f.chances[f.lost.search(time, false)] }

// Beyond is the chance just after it.
func (f StillFollowed) Beyond(time float64) float64 { return f.chances[f.lost.search(time, true)] }
