package analysis_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// The table in docs/metrics.md is from: go test ./internal/analysis -run Hold -v -samples 4000
var samples = flag.Int("samples", 200, "how many samples each simulation draws")

// world is a population in which a score is a bell curve about 0, or about gap for a positive.
// Two models are equally good in it, and a case's site says nothing.
type world struct {
	name            string
	auc, prevalence float64
	// draw writes a sample's rows, given a way to write one.
	draw func(w world, random *rand.Rand, row rowWriter)
	// column heads the value that draw gives each row, if any.
	column string
}

// rowWriter takes a row's site, its value of the world's column, its class and the noise in its two scores.
type rowWriter func(site int, value float64, isPositive bool, noise [2]float64)

func normalCDF(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

func (w world) gap() float64 { return -2 * math.Erfcinv(2*w.auc) }

// threshold lies midway between the classes.
func (w world) threshold() float64 { return w.gap() / 2 }

func (w world) countsAt(threshold float64) metrics.Counts {
	recall, fpr := 1-normalCDF(threshold-w.gap()), 1-normalCDF(threshold)
	p, n := w.prevalence, 1-w.prevalence
	return metrics.Counts{TP: p * recall, FN: p * (1 - recall), FP: n * fpr, TN: n * (1 - fpr)}
}

func (w world) averagePrecision() (sum float64) {
	const steps = 2000
	for i := range steps {
		threshold := w.gap() + math.Sqrt2*math.Erfcinv(2*(float64(i)+0.5)/steps)
		sum += float64(w.countsAt(threshold).Precision()) / steps
	}
	return sum
}

// noise gives two models' errors, which share half their variance.
func noise(random *rand.Rand) [2]float64 {
	shared := random.NormFloat64()
	return [2]float64{(shared + random.NormFloat64()) / math.Sqrt2, (shared + random.NormFloat64()) / math.Sqrt2}
}

func mix(share float64, a, b [2]float64) [2]float64 {
	return [2]float64{math.Sqrt(share)*a[0] + math.Sqrt(1-share)*b[0], math.Sqrt(share)*a[1] + math.Sqrt(1-share)*b[1]}
}

func independent(cases int) func(world, *rand.Rand, rowWriter) {
	return func(w world, random *rand.Rand, row rowWriter) {
		for i := range cases {
			row(random.IntN(4), float64(i), i < 2 || i > 3 && random.Float64() < w.prevalence, noise(random))
		}
	}
}

// clustered gives each cluster one class and one site, and this share of its rows' variance.
func clustered(clusters int, share float64, size func(*rand.Rand) int) func(world, *rand.Rand, rowWriter) {
	return func(w world, random *rand.Rand, row rowWriter) {
		for id := range clusters {
			site, isPositive, own := random.IntN(4), random.Float64() < w.prevalence, noise(random)
			for range size(random) {
				row(site, float64(id), isPositive, mix(share, own, noise(random)))
			}
		}
	}
}

// visits gives each row its own class, as the lesions of one patient have.
func visits(clusters, rows int) func(world, *rand.Rand, rowWriter) {
	return func(w world, random *rand.Rand, row rowWriter) {
		for id := range clusters {
			site, own := random.IntN(4), noise(random)
			for range rows {
				row(site, float64(id), random.Float64() < w.prevalence, mix(0.3, own, noise(random)))
			}
		}
	}
}

// stratified keeps each of many cases with a chance that depends on its class and its first score.
func stratified(cases int, chance func(w world, isPositive bool, score float64) float64) func(world, *rand.Rand, rowWriter) {
	return func(w world, random *rand.Rand, row rowWriter) {
		for range cases {
			isPositive, own := random.Float64() < w.prevalence, noise(random)
			if kept := chance(w, isPositive, w.score(isPositive, own[0])); random.Float64() < kept {
				row(random.IntN(4), 1/kept, isPositive, own)
			}
		}
	}
}

func (w world) score(isPositive bool, noise float64) float64 {
	if isPositive {
		return noise + w.gap()
	}
	return noise
}

func byScore(_ world, _ bool, score float64) float64 {
	switch {
	case score > 2:
		return 0.8
	case score > 1:
		return 0.25
	}
	return 0.1
}

func byClass(_ world, isPositive bool, _ float64) float64 {
	if isPositive {
		return 1
	}
	return 0.05
}

func ten(*rand.Rand) int { return 10 }

func skewed(random *rand.Rand) int { return 1 + int(4*math.Exp(random.NormFloat64())) }

// audit keeps about two low-scoring positives, each of which then weighs 3% of them all. One sample in eight has none.
var audit = world{"An audit that keeps 1 low score in 30", 0.97, 0.1, stratified(10000, audited), "sampling_weight"}

var cards = world{"Rare positives within 100 large clusters", 0.9, 0.05, visits(100, 50), "user"}

func audited(_ world, _ bool, score float64) float64 {
	if score > 1.1 {
		return 0.8
	}
	return 1.0 / 30
}

var worlds = []world{
	{"60 patients, ten rows each", 0.8, 0.5, clustered(60, 0.7, ten), "patient_id"},
	{"The same, with a class for each row", 0.8, 0.3, visits(60, 10), "patient_id"},
	{"Ten repeats of 100 cases", 0.8, 0.4, clustered(100, 0.95, ten), "id"},
	{"80 clusters of 1 to about 50 rows", 0.8, 0.4, clustered(80, 0.5, skewed), "user"},
	{"60 cases at an AUC of 0.98", 0.98, 0.5, independent(60), "id"},
	{"200 cases", 0.8, 0.5, independent(200), "id"},
	{"20 positives in 1,000", 0.9, 0.02, independent(1000), "id"},
	{"Sampled by score, weights 1.25 to 10", 0.88, 0.1, stratified(4000, byScore), "sampling_weight"},
	{"All positives, one negative in 20", 0.88, 0.02, stratified(5000, byClass), "sampling_weight"},
	audit,
	cards,
}

// sample gives a table with both models, and the same rows as two tables of one model each. Reading them from
// files would take ten times as long. The clusters are left to be found.
func (w world) sample(seed int) (both *dataset.Source, each [2]*dataset.Source) {
	names := []string{"label", "score_a", "score_b", w.column, "site"}
	var labels, sites []uint8
	var values [3][]float64
	w.draw(w, rand.New(rand.NewPCG(uint64(seed), 22)), func(site int, value float64, isPositive bool, noise [2]float64) {
		labels, sites = append(labels, 0), append(sites, uint8(site))
		if isPositive {
			labels[len(labels)-1] = 1
		}
		for i, x := range []float64{w.score(isPositive, noise[0]), w.score(isPositive, noise[1]), value} {
			values[i] = append(values[i], x)
		}
	})
	info := func(i int) table.Info { return table.Info{Name: names[i], Position: i + 1} }
	all := table.New(len(labels), nil, table.Words(info(0), []string{"0", "1"}, labels), table.Floats(info(1), values[0]),
		table.Floats(info(2), values[1]), table.Floats(info(3), values[2]), table.Words(info(4), []string{"N", "E", "S", "W"}, sites))
	source := func(scores ...int) *dataset.Source {
		s := &dataset.Source{Table: all, Roles: roles.Roles{Label: 1, Scores: scores}}
		if w.column == "sampling_weight" {
			s.Roles.Weight = 4
		}
		return s
	}
	return source(2, 3), [2]*dataset.Source{source(2), source(3)}
}

// record is how one estimate fared over many samples.
type record struct {
	held           int
	widths, values []float64
}

func (r *record) add(e analysis.IntervalEstimate, truth float64) {
	if e.Interval == nil {
		return
	}
	if e.Interval[0] <= truth && truth <= e.Interval[1] {
		r.held++
	}
	r.widths = append(r.widths, e.Interval[1]-e.Interval[0])
	r.values = append(r.values, float64(e.Value))
}

// width is the median interval's, over that of the range in which 95% of the estimates fell.
func (r *record) width() float64 {
	slices.Sort(r.widths)
	slices.Sort(r.values)
	n := len(r.values)
	return r.widths[n/2] / (r.values[n-1-n/40] - r.values[n/40])
}

// wantShare allows for the luck of so few samples: two and a half standard errors.
func wantShare(t *testing.T, what string, count int, low, high float64) string {
	t.Helper()
	n := float64(*samples)
	slack := func(share float64) float64 { return 2.5 * math.Sqrt(share*(1-share)/n) }
	share := float64(count) / n
	if share < low-slack(low) || share > high+slack(high) {
		t.Errorf("%s: %.1f%%, not %.0f%% to %.0f%%", what, 100*share, 100*low, 100*high)
	}
	return fmt.Sprintf("%.1f", 100*share)
}

func heightAt(band metrics.Band, x float64) analysis.IntervalEstimate {
	at := max(1, slices.IndexFunc(band, func(b metrics.Bounds) bool { return b.X >= x }))
	left, right := band[at-1], band[at]
	along := (x - left.X) / (right.X - left.X)
	between := metrics.Interval{left.Low + along*(right.Low-left.Low), left.High + along*(right.High-left.High)}
	return analysis.IntervalEstimate{Interval: &between}
}

func TestIntervalsHold_Long(t *testing.T) {
	t.Parallel()
	const widest = 1.6
	keys := []string{"auc", "average_precision", "recall", "fpr", "precision", "f1", "balanced_accuracy", "mcc", "roc_band", "pr_band"}
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			records, truth, precision := make([]record, len(keys)), w.countsAt(w.threshold()), w.averagePrecision()
			for seed := range *samples {
				_, each := w.sample(seed)
				session := enginetest.Open(t, each[0], nil, fmt.Sprint("threshold=", w.threshold()))
				m := enginetest.Report(t, session, report.WithCurves).Focus
				records[0].add(m.AUC, w.auc)
				records[1].add(m.AveragePrecision, precision)
				for i := 2; i < len(keys)-2; i++ {
					d := analysis.Metric(keys[i])
					records[i].add(m.Point.Estimate(d), float64(d.Of(truth, 1)))
				}
				records[len(keys)-2].add(heightAt(m.ROCBand, float64(truth.FPR())), float64(truth.Recall()))
				records[len(keys)-1].add(heightAt(m.PrecisionBand, float64(truth.Recall())), float64(truth.Precision()))
			}
			var cells []string
			widestSeen := 0.0
			for i, key := range keys {
				if strings.HasSuffix(key, "band") { // which may be cautious
					cells = append(cells, wantShare(t, key, records[i].held, 0.92, 1))
					continue
				}
				cells = append(cells, wantShare(t, key, records[i].held, 0.92, 0.99))
				widestSeen = max(widestSeen, records[i].width())
				if width := records[i].width(); width > widest {
					t.Errorf("%s: %.2f times as wide as it need be", key, width)
				}
			}
			t.Logf("| %s | %s | %.2f |", w.name, strings.Join(cells, " | "), widestSeen)
		})
	}
}

