package report

import (
	"math"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// FewCases is the size below which a class is too small to trust: there, one
// case moves a rate by more than three points.
const FewCases = 30

// The codes of warnings that pages treat specially.
const (
	BelowChance = "below_chance"
	Weighted    = "weighted"
	Unreachable = string(problem.UnreachableTarget)
)

// WhyNoIntervals explains the nulls in a weighted report.
var WhyNoIntervals = i18n.Phrase("With weights there are no intervals or tests: they depend on whether a weight stands for repeated cases or for importance. If it is for cases, choose the column as the counts.").With()

var (
	belowChance = i18n.Phrase("{{quote .model}} ranks worse than chance (AUC {{rate .auc}}). " +
		"Check the positive label; or, if {{if .reversed}}higher{{else}}lower{{end}} scores mean positive, read it that way.")
	hardPredictions = i18n.Phrase("{{quote .model}} holds only yes-or-no predictions, so its curve has one corner and its AUC is just balanced accuracy. " +
		"Use the model's probabilities or scores instead.")
	smallClass = i18n.Phrase("With only {{count .n}} {{.class}}{{if one .n}}{{else}}s{{end}}, the rates and the AUC could be far off, and even their intervals are rough.")

	skipped        = i18n.Phrase("Skipped {{all .reasons}}.")
	skippedOverlap = i18n.Phrase("Skipped {{count .n}} {{if one .n}}row,{{else}}rows, some{{end}} for more than one reason: {{all .reasons}}.")
	rowsWith       = i18n.Phrase("{{count .n}} {{if one .n}}row{{else}}{{if .counted}}cases{{else}}rows{{end}}{{end}} with {{.reason}}{{if .lines}} ({{.lines}}){{end}}")
	onLines        = i18n.Phrase("{{if one .n}}line{{else}}lines{{end}} {{all .lines}}")
	firstOn        = i18n.Phrase("first on lines {{all .lines}}")
)

// Warnings lists what to know before trusting the dataset and these models.
func (s *Scene) Warnings(models ...*Model) (notes []problem.Note) {
	warn := func(code string, text i18n.Message) {
		notes = append(notes, problem.Note{Code: code, Message: text})
	}
	notes = slices.Concat(readingNotes(s.Data), s.View.Repeated, s.tuningNotes(), s.budgetNotes())
	if s.Many != nil {
		return slices.Concat(notes, s.Many.notes(), s.shortfalls(s.Models))
	}
	// Reading a confidence the other way would only hide the real fault.
	isConfidence := slices.ContainsFunc(notes, func(n problem.Note) bool { return n.Code == roles.ConfidenceScores })
	for _, m := range models {
		if auc := m.Summary().AUC; auc < 0.5-1e-12 && !isConfidence {
			warn(BelowChance, belowChance.With("model", m.Name, "auc", auc, "reversed", m.LowerIsPositive()))
		}
		lowest, highest := m.Range()
		if between, _ := m.RangeWithin(lowest, highest); math.IsInf(between, 1) && (lowest == 0 || lowest == -1) && highest == 1 {
			warn("hard_predictions", hardPredictions.With("model", m.Name))
		}
		notes = slices.Concat(notes, s.shortfalls([]*Model{m}), s.beyondLimits(m))
	}
	if s.Data.Weighted() {
		warn(Weighted, WhyNoIntervals)
		return notes
	}
	for class, name := range dataset.ClassNames {
		fewest := s.Data.Size[class]
		for _, m := range models {
			fewest = min(fewest, m.Cases.Size[class])
		}
		if fewest < FewCases {
			warn("small_class", smallClass.With("n", fewest, "class", name))
		}
	}
	return notes
}

func (s *Scene) shortfalls(models []*Model) (notes []problem.Note) {
	for _, m := range models {
		if _, isSet := s.View.Thresholds[m.Name]; s.Finding() && !isSet && s.canChoose(m) {
			if short := s.Suggest(m).Shortfall; short != nil {
				notes = append(notes, problem.Note{Code: Unreachable, Message: short.Message})
			}
		}
	}
	return notes
}

var cutBeyondLimit = i18n.Phrase("The threshold {{exact .threshold}} of {{quote .model}} lies beyond its limit of {{exact .limit}}, so it is not known on which side the unmeasured values really fall.")

func (s *Scene) beyondLimits(m *Model) (notes []problem.Note) {
	for side, c := range m.Cases.Censored {
		if c.Cases == 0 {
			continue
		}
		for _, threshold := range append(s.View.CutoffsOf(m.Name), s.threshold(m)) {
			if threshold != c.Limit && (threshold > c.Limit) == (side == dataset.AboveLimit) {
				notes = append(notes, problem.Note{Code: "beyond_limit", Message: cutBeyondLimit.With("threshold", threshold, "model", m.Name, "limit", c.Limit)})
			}
		}
	}
	return notes
}

func readingNotes(d *dataset.Dataset) []problem.Note {
	if len(d.Skips) == 0 {
		return d.Notes
	}
	return append([]problem.Note{{Code: "skipped_rows", Message: describeSkips(d)}}, d.Notes...)
}

// notesOf gives what reading another dataset found, and reading the scene's own did not.
func (s *Scene) notesOf(other *dataset.Dataset, where i18n.Phrase) (notes []problem.Note) {
	own := readingNotes(s.Data)
	for _, note := range readingNotes(other) {
		if !slices.ContainsFunc(own, func(known problem.Note) bool { return known.Message.Equal(note.Message) }) {
			notes = append(notes, problem.Note{Code: note.Code, Message: where.With("problem", note.Message)})
		}
	}
	return notes
}

func describeSkips(d *dataset.Dataset) i18n.Message {
	var reasons []i18n.Message
	for _, skip := range d.Skips {
		reasons = append(reasons, rowsWith.With("n", skip.Count, "counted", d.Counts != "", "reason", skip.Reason, "lines", linesOf(skip)))
	}
	if d.Skips.Total() > d.Skipped {
		return skippedOverlap.With("n", d.Skipped, "reasons", reasons)
	}
	return skipped.With("reasons", reasons)
}

// linesOf gives nil for a table that has no lines.
func linesOf(skip table.Skip) any {
	switch lines := slices.Compact(slices.Clone(skip.Lines)); {
	case len(lines) == 0 || lines[0] == 0:
		return nil
	case skip.Count > len(skip.Lines) && len(skip.Lines) == table.LinesKept:
		return firstOn.With("lines", lines)
	default:
		return onLines.With("n", len(lines), "lines", lines)
	}
}
