package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// SummaryLevel is that of each of the few tests that a summary makes unasked, so that together they seldom raise a false alarm.
var SummaryLevel = metrics.Confidence{Level: 0.998, Exact: true}

// OverTime compares the earlier rows with the later.
type OverTime struct {
	Column string
	// From is the first period of the later rows.
	From string
	// What is empty unless something changed. RateKey is empty if that is the AUC.
	What          i18n.Phrase
	RateKey       string
	Before, After metrics.Value
	// OnlyVolume means that a part has too few labels, so that only the share flagged was compared.
	OnlyVolume bool
}

// EarlierShares is where the rows are parted: in the middle, and near the end, since a recent change is the one that matters most.
var EarlierShares = [2]float64{0.5, 0.85}

// RankByTime parts the rows at the period that leaves about this share before it. It gives nil if no column has dates.
func RankByTime(ctx context.Context, d *dataset.Dataset, m Ranking, share float64) (*Binned, error) {
	columns := d.Describing()
	at := slices.IndexFunc(columns, func(c table.Info) bool {
		return c.Type == table.Date && 10*c.Missing < d.Header.Rows && !d.Chosen.SinglesOut(&d.Header, c)
	})
	if at < 0 {
		return nil, nil
	}
	used := d.Scored()
	bins, err := d.Bin(ctx, table.Slicing{Column: columns[at].Name, Position: columns[at].Position}, used)
	if problem.Mendable(err) != nil {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	periods := slices.DeleteFunc(slices.Clone(bins.All), func(b table.Bin) bool { return math.IsNaN(b.Start) })
	if len(periods) < 2 {
		return nil, nil
	}
	sizes := make([]int, len(bins.All))
	for _, row := range used {
		sizes[bins.Of[row]]++
	}
	first := 1
	for before := sizes[0]; first < len(periods)-1 && float64(before+sizes[first]/2) < share*float64(len(used)); first++ {
		before += sizes[first]
	}
	const earlier, later, undated = 0, 1, 2
	for row, bin := range bins.Of {
		switch {
		case int(bin) < first:
			bins.Of[row] = earlier
		case int(bin) < len(periods):
			bins.Of[row] = later
		default:
			bins.Of[row] = undated
		}
	}
	parts := binnedOf(d, bins.Slicing, []table.Bin{earlier: periods[0], later: periods[first], undated: {}})
	return parts, rankWithin(parts, m, m.Sample.BinsOf(bins))
}

// NewOverTime reports the first of the AUC and the chief rates whose change is both beyond chance and large enough to matter.
// It gives nil if a part has too few cases to tell.
func NewOverTime(parts *Binned, r *Results) *OverTime {
	const leastOfAUC, leastOfRate, leastFactor, leastFactorOfVolume = 0.02, 0.05, 1.5, 1.2
	strict := r.View
	strict.Confidence, strict.AUCInterval = SummaryLevel, param.ScoreInterval
	groups := parts.groupsAt(r.Judged, &strict)
	canTell := func(rate Rate) bool {
		return !slices.ContainsFunc(groups[:2], func(g Group) bool { return rate.TooSmall(g) || rate.Estimate(g.Point).Interval == nil })
	}
	found := &OverTime{Column: parts.slicing.Column, From: parts.bins[1].Name, OnlyVolume: r.Rates[0].NeedsNoLabel || !canTell(r.Rates[0])}
	var rates []Rate
	for i, rate := range r.Rates {
		if i < 2 && !found.OnlyVolume || rate.NeedsNoLabel && parts.hasUnlabelled && canTell(rate) {
			rates = append(rates, rate)
		}
	}
	if rates == nil {
		return nil
	}
	changed := func(a, b IntervalEstimate, least, factor float64) bool {
		found.Before, found.After = a.Value, b.Value
		low, high := float64(min(a.Value, b.Value)), float64(max(a.Value, b.Value))
		matters := high-low >= least || high >= factor*low
		return matters && a.Interval != nil && b.Interval != nil && metrics.Apart(a.Value, *a.Interval, b.Value, *b.Interval)
	}
	if r.Confusion == nil && !found.OnlyVolume && changed(groups[0].AUC, groups[1].AUC, leastOfAUC, leastFactor) {
		found.What = r.Headline.Noun
		return found
	}
	for _, rate := range rates {
		factor := leastFactor
		if rate.NeedsNoLabel && parts.hasUnlabelled {
			factor = leastFactorOfVolume
		}
		if changed(rate.Estimate(groups[0].Point), rate.Estimate(groups[1].Point), leastOfRate, factor) {
			found.What, found.RateKey = rate.Noun, rate.Key
			break
		}
	}
	return found
}

// CalibrationTest says whether scores can be believed as probabilities.
type CalibrationTest struct {
	// Worst is nil if nothing shows that they cannot.
	Worst *metrics.ScoreBand
}

// TestCalibration gives nil for scores that are no probabilities, or too few to tell.
func TestCalibration(m Ranking) *CalibrationTest {
	between, _ := m.RangeWithin(0, 1)
	if !AreRisks(m) || math.IsInf(between, 1) || min(m.Sample.Size[Positive], m.Sample.Size[Negative]) < FewCases {
		return nil
	}
	return &CalibrationTest{m.Miscalibrated(SummaryLevel)}
}
