package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/table"
)

// sideBySide sets one threshold's effects on two sets of rows beside each other.
func sideBySide(l i18n.Language, headings [2]string, a, b Point) [][]string {
	rows := [][]string{{i18n.T(l, "At {{exact .threshold}}", "threshold", a.Threshold), headings[0], headings[1]}}
	add := func(name string, cell func(Point) string) { rows = append(rows, []string{name, cell(a), cell(b)}) }
	add(i18n.T(l, "Cases"), func(p Point) string { return number.Count(p.Total()) })
	add(i18n.T(l, "Positives"), func(p Point) string { return number.Count(p.Positives()) })
	add(i18n.T(l, "Flagged"), func(p Point) string { return number.Count(p.Flagged()) })
	for _, r := range Rates {
		add(r.Name.In(l), func(p Point) string { return i18n.Rate(l, r.Value(p.Counts)) })
	}
	for _, sum := range sums(a)[:min(len(sums(a)), len(sums(b)))] {
		add(sum.name.In(l), func(p Point) string { return number.Amount(sum.of(p)) })
	}
	return rows
}

// Section sets a threshold where it was chosen beside a point that it is judged at.
func (t *TunedOn) Section(l i18n.Language, here Point) Section {
	return Section{Title: i18n.T(l, "Chosen there, judged here"), Says: []i18n.Message{t.HeldUp(here)}, Rows: sideBySide(l, [2]string{i18n.T(l, "Where chosen"), i18n.T(l, "Here")}, t.Point, here)}
}

var (
	comparedWith = i18n.Phrase("The change is {{rate .difference}} ({{.level}} interval {{.interval}}; p {{.p}}, by DeLong’s unpaired test).")
	shiftedBy    = i18n.Phrase("At any one threshold, the shares flagged differ by at most {{rate .ks}} (Kolmogorov–Smirnov).")
)

// Test gives the figures behind [BaselineModel.Finding].
func (m *BaselineModel) Test(l i18n.Language) i18n.Message {
	shift := shiftedBy.With("ks", m.KS)
	if !m.P.Defined() {
		return shift
	}
	p := i18n.PValue(l, m.P)
	if p[0] != '<' {
		p = "= " + p
	}
	return i18n.Sentences(comparedWith.With("difference", m.Difference, "level", m.Point.Level(), "interval", IntervalText(l, m.Interval), "p", p), shift)
}

// BaselineSection compares the focus model with its baseline.
func (s *Scene) BaselineSection(b *Baseline, then *BaselineModel) Section {
	t := Section{Title: i18n.T(s.Lang, "Against {{.name}}", "name", cmp.Or(b.Name, i18n.T(s.Lang, "the baseline"))), Says: []i18n.Message{then.Finding(), then.Test(s.Lang)}, Of: then}
	if then.OldThreshold != nil {
		t.Says = append(t.Says, then.OldThreshold.Finding())
	}
	t.Rows = sideBySide(s.Lang, [2]string{i18n.T(s.Lang, "Baseline"), i18n.T(s.Lang, "Now")}, then.Point, s.Point)
	return t
}

// Verdict words whether a rule is met.
func (r Requirement) Verdict() i18n.Phrase {
	return map[bool]i18n.Phrase{true: "met", false: "NOT MET"}[r.Met]
}

// Section lists each rule with its verdict.
func (r Requirements) Section(l i18n.Language) Section {
	t := Section{Title: i18n.T(l, "Requirements"), Says: []i18n.Message{r.Finding()}, Rows: [][]string{{i18n.T(l, "Rule"), i18n.T(l, "Verdict"), i18n.T(l, "Value")}}, Words: 2, Of: r}
	for _, one := range r {
		t.Rows = append(t.Rows, []string{table.CleanName(one.Rule), one.Verdict().In(l), i18n.Number(l, one.Shown())})
	}
	return t
}

func (w *WeakSpots) section(l i18n.Language) Section {
	const shown = 10
	t := Section{Title: i18n.T(l, "Weak spots"), Says: []i18n.Message{w.Finding()}}
	for i, spot := range w.Spots[:min(len(w.Spots), shown)] {
		if i == 0 {
			t.Rows = [][]string{{i18n.T(l, "The strongest evidence first"), i18n.T(l, "p (Holm)")}}
		}
		t.Rows = append(t.Rows, []string{spot.Finding, i18n.PValue(l, spot.PHolm)})
	}
	return t
}

// TooSmallMark goes with a rate that rests on too few cases.
const TooSmallMark = "†"

// WhyMarked explains [TooSmallMark].
var WhyMarked = i18n.Phrase("† Fewer than {{.few}} cases: too small to say, and left out of the gaps.").With("few", FewCases)

