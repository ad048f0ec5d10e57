package report

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

const significance = 0.05

var (
	ranksPairs = i18n.Phrase("{{quote .model}} ranks a random positive above a random negative {{percent .auc}} of the time: that is its AUC.")
	leadsBy    = i18n.Phrase("{{quote .first}} ranks best, with an AUC of {{rate .auc}} against {{rate .next}} for {{quote .second}}.")
	noLeader   = i18n.Phrase("{{quote .first}} and {{quote .second}} share the highest AUC, {{rate .auc}}.")
)

// beyondChance is zero if there was no test.
func beyondChance(p metrics.Value) i18n.Message {
	switch {
	case p <= significance:
		return i18n.Phrase("A gap that large is unlikely to be chance.").With()
	case p.Defined():
		return i18n.Phrase("That gap could be chance.").With()
	}
	return i18n.Message{}
}

// Leader says which model ranks best, and whether its lead over the next is beyond chance.
func Leader(r *analysis.Results) i18n.Message {
	if len(r.Models) == 1 {
		return ranksPairs.With("model", r.Focus.Name, "auc", r.Focus.AUC.Value)
	}
	ranked := slices.Clone(r.Models)
	slices.SortStableFunc(ranked, func(a, b *analysis.Model) int { return cmp.Compare(b.AUC.Value, a.AUC.Value) })
	first, second := ranked[0], ranked[1]
	if first.AUC.Value == second.AUC.Value {
		return noLeader.With("first", first.Name, "second", second.Name, "auc", first.AUC.Value)
	}
	lead := leadsBy.With("first", first.Name, "second", second.Name, "auc", first.AUC.Value, "next", second.AUC.Value)
	for _, c := range r.Comparisons {
		// A test on only the rows that both have may favour the other model, and then says nothing of the lead.
		if better, worse := inOrder(c); better == first.Name && worse == second.Name {
			return i18n.Sentences(lead, beyondChance(c.PBoth()))
		}
	}
	return lead
}

var leadsUpTo = i18n.Phrase("Up to an FPR of {{exact .limit}}, {{quote .model}} does best, with a partial AUC of {{rate .auc}}.")

// PartialLeader says which model does best among few false alarms. It is zero unless the view limits them.
func PartialLeader(r *analysis.Results) i18n.Message {
	if r.View.PartialFPR == 0 || len(r.Models) == 1 {
		return i18n.Message{}
	}
	best := slices.MaxFunc(r.Models, func(a, b *analysis.Model) int { return cmp.Compare(a.PartialAUC, b.PartialAUC) })
	return leadsUpTo.With("limit", r.View.PartialFPR, "model", best.Name, "auc", best.PartialAUC)
}

func inOrder(c analysis.Comparison) (better, worse string) {
	if c.Difference.Value > 0 {
		return c.A, c.B
	}
	return c.B, c.A
}

func verdict(l i18n.Reader, c analysis.Comparison) string {
	switch {
	case !c.PHolm.Defined() && c.Difference.Interval != nil:
		return i18n.T(l, "No test: the difference has no variance")
	case !c.PHolm.Defined():
		return i18n.T(l, "No test")
	case !(c.PBoth() <= significance):
		return i18n.T(l, "Could be chance")
	}
	better, _ := inOrder(c)
	return i18n.T(l, "{{.model}} ranks better", "model", better)
}

// HasFoldTests reports whether any models were compared over the folds of a cross-validation too.
func HasFoldTests(r *analysis.Results) bool {
	return slices.ContainsFunc(r.Comparisons, func(c analysis.Comparison) bool { return c.ByFold != nil })
}

// ComparisonTable has a row for each pair of models.
func ComparisonTable(l i18n.Reader, r *analysis.Results) Table {
	difference := withInterval(l, i18n.T(l, "AUC difference"), r.Point)
	t := newTable(i18n.T(l, "Pair, and the verdict at the 5% level"), difference, i18n.T(l, "p (Holm)"))
	for _, c := range r.Comparisons {
		pair := Cell{Text: c.A + " − " + c.B, Note: verdict(l, c)}
		t.add(pair, estimate(l, c.Difference), text(i18n.PValue(l, c.PHolm)))
	}
	if HasFoldTests(r) {
		t.addColumn(Column{Name: i18n.T(l, "p by fold (Holm)")}, func(i int) Cell {
			if test := r.Comparisons[i].ByFold; test != nil {
				return text(i18n.PValue(l, test.PHolm))
			}
			return Cell{}
		})
	}
	return t
}

// AreaTable has a row for each model, with the areas under its curves.
func AreaTable(l i18n.Reader, r *analysis.Results) Table {
	t := newTable(i18n.T(l, "Model"), withInterval(l, "AUC", r.Point))
	for _, m := range r.Models {
		t.add(text(m.Name), estimate(l, m.AUC))
	}
	if r.View.PartialFPR > 0 {
		t.addColumn(Column{Name: i18n.T(l, "Standardised partial AUC")}, func(i int) Cell { return rate(l, r.Models[i].PartialAUC) })
	}
	if r.Focus.Folds != nil {
		t.addColumn(Column{Name: i18n.T(l, "AUC by fold")}, func(i int) Cell { return foldsCell(r.Models[i]) })
	}
	t.addColumn(Column{Name: i18n.T(l, "Average precision")}, func(i int) Cell { return rate(l, r.Models[i].AveragePrecision.Value) })
	return t
}

func newIntervalTable(l i18n.Reader, p analysis.Point) Table {
	return newTable(i18n.T(l, "Metric"), i18n.T(l, "Value"), i18n.T(l, "{{.level}} interval", "level", p.Level()))
}

func (t *Table) addInterval(l i18n.Reader, name string, e analysis.IntervalEstimate) {
	t.add(text(name), rate(l, e.Value), Cell{Text: IntervalText(l, e.Interval), Bar: e.Interval})
}
