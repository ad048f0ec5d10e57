package intake

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// nest is a list in each row: written in one cell, or spread by place as output.0.label, output.0.score and so on.
type nest struct {
	name      string
	positions []int
	spread    bool
	// parallel means that one cell lists the labels, and the next position their scores.
	parallel bool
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
	// labelList is as a zero-shot pipeline names the labels of its "scores".
	labelList = regexp.MustCompile(`^(.*\.)?labels(\.0)?$`)
	aQuoted   = regexp.MustCompile(quoted)
)

func scoreIn(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	if table.SaysMissing(text) {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

func unquoted(text string) string {
	plain, _ := strconv.Unquote(text)
	return cmp.Or(plain, strings.Trim(text, `'" `))
}

func parseList(text string) (entries []entry, ok bool) {
	if strings.Contains(text, "np.float") {
		text = typedAs.ReplaceAllString(text, "$1")
	}
	inner, plain := strings.CutPrefix(text, "[")
	inner, ok = strings.CutSuffix(inner, "]")
	if !plain || !ok {
		parts := bracketed.FindStringSubmatch(text)
		if parts == nil {
			return nil, false
		}
		inner = parts[1]
	}
	if !strings.ContainsAny(inner, `"'`) {
		for item := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r == ',' || r <= ' ' }) {
			score, ok := scoreIn(item)
			entries = append(entries, entry{score: score})
			if !ok {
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
			} else {
				e.label = unquoted(member[2])
			}
		}
		entries = append(entries, e)
		if !scored || e.label == "" {
			return nil, false
		}
	}
	return entries, len(entries) > 0
}

// entries reads one row. A blank cell has none.
func (n nest) entries(columns []*table.Column, row int) (entries []entry, ok bool) {
	if !n.spread {
		v := columns[len(columns)-1].At(row)
		if table.SaysMissing(v.String()) {
			return nil, true
		}
		entries, ok = parseList(v.Text)
		if !n.parallel {
			return entries, ok
		}
		labels := aQuoted.FindAllString(columns[0].At(row).Text, -1)
		for i := range min(len(labels), len(entries)) {
			entries[i].label = unquoted(labels[i])
		}
		return entries, ok && len(labels) == len(entries)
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

// spreadOver finds the columns of a label and a score for each place. Each form has a %d for the place.
func spreadOver(top *table.Table, name, prefix, labelForm, scoreForm string) nest {
	n, names := nest{name: name, spread: true}, top.Names()
	for i := 0; ; i++ {
		label, score := slices.Index(names, prefix+fmt.Sprintf(labelForm, i)), slices.Index(names, prefix+fmt.Sprintf(scoreForm, i))
		if label < 0 || score < 0 {
			return n
		}
		n.positions = append(n.positions, top.Columns[label].Position, top.Columns[score].Position)
	}
}

// nestAt gives the list that starts at a column, or one with no positions.
func nestAt(top *table.Table, c table.Info) nest {
	if parts := firstOf.FindStringSubmatch(c.Name); parts != nil {
		return spreadOver(top, parts[1], parts[1], ".%d.label", ".%d.score")
	}
	if parts := labelList.FindStringSubmatch(c.Name); parts != nil {
		n := spreadOver(top, parts[1]+"scores", parts[1], "labels.%d", "scores.%d")
		if at := slices.Index(top.Names(), n.name); at >= 0 && parts[2] == "" {
			n = nest{name: n.name, positions: []int{c.Position, top.Columns[at].Position}, parallel: true}
		}
		if n.positions != nil && n.isRanking(top) {
			return n
		}
	}
	if n := (nest{name: c.Name, positions: []int{c.Position}}); c.Type == table.Text && n.fills(top) {
		return n
	}
	return nest{}
}

// isRanking tells labels that name the scores beside them from a truth of 0 and 1: those are words, or come highest first.
func (n nest) isRanking(top *table.Table) bool {
	columns := n.columnsIn(top)
	for row := range top.Rows {
		entries, ok := n.entries(columns, row)
		if len(entries) > 0 &&
			(!ok || roles.IsPlain(entries[0].label) && !slices.IsSortedFunc(entries, func(a, b entry) int {
				return cmp.Compare(b.score,
					a.score)
			})) {
			return false
		}
	}
	return n.fills(top)
}

// nestsIn finds the lists in a top that could be scores, or their truth. If some are named as scores, it gives only those that are named.
func nestsIn(top *table.Table) (nests []nest) {
	for _, c := range top.Columns {
		if n := nestAt(top, c); n.positions != nil {
			nests = append(nests, n)
		}
	}
	for _, n := range slices.Clone(nests) {
		if n.parallel { // its scores are a list by themselves too
			nests = slices.DeleteFunc(nests, func(other nest) bool { return other.name == n.name && !other.parallel })
		}
	}
	if isNamed := func(n nest) bool { return n.spread || roles.SaysScore(n.name) }; slices.ContainsFunc(nests, isNamed) {
		return slices.DeleteFunc(nests, func(n nest) bool { return !isNamed(n) && !roles.SaysTruth(n.name) })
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
