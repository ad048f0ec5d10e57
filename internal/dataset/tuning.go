package dataset

import (
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// AmongTuning places what is said in the rows to choose a threshold on.
var AmongTuning = i18n.Phrase("In the rows to choose on: {{.problem}}")

// InTuning says that a problem is with the rows to choose on.
func InTuning(err error) error {
	if p := problem.From(err); p != nil && p.Parameter == "where" {
		renamed, _ := p.Calling("tune")
		own := *renamed
		err = own.Ask("tune", p.Choices...)
	}
	return problem.Within(err, "tune", AmongTuning)
}

// RowsSharedWith counts the rows that another choice from the same table uses too.
func (d *Dataset) RowsSharedWith(other *Dataset) (rows int) {
	for row, class := range d.classes {
		if class <= Positive && other.classes[row] <= Positive {
			rows += d.casesIn(row)
		}
	}
	return rows
}
