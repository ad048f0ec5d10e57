package report

import (
	"encoding/json"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// analyseLabels sums up each label, and ranks all their scores as one list for the micro average.
func (a *Analysis) analyseLabels() error {
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	all.Go(func() error {
		var pooled dataset.ByClass[float64]
		for i := range a.Data.Models {
			m := &a.Data.Models[i]
			for class, scores := range m.ByClass(m.Scores) {
				pooled[class] = append(pooled[class], scores...)
			}
		}
		r, err := metrics.Rank(pooled[dataset.Positive], pooled[dataset.Negative])
		if err == nil {
			a.pooled = r.Summary()
		}
		return err
	})
	for _, m := range a.models {
		all.Go(func() error { m[0].Summary(); return nil })
	}
	return all.Wait()
}

// labels puts each label at its threshold.
func (s *Scene) labels() *Many {
	classes, counts := make([]Class, len(s.Models)), make([]metrics.Counts, len(s.Models))
	for i, m := range s.Models {
		classes[i] = Class{Name: m.Name, Point: s.pointOf(m.Ranking, s.threshold(m)), AUC: m.Summary().AUC, AveragePrecision: m.Summary().AveragePrecision}
		if counts[i] = classes[i].Counts; classes[i].AUC.Defined() {
			classes[i].Curve = m.Curve
		}
	}
	many := newMany(classes)
	pooled := Class{Point: Point{Counts: multiclass.Pool(counts)}, AUC: s.pooled.AUC, AveragePrecision: s.pooled.AveragePrecision}
	many.Averages = append(many.Averages, average("micro", func(m ClassMetric) metrics.Value { return m.Of(pooled) }))
	return many
}

// Thresholds is each label's, as a JSON object in their order.
func (s *Scene) Thresholds() json.Marshaler {
	var each object
	for _, c := range s.Many.Classes {
		each = append(each, c.Name, c.Threshold)
	}
	return each
}

var labelsCatch = i18n.Phrase("Over {{count .n}} labels, catches {{percent .recall}} of the positives{{if .flags}}, and {{percent .precision}} of its flags are right{{end}}.")

func (s *Scene) labelling() i18n.Message {
	micro := s.Many.Averages[len(s.Many.Averages)-1].Values
	return labelsCatch.With("n", len(s.Models), "recall", micro["recall"], "flags", micro["precision"].Defined(), "precision", micro["precision"])
}
