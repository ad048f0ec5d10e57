package jsontable

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/roclab/roclab/internal/formats/blocks"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

var lateKeys = i18n.Stored("json.late_keys", "Not read, for first appearing after the first {{count .rows}} rows: {{list .keys}}. "+
	"To keep such a key, name it as a column to keep, or give it in the first row too, if only as null.")

// records streams an object for each row.
type records struct {
	*scanner
	root path
	row  source.Row
	rows int
	// setIn has, for each column, the last row that gave it a value.
	setIn []int
	// wanted is nil while every column is.
	wanted  []bool
	epochs  []float64
	inArray bool
	// known is the paths as the fast path sees them.
	known atomic.Pointer[knownPaths]
}

// parseRow is the plain path. It moves past a block's next object, if that is whole.
func (r *records) parseRow(k *blocks.Block) (found bool, err error) {
	r.text.restart(k.Text[k.Used:], k.Line, r.inArray, k.Final)
	r.Reset(r.text, lenient...)
	found, err = r.nextObject()
	if found {
		r.rows++
		r.row.Line = r.line
		clear(r.row.Cells)
		err = r.explain(r.flatten(&r.root, r.set))
	}
	rest := r.text.rest
	k.Used, k.Line, r.inArray = len(k.Text)-rest.left, rest.line, rest.inArray
	switch {
	case !errors.Is(err, errNeedsMore):
		return found, err
	case rest.left > source.MaxRowBytes+2: // a comment
		return false, source.RowTooLong(k.Line)
	}
	return false, nil
}

// next reads a row of the top, and returns how it was written.
func (r *records) next(text *blocks.Text) (written []byte, err error) {
	for {
		const usualGap = 64
		if gap := text.Pending[:len(text.Pending)-len(bytes.TrimLeft(text.Pending, "\r\n\t ,"))]; len(gap) > usualGap {
			gap = gap[:bytes.LastIndexByte(gap, '\n')+1]
			text.Advance(len(gap), source.CountLineEnds(gap))
		}
		if len(text.Pending) == 0 && !text.Ended {
			if err := text.More(); err != nil {
				return nil, err
			}
			continue
		}
		k := &blocks.Block{Text: text.Pending, Line: text.Line, Final: text.Ended}
		found, err := r.parseRow(k)
		text.Advance(k.Used, k.Line-text.Line)
		if found {
			return k.Text[:k.Used], err
		} else if err != nil || text.Ended {
			return nil, err
		}
		if err := text.More(); err != nil {
			return nil, err
		}
	}
}

func (r *records) set(column int, raw []byte) error {
	if column == len(r.setIn) {
		r.setIn, r.row.Cells = append(r.setIn, 0), append(r.row.Cells, table.Value{})
	}
	if r.setIn[column] == r.rows {
		return keyTwice.With("line", r.line, "key", r.names[column]).At(r.line, "")
	}
	r.setIn[column] = r.rows
	if r.wanted == nil || column < len(r.wanted) && r.wanted[column] {
		r.row.Cells[column] = cellOf(raw)
	}
	return nil
}

func openRecords(text *blocks.Text, o source.Options) (*source.File, error) {
	r, f := &records{scanner: newScanner(nil)}, &source.File{MayGrow: true}
	for _, name := range o.Columns {
		r.names, r.setIn, r.row.Cells = append(r.names, name), append(r.setIn, 0), append(r.row.Cells, table.Value{})
		r.index[name] = len(r.names)
	}
	var last []byte
	for size := 0; !f.Complete && !o.TopIsFull(len(f.Top), max(size, len(f.Top)*len(r.names))); {
		written, err := r.next(text)
		if err != nil {
			return nil, err
		}
		f.Complete = written == nil
		if !f.Complete {
			f.Top = append(f.Top, source.Row{Line: r.row.Line, Cells: slices.Clone(r.row.Cells)})
			last, size = written, size+r.text.objectBytes
		}
	}
	f.Names = slices.Clone(r.names)
	r.epochs = findDates(f)
	inTop := slices.Clone(r.setIn)
	format := blocks.Format{Cut: cutBefore(last)}
	f.Read = func(ctx context.Context, request source.Request) error {
		r.wanted = make([]bool, len(f.Names))
		for _, spec := range request.Into.Specs() {
			r.wanted[spec.Position-1] = true
		}
		batch := request.Into.NewBatch()
		for _, row := range f.Top {
			if err := addRow(batch, row, r.epochs); err != nil {
				return err
			}
		}
		if err := request.Into.Take(batch, 0); err != nil {
			return err
		}
		r.publish()
		format.NewParser = func() blocks.Parser { return newParser(r, request.Into.Specs(), o.PlainOnly).parse }
		if err := text.Read(ctx, request.Into, format); err != nil {
			return err
		} else if r.inArray {
			return source.Damaged(jsonFile)
		}
		if len(r.names) > len(f.Names) {
			return &source.LateColumns{Names: r.names}
		}
		var unseen []string // by whoever chose the columns to keep from a preview
		for column, name := range f.Names {
			if inTop[column] == 0 && !r.wanted[column] && len(o.Keep) > 0 {
				unseen = append(unseen, name)
			}
		}
		if unseen != nil {
			f.Notes = append(f.Notes, problem.Note{Code: warning.PassedOver, Message: lateKeys.With("rows", len(f.Top), "keys", unseen)})
		}
		return nil
	}
	return f, nil
}

var rowStart = regexp.MustCompile(`^[\s,]{0,40}\{\s{0,40}(?:"[^"]{0,40}")?`)

// cutBefore guesses that rows start as this one does, from the end of the one before to its first key.
func cutBefore(row []byte) func([]byte) int {
	start := bytes.Clone(rowStart.Find(row))
	if bytes.ContainsAny(start, "\r\n") && bytes.IndexByte(start, '{') <= len("\r\n") {
		start = start[:bytes.IndexByte(start, '{')+1] // whatever the key
	}
	return func(text []byte) int {
		if at := bytes.LastIndex(text, start); at > 0 && len(start) > 0 && text[at-1] != '\r' {
			return at
		}
		return bytes.LastIndexByte(text, '\n') + 1
	}
}

// parse leaves to the plain path each row that the fast one does not take.
func (p *parser) parse(k *blocks.Block) error {
	for known := p.records.known.Load(); ; {
		if !p.plainOnly {
			p.addRows(k, known)
		}
		if k.Used == len(k.Text) {
			break
		} else if !k.InTurn {
			return blocks.ErrOutOfTurn
		}
		found, err := p.records.parseRow(k)
		if found && err == nil {
			err = addRow(k.Batch, p.records.row, p.records.epochs)
		}
		if err != nil {
			return err
		} else if !found {
			break
		}
	}
	if k.InTurn {
		p.records.publish()
	}
	return nil
}
