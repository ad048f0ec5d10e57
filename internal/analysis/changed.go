package analysis

import (
	"fmt"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Changed counts the cases that are now right and were wrong in a paired baseline, and the reverse.
type Changed struct {
	Better float64 `json:"better"`
	Worse  float64 `json:"worse"`
	// P tests whether there are as many of each. For plain cases it is McNemar's exact test.
	P metrics.Value `json:"p_value" jsonschema_description:"McNemar's exact test, for independent cases without weights."`
}

// NotPaired refuses to list the cases that changed.
var NotPaired = problem.Define(problem.BadParameter, "Only a baseline on the same cases shows which got better or worse. "+
	"Give one that has the same ids and labels, with its id column kept; or pair the rows by position with on=row.")

// changes says how each of the first side's rows has changed, or gives no cell. The sides have one rule each.
func (c Contrast) changes(sides [2]Judged) func(i int) param.Cell {
	now, then := sides[0].Task.Mistakes(sides[0].Rules), sides[1].Task.Mistakes(sides[1].Rules)
	return func(i int) param.Cell {
		if !c.pairs.Has(i) {
			return ""
		}
		_, isWrong := now.Of(i)
		_, wasWrong := then.Of(int(c.pairs.Partners[i]))
		switch {
		case isWrong == wasWrong:
			return ""
		case isWrong:
			return param.Worse
		}
		return param.Better
	}
}

// CountChanged gives nil unless the two sides are paired.
func CountChanged(c Contrast, sides [2]Judged) *Changed {
	if c.pairs == nil {
		return nil
	}
	changed, _ := countChanges(metrics.NewDesign(c.rows[0]), sides[0].Rows(), c.changes(sides))
	return changed
}

// countChanges also estimates the gain in the share that is right.
func countChanges(design *metrics.Design, sample *dataset.Sample, changeOf func(i int) param.Cell) (*Changed, metrics.Estimate) {
	changed := &Changed{}
	gain := design.MeanLoss(func(i int) float64 {
		switch changeOf(i) {
		case param.Better:
			changed.Better += sample.Weight(i)
			return 1
		case param.Worse:
			changed.Worse += sample.Weight(i)
			return -1
		}
		return 0
	})
	changed.P = metrics.McNemar(changed.Better, changed.Worse)
	estimate := design.Estimate(gain).Padded()
	if !design.IsPlain() {
		changed.P = estimate.Test().P
	}
	return changed, estimate
}

// SelectChanged picks the cases of one kind of change, which are paired. Key must tell the two sides from any others.
func SelectChanged(c func() Contrast, sides [2]Judged, m dataset.Matching, changed *Changed, cell param.Cell, key string) Selection {
	var changeOf func(int) param.Cell
	s := Selection{Key: fmt.Sprint(cell, key), Reaches: func(float64) bool { return true }, HighestFirst: true, Weight: changed.Better}
	if cell == param.Worse {
		s.Weight = changed.Worse
	}
	s.Before = func(i int) Outcome { return sides[1].Task.Outcome(sides[1].Rules[0], int(m.Partners[i])) }
	s.Has = func(i int) bool {
		if changeOf == nil {
			changeOf = c().changes(sides)
		}
		return changeOf(i) == cell
	}
	return s
}
