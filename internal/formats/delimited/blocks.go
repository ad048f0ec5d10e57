package delimited

import (
	"bytes"
	"context"
	"runtime"
	"sync"

	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/table"
)

// This file reads delimited text on every core. The text is cut into blocks at
// line ends, and each block is parsed on the bet that it starts a row. A line
// end inside quotes loses the bet: the block before then ends in an unfinished
// row, and the two are parsed again as one. A block that meets a problem is
// parsed again too, from its true line, so messages equal the plain path's.

const defaultBlockSize = 256 << 10

// parsers lets one block a core be parsed at a time, however many files are being
// read, so that other work never queues behind dozens of them.
var parsers = make(chan struct{}, runtime.GOMAXPROCS(0))

type block struct {
	text  []byte
	final bool
	batch *table.Batch
	cells []fastCell
	done  sync.WaitGroup

	used, lines int
	err         error
}

// blockReader keeps a few blocks being parsed ahead of the one that is due.
type blockReader struct {
	stream *stream
	rows   *grid.Reader
	fast   *fastPlan
	queue  []*block
	spare  []*block
	// failure ends the reading, but only once the blocks before it are taken.
	failure error
	ended   bool
}

// parse reads a block's whole rows, numbering them from firstLine.
func (r *blockReader) parse(k *block, firstLine int) {
	k.used, k.lines, k.err = 0, 0, nil
	// The fast path needs a line feed after the last row that it sees.
	whole := k.text[:bytes.LastIndexByte(k.text, '\n')+1]
	for k.used < len(k.text) {
		if r.fast != nil {
			used, rows := r.fast.addRows(k.batch, k.cells, whole, k.used, firstLine+k.lines)
			if k.used, k.lines = used, k.lines+rows; k.used == len(k.text) {
				return
			}
		}
		s := r.stream.split(k.text[k.used:], k.final)
		if s.fault != noFault {
			k.err = s.problem(firstLine + k.lines)
			return
		}
		if k.err = r.rows.Add(k.batch, s.row(firstLine+k.lines)); k.err != nil {
			return
		}
		k.used, k.lines = k.used+s.length, k.lines+s.lines
	}
}

// readBlocks reads the rest of a text. Its size is 0 if unknown.
func readBlocks(ctx context.Context, s *stream, rows *grid.Reader, size int64) error {
	r := &blockReader{stream: s, rows: rows, fast: newFastPlan(rows, s.dialect)}
	defer func() {
		for _, k := range r.queue {
			k.done.Wait()
		}
	}()
	var unfinished []byte
	line, read, into := s.line, 0, rows.Into
	for r.readAhead(); len(r.queue) > 0; r.readAhead() {
		k := r.queue[0]
		r.queue = r.queue[1:]
		k.done.Wait()
		lineOffset := line
		if len(unfinished) > 0 || k.err != nil {
			k.text, lineOffset = append(unfinished, k.text...), 0
			k.batch.Discard()
			if r.parse(k, line); k.err != nil {
				return k.err
			}
		}
		if err := into.Take(k.batch, lineOffset); err != nil {
			return err
		}
		if read += k.used; size > 0 && read >= 4*defaultBlockSize {
			into.Expect(int(1.05 * float64(into.Rows()) * float64(size) / float64(read)))
			size = 0
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		unfinished, line = bytes.Clone(k.text[k.used:]), line+k.lines
		r.spare = append(r.spare, k)
	}
	return r.failure
}

func (r *blockReader) readAhead() {
	ahead := 4 * min(cap(parsers), 8)
	for !r.ended && len(r.queue) < ahead {
		k := &block{}
		if n := len(r.spare); n > 0 {
			k, r.spare = r.spare[n-1], r.spare[:n-1]
		} else {
			k.batch = r.rows.Into.NewBatch()
			// Room to spare keeps two cores' rows off one cache line.
			k.cells = make([]fastCell, len(k.batch.Vectors), len(k.batch.Vectors)+4)
		}
		if r.failure = r.fill(k); r.failure != nil {
			r.ended = true
			return
		}
		r.ended = k.final
		r.queue = append(r.queue, k)
		k.done.Go(func() {
			parsers <- struct{}{}
			defer func() { <-parsers }()
			r.parse(k, 0)
		})
	}
}

// fill reads the next block, leaving any text after its last line end pending.
func (r *blockReader) fill(k *block) (err error) {
	s := r.stream
	k.text = append(k.text[:0], s.pending...)
	s.pending = s.pending[:0]
	if !s.ended {
		if k.text, err = s.fill(k.text, max(s.step-len(k.text), s.step/2, 1)); err != nil {
			return err
		}
	}
	if k.final = s.ended; !k.final {
		if end := bytes.LastIndexByte(k.text, '\n') + 1; end > 0 {
			s.pending, k.text = append(s.pending, k.text[end:]...), k.text[:end]
		}
	}
	return nil
}
