package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
)

var (
	money = i18n.Phrase("In {{quote .column}}, it catches {{amount .caught}} ({{percent .share}} of what is at stake), " +
		"misses {{amount .missed}}, and wrongly holds {{amount .held}}.")
	moneyOfClasses = i18n.Phrase("In {{quote .column}}, its mistakes come to {{amount .wrong}} of {{amount .all}} ({{percent .share}}).")
	moneyInZones   = i18n.Phrase("In {{quote .column}}, it catches {{amount .flagged}}, sends {{amount .reviewed}} of the positives to " +
		"review, " +
		"misses {{amount .cleared}}, and wrongly holds {{amount .held}}.")
	netValue = i18n.Phrase("After {{amount .reviews}} for reviews, that leaves {{amount .value}}.")
)

// Money says what the judged models do to the amounts. It is zero if there are none.
func Money(r *analysis.Results) i18n.Message {
	p := r.Overall()
	a := p.Amounts
	if a == nil || r.Data.IsBlind() {
		return i18n.Message{}
	}
	if flagsAreAnswers(r) {
		return moneyOfClasses.With("column", r.Data.Amount, "wrong", a.Negatives(), "all", a.Total(), "share", 1-a.Prevalence())
	}
	if z := r.Focus.Zones; z != nil {
		return moneyInZones.With("column", r.Data.Amount, "flagged", z.Flag.Amounts.Positives, "reviewed", z.Review.Amounts.Positives,
			"cleared", z.Clear.Amounts.Positives, "held", z.Flag.Amounts.Negatives)
	}
	sums := money.With("column", r.Data.Amount, "caught", a.TP, "share", a.Recall(), "missed", a.FN, "held", a.FP)
	if !p.Value.Defined() {
		return sums
	}
	return i18n.Sentences(sums, netValue.With("reviews", a.TP-float64(p.Value), "value", p.Value))
}

// addAmountRows gives each point a column. It adds only the rows that they all have.
func addAmountRows(l i18n.Reader, r *analysis.Results, t *Table, points ...analysis.Point) {
	add := func(name i18n.Phrase, of func(analysis.Point) float64) {
		cells := []Cell{text(name.In(l))}
		for _, p := range points {
			cells = append(cells, text(number.Amount(of(p))))
		}
		t.add(cells...)
	}
	if slices.ContainsFunc(points, func(p analysis.Point) bool { return p.Amounts == nil }) {
		return
	}
	add("Amount caught", func(p analysis.Point) float64 { return p.Amounts.TP })
	add(OfMisses(r, "Amount missed", "Amount not flagged"), func(p analysis.Point) float64 { return p.Amounts.FN })
	add("Amount wrongly held", func(p analysis.Point) float64 { return p.Amounts.FP })
	if points[0].Value.Defined() {
		add("Caught, less reviews", func(p analysis.Point) float64 { return float64(p.Value) })
	}
}
