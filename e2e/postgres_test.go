//go:build postgres

package e2e

import (
	"sync"
	"testing"

	"github.com/roclab/roclab/internal/pgtest"
)

func TestReplicasStartTogetherAndShareEverything(t *testing.T) {
	location := pgtest.New(t)
	replicas := make([]*server, 4)
	var starting sync.WaitGroup
	for i := range replicas {
		replicas[i] = newServer(t)
		replicas[i].db = location
		starting.Go(func() { replicas[i].start() })
	}
	starting.Wait()

	d := replicas[0].save(readCase("three-models.csv"), "")
	want := replicas[0].get(d.report()).body
	for _, s := range replicas {
		s.get(d.report()).want(t, 200, want)
	}
	replicas[1].call("DELETE", "/api/v1/datasets/"+d.ID, "", "Authorization", "Bearer "+d.Token).want(t, 204)
	for _, s := range replicas {
		eventually(t, "every replica forgets it", func() bool { return s.get(d.report()).status == 404 })
	}
}
