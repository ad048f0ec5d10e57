// Package report turns a dataset and a view into the numbers that pages, the API
// and the command line all show. It is internal to the application.
package report

import (
	"fmt"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/metrics"
)

// Analysis is a dataset ranked once. What needs a pass over the rows is worked
// out on first use and kept, so later requests cost the same at any size.
type Analysis struct {
	Data *dataset.Dataset
	// Synthetic marks generated scores, which keep the whole 0 to 1 axis.
	Synthetic bool

	models      [][2]*Model // as given, and reversed
	groupSizes  [][2]int
	comparisons *lru.Cache[uint32, func() ([]metrics.Comparison, error)]
}

// Model is one model's ranking, in one direction.
type Model struct {
	Name string
	*metrics.Ranking
	Groups []Group

	Summary     func() metrics.Summary
	Calibration func() metrics.Calibration
	Curve       func() []metrics.Cut
	youdenCut   func() metrics.Cut
	found       *lru.Cache[metrics.Goal, finding]
	partial     *lru.Cache[float64, metrics.Value]
}

// Group is one slice of a model's cases.
type Group struct {
	Name string
	*metrics.Ranking
	Summary func() metrics.Summary
}

type finding struct {
	cut metrics.Cut
	err error
}

// Analyse sorts every model's scores.
func Analyse(data *dataset.Dataset) (*Analysis, error) {
	a := &Analysis{Data: data, comparisons: recent[uint32, func() ([]metrics.Comparison, error)]()}
	a.groupSizes = make([][2]int, len(data.GroupNames))
	for class, groups := range data.Groups {
		for _, group := range groups {
			a.groupSizes[group][class]++
		}
	}
	groupWeights := splitByGroup(data, data.Weights)
	for _, m := range data.Models {
		ranking, err := rank(data, m.Scores, data.Weights)
		if err != nil {
			return nil, fmt.Errorf("ranking a model: %w", err)
		}
		var groups, reversed []Group
		for i, scores := range splitByGroup(data, m.Scores) {
			r, err := rank(data, scores, groupWeights[i])
			if err != nil {
				return nil, fmt.Errorf("ranking a group: %w", err)
			}
			groups = append(groups, Group{data.GroupNames[i], r, sync.OnceValue(r.Summary)})
			reversed = append(reversed, Group{data.GroupNames[i], r.Reversed(), sync.OnceValue(r.Reversed().Summary)})
		}
		a.models = append(a.models, [2]*Model{newModel(m.Name, ranking, groups), newModel(m.Name, ranking.Reversed(), reversed)})
	}
	return a, nil
}

func recent[K comparable, V any]() *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](16) // fails only for a size below 1
	return cache
}

func rank(data *dataset.Dataset, scores, weights dataset.ByClass[float64]) (*metrics.Ranking, error) {
	const pos, neg = dataset.Positive, dataset.Negative
	if data.Weighted() {
		return metrics.RankWeighted(scores[pos], weights[pos], scores[neg], weights[neg])
	}
	return metrics.Rank(scores[pos], scores[neg])
}

func splitByGroup(data *dataset.Dataset, values dataset.ByClass[float64]) []dataset.ByClass[float64] {
	split := make([]dataset.ByClass[float64], len(data.GroupNames))
	for class, groups := range data.Groups {
		for i, group := range groups[:min(len(groups), len(values[class]))] {
			split[group][class] = append(split[group][class], values[class][i])
		}
	}
	return split
}

func newModel(name string, r *metrics.Ranking, groups []Group) *Model {
	return &Model{
		Name: name, Ranking: r, Groups: groups,
		Summary: sync.OnceValue(r.Summary), Calibration: sync.OnceValue(r.Calibration), Curve: sync.OnceValue(r.Curve),
		youdenCut: sync.OnceValue(func() metrics.Cut {
			cut, _ := r.Find(metrics.Goal{Aim: metrics.BestYouden}) // it has no target to miss
			return cut
		}),
		found: recent[metrics.Goal, finding](), partial: recent[float64, metrics.Value](),
	}
}

// Find is the ranking's Find, remembered for the latest goals.
func (m *Model) Find(goal metrics.Goal) (metrics.Cut, error) {
	f := remember(m.found, goal, func() finding {
		cut, err := m.Ranking.Find(goal)
		return finding{cut, err}
	})
	return f.cut, f.err
}

// PartialAUC is the ranking's PartialAUC, remembered for the latest limits.
func (m *Model) PartialAUC(maxFPR float64) metrics.Value {
	return remember(m.partial, maxFPR, func() metrics.Value { return m.Ranking.PartialAUC(maxFPR) })
}

func remember[K comparable, V any](cache *lru.Cache[K, V], key K, compute func() V) V {
	value, ok := cache.Get(key)
	if !ok {
		value = compute()
		cache.Add(key, value)
	}
	return value
}

// compare tests every pair of the given models, which are a's in some directions.
func (a *Analysis) compare(models []*Model) ([]metrics.Comparison, error) {
	var directions uint32
	compared := make([]metrics.Model, len(models))
	for i, m := range models {
		scores := a.Data.Models[i].Scores
		compared[i] = metrics.Model{Positives: scores[dataset.Positive], Negatives: scores[dataset.Negative], LowerIsPositive: m.LowerIsPositive()}
		if m.LowerIsPositive() {
			directions |= 1 << i
		}
	}
	once := sync.OnceValues(func() ([]metrics.Comparison, error) { return metrics.Compare(compared) })
	if earlier, ok, _ := a.comparisons.PeekOrAdd(directions, once); ok {
		once = earlier
	}
	return once()
}

// Scores returns how many scores the dataset holds: the measure of a pass.
func (a *Analysis) Scores() int { return a.Data.Rows() * len(a.Data.Models) }

// Bytes estimates the memory that the analysis holds.
func (a *Analysis) Bytes() int64 {
	const curves = 128 << 10 // for each model
	ranked, perRow := 8, 0
	if a.Data.Weighted() {
		ranked, perRow = 24, 8
	}
	if a.Data.Group != "" {
		ranked, perRow = 2*ranked, perRow+1
	}
	return int64(a.Scores())*int64(8+ranked) + int64(a.Data.Rows())*int64(perRow) + int64(len(a.models))*curves
}
