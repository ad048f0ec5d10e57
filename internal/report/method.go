package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics/weakspots"
)

// JudgedNeeds is what a report needs of the judged models alone, without the long jobs. It is quick at another threshold.
func JudgedNeeds(d *analysis.Description, v param.View) analysis.Needs {
	needs := analysis.NeedGroups | analysis.NeedSlices | analysis.NeedBaseline | analysis.NeedDifferences
	if slices.ContainsFunc(v.Require, namesRival) {
		needs |= analysis.NeedRivals
	}
	if d.Task() == param.Binary {
		needs |= analysis.NeedCalibration | analysis.NeedPartialAUC
	}
	if v.Calibration {
		needs |= analysis.NeedFit | analysis.NeedReliability
	}
	if v.Goal.Sure > 0 {
		needs |= analysis.NeedAlternative
	}
	if v.HasBands {
		needs |= analysis.NeedBands
	}
	return needs
}

// Needs is what a whole report needs, with the long jobs that the view asks for.
func Needs(d *analysis.Description, v param.View) analysis.Needs {
	needs := JudgedNeeds(d, v) | analysis.NeedRivals | analysis.NeedComparisons
	if v.Lists() {
		needs |= analysis.NeedCases
	}
	if v.WeakSpots {
		needs |= analysis.NeedWeakSpots
	}
	if v.BootstrapRounds > 0 {
		needs |= analysis.NeedBootstrap
	}
	return needs
}

// Sections lays out all that the results hold.
func Sections(l i18n.Reader, r *analysis.Results, verdicts Requirements) (sections []Section) {
	if len(verdicts) > 0 {
		sections = append(sections, requirementsSection(l, verdicts))
	}
	if HasBaseline(r) {
		sections = append(sections, BaselineSection(l, r))
	}
	sections = append(sections, wordingOf(r.Data).sections(l, r)...)
	if r.TunesThreshold() {
		sections = append(sections, TuningSection(l, r))
	}
	if w := r.WeakSpots; w != nil && (r.View.WeakSpots || len(w.Spots) > 0) {
		sections = append(sections, weakSpotsSection(l, r))
	}
	sections = append(sections, groupSections(l, r)...)
	if r.Bootstrap != nil {
		sections = append(sections, BootstrapSection(l, r))
	}
	if r.Cases != nil {
		sections = append(sections, CasesSection(l, r))
	}
	return sections
}

// Findings leads a report: the verdict on its requirements, and then its summary.
func Findings(r *analysis.Results, verdicts Requirements) (findings []i18n.Message) {
	if len(verdicts) > 0 {
		findings = append(findings, verdicts.Finding())
	}
	for _, f := range Summary(r) {
		findings = append(findings, f.Says)
	}
	return findings
}

var (
	methodRows = i18n.Phrase("{{if .format}}The file was read as {{.format}}. {{end}}{{count .used}} rows were used; " +
		"the filter left out {{count .filtered}}, and {{count .skipped}} were skipped.")
	methodAreas = i18n.Phrase(
		"The AUC is the trapezoid area under the ROC curve, in which a tie counts half. Average precision is summed in steps.")
	methodBaseline = i18n.Phrase("The baseline was read with the same options. {{.overview}}")
	methodSpots    = i18n.Phrase(
		"For weak spots, each slice of {{list .columns}}, and each pair of slices, was tested against the other rows " +
			"for a higher rate of mistakes, by Fisher’s exact test{{if not .plain}} at their effective numbers of cases{{end}}. " +
			"{{if .rankings}}Each slice was also tested for a lower AUC than its column’s others. {{end}}" +
			"Holm’s correction holds the chance of any false finding to " +
			"{{percent .level}}. " +
			"A pair is listed only if it is worse than each of its parts.")
)

// Method says how the numbers were made.
func Method(r *analysis.Results) []i18n.Message {
	d := r.Data
	method := []i18n.Message{
		methodRows.With("format", d.Header.Reading.Format, "used", d.Rows(), "filtered", d.Filtered, "skipped", d.Skipped),
		methodAreas.With(),
		Goal(r),
		RuleMethod(r),
		IntervalMethod(r),
		wordingOf(d).method(r),
	}
	if r.Baseline != nil {
		method = append(method, methodBaseline.With("overview", Describe(r.Baseline.Then.Data)))
	}
	if r.WeakSpots != nil && r.WeakSpots.Tested > 0 {
		w, isPlain := r.WeakSpots, r.Point.IsPlain()
		ranks := w.RankingsTested > 0
		method = append(method, methodSpots.With("columns", w.Columns, "plain", isPlain, "rankings", ranks, "level", weakspots.Level))
	}
	return slices.DeleteFunc(method, i18n.Message.IsZero)
}

// AllWarnings adds the baseline's to [Warnings].
func AllWarnings(r *analysis.Results) []problem.Note {
	return append(Warnings(r), BaselineWarnings(r)...)
}
