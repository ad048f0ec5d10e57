package dataset

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// tally counts the rows that were skipped for one cell.
type tally struct {
	reason
	count int
	rows  []int
}

type reason struct {
	column     *table.Column
	unreadable bool
	list       uint8 // the class, if the rows came as two lists
}

var (
	noValue    = i18n.Phrase("no value in {{quote .column}}")
	unreadable = i18n.Phrase("an unreadable value in {{quote .column}}")
	amongSide  = i18n.Stored("skip.among", "{{.reason}} among the {{.class}}s")
	inSide     = [2]i18n.Phrase{i18n.Phrase("Negatives: {{.problem}}"), i18n.Phrase("Positives: {{.problem}}")}

	noRows     = problem.Define(problem.Empty, "The file has no rows with scores. Add a row for each case, with its label and its score.")
	allSkipped = problem.Define(problem.Empty, "Every row was skipped, starting at line {{.line}}: {{.reason}}. Check the chosen columns.")
)

// InSide says which of two files a problem is in.
func InSide(class int, p *problem.Error) *problem.Error {
	p.Message = inSide[class].With("problem", p.Message)
	return p
}

// AmongSide says which of two files some skipped rows are in.
func AmongSide(class int, why i18n.Message) i18n.Message {
	return amongSide.With("reason", why, "class", ClassNames[class])
}

func (r *cellReader) count(why reason, row int) {
	i := slices.IndexFunc(r.skips, func(t tally) bool { return t.reason == why })
	if i < 0 {
		i, r.skips = len(r.skips), append(r.skips, tally{reason: why})
	}
	r.skips[i].count += r.casesIn(row)
	if len(r.skips[i].rows) < table.LinesKept {
		r.skips[i].rows = append(r.skips[i].rows, row)
	}
}

// heading returns what the file called a cell's column, and whether the cell was in
// a file of its class alone.
func (r *cellReader) heading(c *table.Column, class uint8) (name string, ownFile bool) {
	if lists := r.Chosen.Lists; lists != nil && class <= Positive {
		return cmp.Or(lists.Headings[class], c.Name), lists.Headings[class] == ""
	}
	return c.Name, false
}

func (r *cellReader) badNumber(n *numbers, row int, class uint8) error {
	if n.mayBeCensored() && number.ReadLimit(n.At(row).Text).Valid() {
		return r.offerRanking(n, row, class)
	}
	err := r.badCell(n.Column, row, class, n.whyNot(row))
	if p := problem.From(err); problem.Is(err, problem.BadValue) && n.lowest > 0 && len(n.texts) > 0 {
		choices, _ := roles.InUsualOrder(n.texts)
		return p.Ask("level", choices...)
	}
	return err
}

func (r *cellReader) badCell(c *table.Column, row int, class uint8, why i18n.Phrase) error {
	lines, err := r.Table.Lines(r.ctx)
	if err != nil {
		return err
	}
	name, ownFile := r.heading(c, class)
	at := table.Sighting{Line: lines.Of(row), Cell: c.At(row).String()}
	shown, place := name, r.Table.Reading.Place(at.Line)
	if c.Unnamed && ownFile {
		shown = ""
	}
	p := table.BadCell(place, shown, at, why.With()).Ask("skip_invalid", "true")
	if c.At(row).Flaw == table.EitherMark {
		p = table.AskMark(place, shown, at)
	}
	p = p.At(at.Line, name)
	if ownFile {
		return InSide(int(class), p)
	}
	return p
}

// countSkips words the tallies, among the rows that reading dropped.
func (r *cellReader) countSkips(hasCases bool) error {
	dropped := r.Table.Reading.Dropped
	r.Skips, r.Skipped = slices.Clone(dropped), r.Skipped+dropped.Total()
	if len(r.skips) > 0 {
		lines, err := r.Table.Lines(r.ctx)
		if err != nil {
			return err
		}
		for _, t := range r.skips {
			r.Skips = append(r.Skips, r.skipOf(t, lines))
		}
		slices.SortStableFunc(r.Skips, func(a, b table.Skip) int { return cmp.Compare(a.Lines[0], b.Lines[0]) })
	}
	switch {
	case hasCases:
		return nil
	case len(r.Skips) == 0:
		return noRows.With()
	}
	first := r.Skips[0]
	return allSkipped.With("line", first.Lines[0], "reason", first.Reason).At(first.Lines[0], "")
}

func (r *cellReader) skipOf(t tally, lines table.Lines) table.Skip {
	name, ownFile := r.heading(t.column, t.list)
	skip := table.Skip{Reason: noValue.With("column", name), Count: t.count}
	if t.unreadable {
		skip.Reason = unreadable.With("column", name)
	}
	if ownFile {
		skip.Reason = AmongSide(int(t.list), skip.Reason)
	}
	for _, row := range t.rows {
		skip.Lines = append(skip.Lines, lines.Of(row))
	}
	return skip
}
