package report

import (
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/metrics"
)

func text(s string) Cell { return Cell{Text: s} }

func count[T ~int | ~float64](n T) Cell { return Cell{Text: number.Count(n)} }

func rate[T ~float64](l i18n.Reader, value T) Cell { return Cell{Text: i18n.Rate(l, value)} }

func estimate(l i18n.Reader, e analysis.IntervalEstimate) Cell {
	cell := rate(l, e.Value)
	if e.Interval != nil {
		cell.Note = IntervalText(l, e.Interval)
	}
	return cell
}

// withInterval heads a column of estimates.
func withInterval(l i18n.Reader, name string, p analysis.Point) string {
	if !p.HasIntervals() {
		return name
	}
	return i18n.T(l, "{{.name}}, with {{.level}} interval", "name", name, "level", p.Level())
}

// IntervalText writes an interval, which may be absent.
func IntervalText(l i18n.Reader, i *metrics.Interval) string {
	return ShownInterval(l, metrics.Definition{}, i)
}

// Shown writes a metric: a ratio that may be large, or else a rate.
func Shown[T ~float64](l i18n.Reader, d metrics.Definition, value T) string {
	isRatio := d.Method == metrics.Simel || d.Method == metrics.Woolf
	if isRatio && value >= 1 {
		return number.Short(value, 4)
	}
	return i18n.Rate(l, value)
}

// ShownInterval writes a metric's interval, which may be absent.
func ShownInterval(l i18n.Reader, d metrics.Definition, i *metrics.Interval) string {
	if i == nil {
		return i18n.T(l, number.Undefined)
	}
	return i18n.Range(l, Shown(l, d, i[0]), Shown(l, d, i[1]))
}

// CurveValue writes a number of the whole curve.
func CurveValue(l i18n.Reader, d metrics.CurveDefinition, s metrics.Summary) string {
	if strings.HasSuffix(d.Key, "p_value") {
		return i18n.PValue(l, d.Of(s))
	}
	return i18n.Rate(l, d.Of(s))
}

// MetricName is a metric's name, with the β that F-beta was given.
func MetricName(l i18n.Reader, d metrics.Definition, beta float64) string {
	if d.Key == "f_beta" {
		return i18n.T(l, "F-beta (β={{.beta}})", "beta", number.Short(beta, 4))
	}
	return Defined(l, d.Name)
}

// Defined translates a text from the definitions in the package metrics, which as a library has only English.
func Defined(l i18n.Reader, english string) string { return i18n.Phrase(english).In(l) }
