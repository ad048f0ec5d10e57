package export

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/usertext"
)

// Scores writes each case's class and its score by each model, for a paper's scripts to read.
// A cell is blank where a model does not use the case.
func Scores(ctx context.Context, w io.Writer, d *dataset.Dataset) error {
	header := "positive"
	for _, name := range d.ModelNames() {
		header += "," + usertext.ForCSV(name)
	}
	for _, name := range d.DesignColumns() {
		header += "," + name
	}
	out := newLineWriter(ctx, w)
	out.write([]byte(header))

	// Paired models share their lines, and unpaired ones each have their own.
	together := 1
	if d.Paired {
		together = len(d.Samples)
	}
	for first := 0; first < len(d.Samples); first += together {
		for i := range d.Samples[first].Scores {
			cells := scoreCells(d, first, first+together, i)
			if cells != nil && !out.write([]byte(strings.Join(cells, ","))) {
				break
			}
		}
	}
	return out.close()
}

// beyondAll is the score of a case that has none, and counts as flagged or cleared. scikit-learn takes no infinity.
const beyondAll = 1e300

// scoreCells fills in the i-th row of samples[from:to]. It gives nil if none of them uses that row.
func scoreCells(d *dataset.Dataset, from, to, i int) []string {
	samples := d.Samples
	cells := make([]string, 1+len(samples))
	for at := from; at < to; at++ {
		if m := &samples[at]; m.Uses(i) {
			cells[0] = strconv.Itoa(int(m.Classes[i]))
			cells[1+at] = number.Exact(min(max(m.Scores[i], -beyondAll), beyondAll))
		}
	}
	if cells[0] == "" {
		return nil
	}
	m := &samples[from]
	for _, name := range d.DesignColumns() {
		value := m.Weight(i)
		switch {
		case name == "cluster" && m.Clusters != nil:
			value = float64(m.Clusters[i])
		case name == "cluster":
			value = float64(i)
		case name == "stratum" && m.Strata.Of != nil:
			value = float64(from<<8 + int(m.Strata.Of[i]))
		case name == "stratum":
			value = -1
		}
		cells = append(cells, number.Exact(value))
	}
	return cells
}
