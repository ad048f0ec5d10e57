package analysis

import (
	"fmt"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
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
	// population is nil if every case has a label, and none was drawn by a known chance.
	population *population
}

// Rank sorts every model's scores.
func Rank(d *dataset.Dataset) (*Ranked, error) {
	r := &Ranked{Data: d, rankings: map[string]Ranking{}}
	for i := range d.Samples {
		m := &d.Samples[i]
		ranking, err := rankSample(m, d.Task() == param.Binary)
		if err != nil {
			return nil, fmt.Errorf("ranking a model: %w", err)
		}
		if !d.UsedOnce {
			ranking.prepare()
		}
		r.rankings[m.Name] = ranking
	}
	var err error
	r.Task, err = newTask(d)
	return r, err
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
	if m.population != nil { // they are ranked three times
		return 3 * perCase * int64(m.Sample.Entries()+min(m.Sample.Unlabelled, len(m.Sample.Scores)))
	}
	return perCase * int64(m.Sample.Entries())
}
