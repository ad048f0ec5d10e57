package report

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/table"
)

// WriteCases streams all the cases of the view's cell, or without one every case in file order.
func (s *Scene) WriteCases(ctx context.Context, w io.Writer) error {
	l := s.View.Listing
	l.Offset = 0
	listed, total, err := s.listed(ctx, l)
	if err != nil {
		return err
	}
	t, gates := s.Data.Table, s.supply.Gates
	return gates.Marathons.Compute(ctx, max(total*len(t.Columns), t.Rows), func() error {
		return gates.Memory.Hold(ctx, t.Rows*len(t.Columns), 8, func() error {
			line, columns, err := s.casesHeader(ctx)
			if err != nil {
				return err
			}
			lines, err := t.Lines(ctx)
			if err != nil {
				return err
			}
			out := bufio.NewWriterSize(w, 64<<10)
			for c := range listed {
				if line = append(line, '\n'); len(lines) > 0 {
					line = strconv.AppendInt(line, int64(lines.Of(c.row)), 10)
				}
				if line = append(line, ','); !math.IsNaN(c.Score) {
					line = append(line, number.Exact(c.Score)...)
				}
				if line = append(line, ","+string(c.Cell)...); c.Cell == "" {
					line = append(line, SpreadsheetText(c.Actual)+","+SpreadsheetText(c.Predicted)...)
				}
				for _, column := range columns {
					line = append(append(line, ','), spreadsheetCell(column.At(c.row))...)
				}
				if _, err := out.Write(line); err != nil || ctx.Err() != nil {
					return errors.Join(err, ctx.Err())
				}
				line = line[:0]
			}
			_, err = out.Write(append(line, '\n'))
			return errors.Join(err, out.Flush())
		})
	})
}

// casesHeader loads the columns that follow the file's own, and names them apart from those.
func (s *Scene) casesHeader(ctx context.Context) (header []byte, columns []*table.Column, err error) {
	own, t := []string{"line", "score", "cell"}, s.Data.Table
	if s.IsMultiClass() {
		own = []string{"line", "score", "actual", "predicted"}
	}
	header = []byte(strings.Join(own, ","))
	beyondASCII := func(text string) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
	}
	marked := false
	for _, info := range t.Columns {
		name := info.Name
		if name == "score" && name == s.Focus.Cases.Column && info.Type == table.Number && s.Focus.Cases.Verdict == nil {
			continue
		}
		for slices.Contains(own, name) || name != info.Name && slices.Contains(t.Names(), name) {
			name += "_"
		}
		c, err := t.ColumnInOrder(ctx, info.Position, s.Data.Chosen.Dates)
		if err != nil {
			return nil, nil, err
		}
		header, columns = append(header, ","+SpreadsheetText(name)...), append(columns, c)
		marked = marked || beyondASCII(name) || c.Holds(func(v table.Value) bool { return beyondASCII(v.Text) })
	}
	if marked { // or Excel reads it in the local code page
		header = append([]byte("\ufeff"), header...)
	}
	return header, columns, nil
}

func spreadsheetCell(v table.Value) string {
	switch value := v.JSON().(type) {
	case float64:
		return number.Exact(value)
	case bool:
		return strconv.FormatBool(value)
	case string:
		return SpreadsheetText(value)
	}
	return ""
}
