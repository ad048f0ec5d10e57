// Package blocks reads a text of rows on every core. It is internal to the application.
//
// The text is cut into blocks where a row seems to end, and each block is parsed on the
// bet that it starts one. If the bet is lost, the block before ends in an unfinished row,
// and the two are parsed again as one. A block that meets a problem is parsed again too,
// in its turn and from its true line, so messages are as if one core had read it all.
package blocks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// UsualSize is about how many bytes a block has.
const UsualSize = 256 << 10

// Text is a stream whose top is read row by row, and the rest in blocks.
type Text struct {
	// Pending has been read but not parsed. It starts on Line.
	Pending []byte
	Line    int
	Ended   bool

	r    io.Reader
	step int
	size int64
	// failure ends the reading, but only once the blocks before it are taken.
	failure error
	stopped bool
}

// NewText starts on line 1.
func NewText(r io.Reader, o source.Options) *Text {
	return &Text{Line: 1, r: r, step: cmp.Or(o.BlockSize, UsualSize), size: o.Size}
}

// Advance drops what has been parsed.
func (t *Text) Advance(used, lines int) { t.Pending, t.Line = t.Pending[used:], t.Line+lines }

// More adds to what is pending.
func (t *Text) More() (err error) {
	t.Pending, err = t.fill(t.Pending, min(t.step, 64<<10)+len(t.Pending))
	return err
}

func (t *Text) fill(buffer []byte, n int) ([]byte, error) {
	buffer = slices.Grow(buffer, n)
	read, err := io.ReadFull(t.r, buffer[len(buffer):len(buffer)+n])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // the guard reports real breaks otherwise
		t.Ended, err = true, nil
	}
	return buffer[:len(buffer)+read], err
}

// Block is some text, and how far it has been parsed.
type Block struct {
	Text  []byte
	Batch *table.Batch
	// Final means that no text follows, and InTurn that all before it has been taken.
	Final, InTurn bool
	// A parser moves Used and Line past each whole row.
	Used, Line int

	parse Parser
	done  sync.WaitGroup
	err   error
}

// Parser adds a block's whole rows to its batch. It may use what other parsers share only in turn.
type Parser func(*Block) error

// ErrOutOfTurn asks for a block to be parsed again in its turn.
var ErrOutOfTurn = errors.New("blocks: out of turn")

// Format is how to read a kind of text.
type Format struct {
	// Cut guesses where the last whole row of some text ends, or returns 0.
	Cut       func(text []byte) int
	NewParser func() Parser
}

// Read reads the rest of the text. A few blocks are kept ahead of the one that is due.
func (t *Text) Read(ctx context.Context, into *table.Builder, f Format) error {
	ahead := 4 * source.Cores()
	spare, queue := make(chan *Block, ahead), make(chan *Block, ahead)
	for range ahead {
		spare <- &Block{}
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var loading sync.Mutex
	for range source.Cores() {
		// Each parses what it has just read, while that is in its core's cache.
		workers.Go(func() {
			for k := t.next(ctx, &loading, f, spare, queue); k != nil; k = t.next(ctx, &loading, f, spare, queue) {
				if k.parse == nil {
					k.Batch, k.parse = into.NewBatch(), f.NewParser()
				}
				source.OnACore(func() {
					defer source.RecoverAsDamaged(&k.err, source.AnyFile)
					k.err = k.parse(k)
				})
				k.done.Done()
				runtime.Gosched() // lets it be taken at once
			}
		})
	}
	var unfinished []byte
	read, before := 0, into.Rows()
	for k := range queue {
		k.done.Wait()
		lineOffset := t.Line
		if len(unfinished) > 0 || k.err != nil {
			k.Text, k.InTurn, k.Used, k.Line, lineOffset = append(unfinished, k.Text...), true, 0, t.Line, 0
			k.Batch.Discard()
			if err := k.parse(k); err != nil {
				return err
			}
		}
		if err := into.Take(k.Batch, lineOffset); err != nil {
			return err
		}
		read += k.Used
		if t.size > 0 && read >= 4*UsualSize {
			into.Expect(int(1.05 * float64(into.Rows()-before) * float64(t.size) / float64(read)))
			t.size = 0
		}
		unfinished, t.Line = bytes.Clone(k.Text[k.Used:]), k.Line+lineOffset
		spare <- k
	}
	return t.failure
}

// next loads and queues a block, or returns nil when there are no more.
func (t *Text) next(ctx context.Context, loading *sync.Mutex, f Format, spare <-chan *Block, queue chan<- *Block) (k *Block) {
	loading.Lock()
	defer loading.Unlock()
	if t.stopped {
		return nil
	}
	select {
	case k = <-spare:
		t.failure = cmp.Or(ctx.Err(), t.load(k, f.Cut))
	case <-ctx.Done():
		t.failure = ctx.Err()
	}
	if t.failure != nil {
		k = nil
	} else {
		k.done.Add(1)
		queue <- k
	}
	t.stopped = k == nil || k.Final
	if t.stopped {
		close(queue)
	}
	return k
}

// load reads the next block, leaving any text after its cut pending.
func (t *Text) load(k *Block, cut func([]byte) int) (err error) {
	k.Text, k.InTurn, k.Used, k.Line = append(k.Text[:0], t.Pending...), false, 0, 0
	t.Pending = t.Pending[:0]
	if !t.Ended {
		if k.Text, err = t.fill(k.Text, max(t.step-len(k.Text), t.step/2, 1)); err != nil {
			return err
		}
	}
	k.Final = t.Ended
	if !k.Final {
		if end := cut(k.Text); end > 0 {
			t.Pending, k.Text = append(t.Pending, k.Text[end:]...), k.Text[:end]
		}
	}
	return nil
}
