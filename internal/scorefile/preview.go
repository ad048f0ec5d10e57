package scorefile

import (
	"context"
	"io"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/problem"
)

// Preview shows the top of a file, and what would be taken from it.
type Preview struct {
	Format  string
	Sheets  []string
	Sheet   string
	Columns []PreviewColumn
	Lines   []int // of the rows shown

	Label, Positive string
	Labels          []string // the label column's values so far
	Weight, Group   string
	TwoLists        bool
	// ScoresFollowPositive means that another positive label needs other scores.
	ScoresFollowPositive bool

	// Question is what must still be answered, if anything.
	Question *problem.Error
}

// PreviewColumn is one column's first cells.
type PreviewColumn struct {
	Name           string
	Cells          []string
	Numeric, Score bool
}

// Inspect reads only the top of a file, so r may be just its first megabytes
// unless it is a workbook or Parquet.
func Inspect(ctx context.Context, r io.Reader, o Options) (*Preview, error) {
	o.previewOnly = true
	var v *Preview
	err := withTable(ctx, r, o, func(t *table) error {
		v = &Preview{Format: t.format, Sheets: t.sheets, Sheet: t.sheet}
		l, err := readLayout(t, o)
		if err == nil {
			var p *plan
			p, err = newPlan(t, l, o)
			v.show(p)
			if err == nil && p.label != nil && v.Positive == "" && len(v.Labels) > 1 {
				err = p.askPositive(p.label.values)
			}
		}
		if v.Question = problem.From(err); v.Question != nil {
			return nil
		}
		return err
	})
	return v, err
}

func (v *Preview) show(p *plan) {
	const rowsShown = 6
	rows := p.rows[:min(len(p.rows), rowsShown)]
	v.Format, v.TwoLists, v.ScoresFollowPositive = p.describe(), p.twoLists, p.perClass
	for _, r := range rows {
		v.Lines = append(v.Lines, r.line)
	}
	for _, c := range p.columns {
		if !c.named && c.empty() {
			continue
		}
		shown := PreviewColumn{Name: c.name, Numeric: c.numeric > 0}
		for _, r := range rows {
			shown.Cells = append(shown.Cells, CleanName(r.cell(c.index)))
		}
		switch c {
		case p.label:
			v.Label = c.name
		case p.weight:
			v.Weight = c.name
		case p.group:
			v.Group = c.name
		default:
			shown.Score = !p.free(c)
		}
		v.Columns = append(v.Columns, shown)
	}
	if p.label == nil {
		return
	}
	v.Labels = p.label.values.texts()
	for i, text := range v.Labels {
		settled := p.positive != "" || p.label.values.plain()
		if settled && v.Positive == "" && p.classOf(p.label.values[i].canonical) == dataset.Positive {
			v.Positive = text
		}
	}
	if v.Positive == "" && p.positive != "" { // it may come further down
		v.Positive = CleanName(p.options.Positive)
		v.Labels = append(v.Labels, v.Positive)
	}
}
