package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
)

// Topic is one thing that a report can look into. An output names topics, and never the results that they take.
type Topic struct {
	needs analysis.Needs
	// moreNeeds, unless nil, gives those that depend on the view.
	moreNeeds func(*analysis.Description, *param.View) analysis.Needs
	// asked, unless nil, says whether a view's whole report has the topic.
	asked func(*param.View) bool
	// sections gives its tables in a whole report, and fill, unless nil, its part of the JSON.
	sections layout
	fill     func(i18n.Reader, *analysis.Results, *JSON)
}

type layout = func(i18n.Reader, *Report) []Section

// Topics is a list of them.
type Topics = []*Topic

// wholeTopics lists those that a report may have, in its order.
var wholeTopics = Topics{
	WithRequirements, WithBaseline, withNumbers, withPopulation, withZones, withBands, withCutoffs, withComparisons, withTuning,
	WithWeakSpots, WithSlices, WithBootstrap, WithCases,
}

var (
	// Whole is every topic that the view asks for.
	Whole = &Topic{}
	// WithSummary has all the findings, some of which take a search of every column.
	WithSummary = &Topic{
		needs: analysis.NeedDataChecks | analysis.NeedOverTime | analysis.NeedCalibrationTest | analysis.NeedFolds |
			analysis.NeedWithin | analysis.NeedRivals | analysis.NeedComparisons | analysis.NeedBaseline,
		moreNeeds: func(d *analysis.Description, _ *param.View) analysis.Needs {
			return onlyIf(len(d.Describing()) > 0, analysis.NeedWeakSpots)
		},
	}
	// WithFirstFindings has those that take no work, to show while the others are pending.
	WithFirstFindings = &Topic{}

	// WithRequirements has each number that the view's rules may speak of.
	WithRequirements = &Topic{
		asked: func(v *param.View) bool { return len(v.Require) > 0 },
		moreNeeds: func(d *analysis.Description, v *param.View) analysis.Needs {
			needs := modelNeeds(d, v) | analysis.NeedBaseline | analysis.NeedDifferences
			needs |= onlyIf(slices.ContainsFunc(v.Require, starting(analysis.Against)), analysis.NeedRivals)
			needs |= onlyIf(slices.ContainsFunc(v.Require, starting("slices.")), analysis.NeedSlices)
			return onlyIf(len(v.Require) > 0, needs)
		},
		sections: requirementsSections,
	}
	// WithBaseline compares with the view's baseline, if it has one.
	WithBaseline = &Topic{needs: analysis.NeedBaseline, sections: sectionIf(HasBaseline, BaselineSection)}
	// WithWeakSpots searches the columns for where the model errs.
	WithWeakSpots = &Topic{
		needs: analysis.NeedWeakSpots, asked: func(v *param.View) bool { return v.WeakSpots },
		fill:     func(l i18n.Reader, r *analysis.Results, out *JSON) { out.WeakSpots = NewWeakSpots(l, r.WeakSpots) },
		sections: sectionIf(showsWeakSpots, weakSpotsSection),
	}
	// WithSlices has the view's slices, and the dataset's groups.
	WithSlices = &Topic{needs: analysis.NeedSlices, sections: func(l i18n.Reader, r *Report) []Section { return groupSections(l, r.Results) }}
	// WithBootstrap finds the threshold again on resamples.
	WithBootstrap = &Topic{
		needs: analysis.NeedBootstrap, asked: func(v *param.View) bool { return v.BootstrapRounds > 0 },
		fill:     func(_ i18n.Reader, r *analysis.Results, out *JSON) { out.Bootstrap = newBootstrap(r.Bootstrap) },
		sections: sectionIf(func(r *analysis.Results) bool { return r.Bootstrap != nil }, BootstrapSection),
	}
	// WithCases lists a page of cases.
	WithCases = &Topic{
		needs: analysis.NeedCases, asked: func(v *param.View) bool { return v.Lists() },
		fill:     func(_ i18n.Reader, r *analysis.Results, out *JSON) { out.Cases = NewCases(r.Cases) },
		sections: sectionIf(func(r *analysis.Results) bool { return r.Cases != nil }, CasesSection),
	}

	withNumbers = &Topic{
		needs: analysis.NeedRivals | analysis.NeedFolds, moreNeeds: modelNeeds,
		sections: func(l i18n.Reader, r *Report) []Section { return wordingOf(r.Data).sections(l, r.Results) },
	}
	withComparisons = &Topic{needs: analysis.NeedComparisons | analysis.NeedFolds, sections: comparisonSections}
	withPopulation  = &Topic{sections: sectionIf(IsMuchUnlabelled, PopulationSection)}
	withZones       = &Topic{sections: sectionIf(func(r *analysis.Results) bool { return r.Focus.Zones != nil }, ZonesSection)}
	withBands       = &Topic{sections: sectionIf(func(r *analysis.Results) bool { return r.View.HasBands }, BandsSection)}
	withCutoffs     = &Topic{sections: sectionIf(func(r *analysis.Results) bool { return len(r.View.Cutoffs) > 0 }, cutoffsSection)}
	withTuning      = &Topic{sections: sectionIf((*analysis.Results).TunesThreshold, TuningSection)}
)