func TestTestsHoldTheirLevel_Long(t *testing.T) {
	t.Parallel()
	names := []string{"two models", "their average precision", "a paired baseline", "its recall", "cases changed", "a weak spot"}
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			rejected := make([]int, len(names))
			excludesZero := func(e analysis.IntervalEstimate) bool {
				return e.Interval != nil && (e.Interval[0] > 0 || e.Interval[1] < 0)
			}
			for seed := range *samples {
				file, each := w.sample(seed)
				view := fmt.Sprint("threshold=", w.threshold())
				both := enginetest.Report(t, enginetest.Open(t, file, nil, view), report.WithWeakSpots)
				since := enginetest.Report(t, enginetest.Open(t, each[0], each[1], view+"&on=row&require=recall_difference_ci.low>0"))
				change := since.Baseline.Changes[0]
				if !change.Paired {
					t.Fatal("the baseline is not paired")
				}
				for i, rejects := range []bool{
					both.Comparisons[0].P <= 0.05,
					excludesZero(both.Comparisons[0].AveragePrecision),
					change.Test.P <= 0.05,
					excludesZero(since.Differences[0].IntervalEstimate),
					change.Changed.P <= 0.05,
					both.WeakSpots.Found > 0,
				} {
					if rejects {
						rejected[i]++
					}
				}
			}
			var cells []string
			for i, name := range names {
				cells = append(cells, wantShare(t, name, rejected[i], 0, 0.07))
			}
			t.Logf("| %s | %s |", w.name, strings.Join(cells, " | "))
		})
	}
}
