package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics/multiclass"
)

var rivalLogits = i18n.Phrase("{{all .columns}} are judged as rival models, but they look like one model’s logits. " +
	"If so, these numbers mean nothing until logits is set to true.")

// takeSoftmax turns each set of logits into probabilities. It goes by all the rows, so that no filter changes a score.
func takeSoftmax(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
	r := d.Chosen
	if names := r.RivalLogits(&d.Header); names != nil {
		return d, note(warning.RivalLogits, rivalLogits.With("columns", names)), nil
	}
	families := r.Softmax
	if r.Task == param.MultiClass && len(r.Classes) > 0 {
		families = [][]int{roles.ScoresOf(r.Classes)}
	}
	d.Chosen.Softmax = nil
	for i := 0; i < len(families) && r.Logits != param.False; i++ {
		logits, err := d.logitsIn(ctx, families[i])
		if err != nil {
			return d, nil, err
		}
		if logits == nil {
			continue
		}
		if err := d.checkNumbers(ctx, logits); err != nil {
			return d, nil, err
		}
		d.replace(softmax(logits)...)
		d.HasSoftmax = true
		if r.Task == "" {
			d.Chosen.Softmax = append(d.Chosen.Softmax, families[i])
		}
	}
	return d, nil, nil
}

// logitsIn loads a column for each class, or gives nil if they are to stand as they are.
func (d *Dataset) logitsIn(ctx context.Context, family []int) (columns []*table.Column, err error) {
	goesByValues := d.Chosen.Logits == ""
	if len(d.Chosen.Scores) == 1 && d.Chosen.Task == "" && goesByValues { // one class among many need not load the others
		own, err := d.column(ctx, d.Chosen.Scores[0])
		if err != nil || isWithinUnit(own) {
			return nil, err
		}
	}
	for _, position := range family {
		c, err := d.column(ctx, position)
		if err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	if goesByValues && !roles.AreLogits(columns) {
		return nil, nil
	}
	return columns, nil
}

func isWithinUnit(c *table.Column) bool {
	least, greatest := c.Ends()
	return least.Number >= 0 && greatest.Number <= 1
}

// checkNumbers refuses a cell that would otherwise pass for a gap.
func (d *Dataset) checkNumbers(ctx context.Context, columns []*table.Column) error {
	for _, c := range columns {
		if c.Doubt != nil {
			return c.Doubt.Problem(d.Table.Reading, c.Name)
		}
		for row := 0; row < c.Rows() && !c.AllNumbers() && !d.Chosen.SkipInvalid; row++ {
			if v := c.At(row); math.IsNaN(asNumber(v)) && !v.IsMissing() && d.selection.Has(row) {
				return (&cellReader{Dataset: d, ctx: ctx}).badCell(c, row, leftOut, notANumber)
			}
		}
	}
	return nil
}

func softmax(logits []*table.Column) []*table.Column {
	scores := make(multiclass.Scores, len(logits))
	for i, c := range logits {
		scores[i] = c.Numbers(asNumber)
	}
	probabilities := make([]*table.Column, len(logits))
	for i, own := range scores.Softmax() {
		probabilities[i] = table.FloatsWithGaps(table.Info{Name: logits[i].Name, Position: logits[i].Position, Unnamed: logits[i].Unnamed}, own)
	}
	return probabilities
}

// markLogits tells each model what its scores were made from, or that they are log-odds.
func markLogits(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
	positions, areLabels := d.Chosen.Scores, d.Task() == param.MultiLabel
	if areLabels {
		positions = roles.ScoresOf(d.Chosen.Classes)
	} else if d.Predictions != nil || d.Chosen.RivalLogits(&d.Header) != nil {
		return d, nil, nil
	}
	anyIsLogit := false
	for i, position := range positions {
		m := &d.Samples[i]
		for _, family := range d.Chosen.Softmax {
			for j := 0; j < len(family) && slices.Contains(family, position); j++ {
				m.Softmax = append(m.Softmax, d.Header.Name(family[j]))
			}
		}
		if m.Softmax != nil || !areLabels && !roles.SaysLogit(m.Column) {
			continue
		}
		c, err := d.column(ctx, position)
		if err != nil {
			return d, nil, err
		}
		least, _ := c.Ends()
		m.IsLogit = least.Number < 0 || roles.SaysLogit(m.Column) && !isWithinUnit(c)
		anyIsLogit = anyIsLogit || m.IsLogit
	}
	for i := 0; areLabels && i < len(d.Samples); i++ {
		d.Samples[i].IsLogit = anyIsLogit
	}
	return d, nil, nil
}
