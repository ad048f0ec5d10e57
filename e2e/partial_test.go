package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// withRival adds a noisier copy of the last column, which had no say in who got a label.
func withRival(file string) string {
	r, lines := rand.New(rand.NewPCG(1, 2)), strings.Split(strings.TrimSpace(file), "\n")
	for i, line := range lines[1:] {
		var score float64
		must(fmt.Sscan(line[strings.LastIndex(line, ",")+1:], &score))
		lines[i+1] += fmt.Sprintf(",%.4f", 0.7*score+0.3*r.Float64())
	}
	lines[0] += ",new_score"
	return strings.Join(lines, "\n") + "\n"
}

// paymentLog has a label where labelled says so. A quarter of the rows are positive, and scores rise by drift in June.
func paymentLog(rows int, drift float64, labelled func(row int, score float64, isPositive bool) bool) (file string, truth []string) {
	r := rand.New(rand.NewPCG(3, 4))
	var out strings.Builder
	out.WriteString("id,day,shop,amount,label,score\n")
	for row := range rows {
		label, signal, month := "0", r.NormFloat64(), 1+6*row/rows
		if r.Float64() < 0.25 {
			label, signal = "1", signal+1.8
		}
		if month == 6 {
			signal += drift
		}
		score := math.Round(1e4/(1+math.Exp(2.7-1.8*signal))) / 1e4
		if truth = append(truth, label); !labelled(row, score, label == "1") {
			label = ""
		}
		fmt.Fprintf(&out, "%d,2026-%02d-10,%c,%d,%s,%v\n", row, month, 'a'+row%3, 10+row%90, label, score)
	}
	return out.String(), truth
}

func onlyAlerts(_ int, score float64, _ bool) bool { return score > 0.5 }

func audited(row int, score float64, _ bool) bool { return score > 0.5 || row%11 == 0 }

func noLabels(int, float64, bool) bool { return false }

func first[A, B any](a A, _ B) A { return a }

var notANumber = regexp.MustCompile(`\bNaN\b|[+-]Inf\b|<no value>`)

func TestEveryOutputTakesRowsWithoutALabel(t *testing.T) {
	t.Parallel()
	s := serve(t)
	whole := s.save(first(paymentLog(900, 0, func(int, float64, bool) bool { return true })), "keep=*")
	empty := s.save(first(paymentLog(900, 0, noLabels)), "keep=*")
	for name, d := range map[string]saved{
		"whole":       whole,
		"blank":       empty,
		"no column":   s.save(first(paymentLog(900, 0, audited)), "keep=*&label=none&score=score"),
		"audited":     s.save(withRival(first(paymentLog(1500, 0, audited))), "keep=*"),
		"only alerts": s.save(withRival(first(paymentLog(900, 0, onlyAlerts))), "keep=*"),
		"not lately":  s.save(first(paymentLog(900, 0, func(row int, _ float64, _ bool) bool { return row < 600 })), "keep=*"),
	} {
		for _, view := range []string{
			"slice=shop&slice=day&group=shop&amount=amount&baseline=" + whole.ID + "&require=auc>0.5&require=recall_difference_ci.low>0",
			"best=budget&target=50&prevalence=0.01&cutoff=0.2&axis=rank&cluster=amount&baseline=" + empty.ID,
			"best=min_precision&target=0.8&sure=0.9&tune=shop%3Da&lower=score&baseline=" + empty.ID,
		} {
			routes := []string{"/embed/d/@?", "/d/@/share?", "/d/@/report.json?", "/d/@/report.html?", "/d/@/paper?", "/d/@/cases.csv?",
				"/d/@/thresholds.csv?", "/d/@/cases.csv?to_label=20&", "/live/d/@/markdown?", "/live/d/@/history?", "/api/v1/datasets/@/point?"}
			for _, tab := range strings.Fields("summary cut certainty useful slices cases models baseline views data export") {
				routes = append(routes, "/d/@?tab="+tab+"&")
			}
			for _, kind := range strings.Fields("summary roc scores slices baseline history") {
				routes = append(routes, "/d/@/chart/"+kind+".svg?")
			}
			for _, route := range routes {
				r := s.get(strings.Replace(route, "@", d.ID, 1) + view)
				if strings.HasPrefix(route, "/embed") { // which takes no key
					r = s.get("/embed/d/" + d.ID + "?" + s.sealed(d.ID, view))
				}
				isPage := strings.Contains(route, "tab=") || strings.Contains(route, "embed")
				if bad := notANumber.FindString(r.body); r.status >= 500 || isPage && r.status != 200 || bad != "" &&
					!strings.Contains(route, "paper") {
					t.Errorf("%s: %s%s gives %d %s", name, route, view, r.status, bad)
				}
			}
		}
	}
}

