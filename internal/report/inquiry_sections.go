package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/say"
	"github.com/roclab/roclab/internal/table"
)

// sideBySide sets one threshold's effects on two sets of rows beside each other.
func sideBySide(l say.Language, headings [2]string, a, b Point) [][]string {
	rows := [][]string{{say.T(l, "At {1}", number.Exact(a.Threshold)), headings[0], headings[1]}}
	add := func(name string, cell func(Point) string) { rows = append(rows, []string{name, cell(a), cell(b)}) }
	add(say.T(l, "Cases"), func(p Point) string { return number.Count(p.Total()) })
	add(say.T(l, "Positives"), func(p Point) string { return number.Count(p.Positives()) })
	add(say.T(l, "Flagged"), func(p Point) string { return number.Count(p.Flagged()) })
	for _, r := range Rates {
		add(r.Name.In(l), func(p Point) string { return say.Rate(l, r.Value(p.Counts)) })
	}
	for _, sum := range sums(a)[:min(len(sums(a)), len(sums(b)))] {
		add(sum.name.In(l), func(p Point) string { return number.Amount(sum.of(p)) })
	}
	return rows
}

// Section sets a threshold where it was chosen beside a point that it is judged at.
func (t *TunedOn) Section(l say.Language, here Point) Section {
	return Section{Title: say.T(l, "Chosen there, judged here"), Says: []message.Message{t.HeldUp(here)}, Rows: sideBySide(l, [2]string{say.T(l, "Where chosen"), say.T(l, "Here")}, t.Point, here)}
}

var (
	comparedWith = message.Define("baseline.test", "The change is {{rate .difference}} ({{.level}} interval {{.interval}}; p {{.p}}, by DeLong’s unpaired test).")
	shiftedBy    = message.Define("baseline.shift", "At any one threshold, the shares flagged differ by at most {{rate .ks}} (Kolmogorov–Smirnov).")
)

// Test gives the figures behind [BaselineModel.Finding].
func (m *BaselineModel) Test(l say.Language) message.Message {
	shift := shiftedBy.With("ks", m.KS)
	if !m.P.Defined() {
		return shift
	}
	p := say.PValue(l, m.P)
	if p[0] != '<' {
		p = "= " + p
	}
	return message.Sentences(comparedWith.With("difference", m.Difference, "level", m.Point.Level(), "interval", IntervalText(l, m.Interval), "p", p), shift)
}

// BaselineSection compares the focus model with its baseline.
func (s *Scene) BaselineSection(b *Baseline, then *BaselineModel) Section {
	t := Section{Title: say.T(s.Lang, "Against {1}", cmp.Or(b.Name, say.T(s.Lang, "the baseline"))), Says: []message.Message{then.Finding(), then.Test(s.Lang)}, Of: then}
	if then.OldThreshold != nil {
		t.Says = append(t.Says, then.OldThreshold.Finding())
	}
	t.Rows = sideBySide(s.Lang, [2]string{say.T(s.Lang, "Baseline"), say.T(s.Lang, "Now")}, then.Point, s.Point)
	return t
}

// Verdict words whether a rule is met.
func (r Requirement) Verdict() say.Phrase {
	return map[bool]say.Phrase{true: "met", false: "NOT MET"}[r.Met]
}

// Section lists each rule with its verdict.
func (r Requirements) Section(l say.Language) Section {
	t := Section{Title: say.T(l, "Requirements"), Says: []message.Message{r.Finding()}, Rows: [][]string{{say.T(l, "Rule"), say.T(l, "Verdict"), say.T(l, "Value")}}, Words: 2, Of: r}
	for _, one := range r {
		t.Rows = append(t.Rows, []string{table.CleanName(one.Rule), one.Verdict().In(l), say.Number(l, one.Shown())})
	}
	return t
}

func (w *WeakSpots) section(l say.Language) Section {
	const shown = 10
	t := Section{Title: say.T(l, "Weak spots"), Says: []message.Message{w.Finding()}}
	for i, spot := range w.Spots[:min(len(w.Spots), shown)] {
		if i == 0 {
			t.Rows = [][]string{{say.T(l, "The strongest evidence first"), say.T(l, "p (Holm)")}}
		}
		t.Rows = append(t.Rows, []string{spot.Finding, say.PValue(l, spot.PHolm)})
	}
	return t
}

