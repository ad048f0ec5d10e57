//go:build smalldisk

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

// onSmallDisk gives a server's database a file system of its own, in a namespace that ends with the server.
// It returns that folder as this process can reach it.
func onSmallDisk(t *testing.T, megabytes int) (s *server, folder string) {
	s = newServer(t)
	mount := fmt.Sprintf(`mount -t tmpfs -o size=%dm none "$0" && exec "$@"`, megabytes)
	s.launcher = []string{"unshare", "--user", "--map-root-user", "--mount", "sh", "-c", mount, filepath.Dir(s.db)}
	s.start()
	return s, fmt.Sprintf("/proc/%d/root%s", s.process.Process.Pid, filepath.Dir(s.db))
}

func TestOnASmallDiskThatIsFullDeletingWorksAndMakesRoom(t *testing.T) {
	t.Parallel()
	s, folder := onSmallDisk(t, 40)
	file := wideRows(12_000)
	secret := s.save("label,score,note\n1,0.9,a-marked-note\n0,0.1,b\n", "keep=*")
	all := []saved{s.save(file, keepingAll)}
	cells := s.everyCell(all[0].ID)
	for r := s.call("POST", "/api/v1/datasets?"+keepingAll, file); r.status != http.StatusInsufficientStorage; {
		all = append(all, decode[saved](r.want(t, 201).body))
		s.tokens.Store(all[len(all)-1].ID, all[len(all)-1].Token)
		r = s.call("POST", "/api/v1/datasets?"+keepingAll, file)
	}
	fill := func() { // as another program would
		other := must(os.OpenFile(folder+"/other", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
		defer other.Close()
		if _, err := other.Write(make([]byte, 40<<20)); err == nil {
			t.Fatal("the disk is not full")
		}
	}
	if len(all) < 5 {
		t.Fatalf("only %d fit", len(all))
	}
	for _, d := range []saved{secret, all[0], all[1], all[2], all[3]} {
		if d != all[2] && d != all[3] {
			fill()
		}
		s.call("DELETE", "/api/v1/datasets/"+d.ID, "", "Authorization", "Bearer "+d.Token).want(t, 204)
		s.get(d.report()).want(t, 404)
	}
	eventually(t, "the deleted data has left the disk", func() bool {
		stored := append(must(os.ReadFile(folder+"/roclab.db")), must(os.ReadFile(folder+"/roclab.db-wal"))...)
		return !bytes.Contains(stored, []byte("a-marked-note"))
	})
	for _, d := range append(all[4:], s.save(file, keepingAll)) {
		if s.everyCell(d.ID) != cells {
			t.Errorf("%s has changed", d.ID)
		}
	}
}
