package report_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
)

var samples = flag.Int("samples", 50, "files for each figure of how often a claim is false")

// visit is a synthetic row. Unless a world changes it, its risk is honest, and its rival is as good.
type visit struct {
	patient, site, month, label int
	// level is the part of the marker that a patient's visits share.
	level, marker, noise, risk, rival, weight float64
	split, extra                              string
	isUnlabelled                              bool
}

// sampling is a design and a size.
type sampling struct {
	design string
	rows   int
}

var samplings = []sampling{
	{"plain", 300}, {"clustered", 300}, {"weighted", 300}, {"plain", 6000}, {"clustered", 6000}, {"weighted", 6000},
}

// draw gives patients five visits that share half of their marker and their luck, or keeps one low score in four.
func (s sampling) draw(r *rand.Rand) (rows []visit) {
	var level, luck float64
	var patient, site int
	for i := 0; len(rows) < s.rows; i++ {
		if s.design != "clustered" || i%5 == 0 {
			patient, site, level, luck = i, r.IntN(4), r.NormFloat64(), r.NormFloat64()
		}
		v := visit{patient: patient, site: site, level: level, weight: 1, split: "test", extra: "x"}
		v.month, v.noise = 1+r.IntN(12), r.NormFloat64()
		v.marker = (level + r.NormFloat64()) / math.Sqrt2
		v.risk = logistic(2*v.marker - 1)
		v.rival = logistic(2*v.marker - 1 + 1e-3*v.noise)
		if distuv.UnitNormal.CDF((luck+r.NormFloat64())/math.Sqrt2) < v.risk {
			v.label = 1
		}
		if s.design == "weighted" && v.marker < 0 {
			v.weight = 4
		}
		if r.Float64() < 1/v.weight {
			rows = append(rows, v)
		}
	}
	return rows
}

// world changes each row. Extra names the last column.
type world struct {
	change      func(*visit, *rand.Rand)
	extra, view string
}

func timesOdds(factor float64) func(*visit, *rand.Rand) {
	return func(v *visit, _ *rand.Rand) { v.risk = factor * v.risk / (1 - v.risk + factor*v.risk) }
}

// blur replaces a share of the marker's variance by noise.
func blur(v *visit, share, noise float64) float64 {
	return logistic(2*(math.Sqrt(1-share)*v.marker+math.Sqrt(share)*noise) - 1)
}

func blurWhere(share float64, is func(*visit) bool) func(*visit, *rand.Rand) {
	return func(v *visit, _ *rand.Rand) {
		if is(v) {
			v.risk = blur(v, share, v.noise)
		}
	}
}

func inFirstSite(v *visit) bool { return v.site == 0 }
func isLate(v *visit) bool      { return v.month > 6 }

var worlds = map[string]world{
	"sound":         {change: func(*visit, *rand.Rand) {}, view: "slice=site"},
	"equal rivals":  {change: func(v *visit, r *rand.Rand) { v.risk, v.rival = blur(v, 0.3, v.noise), blur(v, 0.3, r.NormFloat64()) }},
	"better rival":  {change: func(v *visit, _ *rand.Rand) { v.risk = blur(v, 0.3, v.noise) }},
	"odds at limit": {change: timesOdds(metrics.OddsTolerance)},
	"odds doubled":  {change: timesOdds(2)},
	"noise":         {change: func(v *visit, _ *rand.Rand) { v.risk = logistic(v.noise) }},
	"reversed":      {change: func(v *visit, _ *rand.Rand) { v.risk = 1 - blur(v, 0.7, v.noise) }},
	"weak site":     {change: blurWhere(0.4, inFirstSite)},
	"bad site":      {change: blurWhere(1, inFirstSite), view: "slice=site"},
	"slight decay":  {change: blurWhere(0.1, isLate)},
	"decay":         {change: blurWhere(0.8, isLate)},
	"same within":   {change: func(v *visit, r *rand.Rand) { v.patient = r.IntN(20) }},
	"users apart": {change: func(v *visit, _ *rand.Rand) {
		v.patient = int(20 * distuv.UnitNormal.CDF(v.marker))
		v.risk = (float64(v.patient) + logistic(v.noise)) / 20
	}},
	"strong column": {extra: "size", change: func(v *visit, _ *rand.Rand) { v.extra = fmt.Sprintf("%.2f", v.level) }},
	"leak":          {extra: "ward", change: func(v *visit, r *rand.Rand) { v.extra = fmt.Sprint("w", 3*v.label+r.IntN(3)) }},
	"sound split": {view: "where=split%3Dtest", change: func(v *visit, _ *rand.Rand) {
		v.split = []string{"train", "test"}[v.site%2]
	}},
	"mixed split": {change: func(v *visit, _ *rand.Rand) { v.split = []string{"train", "test"}[v.site%2] }},
	"ids on both sides": {view: "where=split%3Dtest", change: func(v *visit, r *rand.Rand) {
		v.split, v.patient = []string{"train", "test"}[r.IntN(2)], v.patient/4
	}},
	"copies":        {extra: "dose", change: func(v *visit, _ *rand.Rand) { v.extra = fmt.Sprintf("%.3f", v.noise) }},
	"a full year":   {extra: "follow_up_days", change: func(v *visit, r *rand.Rand) { v.extra = fmt.Sprint(365 - v.label*r.IntN(365)) }},
	"late entries":  {extra: "follow_up_days", change: func(v *visit, r *rand.Rand) { v.extra = fmt.Sprint(1 + r.IntN(365)) }},
	"random labels": {change: func(v *visit, _ *rand.Rand) { v.isUnlabelled = v.site == 0 }},
	"chosen labels": {change: func(v *visit, r *rand.Rand) { v.isUnlabelled = v.risk < 0.5 && r.IntN(2) == 0 }},
	"tuned alike":   {change: func(*visit, *rand.Rand) {}, view: promiseElsewhere},
	"tuned, decay":  {change: blurWhere(0.8, isLate), view: promiseElsewhere},
}