// TooSmallMark goes with a rate that rests on too few cases.
const TooSmallMark = "†"

// WhyMarked explains [TooSmallMark].
var WhyMarked = message.Define("slice.marked", TooSmallMark+" Fewer than "+strconv.Itoa(FewCases)+" cases: too small to say, and left out of the gaps.").With()

var (
	largestGaps = message.Define("slice.gaps", "The largest gap between groups is {{all .gaps}}.")
	gapIn       = message.Define("slice.gap", "{{rate .size}} in {{.rate}} ({{.highest}} over {{.lowest}})")
)

// LargestGaps words the gaps in the three rates that show whether groups are treated alike.
func (s *Slice) LargestGaps() message.Message {
	var gaps []message.Message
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

func (s *Slice) section(l say.Language, model string) Section {
	t := Section{Title: say.T(l, "{1} by {2}", model, s.Column), Says: []message.Message{s.LargestGaps()}, Rows: [][]string{{say.T(l, "Group"), say.T(l, "Positives"), say.T(l, "Negatives"), "AUC"}}, Of: s}
	if s.OfMany {
		t.Title, t.Rows[0] = say.T(l, "By {1}", s.Column), []string{say.T(l, "Group"), say.T(l, "Cases")}
	}
	for _, r := range s.Rates {
		t.Rows[0] = append(t.Rows[0], r.Name.In(l))
	}
	for _, g := range s.Groups {
		row := []string{g.Name, number.Count(g.Point.Positives()), number.Count(g.Point.Negatives()), say.Rate(l, g.AUC)}
		if s.OfMany {
			row = []string{g.Name, number.Count(s.Cases(g))}
		}
		for _, r := range s.Rates {
			cell := say.Rate(l, r.Value(g.Point.Counts))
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

var casesShown = message.Define("cases.shown", "These are {{count .first}} to {{count .last}}.")

// CasesSection lists a page of one cell. The label is left out, since the cell tells it.
func (s *Scene) CasesSection(c *Cases) Section {
	t := Section{Title: say.T(s.Lang, "Cases"), Says: []message.Message{c.Finding}, Of: c}
	if !s.IsMultiClass() {
		t.Title = CellOf(c.Listing.Cell).Name.In(s.Lang)
	}
	if len(c.Cases) == 0 {
		return t
	}
	if len(c.Cases) < c.Total {
		t.Says[0] = message.Sentences(t.Says[0], casesShown.With("first", c.Listing.Offset+1, "last", c.Listing.Offset+len(c.Cases)))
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
		add(say.T(s.Lang, "Score"), func(c Case) string { return number.Short(c.Score, 6) })
	} else {
		add(say.T(s.Lang, "Truth"), func(c Case) string { return c.Actual })
		if add(say.T(s.Lang, "Predicted"), func(c Case) string { return c.Predicted }); s.Data.Many.HasConfidence {
			add(say.T(s.Lang, "Confidence"), func(c Case) string { return number.Short(c.Score, 6) })
		}
	}
	for at, column := range c.Columns {
		isScore := (column.Name == s.Focus.Cases.Column || len(r.Scores) == 1 && column.Position == r.Scores[0]) && column.Type == table.Number && s.Focus.Cases.Verdict == nil
		if !isScore && (column.Position != r.Label || len(s.Data.Labels) > 2) && (!s.IsMultiClass() || !r.Has(column.Position)) {
			add(column.Name, func(c Case) string { return table.CleanName(c.Values[at].String()) })
		}
	}
	if c.Cases[0].Line > 0 {
		add(map[bool]string{false: say.T(s.Lang, "Line"), true: say.T(s.Lang, "Row")}[s.Data.Table.Reading.ByRow], func(c Case) string { return strconv.Itoa(c.Line) })
	}
	t.Words = len(t.Rows[0])
	return t
}
