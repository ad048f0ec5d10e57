package analysis

import (
	"math"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Folds is a model's AUC within each fold of a cross-validation that has both classes.
type Folds struct {
	Count int           `json:"count"`
	Mean  metrics.Value `json:"mean_auc"`
	SD    metrics.Value `json:"sd"`
	// Curves has a sketch of the first few folds' curves.
	Curves [][]metrics.Cut `json:"-"`
	// aucs has every fold's, even if undefined.
	aucs []metrics.Value
}

// RankFolds gives nil unless two folds have both classes.
func RankFolds(d *dataset.Dataset, m Ranking) (*Folds, error) {
	const mostCurves = 25
	b := &Binned{bins: make([]table.Bin, d.Folds)}
	if err := rankWithin(b, m, d.FoldsOf(m.Sample)); err != nil {
		return nil, err
	}
	folds := &Folds{}
	var aucs []metrics.Value
	for _, fold := range b.parts[0] {
		folds.aucs = append(folds.aucs, fold.summary.AUC)
		if !fold.summary.AUC.Defined() {
			continue
		}
		aucs = append(aucs, fold.summary.AUC)
		if len(folds.Curves) < mostCurves {
			folds.Curves = append(folds.Curves, sketch(fold.Curve()))
		}
	}
	if len(aucs) < 2 {
		return nil, nil
	}
	folds.Count = len(aucs)
	folds.Mean, folds.SD = metrics.MeanAndSD(aucs)
	return folds, nil
}

// less estimates the mean difference from another model's AUCs, in the folds that they share. Either may be nil.
func (f *Folds) less(other *Folds, d *Description) metrics.Estimate {
	if f == nil || other == nil {
		return metrics.Bare(metrics.Undefined())
	}
	var differences []metrics.Value
	for fold, auc := range f.aucs {
		if difference := auc - other.aucs[fold]; difference.Defined() {
			differences = append(differences, difference)
		}
	}
	return metrics.MeanOverFolds(differences, float64(d.Folds)/float64(d.Repeats))
}

// sketch keeps enough of a curve for a faint line.
func sketch(curve []metrics.Cut) []metrics.Cut {
	const step = 0.02
	kept := []metrics.Cut{curve[0]}
	for i, cut := range curve {
		last := kept[len(kept)-1]
		if i == len(curve)-1 || cut.Recall()-last.Recall()+cut.FPR()-last.FPR() >= step {
			kept = append(kept, cut)
		}
	}
	return kept
}

// PoolingMisleads reports whether a model's AUC over all its folds is further from their mean than chance explains.
// That happens where each fold's scores have a scale of their own.
func (m *Model) PoolingMisleads() bool {
	const leastGap = 0.01
	if m.Folds == nil {
		return false
	}
	gap := math.Abs(float64(m.Folds.Mean - m.AUC.Value))
	return gap > leastGap && gap > float64(m.Summary.AUCEstimate.StandardError)
}
