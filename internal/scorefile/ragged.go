package scorefile

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/problem"
)

// This file judges rows that do not have the shape of a case.

// repeatsHeader spots the header of a second file joined to the first.
func (p *plan) repeatsHeader(r row) (bool, error) {
	chosen := p.scores
	if p.label != nil {
		chosen = append([]*column{p.label}, chosen...)
	}
	if p.header.line == 0 || isNumber(p.header.cell(chosen[0].index)) {
		return false, nil
	}
	if !slices.ContainsFunc(r.cells, func(cell string) bool {
		return cell != "" && strings.EqualFold(strings.TrimLeft(cell, "# "), p.header.cell(chosen[0].index))
	}) {
		return false, nil
	}
	r.cells = uncomment(r.cells, p.table.delimiter)
	if len(r.cells) == len(p.header.cells)-1 && p.header.cells[0] == "" {
		r.cells = append([]string{""}, r.cells...)
	}
	inPlace := true
	for _, c := range chosen {
		isName := func(cell string) bool { return strings.EqualFold(cell, p.header.cell(c.index)) }
		if !slices.ContainsFunc(r.cells, isName) || p.known.has(canonical(r.cell(chosen[0].index))) && !isName(r.cell(c.index)) {
			return false, nil
		}
		inPlace = inPlace && isName(r.cell(c.index))
	}
	if !inPlace {
		return false, problem.New(problem.Unreadable, "%s %d repeats the header with the columns in another order. "+
			"Give every part of the file the same order.", p.lineWord(), r.line).At(r.line, "")
	}
	return true, nil
}

// checkWidth refuses a row whose cells may have slipped into other columns.
func (p *plan) checkWidth(r row) *problem.Error {
	width, delimiter := len(p.columns), p.table.delimiter
	var why string
	switch {
	case delimiter == 0 || len(r.cells) == width:
		return nil
	case len(r.cells) > width:
		if !p.mayHaveSlipped(r) && !isNumber(r.cell(width)) {
			return nil
		}
		why = "A value may hold the separator or a decimal comma: put quotation marks around it, or skip such rows."
	case p.ragged && delimiter != ' ' || p.twoLists && delimiter != ' ' || !p.startsLikeACase(r):
		return nil
	case r.unterminated:
		return problem.New(problem.Unreadable, "The file stops in the middle of line %d, so it seems cut off, and none of it was used. "+
			"Save or download it again. If it is whole, skip such rows.", r.line).At(r.line, "").Ask("skip_invalid", "true")
	case delimiter == ' ' && len(r.cells) > 1 || delimiter == ' ' && p.twoLists:
		why = "Between spaces there is no telling which one is missing: write NA in the gap, or skip such rows."
	default:
		return nil
	}
	return problem.New(problem.BadValue, "Line %d has %d cells, but the table has %d columns. %s", r.line, len(r.cells), width, why).
		At(r.line, "").Ask("skip_invalid", "true")
}

// startsLikeACase tells a short case from a footer such as "(24 rows)".
func (p *plan) startsLikeACase(r row) bool {
	return slices.ContainsFunc(r.cells, isNumber) && !strings.HasPrefix(r.cell(0), "[") ||
		p.label != nil && p.known.has(canonical(r.cell(p.label.index)))
}

// mayHaveSlipped reports whether a row's extra cells could have come from a
// separator inside or before a chosen column.
func (p *plan) mayHaveSlipped(r row) bool {
	// Empty extra cells are padding, unless a last column that is often empty
	// has been pushed out by a value.
	last := p.columns[len(p.columns)-1]
	if filledWidth(r.cells) <= len(p.columns) && (r.cell(last.index) == "" || !p.free(last) || p.padded) {
		return false
	}
	textBefore := false
	for _, c := range p.columns {
		split := p.table.delimiter == ',' && c.fractional() && splitsANumber(r, c.index)
		if !p.free(c) && (textBefore || split) {
			return true
		}
		textBefore = textBefore || split || c != p.label && c.texts > 0
	}
	return false
}
