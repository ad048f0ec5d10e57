package engine

import (
	"context"
	"io"

	"github.com/roclab/roclab/internal/engine/work"
)

// relay writes a download at the server's pace, and sends it at the client's.
func relay(ctx context.Context, d door, client io.Writer, download func(io.Writer) work.Query[work.Done]) error {
	if claimOf(ctx) == nil {
		_, err := run(ctx, d, download(client))
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	spool, err := NewSpool(ctx)
	if err != nil {
		return err
	}
	w := &inTurns{ctx: ctx, spool: spool, cores: d.gates.cores, grown: make(chan struct{}, 1)}
	var failure error
	go func() {
		defer close(w.grown)
		defer w.rest()
		_, failure = run(ctx, d, download(w))
	}()

	var sent int64
	for range w.grown { // to its end, so that the work has stopped before its file goes
		if err == nil {
			var n int64
			n, err = io.Copy(client, spool.From(sent))
			sent += n
		}
		if err != nil {
			stop()
		}
	}
	if err != nil {
		return err
	}
	return failure
}

// inTurns holds a core from one piece of a download to the next, and lets other work go first in between.
type inTurns struct {
	ctx     context.Context
	spool   *Spool
	cores   *gate
	hasCore bool
	grown   chan struct{}
}

func (w *inTurns) Write(p []byte) (int, error) {
	const light = 32 << 10
	w.rest()
	if len(p) > light {
		turn := w.cores.wait
		if w.spool.size.Load() == 0 { // nothing has been sent, so it can still be turned away
			turn = w.cores.take
		}
		if err := turn(w.ctx, 1); err != nil {
			return 0, err
		}
		w.hasCore = true
	}
	n, err := w.spool.Write(p)
	select {
	case w.grown <- struct{}{}:
	default:
	}
	return n, err
}

func (w *inTurns) rest() {
	if w.hasCore {
		w.cores.giveBack(1)
		w.hasCore = false
	}
}
