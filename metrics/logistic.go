package metrics

import "math"

// CalibrationFit is the logistic regression of the truth on the scores' log-odds (Cox, 1958).
// Honest probabilities have an intercept of 0 and a slope of 1.
type CalibrationFit struct {
	// Intercept is fitted with the slope held at 1. Below 0, the scores are too high on the whole.
	Intercept float64 `json:"intercept"`
	// Slope is fitted with an intercept of its own. Below 1, the scores are too extreme.
	Slope float64 `json:"slope"`
	// These are the same with their standard errors, which allow for the design.
	InterceptEstimate, SlopeEstimate Estimate `json:"-"`
}

// FitCalibration gives nil unless higher means positive, every score lies strictly between 0 and 1,
// and the classes overlap, without which no slope is best. It makes a few passes over the scores.
func (r *Ranking) FitCalibration() *CalibrationFit {
	if lowest, highest := r.Range(); r.lower || lowest <= 0 || highest >= 1 || !r.overlaps() {
		return nil
	}
	fit := r.regressionOn(logOdds)
	intercept, _, first := fit.solve(1, false)
	slopesIntercept, slope, second := fit.solve(0, true)
	if !first || !second {
		return nil
	}
	fixed, free := fit.at(intercept, 1), fit.at(slopesIntercept, slope)
	determinant := free.aa*free.bb - free.ab*free.ab
	onIntercept := func(residual, _ float64) float64 { return residual / fixed.aa }
	onSlope := func(residual, x float64) float64 { return residual * (x*free.aa - free.ab) / determinant }
	return &CalibrationFit{
		Intercept:         intercept,
		Slope:             slope,
		InterceptEstimate: fit.tally(r, intercept, 1, onIntercept).estimate(Value(intercept), 0),
		SlopeEstimate:     fit.tally(r, slopesIntercept, slope, onSlope).estimate(Value(slope), 0),
	}
}

// tally adds up each case's influence on a coefficient, given its residual and its log-odds.
func (f *regression) tally(r *Ranking, a, b float64, influence func(residual, x float64) float64) *tally {
	t := r.newTally()
	for truth, all := range f.predictors {
		for i, x := range all {
			residual := float64(truth) - 1/(1+math.Exp(-a-b*x))
			t.addCases(truth, f.classes[truth], f.first[truth]+i, f.first[truth]+i+1, influence(residual, x))
		}
	}
	return t
}

func logOdds(risk float64) float64 { return math.Log(risk / (1 - risk)) }

// overlaps reports whether each class has a score above one of the other's.
func (r *Ranking) overlaps() bool {
	posFrom, posTo := r.pos.scored()
	negFrom, negTo := r.neg.scored()
	pos, neg := r.pos.scores[posFrom:posTo], r.neg.scores[negFrom:negTo]
	return len(pos) > 0 && len(neg) > 0 && pos[0] < neg[len(neg)-1] && neg[0] < pos[len(pos)-1]
}

// regression is a logistic one, of the truth on a predictor.
type regression struct {
	classes [2]*class
	// predictors has that of each class's finite scores, which start at its index first.
	predictors [2][]float64
	first      [2]int
}

func (r *Ranking) regressionOn(predictor func(score float64) float64) *regression {
	f := &regression{classes: r.classes()}
	for truth, c := range f.classes {
		from, to := c.scored()
		f.first[truth], f.predictors[truth] = from, make([]float64, to-from)
		for i, score := range c.scores[from:to] {
			f.predictors[truth][i] = predictor(score)
		}
	}
	return f
}

// curvature is a log-likelihood with its first and second derivatives in the intercept a and the slope b.
type curvature struct{ likelihood, a, b, aa, ab, bb float64 }

func (f *regression) at(a, b float64) (c curvature) {
	for truth, all := range f.predictors {
		sign := float64(2*truth - 1)
		for i, x := range all {
			w, margin := f.classes[truth].weight(f.first[truth]+i, f.first[truth]+i+1), sign*(a+b*x)
			small := math.Exp(-math.Abs(margin))
			miss := 1 / (1 + small)
			if margin > 0 {
				miss *= small
			}
			spread := w * small / ((1 + small) * (1 + small))
			c.likelihood += w * (min(margin, 0) - math.Log1p(small))
			c.a, c.b = c.a+w*sign*miss, c.b+w*sign*miss*x
			c.aa, c.ab, c.bb = c.aa+spread, c.ab+spread*x, c.bb+spread*x*x
		}
	}
	return c
}

// solve is Newton's method, which halves any step that goes downhill.
func (f *regression) solve(slope float64, fitsSlope bool) (a, b float64, converged bool) {
	const mostPasses, longestStep, closeEnough = 200, 20, 1e-9
	b = slope
	here, share := f.at(a, b), 1.0
	for range mostPasses {
		stepA, stepB := here.a/here.aa, 0.0
		if determinant := here.aa*here.bb - here.ab*here.ab; fitsSlope {
			stepA, stepB = (here.a*here.bb-here.b*here.ab)/determinant, (here.b*here.aa-here.a*here.ab)/determinant
		}
		size := math.Hypot(stepA, stepB)
		if size <= closeEnough*(1+math.Hypot(a, b)) {
			return a + stepA, b + stepB, true
		}
		share = min(share, (longestStep+math.Hypot(a, b))/size)
		if there := f.at(a+share*stepA, b+share*stepB); there.likelihood >= here.likelihood*(1+1e-10) {
			a, b, here, share = a+share*stepA, b+share*stepB, there, 1
		} else {
			share /= 2
		}
	}
	return 0, 0, false
}
