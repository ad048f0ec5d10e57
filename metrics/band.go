package metrics

import (
	"math"
	"slices"
)

// Bounds is an interval of a curve's height at one place.
type Bounds struct{ X, Low, High float64 }

// Band is a confidence band about a curve. It holds the true curve at any one place, not at all of them at once.
type Band []Bounds

// ROCBand bounds the recall at each FPR, given the ranking's own [Ranking.Curve]. It is nil if there are no intervals.
func (r *Ranking) ROCBand(curve []Cut, level Confidence) Band {
	return r.band(curve, "fpr", "recall", level)
}

// PrecisionBand bounds the precision at each recall.
func (r *Ranking) PrecisionBand(curve []Cut, level Confidence) Band {
	return r.band(curve, "recall", "precision", level)
}

// oval is a point of a curve, with the interval of each of its two rates.
type oval struct {
	x, y         float64
	across, tall Interval
}

// band is the outline of the ovals about a curve's points. That allows for the error in both rates, whatever the curve's slope.
func (r *Ranking) band(curve []Cut, xKey, yKey string, level Confidence) (band Band) {
	const spacing = 0.01
	level.Exact = false
	xRate, _ := Lookup(xKey)
	yRate, _ := Lookup(yKey)
	var ovals []oval
	for _, cut := range curve {
		cells := r.Cells(cut.Score, TiesPositive)
		across, tall := cells.Interval(xRate, 0, level), cells.Interval(yRate, 0, level)
		if across != nil && tall != nil {
			o := oval{float64(xRate.Of(cut.Counts, 0)), float64(yRate.Of(cut.Counts, 0)), *across, *tall}
			ovals = append(ovals, o)
		}
	}
	keepRising(ovals, func(o *oval) *Interval { return &o.across })
	if yKey == "recall" {
		keepRising(ovals, func(o *oval) *Interval { return &o.tall })
	}
	var places []float64
	for _, o := range ovals {
		places = append(places, o.x, (o.x+o.across[0])/2, (o.x+o.across[1])/2)
	}
	slices.Sort(places)
	for i, x := range places {
		if band == nil || i == len(places)-1 || x-band[len(band)-1].X >= min(spacing, x/4+spacing/10) {
			band = append(band, outline(ovals, x))
		}
	}
	return band
}

// keepRising trims the intervals of a rate that can only rise along the curve. Near its ends, where a cell is empty,
// they are otherwise wider than their neighbours allow.
func keepRising(ovals []oval, of func(*oval) *Interval) {
	for i := 1; i < len(ovals); i++ {
		own, before := of(&ovals[i]), of(&ovals[i-1])
		own[0] = max(own[0], before[0])
	}
	for i := len(ovals) - 2; i >= 0; i-- {
		own, after := of(&ovals[i]), of(&ovals[i+1])
		own[1] = min(own[1], after[1])
	}
}

func outline(ovals []oval, x float64) Bounds {
	b := Bounds{X: x, Low: 1}
	for _, o := range ovals {
		if x < o.across[0] || x > o.across[1] {
			continue
		}
		var across float64 // from the oval's middle, as a share of the way to its edge
		if x < o.x {
			across = (o.x - x) / (o.x - o.across[0])
		} else if x > o.x {
			across = (x - o.x) / (o.across[1] - o.x)
		}
		height := math.Sqrt(1 - across*across)
		b.Low = min(b.Low, o.y-height*(o.y-o.tall[0]))
		b.High = max(b.High, o.y+height*(o.tall[1]-o.y))
	}
	return b
}
