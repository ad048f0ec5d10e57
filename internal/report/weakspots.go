package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
)

var spotPhrases = map[string]i18n.Phrase{
	"fpr": "Flags {{if one .n}}the 1 negative{{else}}{{percent .value}} of the {{count .n}} negatives{{end}} where {{all .places}}, " +
		"against {{percent .rest}} elsewhere.",
	"fnr": "Misses {{if one .n}}the 1 positive{{else}}{{percent .value}} of the {{count .n}} positives{{end}} where {{all .places}}, " +
		"against {{percent .rest}} elsewhere.",
	analysis.RankingMetric: "Ranks worse where {{all .places}}, whatever the threshold: an AUC of {{rate .value}}, " +
		"against {{rate .rest}} elsewhere ({{count .n}} cases).",
	"error_rate": "Errs on {{if one .n}}the 1 case{{else}}{{percent .value}} of the {{count .n}} cases{{end}} where {{all .places}}, " +
		"against {{percent .rest}} elsewhere.",
}

var (
	// NothingToSearch is the finding for a dataset with no column that describes a case.
	NothingToSearch = i18n.Phrase("There is nothing to search for weak spots: that needs columns such as a country, a date or an amount.")

	nothingStands = i18n.Phrase("Nothing stands out: in {{if one .n}}the 1 test made, the mistakes are no commoner" +
		"{{else}}{{count .n}} tests, no slice has more mistakes{{end}} than chance explains.")
	someStand = i18n.Phrase(
		"{{count .n}} weak {{if one .n}}spot stands{{else}}spots stand{{end}} out, after correcting for all {{count .tests}} tests.")
)

// WeakSpotsFinding says whether anything stands out.
func WeakSpotsFinding(w *analysis.WeakSpots) i18n.Message {
	switch {
	case w.Tested == 0:
		return NothingToSearch.With()
	case len(w.Spots) == 0:
		return i18n.Sentences(nothingStands.With("n", w.Tested+w.RankingsTested), lackOfPower(w))
	}
	return someStand.With("n", w.Found, "tests", w.Tested+w.RankingsTested)
}

// SpotFinding tells of one weak spot.
func SpotFinding(s analysis.WeakSpot) i18n.Message {
	return spotPhrases[s.Metric].With("n", s.Inside.Cases, "value", s.Value, "places", s.Places, "rest", s.Rest)
}

func weakSpotsSection(l i18n.Reader, r *analysis.Results) Section {
	const most = 10
	w := r.WeakSpots
	t := newTable(i18n.T(l, "The strongest evidence first"), i18n.T(l, "p (Holm)"))
	for _, spot := range w.Spots[:min(len(w.Spots), most)] {
		t.add(text(SpotFinding(spot).In(l)), text(i18n.PValue(l, spot.PHolm)))
	}
	says := i18n.Sentences(WeakSpotsFinding(w), SearchedAt(r), Restating(w))
	return Section{Title: i18n.T(l, "Weak spots"), Says: []i18n.Message{says}, Table: t}
}

var restating = i18n.Phrase("{{list .columns}} {{if one .n}}was{{else}}were{{end}} not searched: " +
	"{{if one .n}}it repeats{{else}}they repeat{{end}} what the score says.")

// Restating names the columns that were passed over. It is zero if there are none.
func Restating(w *analysis.WeakSpots) i18n.Message {
	if len(w.Restating) == 0 {
		return i18n.Message{}
	}
	return restating.With("columns", w.Restating, "n", len(w.Restating))
}

var asShared = i18n.Phrase("That is {{if .single}}of {{quote .model}} at {{exact .threshold}}, the threshold" +
	"{{else}}at the thresholds{{end}} that this link was shared with.")

// SearchedAt tells a reader that the weak spots have not followed a change of threshold. It is zero if there was none.
func SearchedAt(r *analysis.Results) i18n.Message {
	m := r.SearchedAt
	if m == nil {
		return i18n.Message{}
	}
	return asShared.With("single", r.HasOneThreshold(), "model", m.Name, "threshold", m.Point.Threshold)
}

// Unsearched says why a reader has no findings from the other columns.
var Unsearched = i18n.Phrase("The other columns were not searched for leaks or weak spots, since this link does not share them.")

func showsWeakSpots(r *analysis.Results) bool {
	return r.WeakSpots != nil && (r.View.WeakSpots || len(r.WeakSpots.Spots) > 0)
}
