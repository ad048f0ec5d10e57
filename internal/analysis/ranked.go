package analysis

import (
	"fmt"
	"sync"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/metrics"
)

// Ranked is a dataset with each model's scores sorted.
type Ranked struct {
	Data *dataset.Dataset
	Task Task

	rankings map[string]Ranking
}

// Ranking is one model's sample, sorted and read in one direction.
type Ranking struct {
	*metrics.Ranking
	Sample *dataset.Sample
}

// Rank sorts every model's scores.
func Rank(d *dataset.Dataset) (*Ranked, error) {
	r := &Ranked{Data: d, rankings: map[string]Ranking{}}
	for i := range d.Samples {
		m := &d.Samples[i]
		ranking, err := wholeOf(m).rank(m.Counted)
		if err != nil {
			return nil, fmt.Errorf("ranking a model: %w", err)
		}
		if !d.UsedOnce {
			ranking.Prepare()
		}
		r.rankings[m.Name] = Ranking{ranking, m}
	}
	var err error
	r.Task, err = newTask(d)
	return r, err
}

// part is some of a sample's cases.
type part struct {
	scores, weights, amounts dataset.ByClass[float64]
	clusters                 dataset.ByClass[uint32]
}

func wholeOf(m *dataset.Sample) (p part) {
	var clusters sync.WaitGroup
	clusters.Go(func() { p.clusters = dataset.Parted(m, m.Clusters) })
	p.scores, p.weights, p.amounts = m.ByClass(m.Scores), m.ByClass(m.Weights), m.ByClass(m.Amounts)
	clusters.Wait()
	return p
}

func (p part) rank(areCounts bool) (*metrics.Ranking, error) {
	cases := func(class int) metrics.Cases {
		return metrics.Cases{
			Scores:        p.scores[class],
			Weights:       p.weights[class],
			Amounts:       p.amounts[class],
			Clusters:      p.clusters[class],
			MayBeInfinite: true,
		}
	}
	if areCounts {
		return metrics.RankCounted(cases(Positive), cases(Negative))
	}
	return metrics.RankCases(cases(Positive), cases(Negative))
}

// Model returns the ranking of a model that the dataset has. Once recalibrated, higher always means positive.
func (r *Ranked) Model(name string, lowerIsPositive bool) Ranking {
	m := r.rankings[name]
	m.Ranking = inDirection(m.Ranking, lowerIsPositive && m.Sample.Recalibration == nil)
	return m
}

func inDirection(r *metrics.Ranking, lowerIsPositive bool) *metrics.Ranking {
	if r.LowerIsPositive() != lowerIsPositive {
		return r.Reversed()
	}
	return r
}

// Bytes estimates the memory that it holds.
func (r *Ranked) Bytes() int64 {
	bytes := r.Data.Bytes() + r.Task.Bytes()
	for _, m := range r.rankings {
		bytes += m.Bytes()
	}
	return bytes
}

// Bytes estimates the memory that the sorted scores hold, beyond the sample's own.
func (m Ranking) Bytes() int64 {
	const score, runningSums, runningProducts = 8, 16, 24
	perCase := int64(score)
	if m.Sample.Weights != nil {
		perCase += runningSums
	}
	if m.Sample.Amounts != nil {
		perCase += runningSums
	}
	if m.Sample.Clusters != nil {
		perCase += runningProducts
	}
	return perCase * int64(m.Sample.Entries())
}