func TestTheCorrectionIsSaidFirstAndFailsAGateThatTheLabelsAloneWouldPass(t *testing.T) {
	t.Parallel()
	s, file := serve(t), readCase("reviewed-alerts.csv")
	out, _, exit := roclab(file, "eval", "-", "--require", "recall>=0.8")
	if exit != 3 || !strings.Contains(out, "not met.\n- Corrected for who got a label, recall is 51%") ||
		!strings.Contains(out, "would say 89%") {
		t.Errorf("exit %d:\n%s", exit, out)
	}
	d := s.save(file, "")
	for _, route := range []string{"/embed/d/" + d.ID, "/d/" + d.ID + "/chart/summary.svg", "/d/" + d.ID + "/paper/table.md"} {
		s.get(route).want(t, 200, "Corrected for who got a label")
	}
	s.get("/d/"+d.ID+"/paper/methods.txt").want(t, 200, "two-phase sampling", "1,000 cases could not be counted")
	s.get("/embed/d/"+s.save(file, "unlabelled=skip").ID).want(t, 200, "Only the cases with a label")
	// 347 of all 1,500 are flagged, which is over this budget though it is of only 500 labelled rows.
	s.evaluate("best=budget_share&target=0.2", "file", file).want(t, 200, `"flagged":0`)
	s.evaluate("best=budget_share&target=0.25", "file", file).want(t, 200, `"flagged":347`)
}

func TestCountsAndWeightsAreCorrectedOnce(t *testing.T) {
	t.Parallel()
	s := serve(t)
	const recall = `"recall":0.51392553104686` // 247 / (247 + 31 × 1153/153)
	s.evaluate("counts=n", "file", "label,prediction,n\n1,1,247\n0,1,100\n1,0,31\n0,0,122\n,0,1000\n").want(t, 200, recall, `"labelled":500`)
	weighted := strings.NewReplacer("prediction\n", "prediction,sampling_weight\n", ",1\n", ",1,1\n", ",0\n",
		fmt.Sprintf(",0,%v\n", 1153.0/153))
	s.evaluate("", "file", weighted.Replace(readCase("reviewed-alerts.csv"))).want(t, 200, recall, `"flagged":347`)
}

func TestMissesThatOnlyComplaintsRevealGiveNoRecall(t *testing.T) {
	t.Parallel()
	file, _ := paymentLog(3000, 0, func(row int, score float64, isPositive bool) bool { return score > 0.5 || isPositive && row%3 == 0 })
	serve(t).evaluate("", "file", file).want(t, 200, `"recall":null`, `"auc":null`, "unlabelled_range")
}

func TestASliceWithNoLabelAmongItsLowScoresHasNoRecall(t *testing.T) {
	t.Parallel()
	file, _ := paymentLog(3000, 0, func(row int, score float64, _ bool) bool { return score > 0.5 || row%6 < 2 && row%7 == 0 })
	groups := decode[struct {
		Models []struct {
			Slices []struct {
				Groups []struct {
					Point struct{ Recall, Precision *float64 }
				}
			}
		}
	}](serve(t).evaluate("slice=shop", "file", file).want(t, 200).body).Models[0].Slices[0].Groups
	if a, c := groups[0].Point, groups[2].Point; a.Recall == nil || c.Recall != nil || c.Precision == nil {
		t.Errorf("shop a has %+v, and shop c %+v", a, c)
	}
}

func TestARequirementNamesATrueShareAndAGapBetweenTwo(t *testing.T) {
	t.Parallel()
	rules := "slice=system&require=positive_share_ci.low>0.6&require=slices.system.a.positive_share>0.75" +
		"&require=slices.system.b.against_first.ci.high<0&require=slices.system.b.against_first.difference<-0.159"
	if body := serve(t).evaluate(rules, "file", readCase("judged.csv")).want(t, 200).body; strings.Count(body, `"met":true`) != 4 {
		t.Error(body[strings.Index(body, `"requirements"`):])
	}
}

func TestMoreAlertsAreFoundWithoutLabels(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, labelled := range []func(int, float64, bool) bool{noLabels, func(row int, _ float64, _ bool) bool { return row < 9000 }} {
		s.evaluate("summary=true", "file", first(paymentLog(18_000, 0.3, labelled))).want(t, 200, "From 2026-0", "the share flagged is")
		s.evaluate("summary=true", "file", first(paymentLog(18_000, 0, labelled))).want(t, 200, "too few labels to tell")
	}
	unlabelled := "id,score\n1,0.2\n2,0.7\n"
	s.evaluate("", "file", unlabelled).want(t, 422, "choose_label", `"none"`)
	d := s.save(unlabelled, "label=none")
	s.get(s.saveNext(d, unlabelled).report()).want(t, 200, `"label":null`, `"flagged":1`)
	s.get(d.report()+"?calibration=true").want(t, 400, "needs true labels")
	s.get("/d/"+d.ID+"?tab=views").want(t, 200, "This tool needs true labels")
	s.evaluate("label=none", "file", unlabelled+"3,oops\n").want(t, 422, "oops")
}

// filledIn gives each row of a draw its label. Its first cell is an id, which is offset more than its row.
func filledIn(draw string, truth []string, offset int) (file string, blanks int) {
	for i, cells := range must(csv.NewReader(strings.NewReader(draw)).ReadAll()) {
		if row := 0; i > 0 && cells[1] == "" {
			must(fmt.Sscan(cells[0], &row))
			cells[1], blanks = truth[row-offset], blanks+1
		}
		file += strings.Join(cells, ",") + "\n"
	}
	return file, blanks
}

