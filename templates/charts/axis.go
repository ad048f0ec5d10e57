package charts

import (
	"math"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
)

// Axis maps values to positions from 0 to 1, along straight lines between its
// knots. Linear, logarithmic and rank axes all take this one form, so the
// browser needs to know only how to interpolate.
type Axis struct {
	Name  i18n.Phrase
	Knots []Knot
	Ticks []Tick
}

// Knot is a position and its value. Both rise from knot to knot.
type Knot [2]float64

// Tick is a labelled position.
type Tick struct {
	At    float64 `json:"at"`
	Label string  `json:"label"`
}

var abbreviation = regexp.MustCompile(`[(（]([A-Z]+)[)）]$`)

// shortName is for a plot too small for the whole name.
func (a Axis) shortName(r i18n.Reader) string {
	if found := abbreviation.FindStringSubmatch(a.Name.In(r)); found != nil {
		return found[1]
	}
	return a.Name.In(r)
}

// Ends returns the values at positions 0 and 1.
func (a Axis) Ends() (low, high float64) { return a.Knots[0][1], a.Knots[len(a.Knots)-1][1] }

// Position places a value. One beyond an end is placed at that end.
func (a Axis) Position(value float64) float64 { return a.interpolate(1, value) }

// Value is the inverse of Position.
func (a Axis) Value(position float64) float64 { return a.interpolate(0, position) }

func (a Axis) interpolate(from int, x float64) float64 {
	to, knots := 1-from, a.Knots
	i := sort.Search(len(knots), func(i int) bool { return knots[i][from] >= x })
	switch i {
	case 0:
		return knots[0][to]
	case len(knots):
		return knots[i-1][to]
	}
	below, above := knots[i-1], knots[i]
	share := (x - below[from]) / (above[from] - below[from])
	if math.IsInf(above[from]-below[from], 0) {
		share = (x/2 - below[from]/2) / (above[from]/2 - below[from]/2)
	}
	return below[to]*(1-share) + above[to]*share
}

func (a *Axis) tick(value float64, label string) {
	a.Ticks = append(a.Ticks, Tick{round(a.Position(value)), label})
}

// round keeps a position to a tenth of a pixel, for small payloads.
func round(position float64) float64 { return math.Round(position*1e4) / 1e4 }

