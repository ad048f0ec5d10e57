// Package report says all that a view shows: as findings, sentences, tables and JSON. It knows nothing of rows.
//
// [Build] makes a [Report], and every output is drawn from one. Each table is described once, as a [Table].
package report

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
)

// Report is all that a view says on some topics. No output has any other input, so two cannot disagree.
type Report struct {
	*analysis.Results
	// Findings has those that the results allow, the gravest first. They are all there [WithSummary].
	Findings []Finding
	// Notes says what to know before trusting the results, and BaselineNotes the same of the baseline.
	Notes, BaselineNotes []problem.Note
	// Verdicts holds a [Whole] report to its view's requirements.
	Verdicts Requirements
}

// Source is a dataset under a view.
type Source interface {
	Data() *analysis.Description
	Asked() *param.View
	Results(context.Context, analysis.Needs) (*analysis.Results, error)
}

// Build reports on some topics. With none, it has the judged models at their thresholds.
func Build(ctx context.Context, s Source, topics ...*Topic) (*Report, error) {
	v := s.Asked()
	if v.Summary && slices.Contains(topics, Whole) {
		topics = append(slices.Clip(topics), WithSummary)
	}
	if v.MustReachTarget && v.Chooses() { // before any long job
		results, err := s.Results(ctx, 0)
		if err == nil {
			err = checkTarget(results)
		}
		if err != nil {
			return nil, err
		}
	}
	results, err := s.Results(ctx, needsOf(topics, s.Data(), v))
	if err != nil {
		return nil, err
	}
	r := &Report{Results: results, Notes: notes(results), BaselineNotes: baselineNotes(results)}
	if slices.Contains(topics, WithSummary) || slices.Contains(topics, WithFirstFindings) {
		r.Findings = summarise(results)
	}
	if slices.Contains(topics, Whole) {
		r.Verdicts, err = verdicts(results)
	}
	return r, err
}

// Leading is what a report starts with: the verdict on its requirements, and then its findings.
func (r *Report) Leading() (sentences []i18n.Message) {
	if len(r.Verdicts) > 0 {
		sentences = append(sentences, r.Verdicts.Finding())
	}
	for _, f := range r.Findings {
		sentences = append(sentences, f.Says)
	}
	return sentences
}

// Warnings has all the notes, with one for any models that have the same.
func (r *Report) Warnings() []problem.Note {
	return mergeModels(slices.Concat(r.Notes, r.BaselineNotes))
}

// Doubts lists the findings of a report [WithDoubts] that put its numbers in doubt.
func (r *Report) Doubts() (doubts []i18n.Message) {
	for _, check := range slices.Concat(dataChecks, []check{withinFinding}) {
		if f := check(r.Results); f != nil {
			doubts = append(doubts, f.Says)
		}
	}
	return doubts
}

// Sections lays out all that a whole report has.
func (r *Report) Sections(l i18n.Reader) (sections []Section) {
	for _, t := range wholeTopics {
		sections = append(sections, t.sections(l, r)...)
	}
	return sections
}
