package analysis

import (
	"cmp"
	"context"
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
	// FlaggedRatio is its share flagged over the highest group's. It is undefined for many classes or labels.
	FlaggedRatio IntervalEstimate
	// Population is nil if every row of the whole has a label, or several models are pooled.
	Population *Population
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
	// hasUnlabelled means that the parts take in the rows without a label. With two classes, they also estimate their truth.
	hasUnlabelled, isOfTwoClasses bool
}

type rankedPart struct {
	*metrics.Ranking
	size       [2]int
	unlabelled int
	population *population
	summary    metrics.Summary
}

// binnedOf starts one that has all the rows with a score.
func binnedOf(d *dataset.Dataset, slicing table.Slicing, bins []table.Bin) *Binned {
	return &Binned{slicing: slicing, bins: bins, hasUnlabelled: d.Unlabelled > 0, isOfTwoClasses: d.Task() == param.Binary}
}

// Bytes estimates the memory that it holds.
func (b *Binned) Bytes() int64 { return b.bytes }

// Parts counts the bins of all its models.
func (b *Binned) Parts() int { return len(b.parts) * len(b.bins) }

// RankSlice divides the rows by a column, and ranks each model within each part.
func RankSlice(ctx context.Context, d *dataset.Dataset, models []Ranking, slicing table.Slicing) (*Binned, error) {
	bins, err := d.Bin(ctx, slicing, d.Scored())
	if err != nil {
		return nil, err
	}
	b := binnedOf(d, bins.Slicing, bins.All)
	for _, m := range models {
		if err := cmp.Or(rankWithin(b, m, m.Sample.BinsOf(bins)), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// rankWithin adds a model, given the bin of each of its rows.
func rankWithin(b *Binned, m Ranking, binOf []uint16) error {
	const partBytes = 1024
	parts := make([]rankedPart, len(b.bins))
	var rank func(bin int) (rankedPart, error)
	if b.hasUnlabelled {
		rank = allWithin(m.Sample, dataset.RowsByGroup(m.Sample, binOf, len(parts)), b.isOfTwoClasses)
	} else {
		rank = labelledWithin(m.Sample, binOf, len(parts))
	}
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for bin := range parts {
		all.Go(func() error {
			part, err := rank(bin)
			if err != nil {
				return err
			}
			Ranking{Ranking: part.Ranking}.prepare()
			part.Ranking = inDirection(part.Ranking, m.LowerIsPositive())
			part.summary = part.Summary()
			parts[bin] = part
			return nil
		})
	}
	b.parts = append(b.parts, parts)
	b.bytes += m.Bytes() + int64(len(parts))*partBytes
	return all.Wait()
}

func labelledWithin(m *dataset.Sample, binOf []uint16, n int) func(bin int) (rankedPart, error) {
	scores := dataset.ByGroup(m, m.Scores, binOf, n)
	weights := dataset.ByGroup(m, m.Weights, binOf, n)
	amounts := dataset.ByGroup(m, m.Amounts, binOf, n)
	clusters := dataset.ByGroup(m, m.Clusters, binOf, n)
	return func(bin int) (rankedPart, error) {
		cases := dataset.Cases{Scores: scores[bin], Weights: weights[bin], Amounts: amounts[bin], Clusters: clusters[bin]}
		ranking, err := cases.Rank(m.Counted)
		size := [2]int{len(scores[bin][Negative]), len(scores[bin][Positive])}
		if m.Counted && err == nil {
			positives, negatives := ranking.Totals()
			size = [2]int{int(negatives), int(positives)}
		}
		return rankedPart{Ranking: ranking, size: size}, err
	}
}

func allWithin(m *dataset.Sample, rows [][]uint32, withShare bool) func(bin int) (rankedPart, error) {
	return func(bin int) (rankedPart, error) {
		part, err := m.Part(rows[bin])
		if err != nil {
			return rankedPart{}, err
		}
		ranked, err := rankAmongAll(part, withShare, true)
		return rankedPart{Ranking: ranked.Ranking, size: part.Size, unlabelled: part.Unlabelled, population: ranked.population}, err
	}
}

// NewSlice puts each part at its model's threshold. The models are those that were binned, in the same order.
// Each also gets its own groups, if the slicing is by the dataset's.
func NewSlice(b *Binned, asked table.Slicing, models []*Model, v *param.View) *Slice {
	groups := slices.DeleteFunc(b.groupsAt(models, v), func(g Group) bool {
		return g.Size == [2]int{} && g.Point.Volume().Total() == 0 // only a rival has rows there
	})
	compareShares(groups, v)
	if b.isOfTwoClasses {
		compareFlagged(groups, v.Confidence)
	}
	for i := 0; asked.ByValue && i < len(models); i++ {
		models[i].Groups = groups
		if len(models) > 1 {
			own := Binned{bins: b.bins, parts: b.parts[i : i+1]}
			models[i].Groups = own.groupsAt(models[i:i+1], v)
		}
	}
	return &Slice{Asked: asked, Made: b.slicing, Groups: groups, Overall: poolOver(models, ownPoint)}
}

func (b *Binned) groupsAt(models []*Model, v *param.View) []Group {
	groups := make([]Group, len(b.bins))
	points := make([]Point, len(models))
	for i, bin := range b.bins {
		g := Group{Name: GroupName{bin.Name, bin.Label}, Where: narrowed(v.Where, bin), Start: bin.Start}
		g.FlaggedRatio.Value = metrics.Undefined()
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
			if cases := p.Total(); cases > g.Cases {
				g.Cases = cases
			}
		}
		g.AUC = IntervalEstimate{Value: metrics.Undefined()}
		if len(models) == 1 {
			own := b.parts[0][i]
			g.AUC = AUCOf(own.summary.AUCEstimate, v)
			g.Population = own.population.at(g.Point, own.size[Negative]+own.size[Positive], own.unlabelled, v)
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
