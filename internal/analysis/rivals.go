package analysis

import (
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Rival is another model of many classes, on the same rows as the one in focus.
type Rival struct {
	Name     string        `json:"name"`
	Accuracy metrics.Value `json:"accuracy"`
	// Lead is the focus model's accuracy less this one's.
	Lead metrics.Estimate `json:"-"`
	// P tests the rows that only one of the two gets right.
	P     metrics.Value `json:"p_value" jsonschema_description:"McNemar's exact test, for independent cases without weights."`
	PHolm metrics.Value `json:"p_holm"`
}

func compareRivals(d *dataset.Dataset, design *metrics.Design) (rivals []Rival) {
	sample := &d.Samples[0]
	var tests []metrics.Comparison
	for _, m := range d.Predictions.Rivals {
		changed, lead := countChanges(design, sample, func(i int) param.Cell {
			switch isRight := sample.Classes[i] == Positive; {
			case !sample.Uses(i) || isRight == m.IsRight[i]:
				return ""
			case isRight:
				return param.Better
			}
			return param.Worse
		})
		accuracy := design.Estimate(design.OfCells(func(i int) bool { return m.IsRight[i] }, metrics.Counts.FlaggedShare)).Value
		rivals = append(rivals, Rival{Name: m.Name, Accuracy: accuracy, Lead: lead, P: changed.P})
		tests = append(tests, metrics.Comparison{P: changed.P})
	}
	metrics.CorrectByHolm(tests)
	for i, test := range tests {
		rivals[i].PHolm = test.PHolm
	}
	return rivals
}
