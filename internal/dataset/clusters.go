package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

// Clustering says which rows belong together.
type Clustering struct {
	Column   string
	Position int
	// Clusters counts those among the rows with a score, which number Rows.
	Clusters, Rows int
}

// fewestIDs is how many values an id needs, to be taken for clusters unasked. One with fewer is more likely a category.
const fewestIDs = 10

var fewIDs = i18n.Phrase("Column {{quote .column}} has only {{.n}} different values, so its rows are taken to be independent. " +
	"If those that share a value belong together, the intervals are too narrow: choose it as the cluster.")

// idColumn is a column that may mark clusters.
type idColumn struct {
	Clustering
	table.Numbering
	// repeats means that one model has two rows with the same value.
	repeats bool
}

// findClusters takes the column that was chosen, or else the repeated id with the fewest values.
func findClusters(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
	var best *idColumn
	var notes []problem.Note
	isChosen := d.Chosen.Cluster > 0
	for _, position := range d.Chosen.MayCluster(&d.Header) {
		c, err := d.Table.Column(ctx, position)
		if err != nil {
			return d, nil, err
		}
		if !isChosen && (c.NeverRepeats() || roles.NamesSplit(c.At(0).Text)) {
			continue
		}
		id := d.surveyID(c)
		switch {
		case !isChosen && !id.repeats:
		case !isChosen && id.Values < fewestIDs:
			if roles.Unit(c.Name) != "" && id.Clusters > 1 {
				notes = append(notes, problem.Note{Code: warning.FewIDs, Message: fewIDs.With("column", c.Name, "n", id.Values)})
			}
		case best == nil || id.Clusters < best.Clusters:
			best = id
		}
	}
	if best == nil {
		return d, notes, nil
	}
	d.Cluster = &best.Clustering
	for i := 0; i < len(d.Samples) && (best.repeats || d.Chosen.ModelColumn != 0 && !d.Paired); i++ {
		d.Samples[i].Clusters = ownRowsOf(&d.Samples[i], best.Of)
	}
	return d, nil, nil
}

func (d *Dataset) surveyID(c *table.Column) *idColumn {
	id := &idColumn{Clustering: Clustering{Column: c.Name, Position: c.Position}, Numbering: c.Numbered()}
	lastModel := make([]uint8, id.Count) // one more than the index of the last model that met it
	for model, m := range d.Samples {
		if model > 0 && m.Stacked == "" {
			break
		}
		for i := range m.Classes {
			if !isScored(m.Classes[i]) {
				continue
			}
			last := &lastModel[id.Of[m.TableRow(i)]]
			if *last == 0 {
				id.Clusters++
			}
			id.repeats = id.repeats || *last == uint8(model+1)
			*last = uint8(model + 1)
		}
	}
	id.Rows = d.Rows() + d.Unlabelled
	for row := range d.counts {
		if d.classes[row] <= Positive {
			id.Rows += d.casesIn(row) - 1
		}
	}
	return id
}

// MostFolds is beyond any use of cross-validation that leaves both classes in a fold.
const MostFolds = math.MaxUint16

// findFolds numbers the folds of the rows in use.
func findFolds(ctx context.Context, d Dataset) (Dataset, []problem.Note, error) {
	positions := d.Chosen.Folds(&d.Header)
	if positions == nil || d.Chosen.PerCluster != "" {
		return d, nil, nil
	}
	keys := make([]uint64, d.Table.Rows)
	for _, position := range positions {
		c, err := d.Table.Column(ctx, position)
		if err != nil {
			return d, nil, err
		}
		for row, number := range c.Numbered().Of {
			keys[row] = keys[row]<<32 | uint64(number)
		}
	}
	numbers, folds := map[uint64]uint16{}, make([]uint16, len(keys))
	for row, class := range d.classes {
		if class > Positive {
			continue
		}
		number, isMet := numbers[keys[row]]
		if !isMet && len(numbers) == MostFolds {
			return d, nil, nil
		}
		if !isMet {
			number = uint16(len(numbers))
			numbers[keys[row]] = number
		}
		folds[row] = number
	}
	d.Fold, d.Folds, d.folds = d.Header.WithUnlisted().Name(positions[0]), len(numbers), folds
	if len(positions) == 1 {
		d.Repeats = d.timesEachCaseIsTested()
		return d, nil, nil
	}
	repeats := map[uint32]bool{}
	for key := range numbers {
		repeats[uint32(key)] = true
	}
	d.Repeats = len(repeats)
	return d, nil, nil
}

// timesEachCaseIsTested tells the repeats of a cross-validation that names none: a cluster is then one case, never twice in a fold.
func (d *Dataset) timesEachCaseIsTested() int {
	m := &d.Samples[0]
	met := map[[2]uint32]bool{}
	for i, cluster := range m.Clusters {
		if !m.Uses(i) {
			continue
		}
		inFold := [2]uint32{cluster, uint32(d.folds[m.TableRow(i)])}
		if met[inFold] {
			return 1
		}
		met[inFold] = true
	}
	if len(met) == 0 {
		return 1
	}
	return max(1, len(met)/d.Cluster.Clusters)
}

// FoldsOf returns the fold of each of a model's rows.
func (d *Dataset) FoldsOf(m *Sample) []uint16 { return ownRowsOf(m, d.folds) }

// AsRows says how the model's rows were sampled.
func (m *Sample) AsRows() metrics.Rows {
	classes := m.Classes
	if classes == nil {
		classes = slices.Concat(make([]uint8, m.Size[Negative]), slices.Repeat([]uint8{Positive}, m.Size[Positive]))
	}
	return metrics.Rows{Classes: classes, Weights: m.Weights, Counted: m.Counted, Clusters: m.Clusters, Strata: m.Strata}
}
