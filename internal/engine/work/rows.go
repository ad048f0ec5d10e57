package work

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// Rank applies a choice to a source, and sorts each model's scores. Prepare, unless nil, is given the dataset in between.
// If the choice gives no dataset, the error is an [*Unsettled].
func Rank(source func() (*dataset.Source, error), cells int, choice param.Choice, prepare func(*dataset.Dataset)) Query[*analysis.Ranked] {
	const bytesPerCell = 3 * 8 // as stored, sorted, and room to sort in
	return Query[*analysis.Ranked]{
		Key:   "ranked",
		Cost:  Cost{Steps: cells, Bytes: int64(cells) * bytesPerCell},
		Bytes: (*analysis.Ranked).Bytes,
		Large: true,
		Run: func(ctx context.Context) (*analysis.Ranked, error) {
			s, err := source()
			if err != nil {
				return nil, err
			}
			d, err := dataset.Derive(ctx, s, choice)
			if p := problem.Mendable(err); p != nil && p.Code != problem.NotFound {
				return nil, &Unsettled{d, p}
			}
			if err != nil {
				return nil, err
			}
			if prepare != nil {
				prepare(d)
			}
			return analysis.Rank(d)
		},
	}
}

// RankAfter ranks a dataset again, once it has been through a further stage.
func RankAfter(data *analysis.Ranked, stage dataset.Stage) Query[*analysis.Ranked] {
	return Query[*analysis.Ranked]{
		Key:   "ranked",
		Cost:  Cost{Steps: data.Data.Table.Rows * len(data.Data.Samples), Bytes: data.Bytes()},
		Bytes: (*analysis.Ranked).Bytes,
		Large: true,
		Run: func(ctx context.Context) (*analysis.Ranked, error) {
			d, err := data.Data.Through(ctx, stage)
			if err != nil {
				return nil, err
			}
			return analysis.Rank(d)
		},
	}
}

// Unsettled is a choice that gives no dataset, with the roles that were found so far.
type Unsettled struct {
	Data     *dataset.Dataset
	Question *problem.Error
}

func (u *Unsettled) Error() string { return u.Question.Error() }
func (u *Unsettled) Unwrap() error { return u.Question }

// SharedRows counts the rows that another choice from the same table, which has this key, uses too.
func SharedRows(d, other *dataset.Dataset, otherKey string) Query[int] {
	return Query[int]{
		Key:  "shared with " + otherKey,
		Cost: Cost{Steps: d.Table.Rows},
		Run:  func(context.Context) (int, error) { return d.RowsSharedWith(other), nil },
	}
}

// Slice ranks some models within each bin of a column.
func Slice(d *dataset.Dataset, models []analysis.Ranking, slicing table.Slicing) Query[*analysis.Binned] {
	const bytesToBinARow = 16
	cost := Cost{Steps: d.Table.Rows * len(models), Bytes: int64(d.Table.Rows) * bytesToBinARow}
	cost.Bytes += models[0].Bytes() * int64(len(models)+1)
	return Query[*analysis.Binned]{
		Key:  key(fmt.Sprintf("slice %q %t", slicing, slicing.ByValue), models...),
		Cost: cost,
		Run: func(ctx context.Context) (*analysis.Binned, error) {
			return analysis.RankSlice(ctx, d, models, slicing)
		},
		Bytes: (*analysis.Binned).Bytes,
		Large: true,
	}
}

// Order sorts the rows that a listing is taken from.
func Order(m *dataset.Sample, s analysis.Selection) Query[*analysis.Order] {
	const bytesPerRow = 32
	return Query[*analysis.Order]{
		Key:   fmt.Sprintf("order %q %s", m.Name, s.Key),
		Cost:  Cost{Steps: m.Entries(), Bytes: int64(m.Entries()) * bytesPerRow},
		Run:   func(context.Context) (*analysis.Order, error) { return analysis.SortCases(m, s) },
		Bytes: (*analysis.Order).Bytes,
		Large: true,
	}
}

