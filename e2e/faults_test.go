//go:build unix

package e2e

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
)

func (s *server) wantSaved(datasets int) {
	s.t.Helper()
	if listed, stderr, _ := roclab("", "datasets", "list", "--db", s.db); strings.Count(listed, "\n") != 1+datasets {
		s.t.Errorf("want %d datasets:\n%s%s", datasets, listed, stderr)
	}
}

// startUpload sends some of a file and waits until the server is reading it. The
// status arrives once the rest is written and closed; 0 means a broken connection.
func (s *server) startUpload(start string) (rest *io.PipeWriter, status chan int) {
	body, rest := io.Pipe()
	status = make(chan int, 1)
	go func() {
		defer close(status)
		if response, err := client.Post(s.url+"/api/v1/datasets", "text/csv", body); err == nil {
			response.Body.Close()
			status <- response.StatusCode
		}
	}()
	must(io.WriteString(rest, start))
	eventually(s.t, "the upload is under way", func() bool { return !s.idle() })
	return rest, status
}

func (s *server) idle() bool {
	return strings.Contains(s.get("/metrics").body, "roclab_work_bytes 0\n")
}

func TestLinksSurviveAKillInTheMiddleOfAnotherSave(t *testing.T) {
	s := serve(t)
	d := s.save(readCase("three-models.csv"), "")
	before := s.get(d.report()).body
	logSize := func() int64 { return must(os.Stat(s.db + "-wal")).Size() }
	quiet := logSize()

	const rows = 3_000_000
	rest, status := s.startUpload(syntheticRows(rows))
	rest.Close()
	eventually(t, "its transaction is being written", func() bool { return logSize() > quiet+1<<20 })
	s.kill()
	<-status

	s.start().get(d.report()).want(t, 200, before)
	listed, _, _ := roclab("", "datasets", "list", "--db", s.db)
	for _, line := range strings.Split(strings.TrimSpace(listed), "\n")[1:] {
		// On a fast disk the kill may come after the commit. Then it must be whole.
		if id := strings.Fields(line)[0]; id != d.ID {
			s.get(saved{ID: id}.report()).want(t, 200, `"rows":3000000`)
		}
	}
	s.save(readCase("ten.csv"), "")
}

func TestAnInterruptedUploadLeavesNothing(t *testing.T) {
	s, temporary := newServer(t), t.TempDir()
	s.launcher = []string{"env", "TMPDIR=" + temporary}
	s.start()
	for _, start := range []string{syntheticRows(1000), syntheticRows(600_000), "PK\x03\x04" + strings.Repeat("x", 6<<20)} {
		rest, status := s.startUpload(start)
		rest.CloseWithError(io.ErrUnexpectedEOF)
		<-status
		eventually(t, "the server lets go", s.idle)
	}
	if s.wantSaved(0); len(must(os.ReadDir(temporary))) > 0 {
		t.Error("temporary files are left")
	}
}

func TestSIGTERMFinishesOpenRequests(t *testing.T) {
	s := serve(t)
	rest, status := s.startUpload(syntheticRows(1000))
	check(t, s.process.Process.Signal(syscall.SIGTERM))
	eventually(t, "it is stopping", func() bool { return strings.Contains(s.log.String(), "stopping") })
	must(io.WriteString(rest, "1,0.5\n"))
	if rest.Close(); <-status != http.StatusCreated {
		t.Error("the upload was not saved")
	}
	check(t, s.process.Wait())
	s.wantSaved(1)
}

func TestAFullDiskRefusesSavesAndReadingGoesOn(t *testing.T) {
	s := newServer(t)
	s.launcher = []string{"sh", "-c", `ulimit -f 4096 && exec "$@"`, "sh"} // no file can grow past 2 or 4 MiB
	d := s.start().save(readCase("ten.csv"), "")
	s.call("POST", "/api/v1/datasets", syntheticRows(700_000)).want(t, 507, "store_full")
	s.call("POST", "/api/v1/evaluate", "PK\x03\x04"+strings.Repeat("x", 6<<20)).want(t, 507, "store_full")
	s.kill()
	s.start().get(d.report()).want(t, 200, `"auc":0.7`)
	s.save(readCase("ten.csv"), "")
	s.wantSaved(2)
}

func TestDamagedScoresAreNeverShown(t *testing.T) {
	s := serve(t)
	damaged, whole := s.save("label,score\n1,0.75\n0,0.25\n", ""), s.save(readCase("ten.csv"), "")
	check(t, s.process.Process.Signal(syscall.SIGTERM))
	check(t, s.process.Wait())

	file := must(os.ReadFile(s.db))
	quarter, threeQuarters := "\x00\x00\x00\x00\x00\x00\xd0\x3f", "\x00\x00\x00\x00\x00\x00\xe8\x3f"
	if !bytes.Contains(file, []byte(threeQuarters+quarter)) {
		t.Fatal("the scores are not in the file")
	}
	check(t, os.WriteFile(s.db, bytes.ReplaceAll(file, []byte(threeQuarters+quarter), []byte(quarter+threeQuarters)), 0o600))

	s.start().get(damaged.report()).want(t, 500, `"code":"damaged"`)
	s.get("/d/"+damaged.ID).want(t, 500, "is damaged")
	s.get(whole.report()).want(t, 200)
}
