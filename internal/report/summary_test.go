package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/report"
)

// patient is a synthetic row. Its label is drawn at its risk, so its score is an honest probability.
type patient struct {
	id, site, split, extra    string
	month, age, label         int
	marker, risk, rival, dose float64
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func cohort(random *rand.Rand, n int) []patient {
	rows := make([]patient, n)
	for i := range rows {
		p := patient{id: fmt.Sprint("p", i), site: fmt.Sprint("s", random.IntN(4)), split: "test", extra: "x"}
		p.month, p.age, p.marker = 1+random.IntN(12), 20+random.IntN(60), random.NormFloat64()
		p.dose = random.Float64()
		logOdds := 2*p.marker - 1
		p.risk, p.rival = logistic(logOdds), logistic(logOdds+random.NormFloat64())
		if random.Float64() < p.risk {
			p.label = 1
		}
		rows[i] = p
	}
	return rows
}

func fileOf(rows []patient, extra string) string {
	var file strings.Builder
	fmt.Fprintf(&file, "case_id,site,split,day,age,dose,%s,label,risk,rival\n", extra)
	for _, p := range rows {
		fmt.Fprintf(&file, "%s,%s,%s,2026-%02d-15,%d,%.3f,%s,%d,%.4f,%.4f\n",
			p.id, p.site, p.split, p.month, p.age, p.dose, p.extra, p.label, p.risk, p.rival)
	}
	return file.String()
}

// faultsIn lists the kinds of finding that are not calm.
func faultsIn(t *testing.T, file, view string) (kinds []string) {
	t.Helper()
	s := enginetest.Open(t, enginetest.Read(t, file, "label=label&score=risk&score=rival"), nil, view)
	findings := enginetest.Report(t, s, report.WithSummary).Findings
	isSorted := slices.IsSortedFunc(findings, func(a, b report.Finding) int { return int(b.Gravity - a.Gravity) })
	if len(findings) > 6 || !isSorted || !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Kind == "quality" }) {
		t.Errorf("the summary is %+v", findings)
	}
	for _, f := range findings {
		if f.Gravity != report.Calm {
			kinds = append(kinds, f.Kind)
		}
	}
	return kinds
}

func each(change func(*patient, *rand.Rand)) func([]patient, *rand.Rand) []patient {
	return func(rows []patient, random *rand.Rand) []patient {
		for i := range rows {
			change(&rows[i], random)
		}
		return rows
	}
}

// trainingCopies adds some of the rows again as training rows, beside others.
func trainingCopies(change func(*patient, *rand.Rand)) func([]patient, *rand.Rand) []patient {
	return func(rows []patient, random *rand.Rand) []patient {
		training := append(each(change)(slices.Clone(rows[:100]), random), cohort(random, 2*len(rows))[len(rows):]...)
		return append(rows, each(func(p *patient, _ *rand.Rand) { p.split = "train" })(training, random)...)
	}
}

func newID(p *patient, _ *rand.Rand) { p.id += "b" }

