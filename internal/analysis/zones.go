package analysis

import (
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Zones is what two thresholds do: one clears cases, the model's own flags them, and a person reviews the rest.
type Zones struct {
	Clear  Zone `json:"clear"`
	Review Zone `json:"review"`
	Flag   Zone `json:"flag"`
	// Clearing is the point at the threshold that clears.
	Clearing Point `json:"-"`
	// Found is nil unless a goal chose that threshold.
	Found *Found `json:"-"`
	// Crossed means that it would have cleared flagged cases, and so was moved to the other.
	Crossed bool `json:"-"`
}

// Zone is the cases that are treated alike.
type Zone struct {
	ByClass
	// Amounts is nil without an amount column.
	Amounts *ByClass `json:"amounts,omitzero"`
}

// ByClass is a sum for each class.
type ByClass struct {
	Positives float64 `json:"positives"`
	Negatives float64 `json:"negatives"`
}

// Of picks one class's.
func (b ByClass) Of(class uint8) float64 {
	if class == Positive {
		return b.Positives
	}
	return b.Negatives
}

// Total adds the two.
func (b ByClass) Total() float64 { return b.Positives + b.Negatives }

// Clearing is the point at the threshold that clears. With no review, that is the model's only one.
func (m *Model) Clearing() Point {
	if m.Zones == nil {
		return m.Point
	}
	return m.Zones.Clearing
}

func newZones(m *Model, given metrics.Value, found *Found, v *param.View) *Zones {
	threshold := float64(given)
	if found != nil {
		threshold = found.Threshold
	} else if !given.Defined() {
		return nil
	}
	z := &Zones{Found: found, Crossed: m.Flags(threshold, m.Point.Threshold, metrics.TiesNegative)}
	if z.Crossed {
		threshold = m.Point.Threshold
	}
	z.Clearing = PointAt(m, threshold, v)
	z.Clear.ByClass, z.Review.ByClass, z.Flag.ByClass = between(z.Clearing.Counts, m.Point.Counts)
	if m.Point.Amounts != nil {
		cleared, reviewed, flagged := between(*z.Clearing.Amounts, *m.Point.Amounts)
		z.Clear.Amounts, z.Review.Amounts, z.Flag.Amounts = &cleared, &reviewed, &flagged
	}
	return z
}

func between(clearing, flagging metrics.Counts) (cleared, reviewed, flagged ByClass) {
	cleared, flagged = ByClass{clearing.FN, clearing.TN}, ByClass{flagging.TP, flagging.FP}
	return cleared, ByClass{clearing.TP - flagging.TP, clearing.FP - flagging.FP}, flagged
}
