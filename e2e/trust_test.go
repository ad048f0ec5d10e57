package e2e

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestASavedDatasetKeepsItsClustersAndNotItsIDs(t *testing.T) {
	t.Parallel()
	s := serve(t)
	file := strings.ReplaceAll(readCase("visits.csv"), "\nP", "\nsecret-")
	saved := s.save(file, "")
	s.kill()
	for _, name := range []string{s.db, s.db + "-wal"} {
		if stored, _ := os.ReadFile(name); bytes.Contains(stored, []byte("secret-")) {
			t.Errorf("%s holds an id", name)
		}
	}
	s.start()
	const clustered = `"cluster":{"column":"patient_id","clusters":30}`
	s.get(saved.report()).want(t, 200, clustered, `"auc_se":0.03372855086`)
	s.get(saved.report()+"?cluster=patient_id&per_cluster=max").want(t, 200, clustered, `"rows":30,`)
	s.get(saved.report()+"?cluster=none").want(t, 200, `"cluster":null`, `"auc_se":0.03060784860`)
	s.get(saved.report()+"?where=patient_id%3D3").want(t, 422, "no_such_column")
	for _, route := range []string{"/d/" + saved.ID, "/d/" + saved.ID + "/report.html"} {
		s.get(route).want(t, 200, "157 rows from 30 patients")
	}
	if cases := s.get("/d/"+saved.ID+"/cases.csv").want(t, 200).body; strings.Contains(cases, "patient_id") {
		t.Errorf("the cases have the ids' column: %.100s", cases)
	}
	s.get(s.save(file, "cluster=none&keep=*").report()).want(t, 200, `"cluster":null`)
}

func TestIDsThatRepeatOnlyLateInAFileAreStillClusters(t *testing.T) {
	t.Parallel()
	var file strings.Builder
	file.WriteString("patient_id,label,score\n")
	for row := range 6000 {
		fmt.Fprintf(&file, "%d,%d,0.%04d\n", row%5000, row%2, row)
	}
	out, complaint, _ := roclab("", "eval", "--json", writeFile(t, "late.csv", file.String()))
	if !strings.Contains(out, `"clusters": 5000`) {
		t.Errorf("%s%.600s", complaint, out)
	}
}

func TestTheGatePairsTwoFilesOfTheSameCases(t *testing.T) {
	t.Parallel()
	gate := []string{"eval", caseFile("now.csv"), "--baseline", caseFile("before.csv")}
	stdout, stderr, exit := roclab("", append(gate, "--require", "auc_difference_ci.low>=0")...)
	// The difference is 0.031363 and its z is 1.68475, by pROC.
	for _, want := range []string{"NOT MET", "−0.005123", `matched by "id"`, "7 cases got better and 12 got worse", "DeLong’s paired test"} {
		if exit != 3 || !strings.Contains(stdout, want) {
			t.Fatalf("status %d, and no %q in\n%s%s", exit, want, stdout, stderr)
		}
	}
	if stdout, stderr, _ = roclab("", append(gate, "--cell", "worse", "--csv")...); strings.Count(stdout, "\n") != 1+12 {
		t.Errorf("the cases that got worse are\n%s%s", stdout, stderr)
	}
	if _, stderr, exit = roclab("", "eval", caseFile("now.csv"), "--cell", "worse"); exit != 1 || !strings.Contains(stderr, "same cases") {
		t.Errorf("status %d: %s", exit, stderr)
	}
	_, stderr, exit = roclab("", append(gate, "--require", "ks_difference_ci.low>0")...)
	if exit != 1 || !strings.Contains(stderr, "no interval") {
		t.Errorf("status %d: %s", exit, stderr)
	}
}
