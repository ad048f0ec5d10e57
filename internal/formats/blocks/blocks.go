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
	"slices"
	"sync"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

const usualSize = 256 << 10

// Text is a stream whose top is read row by row, and the rest in blocks.
type Text struct {
	// Pending has been read but not parsed. It starts on Line.
	Pending []byte
	Line    int
	Ended   bool

	r    io.Reader
	step int
	size int64
}

// NewText starts on line 1.
func NewText(r io.Reader, o source.Options) *Text {
	return &Text{Line: 1, r: r, step: cmp.Or(o.BlockSize, usualSize), size: o.Size}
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

// reader keeps a few blocks being parsed ahead of the one that is due.
type reader struct {
	*Text
	Format
	into         *table.Builder
	queue, spare []*Block
	// failure ends the reading, but only once the blocks before it are taken.
	failure error
	stopped bool
}

// Read reads the rest of the text.
func (t *Text) Read(ctx context.Context, into *table.Builder, f Format) error {
	r := &reader{Text: t, Format: f, into: into}
	defer func() {
		for _, k := range r.queue {
			k.done.Wait()
		}
	}()
	var unfinished []byte
	read, before := 0, into.Rows()
	for r.readAhead(); len(r.queue) > 0; r.readAhead() {
		k := r.queue[0]
		r.queue = r.queue[1:]
		k.done.Wait()
		lineOffset := t.Line
		if len(unfinished) > 0 || k.err != nil {
			k.Text, k.InTurn, k.Used, k.Line, lineOffset = append(unfinished, k.Text...), true, 0, t.Line, 0
			k.Batch.Discard()
			if err := k.parse(k); err != nil {
				return err
			}
		}
		if err := cmp.Or(into.Take(k.Batch, lineOffset), ctx.Err()); err != nil {
			return err
		}
		if read += k.Used; t.size > 0 && read >= 4*usualSize {
			into.Expect(int(1.05 * float64(into.Rows()-before) * float64(t.size) / float64(read)))
			t.size = 0
		}
		unfinished, t.Line = bytes.Clone(k.Text[k.Used:]), k.Line+lineOffset
		r.spare = append(r.spare, k)
	}
	return r.failure
}

func (r *reader) readAhead() {
	for !r.stopped && len(r.queue) < 4*source.Cores() {
		k := &Block{}
		if n := len(r.spare); n > 0 {
			k, r.spare = r.spare[n-1], r.spare[:n-1]
		} else {
			k.Batch, k.parse = r.into.NewBatch(), r.NewParser()
		}
		if r.failure = r.load(k); r.failure != nil {
			r.stopped = true
			return
		}
		r.stopped, r.queue = k.Final, append(r.queue, k)
		k.done.Go(func() { source.OnACore(func() { k.err = k.parse(k) }) })
	}
}

// load reads the next block, leaving any text after its cut pending.
func (r *reader) load(k *Block) (err error) {
	k.Text, k.InTurn, k.Used, k.Line = append(k.Text[:0], r.Pending...), false, 0, 0
	if r.Pending = r.Pending[:0]; !r.Ended {
		if k.Text, err = r.fill(k.Text, max(r.step-len(k.Text), r.step/2, 1)); err != nil {
			return err
		}
	}
	if k.Final = r.Ended; !k.Final {
		if end := r.Cut(k.Text); end > 0 {
			r.Pending, k.Text = append(r.Pending, k.Text[end:]...), k.Text[:end]
		}
	}
	return nil
}