func TestADrawComesBackAsATruthFileWithOrWithoutAnID(t *testing.T) {
	t.Parallel()
	s := serve(t)
	withID, truth := paymentLog(3000, 0, onlyAlerts)
	withoutID := regexp.MustCompile(`(?m)^[^,]*,`).ReplaceAllString(withID, "")
	var recalls []float64
	for offset, file := range map[int]string{0: withID, 2: withoutID} {
		draw, _, _ := roclab(file, "eval", "-", "--to-label", "400")
		again, _, _ := roclab(file, "eval", "-", "--to-label", "400")
		other, _, _ := roclab(file, "eval", "-", "--to-label", "400", "--draw-seed", "1")
		labelled, blanks := filledIn(draw, truth, offset)
		if blanks != 400 || again != draw || other == draw {
			t.Errorf("%d are to be labelled, or the seed does not fix the draw", blanks)
		}
		r := s.evaluate("", "file", file, "truth", labelled).want(t, 200, `"label_chance":"label_chance"`, `"warnings":[]`, `"rows":3000`)
		recalls = append(recalls, decode[struct {
			Models []struct{ Point struct{ Recall float64 } }
		}](r.body).Models[0].Point.Recall)
		s.evaluate("", "file", file, "truth", draw).want(t, 200, "chances_fall_short", `"recall":null`)
	}
	if recalls[0] != recalls[1] || math.Abs(recalls[0]-0.618) > 0.07 { // Φ(1.8 − 1.5)
		t.Errorf("the recalls are %v", recalls)
	}
	s.reader().get("/d/"+s.save(withID, "").ID+"/cases.csv?to_label=10").want(t, 403)
}

func TestUnfinishedFollowUpIsMendedInOneClickAndThePaperSaysHow(t *testing.T) {
	t.Parallel()
	s := serve(t)
	summary := s.get("/live/d/sample-cohort/summary").want(t, 200, "run too high", "Judge it by")
	steps := slices.Collect(strings.Lines(summary.body)) // a slow job tells of its progress first
	summary.body = decode[struct{ HTML string }](steps[len(steps)-1]).HTML
	changes := parse(summary).Find("[data-finding=unfinished] button").AttrOr("value", "")
	s.get("/d/sample-cohort?"+changes).want(t, 200, "The truth is an event by")
	const view = "?time=years&horizon=5"
	if body := s.get("/live/d/sample-cohort/summary"+view).want(t, 200).body; strings.Contains(body, "too high") ||
		strings.Contains(body, "unfinished") {
		t.Error(body)
	}
	s.get("/d/sample-cohort/paper/methods.txt"+view).want(t, 200, "The data held 3,000 cases", "Kaplan–Meier", "Uno H")
	s.get("/d/sample-cohort/paper/table.md"+view).want(t, 200, "an event by 5", "sums of their weights")
	s.get("/d/sample-cohort/paper/check.R"+view).want(t, 200, "Kaplan-Meier")

	file := readCase("cohort.csv")
	s.evaluate("time=years", "file", file).want(t, 400, `"parameter":"horizon"`)
	s.evaluate("horizon=5", "file", file).want(t, 400, `"parameter":"time"`)
	s.evaluate("time=years&horizon=5", "file", file+"900,1.5,2,0.3\n").want(t, 400, "competing events")
	s.evaluate("time=years&horizon=5", "file", file+"900,-1,0,0.3\n").want(t, 422, "not a length of time")
	s.get(s.saveNext(s.save(file, "time=years&horizon=5"), file).report()).want(t, 200, `"auc":0.81662829295972`)
}

func TestManyClassesKeepRowsWithoutALabelAndPromiseNothingOfAnUnfairSample(t *testing.T) {
	t.Parallel()
	s, r := serve(t), rand.New(rand.NewPCG(5, 6))
	classes, labels := "label,shop,p_cat,p_dog,p_fox\n", "y_a,y_b,score_a,score_b\n"
	for row := range 1200 {
		cat, class, truths := r.Float64(), []string{"cat", "dog", "fox"}[r.IntN(3)], fmt.Sprintf("%d,%d", r.IntN(2), r.IntN(2))
		if cat < 0.7 && row%10 > 0 {
			class, truths = "", ","
		}
		classes += fmt.Sprintf("%s,%c,%.4f,%.4f,%.4f\n", class, 'a'+row%2, cat, (1-cat)*0.6, (1-cat)*0.4)
		labels += fmt.Sprintf("%s,%.4f,%.4f\n", truths, cat, r.Float64())
	}
	for _, file := range []string{classes, labels} {
		s.evaluate("task=auto&summary=true", "file", file).want(t, 200, `"population":{"rows":1200`, "is not corrected", "no fair sample")
		s.evaluate("task=auto&best=min_precision&target=0.2&sure=0.9", "file", file).want(t, 400, "Nothing can be promised")
		s.get("/d/"+s.save(file, "task=auto").ID+"?tab=certainty").want(t, 200, "1,200")
	}
	s.evaluate("task=auto&slice=shop", "file", classes).want(t, 200, `"population":{"rows":600`)
}