const promiseElsewhere = "tune=day%3C2026-07-01&where=day%3E%3D2026-07-01&best=min_recall&target=0.8&sure=0.95"

func (s sampling) rowsIn(name string, r *rand.Rand) []visit {
	rows := s.draw(r)
	for i := range rows {
		worlds[name].change(&rows[i], r)
	}
	for i := 0; name == "copies" && i < len(rows); i += 25 {
		rows[i+1] = rows[i]
	}
	return rows
}

func (s sampling) reportIn(t *testing.T, name string, r *rand.Rand) *report.Report {
	w, options := worlds[name], "label=label&score=risk&score=rival"
	if s.design == "weighted" {
		options += "&weight=w"
	}
	var file strings.Builder
	fmt.Fprintf(&file, "patient_id,site,split,day,w,label,risk,rival,%s\n", cmp.Or(w.extra, "x"))
	for _, v := range s.rowsIn(name, r) {
		label := fmt.Sprint(v.label)
		if v.isUnlabelled {
			label = ""
		}
		fmt.Fprintf(&file, "%d,s%d,%s,2026-%02d-15,%v,%s,%.5f,%.5f,%s\n", v.patient, v.site, v.split, v.month, v.weight, label, v.risk,
			v.rival, v.extra)
	}
	return enginetest.Report(t, enginetest.Open(t, enginetest.Read(t, file.String(), options), nil, w.view), report.WithSummary)
}

// truthIn ranks the chosen rows of a sample so large that it stands for the world.
func truthIn(name string, keep func(*visit) bool) *metrics.Ranking {
	var scores [2][]float64
	for _, v := range (sampling{"plain", 600_000}).rowsIn(name, rand.New(rand.NewPCG(34, 0))) {
		if keep(&v) {
			scores[v.label] = append(scores[v.label], v.risk)
		}
	}
	ranking, _ := metrics.Rank(scores[1], scores[0])
	return ranking
}

func not(is func(*visit) bool) func(*visit) bool { return func(v *visit) bool { return !is(v) } }

var (
	trueAUC   = sync.OnceValue(func() metrics.Value { return truthIn("sound", isLate).Summary().AUC })
	trueDecay = sync.OnceValue(func() float64 { return float64(truthIn("slight decay", isLate).Summary().AUC - trueAUC()) })
	trueGap   = sync.OnceValue(func() float64 {
		missed := func(keep func(*visit) bool) metrics.Value {
			return truthIn("weak site", keep).Counts(0.5, metrics.TiesNegative).FNR()
		}
		return float64(missed(inFirstSite) - missed(not(inFirstSite)))
	})
)

type test func(*report.Report) bool

func finding(kind, words string) test {
	return func(r *report.Report) bool {
		return slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
			return f.Kind == kind && strings.Contains(f.Says.In(i18n.English), words)
		})
	}
}

func finds(kind string) test { return finding(kind, "") }

func warns(code string) test {
	return func(r *report.Report) bool {
		return slices.ContainsFunc(r.Warnings(), func(n problem.Note) bool { return string(n.Code) == code })
	}
}

func gapIsReal(r *report.Report) bool {
	gap := analysis.LargestGap(r.Slices[0].Groups, r.Rates[1])
	return gap != nil && gap.P <= 0.05
}

