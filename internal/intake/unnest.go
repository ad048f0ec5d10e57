package intake

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// nest is a list in each row: written in one cell, or spread by place as output.0.label, output.0.score and so on.
type nest struct {
	name      string
	positions []int
	spread    bool
}

// entry is one item of a list. Its label is empty in a list of plain numbers, and its score may be NaN.
type entry struct {
	label string
	score float64
}

const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var (
	// bracketed takes [0.1, 0.9], NumPy's [0.1 0.9], PostgreSQL's {0.1,0.9}, and what Python prints around them.
	bracketed = regexp.MustCompile(`(?s)^(?:array|tensor|DenseVector)?\(?[\[{](.*)[\]}](?:,\s*\w+=[^()]*)*\)?$`)
	anObject  = regexp.MustCompile(`\{(?:` + quoted + `|[^{}"'])*\}`)
	aMember   = regexp.MustCompile(`["'](label|score)["']\s*:\s*(` + quoted + `|[^,}]+)`)
	typedAs   = regexp.MustCompile(`np\.float\d+\(([^()]*)\)`)
	firstOf   = regexp.MustCompile(`^(.*)\.0\.label$`)

	notAList    = problem.Define(problem.BadValue, "nest.cell", "{{.place}}, column {{quote .column}}: {{quote .cell}} is not a list of {{.n}} scores, as the first is. Correct it. NumPy shortens a long array when it prints it: save it as .npy or Parquet.")
	labelTwice  = problem.Define(problem.BadValue, "nest.label_twice", "{{.place}}, column {{quote .column}}: the label {{quote .label}} comes twice. Give each label one score.")
	tooManyKeys = problem.Define(problem.TooLarge, "nest.too_many", "Column {{quote .column}} gives more than the limit of {{count .most}} classes. Merge the rare ones.")
	onlyTheTop  = message.Define("nest.top_k", "Some lists in {{quote .column}} leave labels out, which count as scoring 0. The AUCs need every label’s score: with Hugging Face, ask for top_k=None.")
)

func scoreIn(text string) (float64, bool) {
	if text = strings.TrimSpace(text); table.SaysMissing(text) {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

func parseList(text string) (entries []entry, ok bool) {
	if strings.Contains(text, "np.float") {
		text = typedAs.ReplaceAllString(text, "$1")
	}
	inner, plain := strings.CutPrefix(text, "[")
	if inner, ok = strings.CutSuffix(inner, "]"); !plain || !ok {
		parts := bracketed.FindStringSubmatch(text)
		if parts == nil {
			return nil, false
		}
		inner = parts[1]
	}
	if !strings.ContainsAny(inner, `"'`) {
		for item := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r == ',' || r <= ' ' }) {
			score, ok := scoreIn(item)
			if entries = append(entries, entry{score: score}); !ok {
				return nil, false
			}
		}
		return entries, len(entries) > 0
	}
	for _, object := range anObject.FindAllString(text, -1) {
		e, scored := entry{}, false
		for _, member := range aMember.FindAllStringSubmatch(object, -1) {
			if member[1] == "score" {
				e.score, scored = scoreIn(member[2])
			} else if e.label, _ = strconv.Unquote(member[2]); e.label == "" {
				e.label = strings.Trim(member[2], `'" `)
			}
		}
		if entries = append(entries, e); !scored || e.label == "" {
			return nil, false
		}
	}
	return entries, len(entries) > 0
}

// entries reads one row. A blank cell has none.
func (n nest) entries(columns []*table.Column, row int) (entries []entry, ok bool) {
	if !n.spread {
		v := columns[0].At(row)
		if table.SaysMissing(v.String()) {
			return nil, true
		}
		return parseList(v.Text)
	}
	for pair := range slices.Chunk(columns, 2) {
		label, score := pair[0].At(row), pair[1].At(row)
		if x, isNumber := score.Float(); isNumber && label.String() != "" {
			entries = append(entries, entry{label.String(), x})
		} else if label.String() != "" || score.Type != table.Blank {
			return nil, false
		}
	}
	return entries, true
}

func (n nest) columnsIn(t *table.Table) (columns []*table.Column) {
	for _, position := range n.positions {
		columns = append(columns, t.HeldAt(position))
	}
	return columns
}

// nestsIn finds the lists in a top that could be scores. If some are named as scores, it gives only those.
func nestsIn(top *table.Table) (nests []nest) {
	for _, c := range top.Columns {
		if parts := firstOf.FindStringSubmatch(c.Name); parts != nil {
			n, names := nest{name: parts[1], spread: true}, top.Names()
			for i := 0; ; i++ {
				label, score := slices.Index(names, fmt.Sprint(n.name, ".", i, ".label")), slices.Index(names, fmt.Sprint(n.name, ".", i, ".score"))
				if label < 0 || score < 0 {
					break
				}
				n.positions = append(n.positions, top.Columns[label].Position, top.Columns[score].Position)
			}
			if n.positions != nil {
				nests = append(nests, n)
			}
		} else if n := (nest{name: c.Name, positions: []int{c.Position}}); c.Type == table.Text && n.fills(top) {
			nests = append(nests, n)
		}
	}
	if isNamed := func(n nest) bool { return n.spread || roles.SaysScore(n.name) }; slices.ContainsFunc(nests, isNamed) {
		return slices.DeleteFunc(nests, func(n nest) bool { return !isNamed(n) })
	}
	return nests
}

// fills reports whether the first cells are all lists, and of one length unless they have labels.
func (n nest) fills(top *table.Table) bool {
	const tried = 5
	columns, length, met := n.columnsIn(top), 0, 0
	for row := 0; row < top.Rows && met < tried; row++ {
		entries, ok := n.entries(columns, row)
		if !ok || len(entries) > 0 && met > 0 && len(entries) != length && entries[0].label == "" && !roles.SaysScore(n.name) {
			return false
		}
		if len(entries) > 0 {
			length, met = len(entries), met+1
		}
	}
	return met > 0
}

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
			return nil, notAList.With("place", reading.Place(line), "column", n.name, "cell", source[0].At(row).String(), "n", longest).At(line, n.name)
		}
		if longest, firsts = max(longest, len(entries)), append(firsts, entry{score: math.NaN()}); len(entries) > 0 {
			firsts[row] = entries[0]
		}
		for at, e := range entries {
			if key := table.Fold(e.label); labelled {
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
	for at, name := range names {
		for row := 0; row < t.Rows && labelled && !negative; row++ {
			if math.IsNaN(scores[at][row]) && firsts[row].label != "" {
				scores[at][row], partial = 0, true
			}
		}
		columns = append(columns, table.FloatsWithGaps(table.Info{Name: table.CleanName(n.name + "." + name)}, scores[at]))
	}
	if partial {
		reading.Notes = append(slices.Clone(reading.Notes), problem.Note{Code: "partial_scores", Message: onlyTheTop.With("column", n.name)})
	}
	return columns, nil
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
	b := table.NewBuilder([]table.Spec{{Info: table.Info{Name: n.name + ".predicted"}}, {Info: table.Info{Name: n.name + ".score"}, Floats: table.Number}})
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