// These are drawn only by a page's tools, images or a paper.
var (
	WithCurves      = &Topic{needs: analysis.NeedCurves | analysis.NeedCurveBands | analysis.NeedFolds}
	WithRivals      = &Topic{needs: analysis.NeedRivals}
	WithTests       = &Topic{needs: analysis.NeedRivals | analysis.NeedComparisons | analysis.NeedFolds | analysis.NeedPartialAUC}
	WithCertainty   = &Topic{needs: analysis.NeedFolds | analysis.NeedWithin, moreNeeds: ofConfidence}
	WithDoubts      = &Topic{needs: analysis.NeedDataChecks | analysis.NeedWithin}
	WithPromise     = &Topic{needs: analysis.NeedAlternative}
	WithFit         = &Topic{needs: analysis.NeedFit}
	WithReliability = &Topic{needs: analysis.NeedCalibration | analysis.NeedReliabilityBand | analysis.NeedCalibrationTest}
	WithLeastCost   = &Topic{needs: analysis.NeedCheapest}
	WithBands       = &Topic{needs: analysis.NeedBands}
	WithWorking     = &Topic{needs: analysis.NeedWorking}
	WithHistory     = &Topic{needs: analysis.NeedHistory}
	WithFilter      = &Topic{needs: analysis.NeedFacet}
	WithSplit       = &Topic{needs: analysis.NeedSplit}
	WithOrigins     = &Topic{needs: analysis.NeedYouden | analysis.NeedSpellings}
)

func ofConfidence(d *analysis.Description, _ *param.View) analysis.Needs {
	return onlyIf(d.Task() == param.MultiClass && d.HasConfidence, WithReliability.needs)
}

// modelNeeds is for each model's own numbers.
func modelNeeds(_ *analysis.Description, v *param.View) analysis.Needs {
	return analysis.NeedCalibration | analysis.NeedPartialAUC |
		onlyIf(v.Calibration, analysis.NeedFit|analysis.NeedReliability) |
		onlyIf(v.Goal.Sure > 0, analysis.NeedAlternative) |
		onlyIf(v.HasBands, analysis.NeedBands)
}

func onlyIf(isWanted bool, needs analysis.Needs) analysis.Needs {
	if isWanted {
		return needs
	}
	return 0
}

func sectionIf(has func(*analysis.Results) bool, section func(i18n.Reader, *analysis.Results) Section) layout {
	return func(l i18n.Reader, r *Report) []Section {
		if !has(r.Results) {
			return nil
		}
		return []Section{section(l, r.Results)}
	}
}

func (t *Topic) isAsked(v *param.View) bool { return t.asked == nil || t.asked(v) }

func needsOf(topics []*Topic, d *analysis.Description, v *param.View) (needs analysis.Needs) {
	if slices.Contains(topics, Whole) {
		asked := slices.DeleteFunc(slices.Clone(wholeTopics), func(t *Topic) bool { return !t.isAsked(v) })
		topics = slices.Concat(topics, asked)
	}
	for _, t := range topics {
		needs |= t.needs
		if t.moreNeeds != nil {
			needs |= t.moreNeeds(d, v)
		}
	}
	return needs
}
