package charts

import (
	"math"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/metrics"
)

// DecisionAxis reaches a little past the last risk at which the model does better than treating nobody.
func DecisionAxis(s *analysis.Results) Axis {
	top := 1.0
	for _, risk := range []float64{0.5, 0.2, 0.1, 0.05, 0.02, 0.01} {
		if s.Focus.Counts(risk, s.View.Ties).NetBenefit(risk) <= 0 && float64(s.Point.Prevalence()) < risk {
			top = risk
		}
	}
	return PercentUpTo("Risk at which you would act", top)
}

// Decision plots the net benefit of acting on the model, in the colour of [Curve], beside that of
// treating all, which is dashed, and none.
func Decision(s *analysis.Results) *Plot {
	const steps = 200
	most := roundUp(float64(s.Point.Prevalence()))
	p := &Plot{X: DecisionAxis(s), Y: Linear("Net benefit", -most/5, most)}
	all := metrics.Counts{TP: s.Point.Positives(), FP: s.Point.Negatives()}
	add := func(line Series, at func(risk float64) metrics.Counts) {
		p.Add(line, steps+1, func(step int) (x, y float64) {
			risk := p.X.Value(float64(step) / steps)
			y = float64(at(risk).NetBenefit(risk))
			if line.Dashed && y < -most/5 {
				y = math.NaN()
			}
			return risk, y
		})
	}
	add(Series{Line: Ink, Thin: true}, func(float64) metrics.Counts { return metrics.Counts{TN: 1} })
	add(Series{Line: Nth(2), Dashed: true}, func(float64) metrics.Counts { return all })
	add(Series{Line: Curve}, func(risk float64) metrics.Counts { return s.Focus.Counts(risk, s.View.Ties) })
	return p
}

// Crowd is some people in rows, of whom the first are of one cell and the rest of another.
type Crowd struct {
	Cells  [2]Paint
	People [2]int
}

// PeopleInARow is the width of a [Crowd].
const PeopleInARow = 50

// Crowds gives those who are flagged, and then those who are not. The positives come first in each.
func Crowds(c metrics.Counts) [2]Crowd {
	return [2]Crowd{{[2]Paint{TP, FP}, [2]int{int(c.TP), int(c.FP)}}, {[2]Paint{FN, TN}, [2]int{int(c.FN), int(c.TN)}}}
}

// Rows returns how many rows it fills.
func (c Crowd) Rows() int { return (c.People[0] + c.People[1] + PeopleInARow - 1) / PeopleInARow }
