package engine

import (
	"context"
	"io"
	"sync/atomic"

	"github.com/roclab/roclab/internal/formats"
)

// claim is what one request holds until its reply has been sent.
type claim struct {
	gates        *gates
	memory, disk atomic.Int64
	removeFiles  []func()
}

type claimKey struct{}

// WithClaim lets a request hold memory and temporary files, until release is called.
func (e *Engine) WithClaim(ctx context.Context) (_ context.Context, release func()) {
	c := &claim{gates: e.gates}
	return context.WithValue(ctx, claimKey{}, c), func() {
		for _, remove := range c.removeFiles {
			remove()
		}
		c.gates.memory.giveBack(c.memory.Swap(0))
		c.gates.disk.giveBack(c.disk.Swap(0))
	}
}

// claimOf gives nil on the command line.
func claimOf(ctx context.Context) *claim {
	c, _ := ctx.Value(claimKey{}).(*claim)
	return c
}

// reserved returns the memory that a request holds. Its queries may use that, so they never wait for it.
func reserved(ctx context.Context) int64 {
	if c := claimOf(ctx); c != nil {
		return c.memory.Load()
	}
	return 0
}

// Reserve waits for more memory. A request that needs more than the whole budget gets the whole budget.
func Reserve(ctx context.Context, bytes int64) error {
	if c := claimOf(ctx); c != nil {
		return c.gates.memory.addTo(ctx, &c.memory, bytes)
	}
	return nil
}

// Spool is a temporary file between the network and the work, so that a slow client holds neither a core nor memory.
type Spool struct {
	ctx  context.Context
	file interface {
		io.Writer
		io.ReaderAt
	}
	size atomic.Int64
}

// NewSpool makes one that lasts as long as the request's claim.
func NewSpool(ctx context.Context) (*Spool, error) {
	file, remove, err := formats.TemporaryFile()
	if err != nil {
		return nil, err
	}
	c := claimOf(ctx)
	c.removeFiles = append(c.removeFiles, remove)
	return &Spool{ctx: ctx, file: file}, nil
}

func (s *Spool) Write(p []byte) (int, error) {
	c := claimOf(s.ctx)
	if err := c.gates.disk.addTo(s.ctx, &c.disk, int64(len(p))); err != nil {
		return 0, err
	}
	n, err := s.file.Write(p)
	s.size.Add(int64(n))
	return n, err
}

// From returns what has been written so far, from a place on.
func (s *Spool) From(offset int64) *io.SectionReader {
	return io.NewSectionReader(s.file, offset, s.size.Load()-offset)
}
