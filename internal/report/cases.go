package report

import (
	"strconv"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

var (
	inRows     = i18n.Phrase("They are in {{count .n}} {{if one .n}}row{{else}}rows{{end}}.")
	casesShown = i18n.Phrase("These are {{count .first}} to {{count .last}}.")
)

// CasesSection lists a page of cases. Its first sentence says what the whole listing holds.
func CasesSection(l i18n.Reader, r *analysis.Results) Section {
	c, words := r.Cases, wordingOf(r.Data)
	title, holds := listing(r, float64(c.Total))
	if r.Data.Counts != "" {
		_, holds = listing(r, c.Weight)
		holds = i18n.Sentences(holds, inRows.With("n", c.Total))
	}
	s := Section{Title: title.In(l), Says: []i18n.Message{holds}}
	if len(c.Page) == 0 {
		return s
	}
	if len(c.Page) < c.Total {
		s.Says = append(s.Says, casesShown.With("first", c.Listing.Offset+1, "last", c.Listing.Offset+len(c.Page)))
	}

	for range c.Page {
		s.Table.add()
	}
	words.outcomeColumns(l, &s.Table, r)
	if c.Page[0].Line > 0 {
		heading := i18n.T(l, "Line")
		if r.Data.Header.Reading.ByRow {
			heading = i18n.T(l, "Row")
		}
		s.Table.addColumn(Column{Name: heading, IsText: true}, func(i int) Cell { return text(strconv.Itoa(c.Page[i].Line)) })
	}
	return s
}

func addScoreColumn(t *Table, heading string, c *analysis.Cases) {
	t.addColumn(Column{Name: heading, IsText: true}, func(i int) Cell { return text(number.Short(c.Page[i].Score, 6)) })
}

// addValueColumns adds the file's columns, but for those that the table has told already.
func addValueColumns(t *Table, c *analysis.Cases, isTold func(table.Info) bool) {
	for at, column := range c.Columns {
		if !isTold(column) {
			t.addColumn(Column{Name: column.Name, IsText: true}, func(i int) Cell { return text(usertext.Clean(c.Page[i].Values[at].String())) })
		}
	}
}

// ChangeNames words the two lists of cases that a paired baseline gives.
var ChangeNames = []ListName{
	{param.Worse, "", "Got worse", "{{count .n}} {{if one .n}}case is{{else}}cases are{{end}} now wrong that the baseline had right."},
	{param.Better, "", "Got better", "{{count .n}} {{if one .n}}case is{{else}}cases are{{end}} now right that the baseline had wrong."},
}

// listing says what the results' list of cases holds.
func listing(r *analysis.Results, cases float64) (title i18n.Phrase, holds i18n.Message) {
	for _, change := range ChangeNames {
		if change.Cell == r.Cases.Listing.Cell {
			return change.Name, change.holds.With("n", cases)
		}
	}
	return wordingOf(r.Data).listing(r, cases)
}
