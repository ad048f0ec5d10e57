package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Slice is a model's groups by one column, at its threshold.
type Slice struct {
	Column string       `json:"column"`
	Groups []SliceGroup `json:"groups"`
	// Gaps has the key of each rate. It is nil unless two groups are large enough.
	Gaps map[string]*Gap `json:"gaps"`

	Slicing table.Slicing `json:"-"`
	Overall Point         `json:"-"`
}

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
	ranked, err := keep(ctx, s, fmt.Sprintf("slice %q %q", m.Name, slicing), s.Data.Table.Rows, 16+2*s.rankedBytes(), func() (*sliced, error) { return s.rankSlice(ctx, m, slicing) })
	if err != nil {
		return nil, err
	}
	slice := &Slice{Column: slicing.Column, Gaps: map[string]*Gap{}, Slicing: ranked.slicing, Overall: s.pointOf(m.Ranking, threshold)}
	for i, g := range ranked.groups[direction(m.LowerIsPositive())] {
		if g.Size == [2]int{} { // only other models have its rows
			continue
		}
		group := SliceGroup{s.groupReport(g, threshold), s.narrowed(ranked.bins[i]), []string{}, ranked.bins[i].Start}
		for _, r := range Rates {
			if r.TooSmall(group.GroupReport) {
				group.TooSmall = append(group.TooSmall, r.Key)
			}
		}
		slice.Groups = append(slice.Groups, group)
	}
	for _, r := range Rates {
		slice.Gaps[r.Key] = slice.gap(r)
	}
	return slice, nil
}

func (s *Scene) rankSlice(ctx context.Context, m *Model, slicing table.Slicing) (*sliced, error) {
	const groupBytes = 1024
	bins, err := s.Data.Table.Bin(ctx, slicing, s.Data.Used(), s.Data.Chosen.Dates)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(bins.All))
	for i, bin := range bins.All {
		names[i] = bin.Name
	}
	groups, err := rankGroups(m.Cases, m.Cases.BinsOf(bins), names)
	return &sliced{bins.Slicing, bins.All, groups, int64(m.Cases.Rows())*s.rankedBytes() + int64(len(names))*groupBytes}, err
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

func (s *Slice) gap(r Rate) *Gap {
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
	runsFrom = message.Define("slice.finding", "By {{.column}}, {{.rate}} runs from {{percent .low}} ({{.lowest}}) to {{percent .high}} ({{.highest}}), and is {{percent .overall}} overall.")
	noGap    = message.Define("slice.too_small", "By {{.column}}, there are not two groups of {{.few}} or more {{.cases}}, so {{.rate}} cannot be compared.")
)

// Finding says how far a rate differs between the groups.
func (s *Slice) Finding(r Rate) message.Message {
	gap := s.Gaps[r.Key]
	if gap == nil {
		return noGap.With("column", s.Column, "few", FewCases, "cases", r.Of, "rate", r.Noun)
	}
	return runsFrom.With("column", s.Column, "rate", r.Noun, "low", gap.Low, "lowest", gap.Lowest, "high", gap.High, "highest", gap.Highest, "overall", r.Value(s.Overall.Counts))
}
