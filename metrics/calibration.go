package metrics

import "math"

// Calibration says how well scores serve as probabilities. Unless every score
// lies in [0, 1] and higher means positive, its values are undefined and it has
// no bins.
type Calibration struct {
	// Brier is the mean squared difference between score and truth.
	Brier Value
	// LogLoss is the mean of −ln(the probability given to the truth), with
	// probabilities clipped to [ε, 1−ε] for ε = 2⁻⁵², as in scikit-learn.
	LogLoss Value
	// Bins are those of (0, 0.1] … (0.9, 1] that hold cases; 0 joins the first.
	Bins []CalibrationBin
}

// CalibrationBin sets what a range of scores promised beside what happened.
type CalibrationBin struct {
	Cases, MeanScore, PositiveShare float64
}

const calibrationBins = 10

// Calibration passes over the scores once.
func (r *Ranking) Calibration() Calibration {
	if r.lower || !r.InUnitRange() {
		return Calibration{Brier: Undefined(), LogLoss: Undefined()}
	}
	var c Calibration
	var all losses
	i, j := r.pos.search(0, false), r.neg.search(0, false)
	for bin := 1; bin <= calibrationBins; bin++ {
		top := float64(bin) / calibrationBins
		nextI, nextJ := r.pos.search(top, true), r.neg.search(top, true)
		pos, neg := r.pos.losses(i, nextI, 1), r.neg.losses(j, nextJ, 0)
		if cases := pos.cases + neg.cases; cases > 0 {
			c.Bins = append(c.Bins, CalibrationBin{cases, (pos.scores + neg.scores) / cases, pos.cases / cases})
			all.cases += cases
			all.squared += pos.squared + neg.squared
			all.log += pos.log + neg.log
		}
		i, j = nextI, nextJ
	}
	c.Brier, c.LogLoss = ratio(all.squared, all.cases), ratio(all.log, all.cases)
	return c
}

// losses holds weighted sums over some cases of one class.
type losses struct{ cases, scores, squared, log float64 }

func (c *class) losses(from, to int, truth float64) losses {
	sums := losses{cases: c.weight(from, to)}
	// One logarithm of a long product is far cheaper than one for each case.
	product := 1.0
	for i := from; i < to; i++ {
		score := c.scores[i]
		miss, given := score-truth, math.Abs(1-truth-score)
		if given < epsilon {
			given = epsilon
		} else if given > 1-epsilon {
			given = 1 - epsilon
		}
		if c.below != nil {
			w := c.weight(i, i+1)
			sums.scores += w * score
			sums.squared += w * miss * miss
			sums.log -= w * math.Log(given)
			continue
		}
		sums.scores += score
		sums.squared += miss * miss
		product *= given
		if product < 1e-250 {
			sums.log -= math.Log(product)
			product = 1
		}
	}
	sums.log -= math.Log(product)
	return sums
}

// Losses has what one case adds to the Brier score and to the log loss, under the keys of those.
var Losses = map[string]func(risk float64, isPositive bool) float64{
	"brier": func(risk float64, isPositive bool) float64 { return math.Pow(1-givenToTruth(risk, isPositive), 2) },
	"log_loss": func(risk float64, isPositive bool) float64 {
		return -math.Log(min(1-epsilon, max(epsilon, givenToTruth(risk, isPositive))))
	},
}

const epsilon = 0x1p-52

func givenToTruth(risk float64, isPositive bool) float64 {
	if isPositive {
		return risk
	}
	return 1 - risk
}
