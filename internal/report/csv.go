package report

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

// WriteThresholds streams the focus model's counts and metrics at every distinct
// cut. An undefined metric is an empty cell.
func (s *Scene) WriteThresholds(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	definitions := metrics.Definitions()
	line := []byte("model,threshold,tp,fp,fn,tn")
	for _, d := range definitions {
		line = append(append(line, ','), d.Key...)
	}
	name := spreadsheetText(s.Focus.Name)
	for cut := range s.Focus.Cuts() {
		line = append(line, "\n"+name+","+number.Exact(s.Focus.Threshold(cut, s.View.Ties))...)
		for _, count := range [...]float64{cut.TP, cut.FP, cut.FN, cut.TN} {
			line = strconv.AppendFloat(append(line, ','), count, 'f', -1, 64)
		}
		for _, d := range definitions {
			line = append(line, ',')
			if value := d.Of(cut.Counts, s.View.Goal.Beta); value.Defined() {
				line = strconv.AppendFloat(line, float64(value), 'g', -1, 64)
			}
		}
		if _, err := out.Write(line); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		line = line[:0]
	}
	if err := out.WriteByte('\n'); err != nil {
		return err
	}
	return out.Flush()
}

// spreadsheetText keeps a text from being run as a formula. It always quotes,
// so that a spreadsheet that splits on semicolons cannot start a cell inside it.
func spreadsheetText(name string) string {
	if strings.IndexAny(strings.TrimSpace(name), "=+-@＝＋－＠") == 0 {
		name = "'" + name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
