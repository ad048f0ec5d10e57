package table

import (
	"context"
	"slices"
)

// Part is some rows that are read on a goroutine of their own, ahead of their turn.
type Part struct {
	into  *Builder
	ready chan readyBatch
	err   error
}

type readyBatch struct {
	*Batch
	lineOffset int
}

// StartPart runs read at once. Its builder has the first columns, at the positions that they have in its file.
// Each of the other columns has one value there.
func (b *Builder) StartPart(ctx context.Context, read func(builderFor func(positions []int, constants []Value) *Builder) error) *Part {
	const ahead = 16
	p := &Part{into: b, ready: make(chan readyBatch, ahead)}
	if b.spare == nil {
		b.spare = make(chan *Batch, 4*ahead)
	}
	go func() {
		defer close(p.ready)
		p.err = read(func(positions []int, constants []Value) *Builder {
			own := &Builder{specs: slices.Clone(b.specs[:len(positions)])}
			for i, position := range positions {
				own.specs[i].Position = position
			}
			own.handOver = func(batch *Batch, lineOffset int) error {
				select {
				case p.ready <- readyBatch{p.moved(batch, constants), lineOffset}:
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return own
		})
	}()
	return p
}

// moved gives a part's cells to a batch of the whole table, and leaves the part's batch empty.
func (p *Part) moved(from *Batch, constants []Value) (to *Batch) {
	select {
	case to = <-p.into.spare:
	default:
		to = p.into.NewBatch()
	}
	for i := range from.Vectors {
		ours, theirs := &to.Vectors[i], &from.Vectors[i]
		*ours, *theirs = *theirs, *ours
		ours.Spec, theirs.Spec = theirs.Spec, ours.Spec
	}
	for i := 0; i < len(constants) && from.rows > 0; i++ {
		v := &to.Vectors[len(from.Vectors)+i]
		v.Add(constants[i])
		v.floats, v.codes, v.blanks = slices.Repeat(v.floats, from.rows), slices.Repeat(v.codes, from.rows), v.blanks*from.rows
	}
	*to, *from = *from, *to
	to.Vectors, from.Vectors = from.Vectors, to.Vectors
	to.Suspects = nil // the part has reported them
	return to
}

// Take adds the part's rows to the table. Parts must be taken in order. Unless 0, it expects so many rows in all.
func (p *Part) Take(expected int) error {
	for batch := range p.ready {
		if err := p.into.Take(batch.Batch, batch.lineOffset); err != nil {
			return err
		}
		if expected > 0 {
			p.into.Expect(expected)
			expected = 0
		}
		select {
		case p.into.spare <- batch.Batch:
		default:
		}
	}
	return p.err
}

// Wait returns when its reading has ended, which a cancelled context makes soon.
func (p *Part) Wait() {
	for range p.ready { // the batches are not wanted
	}
}
