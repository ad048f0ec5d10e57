// Package dataset applies a choice of columns and rows to a table, and gives a sample for each model.
// Generated, shipped and uploaded tables are all treated alike. It knows nothing of results.
package dataset

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// The limits on a dataset.
const (
	MaxScores = 50_000_000
	MaxGroups = 100
)

// The class of a row. The first two are the indexes of a [ByClass].
const (
	Negative = roles.Negative
	Positive = roles.Positive
	// A row that is outside the filter, or has neither a label nor all its numbers, is leftOut.
	leftOut = 2
	// A row that has a label, but lacks a number, is unscored.
	unscored = 3
	// A row that has its numbers, but whose truth is not known, is unlabelled.
	unlabelled = 4
	// It is unknowable if no labelled row can stand for it either.
	unknowable = 5
)

// isScored reports whether a row is among all those that a threshold flags or leaves, with a label or not.
func isScored(class uint8) bool { return class != leftOut && class != unscored }

// ByClass holds one value for each negative and each positive case.
type ByClass[T any] [2][]T

// Dataset is a choice from a source: which label, scores and rows. It never changes.
type Dataset struct {
	Description
	Table *table.Table
	// Samples has the rows of each of the description's models.
	Samples []Sample
	// Predictions is nil unless there are many classes.
	Predictions *Predictions

	// UsedOnce means that no threshold will be dragged over it.
	UsedOnce bool

	// classes is [Sample.Classes] for the table's rows, under any model.
	classes []uint8
	// Each of these is nil without such a column.
	counts, chances, times []float64
	// folds has that of each of the table's rows, or is nil.
	folds []uint16
	// selection is the rows in the filter. Gaps, unless nil, has the class of each row that has a label but lacks a number.
	// Only the stages have these.
	selection *table.Selection
	gaps      []uint8
	// replaced has the columns that a stage has put in place of the table's own, until they have been read.
	replaced map[int]*table.Column
	// whyUnpaired is for stacked models whose rows could not be matched.
	whyUnpaired i18n.Message
	// missingCodes has, by position, the numbers that were blanked in each score.
	missingCodes map[int][]float64
}

// Sample is one model's rows. Its slices are of one length, and may be shared with other samples.
type Sample struct {
	Model
	// Scores is infinite for a case that has none, and counts as flagged or cleared.
	Scores []float64
	// Classes is Negative or Positive for each row that the model uses, and more for the others.
	// It is nil after [Dataset.TakeOver].
	Classes  []uint8
	Weights  []float64 // nil if each is 1
	Amounts  []float64 // nil without amounts
	Clusters []uint32  // nil if the rows are independent
	// TableRows has each row's place in the table, if models are stacked. Otherwise that is its index.
	TableRows []uint32
	// Counted means that the weights are numbers of cases.
	Counted bool
	Strata  metrics.Strata

	// given is Weights as the file has them, if they have since been corrected.
	given []float64
	// selectedBy, unless nil, has the scores on which getting a label depended.
	selectedBy []float64
	// listed is Size before any counts were applied.
	listed [2]int
}

// Predictions is the true and the predicted class of each row, as indexes into ClassNames.
type Predictions struct {
	// Truth is −1 for a row that is not used.
	Truth, Predicted []int16
	// Scores is nil if the file has only predicted labels.
	Scores multiclass.Scores
	// Rivals has the other models of the same rows.
	Rivals []Rival
}

// Rival says which rows another model of many classes gets right.
type Rival struct {
	Name    string
	IsRight []bool
}

// Uses reports whether the model uses its i-th row.
func (m *Sample) Uses(i int) bool { return m.Classes[i] <= Positive }

// Weight returns how much the i-th row counts.
func (m *Sample) Weight(i int) float64 {
	if m.Weights == nil {
		return 1
	}
	return m.Weights[i]
}

// Cases returns how many cases the i-th row stands for. A weighted row is one case, however much it counts.
func (m *Sample) Cases(i int) int {
	if m.Counted {
		return int(m.Weights[i])
	}
	return 1
}

// TableRow returns the place in the table of the i-th row.
func (m *Sample) TableRow(i int) int {
	if m.TableRows != nil {
		return int(m.TableRows[i])
	}
	return i
}

// InFileOrder yields the index of each row that the model uses. Pairing may have put a stacked
// model's rows in another order than the file's.
func (m *Sample) InFileOrder() iter.Seq[int] {
	return func(yield func(int) bool) {
		var order []uint32
		if !slices.IsSorted(m.TableRows) {
			order = table.FirstRows(len(m.TableRows))
			slices.SortFunc(order, func(a, b uint32) int { return cmp.Compare(m.TableRows[a], m.TableRows[b]) })
		}
		for i := range m.Classes {
			if order != nil {
				i = int(order[i])
			}
			if m.Uses(i) && !yield(i) {
				return
			}
		}
	}
}

func (d *Dataset) column(ctx context.Context, position int) (*table.Column, error) {
	if c, isReplaced := d.replaced[position]; isReplaced {
		return c, nil
	}
	return d.Table.ColumnInOrder(ctx, position, d.Chosen.Dates)
}

func (d *Dataset) replace(columns ...*table.Column) {
	replaced := map[int]*table.Column{}
	maps.Copy(replaced, d.replaced)
	for _, c := range columns {
		replaced[c.Position] = c
	}
	d.replaced = replaced
}

// AnyLabel returns the first of many labels' samples, with the rows that only the others use as negatives.
func (d *Dataset) AnyLabel() *Sample {
	all := d.Samples[0]
	if all.Unlabelled == 0 {
		return &d.Samples[0]
	}
	all.Classes = slices.Clone(all.Classes)
	for row, class := range all.Classes {
		if class == unlabelled && d.classes[row] == Negative {
			all.Classes[row] = Negative
			all.Size[Negative] += d.casesIn(row)
			all.listed[Negative]++
		}
	}
	return &all
}

// Used lists the table's rows that any model uses.
func (d *Dataset) Used() []uint32 {
	return d.rowsThat(func(class uint8) bool { return class <= Positive })
}

// Scored lists those, and the rows that lack only a label.
func (d *Dataset) Scored() []uint32 { return d.rowsThat(isScored) }

func (d *Dataset) rowsThat(are func(class uint8) bool) []uint32 {
	rows := make([]uint32, 0, min(d.Rows(), len(d.classes)))
	for row, class := range d.classes {
		if are(class) {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

// Bytes returns the memory that the samples hold. It counts the columns that they share
// with the table, since they keep those alive.
func (d *Dataset) Bytes() (bytes int64) {
	if d.Chosen.ModelColumn != 0 {
		bytes = int64(len(d.classes))
	}
	if d.Predictions != nil {
		bytes = int64(len(d.classes)) * int64(4+8*len(d.Predictions.Scores)+len(d.Predictions.Rivals))
	}
	bytes += 8 * int64(len(d.chances))
	for i, m := range d.Samples {
		bytes += 9 * int64(len(m.Scores))
		if i == 0 || m.Stacked != "" {
			bytes += int64(8*len(m.Weights) + 8*len(m.Amounts) + 4*len(m.TableRows) + 4*len(m.Clusters))
			bytes += int64(8*len(m.given) + 8*len(m.selectedBy) + len(m.Strata.Of))
		}
	}
	return bytes
}
