package export

import (
	"cmp"
	"context"
	"io"
	"strconv"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

// Draw writes the cases to label, and those that have a label, as a truth file. It has no score, so that none sways a label.
func Draw(ctx context.Context, w io.Writer, d *dataset.Dataset, drawn []dataset.Drawn) error {
	id, err := uniqueID(ctx, d)
	if err != nil {
		return err
	}
	lines, err := d.Table.Lines(ctx)
	if err != nil {
		return err
	}
	labels := table.Blanks(d.Table.Rows)
	if !d.Chosen.NoTruth {
		if labels, err = d.Table.Column(ctx, d.Chosen.Label); err != nil {
			return err
		}
	}
	idName, idAt := roles.LineColumn, func(row int) string { return strconv.Itoa(lines.Of(row)) }
	if id != nil {
		idName, idAt = id.Name, func(row int) string { return cell(id.At(row)) }
	}
	header := usertext.ForCSV(idName) + "," + usertext.ForCSV(cmp.Or(d.Label, "label")) + "," + roles.ChanceColumn
	if isBeyondASCII(header) || labels.Holds(isForeign) || id != nil && id.Holds(isForeign) {
		header = byteOrderMark + header
	}
	out := newLineWriter(ctx, w)
	out.write([]byte(header))
	for _, hasLabel := range []bool{false, true} { // the work comes first
		for _, c := range drawn {
			label := ""
			if hasLabel {
				label = cell(labels.At(c.Row))
			}
			if c.HasLabel == hasLabel && !out.write([]byte(idAt(c.Row)+","+label+","+number.Short(c.Chance, 6))) {
				break
			}
		}
	}
	return out.close()
}

// uniqueID returns an id that tells every row apart and would come back as it was, or nil.
func uniqueID(ctx context.Context, d *dataset.Dataset) (*table.Column, error) {
	isChanged := func(v table.Value) bool { return v.Type == table.Text && cell(v) != v.Text }
	for _, position := range d.Chosen.NamedIDs(&d.Header) {
		c, err := d.Table.Column(ctx, position)
		if err != nil || c.Missing == 0 && c.Numbered().Values == c.Rows() && !c.Holds(isChanged) {
			return c, err
		}
	}
	return nil, nil
}
