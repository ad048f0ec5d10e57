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
	// Cases counts all that have a score, with a label or not.
	Cases float64 `json:"cases"`
	// Shares has the interval of the share of each class that lies in it.
	Shares struct {
		Positives *metrics.Interval `json:"positives"`
		Negatives *metrics.Interval `json:"negatives"`
	} `json:"share_ci" jsonschema_description:"The interval of the share of each class that lies in the zone."`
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
	beyond, flagged := z.Clearing.Volume(), m.Point.Volume().Flagged()
	z.Clear.Cases, z.Review.Cases, z.Flag.Cases = beyond.Total()-beyond.Flagged(), beyond.Flagged()-flagged, flagged
	z.Clear.Shares.Positives, z.Review.Shares.Positives, z.Flag.Shares.Positives = sharesOf(recallRate, z.Clearing, m.Point)
	z.Clear.Shares.Negatives, z.Review.Shares.Negatives, z.Flag.Shares.Negatives = sharesOf(fprRate, z.Clearing, m.Point)
	if m.Point.Amounts != nil {
		cleared, reviewed, flagged := between(*z.Clearing.Amounts, *m.Point.Amounts)
		z.Clear.Amounts, z.Review.Amounts, z.Flag.Amounts = &cleared, &reviewed, &flagged
	}
	return z
}

// sharesOf takes the rate of a class that is beyond a threshold. The review's share is as sure as the less sure of its two ends.
func sharesOf(beyond Rate, clearing, flagging Point) (cleared, reviewed, flagged *metrics.Interval) {
	kept, flagged := beyond.Estimate(clearing).Interval, beyond.Estimate(flagging).Interval
	if kept == nil || flagged == nil {
		return nil, nil, flagged
	}
	cases := min(beyond.Proportion(clearing).Cases, beyond.Proportion(flagging).Cases)
	inReview := max(0, float64(beyond.Value(clearing)-beyond.Value(flagging)))
	return &metrics.Interval{1 - kept[1], 1 - kept[0]}, clearing.Confidence.Rate(inReview*cases, cases), flagged
}

func between(clearing, flagging metrics.Counts) (cleared, reviewed, flagged ByClass) {
	cleared, flagged = ByClass{clearing.FN, clearing.TN}, ByClass{flagging.TP, flagging.FP}
	return cleared, ByClass{clearing.TP - flagging.TP, clearing.FP - flagging.FP}, flagged
}
