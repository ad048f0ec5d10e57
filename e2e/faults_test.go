//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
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
	figures := s.get("/metrics").body
	return strings.Contains(figures, "roclab_work_bytes 0\n") && strings.Contains(figures, "roclab_transit_bytes 0\n")
}

// databases gives a server an empty one. The build tag postgres adds a real PostgreSQL server.
var databases = map[string]func(*testing.T, *server){"SQLite": func(*testing.T, *server) {}}

func onEachDatabase(t *testing.T, test func(*testing.T, *server)) {
	for name, give := range databases {
		t.Run(name, func(t *testing.T) {
			s := newServer(t)
			give(t, s)
			test(t, s)
		})
	}
}

// wideRows has 60 columns besides its label and score.
func wideRows(rows int) string {
	var file strings.Builder
	for i := range rows + 1 {
		for column := range 60 {
			if i == 0 {
				fmt.Fprintf(&file, "c%d,", column)
			} else {
				fmt.Fprintf(&file, "%s%d,", "x"[:column%2], i*(column+3)%977)
			}
		}
		if i == 0 {
			file.WriteString("label,score\n")
		} else {
			fmt.Fprintf(&file, "%d,0.%04d\n", i%4/3, i*7919%10_000)
		}
	}
	return file.String()
}

// Every save has one token, since a kill may lose the reply that would give it.
const (
	oneToken   = "0123456789abcdef0123456789abcdef"
	keepingAll = "label=label&score=score&keep=*&delete_token=" + oneToken
)

// everyCell is what a dataset holds, in all its columns.
func (s *server) everyCell(id string) string {
	return s.get("/d/"+id+"/cases.csv", "Authorization", "Bearer "+oneToken).want(s.t, 200).body
}

func (s *server) listed() (ids []string) {
	listed, _, _ := roclab("", "datasets", "list", "--db", s.db)
	for _, line := range strings.Split(strings.TrimSpace(listed), "\n")[1:] {
		ids = append(ids, strings.Fields(line)[0])
	}
	return ids
}

// trySaving returns the id that the server acknowledged, if any, and its status.
func (s *server) trySaving(file string) (id string, status int) {
	response, err := client.Post(s.url+"/api/v1/datasets?"+keepingAll, "text/csv", strings.NewReader(file))
	if err != nil {
		return "", 0
	}
	defer response.Body.Close()
	var d saved
	_ = json.NewDecoder(response.Body).Decode(&d) // the server may be killed meanwhile
	return d.ID, response.StatusCode
}

func (s *server) wantWhole(acknowledged []string, cells string) {
	s.t.Helper()
	listed := s.listed()
	for _, id := range acknowledged {
		if !slices.Contains(listed, id) {
			s.t.Errorf("%s was acknowledged, and is lost", id)
		}
	}
	for _, id := range listed { // one may have been saved but not yet acknowledged
		if s.everyCell(id) != cells {
			s.t.Errorf("%s is not whole", id)
		}
	}
}

func TestNothingAcknowledgedIsLostToKillsOrInABackup(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *server) {
		file, random := wideRows(4000), rand.New(rand.NewPCG(9, 9))
		acknowledged := []string{s.start().save(file, keepingAll).ID}
		cells := s.everyCell(acknowledged[0])
		backup, backedUp := filepath.Join(t.TempDir(), "backup.db"), 0
		for round := range 5 {
			// With three at once, some transaction is nearly always open.
			ids := make(chan string, 1000)
			var savers sync.WaitGroup
			for range 3 {
				savers.Go(func() {
					for id, _ := s.trySaving(file); id != ""; id, _ = s.trySaving(file) {
						ids <- id
					}
				})
			}
			eventually(t, "a save is acknowledged", func() bool { return len(ids) > 0 })
			if round == 4 {
				if _, stderr, exit := roclab("", "backup", backup, "--db", s.db); exit != 0 {
					t.Error(stderr)
				}
				backedUp = len(acknowledged)
			}
			time.Sleep(time.Duration(random.IntN(30)) * time.Millisecond)
			s.kill()
			savers.Wait()
			for close(ids); len(ids) > 0; {
				acknowledged = append(acknowledged, <-ids)
			}
			s.start()
		}
		s.wantWhole(acknowledged, cells)
		restored := newServer(t)
		restored.db = backup
		restored.start().wantWhole(acknowledged[:backedUp], cells)
	})
}

func TestAnInterruptedUploadLeavesNothing(t *testing.T) {
	t.Parallel()
	s, temporary := newServer(t), t.TempDir()
	s.launcher = []string{"env", "TMPDIR=" + temporary}
	s.start()
	for _, start := range []string{syntheticRows(600_000), "PK\x03\x04" + strings.Repeat("x", 6<<20)} {
		rest, status := s.startUpload(start)
		rest.CloseWithError(io.ErrUnexpectedEOF)
		<-status
		eventually(t, "the server lets go", s.idle)
	}
	s.wantSaved(0)
	if len(must(os.ReadDir(temporary))) > 0 {
		t.Error("temporary files are left")
	}
}

func TestSIGTERMFinishesOpenRequests(t *testing.T) {
	t.Parallel()
	s := serve(t)
	rest, status := s.startUpload(syntheticRows(100_000))
	check(t, s.process.Process.Signal(syscall.SIGTERM))
	eventually(t, "it is stopping", func() bool { return strings.Contains(s.log.String(), "stopping") })
	must(io.WriteString(rest, "1,0.5\n"))
	rest.Close()
	if <-status != http.StatusCreated {
		t.Error("the upload was not saved")
	}
	check(t, s.process.Wait())
	s.wantSaved(1)
}

func TestAFullDiskRefusesSavesAndReadingGoesOn(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.launcher = []string{"sh", "-c", `ulimit -f 16384 && exec "$@"`, "sh"} // no file can grow past 8 or 16 MiB
	s.start().call("POST", "/api/v1/evaluate", "PK\x03\x04"+strings.Repeat("x", 20<<20)).want(t, 507, "store_full")
	s.fillTheDisk(func() { s.launcher = nil })
}

// fillTheDisk saves until there is no room, and again once room has been made.
func (s *server) fillTheDisk(makeRoom func()) {
	file := wideRows(4000)
	acknowledged := []string{s.save(file, keepingAll).ID}
	cells := s.everyCell(acknowledged[0])
	for {
		id, status := s.trySaving(file)
		if status == http.StatusInsufficientStorage {
			break
		}
		acknowledged = append(acknowledged, id)
		if status != http.StatusCreated || len(acknowledged) > 100 {
			s.t.Fatalf("save %d gave %d", len(acknowledged), status)
		}
	}
	s.wantWhole(acknowledged, cells)
	s.kill()
	makeRoom()
	s.wantWhole(append(acknowledged, s.start().save(file, keepingAll).ID), cells)
}

func TestDamagedScoresAreNeverShown(t *testing.T) {
	t.Parallel()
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
