package export

import (
	"context"
	"io"
	"math"
	"strconv"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/metrics"
)

// Thresholds writes a model's counts and metrics at every distinct cut. An undefined metric is an empty cell.
func Thresholds(ctx context.Context, w io.Writer, m analysis.Ranking, v *param.View) error {
	definitions := metrics.Definitions()
	line := []byte("model,threshold,tp,fp,fn,tn")
	for _, d := range definitions {
		line = append(line, ","+d.Key...)
	}
	out := newLineWriter(ctx, w)
	out.write(line)

	name, areRisks := usertext.ForCSV(m.Sample.Name), analysis.AreRisks(m)
	for cut := range m.Cuts() {
		if !m.IsPossible(cut) {
			continue
		}
		threshold := m.Threshold(cut, v.Ties)
		risk := math.NaN()
		if areRisks {
			risk = threshold
		}
		line = append(line[:0], name+","+number.Exact(threshold)...)
		for _, count := range [...]float64{cut.TP, cut.FP, cut.FN, cut.TN} {
			line = append(line, ',')
			line = strconv.AppendFloat(line, count, 'f', -1, 64)
		}
		for _, d := range definitions {
			line = append(line, ',')
			if value := d.At(cut.Counts, v.Goal.Beta, risk); value.Defined() {
				line = strconv.AppendFloat(line, float64(value), 'g', -1, 64)
			}
		}
		if !out.write(line) {
			break
		}
	}
	return out.close()
}
