package dataset

import (
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

var cannotDraw = problem.Define(problem.BadParameter, "Cases to label can be drawn only where each row is one case of two classes, "+
	"with no follow-up time, and some rows have no label.")

// CanDraw reports whether cases to label can be drawn from the dataset.
func (d *Description) CanDraw() bool {
	r := d.Chosen
	return d.Unlabelled > 0 && d.Task() == param.Binary && r.ModelColumn == 0 && r.Counts == 0 && r.PerCluster == "" && r.Time == 0
}

// Drawn is a row that has a label, or is to get one.
type Drawn struct {
	Row int
	metrics.Candidate
}

// Draw picks n more rows to label, for a model's recall at a threshold. It also lists those that have one, whose chances it changes.
func (d *Dataset) Draw(m *Sample, worth func(scores []float64) []float64, n int, seed uint64) (drawn []Drawn, err error) {
	if !d.CanDraw() {
		return nil, cannotDraw.With().Ask("to_label")
	}
	labelling, err := m.fitLabelling(m.selectedBy)
	if err != nil {
		return nil, err
	}
	isBlind := m.blindSpots(labelling)
	rows := RowsByGroup(m, make([]uint16, len(m.Classes)), 1)[0]
	cases := make([]metrics.Candidate, len(rows))
	for at, worth := range worth(table.Picked(m.Scores, rows)) {
		i, c := int(rows[at]), &cases[at]
		c.Worth, c.HasLabel = worth, m.Uses(i)
		switch {
		case d.chances != nil && d.chances[i] >= 0 && d.chances[i] <= 1:
			c.Chance = d.chances[i]
		case m.Unknowable > 0 && isBlind(i): // any label there came by no chance
			c.HasLabel = false
		case labelling.Strata != nil:
			c.Chance = labelling.Strata[labelling.StratumOf(m.selectedBy[i])].Chance()
		default:
			c.Chance = float64(m.Rows()) / float64(len(rows))
		}
	}
	metrics.Draw(cases, n, seed)
	for at, c := range cases {
		if c.IsDrawn || c.HasLabel {
			drawn = append(drawn, Drawn{int(rows[at]), c})
		}
	}
	return drawn, nil
}
