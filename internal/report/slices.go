package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
)

// TooSmallMark goes with a rate that rests on too few cases.
const TooSmallMark = "†"

// WhyMarked explains [TooSmallMark].
var WhyMarked = i18n.Phrase("† Fewer than {{.few}} cases, allowing for any weights or clusters: too small to say, and "+
	"left out of the gaps.").With("few", analysis.FewCases)

var (
	runsFrom = i18n.Phrase("By {{.column}}, {{.rate}} runs from {{percent .low}} ({{.lowest}}) to {{percent .high}} ({{.highest}}), " +
		"and is {{percent .overall}} overall.")
	noGap       = i18n.Phrase("By {{.column}}, there are not two groups of {{.few}} or more {{.cases}}, so {{.rate}} cannot be compared.")
	largestGaps = i18n.Phrase("The largest gap between groups is {{all .gaps}}.")
	gapIn       = i18n.Phrase("{{rate .size}} in {{.rate}} ({{.highest}} over {{.lowest}}{{if .tested}}; p {{pvalue .p}}{{end}})")
)

// fairnessRates are those that show whether a threshold treats groups alike. Precision differs with the share of positives alone.
func fairnessRates(r *analysis.Results) []analysis.Rate {
	return slices.DeleteFunc(slices.Clone(r.Rates), func(rate analysis.Rate) bool { return rate.Key == "precision" })
}

// SliceFinding says how far a rate differs between a slice's groups.
func SliceFinding(s *analysis.Slice, rate analysis.Rate) i18n.Message {
	gap := analysis.LargestGap(s.Groups, rate)
	if gap == nil {
		return noGap.With("column", s.Asked.Column, "few", analysis.FewCases, "cases", rate.Of, "rate", rate.Noun)
	}
	return i18n.Sentences(runsFrom.With(
		"column", s.Asked.Column, "rate", rate.Noun, "overall", rate.Value(s.Overall),
		"low", gap.Low, "lowest", gap.Lowest.Name,
		"high", gap.High, "highest", gap.Highest.Name,
	), beyondChance(gap.P))
}

func gapsFinding(r *analysis.Results, s *analysis.Slice) i18n.Message {
	var gaps []i18n.Message
	rates := fairnessRates(r)
	for _, rate := range rates {
		if gap := analysis.LargestGap(s.Groups, rate); gap != nil {
			gaps = append(gaps, gapIn.With(
				"size", gap.High-gap.Low, "rate", rate.Noun, "highest", gap.Highest.Name, "lowest", gap.Lowest.Name,
				"tested", gap.P.Defined(), "p", gap.P,
			))
		}
	}
	if gaps == nil {
		return SliceFinding(s, rates[len(rates)-1])
	}
	return largestGaps.With("gaps", gaps)
}

func gapP(l i18n.Reader, gap *analysis.Gap) Cell {
	if !gap.P.Defined() {
		return Cell{}
	}
	return text(i18n.PValue(l, gap.P))
}

// GapTable has the largest gap in each rate that shows whether groups are treated alike.
func GapTable(l i18n.Reader, r *analysis.Results, s *analysis.Slice) Table {
	t := newTable(i18n.T(l, "Largest gap in"), i18n.T(l, "Points"), i18n.T(l, "Highest"), i18n.T(l, "Lowest"), "p")
	for _, rate := range fairnessRates(r) {
		name := text(rate.Name.In(l))
		if gap := analysis.LargestGap(s.Groups, rate); gap != nil {
			t.add(name, text(number.Points(gap.High-gap.Low)), text(gap.Highest.Name.In(l)), text(gap.Lowest.Name.In(l)), gapP(l, gap))
		} else {
			t.add(name, text(i18n.T(l, "The groups are too small to say")))
		}
	}
	return t
}

// GroupSection has a row for each group of a column, and says so if any is too small.
func GroupSection(l i18n.Reader, r *analysis.Results, slice *analysis.Slice) Section {
	column, groups := slice.Asked.Column, slice.Groups
	s := Section{Title: i18n.T(l, "By {{.column}}", "column", column), Table: newTable(column)}
	for _, g := range groups {
		s.Table.add(text(g.Name.In(l)))
	}
	wordingOf(r.Data).groupColumns(l, &s.Table, groups)
	for _, one := range r.Rates {
		s.Table.addColumn(Column{Name: one.Name.In(l)}, func(i int) Cell {
			cell := rate(l, one.Value(groups[i].Point))
			if one.TooSmall(groups[i]) {
				cell.Text = TooSmallMark + cell.Text
				s.Says = []i18n.Message{WhyMarked}
			}
			return cell
		})
	}
	return s
}

func addCasesColumn(l i18n.Reader, t *Table, groups []analysis.Group) {
	t.addColumn(Column{Name: i18n.T(l, "Cases")}, func(i int) Cell { return count(groups[i].Cases) })
}

var flagsLess = i18n.Phrase("{{.lowest}} is flagged {{rate .ratio}} times as often as {{.highest}}" +
	"{{if .level}} ({{.level}} interval {{rate .low}} to {{rate .high}}){{end}}, the lowest ratio.")

// RatioFinding names the group that is flagged least. It is zero if there are no ratios.
func RatioFinding(r *analysis.Results, s *analysis.Slice) i18n.Message {
	gap := s.RatioGap()
	if gap == nil {
		return i18n.Message{}
	}
	ratio := gap.Lowest.FlaggedRatio
	says := flagsLess.With(withEnds(r, ratio, "lowest", gap.Lowest.Name, "highest", gap.Highest.Name, "ratio", ratio.Value)...)
	return i18n.Sentences(says, beyondChance(gap.P))
}

// RatioSection has each group's share flagged, and its ratio to the highest. It has no rows if there are no ratios.
func RatioSection(l i18n.Reader, r *analysis.Results, s *analysis.Slice) Section {
	if s.RatioGap() == nil {
		return Section{}
	}
	t := newTable(s.Asked.Column, withInterval(l, i18n.T(l, "Share flagged"), r.Point), i18n.T(l, "Ratio to the highest"))
	for _, g := range s.Groups {
		share := estimate(l, analysis.FlaggedRate.Estimate(g.Point))
		if analysis.FlaggedRate.TooSmall(g) {
			share.Text = TooSmallMark + share.Text
		}
		t.add(text(g.Name.In(l)), share, estimate(l, g.FlaggedRatio))
	}
	title := i18n.T(l, "Who is flagged, by {{.column}}", "column", s.Asked.Column)
	return Section{Title: title, Says: []i18n.Message{RatioFinding(r, s)}, Table: t}
}

// groupSections has the judged models' slices, and then each rival's groups.
func groupSections(l i18n.Reader, r *analysis.Results) (sections []Section) {
	titled := func(m *analysis.Model, slice *analysis.Slice) Section {
		s := GroupSection(l, r, slice)
		if r.HasOneThreshold() && !flagsAreAnswers(r) {
			s.Title = i18n.T(l, "{{.model}} by {{.column}}", "model", m.Name, "column", slice.Asked.Column)
		}
		return s
	}
	for _, slice := range r.Slices {
		s := titled(r.Focus, slice)
		s.Says, s.Plot = slices.Insert(s.Says, 0, gapsFinding(r, slice)), slice
		sections = append(sections, s, RatioSection(l, r, slice), ShareSection(l, r, slice))
	}
	for _, m := range r.Models {
		for _, slice := range m.Slices {
			if slice.Asked.ByValue {
				sections = append(sections, titled(m, slice))
			}
		}
	}
	return slices.DeleteFunc(sections, func(s Section) bool { return len(s.Table.Rows) == 0 })
}
