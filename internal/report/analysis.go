// Package report turns a dataset and a view into the numbers that pages, the API
// and the command line all show. It is internal to the application.
package report

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Analysis is a dataset ranked once. What needs a pass over the rows is worked
// out on first use and kept, so later requests cost the same at any size.
type Analysis struct {
	Data *dataset.Dataset

	models      [][2]*Model // as given, and reversed
	comparisons *lru.Cache[uint32, func() compared]
	// classes is nil unless there are many, and pooled is of many labels' scores as one list.
	classes *Many
	pooled  metrics.Summary
}

// Model is one model's ranking, in one direction.
type Model struct {
	Name string
	// Cases is what was ranked.
	Cases *dataset.Model
	*metrics.Ranking
	Groups []Group

	Summary     func() metrics.Summary
	Calibration func() metrics.Calibration
	Fit         func() *metrics.CalibrationFit
	Curve       func() []metrics.Cut
	found       *lru.Cache[metrics.Goal, func() finding]
	partial     *lru.Cache[float64, func() metrics.Value]
	// reported means that the passes for a report have been made.
	reported atomic.Bool
}

// Group is one slice of a model's cases.
type Group struct {
	Name string
	Size [2]int
	*metrics.Ranking
	Summary func() metrics.Summary
}

type finding struct {
	cut metrics.Cut
	err error
}

// Analyse sorts every model's scores.
func Analyse(data *dataset.Dataset) (*Analysis, error) {
	a := &Analysis{Data: data, comparisons: recent[uint32, compared]()}
	for i := range data.Models {
		m := &data.Models[i]
		ranking, err := rank(m, m.ByClass(m.Scores), m.ByClass(m.Weights), m.ByClass(m.Amounts))
		var groups [2][]Group
		if m.Groups != nil && err == nil {
			groups, err = rankGroups(m, m.Groups, data.GroupNames)
		}
		if err != nil {
			return nil, fmt.Errorf("ranking a model: %w", err)
		}
		a.models = append(a.models, [2]*Model{newModel(m, ranking, groups[0]), newModel(m, ranking.Reversed(), groups[1])})
	}
	var err error
	if data.Many != nil {
		a.classes, err = analyseClasses(data.Many)
	} else if data.IsMany() {
		err = a.analyseLabels()
	}
	return a, err
}

// rankGroups ranks a model within each group, in both directions.
func rankGroups[G uint8 | uint16](m *dataset.Model, of []G, names []string) (groups [2][]Group, err error) {
	weights, amounts := dataset.ByGroup(m, m.Weights, of, len(names)), dataset.ByGroup(m, m.Amounts, of, len(names))
	groups = [2][]Group{make([]Group, len(names)), make([]Group, len(names))}
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for g, scores := range dataset.ByGroup(m, m.Scores, of, len(names)) {
		all.Go(func() error {
			ranking, err := rank(m, scores, weights[g], amounts[g])
			if err != nil {
				return err
			}
			size := [2]int{len(scores[dataset.Negative]), len(scores[dataset.Positive])}
			if positives, negatives := ranking.Totals(); m.Counted {
				size = [2]int{int(negatives), int(positives)}
			}
			for i, r := range []*metrics.Ranking{ranking, ranking.Reversed()} {
				groups[i][g] = Group{names[g], size, r, sync.OnceValue(r.Summary)}
			}
			groups[0][g].Summary()
			return nil
		})
	}
	return groups, all.Wait()
}

// direction is the index of a ranking among its two.
func direction(lowerIsPositive bool) int {
	if lowerIsPositive {
		return 1
	}
	return 0
}

// model finds a model that the dataset has.
func (a *Analysis) model(name string, lowerIsPositive bool) *Model {
	return a.models[slices.IndexFunc(a.models, func(m [2]*Model) bool { return m[0].Name == name })][direction(lowerIsPositive)]
}

// AnalyseWhole ranks a source that is in memory, as its owner chose it.
func AnalyseWhole(s *dataset.Source) (*Analysis, error) {
	d, err := dataset.Derive(context.Background(), s, param.Choice{})
	if err != nil {
		return nil, err
	}
	return Analyse(d)
}

func recent[K comparable, V any]() *lru.Cache[K, func() V] {
	cache, _ := lru.New[K, func() V](16) // fails only for a size below 1
	return cache
}

// rank ranks some of a model's cases.
func rank(m *dataset.Model, scores, weights, amounts dataset.ByClass[float64]) (*metrics.Ranking, error) {
	cases := func(class int) metrics.Cases {
		return metrics.Cases{Scores: scores[class], Weights: weights[class], Amounts: amounts[class]}
	}
	if m.Counted {
		return metrics.RankCounted(cases(dataset.Positive), cases(dataset.Negative))
	}
	return metrics.RankCases(cases(dataset.Positive), cases(dataset.Negative))
}

func newModel(cases *dataset.Model, r *metrics.Ranking, groups []Group) *Model {
	return &Model{
		Name: cases.Name, Cases: cases, Ranking: r, Groups: groups,
		Summary: sync.OnceValue(r.Summary), Calibration: sync.OnceValue(r.Calibration), Fit: sync.OnceValue(r.FitCalibration), Curve: sync.OnceValue(r.Curve),
		found: recent[metrics.Goal, finding](), partial: recent[float64, metrics.Value](),
	}
}

// Find is the ranking's Find, remembered for the latest goals.
func (m *Model) Find(goal metrics.Goal) (metrics.Cut, error) {
	// A change of what the aim does not read must not start the search again.
	if goal.Aim != metrics.BestFBeta {
		goal.Beta = 0
	}
	if goal.Aim != metrics.LeastCost {
		goal.CostFP, goal.CostFN = 0, 0
	}
	if goal.Aim != metrics.BestValue {
		goal.CostReview = 0
	}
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

// remember computes a value once, however many ask for it at a time.
func remember[K comparable, V any](cache *lru.Cache[K, func() V], key K, compute func() V) V {
	once, ok := cache.Get(key)
	if !ok {
		once = sync.OnceValue(compute)
		if earlier, ok, _ := cache.PeekOrAdd(key, once); ok {
			once = earlier
		}
	}
	return once()
}

// Scores returns how many scores the dataset holds: the measure of a pass.
func (a *Analysis) Scores() (scores int) {
	for _, m := range a.Data.Models {
		scores += m.Entries()
	}
	return scores
}

// Bytes estimates the memory that the analysis holds.
func (a *Analysis) Bytes() int64 {
	const curves = 128 << 10 // for each model
	ranked := a.rankedBytes()
	if a.Data.Group != "" {
		ranked *= 2
	}
	bytes := a.Data.Bytes() + int64(a.Scores())*ranked + int64(len(a.models))*curves
	if a.classes != nil {
		const cut, cell = 48, 32
		k := int64(len(a.classes.Names))
		bytes += min(k*curves, 2*cut*int64(a.Scores())) + k*k*cell
	}
	return bytes
}

// rankedBytes is what a ranking holds for each case.
func (a *Analysis) rankedBytes() int64 {
	bytes := int64(8)
	for _, column := range []string{a.Data.Weight, a.Data.Counts, a.Data.Amount} {
		if column != "" {
			bytes += 16
		}
	}
	return bytes
}
