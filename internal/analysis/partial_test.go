package analysis_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
)

// partlyKnown is a world in which negatives score N(0, 1), and positives N(gap, 1).
type partlyKnown struct {
	name                      string
	rows                      int
	positives, gap, threshold float64
	// chance is that of a label. With perCluster above 1, that many rows share a class, part of their score, and their luck.
	chance     func(score float64) float64
	perCluster int
	// lost, unless 0, is the rate of loss to follow-up. A positive's event then comes before time 1.
	lost float64
}

func step(at, below float64) func(float64) float64 {
	return func(score float64) float64 {
		if score > at {
			return 1
		}
		return below
	}
}

func slope(middle, steepness float64) func(float64) float64 {
	return func(score float64) float64 { return 0.02 + 0.9/(1+math.Exp(-steepness*(score-middle))) }
}

func evenly(chance float64) func(float64) float64 { return func(float64) float64 { return chance } }

// file also returns every row's true label.
func (w partlyKnown) file(r *rand.Rand) (string, []string) {
	var file strings.Builder
	var truth []string
	file.WriteString("id,user,time,label,score\n")
	var isPositive bool
	var shared, luck float64
	for row := range w.rows {
		size := max(1, w.perCluster)
		if row%size == 0 {
			isPositive, shared, luck = r.Float64() < w.positives, r.NormFloat64(), r.Float64()
		}
		score, label, time := math.Sqrt(0.5)*(shared+r.NormFloat64()), "0", 2.0
		if isPositive {
			score, label, time = score+w.gap, "1", math.Pow(r.Float64(), math.Exp(score/2))
		}
		truth = append(truth, label)
		if left := r.ExpFloat64() / w.lost; left < time {
			time, label = left, "0"
		}
		if luck >= w.chance(score) {
			label = ""
		}
		fmt.Fprintf(&file, "%d,%d,%.5f,%s,%.4f\n", row, row/size, time, label, score)
	}
	return file.String(), truth
}

func (w partlyKnown) options() string {
	options := fmt.Sprintf("score=score&threshold=%v", w.threshold)
	if w.lost > 0 {
		options += "&time=time&horizon=1"
	}
	return options
}

func (w partlyKnown) at(threshold float64) metrics.Counts {
	recall, fpr := distuv.UnitNormal.Survival(threshold-w.gap), distuv.UnitNormal.Survival(threshold)
	return metrics.Counts{TP: w.positives * recall, FN: w.positives * (1 - recall), FP: (1 - w.positives) * fpr,
		TN: (1 - w.positives) * (1 - fpr)}
}

var partlyKnownWorlds = []partlyKnown{
	{name: "a step", rows: 12_000, positives: 0.15, gap: 1.8, threshold: 2, chance: step(2, 0.02)},
	{name: "a step, judged below it", rows: 6000, positives: 0.15, gap: 1.5, threshold: 1, chance: step(1.8, 0.1)},
	{name: "a step, small", rows: 1500, positives: 0.3, gap: 1.2, threshold: 1.2, chance: step(1.2, 0.13)},
	{name: "a slope", rows: 6000, positives: 0.2, gap: 1.5, threshold: 1, chance: slope(1.5, 1.5)},
	{name: "a gentle slope", rows: 3000, positives: 0.3, gap: 1.5, threshold: 1, chance: slope(3, 0.4)},
	{name: "random labels", rows: 5000, positives: 0.3, gap: 1.5, threshold: 0.8, chance: evenly(0.06)},
	{name: "a step, in clusters", rows: 8000, positives: 0.2, gap: 1.5, threshold: 1.5, chance: step(1.5, 0.15), perCluster: 4},
	{name: "random labels, in clusters", rows: 6000, positives: 0.3, gap: 1.5, threshold: 0.8, chance: evenly(0.15), perCluster: 4},
	{name: "censoring", rows: 1000, positives: 0.3, gap: 1.2, threshold: 0.8, chance: evenly(1), lost: 0.8},
}

// tally counts how often each of some intervals holds its true value.
type tally map[string]float64

func (held tally) add(name string, i *metrics.Interval, truth metrics.Value) {
	if held[name] += 0; i != nil && i[0] <= float64(truth) && float64(truth) <= i[1] {
		held[name]++
	}
}

func (held tally) want(t *testing.T, runs float64) {
	t.Helper()
	for name := range held {
		if held[name] /= runs; held[name] < 0.92 || held[name] > 0.99 {
			t.Errorf("the interval of %s holds %.3f of the time", name, held[name])
		}
	}
	t.Log(held)
}

func TestIntervalsAndPromisesHoldWhereTheTruthIsPartlyKnown_Long(t *testing.T) {
	const runs = 1000
	promised := map[string]func(metrics.Counts) metrics.Value{"min_recall": metrics.Counts.Recall, "min_precision": metrics.Counts.Precision}
	for i, w := range partlyKnownWorlds {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			r, held, truth := rand.New(rand.NewPCG(33, uint64(i))), tally{}, w.at(w.threshold)
			made, broken := map[string]int{}, map[string]int{}
			for range runs {
				file, _ := w.file(r)
				source := enginetest.Read(t, file, w.options())
				m := enginetest.Report(t, enginetest.Open(t, source, nil, w.options())).JSON(i18n.English).Models[0]
				held.add("auc", m.AUCInterval, metrics.Value(distuv.UnitNormal.CDF(w.gap/math.Sqrt2)))
				held.add("recall", m.Point.Intervals["recall"], truth.Recall())
				held.add("precision", m.Point.Intervals["precision"], truth.Precision())
				held.add("specificity", m.Point.Intervals["specificity"], 1-truth.FPR())
				held.add("share", m.Population.Interval, truth.Prevalence())
				for goal, rate := range promised {
					s := enginetest.Open(t, source, nil, "best="+goal+"&target=0.7&sure=0.95")
					if found := must(report.Build(t.Context(), s)).Focus.Found; found.IsPromised() {
						if made[goal]++; rate(w.at(found.Threshold)) < 0.7 {
							broken[goal]++
						}
					}
				}
			}
			held.want(t, runs)
			t.Log("promises made", made, "and broken", broken)
			if made["min_recall"] < runs/2 || max(broken["min_recall"], broken["min_precision"]) > 0.065*runs {
				t.Errorf("of %v promises, %v are broken", made, broken)
			}
		})
	}
}

