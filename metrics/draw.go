package metrics

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// Worth says how much a label would tell of the recall at a threshold, for a case with each of some scores.
// It is Neyman's allocation: the spread of the label, times its influence.
//
// The chance of being positive is guessed from the rank alone, so the scores need not be probabilities.
// A wrong guess costs only precision.
func (r *Ranking) Worth(scores []float64, threshold float64, ties Ties) []float64 {
	const (
		steepness = 2     // log-odds for each standard deviation of rank, as with an AUC of about 0.9
		rarest    = 0.002 // share flagged, or not
		elsewhere = 0.1   // for other thresholds and other metrics
		floor     = 0.1   // of the mean, so that no weight is huge
	)
	all := r.All()
	normal := func(share float64) float64 { return distuv.UnitNormal.Quantile(min(max(share, rarest), 1-rarest)) }
	atThreshold := normal(float64(all.Counts(threshold, ties).FlaggedShare()))
	risks := make([]float64, len(scores))
	var guessed Counts
	for i, score := range scores {
		beyond := (all.Counts(score, TiesPositive).FlaggedShare() + all.Counts(score, TiesNegative).FlaggedShare()) / 2
		risks[i] = 1 / (1 + math.Exp(steepness*(normal(float64(beyond))-atThreshold)))
		if all.Flags(score, threshold, ties) {
			guessed.TP += risks[i]
		} else {
			guessed.FN += risks[i]
		}
	}
	worth, mean := risks, 0.0
	for i, risk := range risks {
		influence := float64(guessed.Recall())
		if all.Flags(scores[i], threshold, ties) {
			influence = 1 - influence
		}
		worth[i] = math.Sqrt(risk * (1 - risk) * (influence*influence + elsewhere))
		mean += worth[i] / float64(len(worth))
	}
	for i := range worth {
		worth[i] += floor * mean
	}
	return worth
}

// Candidate is a case in a draw of those to label.
type Candidate struct {
	Worth float64
	// Chance is that which it had of a label, whether or not it has one.
	Chance    float64
	HasLabel  bool
	IsDrawn   bool
	newChance float64
}

// aimAt sets the chance in the draw that would bring its whole chance to some multiple of its worth.
func (c *Candidate) aimAt(scale float64) {
	c.newChance = 0
	if wanted := min(1, scale*c.Worth); wanted > c.Chance {
		c.newChance = (wanted - c.Chance) / (1 - c.Chance)
	}
}

// Draw picks n of the cases that have no label, or all if they are fewer. It raises each Chance to that of
// having a label afterwards, which is as near to following Worth as it can be. One seed gives one draw.
func Draw(cases []Candidate, n int, seed uint64) {
	expected := func(scale float64) (sum float64) {
		for i := range cases {
			if cases[i].aimAt(scale); !cases[i].HasLabel {
				sum += cases[i].newChance
			}
		}
		return sum
	}
	low, high := 1e-12, 1e12
	for high/low > 1+1e-11 {
		if middle := math.Sqrt(low * high); expected(middle) < float64(n) {
			low = middle
		} else {
			high = middle
		}
	}
	expected(high)

	// Steps of 1 along the chances, laid end to end in a random order, meet each case with its own.
	random := rand.New(rand.NewPCG(seed, 0))
	toNext := random.Float64()
	for _, i := range random.Perm(len(cases)) {
		c := &cases[i]
		if !c.HasLabel {
			if toNext -= c.newChance; toNext < 0 && n > 0 {
				c.IsDrawn, toNext, n = true, toNext+1, n-1
			}
		}
		c.Chance += (1 - c.Chance) * c.newChance
	}
}
