package report

import (
	"math"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
)

// Each finding here comes from looking for a fault. It has three outcomes: the fault is there, it is ruled out, or that cannot be told.

var wouldTake = i18n.Phrase("That would take about {{count .n}} times as many.")

func moreCases(times float64) i18n.Message {
	rounded, _ := number.Typed(number.Short(math.Ceil(min(times, 1e4)), 2))
	return wouldTake.With("n", max(2, rounded))
}

var (
	noWeakSpot = i18n.Phrase("No group stands out for its mistakes, in {{count .n}} {{if one .n}}column{{else}}columns{{end}}. " +
		"One that held a quarter of the cases would have, had its rate been {{count .points}} " +
		"{{if one .points}}point{{else}}points{{end}} higher.")
	tooFewForSpots = i18n.Phrase("There are too few cases to rule out a weak spot.")
)

// lackOfPower is zero unless a search that found nothing could well have missed something.
func lackOfPower(w *analysis.WeakSpots) i18n.Message {
	if w.Power.TimesMore <= 1 {
		return i18n.Message{}
	}
	return i18n.Sentences(tooFewForSpots.With(), moreCases(w.Power.TimesMore))
}

func spotFinding(r *analysis.Results) *Finding {
	w := r.WeakSpots
	f := &Finding{Shown: inTab("slices"), Evidence: "weak-spots-job"}
	switch {
	case r.Data.IsUnsearched:
		return &Finding{Kind: "unsearched", Says: Unsearched.With()}
	case w == nil || w.Tested == 0:
		return nil
	case len(w.Spots) > 0:
		f.Kind, f.Gravity, f.Says = "weak_spot", Flaw, SpotFinding(w.Spots[0])
	case w.Found > 0: // only an owner may see them
		return nil
	case w.Power.TimesMore > 1:
		f.Kind, f.Says = "weak_spot_unknown", lackOfPower(w)
	default:
		f.Kind, f.Says = "no_weak_spot", noWeakSpot.With("n", len(w.Columns), "points", math.Round(100*w.Power.Gap))
	}
	f.Says = i18n.Sentences(f.Says, SearchedAt(r))
	return f
}

var (
	changedFrom = i18n.Phrase("From {{.from}} on, {{.what}} is {{rate .after}}, against {{rate .before}} before.")
	steady      = i18n.Phrase("Over the dates in {{quote .column}}, {{.what}} is steady: from {{.from}} on, it is within " +
		"{{rate .most}} of before.")
	mayHaveMoved = i18n.Phrase("There are too few cases to rule out a change in {{.what}} over the dates in {{quote .column}}.")
	tooFewLabels = i18n.Phrase("There are too few labels to tell whether its mistakes have changed.")
)

func changeFinding(r *analysis.Results) *Finding {
	const narrowEnough = 0.05
	if HasBaseline(r) {
		f := &Finding{Kind: "change", Says: i18n.Sentences(BaselineFinding(r), ChangedCases(r)), Shown: inTab("baseline")}
		if test := r.Baseline.Headline; test != nil && test.P <= significance && (test.Difference.Value < 0 || r.Baseline.IsBlind(r)) {
			f.Gravity = Flaw
		}
		return f
	}
	t := r.OverTime
	if t == nil {
		return nil
	}
	f := &Finding{Shown: inTab("slices", "slice", t.Column, "rate", t.RateKey), Evidence: "slice-0"}
	about := []any{"column", t.Column, "from", t.From, "what", t.What, "before", t.Before, "after", t.After, "most", max(-t.Gap[0], t.Gap[1])}
	switch reach := (t.Gap[1] - t.Gap[0]) / 2; {
	case t.HasChanged:
		f.Kind, f.Gravity, f.Says = "change", Flaw, changedFrom.With(about...)
	case reach > narrowEnough:
		f.Kind, f.Says = "change_unknown", i18n.Sentences(mayHaveMoved.With(about...), moreCases(reach*reach/(narrowEnough*narrowEnough)))
	default:
		f.Kind, f.Says = "steady", steady.With(about...)
	}
	if t.OnlyVolume && !t.HasChanged {
		f.Says = i18n.Sentences(f.Says, tooFewLabels.With())
	}
	f.Says = i18n.Sentences(f.Says, SearchedAt(r))
	return f
}

var (
	runsOff = i18n.Phrase("Its {{if .answers}}confidence {{if .sure}}runs{{else}}may run{{end}}" +
		"{{else}}probabilities {{if .sure}}run{{else}}may run{{end}}{{end}} too {{if .high}}high{{else}}low{{end}}: " +
		"where it says about {{percent .says}}, {{percent .rate}} of the cases are {{if .answers}}right{{else}}positive{{end}}.")
	believable = i18n.Phrase("Its {{if .answers}}confidence agrees{{else}}probabilities agree{{end}} with what happens: " +
		"low, middle and high, the odds are right to within a quarter.")
	tooFewForOdds = i18n.Phrase("There are too few cases to tell whether its {{if .answers}}confidence " +
		"is{{else}}probabilities are{{end}} right.")
)

// CalibrationFinding is nil for scores that are no probabilities, or results that lack [WithReliability].
func CalibrationFinding(r *analysis.Results) *Finding {
	check := r.CalibrationTest
	if check == nil {
		return nil
	}
	answers := flagsAreAnswers(r)
	f := &Finding{Kind: "calibration_unknown", Shown: inTab("views"), Evidence: "calibration-view"}
	if answers {
		f.Shown = inTab("certainty")
	}
	f.Says = runsOff.With("answers", answers, "sure", check.IsWrong, "high", check.Says > check.Happens, "says", check.Says, "rate",
		check.Happens)
	switch {
	case check.IsWrong:
		f.Kind, f.Gravity = "miscalibrated", Flaw
	case check.IsRight:
		f.Kind, f.Says = "calibrated", believable.With("answers", answers)
	case check.TimesMore > 1:
		f.Says = i18n.Sentences(tooFewForOdds.With("answers", answers), moreCases(check.TimesMore))
	}
	return f
}