// hasWrongGrade takes each grade to mean a range of AUCs.
func hasWrongGrade(r *report.Report) bool {
	for words, claimed := range map[string]metrics.Interval{
		"classes well": {0.85, 1}, "at least fairly": {0.7, 1}, "classes fairly well": {0.7, 0.85}, "poorly": {0.5, 0.7},
	} {
		if finding("quality", words)(r) {
			return !claimed.Holds(float64(trueAUC()))
		}
	}
	return false
}

// claims lists each with a world in which it is false, and one in which it is true. Unless nil, isFalse tells the first apart further.
var claims = []struct {
	name, falseIn, trueIn string
	isSaid, isFalse       test
}{
	{"`leak`", "strong column", "leak", finds("leak"), nil},
	{"`overlap`", "sound split", "ids on both sides", finds("overlap"), nil},
	{"`training_rows`", "sound split", "mixed split", finds("training_rows"), nil},
	{"`copies`", "sound", "copies", finds("copies"), nil},
	{"`unfinished`", "a full year", "late entries", finds("unfinished"), nil},
	{"`selective_labels`", "random labels", "chosen labels", warns("selective_labels"), nil},
	{"`quality`: a grade", "sound", "sound", finding("quality", "separates"), hasWrongGrade},
	{"`quality`: better than guessing", "noise", "better rival", func(r *report.Report) bool {
		return finding("quality", "separates")(r) || finding("quality", "does better")(r)
	}, nil},
	{"`below_chance`", "noise", "reversed", warns("below_chance"), nil},
	{"`within`", "same within", "users apart", finds("within"), nil},
	{"`rival`", "equal rivals", "better rival", finding("rival", "really"), nil},
	{"`weak_spot`", "sound", "bad site", finds("weak_spot"), nil},
	{"`no_weak_spot`", "weak site", "sound", finds("no_weak_spot"), func(r *report.Report) bool { return r.WeakSpots.Power.Gap <= trueGap() }},
	{"`change`", "sound", "decay", finds("change"), nil},
	{"`steady`", "slight decay", "sound", finds("steady"), func(r *report.Report) bool {
		return max(-r.OverTime.Gap[0], r.OverTime.Gap[1]) < math.Abs(trueDecay())
	}},
	{"`miscalibrated`", "odds at limit", "odds doubled", finds("miscalibrated"), nil},
	{"`calibrated`", "odds at limit", "sound", finds("calibrated"), nil},
	{"`short_of_target`", "tuned alike", "tuned, decay", warns("short_of_target"), nil},
	{"A slice's largest gap", "sound", "bad site", gapIsReal, nil},
}

// figures is the table of docs/metrics.md. A cell has how often a claim is said when false, and when true.
type figures struct {
	sync.Mutex
	cells map[string]*[6][2]float64
}

func (f *figures) add(claim string, column, when int, share float64) {
	f.Lock()
	defer f.Unlock()
	if f.cells[claim] == nil {
		f.cells[claim] = new([6][2]float64)
	}
	f.cells[claim][column][when] += share
}

// want fails where a false claim is shown to be made more often than it may be, or a large sample seldom gives a true one.
func (f *figures) want(t *testing.T, claim string, most float64) {
	t.Helper()
	line, n := "| "+claim+" |", float64(*samples)
	for column, cell := range f.cells[claim] {
		line += fmt.Sprintf(" %.1f; %.0f |", 100*cell[0], 100*cell[1])
		if metrics.Wilson(cell[0]*n, n)[0] > most || column >= 3 && cell[1] < 0.2 {
			t.Errorf("%s, %v: said %.3f of the time when false, and %.3f when true", claim, samplings[column], cell[0], cell[1])
		}
	}
	t.Log(line)
}

func TestClaimsAreSeldomFalse_Long(t *testing.T) {
	t.Parallel()
	all := &figures{cells: map[string]*[6][2]float64{}}
	t.Cleanup(func() {
		for _, c := range claims {
			all.want(t, c.name, 0.07)
		}
	})
	for column, s := range samplings {
		t.Run(fmt.Sprint(s), func(t *testing.T) {
			t.Parallel()
			for i, name := range slices.Sorted(maps.Keys(worlds)) {
				random, runs := rand.New(rand.NewPCG(uint64(column), uint64(i))), *samples/5
				for _, c := range claims {
					if c.falseIn == name {
						runs = *samples
					}
				}
				for range runs {
					r := s.reportIn(t, name, random)
					for _, c := range claims {
						if c.falseIn == name && c.isSaid(r) && (c.isFalse == nil || c.isFalse(r)) {
							all.add(c.name, column, 0, 1/float64(runs))
						}
						if c.trueIn == name && c.isSaid(r) {
							all.add(c.name, column, 1, 1/float64(runs))
						}
					}
				}
			}
		})
	}
}
