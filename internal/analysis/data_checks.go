package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// DataChecks is the faults of a table that flatter a model. Each is nil or zero unless it was found.
type DataChecks struct {
	Leak       *Leak
	Mixed      *Mixed
	Unfinished *Unfinished
	// Overlap is the held-out rows that are also among the training rows, and Copies the rows that repeat another.
	Overlap, Copies *Repeats
}

// Leak is a column that tells the label by itself.
type Leak struct {
	Column string
	// Strength is its AUC, or the share of each class that its values tell.
	Strength float64
}

// Mixed is training rows among those that are judged.
type Mixed struct {
	Column   string
	Training int
	// Where is the filter that leaves only held-out rows.
	Where []string
}

// Unfinished is the negatives that were watched for less time than the median positive took.
type Unfinished struct {
	Column        string
	Median, Share float64
	// Horizon is a round time that many of them were followed beyond.
	Horizon float64
}

// CheckData looks through the columns that have no role. Where is the filter that made the dataset.
func CheckData(ctx context.Context, d *dataset.Dataset, m Ranking, where []string) (found DataChecks, err error) {
	if !d.HasOtherColumns() {
		return found, nil
	}
	some := someOfEachClass(d, m.Sample)
	var sides []roles.Side
	for _, info := range d.Describing() {
		column, err := d.Table.ColumnInOrder(ctx, info.Position, d.Chosen.Dates)
		if problem.Mendable(err) != nil || roles.SaysMistake(info.Name) {
			continue
		}
		if err != nil {
			return found, err
		}
		switch {
		case isTwinOfLabel(ctx, d, column):
		case roles.SaysFollowUp(info.Name, d.Label) && info.Type == table.Number && d.Predictions == nil:
			if d.Time == "" {
				found.Unfinished = unfinished(column, some)
			}
		case sides == nil && isSplit(column):
			if sides, found.Mixed, err = readSplit(ctx, d, column, where); err != nil {
				return found, err
			}
		case info.Position != d.Chosen.Weight: // which may have been set by the label
			if leak := leakIn(column, some); leak != nil && (found.Leak == nil || leak.Strength > found.Leak.Strength) {
				found.Leak = leak
			}
		}
	}
	found.Overlap, found.Copies, err = findRepeats(ctx, d, m.Sample, sides)
	return found, err
}

// isTwinOfLabel reports whether a column is the truth once more, in other words.
func isTwinOfLabel(ctx context.Context, d *dataset.Dataset, c *table.Column) bool {
	info := d.Header.At(d.Chosen.Label)
	if info == nil || c.Distinct == 0 || c.Distinct > info.Distinct+1 {
		return false
	}
	label, err := d.Table.Column(ctx, info.Position)
	return err == nil && roles.AreTwins(label, c)
}

// someOfEachClass picks up to a few thousand of the table's rows from each class, evenly spread.
// It takes one of each cluster, since a column that names a patient would otherwise seem to tell the diagnosis.
func someOfEachClass(d *dataset.Dataset, m *dataset.Sample) [][]int {
	const most = 8000
	classes := 2
	if d.Predictions != nil {
		classes = len(d.ClassNames)
	}
	all := listsFor[int](len(m.Classes), classes)
	met := map[[2]int]bool{}
	for i, class := range m.Classes {
		if !m.Uses(i) {
			continue
		}
		at := int(class)
		if d.Predictions != nil {
			at = int(d.Predictions.Truth[i])
		}
		if m.Clusters != nil {
			inClass := [2]int{int(m.Clusters[i]), at}
			if met[inClass] {
				continue
			}
			met[inClass] = true
		}
		all[at] = append(all[at], m.TableRow(i))
	}
	for class, rows := range all {
		kept := min(len(rows), max(most/len(all), FewCases))
		for i := range kept {
			rows[i] = rows[i*len(rows)/kept]
		}
		all[class] = rows[:kept]
	}
	return all
}

func leakIn(column *table.Column, byClass [][]int) *Leak {
	const fewest, nearlyAlways = 20, 0.98
	byClass = slices.DeleteFunc(slices.Clone(byClass), func(rows []int) bool { return len(rows) < fewest })
	if len(byClass) < 2 {
		return nil
	}
	if told := shareTold(column, byClass); told >= nearlyAlways {
		return &Leak{column.Name, told}
	}
	if len(byClass) > 2 {
		return nil
	}
	const nearlyPerfect = 0.995
	a, b := numbersAt(column, byClass[0]), numbersAt(column, byClass[1])
	ranking, err := metrics.RankCases(metrics.Cases{Scores: a}, metrics.Cases{Scores: b})
	if err != nil || 2*len(a) < len(byClass[0]) || 2*len(b) < len(byClass[1]) {
		return nil
	}
	if auc := float64(ranking.Summary().AUCEstimate.Value); max(auc, 1-auc) >= nearlyPerfect {
		return &Leak{column.Name, max(auc, 1-auc)}
	}
	return nil
}

