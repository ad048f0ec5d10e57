package metrics

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mathext"
)

// NotSureError means that some cut meets a target on these cases, but that none can be promised to on new ones.
type NotSureError struct {
	// CasesNeeded is how many of the class that the rate counts would do, or 0 if no number would.
	// It is exact for the recall and FPR of plain cases. Otherwise it takes more cases to be like these.
	CasesNeeded int
}

func (e *NotSureError) Error() string {
	return fmt.Sprintf("metrics: no cut is sure to reach the target, which would take %d cases", e.CasesNeeded)
}

// Unwrap gives [ErrUnreachable].
func (*NotSureError) Unwrap() error { return ErrUnreachable }

func (r *Ranking) findPromised(g Goal) (Cut, error) {
	if g.Aim.Rate() == "" || !(g.Sure > 0.5 && g.Sure < 1) {
		return Cut{}, errors.New("metrics: a promise needs a target for a rate, and a chance above a half and below 1")
	}
	limit, refusal := r.loosestSureCut(g)
	fitted := g
	fitted.Sure = 0
	switch {
	case refusal != nil:
		cut, err := r.Find(fitted)
		if err == nil {
			err = refusal
		}
		return cut, err
	case g.Aim == MinPrecision: // a looser cut may be as precise here by luck
		return limit, nil
	}
	fitted.Target = g.RateOf(limit.Counts)
	return r.Find(fitted)
}

// asFitted gives the target on these cases that a promise comes to, if it can be made.
func (r *Ranking) asFitted(g Goal) Goal {
	if limit, refusal := r.loosestSureCut(g); refusal == nil {
		g.Target = g.RateOf(limit.Counts)
	}
	g.Sure = 0
	return g
}

// RateOf computes the rate that the goal's target is for.
func (g Goal) RateOf(c Counts) float64 {
	switch g.Aim {
	case MinRecall:
		return float64(c.Recall())
	case MaxFPR:
		return float64(c.FPR())
	}
	return float64(g.InUse(c).Precision())
}

// RateInterval is the interval of [Goal.RateOf], or nil if there is none.
func (g Goal) RateInterval(c Cells, level Confidence) *Interval {
	cases := g.casesBehind(c, level)
	if cases == 0 {
		return nil
	}
	return level.Rate(g.RateOf(c.Counts)*cases, cases)
}

// casesBehind is how many plain cases would tell as much of the goal's rate.
func (g Goal) casesBehind(c Cells, level Confidence) float64 {
	switch {
	case !c.isPlain || g.Aim == MinPrecision && g.Prevalence > 0:
		return c.effectiveCases(func(c Counts) Value { return Value(g.RateOf(c)) }, level)
	case g.Aim == MinRecall:
		return c.Positives()
	case g.Aim == MaxFPR:
		return c.Negatives()
	}
	return c.Flagged()
}

// evidence is a share of successes among some cases, and the share that is wanted.
type evidence struct{ share, cases, wanted float64 }

func (g Goal) evidence(c Cells, risk float64) evidence {
	e := evidence{g.RateOf(c.Counts), g.casesBehind(c, Confidence{Level: 1 - 2*risk}), g.Target}
	if g.Aim == MaxFPR {
		e.share, e.wanted = 1-e.share, 1-e.wanted
	}
	return e
}

// shows reports whether Clopper and Pearson's one-sided bound reaches what is wanted.
func (e evidence) shows(risk float64) bool {
	const many = 1e4
	successes, failures := e.share*e.cases, (1-e.share)*e.cases
	switch {
	case e.wanted == 0:
		return true
	case !(e.share > e.wanted && successes > 0):
		return false
	case e.cases < many: // where the p-value says the same, and is far quicker
		return mathext.RegIncBeta(successes, failures+1, e.wanted) <= risk
	}
	return betaQuantile(successes, failures+1, risk) >= e.wanted
}

func (g Goal) isShown(c Cells, risk float64) bool { return g.evidence(c, risk).shows(risk) }

// casesToShow is how many of a class it would take to show the target at one cut, where there are now some. It may be infinite.
func (g Goal) casesToShow(c Cells, risk, some float64) float64 {
	const most = 1 << 40
	e := g.evidence(c, risk)
	needed := sort.Search(most, func(n int) bool { return evidence{e.share, float64(n), e.wanted}.shows(risk) })
	if needed == most {
		return math.Inf(1)
	}
	return math.Ceil(some / e.cases * float64(needed))
}

func notSure(casesNeeded float64) *NotSureError {
	if !(casesNeeded < 1<<53) {
		return &NotSureError{}
	}
	return &NotSureError{int(casesNeeded)}
}

// cases counts a class, whatever its sampling weights.
func (r *Ranking) cases(c *class) float64 {
	if r.counted {
		return c.weight(0, len(c.scores))
	}
	return float64(len(c.scores))
}

