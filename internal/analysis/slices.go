package analysis

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Slice is the judged models' decisions within each group of one column.
type Slice struct {
	// Asked is what the view says. Made adds the period or the edges that were chosen for it.
	Asked, Made table.Slicing
	Groups      []Group
	Overall     Point
	// Problem, unless nil, says why there are no groups.
	Problem *problem.Error
}

// Group is some of the rows, at the threshold of the whole.
type Group struct {
	Name GroupName
	// Size counts the rows of each class, whatever their weights.
	Size [2]int
	// Cases is how many there are, or their weight. Point counts each once for every judged model.
	Cases float64
	Point Point
	// AUC is undefined if several models are pooled.
	AUC IntervalEstimate
	// Where is the filter that selects exactly its rows. It is nil if none does.
	Where []string
	// Start is a period's first moment, and otherwise NaN.
	Start float64
}

// GroupName is a value from the data, or words that can be translated.
type GroupName struct {
	value string
	words i18n.Message
}

// In returns the name for a reader.
func (n GroupName) In(r i18n.Reader) string { return cmp.Or(n.words.In(r), n.value) }

// Binned is some models ranked within each bin of a column. Any threshold then costs two binary searches a bin.
type Binned struct {
	slicing table.Slicing
	bins    []table.Bin
	// parts has, for each model, its part of each bin.
	parts [][]rankedPart
	bytes int64
}

type rankedPart struct {
	*metrics.Ranking
	size    [2]int
	summary metrics.Summary
}

// Bytes estimates the memory that it holds.
func (b *Binned) Bytes() int64 { return b.bytes }

// Parts counts the bins of all its models.
func (b *Binned) Parts() int { return len(b.parts) * len(b.bins) }

// RankSlice divides the rows by a column, and ranks each model within each part.
func RankSlice(ctx context.Context, d *dataset.Dataset, models []Ranking, slicing table.Slicing) (*Binned, error) {
	bins, err := d.Bin(ctx, slicing, d.Used())
	if err != nil {
		return nil, err
	}
	b := &Binned{slicing: bins.Slicing, bins: bins.All}
	for _, m := range models {
		if err := cmp.Or(rankWithin(b, m, m.Sample.BinsOf(bins)), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// RankGroups ranks a model within each of the dataset's own groups.
func RankGroups(d *dataset.Dataset, m Ranking) (*Binned, error) {
	b := &Binned{}
	for _, name := range d.GroupNames {
		b.bins = append(b.bins, table.Bin{Name: name, Start: math.NaN()})
	}
	return b, rankWithin(b, m, m.Sample.Groups)
}

// rankWithin adds a model, given the bin of each of its rows.
func rankWithin[Bin uint8 | uint16](b *Binned, m Ranking, binOf []Bin) error {
	const partBytes = 1024
	sample, n := m.Sample, len(b.bins)
	scores := dataset.ByGroup(sample, sample.Scores, binOf, n)
	weights := dataset.ByGroup(sample, sample.Weights, binOf, n)
	amounts := dataset.ByGroup(sample, sample.Amounts, binOf, n)

	clusters := dataset.ByGroup(sample, sample.Clusters, binOf, n)
	parts := make([]rankedPart, n)
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for bin := range parts {
		all.Go(func() error {
			ranking, err := part{scores[bin], weights[bin], amounts[bin], clusters[bin]}.rank(sample.Counted)
			if err != nil {
				return err
			}
			ranking.Prepare()
			ranking = inDirection(ranking, m.LowerIsPositive())
			size := [2]int{len(scores[bin][Negative]), len(scores[bin][Positive])}
			if sample.Counted {
				positives, negatives := ranking.Totals()
				size = [2]int{int(negatives), int(positives)}
			}
			parts[bin] = rankedPart{ranking, size, ranking.Summary()}
			return nil
		})
	}
	b.parts = append(b.parts, parts)
	b.bytes += m.Bytes() + int64(n)*partBytes
	return all.Wait()
}

// NewSlice puts each part at its model's threshold. The models are those that were binned, in the same order.
func NewSlice(b *Binned, asked table.Slicing, models []*Model, v *param.View) *Slice {
	groups := slices.DeleteFunc(b.groupsAt(models, v), func(g Group) bool {
		return g.Size == [2]int{} // only a rival has rows there
	})
	return &Slice{Asked: asked, Made: b.slicing, Groups: groups, Overall: poolOver(models, ownPoint)}
}

func (b *Binned) groupsAt(models []*Model, v *param.View) []Group {
	groups := make([]Group, len(b.bins))
	points := make([]Point, len(models))
	for i, bin := range b.bins {
		g := Group{Name: GroupName{bin.Name, bin.Label}, Where: narrowed(v.Where, bin), Start: bin.Start}
		if bin.Name == table.BlankName {
			g.Name.words = table.ValueName("")
		}
		for j, m := range models {
			own := b.parts[j][i]
			points[j] = PointAt(own, m.Point.Threshold, v)
			g.Size[Negative] += own.size[Negative]
			g.Size[Positive] += own.size[Positive]
		}
		g.Point = pool(points)
		for _, p := range points { // a label may be unknown in some rows
			g.Cases = max(g.Cases, p.Total())
		}
		g.AUC = IntervalEstimate{Value: metrics.Undefined()}
		if len(models) == 1 {
			g.AUC = AUCOf(b.parts[0][i].summary.AUCEstimate, v)
		}
		groups[i] = g
	}
	return groups
}

// narrowed adds some bins to a filter. It gives nil if no filter selects one of them.
func narrowed(where []string, bins ...table.Bin) []string {
	where = slices.Clone(where)
	for _, bin := range bins {
		if bin.Where == nil {
			return nil
		}
		for _, condition := range bin.Where {
			if text := condition.String(); !slices.Contains(where, text) {
				where = append(where, text)
			}
		}
	}
	return where
}

// Gap is the largest difference in a rate between two groups.
type Gap struct {
	Lowest, Highest Group
	Low, High       metrics.Value
}

// LargestGap is nil unless two groups are large enough to tell their rates.
func LargestGap(groups []Group, rate Rate) *Gap {
	gap := &Gap{Low: metrics.Value(math.Inf(1)), High: metrics.Value(math.Inf(-1))}
	compared := 0
	for _, g := range groups {
		if rate.TooSmall(g) {
			continue
		}
		compared++
		value := rate.Value(g.Point.Counts)
		if value < gap.Low {
			gap.Low, gap.Lowest = value, g
		}
		if value >= gap.High {
			gap.High, gap.Highest = value, g
		}
	}
	if compared < 2 {
		return nil
	}
	return gap
}
