package report

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// pooledSlice is every label's decisions, added up within each bin.
type pooledSlice struct {
	slicing table.Slicing
	bins    []table.Bin
	counts  []metrics.Counts
}

func (p *pooledSlice) Bytes() int64 { return 512 * int64(len(p.bins)) }

// sliceLabels makes a pass for each set of thresholds, since none of those is dragged.
func (s *Scene) sliceLabels(ctx context.Context, slicing table.Slicing) (*Slice, error) {
	key := fmt.Sprintf("labels %q %v %x", slicing, s.View.Ties, sha256.Sum256(fmt.Appendln(nil, s.Thresholds())))
	pooled, err := keep(ctx, s, key, s.Scores(), 4, func() (*pooledSlice, error) {
		bins, err := s.Data.Bin(ctx, slicing, s.Data.Used())
		if err != nil {
			return nil, err
		}
		counts := make([]metrics.Counts, len(bins.All))
		for i, m := range s.Models {
			for row, class := range m.Cases.Classes {
				if class <= dataset.Positive {
					counts[bins.Of[row]].Add(class == dataset.Positive, m.Flags(m.Cases.Scores[row], s.Many.Classes[i].Threshold, s.View.Ties))
				}
			}
		}
		return &pooledSlice{bins.Slicing, bins.All, counts}, nil
	})
	if err != nil {
		return nil, err
	}
	slice := s.newSlice(slicing, pooled.slicing, Point{Counts: multiclass.Pool(pooled.counts), pooled: true})
	for i, c := range pooled.counts {
		slice.add(s, GroupReport{Name: pooled.bins[i].Name, Point: Point{Counts: c, pooled: true}}, pooled.bins[i])
	}
	return slice, nil
}

// Cases returns how many rows a group has.
func (s *Slice) Cases(g SliceGroup) float64 { return g.Point.Total() / float64(max(s.labels, 1)) }

// MarshalJSON gives a group of many classes or labels only its size and its rates.
func (s *Slice) MarshalJSON() ([]byte, error) {
	var groups any = s.Groups
	if s.OfMany {
		var each []object
		for _, g := range s.Groups {
			one := object{"name", g.Name, "cases", s.Cases(g)}
			for _, r := range s.Rates {
				one = append(one, r.Key, r.Value(g.Point.Counts))
			}
			each = append(each, append(one, "where", g.Where, "too_small", g.TooSmall))
		}
		groups = each
	}
	return object{"column", s.Column, "groups", groups, "gaps", s.Gaps()}.MarshalJSON()
}
