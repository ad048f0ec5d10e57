package charts

import (
	"math"

	"github.com/roclab/roclab/internal/analysis"
)

// Plan plots against a study's size its power, or else its margin. The dashed line is what is wanted.
func Plan(plan *analysis.Plan) (p *Plot, chosen Point) {
	const steps = 200
	p = &Plot{X: UpTo("Cases in all", max(2*plan.Cases, 10)), Y: PercentUpTo("Power", 1)}
	wanted, at := plan.Power, func(cases float64) float64 { return plan.Test.Power(cases / (1 + plan.Ratio)) }
	if plan.Estimate != nil {
		p.Y, wanted, at = PercentUpTo("Margin", 3*plan.Margin), plan.Margin, plan.Estimate.Margin
	}
	_, top := p.Y.Ends()
	p.AddGuide(func(float64) float64 { return wanted })
	p.Add(Series{Line: Curve}, steps, func(step int) (x, y float64) {
		x = p.X.Value(float64(step+1) / steps)
		y = at(x)
		if y > top {
			y = math.NaN()
		}
		return x, y
	})
	return p, p.At(plan.Cases, at(plan.Cases))
}
