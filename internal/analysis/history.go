package analysis

import (
	"time"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Access is how much of a dataset a request may see.
type Access int

// Each allows all that the one before it does. Data that is not saved needs no key.
const (
	// SealedAccess allows the numbers, and only the cuts that a seal names.
	SealedAccess Access = iota
	// CutAccess allows any cut. Everyone has it to a public dataset.
	CutAccess
	RowsAccess
	OwnerAccess
)

// Locks returns the parameters that a request with this access may not set.
func (a Access) Locks() param.Scope {
	switch a {
	case SealedAccess:
		return param.Cutting | param.List
	case CutAccess:
		return param.List
	}
	return 0
}

// Version says which saved dataset some results are of.
type Version struct {
	ID, Name string
	// Series is the id of its first version. It is empty unless the dataset is saved.
	Series string
	Number int
	Saved  time.Time
	// Versions counts those of its series, and HasPrevious and HasNext say whether one came before it or after.
	Versions             int
	HasPrevious, HasNext bool
	IsPublic             bool
	Access               Access
	// RowsKey is empty unless the request has access to saved rows.
	RowsKey string
}

// Past is one version in a history.
type Past struct {
	Version
	// Snapshot is zero if Problem says why the view gives none.
	Snapshot
	Problem *problem.Error
}

// Snapshot is the little that a history shows of some results. It is stored.
type Snapshot struct {
	Rows     int
	Headline IntervalEstimate
	// Rates are those of the task, over the judged models, by key.
	Rates  map[string]IntervalEstimate
	Models []ModelSnapshot
}

// ModelSnapshot is one model at its threshold.
type ModelSnapshot struct {
	Name      string
	AUC       IntervalEstimate
	Threshold float64
	Counts    metrics.Counts
	// Metrics has each of the definitions, by key.
	Metrics map[string]IntervalEstimate
}

// NewSnapshot is for results that meet [NeedRivals].
func NewSnapshot(r *Results) Snapshot {
	s := Snapshot{Rows: r.Data.Rows(), Headline: r.Focus.AUC, Rates: map[string]IntervalEstimate{}}
	for _, rate := range r.Rates {
		s.Rates[rate.Key] = rate.Estimate(r.Overall())
	}
	if r.Confusion != nil { // whose one model is only the confidence
		s.Headline = s.Rates[r.Headline.Key]
		return s
	}
	if r.Classes != nil {
		s.Headline = IntervalEstimate{Value: r.Headline.Value}
	}
	for _, m := range r.Models {
		own := ModelSnapshot{Name: m.Name, AUC: m.AUC, Threshold: m.Point.Threshold, Counts: m.Point.Counts}
		own.Metrics = map[string]IntervalEstimate{}
		for _, d := range metrics.Definitions() {
			own.Metrics[d.Key] = m.Point.Estimate(d)
		}
		s.Models = append(s.Models, own)
	}
	return s
}

// HasRows reports whether the request may see single cases.
func (v Version) HasRows() bool { return v.Access >= RowsAccess }
