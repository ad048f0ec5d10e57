package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/roclab/roclab/internal/formats/npy"
)

// sentTable is columns, with a buffer for each; or with no columns, a file in one buffer.
type sentTable struct {
	Name    string
	Columns npy.Columns
	Buffers []struct{ Number, Size int64 }
}

func (t sentTable) open(from *caller) io.Reader {
	part := func(i int) *io.SectionReader {
		return io.NewSectionReader(buffer{from, t.Buffers[i].Number}, 0, t.Buffers[i].Size)
	}
	if t.Columns == nil {
		return part(0)
	}
	for i := range t.Columns {
		t.Columns[i].Bytes = part(i)
	}
	return struct {
		io.Reader
		npy.Columns
	}{Columns: t.Columns}
}

// caller keeps its buffers, and sends a piece when asked. So they are not held twice, and unused columns never travel.
type caller struct {
	turn   sync.Mutex
	wanted chan []byte
	filled chan error
}

// listen calls gone when the pipe closes.
func listen(pipe *bufio.Reader, gone func()) *caller {
	c := &caller{wanted: make(chan []byte, 1), filled: make(chan error)}
	go func() {
		for _, err := pipe.Peek(1); err == nil; _, err = pipe.Peek(1) {
			_, err = io.ReadFull(pipe, <-c.wanted)
			c.filled <- err
		}
		gone()
	}()
	return c
}

type buffer struct {
	*caller
	number int64
}

func (b buffer) ReadAt(p []byte, offset int64) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	b.turn.Lock()
	defer b.turn.Unlock()
	b.wanted <- p
	if _, err := fmt.Fprintln(os.Stdout, b.number, offset, len(p)); err != nil || <-b.filled != nil {
		return 0, context.Canceled
	}
	return len(p), nil
}