func TestAJudgesCorrectedPassRatesHoldAndBeatTheLabelsAlone_Long(t *testing.T) {
	const runs = 1000
	passRates := [2]float64{0.78, 0.64}
	for name, judge := range map[string]struct {
		gap, favour float64
		isYesOrNo   bool
	}{
		"good": {3.4, 0, false}, "good, yes or no": {3.4, 0, true},
		"biased": {2.5, 1.3, false}, "biased, yes or no": {2.5, 1.3, true},
		"useless": {0, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, held, narrowing := rand.New(rand.NewPCG(34, uint64(len(name)))), tally{}, 0.0
			for range runs {
				var file strings.Builder
				file.WriteString("system,label,score\n")
				for row := range 5000 {
					label, score := "0", r.NormFloat64()-judge.gap/2+judge.favour*float64(row%2)
					if r.Float64() < passRates[row%2] {
						label, score = "1", score+judge.gap
					}
					if judge.isYesOrNo {
						score = max(0, math.Copysign(1, score))
					}
					if r.Float64() >= 0.06 {
						label = ""
					}
					fmt.Fprintf(&file, "%c,%s,%.3f\n", 'A'+row%2, label, score)
				}
				all := enginetest.Evaluate(t, file.String(), "", "slice=system")
				m := all.Models[0]
				a, b := m.Slices[0].Groups[0].Population, m.Slices[0].Groups[1].Population
				held.add("all", m.Population.Interval, metrics.Value(passRates[0]+passRates[1])/2)
				held.add("A", a.Interval, metrics.Value(passRates[0]))
				held.add("B", b.Interval, metrics.Value(passRates[1]))
				held.add("B less A", b.AgainstFirst.Interval, metrics.Value(passRates[1]-passRates[0]))
				narrowing += width(m.Population.Interval) / width(metrics.Wilson(float64(*all.Positives), float64(all.Rows))) / runs
			}
			held.want(t, runs)
			t.Logf("%.2f as wide as from the labels alone", narrowing)
			if narrowing > 1.05 || strings.HasPrefix(name, "good") && narrowing > 0.75 {
				t.Error("that is too wide")
			}
		})
	}
}

func width(i *metrics.Interval) float64 {
	if i == nil {
		return 1
	}
	return i[1] - i[0]
}

// withDraw labels a draw from a file, sends it back as the truth, and gives the model's numbers.
func withDraw(t *testing.T, file string, truth []string, view string) report.ModelJSON {
	t.Helper()
	options := "score=score&label=label"
	var drawn bytes.Buffer
	if err := enginetest.Open(t, enginetest.Read(t, file, options), nil, view).WriteCases(t.Context(), &drawn); err != nil {
		t.Fatal(err)
	}
	var labelled strings.Builder
	for i, cells := range must(csv.NewReader(&drawn).ReadAll()) {
		var row int
		if _, err := fmt.Sscan(cells[0], &row); err == nil && i > 0 {
			cells[1] = truth[row]
		}
		labelled.WriteString(strings.Join(cells, ",") + "\n")
	}
	var o intake.Options
	o.Truth = must(intake.ReadTruth(t.Context(), strings.NewReader(labelled.String()), o))
	source := must(intake.Read(t.Context(), strings.NewReader(file), o)).Source
	return enginetest.Report(t, enginetest.Open(t, source, nil, view)).JSON(i18n.English).Models[0]
}

func TestADrawToLabelGivesSoundAndNarrowerIntervals_Long(t *testing.T) {
	const runs, labels = 400, 600
	for i, w := range []partlyKnown{
		{name: "no labels yet", rows: 10_000, positives: 0.03, gap: 2.5, threshold: 2.3, chance: evenly(0)},
		{name: "only alerts", rows: 10_000, positives: 0.05, gap: 2, threshold: 2.3, chance: step(2.3, 0)},
	} {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			r, held, truth := rand.New(rand.NewPCG(35, uint64(i))), tally{}, w.at(w.threshold)
			var aimed, simple float64
			for run := range runs {
				file, labelOf := w.file(r)
				m := withDraw(t, file, labelOf, fmt.Sprintf("threshold=%v&to_label=%d&draw_seed=%d", w.threshold, labels, run))
				held.add("auc", m.AUCInterval, metrics.Value(distuv.UnitNormal.CDF(w.gap/math.Sqrt2)))
				held.add("recall", m.Point.Intervals["recall"], truth.Recall())
				aimed += width(m.Point.Intervals["recall"])

				atRandom := w
				atRandom.chance = func(score float64) float64 { return max(w.chance(score), float64(labels)/float64(w.rows)) }
				file, _ = atRandom.file(r)
				simple += width(enginetest.Evaluate(t, file, "", w.options()).Models[0].Point.Intervals["recall"])
			}
			held.want(t, runs)
			t.Logf("recall's interval is %.2f as wide as from a simple random draw", aimed/simple)
			if most := [...]float64{0.75, 1}[i]; aimed > most*simple {
				t.Error("that is too wide")
			}
		})
	}
}
