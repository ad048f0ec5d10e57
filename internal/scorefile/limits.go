package scorefile

import (
	"context"
	"errors"
	"io"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
)

// DefaultMaxBytes limits a file, after decompression.
const DefaultMaxBytes = 1 << 30

const (
	maxWorkbookBytes = 100 << 20
	maxRowBytes      = 1 << 20
	maxColumns       = 10_000
)

func (o Options) maxBytes() int64 {
	if o.MaxBytes > 0 {
		return o.MaxBytes
	}
	return DefaultMaxBytes
}

const shrinkAdvice = "Keep only the label and score columns, or send counts by score and label with a weight column."

// TooLarge is the refusal of a file past the limit on bytes.
func TooLarge(limit int64) *problem.Error {
	return problem.New(problem.TooLarge, "The file is larger than the limit of %s, counted after decompression. %s", number.Bytes(limit), shrinkAdvice)
}

func tooManyScores() error {
	return problem.New(problem.TooLarge, "The file holds more than the limit of %s scores (rows times models). "+
		"Choose fewer models, or send counts by score and label with a weight column.", number.Count(dataset.MaxScores))
}

func tooManyColumns(line int) error {
	return problem.New(problem.TooLarge, "The file has more than the limit of %s columns. %s", number.Count(maxColumns), shrinkAdvice).At(line, "")
}

func rowTooLong(line int) error {
	return problem.New(problem.TooLarge, "The row that starts on line %d is longer than the limit of %s. "+
		"Look there for a quotation mark that is never closed, or leave out the long text.", line, number.Bytes(maxRowBytes)).At(line, "")
}

func damaged(what string) *problem.Error {
	return problem.New(problem.Unreadable, "The %s is cut off or damaged, so none of it was used. Save or download it again.", what)
}

// guard stops a stream at its limit or when its reader has left, and turns a
// broken stream into a problem, so that it can never pass for a short file.
type guard struct {
	ctx      context.Context
	r        io.Reader
	left     int64
	tooLarge error
	what     string
}

func (g *guard) Read(p []byte) (int, error) {
	if err := g.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := g.r.Read(p)
	if g.left -= int64(n); g.left < 0 {
		return 0, g.tooLarge
	}
	if err != nil && !errors.Is(err, io.EOF) && problem.From(err) == nil && g.ctx.Err() == nil {
		err = damaged(g.what)
	}
	return n, err
}

func guarded(ctx context.Context, r io.Reader, o Options, what string) io.Reader {
	return &guard{ctx: ctx, r: r, left: o.maxBytes(), tooLarge: TooLarge(o.maxBytes()), what: what}
}
