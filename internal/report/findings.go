package report

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

var (
	ranksPairs = i18n.Phrase("{{quote .model}} ranks a random positive above a random negative {{percent .auc}} of the time: that is its AUC.")
	leadsBy    = i18n.Phrase("{{quote .first}} ranks best, with an AUC of {{rate .auc}} against {{rate .next}} for {{quote .second}}.")
	noLeader   = i18n.Phrase("{{quote .first}} and {{quote .second}} share the highest AUC, {{rate .auc}}.")
	leadIsReal = i18n.Phrase("A gap that large is unlikely to be chance.")
	leadIsLuck = i18n.Phrase("That gap could be chance.")

	recallRange = i18n.Phrase("It catches {{percent .recall}} of the positives here. Over all cases like these, the true share is likely {{percent .low}} to {{percent .high}}.")
	outOfReach  = i18n.Phrase("{{if .answers}}An accuracy{{else}}A precision{{end}} of {{exact .target}} is out of reach: this is the nearest.")
)

// Leader says which model ranks best, and whether its lead over the next is beyond chance.
func (s *Scene) Leader(pairs []Comparison) i18n.Message {
	if len(s.Models) == 1 {
		return ranksPairs.With("model", s.Focus.Name, "auc", s.Focus.Summary().AUC)
	}
	ranked := slices.Clone(s.Models)
	slices.SortStableFunc(ranked, func(a, b *Model) int { return cmp.Compare(b.Summary().AUC, a.Summary().AUC) })
	first, second := ranked[0].Name, ranked[1].Name
	auc, next := ranked[0].Summary().AUC, ranked[1].Summary().AUC
	if auc == next {
		return noLeader.With("first", first, "second", second, "auc", auc)
	}
	lead := leadsBy.With("first", first, "second", second, "auc", auc, "next", next)
	for _, c := range pairs {
		// A test on only the rows that both have may favour the other.
		tested := c.A == first && c.B == second && c.Difference > 0 || c.A == second && c.B == first && c.Difference < 0
		if tested && c.Significant() {
			return i18n.Sentences(lead, leadIsReal.With())
		} else if tested && c.PHolm.Defined() {
			return i18n.Sentences(lead, leadIsLuck.With())
		}
	}
	return lead
}

// Headline is the one number that a title gives, with its key and its name.
func (s *Scene) Headline() (key, name string, value metrics.Value) {
	switch {
	case s.IsMultiClass():
		f := s.Many.Figures[0]
		return f.Key, f.Name.In(s.Lang), f.Value
	case s.IsMultiLabel():
		return "macro.auc", i18n.T(s.Lang, "Macro AUC"), s.Many.Macro("auc")
	}
	return "auc", "AUC", s.Focus.Summary().AUC
}

// Certainty says how far the recall could be off.
func (s *Scene) Certainty() i18n.Message {
	interval := s.Point.Interval(Metric("recall"))
	if interval == nil {
		return WhyNoIntervals
	}
	return recallRange.With("recall", s.Point.Recall(), "low", interval[0], "high", interval[1])
}

// Caveats lists what a picture of the scene must say, so as not to mislead away from its page.
func (s *Scene) Caveats() (caveats []i18n.Message) {
	if filter := Filter(s.Data); !filter.IsZero() {
		caveats = append(caveats, filter)
	}
	if s.Shortfall() != nil {
		caveats = append(caveats, outOfReach.With("answers", s.IsMultiClass(), "target", s.View.Goal.Target))
	}
	return caveats
}

// Lead says what the threshold does, and how it was chosen.
func (s *Scene) Lead() string {
	if s.IsMultiClass() {
		return i18n.Sentences(s.Accuracy(), s.Goal()).In(s.Lang)
	}
	return i18n.JoinSentences(s.Lang, s.Sentence(), s.Money(s.Point).In(s.Lang), s.Goal().In(s.Lang))
}

// Findings says in a sentence or two each what a report found, the verdict first.
func (s *Scene) Findings(r *Report) (findings []string) {
	add := func(m i18n.Message) { findings = append(findings, m.In(s.Lang)) }
	if len(r.Requirements) > 0 {
		add(r.Requirements.Finding())
	}
	if s.Many != nil {
		for _, finding := range s.manyFindings() {
			add(finding)
		}
	} else {
		add(s.Leader(r.Comparisons))
		if findings = append(findings, s.Lead()); s.tuning != nil {
			add(r.Of(s.Focus).TunedOn.HeldUp(s.Point))
		}
	}
	if then := r.Baseline.Of(s.Focus.Name); then != nil {
		add(then.Finding())
	}
	if w := r.WeakSpots; w != nil {
		if add(w.Finding()); len(w.Spots) > 0 {
			findings[len(findings)-1] = i18n.JoinSentences(s.Lang, findings[len(findings)-1], w.Spots[0].Finding)
		}
	}
	for _, slice := range r.Slices {
		add(slice.Finding(s.Rate()))
	}
	return findings
}
