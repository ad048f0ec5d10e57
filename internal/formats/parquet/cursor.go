package parquet

import (
	"bufio"
	"cmp"
	"errors"
	"io"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/roclab/roclab/internal/formats/source"
)

// cursor walks one column through the row groups.
type cursor struct {
	leaf
	file           *file
	opened         int // row groups
	reader         library.ColumnChunkValueReader
	left           int64 // in the open group
	buffer, unread []library.Value
}

func (f *file) cursor(l leaf, group int) *cursor {
	return &cursor{leaf: l, file: f, opened: group, buffer: make([]library.Value, 256)}
}

// take passes on the next n values. The library checks each page that has a
// checksum; a column that has too few or too many values is damaged as well.
func (c *cursor) take(n int, use func(library.Value)) (err error) {
	defer source.RecoverAsDamaged(&err, parquetFile)
	for n > 0 {
		if c.left == 0 && !c.nextGroup() {
			return source.Damaged(parquetFile)
		}
		read, err := c.reader.ReadValues(c.buffer[:min(int64(n), c.left, int64(len(c.buffer)))])
		if read == 0 || err != nil && !errors.Is(err, io.EOF) {
			return source.Damaged(parquetFile)
		}
		for _, v := range c.buffer[:read] {
			use(v)
		}
		n, c.left = n-read, c.left-int64(read)
		if c.left == 0 {
			if extra, err := c.reader.ReadValues(c.buffer); extra > 0 || !errors.Is(err, io.EOF) {
				return source.Damaged(parquetFile)
			}
		}
	}
	return nil
}

// nextGroup opens the next row group that has rows, unless it is damaged.
func (c *cursor) nextGroup() bool {
	for c.left == 0 {
		c.close()
		if !c.file.dictionaryIsPlain(c.leaf, c.opened) {
			return false
		}
		group := c.file.RowGroups()[c.opened]
		c.reader, c.left, c.opened = library.NewColumnChunkValueReader(group.ColumnChunks()[c.index]), group.NumRows(), c.opened+1
	}
	return true
}

func (f *file) chunk(l leaf, group int) *format.ColumnMetaData {
	return &f.Metadata().RowGroups[group].Columns[l.index].MetaData
}

func (f *file) firstPage(l leaf, group int) (header format.PageHeader, err error) {
	chunk := f.chunk(l, group)
	start := io.NewSectionReader(f, cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset), chunk.TotalCompressedSize)
	err = thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(bufio.NewReader(start))).Decode(&header)
	return header, err
}

// dictionaryIsPlain checks a chunk's dictionary, if it has one. No checksum
// covers a page's header, and the library would decode it by whatever that names.
func (f *file) dictionaryIsPlain(l leaf, group int) bool {
	header, err := f.firstPage(l, group)
	encoding := header.DictionaryPageHeader.V.Encoding
	return f.chunk(l, group).NumValues == 0 ||
		err == nil && (encoding == format.Plain || encoding == format.PlainDictionary) //nolint:staticcheck // files are still written with it
}

func (c *cursor) close() {
	if c.reader != nil {
		_ = c.reader.Close() // it only returns buffers to a pool
		c.reader = nil
	}
}
