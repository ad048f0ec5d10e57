package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// ClassMetrics has the keys of [analysis.ClassMetrics].
type ClassMetrics map[string]metrics.Value

// Averages sums the classes or labels up.
type Averages struct {
	Macro    ClassMetrics `json:"macro" jsonschema_description:"Each average leaves out the classes or labels for which it is undefined."`
	Weighted ClassMetrics `json:"weighted"`
	Micro    ClassMetrics `json:"micro,omitzero" jsonschema_description:"Only for many labels. For many classes it is the accuracy."`
}

func newAverages(c *analysis.Classes) Averages {
	byKey := map[string]ClassMetrics{}
	for _, a := range c.Averages {
		byKey[a.Key] = a.Values
	}
	return Averages{byKey["macro"], byKey["weighted"], byKey["micro"]}
}

// MultiClass is the numbers of many classes.
type MultiClass struct {
	Model      string            `json:"model,omitzero" jsonschema_description:"With several models: the one that these numbers are of."`
	Rivals     []analysis.Rival  `json:"rivals,omitzero"`
	Classes    []ClassJSON       `json:"classes"`
	Matrix     multiclass.Matrix `json:"matrix" jsonschema_description:"The truth is in rows."`
	Amounts    multiclass.Matrix `json:"amounts,omitzero" jsonschema_description:"With amount: its sum in each cell of the matrix."`
	Abstain    *Abstain          `json:"abstain" jsonschema:"nullable" jsonschema_description:"If it answers only where its confidence is above the threshold. Null without scores."`
	TunedOn    *AbstainTuned     `json:"tuned_on,omitzero" jsonschema_description:"With tune: the threshold on the rows that chose it."`
	Intervals  Intervals         `json:"intervals" jsonschema_description:"Of accuracy, balanced_accuracy and macro_f1."`
	Population *Population       `json:"population,omitzero" jsonschema_description:"If some rows have a score and no label."`
	Averages
	Groups  []RateGroup `json:"groups,omitempty"`
	Slices  []RateSlice `json:"slices,omitempty"`
	Figures Figures     `json:",embed"`
}

// Figures has the numbers of the whole matrix.
type Figures map[string]metrics.Value

// ClassJSON is one class against the rest.
type ClassJSON struct {
	Name  string  `json:"name"`
	Cases float64 `json:"cases"`
	ClassIntervals
	Metrics ClassMetrics `json:",embed"`
}

func (c ClassJSON) className() string { return c.Name }

// Abstain is what a threshold on the confidence does.
type Abstain struct {
	Threshold float64       `json:"threshold"`
	Coverage  metrics.Value `json:"coverage"`
	Accuracy  metrics.Value `json:"accuracy"`
}

// AbstainTuned is the same on the rows that chose the threshold.
type AbstainTuned struct {
	Rows    int     `json:"rows"`
	Abstain Abstain `json:"abstain"`
}

func newAbstain(p analysis.Point) Abstain {
	return Abstain{p.Threshold, p.FlaggedShare(), p.Precision()}
}

func newMultiClass(l i18n.Reader, r *analysis.Results) *MultiClass {
	m := &MultiClass{
		Classes:    each(r.Classes.Each, func(c analysis.Class) ClassJSON { return newClass(c, &r.View) }),
		Intervals:  overallIntervals(r),
		Matrix:     r.Confusion.Matrix,
		Amounts:    r.Confusion.Amounts,
		Averages:   newAverages(r.Classes),
		Groups:     newRateGroups(l, r.Focus.Groups, r.Rates),
		Slices:     newRateSlices(l, r),
		Population: newPopulation(r.Focus.Population),
		Figures:    Figures{},
	}
	for _, f := range r.Confusion.Figures {
		m.Figures[f.Key] = f.Value
	}
	if m.Rivals = r.Confusion.Rivals; m.Rivals != nil {
		m.Model = r.Focus.Name
	}
	if r.Data.HasConfidence {
		m.Abstain = new(newAbstain(r.Point))
	}
	if tuned := r.Focus.Tuned; tuned != nil {
		m.TunedOn = &AbstainTuned{tuned.Rows, newAbstain(tuned.Point)}
	}
	return m
}

func newClass(c analysis.Class, v *param.View) ClassJSON {
	values := ClassMetrics{}
	for _, metric := range analysis.ClassMetrics {
		values[metric.Key] = metric.Of(c)
	}
	return ClassJSON{c.Name, c.Positives(), newClassIntervals(c, v), values}
}

// MultiLabel is the numbers of many labels.
type MultiLabel struct {
	Labels     []Label `json:"labels"`
	Thresholds Object  `json:"thresholds" jsonschema_description:"Each label's. It can be given back as the option of that name."`
	Averages
	Slices []RateSlice `json:"slices,omitempty" jsonschema_description:"Each rate pools all the labels."`
}

// Label is one of many labels.
type Label struct {
	Name             string        `json:"name"`
	Positives        float64       `json:"positives"`
	AUC              metrics.Value `json:"auc"`
	AveragePrecision metrics.Value `json:"average_precision"`
	ClassIntervals
	Point      Point       `json:"point"`
	Population *Population `json:"population,omitzero" jsonschema_description:"If some rows have a score and no label."`
	TunedOn    *TunedOn    `json:"tuned_on,omitzero" jsonschema_description:"With tune: the threshold on the rows that chose it."`
	Groups     []Group     `json:"groups,omitempty"`
}

func (l Label) className() string { return l.Name }

func newMultiLabel(l i18n.Reader, r *analysis.Results) *MultiLabel {
	labels := each(r.Judged, func(m *analysis.Model) Label {
		return Label{
			ClassIntervals:   newClassIntervals(analysis.Class{Point: m.Point, AUCEstimate: m.Summary.AUCEstimate}, &r.View),
			Name:             m.Name,
			Positives:        m.Point.Positives(),
			AUC:              m.AUC.Value,
			AveragePrecision: m.Summary.AveragePrecision,
			Point:            NewPoint(m.Point),
			Population:       newPopulation(m.Population),
			TunedOn:          newTunedOn(m.Tuned),
			Groups:           newGroups(l, m.Groups),
		}
	})
	return &MultiLabel{labels, thresholdsOf(r), newAverages(r.Classes), newRateSlices(l, r)}
}

func thresholdsOf(r *analysis.Results) Object {
	return each(r.Judged, func(m *analysis.Model) Member { return Member{m.Name, m.Point.Threshold} })
}

// ClassIntervals says how sure the numbers of one class or label are.
type ClassIntervals struct {
	AUCError    metrics.Value     `json:"auc_se"`
	AUCInterval *metrics.Interval `json:"auc_ci"`
	Intervals   Intervals         `json:"intervals" jsonschema_description:"Of precision, recall and f1."`
}

func newClassIntervals(c analysis.Class, v *param.View) ClassIntervals {
	intervals := Intervals{}
	for key, e := range analysis.ClassEstimates(c, v) {
		intervals[key] = e.Interval
	}
	return ClassIntervals{c.AUCEstimate.StandardError, analysis.AUCOf(c.AUCEstimate, v).Interval, intervals}
}

func overallIntervals(r *analysis.Results) Intervals {
	return Intervals{
		"accuracy":          r.Rates[0].Estimate(r.Point).Interval,
		"balanced_accuracy": analysis.Score(r.Confusion.BalancedAccuracy, &r.View).Interval,
		"macro_f1":          analysis.Score(r.Confusion.MacroF1, &r.View).Interval,
	}
}