// niceStep returns the least 1, 2 or 5 times a power of ten that is at least x.
func niceStep(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

// tidy removes the noise of binary arithmetic from a multiple of a step.
func tidy(x float64) float64 {
	tidied, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	if err != nil || math.IsInf(x, 0) {
		return math.Copysign(math.MaxFloat64, x)
	}
	return tidied
}

func tickLabel(value float64) string {
	size := math.Abs(value)
	label := number.Exact(value)
	switch {
	case size != 0 && (size < 1e-3 || size >= 1e9):
		label = strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(strconv.FormatFloat(value, 'e', -1, 64))
	case size >= 1e6 && math.Mod(size, 1e4) == 0:
		label = number.Exact(value/1e6) + "M"
	case size >= 1e4 && math.Mod(size, 100) == 0:
		label = number.Exact(value/1e3) + "k"
	}
	return strings.ReplaceAll(label, "-", "−")
}

// Linear returns an evenly divided axis.
func Linear(name i18n.Phrase, low, high float64) Axis { return linear(name, low, high, tickLabel) }

func linear(name i18n.Phrase, low, high float64, label func(float64) string) Axis {
	a := Axis{Name: name, Knots: []Knot{{0, low}, {1, high}}}
	step := niceStep(high/7 - low/7)
	for i := range 9 {
		if value := tidy((math.Ceil(low/step-1e-9) + float64(i)) * step); value <= high && math.Abs(value) < math.MaxFloat64 {
			a.tick(value, label(value))
		}
	}
	return a
}

var unit = Linear("", 0, 1)

// Unit returns an axis from 0 to 1.
func Unit(name i18n.Phrase) Axis { return Axis{name, unit.Knots, unit.Ticks} }

// UpTo returns an axis from 0 to a round number that is at least top.
func UpTo(name i18n.Phrase, top float64) Axis { return Linear(name, 0, roundUp(top)) }

// PercentUpTo is [UpTo] for shares.
func PercentUpTo(name i18n.Phrase, top float64) Axis {
	return linear(name, 0, roundUp(top), func(share float64) string { return tickLabel(tidy(100*share)) + "%" })
}

func roundUp(top float64) float64 {
	if !(top > 1e-300) {
		return 1
	}
	step := niceStep(top / 6)
	return tidy(math.Ceil(top/step-1e-9) * step)
}

// curved returns an axis that is even in some transform of its values, from
// position start to end. Straight stubs reach the values beyond, up to low and high.
func curved(name i18n.Phrase, low, high, from, to float64, untransform func(float64) float64) Axis {
	const knots, stub = 120, 0.04
	a := Axis{Name: name}
	start, end := 0.0, 1.0
	if low < untransform(from) {
		a.Knots, start = append(a.Knots, Knot{0, low}), stub
	}
	if high > untransform(to)*(1+1e-14) {
		end -= stub
	}
	for i := 0.0; i <= knots; i++ {
		a.addKnot(start+(end-start)*i/knots, untransform(from+(to-from)*i/knots))
	}
	if end < 1 {
		a.addKnot(1, high)
	} else {
		a.Knots[len(a.Knots)-1] = Knot{1, high}
	}
	return a
}

// addKnot drops a knot that does not rise, which would make the axis ambiguous.
func (a *Axis) addKnot(position, value float64) {
	position = round(position)
	if last := len(a.Knots) - 1; last < 0 || position > a.Knots[last][0] && value > a.Knots[last][1] {
		a.Knots = append(a.Knots, Knot{position, value})
	}
}

// Log returns a logarithmic axis from the power of ten below smallest up to high.
// If low is less than that, a short straight stub reaches it.
func Log(name i18n.Phrase, low, smallest, high float64) Axis {
	const mostDecades = 24
	top := math.Log10(high)
	bottom := max(math.Ceil(math.Log10(smallest)-1-1e-9), math.Floor(top)-mostDecades)
	a := curved(name, low, high, bottom, top, func(exponent float64) float64 { return min(math.Pow(10, exponent), high) })
	if low <= 0 {
		a.tick(0, "0")
	}
	for exponent := math.Floor(top); exponent >= bottom; exponent -= math.Ceil((top - bottom) / 6) {
		if value := math.Pow10(int(exponent)); low > 0 || a.Position(value) > 0.1 {
			a.tick(value, tickLabel(value))
		}
	}
	sort.Slice(a.Ticks, func(i, j int) bool { return a.Ticks[i].At < a.Ticks[j].At })
	return a
}

// Probit returns an axis of rates that is even in their normal deviates, from the power of ten
// below smallest to 90%. Short straight stubs reach 0 and 1.
func Probit(name i18n.Phrase, smallest float64) Axis {
	return probits()[int(min(max(math.Ceil(-math.Log10(smallest)), 2), 6))].called(name)
}

func (a Axis) called(name i18n.Phrase) Axis {
	a.Name = name
	return a
}

// probits has an axis for each number of decades, since a drag needs one.
var probits = sync.OnceValue(func() (axes [7]Axis) {
	for decades := 2; decades < len(axes); decades++ {
		lowest := math.Pow10(-decades)
		a := curved("", 0, 1, distuv.UnitNormal.Quantile(lowest), distuv.UnitNormal.Quantile(0.9), distuv.UnitNormal.CDF)
		for _, rate := range []float64{1e-6, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8} {
			if rate >= lowest {
				a.tick(rate, number.ExactPercent(rate))
			}
		}
		axes[decades] = a
	}
	return axes
})
