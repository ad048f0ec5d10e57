package grid

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// Reader holds every row to a layout. It is only read, by many goroutines.
type Reader struct {
	*Layout
	source.Request
	wanted []bool
	// anchors are the wanted columns by which a repeated header is known, the key first.
	anchors []int
}

func (l *Layout) reader(request source.Request) *Reader {
	r := &Reader{Layout: l, Request: request, wanted: make([]bool, l.width)}
	for _, spec := range request.Into.Specs() {
		r.wanted[spec.Position-1] = true
		if spec.Position == request.Key {
			r.anchors = slices.Insert(r.anchors, 0, spec.Position-1)
		} else if !spec.Unnamed {
			r.anchors = append(r.anchors, spec.Position-1)
		}
	}
	return r
}

// ReadRows is the plain path: one row at a time, on one core.
func (r *Reader) ReadRows(ctx context.Context, next Rows) error {
	return r.Feed(ctx, func(batch *table.Batch) (bool, error) {
		row, err := next()
		if errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		return true, r.Add(batch, row)
	})
}

// ReadWith reads the top, and lets a format read the rest.
func (l *Layout) ReadWith(rest func(context.Context, *Reader) error) func(context.Context, source.Request) error {
	return func(ctx context.Context, request source.Request) error {
		r := l.reader(request)
		err := r.ReadRows(ctx, RowsOf(l.top))
		if err == nil {
			err = rest(ctx, r)
		}
		l.File.Notes = append(l.File.Notes, notesOn(request.Into.Suspects())...)
		return err
	}
}

// ReadAll reads the top, then the rest, on the plain path.
func (l *Layout) ReadAll(rest Rows) func(context.Context, source.Request) error {
	return l.ReadWith(func(ctx context.Context, r *Reader) error { return r.ReadRows(ctx, rest) })
}

// MayHeadOthers reports whether a row with this in its key or first cell could be a comment or a total.
func (r *Reader) MayHeadOthers(cell string) bool {
	return strings.HasPrefix(cell, "#") || r.hints.IsTotal(cell)
}

// MarksData reports whether a row of the right width is data for having this in its
// key, or with no key in its first cell. The fast path takes only such rows.
func (r *Reader) MarksData(cell string) bool {
	column := max(0, r.Key-1)
	if name := r.header.cell(column); strings.EqualFold(cell, name) && !isNumber(name) {
		return false
	}
	if r.Key == 0 {
		return cell != "" && table.IsDigits(cell[:1])
	}
	return slices.Contains(r.Spellings, cell) || r.Known(cell)
}

// Add reads one row. Every rule about rows is here.
func (r *Reader) Add(batch *table.Batch, row Row) error {
	if row.Lines != nil && r.HoldsRows(row.Lines) {
		batch.Suspects.Add(i18n.Message{}, bytes.Count(bytes.TrimSpace(row.Lines), []byte("\n"))+1, row.Line)
	}
	fits := r.delimiter == 0 || len(row.Cells) == r.width
	if !fits || !r.MarksData(row.cell(max(0, r.Key-1))) {
		row = row.spelled()
		if isData, err := r.judge(batch, row, fits); !isData {
			batch.PassedOver++
			return err
		}
	}
	for i := range batch.Vectors {
		cell := row.value(batch.Vectors[i].Position - 1)
		if !utf8.ValidString(cell.Text) {
			return source.NotUTF8(row.Line)
		}
		batch.Vectors[i].Add(cell)
	}
	batch.EndRow(row.Line)
	return nil
}

var (
	wrongWidth = i18n.Stored("skip.width", "the wrong number of cells")
	aTotal     = i18n.Stored("skip.total", "a total instead of a case")

	otherOrder = problem.Define(problem.Unreadable,
		"{{.place}} repeats the header with the columns in another order. Give every part of the file the same order.")
	cutOff = problem.Define(problem.Unreadable,
		"The file stops in the middle of line {{.line}}, so it seems cut off, and none of it was used. "+
			"Save or download it again. If it is whole, skip such rows.")
	tooManyCells = problem.Define(problem.BadValue, "Line {{.line}} has {{.cells}} cells, but the table has {{.columns}} columns. "+
		"A value may hold the separator or a decimal comma: put quotation marks around it, or skip such rows.")
	tooFewCells = problem.Define(problem.BadValue, "Line {{.line}} has {{.cells}} cells, but the table has {{.columns}} columns. "+
		"Between spaces there is no telling which one is missing: write NA in the gap, or skip such rows.")
)

