package intake

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

var (
	notAList = problem.Define(problem.BadValue,
		"{{.place}}, column {{quote .column}}: {{quote .cell}} is not a list of {{if .n}}{{.n}} scores, as the first is{{else}}finite "+
			"scores{{end}}. Correct it. NumPy shortens a long array when it prints it: save it as .npy or Parquet.")
	labelTwice = problem.Define(problem.BadValue,
		"{{.place}}, column {{quote .column}}: the label {{quote .label}} comes twice. Give each label one score.")
	tooManyKeys = problem.Define(problem.TooLarge,
		"Column {{quote .column}} gives more than the limit of {{count .most}} classes. Merge the rare ones.")
	onlyTheTop = i18n.Stored("nest.top_k",
		"Some lists in {{quote .column}} leave labels out, which count as scoring 0. The AUCs need every label’s score: with Hugging Face, "+
			"ask for top_k=None.")
)

// unnest puts a column for each place or label where each list was.
func unnest(t *table.Table, nests []nest, hold func(int64) error) (*table.Table, error) {
	held, lines := t.Held()
	reading := t.Reading
	var columns []*table.Column
	for _, c := range held {
		i := slices.IndexFunc(nests, func(n nest) bool { return slices.Contains(n.positions, c.Position) })
		if i < 0 {
			columns = append(columns, c)
		} else if nests[i].positions[0] == c.Position {
			spread, err := nests[i].unfold(t, &reading, hold)
			if err != nil {
				return nil, err
			}
			columns = append(columns, spread...)
		}
	}
	return renumbered(t.Rows, lines, reading, columns), nil
}

// renumbered makes a table of columns from anywhere, each with a name of its own.
func renumbered(rows int, lines table.Lines, reading table.Reading, columns []*table.Column) *table.Table {
	taken := map[string]bool{}
	for i, c := range columns {
		name := c.Name
		for copies := 2; taken[name]; copies++ {
			name = fmt.Sprintf("%s (%d)", c.Name, copies)
		}
		taken[name], columns[i] = true, c.As(name, i+1)
	}
	t := table.New(rows, lines, columns...)
	t.Reading = reading
	return t
}

func (n nest) unfold(t *table.Table, reading *table.Reading, hold func(int64) error) ([]*table.Column, error) {
	_, lines := t.Held()
	source, places := n.columnsIn(t), map[string]int{}
	var names []string
	var scores [][]float64
	var firsts []entry
	labelled, longest, partial, negative := false, 0, false, false
	for row := range t.Rows {
		entries, ok := n.entries(source, row)
		if longest == 0 && len(entries) > 0 {
			labelled, longest = entries[0].label != "", len(entries)
		}
		if line := lines.Of(row); !ok || len(entries) > 0 && (labelled != (entries[0].label != "") || !labelled && len(entries) != longest) {
			var cells []string
			for _, c := range source {
				cells = append(cells, c.At(row).String())
			}
			return nil, notAList.With("place", reading.Place(line), "column", n.name, "cell", strings.Join(cells, ", "), "n", longest).At(line,
				n.name)
		}
		longest, firsts = max(longest, len(entries)), append(firsts, entry{score: math.NaN()})
		if len(entries) > 0 {
			firsts[row] = entries[0]
		}
		for at, e := range entries {
			if key := usertext.Fold(e.label); labelled {
				if _, met := places[key]; !met {
					places[key] = len(names)
				}
				at = places[key]
			}
			if at == len(names) {
				if err := n.roomFor(len(names)+1, t.Rows, hold); err != nil {
					return nil, err
				}
				names, scores = append(names, cmp.Or(e.label, strconv.Itoa(at))), append(scores, slices.Repeat([]float64{math.NaN()}, t.Rows))
			}
			if line := row; !math.IsNaN(scores[at][row]) {
				return nil, labelTwice.With("place", reading.Place(lines.Of(line)), "column", n.name, "label", e.label).At(lines.Of(line), n.name)
			}
			scores[at][row], negative = e.score, negative || e.score < 0
		}
	}
	if labelled && longest == 1 && len(names) > 1 {
		return n.verdicts(firsts), nil
	}
	var columns []*table.Column
	order := table.FirstRows(len(names))
	slices.SortStableFunc(order, func(a, b uint32) int { return inNaturalOrder(names[a], names[b]) }) // not the first row's, which ranks them
	for _, at := range order {
		name := names[at]
		for row := 0; row < t.Rows && labelled && !negative; row++ {
			if math.IsNaN(scores[at][row]) && firsts[row].label != "" {
				scores[at][row], partial = 0, true
			}
		}
		columns = append(columns, table.FloatsWithGaps(table.Info{Name: usertext.Clean(n.name + "." + name)}, scores[at]))
	}
	if partial {
		reading.Notes = append(slices.Clone(reading.Notes), problem.Note{Code: warning.PartialScores, Message: onlyTheTop.With("column", n.name)})
	}
	return columns, nil
}

// inNaturalOrder puts LABEL_2 before LABEL_10.
func inNaturalOrder(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b), cmp.Compare(a, b))
}

func (n nest) roomFor(columns, rows int, hold func(int64) error) error {
	if columns > table.MaxClasses {
		return tooManyKeys.With("column", n.name, "most", table.MaxClasses).At(0, n.name)
	}
	if columns*rows > dataset.MaxScores {
		return dataset.TooManyScores()
	}
	return hold(8 * int64(rows))
}

// verdicts reads lists of one entry each as a predicted label, and the confidence in it.
func (n nest) verdicts(firsts []entry) []*table.Column {
	b := table.NewBuilder(
		[]table.Spec{{Info: table.Info{Name: n.name + ".predicted"}}, {Info: table.Info{Name: n.name + ".score"}, Floats: table.Number}})
	batch := b.NewBatch()
	for _, e := range firsts {
		batch.Vectors[0].Add(table.TextOf(e.label))
		batch.Vectors[1].Add(table.NumberOf(e.score))
	}
	batch.EndRows(1, len(firsts))
	_ = b.Take(batch, 0) // it fails only on a gigabyte of different labels, and there are few
	columns, _ := b.Finish().Held()
	return columns
}
