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
var WhyMarked = i18n.Phrase("† Fewer than {{.few}} cases: too small to say, and left out of the gaps.").With("few", analysis.FewCases)

var (
	runsFrom = i18n.Phrase("By {{.column}}, {{.rate}} runs from {{percent .low}} ({{.lowest}}) to {{percent .high}} ({{.highest}}), " +
		"and is {{percent .overall}} overall.")
	noGap       = i18n.Phrase("By {{.column}}, there are not two groups of {{.few}} or more {{.cases}}, so {{.rate}} cannot be compared.")
	largestGaps = i18n.Phrase("The largest gap between groups is {{all .gaps}}.")
	gapIn       = i18n.Phrase("{{rate .size}} in {{.rate}} ({{.highest}} over {{.lowest}})")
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
	return runsFrom.With(
		"column", s.Asked.Column, "rate", rate.Noun, "overall", rate.Value(s.Overall),
		"low", gap.Low, "lowest", gap.Lowest.Name,
		"high", gap.High, "highest", gap.Highest.Name,
	)
}

func gapsFinding(r *analysis.Results, s *analysis.Slice) i18n.Message {
	var gaps []i18n.Message
	rates := fairnessRates(r)
	for _, rate := range rates {
		if gap := analysis.LargestGap(s.Groups, rate); gap != nil {
			gaps = append(gaps, gapIn.With("size", gap.High-gap.Low, "rate", rate.Noun, "highest", gap.Highest.Name, "lowest", gap.Lowest.Name))
		}
	}
	if gaps == nil {
		return SliceFinding(s, rates[len(rates)-1])
	}
	return largestGaps.With("gaps", gaps)
}

// GapTable has the largest gap in each rate that shows whether groups are treated alike.
func GapTable(l i18n.Reader, r *analysis.Results, s *analysis.Slice) Table {
	t := newTable(i18n.T(l, "Largest gap in"), i18n.T(l, "Points"), i18n.T(l, "Highest"), i18n.T(l, "Lowest"))
	for _, rate := range fairnessRates(r) {
		name := text(rate.Name.In(l))
		if gap := analysis.LargestGap(s.Groups, rate); gap != nil {
			t.add(name, text(number.Points(gap.High-gap.Low)), text(gap.Highest.Name.In(l)), text(gap.Lowest.Name.In(l)))
		} else {
			t.add(name, text(i18n.T(l, "The groups are too small to say")))
		}
	}
	return t
}

// GroupSection has a row for each group of a column, and says so if any is too small.
func GroupSection(l i18n.Reader, r *analysis.Results, column string, groups []analysis.Group) Section {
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

// groupSections has each model's groups, and then the judged models' slices.
func groupSections(l i18n.Reader, r *analysis.Results) (sections []Section) {
	titled := func(s Section, m *analysis.Model, column string) Section {
		if !flagsAreAnswers(r) {
			s.Title = i18n.T(l, "{{.model}} by {{.column}}", "model", m.Name, "column", column)
		}
		return s
	}
	for _, m := range r.Models {
		if len(m.Groups) > 0 {
			sections = append(sections, titled(GroupSection(l, r, r.Data.Group, m.Groups), m, r.Data.Group))
		}
	}
	for _, slice := range r.Slices {
		s := GroupSection(l, r, slice.Asked.Column, slice.Groups)
		s.Says = slices.Insert(s.Says, 0, gapsFinding(r, slice))
		s.Plot = slice
		if r.HasOneThreshold() {
			s = titled(s, r.Focus, slice.Asked.Column)
		}
		sections = append(sections, s)
		if shares := ShareSection(l, r, slice); len(shares.Table.Rows) > 0 {
			sections = append(sections, shares)
		}
	}
	return sections
}
