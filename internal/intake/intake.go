// Package intake turns a file into a table with roles, or into one clear question.
// It is internal to the application.
//
// A format shows the file's top, from which the roles are guessed. Only the columns
// that are then needed, or are to be kept, are read.
package intake

import (
	"cmp"
	"context"
	"io"

	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/formats"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// Options answers the questions that a file may leave open, and sets its limits.
type Options struct {
	source.Options
	Choice param.Choice
	// KeepWhatFits keeps every column, or the first ones of a file that has too many.
	KeepWhatFits bool
	// DropsRisingIDs is for a caller that needs no id, and can read the file again after [table.ErrStopsRising].
	DropsRisingIDs bool
	// Tune and Slices name more columns to read.
	Tune, Slices []string
	// On joins a truth file, or pairs the file with another.
	On string
	// FormerScores names the scores of the version before. A file may lack them, even if they are to be kept.
	FormerScores []string
	// Truth, unless nil, is the file that holds the labels.
	Truth *table.Table

	// onlyTop means that the rest of the file is not to be read.
	onlyTop bool
}

// OptionsOf takes the parameters that concern a file.
func OptionsOf(o param.Options) Options {
	return Options{
		Options: source.Options{Reading: o.Reading, Order: table.DateOrder(o.Dates)}, Choice: o.Choice,
		KeepWhatFits: o.ReadsAll() && len(o.Keep) == 0, Tune: o.Tune, Slices: o.Slices,
		On: o.On,
	}
}

// ForBaseline returns the options for a file that is only to be compared with.
func (o Options) ForBaseline() Options {
	o.Name, o.Keep, o.KeepWhatFits, o.Tune, o.Slices = "", nil, false, nil, nil
	return o
}

// Upload is a file that has been read.
type Upload struct {
	// Source has the roles that the options chose, and all its rows.
	*dataset.Source
	where []string
	// kept lists the columns that were asked to be kept.
	kept []int
}

// Dataset applies the options' filter.
func (u *Upload) Dataset(ctx context.Context) (*dataset.Dataset, error) {
	return dataset.Derive(ctx, u.Source, param.Choice{Where: u.where})
}

// opened is a file with a guess at its roles.
type opened struct {
	*source.File
	Options
	specs []table.Spec
	top   *table.Table
	guess *roles.Guess
	// whole, unless nil, is all of the table, and joined says how it met its truth.
	whole  *table.Table
	joined *controls.Joining
}

func (o Options) open(ctx context.Context, r io.Reader, use func(*opened, error) error) error {
	o.Hints = source.Hints{IsName: roles.IsName, IsValue: roles.IsPlain, IsTotal: roles.IsTotal, Rank: func(f *source.File) int {
		if file, err := o.guess(f); file != nil {
			return file.guess.Merit(err)
		}
		return 0
	}}
	if o.Truth == nil && !o.OneList {
		o.Hints.TruthAmong = truthAmong
	}
	return formats.Open(ctx, r, o.Options, func(f *source.File) (err error) {
		if f.OpenTruth != nil && o.Truth == nil {
			o.onlyTop = false // a join needs every id
			if o.Truth, err = o.readTruth(ctx, f.OpenTruth); err != nil {
				return err
			}
		}
		file, err := o.guess(f)
		if file == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if nests := file.nestsToUnfold(err); nests != nil || o.Truth != nil {
			t, failure := file.everything(ctx, nests)
			if failure != nil {
				return failure
			}
			file, err = o.inMemory(ctx, *f, t)
		} else if fault := file.checkFormulas(file.top); fault != nil {
			return fault
		} else if file.needsMoreThanTop(err) {
			file, err = file.lookFurther(ctx, err)
		}
		if file == nil {
			return err
		}
		return use(file, err)
	})
}

// guess returns the file even with a question about its roles.
func (o Options) guess(f *source.File) (file *opened, err error) {
	file = &opened{File: f, Options: o}
	if file.specs, file.top, err = f.Columns(o.Options); err != nil {
		return nil, err
	}
	top := roles.Top{Table: file.top, Complete: f.Complete, HasHeader: f.HasHeader, OneClass: o.OneList, Lists: f.Lists, Offered: f.Scores}
	file.guess, err = roles.NewGuess(top, o.Choice)
	return file, err
}

// Read reads a whole file. Errors that a user can mend are problems.
func Read(ctx context.Context, r io.Reader, o Options) (u *Upload, err error) {
	err = o.open(ctx, r, func(f *opened, question error) error {
		if question != nil {
			return question
		}
		u, err = f.upload(ctx)
		return err
	})
	return u, err
}

func (f *opened) upload(ctx context.Context) (*Upload, error) {
	u, err := f.read(ctx)
	if err == nil && f.guess.TwoLists {
		return stackLists(u)
	}
	return u, err
}