func TestEachPlantedFaultIsFound_Long(t *testing.T) {
	t.Parallel()
	const onlyTest = "where=split%3Dtest"
	for name, c := range map[string]struct {
		kind, extra, view string
		plant             func([]patient, *rand.Rand) []patient
	}{
		"a code for the outcome": {"leak", "ward", "", each(func(p *patient, r *rand.Rand) { p.extra = fmt.Sprint("w", 3*p.label+r.IntN(3)) })},
		"a bill after it": {"leak", "bill", "", each(func(p *patient, r *rand.Rand) {
			p.extra = fmt.Sprint(float64(p.label) + r.Float64())
		})},
		"a date that only positives have": {"leak", "treated", "", each(func(p *patient, r *rand.Rand) {
			p.extra = []string{"", fmt.Sprintf("20%d-%02d-%02d", 20+r.IntN(5), 1+r.IntN(12), 1+r.IntN(28))}[p.label]
		})},
		"a score made from the label": {"leak", "x", "", each(func(p *patient, _ *rand.Rand) { p.rival = (p.rival + float64(p.label)) / 2 })},
		"training rows": {"training_rows", "x", "", each(func(p *patient, r *rand.Rand) {
			p.split = []string{"train", "test"}[r.IntN(2)]
		})},
		"a training flag": {"training_rows", "is_train", "", each(func(p *patient, r *rand.Rand) { p.extra = fmt.Sprint(r.IntN(2)) })},
		"ids on both sides": {"overlap", "x", onlyTest, trainingCopies(func(p *patient, r *rand.Rand) {
			p.age, p.risk = 20, r.Float64()
		})},
		"rows on both sides": {"overlap", "x", onlyTest, trainingCopies(newID)},
		"copies": {"copies", "x", "", func(rows []patient, r *rand.Rand) []patient {
			return append(rows, each(newID)(slices.Clone(rows[:60]), r)...)
		}},
		"late entries":   {"unfinished", "follow_up_days", "", each(func(p *patient, r *rand.Rand) { p.extra = fmt.Sprint(1 + r.IntN(365)) })},
		"low scores":     {"idle", "x", "", each(func(p *patient, _ *rand.Rand) { p.risk /= 3 })},
		"inflated odds":  {"miscalibrated", "x", "", each(func(p *patient, _ *rand.Rand) { p.risk = 3 * p.risk / (1 + 2*p.risk) })},
		"a better rival": {"rival", "x", "", each(func(p *patient, _ *rand.Rand) { p.risk, p.rival = p.rival, p.risk })},
		"a bad site": {"weak_spot", "x", "", each(func(p *patient, r *rand.Rand) {
			if p.site == "s0" {
				p.risk = r.Float64()
			}
		})},
		"a late decay": {"change", "x", "", each(func(p *patient, r *rand.Rand) {
			if p.month > 10 {
				p.risk = r.Float64()
			}
		})},
	} {
		for seed := range uint64(10) {
			random := rand.New(rand.NewPCG(seed, 25))
			if found := faultsIn(t, fileOf(c.plant(cohort(random, 1500), random), c.extra), c.view); !slices.Contains(found, c.kind) {
				t.Errorf("%s, seed %d: found %q", name, seed, found)
			}
		}
	}
}

// No doubt about the data may be found. Flaws are tested for, and so are found by chance: weak spots in up to 5% of samples.
func TestCleanDataHasACalmSummary_Long(t *testing.T) {
	t.Parallel()
	const samples = 60
	flaws, all := map[string]int{}, 0
	for name, c := range map[string]struct {
		extra, view string
		rows        int
		vary        func([]patient, *rand.Rand) []patient
	}{
		"plain": {"x", "", 1500, each(func(*patient, *rand.Rand) {})},
		"small": {"x", "", 150, each(func(*patient, *rand.Rand) {})},
		"coarse, so that rows agree by chance": {"x", "", 1500, each(func(p *patient, _ *rand.Rand) {
			p.risk, p.rival, p.dose, p.age = (math.Floor(20*p.risk)+0.5)/20, math.Round(5*p.rival)/5, 0, p.age/20
		})},
		"a strong and honest column": {"size", "", 600, each(func(p *patient, _ *rand.Rand) { p.extra = fmt.Sprintf("%.2f", p.marker) })},
		"a sound split": {"x", "where=split%3Dtest", 1500, each(func(p *patient, r *rand.Rand) {
			p.split = []string{"train", "test"}[r.IntN(2)]
		})},
		"a full year for every negative": {"follow_up_days", "", 600, each(func(p *patient, r *rand.Rand) {
			p.extra = fmt.Sprint(365 - p.label*r.IntN(365))
		})},
		"five visits that share their fate": {"x", "", 200, func(rows []patient, r *rand.Rand) (visits []patient) {
			for _, p := range slices.Repeat(rows, 5) {
				p.rival = logistic(2*p.marker - 1 + r.NormFloat64())
				visits = append(visits, p)
			}
			return visits
		}},
	} {
		for seed := range uint64(samples) {
			random := rand.New(rand.NewPCG(seed, uint64(len(name))))
			all++
			for _, kind := range faultsIn(t, fileOf(c.vary(cohort(random, c.rows), random), c.extra), c.view) {
				flaws[kind]++
				if !slices.Contains([]string{"weak_spot", "change", "miscalibrated", "rival"}, kind) {
					t.Errorf("%s, seed %d: found %s", name, seed, kind)
				}
			}
		}
	}
	t.Log(all, "samples:", flaws)
	if flaws["weak_spot"] > all/20 || flaws["change"]+flaws["miscalibrated"]+flaws["rival"] > all/30 {
		t.Errorf("false alarms in %d samples: %v", all, flaws)
	}
}
