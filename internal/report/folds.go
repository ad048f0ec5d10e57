package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
)

var (
	overFolds       = i18n.Phrase("Over its {{count .n}} folds, {{quote .model}} has an AUC of {{.mean}} (mean ± SD).")
	poolingMisleads = i18n.Phrase("Pooling the folds misleads: {{quote .model}} has an AUC of {{rate .mean}} within them, " +
		"and {{rate .pooled}} over all its rows. Each fold’s scores seem to have a scale of their own, so one threshold will not suit them all.")
)

// foldsCell is empty for a model without folds.
func foldsCell(m *analysis.Model) Cell {
	if m.Folds == nil {
		return Cell{}
	}
	return Cell{Text: number.Thousandths(m.Folds.Mean), Note: "± " + number.Thousandths(m.Folds.SD)}
}

func foldsText(m *analysis.Model) string { return foldsCell(m).Text + " " + foldsCell(m).Note }

// FoldsFinding is zero for a model without folds.
func FoldsFinding(m *analysis.Model) i18n.Message {
	if m.Folds == nil {
		return i18n.Message{}
	}
	return overFolds.With("n", m.Folds.Count, "model", m.Name, "mean", foldsText(m))
}

func foldNotes(m *analysis.Model) []problem.Note {
	if !m.PoolingMisleads() {
		return nil
	}
	return note(warning.PooledFolds, poolingMisleads.With("model", m.Name, "mean", m.Folds.Mean, "pooled", m.AUC.Value))
}
