package multiclass

import (
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/metrics"
)

// Predictions is the true and the predicted class of some rows, and how those were sampled.
// The classes of Rows are not read. A row whose truth is negative is left out.
type Predictions struct {
	Truth, Predicted []int16
	Rows             metrics.Rows
}

// AgainstRest returns the design of one class against all the others.
func (p Predictions) AgainstRest(class int) *metrics.Design {
	rows := p.Rows
	rows.Classes = make([]uint8, len(p.Truth))
	for i, truth := range p.Truth {
		if truth < 0 {
			rows.Classes[i] = math.MaxUint8
		} else if int(truth) == class {
			rows.Classes[i] = 1
		}
	}
	return metrics.NewDesign(rows)
}

// Cells gives each class of the predictions' matrix what is needed for the intervals of its precision, recall and F1.
// Those never read TN, so each class passes over only the rows that have it or are taken for it.
func (p Predictions) Cells(m Matrix) []metrics.Cells {
	each := make([]metrics.Cells, len(m))
	if p.Rows.Clusters == nil && (p.Rows.Weights == nil || p.Rows.Counted) {
		for class, counts := range m.AgainstRest() {
			each[class] = counts.Plain()
		}
		return each
	}
	concerned := make([][]int32, len(m))
	for i, truth := range p.Truth {
		if truth < 0 {
			continue
		}
		concerned[truth] = append(concerned[truth], int32(i))
		if predicted := p.Predicted[i]; predicted != truth {
			concerned[predicted] = append(concerned[predicted], int32(i))
		}
	}
	for class, rows := range concerned {
		own := Predictions{Truth: pick(p.Truth, rows), Predicted: pick(p.Predicted, rows)}
		own.Rows = metrics.Rows{Weights: pick(p.Rows.Weights, rows), Clusters: pick(p.Rows.Clusters, rows)}
		each[class] = own.AgainstRest(class).Cells(func(i int) bool { return int(own.Predicted[i]) == class })
	}
	return each
}

func pick[T any](all []T, rows []int32) (some []T) {
	for i := 0; all != nil && i < len(rows); i++ {
		some = append(some, all[rows[i]])
	}
	return some
}

// Average is the influence of the rows on the plain mean of some classes' precision, recall or F1.
// The cells are those of [Predictions.Cells]; a class whose cells are zero is left out.
func (p Predictions) Average(each []metrics.Cells, metric func(metrics.Counts) metrics.Value) metrics.Influence {
	mean := metrics.Influence{Rows: make([]float64, len(p.Truth))}
	slopes := make([]metrics.Counts, len(each))
	var defined float64
	for class, cells := range each {
		if value := metric(cells.Counts); value.Defined() {
			var step float64
			slopes[class], step = cells.Slopes(metric)
			mean.Value += value
			mean.Step = math.Hypot(mean.Step, step)
			defined++
		}
	}
	mean.Value /= metrics.Value(defined)
	mean.Step /= defined
	for i, truth := range p.Truth {
		if predicted := p.Predicted[i]; truth >= 0 && truth == predicted {
			mean.Rows[i] = slopes[truth].TP / defined
		} else if truth >= 0 {
			mean.Rows[i] = (slopes[truth].FN + slopes[predicted].FP) / defined
		}
	}
	return mean
}

// EstimateAUCs gives each class's AUC the standard error of the rows' design. It sorts each class's scores.
func (p Predictions) EstimateAUCs(s Scores, each []Ranked) error {
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for class := range each {
		all.Go(func() error {
			design := p.AgainstRest(class)
			auc, _, err := design.Areas(s[class], false)
			auc.Value = each[class].AUC
			each[class].AUCEstimate = design.Estimate(auc)
			return err
		})
	}
	return all.Wait()
}