// Excerpt copies a page of cases from the table, whose columns may have to be loaded one at a time.
func Excerpt(d *dataset.Dataset, cases *analysis.Cases) Query[*table.Excerpt] {
	const bytesPerRow = 32
	rows := make([]int, len(cases.Page))
	for i, c := range cases.Page {
		rows[i] = c.Row
	}
	shown := *d.Table
	shown.Columns = cases.Columns
	return Query[*table.Excerpt]{
		Key:   key(fmt.Sprint("rows ", rows)),
		Cost:  Cost{Steps: shown.Rows, Bytes: int64(shown.Rows) * bytesPerRow},
		Run:   func(ctx context.Context) (*table.Excerpt, error) { return shown.Excerpt(ctx, rows, d.Chosen.Dates) },
		Bytes: (*table.Excerpt).Bytes,
	}
}

// WeakSpots searches for where some rules err most.
func WeakSpots(data *analysis.Ranked, judged []analysis.Rule, where []string, progress analysis.Progress) Query[*analysis.WeakSpots] {
	const tallyStepsInAScore, bytesPerCell = 20, 4
	columns := len(data.Data.Describing())
	cells := data.Data.Table.Rows * columns
	bytes := int64(cells)*bytesPerCell + 4*judged[0].Bytes()
	var rules strings.Builder
	for _, rule := range judged {
		fmt.Fprintln(&rules, key("weak spots", rule.Ranking), rule.Key())
	}
	return Query[*analysis.WeakSpots]{
		Key:   key(rules.String()),
		Cost:  Cost{Steps: cells * (1 + columns) / tallyStepsInAScore, Bytes: bytes, Long: true},
		Bytes: (*analysis.WeakSpots).Bytes,
		Run: func(ctx context.Context) (*analysis.WeakSpots, error) {
			return analysis.FindWeakSpots(ctx, analysis.Judged{Ranked: data, Rules: judged}, where, progress)
		},
	}
}

// Spellings lists the ways in which each class's label is written. It gives nil if they are too many for a script.
func Spellings(d *dataset.Dataset) Query[*[2][]string] {
	const most = 20
	return Query[*[2][]string]{
		Cost: Cost{Steps: d.Table.Rows},
		Run: func(ctx context.Context) (*[2][]string, error) {
			spellings, all, err := d.Spellings(ctx, most)
			if !all {
				return nil, err
			}
			return (*[2][]string)(&spellings), nil
		},
	}
}

// Facet lists the values that the view's filter editor offers.
func Facet(d *dataset.Dataset, v *param.View) Query[*controls.Facet] {
	return Query[*controls.Facet]{
		Cost: Cost{Steps: d.Table.Rows},
		Run: func(ctx context.Context) (*controls.Facet, error) {
			return controls.NewFacet(ctx, d.Table, v.Filter, v.Where, d.Chosen.Dates)
		},
	}
}

// Split lists the ways in which a column can separate the rows to tune on.
func Split(d *dataset.Dataset, column string, v *param.View) Query[*controls.Split] {
	return Query[*controls.Split]{
		Cost: Cost{Steps: d.Table.Rows},
		Run: func(ctx context.Context) (*controls.Split, error) {
			return controls.NewSplit(ctx, d, column, v.Tune, v.Where)
		},
	}
}

// DataChecks looks through a dataset's other columns for faults.
func DataChecks(d *dataset.Dataset, m analysis.Ranking, where []string) Query[analysis.DataChecks] {
	const bytesPerRow = 32
	return Query[analysis.DataChecks]{
		Key:  key("data checks", m),
		Cost: Cost{Steps: d.Table.Rows, Bytes: int64(d.Table.Rows) * bytesPerRow},
		Run:  func(ctx context.Context) (analysis.DataChecks, error) { return analysis.CheckData(ctx, d, m, where) },
	}
}

// ByTime ranks a model within the earlier and the later rows. It gives nil without dates.
func ByTime(d *dataset.Dataset, m analysis.Ranking, earlierShare float64) Query[*analysis.Binned] {
	return Query[*analysis.Binned]{
		Key:  key(fmt.Sprint("by time ", earlierShare), m),
		Cost: Cost{Steps: d.Table.Rows, Bytes: 3 * m.Bytes()},
		Run: func(ctx context.Context) (*analysis.Binned, error) {
			return analysis.RankByTime(ctx, d, m, earlierShare)
		},
		Bytes: func(b *analysis.Binned) int64 { return cmp.Or(b, &analysis.Binned{}).Bytes() },
		Large: true,
	}
}
