// Package analysis has plain functions from samples to typed results. It knows nothing of languages,
// HTTP, gates or caches.
//
// [Ranked] and [Ranking] hold rows, and stay within the engine. [Results] and all that it holds are
// plain values, from which nothing can pass over the rows.
package analysis

import (
	"slices"

	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Description is what may be known of a dataset without its rows.
type Description = dataset.Description

// Scores describes one model's scores, without any of them.
type Scores = dataset.Model

// The two classes, as indexes of a model's Size.
const (
	Negative = dataset.Negative
	Positive = dataset.Positive
)

var (
	// ClassNames words the two classes.
	ClassNames = dataset.ClassNames
	// AmongTuning places what is said in the rows to tune on.
	AmongTuning = dataset.AmongTuning
)

// Needs says which results are wanted, beyond each judged model's summary and its point at the threshold.
type Needs uint32

// Each of these fills the field of that name, in [Results] or in each [Model].
const (
	NeedCurves Needs = 1 << iota
	// NeedCurveBands adds the confidence bands to the curves.
	NeedCurveBands
	NeedFolds
	NeedWithin
	NeedCalibration
	NeedFit
	NeedReliability
	NeedReliabilityBand
	NeedAlternative
	NeedBands
	NeedPartialAUC
	NeedCheapest
	NeedYouden
	NeedComparisons
	NeedSlices
	NeedCases
	NeedBaseline
	NeedDifferences
	NeedWeakSpots
	NeedBootstrap
	NeedWorking
	NeedSpellings
	NeedFacet
	NeedSplit
	NeedHistory
	NeedDataChecks
	NeedOverTime
	NeedCalibrationTest

	// NeedRivals adds the models that are not in focus.
	NeedRivals
)

// NeedSearch has those whose results come from columns that a view does not name.
const NeedSearch = NeedDataChecks | NeedOverTime | NeedWeakSpots

// ofOneRanking has those that speak of a single ranking of two classes.
const ofOneRanking = NeedCurveBands | NeedFolds | NeedWithin | NeedCalibration | NeedPartialAUC

// Has reports whether any of some needs is among them.
func (n Needs) Has(some Needs) bool { return n&some != 0 }

// Results is a dataset seen through a view.
type Results struct {
	View    param.View
	Data    *Description
	Version Version
	// History lists the versions of its series, the oldest first.
	History []Past
	// Headline is the one number that a title gives.
	Headline Headline

	// Judged is the models whose decisions count: the one in focus, or each of many labels.
	// Models is those and any rivals, in the dataset's order.
	Judged, Models []*Model
	Focus          *Model
	// Point is the focus model's.
	Point Point
	// Rates are those by which groups of cases are compared.
	Rates []Rate

	// Classes is nil for two classes, and Confusion is nil unless each case has one class of many.
	Classes   *Classes
	Confusion *Confusion
	// Tuning is nil unless thresholds are found on other rows than these.
	Tuning *Tuning

	Comparisons []Comparison
	// Slices has the view's, and then the dataset's own groups.
	Slices   []*Slice
	Cases    *Cases
	Baseline *Baseline
	// BaselineProblem says why a page's view has no Baseline, though it names one.
	BaselineProblem *problem.Error
	// Differences has those whose intervals the requirements speak of.
	Differences []AskedDifference
	WeakSpots   *WeakSpots
	// SearchedAt is nil unless the weak spots and the checks are of a shared view, whose model or threshold a reader has changed.
	SearchedAt      *Model
	Bootstrap       *Bootstrap
	Working         *Working
	DataChecks      DataChecks
	OverTime        *OverTime
	CalibrationTest *metrics.CalibrationCheck
	// Spellings has the ways in which each class's label is written, unless they are too many.
	Spellings *[2][]string
	Facet     *controls.Facet
	Split     *controls.Split
}

// Tuning is the rows on which thresholds are found, and scores recalibrated.
type Tuning struct {
	Data *Description
	// Shared counts those that are among the rows shown too.
	Shared int
}

// Figure is a named number.
type Figure struct {
	// Key is its name in a requirement.
	Key           string
	Name, Meaning i18n.Phrase
	Value         metrics.Value
}

// Headline is a figure that can also stand in a sentence.
type Headline struct {
	Figure
	Noun i18n.Phrase
}

// IntervalEstimate is a value, and how far it could be off. Its interval is nil if there is none.
type IntervalEstimate struct {
	Value    metrics.Value
	Interval *metrics.Interval
}

// HasOneThreshold is false for many labels, each of which has its own.
func (r *Results) HasOneThreshold() bool { return len(r.Judged) == 1 }

// HasRivals reports whether the dataset has models that are not judged.
func (r *Results) HasRivals() bool { return len(r.Data.Models) > len(r.Judged) }

// FollowsGoal reports whether the view's goal, and not the user, sets the threshold.
func (r *Results) FollowsGoal() bool { return r.View.Goal.Aim != "" && !r.View.Threshold.Defined() }

// Link returns the view to share. It fixes the threshold, unless it says how to find it.
func (r *Results) Link() param.View {
	v := r.View
	if r.HasOneThreshold() && !r.FollowsGoal() {
		v.Threshold = metrics.Value(r.Point.Threshold)
	}
	if zones := r.Focus.Zones; zones != nil && zones.Found == nil {
		v.Review = param.ClearingAt(zones.Clearing.Threshold, r.Focus.LowerIsPositive())
	}
	if v.Goal.Aim.Rate() == "" && v.MaxMissed == 0 {
		v.Goal.Sure = 0
	}
	return v
}

// PointAt returns the focus model's point at another threshold.
func (r *Results) PointAt(threshold float64) Point { return PointAt(r.Focus, threshold, &r.View) }

// Cost returns what some mistakes cost, at the view's prices and prevalence.
func (r *Results) Cost(c metrics.Counts) float64 {
	return r.View.Goal.InUse(c).Cost(r.View.Goal.CostFP, r.View.Goal.CostFN)
}

// Rate returns the rate that the view plots for each slice.
func (r *Results) Rate() Rate {
	chosen := slices.IndexFunc(r.Rates, func(rate Rate) bool { return rate.Key == r.View.Rate })
	return r.Rates[max(0, chosen)]
}

// TunesThreshold reports whether there are rows to tune on, and they serve for more than recalibration.
func (r *Results) TunesThreshold() bool {
	return r.Tuning != nil && (r.View.Chooses() || r.View.Recalibrate == "")
}

// FiltersNotTuned lists the filter's conditions on columns that the rows to tune on are not chosen by.
func (r *Results) FiltersNotTuned() (where []string) {
	if r.Tuning == nil {
		return nil
	}
	for _, c := range r.Data.Conditions {
		isOfColumn := func(other table.Condition) bool { return other.Column == c.Column }
		if !slices.ContainsFunc(r.Tuning.Data.Conditions, isOfColumn) && !dataset.NamesSide(c) {
			where = append(where, c.String())
		}
	}
	return where
}
