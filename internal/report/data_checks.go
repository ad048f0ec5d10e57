package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/query"
)

func doubt(kind string, says i18n.Message, shown []string) *Finding {
	return &Finding{Kind: kind, Gravity: Doubt, Says: says, Shown: shown}
}

var (
	givesAway = i18n.Phrase("Column {{quote .column}} gives the label away: " +
		"alone, it tells the classes apart {{percent .share}} of the time. " +
		"If the model was given it, these numbers will not hold in use.")
	tooGood = i18n.Phrase("{{quote .model}} ranks all {{count .n}} cases without a fault. Check that it was not made from the label.")
)

func leakFinding(r *analysis.Results) *Finding {
	if leak := r.DataChecks.Leak; leak != nil {
		f := doubt("leak", givesAway.With("column", leak.Column, "share", leak.Strength), inTab("slices", "slice", leak.Column))
		f.Evidence = "slice-0"
		return f
	}
	const enough = 100 // with fewer, a good model is often perfect
	for _, m := range r.Models {
		if units := m.Point.ClassUnits(); r.Classes == nil && m.AUC.Value == 1 && min(units[0], units[1]) >= enough {
			return doubt("leak", tooGood.With("model", m.Name, "n", m.Rows()), inTab("models"))
		}
	}
	return nil
}

var onBothSides = i18n.Phrase("{{percent .share}} of the test rows {{if .column}}have a {{quote .column}} that is{{else}}are{{end}} " +
	"also among the training rows, so the test is easier than new cases will be.")

func overlapFinding(r *analysis.Results) *Finding {
	if o := r.DataChecks.Overlap; o != nil {
		return doubt("overlap", onBothSides.With("share", o.Share, "column", o.Column), nil)
	}
	return nil
}

var mixesSplits = i18n.Phrase("{{count .n}} of these rows are training rows, by column {{quote .column}}. " +
	"A model looks too good on those, so judge it on the test rows alone.")

func mixedFinding(r *analysis.Results) *Finding {
	mixed := r.DataChecks.Mixed
	if mixed == nil {
		return nil
	}
	f := doubt("training_rows", mixesSplits.With("n", mixed.Training, "column", mixed.Column), query.Changes("where", mixed.Where))
	f.Offer = i18n.Phrase("Show only the test rows").With()
	return f
}

var areCopies = i18n.Phrase("{{percent .share}} of the rows repeat another row in every column. " +
	"If they are copies, they count twice: remove them.")

func copiesFinding(r *analysis.Results) *Finding {
	if copies := r.DataChecks.Copies; copies != nil && r.DataChecks.Overlap == nil {
		return doubt("copies", areCopies.With("share", copies.Share), nil)
	}
	return nil
}

var notYetOver = i18n.Phrase("{{percent .share}} of the negatives have a {{quote .column}} below {{exact .median}}, " +
	"which half of the positives needed. Some may only be unfinished, so judge the event by a fixed time.")

func unfinishedFinding(r *analysis.Results) *Finding {
	if u := r.DataChecks.Unfinished; u != nil {
		shown := inTab("data", "time", u.Column, "horizon", number.Exact(u.Horizon))
		f := doubt("unfinished", notYetOver.With("share", u.Share, "column", u.Column, "median", u.Median), shown)
		f.Offer = i18n.Phrase("Judge it by {{exact .horizon}}").With("horizon", u.Horizon)
		return f
	}
	return nil
}
