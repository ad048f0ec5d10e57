package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
)

// IsMuchUnlabelled reports whether enough cases lack a label for that to be worth a word.
func IsMuchUnlabelled(r *analysis.Results) bool {
	const oneIn = 20
	m := r.Focus
	return m.Population != nil && m.Rows() > 0 && (m.Selection != nil || m.Unknowable > 0 || oneIn*m.Unlabelled >= m.Population.Rows)
}

var (
	selected = i18n.Phrase("Who got a label depends on {{quote .score}}: the share with one runs from {{percent .least}} " +
		"to {{percent .most}}.")
	standsIn    = i18n.Phrase("So each labelled case stands for those of like score. That is right if nothing else decided who got one.")
	uncorrected = i18n.Phrase("With many classes or labels that is not corrected, so these numbers hold only for the labelled cases. " +
		"Give each one’s chance of a label, or judge one class against the rest.")
	noLabelsThere = i18n.Phrase("Nothing tells the truth of {{count .n}} cases, with scores from {{.lowest}} to {{.highest}}: " +
		"too few there have a label, or only positives do.")
)

// partialNotes says how the cases came by their labels, where that matters.
func partialNotes(r *analysis.Results) (notes []problem.Note) {
	for _, m := range r.Models {
		if r.Data.Paired && m != r.Focus {
			continue
		}
		switch s := m.Selection; {
		case m.Unknowable > 0 && m.Rows() > 0:
			span := m.Unknown()
			message := noLabelsThere.With("n", m.Unknowable, "lowest", number.Short(span.Lowest, 3), "highest", number.Short(span.Highest, 3))
			notes = append(notes, note(warning.UnlabelledRange, message)...)
		case s != nil && s.Score != "":
			consequence := standsIn
			if !s.IsCorrected {
				consequence = uncorrected
			}
			says := selected.With("score", s.Score, "least", s.Least, "most", s.Most)
			notes = append(notes, note(warning.SelectiveLabels, i18n.Sentences(says, consequence.With()))...)
		}
	}
	return notes[:min(len(notes), mostRanked)]
}

var (
	correctedTo = i18n.Phrase("Corrected for who got a label, {{.rate}} is {{percent .value}}" +
		"{{if .level}} ({{.level}} interval {{percent .low}} to {{percent .high}}){{end}}. The labelled cases alone would say " +
		"{{percent .naive}}.")
	noFairSample = i18n.Phrase("The {{count .n}} cases with a label are no fair sample of all {{count .all}}, so these " +
		"numbers may not hold for the rest.")
)

func selectionFinding(r *analysis.Results) *Finding {
	m := r.Focus
	switch s := m.Selection; {
	case s == nil || s.Least == s.Most || r.Data.IsBlind():
		return nil
	case !s.IsCorrected:
		return doubt("selective_labels", noFairSample.With("n", m.Rows(), "all", m.Rows()+m.Unlabelled), inTab("certainty"))
	}
	rate, naive := r.Rates[0], analysis.PointAt(m.Uncorrected, m.Point.Threshold, &r.View)
	corrected := rate.Estimate(m.Point)
	says := correctedTo.With(withEnds(r, corrected, "rate", rate.Noun, "value", corrected.Value, "naive", rate.Value(naive))...)
	f := doubt("selective_labels", says, inTab("certainty"))
	f.Evidence = "intervals"
	return f
}

var trueShare = i18n.Phrase("About {{percent .value}} of all {{count .all}} cases are positive" +
	"{{if .level}} ({{.level}} interval {{percent .low}} to {{percent .high}}){{end}}, and {{percent .flagged}} are flagged.")

// TrueShare is zero unless some cases lack a label, and the others can stand for them.
func TrueShare(r *analysis.Results) i18n.Message {
	p := r.Focus.Population
	if p == nil || !p.PositiveShare.Value.Defined() {
		return i18n.Message{}
	}
	return trueShare.With(withEnds(r, p.PositiveShare, "value", p.PositiveShare.Value, "all", p.Rows, "flagged",
		r.Point.All.FlaggedShare())...)
}

func shareFinding(r *analysis.Results) *Finding {
	if says := TrueShare(r); IsMuchUnlabelled(r) && !says.IsZero() {
		return &Finding{Kind: "positive_share", Says: says, Shown: inTab("certainty"), Evidence: "population"}
	}
	return nil
}

