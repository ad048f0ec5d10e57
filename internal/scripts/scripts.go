// Package scripts writes the R and Python programs that check a paper's table.
package scripts

import (
	"cmp"
	"embed"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// DataFile holds the cases as roclab read them, for a file that a short script could not read the same way.
const DataFile = "data.csv"

// Script is what either language's template needs. Users' text enters it only through quoted.
type Script struct {
	table.Origin
	File         string
	ReadsOwnFile bool
	// These are positions. All but the label may be 0.
	Label, Counts, Weight, Cluster, Stratum int
	// Weights says what they are, if roclab made them.
	Weights            []string
	Positive, Negative []string
	Filter             []test
	Markers            []marker
	// Complete means that a case needs every marker.
	Complete, Censored, HasLogits, Compares, OrEqual bool
	// Sampled means that there are weights or clusters, and Wald that the AUC's interval is symmetric.
	Sampled, Wald bool
	metrics.Confidence
}

type marker struct {
	Name            string
	Position, Cases int
	Lower           bool
	Cutoffs         []float64
	// Below and Above stand in for values beyond a limit, unless nil.
	Below, Above *float64
	// Logits, unless nil, has the columns of the softmax that gives its scores.
	Logits []float64
}

// test is a condition of the filter, on a column that is read as text, a number or a day.
type test struct {
	table.TypedCondition
	As      string
	Numbers []float64
}

// Language is one that a script is written in.
type Language struct{ Name, File, Command string }

// Languages lists them.
var Languages = []Language{{"R", "check.R", "Rscript"}, {"Python", "check.py", "python"}}

//go:embed check.*.tmpl
var scriptFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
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
	return shortEscape.ReplaceAllStringFunc(strconv.QuoteToASCII(text),
		func(escape string) string { return strings.Replace(escape, `\x`, `\u00`, 1) })
}

// In writes the script.
func (s *Script) In(l Language) string {
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, l.File+".tmpl", s); err != nil {
		panic(err) // the templates are part of the binary, and tested
	}
	return out.String()
}

// MostCounted limits a file of counts, since a script gives each case a row.
const MostCounted = dataset.MostWrittenOut

// New needs results that meet [analysis.NeedSpellings]. It gives nil if there are no intervals to check, or too many counted cases.
func New(r *analysis.Results, accuracy *report.AccuracyTable) *Script {
	d := r.Data
	if d.Counts != "" && d.Rows() > MostCounted || !r.Point.HasIntervals() {
		return nil
	}
	s := &Script{
		Origin:     table.Origin{Delimiter: ",", Encoding: "UTF-8", Above: 1},
		File:       DataFile,
		Label:      1,
		Positive:   []string{"1"},
		Negative:   []string{"0"},
		Compares:   len(r.Models) > 1 && d.Paired,
		OrEqual:    r.View.Ties == metrics.TiesPositive,
		Confidence: r.View.Confidence,
	}
	for _, row := range accuracy.Rows {
		if m := row.Model; row.First {
			s.Markers = append(s.Markers, marker{Name: m.Name, Position: len(s.Markers) + 2, Cases: m.Rows(), Lower: m.LowerIsPositive()})
		}
		last := &s.Markers[len(s.Markers)-1]
		last.Cutoffs = append(last.Cutoffs, row.Threshold)
	}
	s.Sampled, s.Wald = !r.Point.IsPlain(), r.View.AUCInterval == param.WaldInterval
	positions := map[string]*int{"cases": &s.Counts, "weight": &s.Weight, "cluster": &s.Cluster, "stratum": &s.Stratum}
	for i, name := range d.DesignColumns() {
		if name != "cluster" || s.Sampled {
			*positions[name] = len(s.Markers) + 2 + i
		}
	}
	if r.Focus.Selection != nil {
		s.Weights = append(s.Weights, "Only cases with a label are listed. Each is weighted by 1 over its chance of getting one.")
	}
	if d.Lost > 0 {
		s.Weights = append(s.Weights, "Positive means an event by "+number.Exact(d.Chosen.Horizon)+". Cases lost before then are not listed,",
			"and each other is weighted by 1 over its Kaplan-Meier chance of being still followed.")
	}
	if filter, isPlain := plainFilter(d); isPlain && r.Spellings != nil && !s.Sampled {
		s.readOwnFile(d, filter, *r.Spellings)
	}
	return s
}

// plainFilter reports whether all that a script needs in the user's file is written plainly. It then gives the filter.
func plainFilter(d *analysis.Description) (filter []test, isPlain bool) {
	r, reading := d.Chosen, d.Header.Reading
	isReshaped := r.Lists != nil || r.ModelColumn != 0 || r.Verdict != 0 || r.PerCluster != "" || len(reading.Dropped) > 0
	hasTextScores := slices.ContainsFunc(d.Models, func(m dataset.Model) bool { return m.Levels != nil || m.InDays })
	isRescored := r.MissingAs != "" || d.Models[0].Raw != nil || d.HasUnknownMarks || r.Time != 0
	if reading.Origin == nil || isReshaped || isRescored || hasTextScores {
		return nil, false
	}
	needed := slices.Concat([]int{r.Counts}, r.Scores, slices.Concat(r.Softmax...))
	for _, c := range slices.Concat(reading.Origin.Where, d.Header.Typed(d.Conditions)) {
		t, isPlain := testOf(c)
		if !isPlain {
			return nil, false
		}
		filter = append(filter, t)
		needed = append(needed, c.Position)
	}
	isIrregular := func(position int) bool { return slices.Contains(reading.Origin.Irregular, position) }
	return filter, !slices.ContainsFunc(needed, isIrregular)
}

// readOwnFile points a script at the user's file.
func (s *Script) readOwnFile(d *analysis.Description, filter []test, spellings [2][]string) {
	r := d.Chosen
	s.ReadsOwnFile = true
	s.Origin = *d.Header.Reading.Origin
	s.File = fileName(d)
	s.Filter = filter
	s.Complete = !r.MissingEach && len(s.Markers) > 1
	s.Label, s.Counts = r.Label, r.Counts
	s.Positive, s.Negative = spellings[dataset.Positive], spellings[dataset.Negative]
	for i, m := range d.Models {
		marker := &s.Markers[i]
		marker.Position = r.Scores[i]
		for _, name := range m.Softmax {
			position, _ := d.Header.Find("score", name)
			marker.Logits, s.HasLogits = append(marker.Logits, float64(position)), true
		}
		if below := m.Censored[dataset.BelowLimit]; below.Cases > 0 {
			marker.Below, s.Censored = &below.StandIn, true
		}
		if above := m.Censored[dataset.AboveLimit]; above.Cases > 0 {
			marker.Above, s.Censored = &above.StandIn, true
		}
	}
}

// fileName is the dataset's name, if that is a file's and not a title or a path.
func fileName(d *analysis.Description) string {
	if name := cmp.Or(d.File, d.Name); path.Ext(name) != "" && !strings.ContainsAny(name, `/\:|`) {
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
			t.As = "day"
			if !isoDay.MatchString(value) || len(value) != len(t.Values[0]) {
				return t, false
			}
		case c.Type == table.Number || c.Operator.Orders():
			t.As, t.Numbers = "number", append(t.Numbers, x)
			if !isNumber {
				return t, false
			}
		case c.Type == table.Boolean && isNumber:
			t.Values[i] = table.BooleanOf(x == 1).String()
		}
	}
	return t, true
}
