package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

// OwnThreshold gives the predictions that the file has in some column, where 0.5 does not.
type OwnThreshold struct {
	Threshold float64
	Position  int
}

var cutAt = i18n.Phrase("The predictions in {{quote .column}} are {{quote .model}} cut at {{exact .threshold}}, " +
	"so that is the threshold unless you set another.")

// TellsThreshold reports whether some model has its threshold from a column.
func (d *Description) TellsThreshold(position int) bool {
	return slices.ContainsFunc(d.Models, func(m Model) bool { return m.Own != nil && m.Own.Position == position })
}

// findOwnThresholds finds the cut that gave any predictions in the file.
func findOwnThresholds(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
	if d.Task() != param.Binary || d.Chosen.Verdict != 0 || d.Chosen.PerCluster != "" {
		return d, nil, nil
	}
	var notes []problem.Note
	for _, position := range d.Chosen.Predictions {
		if d.Table.At(position) == nil || d.Chosen.Has(position) {
			continue
		}
		labels, err := readLabels(ctx, &d)
		if err != nil {
			return d, nil, err
		}
		c, err := d.column(ctx, position)
		if err != nil {
			return d, nil, err
		}
		for i := range d.Samples {
			m := &d.Samples[i]
			if threshold, found := labels.cutBetween(m, c); found && m.Own == nil {
				m.Own = &OwnThreshold{threshold, position}
				message := cutAt.With("column", c.Name, "model", m.Name, "threshold", threshold)
				notes = append(notes, problem.Note{Code: warning.OwnThreshold, Message: message})
			}
		}
	}
	return d, notes, nil
}

// cutBetween looks at the rows outside the filter too, so that a filter does not move the threshold.
func (l labelColumn) cutBetween(m *Sample, predictions *table.Column) (threshold float64, found bool) {
	const unmet, noVerdict = -1, -2
	codes := predictions.FewCodes()
	classOfCode := slices.Repeat([]int{unmet}, 256)
	cleared, flagged := math.Inf(-1), math.Inf(1) // the highest score of the one, and the lowest of the other
	for i := 0; i < len(m.Scores) && codes != nil && cleared < flagged; i++ {
		row, score := m.TableRow(i), m.Scores[i]
		class := &classOfCode[codes[row]]
		if *class == unmet {
			var ok bool
			if *class, ok = l.classOfVerdict(predictions.At(row).String()); !ok {
				*class = noVerdict
			}
		}
		switch {
		case math.IsNaN(score) || math.IsInf(score, 0):
		case *class == Positive:
			flagged = min(flagged, score)
		case *class == Negative:
			cleared = max(cleared, score)
		}
	}
	if cleared >= flagged || math.IsInf(flagged-cleared, 0) || cleared < 0.5 && flagged >= 0.5 || m.Levels != nil || m.InDays {
		return 0, false
	}
	// The lowest flagged score may be the round number that was used.
	return metrics.ShortestBetween(cleared, math.Nextafter(flagged, math.Inf(1)))
}
