package analysis

import (
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Comparison is the test of two models' AUCs.
type Comparison struct {
	A, B string
	// Difference is A's AUC less B's, and AveragePrecision the same for that.
	Difference, AveragePrecision IntervalEstimate
	StandardError, Z, P, PHolm   metrics.Value
	// ByFold, unless nil, is the test of the difference over the folds of a cross-validation.
	ByFold *metrics.Comparison
}

// PBoth is the larger of the corrected p-values. A model is called better only by this.
func (c Comparison) PBoth() metrics.Value {
	if c.ByFold == nil {
		return c.PHolm
	}
	return max(c.PHolm, c.ByFold.PHolm)
}

// PairTest is a [Comparison] at no particular level.
type PairTest struct {
	metrics.Comparison
	averagePrecision metrics.Estimate
}

// NewComparisons names the tests that [Compare] made, and gives them the view's level.
func NewComparisons(tests []PairTest, r *Results) (all []Comparison) {
	byFold := make([]metrics.Comparison, len(tests))
	for i, t := range tests {
		a, b := r.Models[t.A], r.Models[t.B]
		c := newComparison(t.Comparison, &r.View)
		c.A, c.B = a.Name, b.Name
		c.AveragePrecision = wald(t.averagePrecision, &r.View)
		if byFold[i] = a.Folds.less(b.Folds, r.Data).Test(); byFold[i].Interval != nil {
			c.ByFold = &byFold[i]
		}
		all = append(all, c)
	}
	metrics.CorrectByHolm(byFold)
	return all
}

func wald(e metrics.Estimate, v *param.View) IntervalEstimate {
	return IntervalEstimate{e.Value, e.Wald(v.Confidence)}
}

func newComparison(t metrics.Comparison, v *param.View) Comparison {
	return Comparison{Difference: wald(t.Estimate, v), StandardError: t.Estimate.StandardError, Z: t.Z, P: t.P, PHolm: t.PHolm}
}

func areasOf(m Ranking, design *metrics.Design) ([]metrics.Influence, error) {
	auc, averagePrecision, err := design.Areas(m.Sample.Scores, m.LowerIsPositive())
	return []metrics.Influence{auc, averagePrecision}, err
}

// Compare tests every pair of models.
func Compare(d *dataset.Dataset, models []Ranking) (tests []PairTest, err error) {
	differences := func(a, b int) ([]metrics.Estimate, error) {
		pair := [2]Ranking{models[a], models[b]}
		areas := func(side int, design *metrics.Design) ([]metrics.Influence, error) {
			return areasOf(pair[side], design)
		}
		return BetweenModels(d, pair[0].Sample, pair[1].Sample).differences(areas)
	}
	if d.SameCases() {
		if differences, err = onSameCases(models); err != nil {
			return nil, err
		}
	}
	var aucs []metrics.Comparison
	for a := range models {
		for b := a + 1; b < len(models); b++ {
			areas, err := differences(a, b)
			if err != nil {
				return nil, err
			}
			test := areas[0].Test()
			test.A, test.B = a, b
			aucs = append(aucs, test)
			tests = append(tests, PairTest{averagePrecision: areas[1]})
		}
	}
	metrics.CorrectByHolm(aucs)
	for i := range tests {
		tests[i].Comparison = aucs[i]
	}
	return tests, nil
}

// onSameCases sorts each model once, and not once for each pair.
func onSameCases(models []Ranking) (func(a, b int) ([]metrics.Estimate, error), error) {
	design := metrics.NewDesign(models[0].Sample.AsRows())
	areas := make([][]metrics.Influence, len(models))
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for i, m := range models {
		all.Go(func() (err error) {
			areas[i], err = areasOf(m, design)
			return err
		})
	}
	return func(a, b int) ([]metrics.Estimate, error) {
		return []metrics.Estimate{design.Difference(areas[a][0], areas[b][0]), design.Difference(areas[a][1], areas[b][1])}, nil
	}, all.Wait()
}
