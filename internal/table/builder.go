package table

import (
	"errors"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/problem"
)

// Builder joins batches, in the file's order, into a table.
type Builder struct {
	// Grew, unless nil, is told after each batch, and may refuse to go on.
	Grew func(*Builder) error

	specs []Spec
	// handOver, unless nil, takes each batch in its place.
	handOver func(*Batch, int) error
	// spare has the batches that its parts may use again.
	spare             chan *Batch
	columns           []growing
	rows              int
	lines             Lines
	dropped, suspects Skips
	passedOver        int
}

type growing struct {
	floats  pile[float64]
	narrow  pile[uint8]
	wide    pile[uint32]
	values  dictionary
	blanks  int
	doubt   Doubt // with rows for lines
	scratch []uint8
	// last is the latest number of a column that must rise.
	last float64
}

// NewBuilder starts a table of these columns.
func NewBuilder(specs []Spec) *Builder {
	return &Builder{specs: specs, columns: make([]growing, len(specs))}
}

// Specs returns the columns, in the order of a batch's vectors.
func (b *Builder) Specs() []Spec { return b.specs }

// NewBatch returns an empty batch.
func (b *Builder) NewBatch() *Batch {
	batch := &Batch{Vectors: make([]Vector, len(b.specs))}
	for i := range batch.Vectors {
		batch.Vectors[i].Spec = &b.specs[i]
	}
	return batch
}

// Rows returns how many rows there are so far.
func (b *Builder) Rows() int { return b.rows }

// Blanks returns how many cells of the i-th column are empty so far.
func (b *Builder) Blanks(i int) int { return b.columns[i].blanks }

// Bytes returns about how much memory the cells take so far.
func (b *Builder) Bytes() int64 {
	bytes := int64(4 * len(b.lines))
	for i := range b.columns {
		c := &b.columns[i]
		bytes += int64(8*c.floats.size+c.narrow.size+4*c.wide.size) + c.values.bytes()
	}
	return bytes
}

// Suspects returns those of all the batches so far.
func (b *Builder) Suspects() Skips { return b.suspects }

// MaxPassedOver is by how many comments, totals and the like may outnumber the rows. A worksheet has half as many lines.
const MaxPassedOver = 1 << 21

var tooManyPassedOver = problem.Define(problem.TooLarge,
	"More than the limit of {{count .most}} lines hold no case: they are comments, totals, rules or rows that do not fit. "+
		"Remove them, or check the separator.")

// TooManyPassedOver is the refusal of a file past that limit.
func TooManyPassedOver() error { return tooManyPassedOver.With("most", MaxPassedOver) }

var tooMuchText = problem.Define(problem.TooLarge,
	"Column {{quote .column}} holds more than the limit of {{bytes .most}} of text. Leave it out.")

// Take empties a batch into the table, moving its lines down by lineOffset.
func (b *Builder) Take(batch *Batch, lineOffset int) error {
	const smallDictionary, mostText = 1024, 1 << 30
	if b.handOver != nil {
		b.rows += batch.rows
		b.suspects.take(batch.Suspects, lineOffset)
		return b.handOver(batch, lineOffset)
	}
	defer batch.reset(smallDictionary)
	for i, spec := range b.specs {
		if spec.MustRise && !b.columns[i].follow(&batch.Vectors[i], b.rows) {
			return ErrStopsRising
		}
	}
	if take := func(i int) { b.columns[i].take(&batch.Vectors[i], b.rows) }; batch.newValues() > smallDictionary {
		EachColumn(len(b.specs), take)
	} else {
		for i := range b.specs {
			take(i)
		}
	}
	for i := range b.columns {
		if name := b.specs[i].Name; len(b.columns[i].values.data) > mostText {
			return tooMuchText.With("column", name, "most", mostText).At(0, name)
		}
	}
	for run := range slices.Chunk(batch.lines, 2) {
		b.lines.set(b.rows+int(run[0]), int(run[1])+lineOffset)
	}
	b.dropped.take(batch.Dropped, lineOffset)
	b.suspects.take(batch.Suspects, lineOffset)
	b.rows, b.passedOver = b.rows+batch.rows, b.passedOver+batch.PassedOver
	if b.passedOver > b.rows+MaxPassedOver {
		return TooManyPassedOver()
	}
	if b.Grew != nil {
		return b.Grew(b)
	}
	return nil
}

