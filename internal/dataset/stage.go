package dataset

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
)

// Stage is one step on the way from a table to the rows that are judged. It serves every task.
//
// A stage may set the fields of the dataset and of its samples, which are its own copies. It must not write to a
// slice that it did not make. Its notes become the page's remarks and the JSON's warnings, even if it fails.
type Stage func(context.Context, Dataset) (Dataset, []problem.Note, error)

// stagesOf lists, in order, those that a choice goes through.
func stagesOf(choice param.Choice) []Stage {
	return []Stage{
		chooseRoles(choice),
		filterRows(choice.Where),
		markUnknowns,
		takeSoftmax,
		readCases(choice.OneClassWillDo),
		markLogits,
		noteBlankAmounts,
		settleGaps,
		unstackModels,
		findOwnThresholds,
		findClusters,
		countUnscored,
		noteUnpaired,
		mergeClusters,
		findFolds,
		countCases,
		weighForLabels,
		weighForFollowUp,
		countCensored,
		checkClasses(choice.OneClassWillDo),
	}
}

// Derive applies a choice to a source, loading only the columns that it needs. With
// a problem, the dataset holds no cases, only the roles and labels found so far.
func Derive(ctx context.Context, source *Source, choice param.Choice) (*Dataset, error) {
	d, err := Dataset{Description: source.Describe(), Table: source.Table}.Through(ctx, stagesOf(choice)...)
	d.selection, d.gaps, d.replaced, d.times = nil, nil, nil, nil // or the cache would keep them
	if p := problem.From(err); p != nil {
		for _, n := range d.Notes {
			if n.Code == warning.ModelsToldApart { // which nobody asked for, and may be the cause
				err = p.And(n.Message)
			}
		}
	}
	return d, err
}

// Through returns the dataset that some stages make of this one.
func (d Dataset) Through(ctx context.Context, stages ...Stage) (*Dataset, error) {
	for _, stage := range stages {
		d.Samples = slices.Clone(d.Samples)
		next, notes, err := stage(ctx, d)
		d = next
		d.Notes = slices.Concat(d.Notes, notes)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			d.Samples = nil
			return &d, err
		}
	}
	d.Models = make([]Model, len(d.Samples))
	for i, sample := range d.Samples {
		d.Models[i] = sample.Model
	}
	return &d, nil
}

func note(code warning.Code, message i18n.Message) []problem.Note {
	return []problem.Note{{Code: code, Message: message}}
}
