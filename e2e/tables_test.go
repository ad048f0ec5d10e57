package e2e

import (
	"bufio"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestASavedTableIsChosenFromAgain(t *testing.T) {
	t.Parallel()
	s := serve(t)
	const classes = "pet,p_cat,p_dog,p_fox\ncat,0.7,0.2,0.1\ndog,0.1,0.6,0.3\nfox,0.2,0.7,0.1\n"
	all, lean := s.save(classes, "label=pet&positive=cat&keep=*"), s.save(classes, "label=pet&positive=cat")
	s.get(all.report()+"?positive=dog").want(t, 200, `"name":"p_dog"`, `"auc":0.5,`)
	s.get(lean.report()+"?positive=dog").want(t, 422, "choose_score", "was not kept")
	s.get(s.save("label,score,n\n1,9,\"1,234\"\n0,2,5\n", "keep=n").report()+"?weight=n").want(t, 422, "Line 2", "upload it again")

	stacked := s.save(readCase("stacked.csv"), "")
	s.get(stacked.report()).want(t, 200, `"p_value":0.00425`)
	s.get(s.save(readCase("stacked.csv"), "model_column=none").report()).want(t, 200, `"name":"score"`)
	s.get(s.save(readCase("stacked.csv"), "model_column=model").report()).want(t, 200, `"p_value":0.00425`)
	s.get(s.save(readCase("stacked.csv"), "keep=*").report()+"?model_column=model").want(t, 200, `"p_value":0.00425`)

	slashes := s.save(readCase("slashes.csv"), "keep=day").report() + "?where=day%3E%3D2026-04-01"
	s.get(slashes).want(t, 422, "choose_dates")
	s.get(slashes+"&dates=dmy").want(t, 200, `"rows":20`)

	test := s.save(readCase("payments.csv"), "label=is_fraud&keep=country&where=split%3Dtest")
	s.get(test.report()).want(t, 200, `"rows":191`, `"filtered":409`)
	s.get(test.report()+"?where=split%3Dtrain").want(t, 422, "no_such_column")
}

func TestARepeatedOptionIsWarnedOf(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.call("POST", "/api/v1/evaluate?label=is_fraud&group=split&group=country", readCase("payments.csv")).want(t, 200, `"group":"country"`,
		"repeated_option")
	s.get(s.save(readCase("payments.csv"), "label=is_fraud&group=split&group=country").report()).want(t, 200, "repeated_option")
	s.get("/?threshold=0.2&threshold=0.7").want(t, 200, "takes one value")
	if stdout, _, _ := roclab(readCase("payments.csv"), "eval", "-", "--label=is_fraud", "--group=split",
		"--group=country"); !strings.Contains(
		stdout,
		`Only "country" is used`,
	) {
		t.Error(stdout)
	}
}

func TestOpenServesAFileAndStoresNothing(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	command := exec.Command(binary, "open", must(filepath.Abs(caseFile("payments.parquet"))), "--label", "is_fraud", "--where", "split=test",
		"--no-browser")
	command.Dir, command.Env = home, append(os.Environ(), "HOME="+home, "XDG_DATA_HOME="+home, "TMPDIR="+home)
	out := must(command.StdoutPipe())
	check(t, command.Start())
	s := &server{t: t, process: command}
	defer s.kill()
	line := must(bufio.NewReader(out).ReadString('\n'))
	go func() { _, _ = io.Copy(io.Discard, out) }()
	link := must(url.Parse(strings.TrimSpace(line[strings.Index(line, "http://"):])))
	s.url = "http://" + link.Host
	s.get(link.RequestURI()).want(t, 200, "AUC 0.838", "Nothing is stored")
	s.get("/api/v1/datasets/"+filepath.Base(link.Path)+"/report?label=chargeback&where=country%3DNA").want(t, 200, `"rows":104`)
	s.call("POST", "/api/v1/datasets", readCase("ten.csv")).want(t, 403)
	if left := must(os.ReadDir(home)); link.Hostname() != "127.0.0.1" || len(left) > 0 {
		t.Errorf("it serves at %s, and wrote %v", link, left)
	}
}
