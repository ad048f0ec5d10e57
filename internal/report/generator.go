package report

import (
	"strconv"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics/simulate"
)

// DemoID is the id of the dataset that is generated from the query.
const DemoID = "demo"

// DefaultGenerator is what the demo shows when the link says nothing.
var DefaultGenerator = simulate.Params{
	Positive: simulate.Class{Mean: 0.61, SD: 0.15}, Negative: simulate.Class{Mean: 0.35, SD: 0.13},
	Shape: simulate.Normal, Cases: 1000, PositiveShare: 0.4,
}

// ParseGenerator reads the demo's parameters.
func ParseGenerator(q *query.Reader) simulate.Params {
	p := DefaultGenerator
	spread := query.Range{Low: simulate.MinSD, High: simulate.MaxSD}
	p.Positive = simulate.Class{Mean: q.Float("pos_mean", p.Positive.Mean, query.Unit), SD: q.Float("pos_sd", p.Positive.SD, spread)}
	p.Negative = simulate.Class{Mean: q.Float("neg_mean", p.Negative.Mean, query.Unit), SD: q.Float("neg_sd", p.Negative.SD, spread)}
	p.Cases = q.Int("n", p.Cases, simulate.MinCases, simulate.MaxCases)
	p.PositiveShare = q.Float("pos_share", p.PositiveShare, query.OpenUnit)
	p.Shape = query.Choice(q, "shape", p.Shape, simulate.Normal, simulate.Beta, simulate.Bimodal)
	p.Seed, p.Random = q.Seed("seed", 0)
	return p
}

// GeneratorQuery spells out every parameter, so that a link outlives a change of
// defaults.
func GeneratorQuery(p simulate.Params) string {
	pairs := []string{
		"pos_mean", number.Exact(p.Positive.Mean), "pos_sd", number.Exact(p.Positive.SD),
		"neg_mean", number.Exact(p.Negative.Mean), "neg_sd", number.Exact(p.Negative.SD),
		"n", strconv.Itoa(p.Cases), "pos_share", number.Exact(p.PositiveShare), "shape", string(p.Shape),
	}
	if p.Random {
		pairs = append(pairs, "seed", strconv.FormatUint(p.Seed, 10))
	}
	return query.Encode(pairs...)
}

// Generate makes and ranks a synthetic dataset.
func Generate(p simulate.Params) (*Analysis, error) {
	positives, negatives, err := simulate.Scores(p)
	if err != nil {
		return nil, err
	}
	a, err := Analyse(&dataset.Dataset{
		Name: "Synthetic scores", Positive: "positive",
		Models: []dataset.Model{{Name: "score", Scores: dataset.ByClass[float64]{dataset.Negative: negatives, dataset.Positive: positives}}},
	})
	if err != nil {
		return nil, err
	}
	a.Synthetic = true
	return a, nil
}