// judge decides about a row that does not have the usual shape of a case.
func (r *Reader) judge(batch *table.Batch, row Row, fits bool) (isData bool, err error) {
	if IsFiller(row.Cells) {
		return false, nil
	}
	if repeated, err := r.repeatsHeader(row); repeated || err != nil {
		return false, err
	}
	known := r.Key > 0 && r.Known(row.cell(r.Key-1))
	if isComment(row) && !r.looksLikeData(row, known) {
		return false, nil
	}
	if !fits {
		if fault := r.checkWidth(row, known); fault != nil && !r.SkipInvalid {
			return false, fault.At(row.Line, "").Ask("skip_invalid", "true")
		} else if fault != nil {
			batch.Dropped.Add(wrongWidth.With(), 1, row.Line)
			return false, nil
		}
	}
	if !known && (r.hints.IsTotal(row.cell(0)) || r.hints.IsTotal(row.cell(r.Key-1))) {
		batch.Dropped.Add(aTotal.With(), 1, row.Line)
		return false, nil
	}
	return true, nil
}

// repeatsHeader spots the header of a second file joined to the first.
func (r *Reader) repeatsHeader(row Row) (bool, error) {
	if r.header.Line == 0 || len(r.anchors) == 0 || isNumber(r.header.cell(r.anchors[0])) || !r.NumberInHeader && row.hasNumber() {
		return false, nil
	}
	if r.width == 1 && r.hints.IsValue(row.cell(0)) { // true, over a list of true and false
		return false, nil
	}
	row.Cells, row.Typed = uncomment(row.Cells, r.delimiter), nil
	if len(row.Cells) == len(r.header.Cells)-1 && r.header.Cells[0] == "" {
		row.Cells = append([]string{""}, row.Cells...)
	}
	inPlace := true
	for _, column := range r.anchors {
		isName := func(cell string) bool { return cell != "" && strings.EqualFold(cell, r.header.cell(column)) }
		if !slices.ContainsFunc(row.Cells, isName) || r.Key > 0 && r.Known(row.cell(r.Key-1)) && !isName(row.cell(column)) {
			return false, nil
		}
		inPlace = inPlace && isName(row.cell(column))
	}
	if !inPlace {
		return false, otherOrder.With("place", r.File.Reading().Place(row.Line)).At(row.Line, "")
	}
	return true, nil
}

// checkWidth refuses a row whose cells may have slipped into other columns.
func (r *Reader) checkWidth(row Row, known bool) *problem.Error {
	width, spaced := r.width, r.delimiter == ' '
	// A footer such as "(24 rows)" is no short case.
	startsLikeACase := known || row.hasNumber() && !strings.HasPrefix(row.cell(0), "[")
	switch {
	case len(row.Cells) > width && (r.mayHaveSlipped(row) || isNumber(row.cell(width))):
		return tooManyCells.With("line", row.Line, "cells", len(row.Cells), "columns", width)
	case len(row.Cells) > width, (r.ragged || r.Uneven) && !spaced, !startsLikeACase:
		return nil
	case row.Unterminated:
		return cutOff.With("line", row.Line)
	case spaced && (len(row.Cells) > 1 || r.Uneven):
		return tooFewCells.With("line", row.Line, "cells", len(row.Cells), "columns", width)
	}
	return nil
}

// mayHaveSlipped reports whether a row's extra cells could have come from a
// separator inside or before a wanted column.
func (r *Reader) mayHaveSlipped(row Row) bool {
	// Empty extra cells are padding, unless a last column that is often empty
	// has been pushed out by a value.
	last := r.width - 1
	if filledWidth(row.Cells) <= r.width && (row.cell(last) == "" || r.wanted[last] && !r.looks()[last].gaps || r.padded) {
		return false
	}
	textBefore := false
	for i, c := range r.looks() {
		split := r.delimiter == ',' && c.fractions && splitsANumber(row, i)
		if r.wanted[i] && (textBefore || split) {
			return true
		}
		textBefore = textBefore || split || i != r.Key-1 && c.texts
	}
	return false
}

// looksLikeData tells a row whose first cell starts with # from a comment.
func (r *Reader) looksLikeData(row Row, known bool) bool {
	return len(row.Cells) > 1 && len(row.Cells) >= r.width && (known || r.Key == 0 && row.hasNumber())
}
