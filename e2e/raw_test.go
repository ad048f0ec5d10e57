package e2e

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
)

const twoLogitsAUC = `"auc":0.98386934166750` // as in the reference cases

func TestLogitsStayOneModelThroughVersionsChoicesAndAPaper(t *testing.T) {
	t.Parallel()
	s, file := serve(t), readCase("two-logits.csv")
	d := s.save(file, "")
	s.get(s.saveNext(d, file).report()).want(t, 200, twoLogitsAUC, `"softmax":["logit_0","logit_1"]`)
	s.get(d.report()+"?positive=0").want(t, 200, twoLogitsAUC, `"name":"logit_0"`)
	s.get("/d/"+d.ID).want(t, 200, "by a softmax")
	s.get("/d/"+d.ID+"/paper/methods.txt").want(t, 200, "by a softmax")
	s.get("/d/"+d.ID+"/paper/check.py").want(t, 200, "softmax(")
	if raw := s.get(d.report()+"?logits=false").want(t, 200).body; strings.Contains(raw, twoLogitsAUC) || strings.Contains(raw, "softmax") {
		t.Error("logits=false takes the softmax")
	}
	many := s.save(readCase("four-logits.csv"), "task=auto")
	s.reader().get(many.report()+"?positive=2").want(t, 200, `"auc":0.9487615347255`)
}

func TestLogitsThatWereSavedAsRivalsStaySoUntilTheyAreMended(t *testing.T) {
	t.Parallel()
	s := serve(t)
	d := s.save(readCase("two-logits.csv"), "score=logit_0&score=logit_1")
	s.get(d.report()).want(t, 200, `"name":"logit_0"`, `"name":"logit_1"`, `"code":"rival_logits"`)
	mended := s.submit(parse(s.get("/d/"+d.ID)).Find("#bench"), "Read them as one model")
	wantText(t, mended, "[data-metric=auc]", "0.984")
}

func TestTheRuleOfLogitsAndOfCodedGapsFlagsWhatTheReportDoes(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, c := range [][2]string{
		{"two-logits.csv", "threshold=0.3"}, {"four-logits.csv", "task=auto&positive=2&best=youden"},
		{"timeouts.csv", "missing=flag"}, {"timeouts.csv", "lower=score"},
	} {
		model := decode[struct {
			Models []struct {
				Point struct{ TP, FP int }
				Rule  struct{ SQL string }
			}
		}](s.evaluate(c[1], "file", readCase(c[0])).want(t, 200).body).Models[0]
		rows, db := must(csv.NewReader(strings.NewReader(readCase(c[0]))).ReadAll()), must(sql.Open("sqlite", ":memory:"))
		db.SetMaxOpenConns(1)
		must(db.Exec("CREATE TABLE cases (" + strings.Join(rows[0], " REAL, ") + " REAL)"))
		for _, row := range rows[1:] {
			must(db.Exec("INSERT INTO cases VALUES (" + strings.Join(row, ", ") + ")"))
		}
		var flagged int
		check(t, db.QueryRow("SELECT SUM("+model.Rule.SQL+") FROM cases").Scan(&flagged))
		check(t, db.Close())
		if flagged != model.Point.TP+model.Point.FP {
			t.Errorf("%v: %s flags %d, and the report %+v", c, model.Rule.SQL, flagged, model.Point)
		}
	}
}

func TestABadLogitIsNamedAndAMissingOneIsSkipped(t *testing.T) {
	t.Parallel()
	s, file := serve(t), readCase("two-logits.csv")
	s.evaluate("", "file", file+"1,oops,0.3\n").want(t, 422, "logit_0", "oops", "202")
	s.evaluate("", "file", file+"1,,0.3\n").want(t, 200, twoLogitsAUC, `"skipped":1`)
	s.evaluate("na=logit_0:oops", "file", file+"1,oops,0.3\n").want(t, 200, twoLogitsAUC, `"skipped":1`)
	s.evaluate("na=logti_0:7", "file", file).want(t, 200, "which no cell has")
}

func TestRivalsOfManyClassesAreInEveryOutput(t *testing.T) {
	t.Parallel()
	s, file := serve(t), readCase("two-verdicts.csv")
	d := s.save(file, "task=auto")
	const behind = "is really right more often than"
	terminal, _, _ := roclab(file, "eval", "-", "--model", "tree", "--all")
	page := s.reader().get("/d/"+d.ID+"?model=tree&tab=models").want(t, 200).body
	for _, output := range []string{terminal, page, s.get("/d/" + d.ID + "/report.html?model=tree").body} {
		if !strings.Contains(output, behind) || !strings.Contains(output, "0.655") || !strings.Contains(output, "0.810") {
			t.Errorf("%.2000s", output)
		}
	}
	s.get("/d/"+d.ID+"/chart/matrix.svg?model=tree").want(t, 200, "· tree", "131 of 200")
	s.get("/embed/d/"+d.ID+"?model=tree").want(t, 200, "· tree", "0.655")
	s.get("/api/v1/datasets/"+d.ID+"/cases?model=tree&actual=*").want(t, 200, `"total":69`)
	s.get(s.saveNext(d, file).report()+"?model=tree&baseline=previous").want(t, 200, `"model":"tree"`, `"name":"forest"`)
	s.get(d.report()+"?model=oak").want(t, 400, "forest", "tree")
	class := parse(s.get("/d/"+d.ID+"?model=tree")).Find(`a[href*="positive=bus"]`).AttrOr("href", "")
	s.get(class).want(t, 200, "&#34;tree&#34;")
}

func TestAnUnknownLabelLeavesEachLabelAsItWouldBeAlone(t *testing.T) {
	t.Parallel()
	s := serve(t)
	d := s.save(readCase("assays.csv"), "task=auto")
	for _, tab := range toolsOf(s, "/d/"+d.ID+"?baseline="+d.ID) {
		s.get("/d/"+d.ID+"?baseline="+d.ID+"&tab="+tab).want(t, 200)
	}
	s.get("/d/"+d.ID+"/report.html").want(t, 200, "for that label alone")
	labels := decode[wholeReport](s.get(d.report()).body).Multilabel.Labels
	for i, name := range []string{"liver", "heart", "skin"} {
		alone := decode[wholeReport](s.get(d.report() + "?label=" + name).body).Models[0].Point
		if fmt.Sprint(alone) != fmt.Sprint(labels[i].Point) {
			t.Errorf("%s has %v among the others, and %v alone", name, labels[i].Point, alone)
		}
	}
}

func TestTheSummaryRanksSeveralModelsAndSaysWhichItSpeaksOf(t *testing.T) {
	t.Parallel()
	text, _, _ := roclab(readCase("blocks.csv"), "eval", "-")
	for _, finding := range listedIn(text) {
		if strings.Contains(finding, `"base" separates`) {
			break
		} else if !strings.Contains(finding, `"base"`) {
			t.Errorf("%q names no model", finding)
		}
	}
	if !strings.Contains(text, `(0.874), "base" (0.810) and`) {
		t.Error(text)
	}
}
