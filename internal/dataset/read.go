package dataset

import (
	"context"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
)

// ClassNames words the two classes.
var ClassNames = [2]i18n.Message{i18n.Stored("class.negative", "negative").With(), i18n.Stored("class.positive", "positive").With()}

var tooManyScores = problem.Define(problem.TooLarge, "There are more than the limit of {{count .most}} scores (rows times models). "+
	"Choose fewer models, or send counts by score and label with a column of counts.")

// TooManyScores is the refusal of more than [MaxScores].
func TooManyScores() error { return tooManyScores.With("most", MaxScores) }

// readCases turns cells into samples. It is the one stage that each task has its own of.
func readCases(oneClassWillDo bool) Stage {
	return func(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
		cells := &cellReader{Dataset: &d, ctx: ctx}
		read := (&twoClassReader{cellReader: cells, oneClassWillDo: oneClassWillDo}).read
		if d.Task() != param.Binary {
			read = (&manyReader{cellReader: cells}).read
		}
		notes, err := read()
		return d, notes, err
	}
}

// cellReader loads columns of numbers for any task, and tallies the rows that cannot be used.
type cellReader struct {
	*Dataset
	ctx context.Context
	// label is zero for many classes or labels.
	label labelColumn
	// numbers holds each score column, then any verdict, and then those that all models share.
	numbers          []*numbers
	weights, amounts *numbers // the weights may be counts
	skips            []tally
}

// loadRowNumbers loads those that all models share.
func (r *cellReader) loadRowNumbers() (err error) {
	switch {
	case r.Chosen.Weight != 0:
		r.weights, err = r.loadNumbers(r.Chosen.Weight, asWeight)
	case r.Chosen.Counts != 0:
		if r.weights, err = r.loadNumbers(r.Chosen.Counts, asCount); err == nil {
			r.counts = r.weights.values
		}
	}
	if err == nil && r.Chosen.Amount != 0 {
		r.amounts, err = r.loadNumbers(r.Chosen.Amount, asAmount)
	}
	load := func(values *[]float64, position int, use use) {
		var n *numbers
		if err == nil && position != 0 {
			if n, err = r.loadNumbers(position, use); err == nil {
				*values = n.values
			}
		}
	}
	load(&r.chances, r.Chosen.LabelChance, asChance)
	load(&r.times, r.Chosen.Time, asTime)
	return err
}

// keepUnlabelled gives the class of a row that lacks nothing but its label.
func (r *cellReader) keepUnlabelled(row int) (class uint8) {
	if r.Chosen.Unlabelled == param.SkipUnlabelled {
		return leftOut
	}
	r.Unlabelled += r.casesIn(row)
	return unlabelled
}

// leaveOutUnselected marks the rows outside the filter, and those that stand for no case.
func (r *cellReader) leaveOutUnselected() {
	for row, kept := range r.selection.Kept {
		if !kept {
			r.classes[row] = leftOut
		}
	}
	for row, cases := range r.counts {
		if cases == 0 {
			r.classes[row] = leftOut
		}
	}
}

// newSample gives a model's scores the columns that all models share.
func (r *cellReader) newSample(model Model, scores []float64, classes []uint8) Sample {
	sample := Sample{Model: model, Scores: scores, Classes: classes}
	if r.weights != nil {
		sample.Weights = r.weights.values
	}
	if r.amounts != nil {
		sample.Amounts = r.amounts.values
	}
	return sample
}
