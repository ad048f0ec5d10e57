//go:build peers

package e2e

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func runIn(t *testing.T, folder, command string, arguments ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	run := exec.Command(command, arguments...)
	run.Dir, run.Stderr, run.Env = folder, &stderr, append(os.Environ(), "LC_ALL=C.UTF-8")
	out, err := run.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, out, &stderr)
	}
	return string(out)
}

// printedNumbers lists, in a script's order, the numbers that roclab gives.
func printedNumbers(s *server, id, view string) (numbers []float64) {
	rows := must(csv.NewReader(strings.NewReader(s.get("/d/"+id+"/paper/table.csv?"+view).want(s.t, 200).body)).ReadAll())
	for i, row := range rows[1:] {
		cells := row[8:]
		if row[0] != rows[i][0] {
			cells = append(row[3:6:6], cells...)
		}
		for _, cell := range cells {
			numbers = append(numbers, must(strconv.ParseFloat(cmp.Or(cell, "NaN"), 64)))
		}
	}
	for _, pair := range decode[struct {
		Comparisons []struct {
			P float64 `json:"p_holm"`
		}
	}](s.get("/d/" + id + "/report.json?" + view).body).Comparisons {
		numbers = append(numbers, pair.P)
	}
	return numbers
}

var printed = regexp.MustCompile(`(?m)^  \S+ (\S+) \((\S+) to (\S+)\)$|TP ([\d.]+), FP ([\d.]+), FN ([\d.]+), TN ([\d.]+)$|^  p \(Holm\) (\S+)$`)

func wantPrinted(t *testing.T, output string, want []float64) {
	t.Helper()
	var got []float64
	for _, line := range printed.FindAllStringSubmatch(output, -1) {
		for _, text := range strings.Fields(strings.Join(line[1:], " ")) {
			got = append(got, must(strconv.ParseFloat(text, 64)))
		}
	}
	for i := range want {
		if len(got) != len(want) || math.IsNaN(got[i]) != math.IsNaN(want[i]) || math.Abs(got[i]-want[i]) > 1e-6 {
			t.Fatalf("number %d differs in\n%v\nfrom\n%v\n%s", i, got, want, output)
		}
	}
}

func TestPeersGiveAPapersNumbersFromTheUsersFile(t *testing.T) {
	t.Parallel()
	s := serve(t)
	clinic := s.get("/samples/clinic.csv").want(t, 200).body
	european := "Studie März\n\n" + strings.NewReplacer(",", ";", ".", ",", "South", "Süd", "yes", "kränk", "no", "wohl").Replace(clinic)
	const markers = "label=sepsis&score=CRP&score=Procalcitonin&score=Platelets&rank_censored=true&keep=*"
	stacked := "id,model,y,score\n"
	for i := range 60 {
		stacked += fmt.Sprintf("%d,m%d,%d,%d\n", i%30, i/30, i%2, i*i%17+4*(i%2))
	}
	for _, c := range []struct {
		name, file, options, view string
		needsData                 bool
	}{
		{"gaps.csv", clinic, markers, "missing=each&lower=Platelets&cutoff=CRP:20&cutoff=CRP:9999&where=age>=40&where=site=north", false},
		{"filtered.csv", clinic, strings.TrimSuffix(markers, "&keep=*") + "&where=site!=South&where=age!=50|51",
			"interval=exact&auc_interval=wald&confidence=0.9&ties=positive&cutoff=Platelets:200&best=eer", false},
		{"european.csv", must(charmap.Windows1252.NewEncoder().String(european)), markers + "&positive=kränk&encoding=windows-1252",
			"where=site=Süd", false},
		{"study.xlsx", clinicWorkbook(t, clinic), markers, "missing=each&where=age<80", false},
		{"days.csv", s.get("/samples/fraud.csv").body, "label=is_fraud&score=new_model&keep=day",
			"where=day>=2026-05-03&where=day!=2026-06-01", false},
		{"tally.csv", readCase("tally.csv"), "counts=n", "", false},
		{"logits.csv", readCase("two-logits.csv"), "", "", false},
		{"classes.csv", readCase("four-logits.csv"), "task=auto", "positive=2", false},
		{"awkward.csv", awkwardNames, awkwardScores, "", false},
		{"percent.csv", "y,risk\n1,90%\n1,40%\n0,55%\n0,10%\n1,70%\n0,5%\n", "", "", true},
		{"visits.csv", readCase("visits.csv"), "", "cutoff=0.5&cutoff=0.97&cutoff=2", true},
		{"wards.csv", readCase("wards.csv"), "cluster=bed&weight=w", "interval=exact&auc_interval=wald&lower=score_b", true},
		{"audit.csv", readCase("audit-named.csv"), "", "confidence=0.9&cutoff=0.5&cutoff=0.1", true},
		{"thinned.csv", auditRows(1500), "label=label&score=score&score=points&missing=flag",
			"lower=points&cutoff=score:0.3&cutoff=points:650", true},
		{"fitted.csv", readCase("promise.csv"), "", "recalibrate=isotonic", true},
		{"patients.csv", readCase("visits.csv"), "per_cluster=max", "", true},
		{"alerts.csv", withRival(s.get("/samples/alerts.csv").body), "", "cutoff=0.5&cutoff=0.1", true},
		{"chances.csv", readCase("chances.csv"), "label_chance=kept", "", true},
		{"cohort.csv", readCase("cohort.csv"), "time=years&horizon=5", "", true},
		{"lists.csv", readCase("two-named-lists.csv"), "", "", true},
		{"stacked.csv", stacked, "label=y&score=score&model_column=model", "", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			id, folder := s.save(c.file, c.options+"&name="+c.name).ID, t.TempDir()
			fetch := func(name string) {
				check(t, os.WriteFile(filepath.Join(folder, name), []byte(s.get("/d/"+id+"/paper/"+name+"?"+c.view).want(t, 200).body), 0o600))
			}
			if c.needsData {
				fetch("data.csv")
			} else {
				check(t, os.WriteFile(filepath.Join(folder, c.name), []byte(c.file), 0o600))
			}
			for script, command := range map[string]string{"check.R": "Rscript", "check.py": cmp.Or(os.Getenv("ROCLAB_TEST_PYTHON"), "python3")} {
				fetch(script)
				wantPrinted(t, runIn(t, folder, command, script), printedNumbers(s, id, c.view))
			}
		})
	}
}

func TestPeersTypesetTheTableAndReadTheFigure(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if _, stderr, exit := roclab(awkwardNames, "eval", "-", "--label", "ill", "--score", "2", "--score", "3", "--score", "4", "--ties",
		"positive", "--paper", folder); exit != 0 {
		t.Fatal(stderr)
	}
	const document = `\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{table}\includegraphics{figure.pdf}\end{document}`
	check(t, os.WriteFile(filepath.Join(folder, "paper.tex"), []byte(document), 0o600))
	runIn(t, folder, "pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex")
	text := runIn(t, folder, "pdftotext", "paper.pdf", "-")
	for _, want := range []string{"input{x} 5% &", "Sensitivity, %", "1 − Specificity", "[β] µg"} {
		if !strings.Contains(text, want) {
			t.Errorf("the paper lacks %q:\n%s", want, text)
		}
	}
	if fonts := runIn(t, folder, "pdffonts", "figure.pdf"); !regexp.MustCompile(`Identity-H +yes`).MatchString(fonts) {
		t.Errorf("the font is not embedded:\n%s", fonts)
	}
}
