package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// PointOfCounts computes every metric of a 2×2 table.
func PointOfCounts(c metrics.Counts, v *param.View) Point { return NewPoint(analysis.PointOf(c, v)) }

// StudySize is the cases that a study needs.
type StudySize struct {
	Positives float64 `json:"positives,omitzero" jsonschema_description:"Each class's cases are given only for an AUC."`
	Negatives float64 `json:"negatives,omitzero"`
	Cases     float64 `json:"cases"`
}

// NewStudySize answers what q asks, unless it leaves a problem there.
func NewStudySize(q *query.Reader) (size StudySize) {
	if plan := analysis.NewPlan(q, param.Parse(q, param.Plan)); plan != nil {
		size = StudySize{plan.Positives, plan.Negatives, plan.Cases}
	}
	return size
}
