package dataset

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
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
func findOwnThresholds(ctx context.Context, d Dataset) (_ Dataset, notes []problem.Note, _ error) {
	if d.Task() != param.Binary || d.Chosen.Verdict != 0 || d.Chosen.PerCluster != "" {
		return d, nil, nil
	}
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
		for m, threshold := range labels.cutsGiving(c, d.Samples) {
			if m.Own == nil {
				m.Own = &OwnThreshold{threshold, position}
			}
		}
	}
	for _, m := range d.Samples {
		if m.Own != nil {
			message := cutAt.With("column", d.Header.Name(m.Own.Position), "model", m.Name, "threshold", m.Own.Threshold)
			notes = append(notes, note(warning.OwnThreshold, message)...)
		}
	}
	return d, notes, nil
}

// cutsGiving finds the models whose predictions a column holds, and their unusual thresholds. Two models that rank alike can
// both give it, so it is the one's that it is named after, or that gives it at the usual threshold.
func (l labelColumn) cutsGiving(predictions *table.Column, samples []Sample) map[*Sample]float64 {
	isNamesake := func(m Sample) bool { return roles.AreOfOneModel(m.Column, predictions.Name) }
	hasNamesake, cuts, usual := slices.ContainsFunc(samples, isNamesake), map[*Sample]float64{}, map[string]bool{}
	for i := range samples {
		m := &samples[i]
		cleared, flagged := l.gapBetween(m, predictions)
		switch {
		case hasNamesake && !isNamesake(*m), cleared >= flagged, math.IsInf(flagged-cleared, 0), m.Levels != nil, m.InDays:
		case m.IsLogit && cleared <= 0 && flagged >= 0, !m.IsLogit && cleared < 0.5 && flagged >= 0.5:
			usual[m.Stacked] = true
		default:
			// The lowest flagged score may be the round number that was used.
			if threshold, found := metrics.ShortestBetween(cleared, math.Nextafter(flagged, math.Inf(1))); found {
				cuts[m] = threshold
			}
		}
	}
	maps.DeleteFunc(cuts, func(m *Sample, _ float64) bool { return usual[m.Stacked] })
	return cuts
}

// gapBetween gives the highest score that is predicted negative, and the lowest that is predicted positive.
// It looks at the rows outside the filter too, so that a filter does not move the threshold.
func (l labelColumn) gapBetween(m *Sample, predictions *table.Column) (cleared, flagged float64) {
	const unmet, noVerdict = -1, -2
	codes := predictions.FewCodes()
	classOfCode := slices.Repeat([]int{unmet}, 256)
	cleared, flagged = math.Inf(-1), math.Inf(1)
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
	return cleared, flagged
}
