package charts

import (
	"math"
	"testing"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
)

func TestBothEndsOfEveryAxisLieBeyondAnyScores(t *testing.T) {
	t.Parallel()
	for _, scores := range [][]float64{
		{0, 1}, {0.2, 0.9}, {0.7, 0.7}, {0, 0}, {1, 1}, {-5, -5}, {0.3, 0.30000000000000004}, {0, 2e-13, 5e-13}, {1e-300, 0.5}, {5e-324, 1e-323},
		{-40, 0.5, 120}, {0.01, 0.1}, {1, 10, 100}, {1e15, 1e15 + 2}, {-1.7e308, 1.7e308}, {0.1, 1e200}, {1e-20, 1 - 1e-16}, {0.999, 0.9999},
		{0.03, 2.07},
	} {
		source := dataset.FromClasses("", "positive", dataset.Scores{Name: "m", ByClass: dataset.ByClass[float64]{scores[:1], scores[1:]}})
		for _, kind := range []param.Axis{param.LinearAxis, param.LogAxis, param.LogitAxis, param.RankAxis} {
			for _, lower := range []string{"", "&lower=m"} {
				topics := report.Topics{report.WithCurves, report.WithLeastCost, report.WithReliability}
				s := enginetest.Report(t, enginetest.Open(t, source, nil, "axis="+string(kind)+lower), topics...).Results
				axis := NewScoreAxis(s)
				if low, high := axis.Ends(); !(low < scores[0] && high > scores[len(scores)-1]) || axis.Knots[len(axis.Knots)-1][0] != 1 {
					t.Errorf("%v on a %s axis: from %v to %v", scores, kind, low, high)
				}
				var binned float64
				for edges, i := axis.edges(), 1; i < len(edges); i++ {
					positives, negatives := s.Focus.Between(edges[i-1], edges[i])
					binned += positives + negatives
				}
				if binned != float64(len(scores)) {
					t.Errorf("%v on a %s axis: the bins hold %v", scores, kind, binned)
				}
				plots := []*Plot{Scores(s, axis), Cost(s, axis), ROC.Plot(s), LogROC.Plot(s), PrecisionRecall.Plot(s), Lift.Plot(s)}
				if analysis.AreRisks(s.Focus) {
					plots = append(plots, Calibration(s))
				}
				for _, p := range plots {
					if _, err := p.JSON(i18n.English); err != nil {
						t.Errorf("%v on a %s axis: %v", scores, kind, err)
					}
				}
			}
		}
	}
}

func TestALogAxisGivesEachDecadeTheSameRoom(t *testing.T) {
	t.Parallel()
	a := Log("", 0.002, 0.002, 10) // from 0.001
	for value, want := range map[float64]float64{0.001: 0, 0.01: 0.25, 0.1: 0.5, 10: 1} {
		if got := a.Position(value); math.Abs(got-want) > 1e-3 || math.Abs(a.Value(got)/value-1) > 1e-9 {
			t.Errorf("%v is at %v, want %v", value, got, want)
		}
	}
}

func TestPayloadsDoNotGrowWithTheData(t *testing.T) {
	t.Parallel()
	p := param.DefaultGenerator
	p.Cases, p.Random = 300_000, true
	source, err := dataset.Generate(p)
	if err != nil {
		t.Fatal(err)
	}
	r := enginetest.Report(t, enginetest.Open(t, source, nil, ""), report.WithCurves).Results
	if text, err := ROC.Plot(r).JSON(i18n.English); err != nil || len(text) > 70_000 {
		t.Errorf("%d bytes, %v", len(text), err)
	}
}