// PopulationSection is for results that are [IsMuchUnlabelled].
func PopulationSection(l i18n.Reader, r *analysis.Results) Section {
	p := r.Focus.Population
	t := newTable(i18n.T(l, "Cases"), withInterval(l, i18n.T(l, "Value"), r.Point))
	t.add(text(i18n.T(l, "With a score")), count(p.Rows))
	t.add(text(i18n.T(l, "With a known truth")), count(p.Labelled))
	if !flagsAreAnswers(r) {
		t.add(text(i18n.T(l, "Flagged")), count(p.Flagged))
	}
	if p.PositiveShare.Value.Defined() {
		t.add(text(i18n.T(l, "Share that is positive")), estimate(l, p.PositiveShare))
	}
	return Section{Title: i18n.T(l, "All the cases"), Table: t}
}

var fromBoth = i18n.Phrase("From the scores of all its cases and the labels of some, with {{.level}} intervals. A biased " +
	"model does not bias it.")

// ShareSection has each group's true share of positives. It has no rows unless some cases lack a label, and some group has a share.
func ShareSection(l i18n.Reader, r *analysis.Results, s *analysis.Slice) Section {
	hasShare := func(g analysis.Group) bool { return g.Population != nil && g.Population.PositiveShare.Value.Defined() }
	if !IsMuchUnlabelled(r) || !slices.ContainsFunc(s.Groups, hasShare) {
		return Section{}
	}
	t := newTable(s.Asked.Column, i18n.T(l, "Positive"), i18n.T(l, "Less that of {{.group}}", "group", s.Groups[0].Name))
	for _, g := range s.Groups {
		p, gap := g.Population, Cell{}
		if p.AgainstFirst != nil {
			gap = estimate(l, *p.AgainstFirst)
		}
		name := Cell{Text: g.Name.In(l), Note: i18n.T(l, "{{count .n}} labelled", "n", p.Labelled)}
		t.add(name, estimate(l, p.PositiveShare), gap)
	}
	title := i18n.T(l, "The true share of positives, by {{.column}}", "column", s.Asked.Column)
	return Section{Title: title, Says: []i18n.Message{fromBoth.With("level", r.Point.Level())}, Table: t}
}

var (
	byChances = i18n.Phrase("Each labelled case is weighted by 1 over its {{quote .column}}.")
	eventBy   = i18n.Phrase("The truth is an event by {{exact .horizon}} in {{quote .column}}.")
)

// partialCaveat says in a few words how the truth was got. It is zero if that is plain.
func partialCaveat(r *analysis.Results) i18n.Message {
	var labels i18n.Phrase
	switch s := r.Focus.Selection; {
	case r.Data.Chosen.Unlabelled == param.SkipUnlabelled:
		labels = "Only the cases with a label are judged."
	case r.Data.Rows() == 0:
		labels = "No case has a label."
	case r.Data.IsBlind():
		labels = "Part of the range of scores has no labels."
	case s != nil && s.IsCorrected:
		labels = "Corrected for who got a label."
	case s != nil:
		labels = "The labelled cases are no fair sample."
	default:
		return horizon(r.Data)
	}
	return i18n.Sentences(labels.With(), horizon(r.Data))
}

func horizon(d *analysis.Description) i18n.Message {
	if d.Time == "" {
		return i18n.Message{}
	}
	return eventBy.With("horizon", d.Chosen.Horizon, "column", d.Time)
}

var (
	byStrata = i18n.Phrase("Since getting a label depended on {{quote .score}}, the cases were put in strata by that score, " +
		"and each labelled case was weighted by 1 over the share of its stratum that had a label. " +
		"This assumes that nothing else decided who got one.{{if .known}} Variances are those of two-phase sampling.{{end}}")
	byFollowUp = i18n.Phrase("A case was positive if its event came by {{exact .horizon}} in {{quote .column}}, and negative " +
		"if it was followed beyond then.{{if .lost}} To allow for the {{count .lost}} that were lost earlier, the others were " +
		"weighted by 1 over their Kaplan–Meier chance of being still followed {{.source}}. " +
		"This assumes that being lost is unrelated to risk.{{end}}")
)

// PartialMethod says how unknown truth was allowed for, given how to cite Uno and others. It may be zero.
func PartialMethod(r *analysis.Results, citeUno func() string) i18n.Message {
	var labels, followUp i18n.Message
	if s, d := r.Focus.Selection, r.Data; d.LabelChance != "" {
		labels = byChances.With("column", d.LabelChance)
	} else if s != nil && s.IsCorrected {
		labels = byStrata.With("score", s.Score, "known", r.Focus.HasStrata)
	}
	if d, source := r.Data, ""; d.Time != "" {
		if d.Lost > 0 {
			source = citeUno()
		}
		followUp = byFollowUp.With("horizon", d.Chosen.Horizon, "column", d.Time, "lost", d.Lost, "source", source)
	}
	return i18n.Sentences(labels, followUp)
}
