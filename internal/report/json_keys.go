package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/metrics"
)

// KnownKeys is a map whose keys come from a table, so that a new metric needs no field here.
type KnownKeys interface{ Keys() []Key }

// Key describes one of them, for the API's schemas.
type Key struct {
	Name, Meaning string
	IsOptional    bool
}

// Keys lists every metric of a confusion matrix.
func (Metrics) Keys() []Key {
	return each(metrics.Definitions(), func(d metrics.Definition) Key { return Key{Name: d.Key, Meaning: d.Meaning} })
}

// Keys lists the numbers of the whole curve.
func (CurveMetrics) Keys() []Key {
	return each(metrics.CurveDefinitions(), func(d metrics.CurveDefinition) Key { return Key{Name: d.Key, Meaning: d.Meaning} })
}

// Keys lists the numbers of one class.
func (ClassMetrics) Keys() []Key {
	return each(analysis.ClassMetrics, func(m analysis.ClassMetric) Key { return Key{Name: m.Key} })
}

// Keys lists the numbers of a whole matrix.
func (Figures) Keys() []Key {
	figures := analysis.NewConfusion(nil, nil, 0, 0).Figures
	return each(figures, func(f analysis.Figure) Key { return Key{Name: f.Key, Meaning: string(f.Meaning)} })
}

// Keys lists the rates of every task. A group has those of its own.
func (Rates) Keys() []Key {
	return each(analysis.AllRates(), func(r analysis.Rate) Key { return Key{Name: r.Key, IsOptional: true} })
}