func (s *Skips) take(more Skips, lineOffset int) {
	for _, skip := range more {
		for i := range skip.Lines {
			skip.Lines[i] += lineOffset
		}
		s.Add(skip.Reason, skip.Count, skip.Lines...)
	}
}

// ErrStopsRising asks for a file to be read again, with its ids.
var ErrStopsRising = errors.New("an id stops rising")

// follow reports whether a vector's numbers go on rising, and empties it.
func (c *growing) follow(v *Vector, rowsBefore int) bool {
	if rowsBefore == 0 {
		c.last = math.Inf(-1)
	}
	for _, x := range v.floats {
		if !(x > c.last) {
			return false
		}
		c.last = x
	}
	v.floats = v.floats[:0]
	return true
}

func (c *growing) take(v *Vector, rowsBefore int) {
	if len(v.inBuilder) == 0 {
		v.inBuilder = append(v.inBuilder, 0)
	}
	v.values.eachEntry(len(v.inBuilder), &c.values, func(_ uint32, entry []byte) {
		v.inBuilder = append(v.inBuilder, c.values.intern(entry))
	})
	c.blanks += v.blanks
	c.doubt.note(restsOnMark, Sighting{v.doubt.Assumed.Line + rowsBefore, v.doubt.Assumed.Cell})
	c.doubt.note(usesOther, Sighting{v.doubt.Contrary.Line + rowsBefore, v.doubt.Contrary.Cell})
	switch {
	case v.Floats != Blank:
		for i := 0; v.values.size() > 1 && i < len(v.floats); i++ {
			if math.IsNaN(v.floats[i]) {
				v.floats[i] = carrying(v.inBuilder[carried(v.floats[i])])
			}
		}
		c.floats.add(v.floats)
	case c.values.size() <= 1+math.MaxUint8:
		c.scratch = slices.Grow(c.scratch[:0], len(v.codes))[:len(v.codes)]
		narrow, inBuilder := c.scratch, v.inBuilder
		for i, code := range v.codes {
			narrow[i] = uint8(inBuilder[code])
		}
		c.narrow.add(narrow)
	default:
		c.widen()
		for i, code := range v.codes {
			v.codes[i] = v.inBuilder[code]
		}
		c.wide.add(v.codes)
	}
}

func (c *growing) widen() {
	if c.narrow.size == 0 {
		return
	}
	wide := make([]uint32, c.narrow.size)
	for row, code := range c.narrow.join() {
		wide[row] = uint32(code)
	}
	c.narrow, c.wide = pile[uint8]{}, pile[uint32]{slabs: [][]uint32{wide}, size: len(wide)}
}

// Expect makes room for about this many rows in all, which saves joining slabs.
func (b *Builder) Expect(rows int) {
	if b.handOver != nil {
		return
	}
	rows = min(rows, MaxCells/max(4, len(b.columns)))
	if len(b.lines) > b.rows { // most rows take several
		b.lines = append(Allocate[uint32](2 * rows)[:0], b.lines...)
	}
	for i := range b.columns {
		c := &b.columns[i]
		c.floats.expect(rows)
		c.narrow.expect(rows)
		c.wide.expect(rows)
	}
}

// Finish gives every cell and column its type.
func (b *Builder) Finish() *Table {
	columns := make([]*Column, len(b.specs))
	EachColumn(len(columns), func(i int) {
		g, spec := &b.columns[i], b.specs[i]
		if spec.MustRise {
			return
		}
		c := &Column{
			Info:      spec.Info,
			floatType: spec.Floats,
			floats:    g.floats.join(),
			narrow:    g.narrow.join(),
			wide:      g.wide.join(),
			values:    g.values,
		}
		c.settle(spec.Notation, g.blanks, g.doubt, b.lines)
		columns[i], *g = c, growing{}
	})
	t := New(b.rows, b.lines, slices.DeleteFunc(columns, func(c *Column) bool { return c == nil })...)
	t.Reading.Dropped = b.dropped
	return t
}
