package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// Baseline is the dataset that this one is compared with.
type Baseline struct {
	Name       string            `json:"name"`
	Rows       int               `json:"rows"`
	Models     []BaselineModel   `json:"models" jsonschema_description:"Each model or label that both have. Many classes have none."`
	KS         *metrics.Value    `json:"ks,omitzero" jsonschema_description:"With two classes: that of the model in focus."`
	Paired     *bool             `json:"paired,omitzero" jsonschema_description:"With many classes."`
	PairedRows int               `json:"paired_rows,omitzero" jsonschema_description:"With many classes, if paired."`
	Changed    *analysis.Changed `json:"changed,omitzero" jsonschema_description:"With many classes, if paired."`
	MultiClass *MultiClass       `json:"multiclass,omitzero" jsonschema_description:"As in the baseline's own report."`
	MultiLabel *MultiLabel       `json:"multilabel,omitzero" jsonschema_description:"As in the baseline's own report."`
}

// BaselineModel is a model as in the baseline.
type BaselineModel struct {
	Name         string            `json:"name"`
	AUC          metrics.Value     `json:"auc"`
	Difference   metrics.Value     `json:"auc_difference" jsonschema_description:"This dataset's AUC less the baseline's."`
	Interval     *metrics.Interval `json:"ci"`
	Error        metrics.Value     `json:"se"`
	Paired       bool              `json:"paired" jsonschema_description:"Whether the two score the same cases, by their ids and labels."`
	PairedRows   int               `json:"paired_rows,omitzero" jsonschema_description:"If paired: the cases that the difference, its test and changed are of."`
	Changed      *analysis.Changed `json:"changed,omitzero" jsonschema_description:"If paired."`
	Z            metrics.Value     `json:"z"`
	P            metrics.Value     `json:"p_value"`
	KS           metrics.Value     `json:"ks"`
	PSI          metrics.Value     `json:"psi" jsonschema_description:"The population stability index, over the edges in bands or else the deciles of the baseline."`
	Bands        []Band            `json:"bands,omitzero" jsonschema_description:"With bands."`
	Point        Point             `json:"point" jsonschema_description:"The baseline at this dataset's threshold."`
	OldThreshold *ThenAndNow       `json:"old_threshold,omitzero" jsonschema_description:"With best: the threshold that it finds on the baseline, there and here."`
}

// ThenAndNow is one threshold on the baseline, and on this dataset.
type ThenAndNow struct {
	Then Point `json:"then"`
	Now  Point `json:"now"`
}

func newBaseline(l i18n.Reader, r *analysis.Results) *Baseline {
	b := r.Baseline
	out := &Baseline{Name: b.Then.Data.Called(l), Rows: b.Then.Data.Rows()}
	if change := HeadlineChange(r); change != nil {
		out.KS = &change.Shift
	}
	if !flagsAreAnswers(b.Then) { // the AUC of a confidence would pass for that of the classes
		out.Models = each(b.Changes, newBaselineModel)
	}
	return out
}

func newBaselineModel(c *analysis.Change) BaselineModel {
	m := BaselineModel{
		Paired:     c.Paired,
		PairedRows: c.PairedRows,
		Error:      c.Test.StandardError,
		Changed:    c.Changed,
		Name:       c.Now.Name,
		AUC:        c.Then.AUC.Value,
		Difference: c.Test.Difference.Value,
		Interval:   c.Test.Difference.Interval,
		Z:          c.Test.Z,
		P:          c.Test.P,
		KS:         c.Shift,
		PSI:        c.Stability,
		Bands:      newBands(c.Then),
		Point:      NewPoint(c.Point),
	}
	if old := c.OldThreshold; old != nil {
		m.OldThreshold = &ThenAndNow{NewPoint(old.Then), NewPoint(old.Now)}
	}
	return m
}

// judged returns the part of the baseline that requirements speak of, or nil if it lacks the focus model.
func (b *Baseline) judged(r *analysis.Results) any {
	switch {
	case b.MultiClass != nil:
		return b.MultiClass
	case b.MultiLabel != nil:
		return b.MultiLabel
	}
	for _, m := range b.Models {
		if m.Name == r.Focus.Name {
			return m
		}
	}
	return nil
}
