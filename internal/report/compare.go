package report

import (
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// Comparison is the test of two models.
type Comparison struct {
	A          string            `json:"a"`
	B          string            `json:"b"`
	Difference metrics.Value     `json:"auc_difference"`
	Interval   *metrics.Interval `json:"ci"`
	Z          metrics.Value     `json:"z"`
	P          metrics.Value     `json:"p_value"`
	PHolm      metrics.Value     `json:"p_holm"`
}

var (
	noVariance  = i18n.Phrase("No test: the difference has no variance")
	noTest      = i18n.Phrase("No test")
	couldBeLuck = i18n.Phrase("Could be chance")
	ranksBetter = i18n.Phrase("{{.model}} ranks better")
	paired      = i18n.Phrase("DeLong’s paired test")
	unpaired    = i18n.Phrase("DeLong’s unpaired test")
)

// Significant reports whether the difference is beyond chance at the 5% level.
func (c Comparison) Significant() bool { return c.PHolm <= significance }

const significance = 0.05

// Verdict says what the test found.
func (c Comparison) Verdict() i18n.Message {
	switch {
	case !c.PHolm.Defined() && c.Interval != nil:
		return noVariance.With()
	case !c.PHolm.Defined():
		return noTest.With()
	case !c.Significant():
		return couldBeLuck.With()
	case c.Difference > 0:
		return ranksBetter.With("model", c.A)
	}
	return ranksBetter.With("model", c.B)
}

// TestName names the test by which the models are compared.
func (a *Analysis) TestName() i18n.Message {
	if a.Data.Paired {
		return paired.With()
	}
	return unpaired.With()
}

type compared struct {
	tests []metrics.Comparison
	err   error
}

// Comparisons tests every pair of models. With weights it gives only the differences.
func (s *Scene) Comparisons() ([]Comparison, error) {
	var directions uint32
	for i, m := range s.Models {
		if m.LowerIsPositive() {
			directions |= 1 << i
		}
	}
	models := s.Models
	found := remember(s.comparisons, directions, func() (c compared) {
		c.tests, c.err = s.compare(models)
		return c
	})
	comparisons := []Comparison{}
	for _, t := range found.tests {
		comparisons = append(comparisons, Comparison{models[t.A].Name, models[t.B].Name, t.Difference, t.IntervalAt(s.View.Confidence), t.Z, t.P, t.PHolm})
	}
	return comparisons, found.err
}

// compare sorts each model once if all have the same cases, and otherwise once a pair.
func (a *Analysis) compare(models []*Model) (tests []metrics.Comparison, err error) {
	sameCases := a.Data.SameCases()
	if sameCases && len(models) > 1 && !a.Data.Weighted() {
		compared := make([]metrics.Model, len(models))
		for i, m := range models {
			compared[i] = m.on(m.Cases.ByClass(m.Cases.Scores), m.Cases.ByClass(m.Cases.Weights))
		}
		return metrics.Compare(compared)
	}
	for i, first := range models {
		for j := i + 1; j < len(models); j++ {
			var test metrics.Comparison
			if !a.Data.Paired || sameCases { // which are weighted, and so get no test
				test = metrics.CompareUnpaired(first.Ranking, models[j].Ranking)
			} else if test, err = compareOnShared(first, models[j]); err != nil {
				return nil, err
			}
			test.A, test.B = i, j
			tests = append(tests, test)
		}
	}
	metrics.CorrectByHolm(tests)
	return tests, nil
}

func (m *Model) on(scores, counts dataset.ByClass[float64]) metrics.Model {
	return metrics.Model{
		Positives: scores[dataset.Positive], Negatives: scores[dataset.Negative], LowerIsPositive: m.LowerIsPositive(),
		PositiveCounts: counts[dataset.Positive], NegativeCounts: counts[dataset.Negative],
	}
}

// compareOnShared tests two models on the cases that both have a score for.
func compareOnShared(a, b *Model) (metrics.Comparison, error) {
	var compared []metrics.Model
	var weighted []*metrics.Ranking
	for _, pair := range [][2]*Model{{a, b}, {b, a}} {
		m, own, other := pair[0], pair[0].Cases, pair[1].Cases
		scores, weights := own.SharedWith(other, own.Scores), own.SharedWith(other, own.Weights)
		if compared = append(compared, m.on(scores, weights)); !m.Weighted() {
			continue
		}
		r, err := rank(own, scores, weights, dataset.ByClass[float64]{})
		if err != nil {
			return metrics.Comparison{}, err
		}
		if m.LowerIsPositive() {
			r = r.Reversed()
		}
		weighted = append(weighted, r)
	}
	if weighted != nil {
		return metrics.CompareUnpaired(weighted[0], weighted[1]), nil
	}
	tests, err := metrics.Compare(compared)
	if err != nil {
		return metrics.Comparison{}, err
	}
	return tests[0], nil
}
