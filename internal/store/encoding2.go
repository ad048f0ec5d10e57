package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/table"
)

// encodingVersion names the layout that is written. A new one gets a new version, and
// the old ones are still read.
//
// In encoding 2, chunk 0 is the header, as JSON, which the dataset's checksum covers.
// Each column, and the lines, is a run of chunks with a checksum of its own, so that it
// can be loaded alone. The package table gives a column's bytes.
const encodingVersion = 2

type header2 struct {
	*dataset.Source
	// Sections has the lines, then each column by its position.
	Sections map[int]*section `json:"sections"`
}

const linesSection = 0

type section struct {
	FirstChunk int   `json:"first_chunk"`
	Size       int64 `json:"size"`
	// Checksum has eight digits, so that the header's size is known before it is.
	Checksum string `json:"checksum"`
}

type encoder interface {
	Size() int64
	Encode(io.Writer) error
}

// encoding is a source on its way into the store.
type encoding struct {
	header2
	parts map[int]encoder
	size  int64
}

func encode(s *dataset.Source) (*encoding, error) {
	columns, lines := s.Table.Held()
	e := &encoding{header2: header2{s, map[int]*section{}}, parts: map[int]encoder{}}
	next := 1
	add := func(key int, part encoder) {
		e.parts[key], e.Sections[key] = part, &section{next, part.Size(), hexadecimal(0)}
		next, e.size = next+int((part.Size()+chunkSize-1)/chunkSize), e.size+part.Size()
	}
	add(linesSection, lines)
	for _, c := range columns {
		add(c.Position, c)
	}
	text, err := json.Marshal(e.header2)
	e.size += int64(len(text))
	return e, err
}

func hexadecimal(checksum int64) string { return fmt.Sprintf("%08x", checksum) }

// write returns the header's checksum.
func (e *encoding) write(ctx context.Context, tx *sql.Tx, id string) (checksum int64, err error) {
	for key, part := range e.parts {
		if checksum, err = writeChunks(ctx, tx, id, e.Sections[key].FirstChunk, part.Encode); err != nil {
			return 0, err
		}
		e.Sections[key].Checksum = hexadecimal(checksum)
	}
	text, err := json.Marshal(e.header2)
	if err != nil {
		return 0, err
	}
	sum := newChecksum(id)
	_, _ = sum.Write(text) // a hash never fails
	_, err = tx.ExecContext(ctx, insertChunk, id, 0, text)
	return int64(sum.Sum32()), err
}

func (s *Store) decode2(r io.Reader, id string) (*dataset.Source, error) {
	var h header2
	text, err := io.ReadAll(r)
	if err != nil || json.Unmarshal(text, &h) != nil || h.Source == nil || h.Table == nil {
		return nil, table.ErrMalformed
	}
	h.Table.Cells = &storedCells{s, id, h.Table, h.Sections}
	return h.Source, nil
}

// storedCells loads a table's sections when they are asked for.
type storedCells struct {
	store    *Store
	id       string
	table    *table.Table
	sections map[int]*section
}

func (c *storedCells) load(ctx context.Context, key int, decode func(r io.Reader, size int64) error) error {
	return c.store.read(ctx, c.id, func(tx *sql.Tx, _ stored) error {
		at := c.sections[key]
		checksum, err := readChunks(ctx, tx, c.id, at.FirstChunk, lastChunk, func(r io.Reader) error { return decode(r, at.Size) })
		if err == nil && hexadecimal(checksum) != at.Checksum {
			return damaged()
		}
		return err
	})
}

func (c *storedCells) Column(ctx context.Context, position int) (column *table.Column, err error) {
	err = c.load(ctx, position, func(r io.Reader, size int64) (err error) {
		column, err = table.DecodeColumn(r, size, *c.table.WithUnlisted().At(position), c.table.Rows)
		return err
	})
	return column, err
}

func (c *storedCells) Lines(ctx context.Context) (lines table.Lines, err error) {
	err = c.load(ctx, linesSection, func(r io.Reader, size int64) (err error) {
		lines, err = table.Read[uint32](r, int(size/4))
		return err
	})
	return lines, err
}
