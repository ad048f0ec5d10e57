package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// blind speaks of two classes where there is no ROC curve, for lack of labels.
type blind struct{ twoClasses }

var flagsOfAll = i18n.Phrase("Flags {{count .flagged}} of {{count .total}} ({{percent .share}})" +
	"{{if .known}}, and {{percent .precision}} of those are positive{{end}}.")

func (blind) sentence(r *analysis.Results) i18n.Message {
	all, precision := r.Point.Volume(), r.Point.Precision()
	return flagsOfAll.With("flagged", all.Flagged(), "total", all.Total(), "share", all.FlaggedShare(),
		"known", precision.Defined(), "precision", precision)
}

func (w blind) lead(r *analysis.Results) i18n.Message { return w.sentence(r) }

var (
	nothingKnown = i18n.Phrase("No case has a label, so nothing here says whether the model is right. " +
		"What can be known is how many cases it flags, where, and whether that has changed.")
	partlyKnown = i18n.Phrase("Recall and the AUC cannot be known, since {{count .n}} cases lie where nothing tells their truth. " +
		"What can be known is how many are flagged, and the precision where the flagged cases have labels.")
)

// WhatIsKnown is for a dataset that is blind.
func WhatIsKnown(r *analysis.Results) i18n.Message {
	if r.Data.Rows() == 0 {
		return nothingKnown.With()
	}
	most := slices.MaxFunc(r.Data.Models, func(a, b analysis.Scores) int { return a.Unknowable - b.Unknowable })
	return partlyKnown.With("n", most.Unknowable)
}

func (blind) quality(r *analysis.Results) Finding {
	return Finding{Gravity: Doubt, Says: WhatIsKnown(r), Shown: inTab("certainty")}
}

func (blind) certainty(r *analysis.Results) i18n.Message { return WhatIsKnown(r) }

func (blind) warnings(r *analysis.Results) (notes []problem.Note) {
	for _, m := range r.Models {
		notes = slices.Concat(notes, shortfall(r, m), outOfRange(r, m))
	}
	return notes
}

func (blind) intervals(l i18n.Reader, r *analysis.Results) Table {
	t := newIntervalTable(l, r.Point)
	for _, one := range r.Rates {
		t.addInterval(l, one.Name.In(l), one.Estimate(r.Point))
	}
	return t
}

func (w blind) sections(l i18n.Reader, r *analysis.Results) []Section {
	return []Section{{Table: w.intervals(l, r)}}
}

func (w blind) brief(l i18n.Reader, r *analysis.Results) []Section {
	return []Section{{Says: []i18n.Message{Lead(r)}, Table: w.intervals(l, r)}}
}

func (blind) groupColumns(l i18n.Reader, t *Table, groups []analysis.Group) {
	t.addColumn(Column{Name: i18n.T(l, "Cases")}, func(i int) Cell { return count(groups[i].Point.Volume().Total()) })
}
