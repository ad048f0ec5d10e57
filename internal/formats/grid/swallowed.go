package grid

import (
	"bytes"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// HoldsRows reports whether most lines of a row would be rows but for its quotation marks.
// Two stray ones make one cell of all that lies between them.
func (l *Layout) HoldsRows(text []byte) bool {
	if l.delimiter != ' ' && bytes.Count(text, []byte{l.delimiter}) < 2*(l.width-1) {
		return false
	}
	most := func(passes func(line []byte) bool) bool {
		n, lines := 0, 0
		for line := range bytes.Lines(text) {
			if passes(line) {
				n++
			}
			if len(line) > len("\r\n") {
				lines++
			}
		}
		return n > 1 && 2*n > lines
	}
	fits := func(line []byte) bool {
		return l.delimiter == ' ' || bytes.Count(line, []byte{l.delimiter}) == l.width-1
	}
	return most(fits) && most(func(line []byte) bool { return fits(line) && l.isShapedLikeARow(string(line)) })
}

// isShapedLikeARow wants a number, and no words where the table has only numbers.
func (l *Layout) isShapedLikeARow(line string) bool {
	cells := strings.Split(line, string(l.delimiter))
	if l.delimiter == ' ' {
		cells = strings.Fields(line)
	}
	hasNumber := false
	for i, cell := range cells[:min(len(cells), l.width)] {
		cell = strings.Trim(cell, "\" \t\r\n")
		if isNumber(cell) {
			hasNumber = true
		} else if !l.looks()[i].texts && !table.SaysMissing(cell) {
			return false
		}
	}
	return hasNumber && len(cells) == l.width
}

var swallowed = i18n.Stored("grid.swallowed", "A cell in the row on line {{exact .line}} holds lines that look like rows. "+
	"In all, {{count .lines}} lines were read as parts of such rows, "+
	"and not as cases. If a quotation mark there is a stray one, remove it, and send the file again.")

func notesOn(suspects table.Skips) (notes []problem.Note) {
	for _, s := range suspects {
		notes = append(notes, problem.Note{Code: warning.RowsInACell, Message: swallowed.With("line", s.Lines[0], "lines", s.Count)})
	}
	return notes
}
