package main

import (
	"bytes"
	"context"
	"io"

	"github.com/roclab/roclab/internal/formats/npy"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// sentTable is columns, each of one of the Sizes; or with no columns, a file of the one size.
type sentTable struct {
	Name    string
	Columns npy.Columns
	Sizes   []int64
}

// receive reads the bytes of some tables, and returns how to open each.
func receive(caller io.Reader, tables []sentTable) (map[string]func() io.Reader, error) {
	sent := map[string]func() io.Reader{}
	for _, t := range tables {
		var total int64
		for _, size := range t.Sizes {
			total += size
		}
		if total > source.DefaultMaxBytes {
			return nil, source.TooLarge(source.DefaultMaxBytes)
		}
		all := table.Allocate[byte](int(total))
		if _, err := io.ReadFull(caller, all); err != nil {
			return nil, context.Canceled
		}
		sent[t.Name] = t.opener(all)
	}
	return sent, nil
}

func (t sentTable) opener(all []byte) func() io.Reader {
	if t.Columns == nil {
		return func() io.Reader { return bytes.NewReader(all) }
	}
	for i := range t.Columns {
		t.Columns[i].Bytes, all = all[:t.Sizes[i]], all[t.Sizes[i]:]
	}
	return func() io.Reader {
		return struct {
			io.Reader
			npy.Columns
		}{Columns: t.Columns}
	}
}