// ranked gives the finite scores of a class by their place from the positive end, and how many there are.
func (r *Ranking) ranked(c *class) (score func(place int) float64, n int) {
	from, to := c.scored()
	if r.lower {
		return func(place int) float64 { return c.scores[from+place] }, to - from
	}
	return func(place int) float64 { return c.scores[to-1-place] }, to - from
}

// risk is the chance of a false promise that the tests may take. A sample that happens to lack its heavy
// errors has both too few errors and too small a variance. In simulations, halving the risk makes up for that.
func (r *Ranking) risk(g Goal) float64 {
	if !r.isPlain {
		return (1 - g.Sure) / 2
	}
	return 1 - g.Sure
}

func (r *Ranking) loosestSureCut(g Goal) (Cut, *NotSureError) {
	r.Prepare()
	if g.Aim == MinPrecision {
		return r.loosestSurePrecision(g)
	}
	// Recall and FPR only rise as more is flagged, so one test at the limit serves for all the cuts within it.
	c, risk := &r.pos, r.risk(g)
	if g.Aim == MaxFPR {
		c = &r.neg
	}
	score, n := r.ranked(c)
	if n == 0 {
		return Cut{}, &NotSureError{}
	}
	withErrors := func(errors int) Cells {
		if g.Aim == MaxFPR {
			return r.Cells(score(errors), TiesNegative)
		}
		return r.Cells(score(n-1-errors), TiesPositive)
	}
	tooMany := sort.Search(n, func(errors int) bool { return !g.isShown(withErrors(errors), risk) })
	if tooMany == 0 {
		return Cut{}, notSure(g.casesToShow(withErrors(0), risk, r.cases(c)))
	}
	return Cut{Counts: withErrors(tooMany - 1).Counts}, nil
}

// candidate is a cut to test.
type candidate struct {
	score float64
	Cells
}

// loosestSurePrecision is Learn then Test (Angelopoulos and others, 2021). The cuts are tested from strict to loose.
// The risk is shared among a few starts; a cut that passes hands its risk on to the next, and one that fails loses it.
func (r *Ranking) loosestSurePrecision(g Goal) (Cut, *NotSureError) {
	candidates, risk := r.candidates(), r.risk(g)
	starts := g.starts(candidates, risk)
	var loosest *candidate
	held := 0.0
	for i, c := range candidates {
		if slices.Contains(starts, i) {
			held += risk / float64(len(starts))
		}
		if held > 0 && g.isShown(c.Cells, held) {
			loosest = &candidates[i]
		} else {
			held = 0
		}
	}
	if loosest != nil {
		return Cut{loosest.score, loosest.Counts}, nil
	}

	const spacing = 8 // since each takes a search of its own
	positives, needed := r.cases(&r.pos), math.Inf(1)
	for i := len(candidates) - 1; i >= 0; i -= 1 + i/spacing {
		needed = min(needed, g.casesToShow(candidates[i].Cells, risk/float64(max(1, len(starts))), positives))
	}
	if len(starts) > 0 { // a cut may have been good enough, but for where the tests started
		needed = max(needed, 2*positives)
	}
	return Cut{}, notSure(needed)
}

// candidates has a cut for each 1% by which the positives that are flagged grow.
func (r *Ranking) candidates() (all []candidate) {
	const growth = 100
	score, n := r.ranked(&r.pos)
	for place := 0; place < n && !r.flagsUnknown(score(place)); place += max(1, min(place/growth, n-1-place)) {
		if len(all) == 0 || all[len(all)-1].score != score(place) {
			all = append(all, candidate{score(place), r.Cells(score(place), TiesPositive)})
		}
	}
	return all
}

// starts goes by the positives alone. The first is where a cut with no false alarm would pass, and each
// of the others catches twice as many. In simulations, closer starts or later ones had less power.
func (g Goal) starts(candidates []candidate, risk float64) (starts []int) {
	const latest = 0.75 // of the positives
	catching := func(caught float64) int {
		return sort.Search(len(candidates), func(i int) bool { return candidates[i].TP >= caught })
	}
	for count := 1; ; count++ {
		first := sort.Search(len(candidates), func(i int) bool {
			return g.isShown(candidates[i].withoutFalseAlarms(), risk/float64(count))
		})
		if first == len(candidates) {
			return starts
		}
		more := []int{first}
		for caught := 2 * candidates[first].TP; len(more) < count; caught *= 2 {
			if caught > latest*candidates[len(candidates)-1].TP {
				return starts
			}
			more = append(more, catching(caught))
		}
		starts = slices.Compact(more)
	}
}

func (c Cells) withoutFalseAlarms() Cells {
	const falseAlarms = 1
	c.FP = 0
	for cell := range c.products {
		c.products[cell][falseAlarms], c.products[falseAlarms][cell] = 0, 0
	}
	return c
}
