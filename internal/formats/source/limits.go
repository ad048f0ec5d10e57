package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// The limits on a file. Its size is counted after decompression.
const (
	DefaultMaxBytes = 1 << 30
	MaxRowBytes     = 1 << 20
	MaxColumns      = 10_000
)

// Limit returns the most bytes that the file may have.
func (o Options) Limit() int64 {
	if o.MaxBytes > 0 {
		return o.MaxBytes
	}
	return DefaultMaxBytes
}

const shrinkAdvice = "Keep only the columns that you need, or send one row for each score and label with a counts column."

var (
	tooLarge = problem.Define(problem.TooLarge,
		"The file is larger than the limit of {{bytes .most}}, counted after decompression. "+shrinkAdvice)
	tooManyColumns = problem.Define(problem.TooLarge, "The file has more than the limit of {{count .most}} columns. "+shrinkAdvice)
	rowTooLong     = problem.Define(problem.TooLarge, "The row that starts on line {{.line}} is longer than the limit of {{bytes .most}}. "+
		"Look there for a quotation mark that is never closed, or leave out the long text.")
	damaged   = problem.Define(problem.Unreadable, "The {{.file}} is cut off or damaged, so none of it was used. Save or download it again.")
	emptyFile = problem.Define(problem.Empty, "The file is empty. It needs a header, then a row for each case with its label and its score.")
	noRows    = problem.Define(problem.Empty, "The file has a header but no rows. Add a row for each case, with its label and its score.")

	// AnyFile names a file of no known kind.
	AnyFile = i18n.Phrase("file")
)

// TooLarge is the refusal of a file past the limit on bytes.
func TooLarge(limit int64) *problem.Error { return tooLarge.With("most", limit) }

// TooManyColumns is the refusal of a row that is too wide.
func TooManyColumns(line int) error { return tooManyColumns.With("most", MaxColumns).At(line, "") }

// RowTooLong is the refusal of a row with too many bytes.
func RowTooLong(line int) error {
	return rowTooLong.With("line", line, "most", MaxRowBytes).At(line, "")
}

// Damaged is the refusal of a kind of file that is not whole.
func Damaged(file i18n.Phrase) *problem.Error { return damaged.With("file", file.With()) }

// IsDamaged reports whether err is such a refusal, as a file's start alone may earn.
func IsDamaged(err error) bool { return damaged.Is(err) }

// Empty is the refusal of a file with no rows.
func Empty(hasHeader bool) error {
	if hasHeader {
		return noRows.With()
	}
	return emptyFile.With()
}

// RecoverAsDamaged keeps a library's panic on a malformed file from being ours.
func RecoverAsDamaged(err *error, file i18n.Phrase) {
	if cause := recover(); cause != nil {
		slog.Debug("a file could not be read", "cause", cause)
		*err = Damaged(file)
	}
}

// guard stops a stream at its limit or when its reader has left, and turns a
// broken stream into a problem, so that it can never pass for a short file.
type guard struct {
	ctx      context.Context
	r        io.Reader
	read     *atomic.Int64
	most     int64
	tooLarge error
	file     i18n.Phrase
}

func (g *guard) Read(p []byte) (int, error) {
	if err := g.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := g.r.Read(p)
	if g.read.Add(int64(n)) > g.most {
		return 0, g.tooLarge
	}
	if err != nil && !errors.Is(err, io.EOF) && problem.From(err) == nil && g.ctx.Err() == nil {
		err = Damaged(g.file)
	}
	return n, err
}

// Guard holds a file to the limit on bytes.
func (o Options) Guard(ctx context.Context, r io.Reader) io.Reader {
	return o.GuardAs(ctx, r, AnyFile)
}

// GuardAs is Guard for the contents of a kind of file.
func (o Options) GuardAs(ctx context.Context, r io.Reader, file i18n.Phrase) io.Reader {
	return &guard{ctx, r, new(atomic.Int64), o.Limit(), TooLarge(o.Limit()), file}
}

// GuardUnpacked is GuardAs, but the compressed files of one ZIP share the limit.
func (o Options) GuardUnpacked(ctx context.Context, r io.Reader, file i18n.Phrase) io.Reader {
	return &guard{ctx, r, cmp.Or(o.Unpacked, new(atomic.Int64)), o.Limit(), TooLarge(o.Limit()), file}
}

// Limit holds a file to a limit of its format's own.
func Limit(ctx context.Context, r io.Reader, most int64, refusal error) io.Reader {
	return &guard{ctx, r, new(atomic.Int64), most, refusal, AnyFile}
}
