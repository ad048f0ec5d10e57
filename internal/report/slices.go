package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Slice is a model's groups by one column, at its threshold.
type Slice struct {
	Column  string
	Groups  []SliceGroup
	Rates   []Rate
	Slicing table.Slicing
	Overall Point
	// OfMany means that it is of many classes, or pools many labels.
	OfMany bool

	labels int
}

// FairRates are those that show whether a threshold treats groups alike.
func (s *Slice) FairRates() []Rate { return s.Rates[:min(3, len(s.Rates))] }

// SliceGroup is a group, with the filter that selects exactly its rows.
type SliceGroup struct {
	GroupReport
	Where []string `json:"where"`
	// TooSmall lists the rates that rest on too few cases.
	TooSmall []string `json:"too_small"`
	// Start is a period's first moment, and otherwise NaN.
	Start float64 `json:"-"`
}

// Gap is the largest difference in a rate between two groups.
type Gap struct {
	Size    metrics.Value `json:"size"`
	Lowest  string        `json:"lowest"`
	Highest string        `json:"highest"`

	Low, High metrics.Value `json:"-"`
}

// sliced is a model ranked within each bin.
type sliced struct {
	slicing table.Slicing
	bins    []table.Bin
	groups  [2][]Group // as given, and reversed
	bytes   int64
}

func (s *sliced) Bytes() int64 { return s.bytes }

// Slices gives each slice that the view asks for.
func (s *Scene) Slices(ctx context.Context, m *Model, threshold float64) (all []*Slice, err error) {
	for _, text := range s.View.Slices {
		slice, err := s.Slice(ctx, m, threshold, text)
		if err != nil {
			return nil, err
		}
		all = append(all, slice)
	}
	return all, nil
}

// Slice ranks each group once. Another threshold then costs two binary searches a group.
func (s *Scene) Slice(ctx context.Context, m *Model, threshold float64, text string) (*Slice, error) {
	slicing, err := s.Data.Table.ParseSlicing(text)
	if err != nil {
		return nil, err
	}
	if s.IsMultiLabel() {
		return s.sliceLabels(ctx, slicing)
	}
	ranked, err := keep(ctx, s, fmt.Sprintf("slice %q %q", m.Name, slicing), s.Data.Table.Rows, 16+2*s.rankedBytes(), func() (*sliced, error) { return s.rankSlice(ctx, m, slicing) })
	if err != nil {
		return nil, err
	}
	slice := s.newSlice(slicing, ranked.slicing, s.pointOf(m.Ranking, threshold))
	for i, g := range ranked.groups[direction(m.LowerIsPositive())] {
		if g.Size != [2]int{} { // or only other models have its rows
			slice.add(s, s.groupReport(g, threshold), ranked.bins[i])
		}
	}
	return slice, nil
}

func (s *Scene) newSlice(asked, made table.Slicing, overall Point) *Slice {
	slice := &Slice{Column: asked.Column, Rates: s.Rates(), Slicing: made, Overall: overall, OfMany: s.Many != nil}
	if s.IsMultiLabel() {
		slice.labels = len(s.Models)
	}
	return slice
}

func (s *Slice) add(scene *Scene, g GroupReport, bin table.Bin) {
	g.Name = cmp.Or(bin.Label.In(scene.Lang), g.Name)
	group := SliceGroup{g, scene.narrowed(bin), []string{}, bin.Start}
	for _, r := range s.Rates {
		if r.TooSmall(g) {
			group.TooSmall = append(group.TooSmall, r.Key)
		}
	}
	s.Groups = append(s.Groups, group)
}

// Gaps has the key of each rate.
func (s *Slice) Gaps() map[string]*Gap {
	gaps := map[string]*Gap{}
	for _, r := range s.Rates {
		gaps[r.Key] = s.Gap(r)
	}
	return gaps
}

func (s *Scene) rankSlice(ctx context.Context, m *Model, slicing table.Slicing) (*sliced, error) {
	const groupBytes = 1024
	bins, err := s.Data.Bin(ctx, slicing, s.Data.Used())
	if err != nil {
		return nil, err
	}
	names := make([]string, len(bins.All))
	for i, bin := range bins.All {
		names[i] = bin.Name
	}
	groups, err := rankGroups(m.Cases, m.Cases.BinsOf(bins), names)
	return &sliced{bins.Slicing, bins.All, groups, int64(m.Cases.Entries())*s.rankedBytes() + int64(len(names))*groupBytes}, err
}

// narrowed adds some bins to the view's filter. It gives nil for one that no filter selects.
func (s *Scene) narrowed(bins ...table.Bin) []string {
	where := slices.Clone(s.View.Where)
	for _, bin := range bins {
		if bin.Where == nil {
			return nil
		}
		for _, c := range bin.Where {
			if text := c.String(); !slices.Contains(where, text) {
				where = append(where, text)
			}
		}
	}
	return where
}

// Gap is nil unless two groups are large enough.
func (s *Slice) Gap(r Rate) *Gap {
	gap, compared := &Gap{}, 0
	for _, g := range s.Groups {
		if r.TooSmall(g.GroupReport) {
			continue
		}
		value := r.Value(g.Point.Counts)
		if compared++; compared == 1 || value < gap.Low {
			gap.Low, gap.Lowest = value, g.Name
		}
		if compared == 1 || value >= gap.High {
			gap.High, gap.Highest = value, g.Name
		}
	}
	if gap.Size = gap.High - gap.Low; compared < 2 {
		return nil
	}
	return gap
}

var (
	runsFrom = i18n.Phrase("By {{.column}}, {{.rate}} runs from {{percent .low}} ({{.lowest}}) to {{percent .high}} ({{.highest}}), and is {{percent .overall}} overall.")
	noGap    = i18n.Phrase("By {{.column}}, there are not two groups of {{.few}} or more {{.cases}}, so {{.rate}} cannot be compared.")
)

// Finding says how far a rate differs between the groups.
func (s *Slice) Finding(r Rate) i18n.Message {
	gap := s.Gap(r)
	if gap == nil {
		return noGap.With("column", s.Column, "few", FewCases, "cases", r.Of, "rate", r.Noun)
	}
	return runsFrom.With("column", s.Column, "rate", r.Noun, "low", gap.Low, "lowest", gap.Lowest, "high", gap.High, "highest", gap.Highest, "overall", r.Value(s.Overall.Counts))
}