// shareTold learns each value's class from half of the rows, and returns the mean recall on the other half.
// Of a column with many values, it learns only whether a cell is blank.
func shareTold(column *table.Column, byClass [][]int) (recall float64) {
	hasFewValues := column.Distinct > 0 && column.Distinct <= max(table.MostValues, len(byClass))
	valueAt := func(row int) string {
		if v := column.At(row); hasFewValues || v.IsMissing() {
			return column.Key(v)
		}
		return "filled"
	}
	type likeliest struct {
		class int
		share float64
	}
	learned := map[string]likeliest{}
	for class, rows := range byClass {
		shares := map[string]float64{}
		for i := 0; i < len(rows); i += 2 {
			shares[valueAt(rows[i])] += 2 / float64(len(rows))
		}
		for value, share := range shares {
			if share > learned[value].share {
				learned[value] = likeliest{class, share}
			}
		}
	}
	for class, rows := range byClass {
		for i := 1; i < len(rows); i += 2 {
			if guess, isKnown := learned[valueAt(rows[i])]; isKnown && guess.class == class {
				recall += 1 / float64(len(rows)/2*len(byClass))
			}
		}
	}
	return recall
}

func numbersAt(column *table.Column, rows []int) (numbers []float64) {
	for _, row := range rows {
		if v := column.At(row); v.Type == table.Number || v.Type == table.Date {
			numbers = append(numbers, v.Number)
		}
	}
	return numbers
}

func unfinished(column *table.Column, byClass [][]int) *Unfinished {
	const fewest, leastShare = 5, 0.05
	positives, negatives := numbersAt(column, byClass[Positive]), numbersAt(column, byClass[Negative])
	if len(positives) < fewest {
		return nil
	}
	slices.Sort(positives)
	slices.Sort(negatives)
	median := positives[len(positives)/2]
	short, _ := slices.BinarySearch(negatives, median)
	if share := float64(short) / float64(len(negatives)); short >= fewest && share >= leastShare {
		end := math.Nextafter(negatives[len(negatives)*3/4], 0)
		horizon, _ := metrics.ShortestBetween(end*0.7, end)
		return &Unfinished{column.Name, median, share, horizon}
	}
	return nil
}

func isSplit(column *table.Column) bool {
	const mostParts = 6
	if column.Distinct < 2 || column.Distinct > mostParts {
		return false
	}
	values := column.Categories()
	for row := 0; row < column.Rows() && len(values.First) < column.Distinct+min(1, column.Missing); row++ {
		values.Of(row)
	}
	has := func(side roles.Side) bool {
		return slices.ContainsFunc(values.First, func(v table.Value) bool { return roles.SideOf(column.Name, v.String()) == side })
	}
	return has(roles.Training) && has(roles.HeldOut)
}

// readSplit gives the side of each of the table's rows.
func readSplit(ctx context.Context, d *dataset.Dataset, column *table.Column, where []string) ([]roles.Side, *Mixed, error) {
	bins, err := d.Bin(ctx, table.Slicing{Column: column.Name, Position: column.Position}, table.FirstRows(d.Table.Rows))
	if err != nil {
		return nil, nil, err
	}
	ofBin, sides := make([]roles.Side, len(bins.All)), make([]roles.Side, d.Table.Rows)
	for i, bin := range bins.All {
		ofBin[i] = roles.SideOf(column.Name, bin.Name)
	}
	for row, bin := range bins.Of {
		sides[row] = ofBin[bin]
	}
	mixed, test := &Mixed{Column: column.Name}, -1
	for _, row := range d.Used() {
		if sides[row] == roles.Training {
			mixed.Training++
		} else if bin := int(bins.Of[row]); sides[row] == roles.HeldOut && (test < 0 || bins.All[test].Name != "test") {
			test = bin
		}
	}
	if mixed.Training == 0 || test < 0 {
		return sides, nil, nil
	}
	mixed.Where = narrowed(where, bins.All[test])
	return sides, mixed, nil
}

// listsFor makes n empty lists that are to share some rows. Two of them never need to grow.
func listsFor[T any](rows, n int) [][]T {
	lists := make([][]T, n)
	for i := range lists {
		lists[i] = make([]T, 0, min(rows, 2*rows/n))
	}
	return lists
}
