// Package export streams the files that have a line for each row or each cut.
package export

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

// Cases writes a list as CSV, with every column of the table.
func Cases(ctx context.Context, w io.Writer, d *dataset.Dataset, focus *dataset.Model, list analysis.List) error {
	ownNames := []string{"line", "score", "cell"}
	if d.Predictions != nil {
		ownNames = []string{"line", "score", "actual", "predicted"}
	}
	if list.HasZones() {
		ownNames = append(ownNames, "zone")
	}
	if list.HasBaseline() && d.Predictions != nil {
		ownNames = append(ownNames, "baseline_predicted")
	} else if list.HasBaseline() {
		ownNames = append(ownNames, "baseline_score")
	}
	header, columns, err := loadColumns(ctx, d, focus, ownNames)
	if err != nil {
		return err
	}
	lines, err := d.Table.Lines(ctx)
	if err != nil {
		return err
	}

	out := newLineWriter(ctx, w)
	out.write([]byte(header))
	var line []byte
	for c := range list.From(0) {
		line = line[:0]
		if len(lines) > 0 {
			line = strconv.AppendInt(line, int64(lines.Of(c.Row)), 10)
		}
		line = append(append(line, ','), score(c.Outcome)...)
		line = append(append(line, ','), outcome(c.Outcome)...)
		if c.Before != nil && d.Predictions != nil {
			line = append(append(line, ','), usertext.ForCSV(c.Before.Predicted)...)
		} else if c.Before != nil {
			line = append(append(line, ','), score(*c.Before)...)
		}
		for _, column := range columns {
			line = append(line, ',')
			line = append(line, cell(column.At(c.Row))...)
		}
		if !out.write(line) {
			break
		}
	}
	return out.close()
}

func score(o analysis.Outcome) string {
	if !o.Score.Defined() {
		return ""
	}
	return number.Exact(float64(o.Score))
}

func outcome(o analysis.Outcome) string {
	if o.Zone != "" {
		return string(o.Cell) + "," + string(o.Zone)
	}
	if o.Cell != "" {
		return string(o.Cell)
	}
	return usertext.ForCSV(o.Actual) + "," + usertext.ForCSV(o.Predicted)
}

// loadColumns loads the table's columns, and names them apart from those that the file starts with.
func loadColumns(
	ctx context.Context,
	d *dataset.Dataset,
	focus *dataset.Model,
	ownNames []string,
) (header string, columns []*table.Column, err error) {
	header = strings.Join(ownNames, ",")
	needsMark := false
	for _, info := range d.Table.Columns {
		if info.Name == "score" && focus.IsColumn(info) {
			continue
		}
		name := info.Name
		for slices.Contains(ownNames, name) || name != info.Name && slices.Contains(d.Table.Names(), name) {
			name += "_"
		}
		column, err := d.Table.ColumnInOrder(ctx, info.Position, d.Chosen.Dates)
		if err != nil {
			return "", nil, err
		}
		header += "," + usertext.ForCSV(name)
		columns = append(columns, column)
		needsMark = needsMark || isBeyondASCII(name) || column.Holds(isForeign)
	}
	if needsMark {
		header = byteOrderMark + header
	}
	return header, columns, nil
}

// Without byteOrderMark, Excel reads a file in the local code page.
const byteOrderMark = "\ufeff"

func isForeign(v table.Value) bool { return isBeyondASCII(v.Text) }

func isBeyondASCII(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func cell(v table.Value) string {
	switch value := v.JSON().(type) {
	case float64:
		return number.Exact(value)
	case bool:
		return strconv.FormatBool(value)
	case string:
		return usertext.ForCSV(value)
	}
	return ""
}
