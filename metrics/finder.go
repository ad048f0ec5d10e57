package metrics

import (
	"errors"
	"fmt"
	"math"
)

// Aim names what a threshold is chosen for.
type Aim string

// The aims of a [Goal]. Those from MinRecall to BudgetShare need a target.
const (
	BestYouden   Aim = "youden"        // the highest recall − FPR
	BestFBeta    Aim = "f_beta"        // the highest F-beta
	BestAccuracy Aim = "accuracy"      // the highest accuracy
	BestMCC      Aim = "mcc"           // the highest MCC, of cuts that have one
	EqualErrors  Aim = "eer"           // the least |FPR − FNR|
	LeastCost    Aim = "cost"          // the lowest CostFP·FP + CostFN·FN
	MinRecall    Aim = "min_recall"    // the fewest FP at this recall or more, then the most TP
	MinPrecision Aim = "min_precision" // the most TP at this precision or more
	MaxFPR       Aim = "max_fpr"       // the most TP at this FPR or less
	Budget       Aim = "budget"        // the most TP with at most this many cases flagged
	BudgetShare  Aim = "budget_share"  // the most TP with at most this share of the cases flagged
	BestValue    Aim = "value"         // the highest [NetValue], for a ranking with amounts
)

// Goal is an aim with the numbers that it needs.
type Goal struct {
	Aim            Aim
	Target         float64
	Beta           float64
	CostFP, CostFN float64
	CostReview     float64
	// Prevalence, unless 0, is the share of positives where the threshold will be used.
	Prevalence float64
	// Sure, unless 0, is the chance with which the target must hold on new cases. It is above a half and
	// below 1, and only for an aim that has a [Aim.Rate].
	Sure float64
}

// Rate returns the key of the rate that an aim's target is for, or "" if it has none that can be promised.
func (a Aim) Rate() string { return targetRates[a] }

var targetRates = map[Aim]string{MinRecall: "recall", MinPrecision: "precision", MaxFPR: "fpr"}

// InUse returns what as many cases would give at the goal's prevalence, if it has one.
func (g Goal) InUse(c Counts) Counts {
	if g.Prevalence == 0 {
		return c
	}
	return c.AtPrevalence(g.Prevalence, c.Total())
}

// ErrUnreachable means that no cut meets a goal's target.
var ErrUnreachable = errors.New("metrics: no cut reaches the target")

// rounding is the most by which two rates may differ and still count as equal.
const rounding = 1e-15

// Find searches every cut for the one that serves the goal best; among equals,
// it flags the fewest. If none meets the target, Find returns the cut that
// comes nearest, with [ErrUnreachable]. If some do, but none surely enough, it
// returns the best of those with a [*NotSureError].
func (r *Ranking) Find(g Goal) (Cut, error) {
	switch {
	case r.all != nil && g.isBudget():
		return r.findAmongAll(g)
	case r.unknown != nil && (g.Aim != MinPrecision || g.Prevalence > 0 || !r.knowsTop()):
		return r.cutOfLabelled(), ErrUnknown
	case g.Aim == BestValue:
		return r.findValue(g)
	case g.Sure > 0:
		return r.findPromised(g)
	}
	all := g.InUse(r.countsAt(0, 0))
	merit, shortfall, err := g.judges(all.Positives(), all.Negatives())
	if err != nil {
		return Cut{}, err
	}
	var best, nearest Cut
	first, met := true, false
	bestMerit, leastShortfall := Value(math.Inf(-1)), Value(math.Inf(1))
	for cut := range r.Cuts() {
		if !r.IsPossible(cut) {
			continue
		}
		counts := g.InUse(cut.Counts)
		if first {
			best, nearest, first = cut, cut, false
		}
		if short := shortfall(counts); !(short <= rounding) {
			if short < leastShortfall-rounding || short <= leastShortfall+rounding && cut.TP > nearest.TP {
				nearest, leastShortfall = cut, short
			}
			continue
		}
		if g.Aim == MinRecall && met && cut.FP > best.FP {
			break
		}
		met = true
		if m := merit(counts); m > bestMerit+rounding {
			best, bestMerit = cut, m
		}
	}
	if !met {
		return nearest, ErrUnreachable
	}
	return best, nil
}

// judges returns what the goal maximises, and how far a cut is from its target.
// Both are on a scale of about 1, so that one tolerance serves every aim.
func (g Goal) judges(positives, negatives float64) (merit, shortfall func(Counts) Value, err error) {
	none := func(Counts) Value { return 0 }
	target := Value(g.Target)
	switch g.Aim {
	case BestYouden:
		return Counts.Youden, none, nil
	case BestFBeta:
		return func(c Counts) Value { return c.FBeta(g.Beta) }, none, nil
	case BestAccuracy:
		return Counts.Accuracy, none, nil
	case BestMCC:
		return Counts.MCC, none, nil
	case EqualErrors:
		return func(c Counts) Value { return -Value(math.Abs(float64(c.FPR() - c.FNR()))) }, none, nil
	case LeastCost:
		// The cheaper of flagging all and flagging none bounds the best cost.
		scale := min(g.CostFP*negatives, g.CostFN*positives)
		if scale == 0 {
			scale = math.SmallestNonzeroFloat64
		}
		return func(c Counts) Value { return Value(-c.Cost(g.CostFP, g.CostFN) / scale) }, none, nil
	case MinRecall:
		return Counts.Recall, func(c Counts) Value { return target - c.Recall() }, nil
	case MinPrecision:
		return Counts.Recall, func(c Counts) Value { return target - c.Precision() }, nil
	case MaxFPR:
		return Counts.Recall, func(c Counts) Value { return c.FPR() - target }, nil
	case Budget:
		return Counts.Recall, func(c Counts) Value { return ratio(c.Flagged()-g.Target, c.Total()) }, nil
	case BudgetShare:
		return Counts.Recall, func(c Counts) Value { return c.FlaggedShare() - target }, nil
	}
	return nil, nil, fmt.Errorf("metrics: unknown aim %q", g.Aim)
}
