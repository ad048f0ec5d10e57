package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// blind is two classes, where the truth of some cases is neither known nor to be estimated. It has what needs none of it.
type blind struct {
	twoClasses
	data *Description
}

func (blind) Lacks() Needs {
	return ^(NeedRivals | NeedSlices | NeedBaseline | NeedAlternative | NeedDifferences | NeedFacet | NeedSplit | NeedHistory |
		NeedOverTime | NeedDataChecks)
}

func (t blind) Fit(v *param.View, q *query.Reader) {
	t.twoClasses.Fit(v, q)
	for _, name := range []string{
		"recalibrate", "calibration", "bands", "bootstrap", "weak_spots", "review_below", "review_above", "max_missed", "cell", "zone",
	} {
		if q.Has(name) && !q.Previous().Has(name) {
			q.Blame(name, t.data.NeedLabels(name))
		}
	}
	v.Recalibrate, v.Calibration, v.HasBands, v.BootstrapRounds, v.WeakSpots = "", false, false, 0, false
	v.Review, v.Cell, v.Zone = param.Review{}, "", ""
}

func (t blind) Rates() []Rate {
	return slices.DeleteFunc(slices.Clone(twoClassRates), func(rate Rate) bool {
		return !rate.NeedsNoLabel && (rate.Key != "precision" || t.data.Rows() == 0)
	})
}

func (t blind) SumUp(r *Results) {
	t.twoClasses.SumUp(r)
	flagged := r.Rates[0]
	r.Headline = Headline{Figure{Key: flagged.Key, Name: flagged.Name, Value: flagged.Value(r.Point)}, flagged.Noun}
}

func (blind) Influence([]Rule, *metrics.Design, Statistic) (metrics.Influence, error) {
	return metrics.Influence{Value: metrics.Undefined()}, nil
}
