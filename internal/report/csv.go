package report

import (
	"bufio"
	"context"
	"io"
	"math"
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
	name := SpreadsheetText(s.Focus.Name)
	for cut := range s.Focus.Cuts() {
		threshold, risk := s.Focus.Threshold(cut, s.View.Ties), math.NaN()
		if line = append(line, "\n"+name+","+number.Exact(threshold)...); AreRisks(s.Focus.Ranking) {
			risk = threshold
		}
		for _, count := range [...]float64{cut.TP, cut.FP, cut.FN, cut.TN} {
			line = strconv.AppendFloat(append(line, ','), count, 'f', -1, 64)
		}
		for _, d := range definitions {
			line = append(line, ',')
			if value := d.At(cut.Counts, s.View.Goal.Beta, risk); value.Defined() {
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

// NoFormula keeps a text from being run by a spreadsheet.
func NoFormula(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

// SpreadsheetText is [NoFormula] for CSV. It always quotes, so that a spreadsheet
// that splits on semicolons cannot start a cell inside it.
func SpreadsheetText(name string) string {
	return `"` + strings.ReplaceAll(NoFormula(name), `"`, `""`) + `"`
}
