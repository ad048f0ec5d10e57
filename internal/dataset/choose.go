package dataset

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
)

// chooseRoles lays a choice over the roles that the table was saved with.
func chooseRoles(choice param.Choice) Stage {
	return func(ctx context.Context, d Dataset) (_ Dataset, notes []problem.Note, err error) {
		t := d.Table
		d.Chosen, err = d.Saved.With(t, choice)
		asksForMany := choice.Task == param.MultiClass || choice.Task == param.MultiLabel
		becomesMany := asksForMany && choice.Positive == "" && d.Saved.Task == ""
		namesOtherScores := d.Chosen.Task != "" && len(choice.Scores)+len(choice.Levels) > 0
		if becomesMany || namesOtherScores {
			d.Chosen, err = guessAgain(ctx, &d, choice)
		}
		if err != nil {
			return d, nil, err
		}
		r := d.Chosen
		if r.Lists == nil {
			d.Label = t.Name(r.Label)
		}
		d.Weight, d.Counts, d.Amount, d.Group = t.Name(r.Weight), t.Name(r.Counts), t.Name(r.Amount), t.Name(r.Group)
		d.LabelChance, d.Time = t.Name(r.LabelChance), t.Name(r.Time)
		notes = slices.Clone(t.Reading.Notes)
		for _, remark := range r.Remarks {
			notes = append(notes, remark.Note)
		}
		return d, notes, nil
	}
}

// guessAgain finds many classes or labels in a table whose roles were saved otherwise.
func guessAgain(ctx context.Context, d *Dataset, choice param.Choice) (roles.Roles, error) {
	t := d.Table
	top, err := t.Top(ctx)
	if err != nil {
		return d.Chosen, err
	}
	choice.Task = cmp.Or(choice.Task, d.Saved.Task)
	if choice.Task != param.MultiLabel && d.Saved.Lists == nil {
		choice.Label = cmp.Or(choice.Label, t.Name(d.Saved.Label))
	}
	for _, role := range roles.Single {
		if named := role.Named(&choice); role.IsOfRows {
			*named = cmp.Or(*named, t.Name(*role.Column(&d.Chosen)))
		}
	}
	choice.Weight = cmp.Or(choice.Weight, param.None)
	choice.Logits, choice.Unknowns = d.Chosen.Logits, d.Chosen.Unknowns

	guess, err := roles.NewGuess(roles.Top{Table: top, Complete: top.Rows == t.Rows, HasHeader: true}, choice)
	if err != nil {
		return d.Chosen, err
	}
	if guess.Label != 0 {
		labels, err := d.column(ctx, guess.Label)
		if err != nil {
			return d.Chosen, err
		}
		guess.NumberClasses(labels)
	}
	guess.Cluster, guess.Fold, guess.PerCluster = d.Chosen.Cluster, d.Chosen.Fold, d.Chosen.PerCluster
	guess.Dates, guess.Unlabelled = d.Chosen.Dates, d.Chosen.Unlabelled
	guess.SkipInvalid = d.Chosen.SkipInvalid
	guess.Remarks = nil
	return guess.Roles, nil
}

func filterRows(where []string) Stage {
	return func(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
		t := d.Table
		selection, err := t.Select(ctx, where, d.Chosen.Dates)
		if err != nil {
			return d, nil, err
		}
		d.selection, d.Conditions = selection, selection.Conditions
		d.Filtered = t.Reading.Filtered + t.Rows - selection.Rows
		return d, selection.Notes, nil
	}
}