var (
	largestGaps = i18n.Phrase("The largest gap between groups is {{all .gaps}}.")
	gapIn       = i18n.Phrase("{{rate .size}} in {{.rate}} ({{.highest}} over {{.lowest}})")
)

// LargestGaps words the gaps in the three rates that show whether groups are treated alike.
func (s *Slice) LargestGaps() i18n.Message {
	var gaps []i18n.Message
	for _, r := range s.FairRates() {
		if gap := s.Gap(r); gap != nil {
			gaps = append(gaps, gapIn.With("size", gap.Size, "rate", r.Noun, "highest", gap.Highest, "lowest", gap.Lowest))
		}
	}
	if gaps == nil {
		return s.Finding(s.FairRates()[len(s.FairRates())-1])
	}
	return largestGaps.With("gaps", gaps)
}

func (s *Slice) section(l i18n.Language, model string) Section {
	t := Section{Title: i18n.T(l, "{{.model}} by {{.column}}", "model", model, "column", s.Column), Says: []i18n.Message{s.LargestGaps()}, Rows: [][]string{{i18n.T(l, "Group"), i18n.T(l, "Positives"), i18n.T(l, "Negatives"), "AUC"}}, Of: s}
	if s.OfMany {
		t.Title, t.Rows[0] = i18n.T(l, "By {{.column}}", "column", s.Column), []string{i18n.T(l, "Group"), i18n.T(l, "Cases")}
	}
	for _, r := range s.Rates {
		t.Rows[0] = append(t.Rows[0], r.Name.In(l))
	}
	for _, g := range s.Groups {
		row := []string{g.Name, number.Count(g.Point.Positives()), number.Count(g.Point.Negatives()), i18n.Rate(l, g.AUC)}
		if s.OfMany {
			row = []string{g.Name, number.Count(s.Cases(g))}
		}
		for _, r := range s.Rates {
			cell := i18n.Rate(l, r.Value(g.Point.Counts))
			if r.TooSmall(g.GroupReport) {
				cell = TooSmallMark + cell
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	if slices.ContainsFunc(s.Groups, func(g SliceGroup) bool { return len(g.TooSmall) > 0 }) {
		t.Says = append(t.Says, WhyMarked)
	}
	return t
}

var casesShown = i18n.Phrase("These are {{count .first}} to {{count .last}}.")

// CasesSection lists a page of one cell. The label is left out, since the cell tells it.
func (s *Scene) CasesSection(c *Cases) Section {
	t := Section{Title: i18n.T(s.Lang, "Cases"), Says: []i18n.Message{c.Finding}, Of: c}
	if !s.IsMultiClass() {
		t.Title = CellOf(c.Listing.Cell).Name.In(s.Lang)
	}
	if len(c.Cases) == 0 {
		return t
	}
	if len(c.Cases) < c.Total {
		t.Says[0] = i18n.Sentences(t.Says[0], casesShown.With("first", c.Listing.Offset+1, "last", c.Listing.Offset+len(c.Cases)))
	}
	t.Rows = make([][]string, 1+len(c.Cases))
	add := func(name string, cell func(Case) string) {
		t.Rows[0] = append(t.Rows[0], name)
		for i, one := range c.Cases {
			t.Rows[i+1] = append(t.Rows[i+1], cell(one))
		}
	}
	r := s.Data.Chosen
	if !s.IsMultiClass() {
		add(i18n.T(s.Lang, "Score"), func(c Case) string { return number.Short(c.Score, 6) })
	} else {
		add(i18n.T(s.Lang, "Truth"), func(c Case) string { return c.Actual })
		if add(i18n.T(s.Lang, "Predicted"), func(c Case) string { return c.Predicted }); s.Data.Many.HasConfidence {
			add(i18n.T(s.Lang, "Confidence"), func(c Case) string { return number.Short(c.Score, 6) })
		}
	}
	for at, column := range c.Columns {
		isScore := (column.Name == s.Focus.Cases.Column || len(r.Scores) == 1 && column.Position == r.Scores[0]) && column.Type == table.Number && s.Focus.Cases.Verdict == nil
		if !isScore && (column.Position != r.Label || len(s.Data.Labels) > 2) && (!s.IsMultiClass() || !r.Has(column.Position)) {
			add(column.Name, func(c Case) string { return table.CleanName(c.Values[at].String()) })
		}
	}
	if c.Cases[0].Line > 0 {
		add(map[bool]string{false: i18n.T(s.Lang, "Line"), true: i18n.T(s.Lang, "Row")}[s.Data.Table.Reading.ByRow], func(c Case) string { return strconv.Itoa(c.Line) })
	}
	t.Words = len(t.Rows[0])
	return t
}
