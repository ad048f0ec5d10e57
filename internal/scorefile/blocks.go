package scorefile

import (
	"bytes"
	"context"
	"runtime"
	"sync"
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
	batch *batch
	done  sync.WaitGroup

	used, lines int
	err         error
}

// parse reads the block's whole rows, numbering them from firstLine.
func (k *block) parse(d dialect, fast *fastPlan, firstLine int) {
	k.used, k.lines, k.err = 0, 0, nil
	// The fast path needs a line feed after the last row that it sees.
	whole := k.text[:bytes.LastIndexByte(k.text, '\n')+1]
	for k.used < len(k.text) {
		if fast != nil {
			used, rows := fast.addRows(k.batch, whole, k.used)
			if k.used, k.lines = used, k.lines+rows; k.used == len(k.text) {
				return
			}
		}
		s := d.split(k.text[k.used:], k.final)
		if s.fault != noFault {
			k.err = s.problem(firstLine + k.lines)
			return
		}
		if k.err = k.batch.add(row{line: firstLine + k.lines, cells: s.cells, unterminated: s.unterminated}); k.err != nil {
			return
		}
		k.used, k.lines = k.used+s.length, k.lines+s.lines
	}
}

// blockReader keeps a few blocks being parsed ahead of the one that is due.
type blockReader struct {
	source *delimitedSource
	plan   *plan
	fast   *fastPlan
	queue  []*block
	spare  []*block
	// failure ends the reading, but only once the blocks before it are taken.
	failure error
	ended   bool
}

func (c *collector) readBlocks(ctx context.Context, source *delimitedSource) error {
	r := &blockReader{source: source, plan: c.plan, fast: newFastPlan(c.plan, source.dialect)}
	defer func() {
		for _, k := range r.queue {
			k.done.Wait()
		}
	}()
	var unfinished []byte
	line, read, projected := source.line, 0, false
	for r.readAhead(); len(r.queue) > 0; r.readAhead() {
		k := r.queue[0]
		r.queue = r.queue[1:]
		k.done.Wait()
		lineOffset := line
		if len(unfinished) > 0 || k.err != nil {
			k.text, lineOffset = append(unfinished, k.text...), 0
			k.batch.reset()
			if k.parse(source.dialect, r.fast, line); k.err != nil {
				return k.err
			}
		}
		if err := c.take(k.batch, lineOffset); err != nil {
			return err
		}
		if read += k.used; !projected && read >= 8*defaultBlockSize && c.plan.options.Size > 0 {
			c.expect(float64(c.plan.options.Size) / float64(read))
			projected = true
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
			k.batch = newBatch(r.plan)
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
			k.parse(r.source.dialect, r.fast, 0)
		})
	}
}

// fill reads the next block, leaving any text after its last line end pending.
func (r *blockReader) fill(k *block) (err error) {
	s := r.source
	k.text = append(k.text[:0], s.pending...)
	s.pending = s.pending[:0]
	if !s.ended {
		if k.text, err = s.fill(k.text, s.step); err != nil {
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
