package source

import (
	"io"
	"runtime"

	"github.com/klauspost/readahead"
)

// parsers lets one piece a core be parsed at a time, however many files are being
// read, so that other work never queues behind dozens of them.
var parsers = make(chan struct{}, runtime.GOMAXPROCS(0))

// Cores returns how many pieces of one file are worth parsing at once.
func Cores() int { return min(cap(parsers), 8) }

// OnACore waits for one, and parses a piece of a file on it.
func OnACore(parse func()) {
	parsers <- struct{}{}
	defer func() { <-parsers }()
	parse()
}

// Ahead reads r on another core, until it is closed.
func Ahead(r io.Reader) (io.ReadCloser, error) { return readahead.NewReaderSize(r, 16, 256<<10) }
