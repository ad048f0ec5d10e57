package report

import (
	"maps"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

func notes(r *analysis.Results) (notes []problem.Note) {
	for _, m := range r.Models {
		notes = append(notes, unevenSkips(m)...)
	}
	notes = slices.Concat(partialNotes(r), notes, readingNotes(r.Data), r.View.Repeated, designNotes(r))
	return slices.Concat(notes, tuningNotes(r), budgetNotes(r), wordingOf(r.Data).warnings(r))
}

var sameGoes = i18n.Phrase("The same goes for {{list .models}}.")

// mergeModels keeps the first of any notes that differ only in their model, and names the others in it.
func mergeModels(notes []problem.Note) (merged []problem.Note) {
	apartFromModel := func(n problem.Note) i18n.Message {
		args := maps.Clone(n.Message.Args)
		delete(args, "model")
		return i18n.Message{Phrase: n.Message.Phrase, Args: args}
	}
	var others [][]string
	for _, n := range notes {
		model, isOfModel := n.Message.Args["model"].(string)
		at := slices.IndexFunc(merged, func(first problem.Note) bool {
			return isOfModel && first.Message.Phrase == n.Message.Phrase && apartFromModel(first).Equal(apartFromModel(n))
		})
		if at < 0 {
			merged, others = append(merged, n), append(others, nil)
		} else if merged[at].Message.Args["model"] != model {
			others[at] = append(others[at], model)
		}
	}
	for i, models := range others {
		if models != nil {
			merged[i].Message = i18n.Sentences(merged[i].Message, sameGoes.With("models", models))
		}
	}
	return merged
}

func note(code warning.Code, message i18n.Message) []problem.Note {
	return []problem.Note{{Code: code, Message: message}}
}

var ranksBelowChance = i18n.Phrase("{{quote .model}} ranks worse than chance. " +
	"Check the positive label; or, if {{if .reversed}}higher{{else}}lower{{end}} scores mean positive, read it that way.")

func isBelowChance(auc analysis.IntervalEstimate) bool {
	return auc.Value < 0.4 || auc.Interval != nil && auc.Interval[1] < 0.5
}

func belowChance(m *analysis.Model) []problem.Note {
	if isBelowChance(m.AUC) {
		return note(warning.BelowChance, ranksBelowChance.With("model", m.Name, "reversed", m.LowerIsPositive()))
	}
	return nil
}

var holdsPredictions = i18n.Phrase(
	"{{quote .model}} holds only yes-or-no predictions, so its curve has one corner and its AUC is just balanced accuracy. " +
		"Use the model's probabilities or scores instead.")

func hardPredictions(m *analysis.Model) []problem.Note {
	lowest, highest := m.Range()
	between, _ := m.RangeWithin(lowest, highest)
	hasTwoValues := math.IsInf(between, 1)
	if hasTwoValues && highest == 1 && (lowest == 0 || lowest == -1) {
		return note(warning.HardPredictions, holdsPredictions.With("model", m.Name))
	}
	return nil
}

func shortfall(r *analysis.Results, m *analysis.Model) (notes []problem.Note) {
	for _, found := range goalsInForce(r, m) {
		if p := Unreached(r, m, found); p != nil {
			notes = append(notes, note(warning.UnreachableTarget, p.Message)...)
		}
	}
	return notes
}

var cutBeyondLimit = i18n.Phrase("The threshold {{exact .threshold}} of {{quote .model}} lies beyond its limit of {{exact .limit}}, " +
	"so it is not known on which side the unmeasured values really fall.")

func beyondLimits(m *analysis.Model) (notes []problem.Note) {
	for _, censored := range m.Censored {
		if censored.Cases == 0 {
			continue
		}
		for _, p := range append(slices.Clone(m.Cutoffs), m.Point) {
			isBeyond := p.Threshold != censored.Limit && (p.Threshold > censored.Limit) == censored.Above
			if isBeyond {
				message := cutBeyondLimit.With("threshold", p.Threshold, "model", m.Name, "limit", censored.Limit)
				notes = append(notes, note(warning.BeyondLimit, message)...)
			}
		}
	}
	return notes
}

var (
	smallClass = i18n.Phrase("With only {{count .n}} {{.class}}{{if one .n}}{{else}}s{{end}}, " +
		"the rates and the AUC could be far off, and even their intervals are rough.")
	fewUnits = i18n.Phrase("The {{.class}}s rest on a few {{if .clusters}}clusters{{else}}heavy rows{{end}}, " +
		"which tell about as much as {{count .n}} equal ones. The rates and the AUC could be far off, and even their intervals are rough.")
)

func smallClasses(r *analysis.Results) (notes []problem.Note) {
	for class, name := range analysis.ClassNames {
		fewest := r.Data.Size[class]
		for _, m := range r.Models {
			fewest = min(fewest, m.Size[class])
		}
		if fewest < analysis.FewCases {
			notes = append(notes, note(warning.SmallClass, smallClass.With("n", fewest, "class", name))...)
		} else if units := r.Point.ClassUnits()[class]; units < analysis.FewCases-0.5 && r.Point.HasIntervals() {
			message := fewUnits.With("n", math.Round(units), "class", name, "clusters", r.Data.IsClustered())
			notes = append(notes, note(warning.SmallClass, message)...)
		}
	}
	return notes
}

var (
	budgetOfWeight = i18n.Phrase("The budget counts the weight in {{quote .column}}, not rows. " +
		"If that is money and the budget is of cases, choose it as the amount instead of the weight.")
	budgetUnderOne = i18n.Phrase("A budget of {{exact .target}} cases flags nothing. For a share of the cases, write {{share .target}}.")
)

// budgetNotes says what a budget counts, where that may not be what was meant.
func budgetNotes(r *analysis.Results) []problem.Note {
	g := r.View.Goal
	isBudget := g.Aim == metrics.Budget || g.Aim == metrics.BudgetShare
	if isBudget && r.Data.Weight != "" {
		return note(warning.BudgetOfWeight, budgetOfWeight.With("column", r.Data.Weight))
	}
	if g.Aim == metrics.Budget && g.Target > 0 && g.Target < 1 {
		return note(warning.BudgetUnderOne, budgetUnderOne.With("target", g.Target))
	}
	return nil
}

var (
	sameRows = i18n.Phrase("{{count .n}} of these rows also helped to choose the threshold, which flatters it. " +
		"Filter {{if one .n}}it{{else}}them{{end}} out for a fair test.")
	notTunedOn = i18n.Phrase("The rows shown are limited to {{all .conditions}}, but the rows that chose the threshold are not.")
	fittedHere = i18n.Phrase("The probabilities were fitted on {{count .n}} of these same rows, which flatters them. " +
		"For a fair test, fit on some rows and judge on the others.")
	tunedHere = i18n.Phrase("{{if .each}}Each label’s threshold{{else}}The threshold{{end}} was chosen on these same rows" +
		"{{if .youden}}, for Youden’s J{{end}}, which flatters the numbers at it. For a fair test, fix it beforehand or choose it on other rows.")
)

func tuningNotes(r *analysis.Results) (notes []problem.Note) {
	shared := r.Data.Rows()
	if r.Tuning != nil {
		shared = r.Tuning.Shared
	}
	switch {
	case shared > 0 && r.View.Recalibrate != "":
		notes = note(warning.TunedOnSameRows, fittedHere.With("n", shared))
	case shared > 0 && r.Tuning != nil:
		notes = note(warning.TunedOnSameRows, sameRows.With("n", shared))
	}
	usesYouden := slices.ContainsFunc(r.Judged, func(m *analysis.Model) bool { return m.UsesYouden })
	if usesYouden && !r.Data.Generated || !r.HasOneThreshold() && r.FollowsGoal() && r.Tuning == nil {
		notes = append(notes, note(warning.TunedOnSameRows, tunedHere.With("each", !r.HasOneThreshold(), "youden", usesYouden))...)
	}
	if r.Tuning == nil {
		return notes
	}
	for _, short := range shortfalls(r) {
		if short.isBeyondChance {
			notes = append(notes, note(warning.ShortOfTarget, short.says)...)
		}
	}
	if where := r.FiltersNotTuned(); where != nil {
		notes = append(notes, note(warning.TunedUnfiltered, notTunedOn.With("conditions", where))...)
	}
	return append(notes, newNotes(r.Data, r.Tuning.Data, analysis.AmongTuning)...)
}

// IsOfYouden reports whether a note says that a threshold was tuned unasked.
func IsOfYouden(n problem.Note) bool { return n.Message.Phrase == tunedHere }

func readingNotes(d *analysis.Description) []problem.Note {
	const oneIn = 5 // with more, it is no slip, and the overview says it
	isByDesign := d.Skipped == d.Unlabelled && (d.IsBlind() || d.Lost == d.Skipped || oneIn*d.Unlabelled > d.Rows()+d.Unlabelled)
	if len(d.Skips) == 0 || isByDesign {
		return d.Notes
	}
	var stillCounted i18n.Message
	if d.Unlabelled > 0 {
		stillCounted = i18n.Phrase("Those that lack only a label still count among the cases flagged.").With()
	}
	return append(note(warning.SkippedRows, i18n.Sentences(describeSkips(d), skipsByClass(d), stillCounted)), d.Notes...)
}

// newNotes gives what reading another dataset found, and reading the first did not. Where says which that other is.
func newNotes(first, other *analysis.Description, where i18n.Phrase) (notes []problem.Note) {
	known := readingNotes(first)
	for _, n := range readingNotes(other) {
		if !slices.ContainsFunc(known, func(k problem.Note) bool { return k.Message.Equal(n.Message) }) {
			notes = append(notes, problem.Note{Code: n.Code, Message: where.With("problem", n.Message)})
		}
	}
	return notes
}

var (
	skipped        = i18n.Phrase("Skipped {{all .reasons}}.")
	skippedOverlap = i18n.Phrase("Skipped {{count .n}} {{if one .n}}row,{{else}}rows, some{{end}} for more than one reason: {{all .reasons}}.")
	rowsWith       = i18n.Phrase(
		"{{count .n}} {{if one .n}}row{{else}}{{if .counted}}cases{{else}}rows{{end}}{{end}} with {{.reason}}{{if .lines}} ({{.lines}}){{end}}")
	onLines = i18n.Phrase("{{if one .n}}line{{else}}lines{{end}} {{all .lines}}")
	firstOn = i18n.Phrase("first on lines {{all .lines}}")
)

func describeSkips(d *analysis.Description) i18n.Message {
	var reasons []i18n.Message
	for _, skip := range d.Skips {
		reasons = append(reasons, rowsWith.With("n", skip.Count, "counted", d.Counts != "", "reason", skip.Reason, "lines", linesOf(skip)))
	}
	if d.Skips.Total() > d.Skipped {
		return skippedOverlap.With("n", d.Skipped, "reasons", reasons)
	}
	return skipped.With("reasons", reasons)
}

// linesOf is zero for a table that has no lines.
func linesOf(skip table.Skip) i18n.Message {
	lines := slices.Compact(slices.Clone(skip.Lines))
	if len(lines) == 0 || lines[0] == 0 {
		return i18n.Message{}
	}
	if skip.Count > len(skip.Lines) && len(skip.Lines) == table.LinesKept {
		return firstOn.With("lines", lines)
	}
	return onLines.With("n", len(lines), "lines", lines)
}
