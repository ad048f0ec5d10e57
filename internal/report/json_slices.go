package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// Group is some of a model's cases, at the threshold of all of them.
type Group struct {
	Name          string            `json:"name"`
	Positives     int               `json:"positives"`
	Negatives     int               `json:"negatives"`
	AUC           metrics.Value     `json:"auc"`
	AUCInterval   *metrics.Interval `json:"auc_ci"`
	Point         Point             `json:"point"`
	Population    *Population       `json:"population,omitzero" jsonschema_description:"If some rows have a score and no label."`
	Share         metrics.Value     `json:"flagged_share"`
	ShareInterval *metrics.Interval `json:"flagged_share_ci"`
	Ratio         metrics.Value     `json:"flagged_ratio" jsonschema_description:"Its share flagged, over the highest among groups of 30 cases or more."`
	RatioInterval *metrics.Interval `json:"flagged_ratio_ci" jsonschema_description:"Null for that highest group, and where nothing is flagged."`
}

func newGroup(l i18n.Reader, g analysis.Group) Group {
	share := analysis.FlaggedRate.Estimate(g.Point)
	return Group{
		Name: g.Name.In(l), Positives: g.Size[analysis.Positive], Negatives: g.Size[analysis.Negative],
		AUC: g.AUC.Value, AUCInterval: g.AUC.Interval,
		Point: NewPoint(g.Point), Population: newPopulation(g.Population),
		Share: share.Value, ShareInterval: share.Interval,
		Ratio: g.FlaggedRatio.Value, RatioInterval: g.FlaggedRatio.Interval,
	}
}

func newGroups(l i18n.Reader, groups []analysis.Group) []Group {
	return each(groups, func(g analysis.Group) Group { return newGroup(l, g) })
}

// Selector says which rows a group of a slice has.
type Selector struct {
	Where    *[]string `json:"where" jsonschema:"nullable" jsonschema_description:"The conditions that select exactly its rows, the view's own among them. Null for (other)."`
	TooSmall []string  `json:"too_small" jsonschema_description:"The rates that rest on fewer than 30 cases, allowing for weights and clusters."`
}

func newSelector(g analysis.Group, rates []analysis.Rate) (s Selector) {
	if g.Where != nil {
		s.Where = &g.Where
	}
	for _, rate := range rates {
		if rate.TooSmall(g) {
			s.TooSmall = append(s.TooSmall, rate.Key)
		}
	}
	return s
}

// Slice is a model's groups by one column.
type Slice struct {
	Column      string        `json:"column"`
	Groups      []SliceGroup  `json:"groups"`
	Gaps        Gaps          `json:"gaps"`
	LowestRatio metrics.Value `json:"lowest_ratio" jsonschema_description:"The least flagged_ratio among the groups that are large enough."`
}

// SliceGroup is one of them.
type SliceGroup struct {
	Group
	Selector
}

func (s Slice) className() string      { return s.Column }
func (g SliceGroup) className() string { return g.Name }

// Gaps has, for each rate, the largest gap between two groups that are large enough, or null.
type Gaps map[string]*Gap

// Gap is the largest difference in a rate between two groups.
type Gap struct {
	Size    metrics.Value `json:"size"`
	Lowest  string        `json:"lowest"`
	Highest string        `json:"highest"`
	P       metrics.Value `json:"p_value" jsonschema_description:"Fisher's two-sided test, times the number of pairs of groups."`
}

func newGaps(l i18n.Reader, s *analysis.Slice, rates []analysis.Rate) Gaps {
	gaps := Gaps{}
	for _, rate := range rates {
		gaps[rate.Key] = nil
		if gap := analysis.LargestGap(s.Groups, rate); gap != nil {
			gaps[rate.Key] = &Gap{gap.High - gap.Low, gap.Lowest.Name.In(l), gap.Highest.Name.In(l), gap.P}
		}
	}
	return gaps
}

func newSlice(l i18n.Reader, s *analysis.Slice, rates []analysis.Rate) Slice {
	groups := each(s.Groups, func(g analysis.Group) SliceGroup { return SliceGroup{newGroup(l, g), newSelector(g, rates)} })
	lowest := metrics.Undefined()
	if gap := s.RatioGap(); gap != nil {
		lowest = gap.Lowest.FlaggedRatio.Value
	}
	return Slice{s.Asked.Column, groups, newGaps(l, s, rates), lowest}
}

// askedSlices leaves out the dataset's own groups, which have a place of their own in the JSON.
func askedSlices(all []*analysis.Slice) []*analysis.Slice {
	return slices.DeleteFunc(slices.Clone(all), func(s *analysis.Slice) bool { return s.Asked.ByValue })
}

// RateSlice is the groups of many classes, or of all the labels pooled, by one column.
type RateSlice struct {
	Column string      `json:"column"`
	Groups []RateGroup `json:"groups"`
	Gaps   Gaps        `json:"gaps"`
}

// RateGroup is one of them.
type RateGroup struct {
	Name       string      `json:"name"`
	Cases      float64     `json:"cases"`
	Population *Population `json:"population,omitzero" jsonschema_description:"If some rows have a score and no label."`
	Selector
	Rates Rates `json:",embed"`
}

// Rates has those of the task.
type Rates map[string]metrics.Value

func newRateGroups(l i18n.Reader, groups []analysis.Group, rates []analysis.Rate) []RateGroup {
	return each(groups, func(g analysis.Group) RateGroup {
		values := Rates{}
		for _, rate := range rates {
			values[rate.Key] = rate.Value(g.Point)
		}
		return RateGroup{g.Name.In(l), g.Cases, newPopulation(g.Population), newSelector(g, rates), values}
	})
}

func newRateSlices(l i18n.Reader, r *analysis.Results) []RateSlice {
	return each(askedSlices(r.Slices), func(s *analysis.Slice) RateSlice {
		return RateSlice{s.Asked.Column, newRateGroups(l, s.Groups, r.Rates), newGaps(l, s, r.Rates)}
	})
}

// WeakSpots is where the model errs more than chance explains.
type WeakSpots struct {
	Tested         int        `json:"tested"`
	RankingsTested int        `json:"rankings_tested" jsonschema_description:"The slices whose AUC was tested too."`
	Found          int        `json:"found" jsonschema_description:"How many spots there are. The first 200 are listed."`
	Columns        []string   `json:"columns" jsonschema_description:"The columns that were searched."`
	Restating      []string   `json:"restating" jsonschema_description:"The columns that were passed over, since they only restate the score."`
	Spots          []WeakSpot `json:"spots"`
}

// WeakSpot is one such place.
type WeakSpot struct {
	Where   []string `json:"where"`
	Metric  string   `json:"metric" jsonschema:"enum=fnr,enum=fpr,enum=error_rate,enum=auc"`
	Cases   int      `json:"cases" jsonschema_description:"Its positives for fnr, its negatives for fpr, and all its cases otherwise."`
	Value   float64  `json:"value"`
	Rest    float64  `json:"rest"`
	PHolm   float64  `json:"p_holm"`
	Finding string   `json:"finding"`
}

// NewWeakSpots words each spot.
func NewWeakSpots(l i18n.Reader, w *analysis.WeakSpots) *WeakSpots {
	spots := each(w.Spots, func(s analysis.WeakSpot) WeakSpot {
		return WeakSpot{s.Where, s.Metric, s.Inside.Cases, s.Value, s.Rest, s.PHolm, SpotFinding(s).In(l)}
	})
	return &WeakSpots{w.Tested, w.RankingsTested, w.Found, w.Columns, w.Restating, spots}
}
