package paper

import (
	"bufio"
	"cmp"
	"context"
	"embed"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// dataFile holds the cases as roclab read them, for a file that a short script could not read the same way.
const dataFile = "data.csv"

// script is what either language's template needs. Users' text enters it only through quoted.
type script struct {
	table.Origin
	File         string
	ReadsOwnFile bool
	// These are positions. Counts may be 0.
	Label, Counts      int
	Positive, Negative []string
	Filter             []test
	Markers            []marker
	// Complete means that a case needs every marker.
	Complete, Censored, Compares, OrEqual bool
	metrics.Confidence
}

type marker struct {
	Name            string
	Position, Cases int
	Lower           bool
	Cutoffs         []float64
	// Below and Above stand in for values beyond a limit, unless nil.
	Below, Above *float64
}

// test is a condition of the filter, on a column that is read as text, a number or a day.
type test struct {
	table.TypedCondition
	As      string
	Numbers []float64
}

type language struct{ name, file, command string }

var languages = []language{{"R", "check.R", "Rscript"}, {"Python", "check.py", "python"}}

//go:embed check.*.tmpl
var scriptFiles embed.FS

var scripts = template.Must(template.New("").Funcs(template.FuncMap{
	"quoted": quoted, "exact": number.Exact,
	"texts":   func(texts []string) string { return joined(texts, quoted) },
	"numbers": func(numbers []float64) string { return joined(numbers, number.Exact) },
}).ParseFS(scriptFiles, "*.tmpl"))

func joined[T any](items []T, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return strings.Join(written, ", ")
}

var shortEscape = regexp.MustCompile(`\\\\|\\x..`)

// quoted writes a string that R and Python read alike, in any locale. R lets none mix \x with \u.
func quoted(text string) string {
	return shortEscape.ReplaceAllStringFunc(strconv.QuoteToASCII(text), func(escape string) string { return strings.Replace(escape, `\x`, `\u00`, 1) })
}

func (s *script) in(l language) string {
	var out strings.Builder
	if err := scripts.ExecuteTemplate(&out, l.file+".tmpl", s); err != nil {
		panic(err) // the templates are part of the binary, and tested
	}
	return out.String()
}

// newScript gives nil for weights, which the peers do not take, and for more counted cases than they could hold.
func (p *Paper) newScript(ctx context.Context) (*script, error) {
	d := p.Data
	if d.Weighted() || d.Counts != "" && d.Rows() > metrics.MostResampled {
		return nil, nil
	}
	s := &script{
		Origin: table.Origin{Delimiter: ",", Encoding: "UTF-8", Above: 1}, File: dataFile, Label: 1, Positive: []string{"1"}, Negative: []string{"0"},
		Compares: len(p.Models) > 1 && d.Paired, OrEqual: p.View.Ties == metrics.TiesPositive, Confidence: p.View.Confidence,
	}
	for _, row := range p.table.Rows {
		if row.First {
			s.Markers = append(s.Markers, marker{Name: row.Model.Name, Position: len(s.Markers) + 2, Cases: row.Model.Cases.Rows(), Lower: row.Model.LowerIsPositive()})
		}
		last := &s.Markers[len(s.Markers)-1]
		last.Cutoffs = append(last.Cutoffs, row.Threshold)
	}
	if d.Counts != "" {
		s.Counts = len(s.Markers) + 2
	}
	return s, p.readOwnFile(ctx, s)
}

// readOwnFile points a script at the user's file, if all that it needs there is written plainly.
func (p *Paper) readOwnFile(ctx context.Context, s *script) error {
	const mostSpellings = 20
	d, r, origin := p.Data, p.Data.Chosen, p.Data.Table.Reading.Origin
	if origin == nil || r.Lists != nil || r.ModelColumn != 0 || r.Verdict != 0 || len(d.Table.Reading.Dropped) > 0 ||
		slices.ContainsFunc(d.Models, func(m dataset.Model) bool { return m.Levels != nil || m.InDays }) {
		return nil
	}
	needed := append([]int{r.Counts}, r.Scores...)
	var filter []test
	for _, c := range slices.Concat(origin.Where, d.Table.Typed(d.Conditions)) {
		t, plain := testOf(c)
		if !plain {
			return nil
		}
		filter, needed = append(filter, t), append(needed, c.Position)
	}
	if slices.ContainsFunc(needed, func(position int) bool { return slices.Contains(origin.Irregular, position) }) {
		return nil
	}
	spellings, all, err := d.Spellings(ctx, mostSpellings)
	if !all {
		return err
	}
	s.Origin, s.File, s.ReadsOwnFile, s.Filter, s.Complete = *origin, p.fileName(), true, filter, !r.MissingEach && len(s.Markers) > 1
	s.Label, s.Counts, s.Positive, s.Negative = r.Label, r.Counts, spellings[dataset.Positive], spellings[dataset.Negative]
	for i, m := range d.Models {
		s.Markers[i].Position = r.Scores[i]
		for side, standIn := range []**float64{&s.Markers[i].Below, &s.Markers[i].Above} {
			if c := m.Censored[side]; c.Cases > 0 {
				*standIn, s.Censored = &c.StandIn, true
			}
		}
	}
	return nil
}

// fileName is the dataset's name, if that is a file's and not a title or a path.
func (p *Paper) fileName() string {
	if name := cmp.Or(p.Data.File, p.Data.Name); path.Ext(name) != "" && !strings.ContainsAny(name, `/\:|`) {
		return name
	}
	return "your-file"
}

var isoDay = regexp.MustCompile(`^\d{4}-\d\d(-\d\d)?$`)

func testOf(c table.TypedCondition) (t test, plain bool) {
	t = test{TypedCondition: c, As: "text"}
	t.Values = slices.Clone(c.Values)
	for i, value := range t.Values {
		x, isNumber := number.Typed(value)
		switch {
		case c.Type == table.Date:
			if t.As = "day"; !isoDay.MatchString(value) || len(value) != len(t.Values[0]) {
				return t, false
			}
		case c.Type == table.Number || c.Operator.Orders():
			if t.As, t.Numbers = "number", append(t.Numbers, x); !isNumber {
				return t, false
			}
		case c.Type == table.Boolean && isNumber:
			t.Values[i] = table.BooleanOf(x == 1).String()
		}
	}
	return t, true
}

// writeData writes a row for each case, with a blank where a marker does not use it.
func (p *Paper) writeData(ctx context.Context, w io.Writer) error {
	d, out := p.Data, bufio.NewWriter(w)
	sets := [][]dataset.Model{d.Models}
	if !d.Paired {
		sets = slices.Collect(slices.Chunk(d.Models, 1))
	}
	return p.gates.Marathons.Compute(ctx, p.Scores(), func() error {
		line := "positive"
		for _, name := range d.ModelNames() {
			line += "," + report.SpreadsheetText(name)
		}
		if d.Counts != "" {
			line += ",cases"
		}
		_, err := out.WriteString(line + "\n")
		for set, models := range sets {
			for i := 0; i < len(models[0].Scores) && err == nil; i++ {
				_, err = out.WriteString(p.dataRow(models, set, i))
				err = cmp.Or(err, ctx.Err())
			}
		}
		return cmp.Or(err, out.Flush())
	})
}

// dataRow is empty if none of some models, which start at a place among all, uses the case.
func (p *Paper) dataRow(models []dataset.Model, first, i int) string {
	cells := make([]string, 1+len(p.Models))
	for j, m := range models {
		if class := m.Classes[i]; class <= dataset.Positive {
			cells[0], cells[1+first+j] = strconv.Itoa(int(class)), number.Exact(m.Scores[i])
		}
	}
	if cells[0] == "" {
		return ""
	}
	if models[0].Counted {
		cells = append(cells, number.Exact(models[0].Weights[i]))
	}
	return strings.Join(cells, ",") + "\n"
}
