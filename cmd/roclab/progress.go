package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/roclab/roclab/internal/number"
)

// progress keeps one line of a terminal up to date. Elsewhere it writes nothing,
// and a quick job is over before it starts.
type progress struct {
	terminal io.Writer // nil if there is none
	last     time.Time
	width    int
}

func newProgress(out *os.File) *progress {
	p := &progress{last: time.Now()}
	if isatty.IsTerminal(out.Fd()) {
		p.terminal = out
	}
	return p
}

func (p *progress) show(format string, args ...any) {
	if p.terminal == nil || time.Since(p.last) < 100*time.Millisecond {
		return
	}
	text := fmt.Sprintf(format, args...)
	p.last, p.width = time.Now(), max(p.width, len(text))
	fmt.Fprintf(p.terminal, "\r%-*s", p.width, text)
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
		p.width = 0
	}
}

// counting reports how much of r has been read. A size of 0 is unknown.
func (p *progress) counting(doing string, r io.Reader, size int64) io.Reader {
	return &countingReader{doing: doing, r: r, size: size, progress: p}
}

type countingReader struct {
	doing      string
	r          io.Reader
	read, size int64
	progress   *progress
}

func (c *countingReader) Read(b []byte) (int, error) {
	n, err := c.r.Read(b)
	c.read += int64(n)
	if c.size > 0 {
		c.progress.show("%s… %d%%", c.doing, 100*c.read/c.size)
	} else {
		c.progress.show("%s… %s", c.doing, number.Bytes(c.read))
	}
	return n, err
}
