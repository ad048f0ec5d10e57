package xlsx

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// sheet streams a worksheet's rows.
type sheet struct {
	*workbook
	*markup
	io.Closer
	line int
	// inRows means that a row has just ended.
	inRows, ended bool
	width         int // of that row
	// merges have yet to start, in order; open ones have not yet ended.
	merges, open []merge
}

// merge is a range of cells that show its first cell's value. Columns count from 0.
type merge struct {
	top, left, bottom, right int
	value                    table.Value
}

func (w *workbook) openSheet(part string) (*sheet, error) {
	s := &sheet{workbook: w}
	if err := w.withPart(part, s.findMerges); err != nil {
		return nil, err
	}
	r, err := w.open(part)
	if err != nil {
		return nil, err
	}
	ahead, err := source.Ahead(r)
	s.markup, s.Closer = newMarkup(ahead), ahead
	return s, err
}

var mergeTag = regexp.MustCompile(`mergeCell\s[^<>]*ref=["'](\w+):(\w+)["']`)

// findMerges skims the sheet, since its merged ranges come after all its rows.
func (s *sheet) findMerges(r io.Reader) error {
	const mergeBytes, longestTag = 64, 1024
	for skimmed := bufio.NewReaderSize(r, 256<<10); ; {
		text, err := skimmed.Peek(skimmed.Size())
		if last := bytes.LastIndexByte(text, '<'); err == nil && last > len(text)-longestTag {
			text = text[:last] // that tag may be unfinished
		}
		if start := bytes.Index(text, []byte("mergeCell")); start >= 0 {
			for _, found := range mergeTag.FindAllSubmatch(text[start:], -1) {
				var m merge
				m.left, m.top = place(found[1])
				m.right, m.bottom = place(found[2])
				s.merges = append(s.merges, m)
				if err := s.options.Hold(mergeBytes); err != nil {
					return err
				}
			}
		}
		_, _ = skimmed.Discard(len(text))
		if errors.Is(err, io.EOF) { // they were peeked
			slices.SortFunc(s.merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
			return nil
		} else if err != nil {
			return err
		}
	}
}

// place reads a reference such as B3. The column counts from 0.
func place[T string | []byte](reference T) (column, row int) {
	letters := 0
	for ; letters < min(len(reference), 4) && reference[letters] >= 'A'; letters++ {
		column = 26*column + int(reference[letters]&31)
	}
	row, _ = strconv.Atoi(string(reference[letters:])) // a bad one is no row
	return max(0, column-1), row
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (s *sheet) next() (grid.Row, error) {
	cells, err := s.readRow()
	if s.ended {
		return grid.Row{}, io.EOF
	}
	if err == nil && len(s.merges)+len(s.open) > 0 {
		cells, err = s.fillMerges(cells)
	}
	return grid.Row{Line: s.line, Typed: cells}, s.asProblem(err)
}

func (s *sheet) readRow() (cells []table.Value, err error) {
	if !s.options.PlainOnly && s.inRows {
		if cells, ok := s.fastRow(); ok {
			return cells, nil
		}
	}
	for column := -1; !s.ended; {
		token, err := s.RawToken()
		if err != nil { // its end too, if that comes before the sheet's
			return nil, err
		}
		switch token := token.(type) {
		case xml.EndElement:
			if token.Name.Local == "row" {
				s.inRows = true
				return cells, nil
			}
			s.ended = slices.Contains([]string{"sheetData", "worksheet", "chartsheet", "dialogsheet"}, token.Name.Local)
		case xml.StartElement:
			reference := attribute(token, "r")
			switch token.Name.Local {
			case "row":
				numbered, _ := strconv.Atoi(reference) // it may be left out
				s.line = max(s.line+1, numbered)
			case "c":
				column++
				if reference != "" {
					column, _ = place(reference)
				}
				if cells, err = s.readCell(token, cells, column); err != nil {
					return nil, err
				}
			}
		}
	}
	return nil, nil
}

func (s *sheet) readCell(start xml.StartElement, cells []table.Value, column int) ([]table.Value, error) {
	text, isFormula, err := content(s.RawToken)
	if err != nil {
		return nil, err
	}
	if isFormula && s.lacksValue(attribute(start, "t"), text) {
		return s.placed(cells, column, table.TextOf(source.Uncalculated), nil)
	}
	styleIndex, _ := strconv.Atoi(cmp.Or(attribute(start, "s"), "0")) // a bad one is the default
	value, err := s.cell(attribute(start, "t"), styleIndex, text)
	return s.placed(cells, column, value, err)
}

func (s *sheet) placed(cells []table.Value, column int, value table.Value, err error) ([]table.Value, error) {
	switch {
	case err != nil || value.Type == table.Blank:
		return cells, err
	case column >= source.MaxColumns:
		return nil, source.TooManyColumns(s.line)
	case len(value.Text) > source.MaxRowBytes:
		return nil, source.RowTooLong(s.line)
	}
	return put(cells, column, value), nil
}

func put(cells []table.Value, column int, value table.Value) []table.Value {
	cells = append(cells, make([]table.Value, max(0, column+1-len(cells)))...)
	cells[column] = value
	return cells
}

func (s *sheet) fillMerges(cells []table.Value) ([]table.Value, error) {
	for ; len(s.merges) > 0 && s.merges[0].top <= s.line; s.merges = s.merges[1:] {
		if m := s.merges[0]; m.top == s.line && m.left < len(cells) && cells[m.left].Type != table.Blank {
			m.value = cells[m.left]
			s.open = append(s.open, m)
		}
	}
	s.open = slices.DeleteFunc(s.open, func(m merge) bool { return m.bottom < s.line })
	own, room := grid.Count(cells, func(v table.Value) bool { return v.Type != table.Blank }), source.MaxColumns
	for _, m := range s.open {
		// A title or a footnote that spans the table is not a row of it.
		if alone := own == 0 || own == 1 && m.top == s.line; alone && m.right > m.left && len(s.open) == 1 {
			break
		}
		for column := m.left; column <= min(m.right, source.MaxColumns-1); column++ {
			cells, room = put(cells, column, m.value), room-1
			if room < 0 {
				return nil, errMalformed // the ranges overlap
			}
		}
	}
	return cells, nil
}
