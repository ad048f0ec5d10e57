package export

import (
	"bufio"
	"context"
	"io"
)

// lineWriter stops at the first error, or when its reader has left.
type lineWriter struct {
	ctx context.Context
	out *bufio.Writer
}

func newLineWriter(ctx context.Context, w io.Writer) lineWriter {
	return lineWriter{ctx, bufio.NewWriterSize(w, 64<<10)}
}

// write adds a line, and reports whether to go on.
func (w lineWriter) write(line []byte) bool {
	_, _ = w.out.Write(line) // a bufio.Writer keeps its first error
	return w.out.WriteByte('\n') == nil && w.ctx.Err() == nil
}

func (w lineWriter) close() error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	return w.out.Flush()
}
