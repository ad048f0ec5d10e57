package intake

import (
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/table"
)

// origin says, from the top, how a script could read some columns of the file.
func (f *opened) origin(columns []table.Info) *table.Origin {
	isDelimited := strings.ContainsRune(",;\t|", rune(f.Delimiter)) && f.Encoding != ""
	if f.whole != nil || f.Packed || len(f.Top) == 0 || !isDelimited && f.Sheet == "" {
		return nil
	}
	o := &table.Origin{Sheet: f.Sheet, Above: f.Top[0].Line - 1}
	if isDelimited {
		o.Delimiter, o.Encoding = string(f.Delimiter), f.Encoding
	}
	for _, c := range columns {
		read := f.top.HeldAt(c.Position)
		for i := range min(len(f.Top), read.Rows()) {
			if !isRegular(f.Top[i].Cell(c.Position-1), read.At(i)) {
				o.Irregular = append(o.Irregular, c.Position)
				break
			}
		}
	}
	return o
}

// isRegular reports whether a cell is a plain number with either decimal mark, a date that starts as ISO's do, or neither.
func isRegular(written, read table.Value) bool {
	text := strings.TrimSpace(written.Text)
	switch {
	case read.Type == table.Date:
		return written.Type == table.Text &&
			strings.HasPrefix(text, table.Value{Type: table.Date, Number: read.Number}.String()[:len("2026-04-01")])
	case read.Type == table.Number && written.Type == table.Text:
		x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return err == nil && x == read.Number
	}
	return true
}
