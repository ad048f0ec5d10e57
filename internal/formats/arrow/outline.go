package arrow

import (
	"encoding/binary"
	"errors"
	"io"

	flatbuffers "github.com/google/flatbuffers/go"
)

// The library allocates by the lengths in a file's metadata, and recurses by its offsets, without checking either.
// So all of the metadata is walked here first. Whatever is wrong with it panics, as the library's reading does.

var errDamaged = errors.New("a size in the file cannot be right")

func require(holds bool) {
	if !holds {
		panic(errDamaged)
	}
}

// outline is what the metadata says of a file.
type outline struct {
	// streams has one or more, unless it is in the file format.
	streams []*io.SectionReader
	rows    int
	// lacksEndMark means that some stream just stops, as it would if it had been cut off between two batches.
	lacksEndMark bool
	// views counts the columns of views in a batch of rows, and in each dictionary by its id.
	views             int
	viewsInDictionary map[int64]int
}

func read(file *io.SectionReader, at, n int64) []byte {
	require(at >= 0 && n >= 0 && n <= file.Size()-at)
	data := make([]byte, n)
	got, _ := file.ReadAt(data, at)
	require(got == len(data))
	return data
}

func int32At(file *io.SectionReader, at int64) int64 {
	return int64(int32(binary.LittleEndian.Uint32(read(file, at, 4))))
}

// The kinds of message. An end mark has no metadata.
const (
	endMark = iota
	schemaMessage
	dictionaryMessage
	batchMessage
)

// message checks the one at a place, and returns its kind and where it ends.
func (o *outline) message(file *io.SectionReader, at int64) (kind byte, end int64) {
	const continuation = -1 // which files lack that were written before 2019
	if int32At(file, at) == continuation {
		at += 4
	}
	size := int32At(file, at)
	if size == 0 {
		return endMark, at + 4
	}
	message := rootOf(read(file, at+4, size))
	message.checkPairs(4)
	kind, body := message.GetByteSlot(slot(1), 0), message.GetInt64Slot(slot(3), 0)
	require(body >= 0 && body <= file.Size())
	switch header := message.child(2); kind {
	case schemaMessage:
		o.checkSchema(header)
	case dictionaryMessage:
		header.child(1).checkBatch(o.viewsInDictionary[header.GetInt64Slot(slot(0), 0)])
	default:
		require(kind == batchMessage)
		o.rows += header.checkBatch(o.views)
	}
	return kind, at + 4 + size + body
}

func outlineOfStreams(file *io.SectionReader) *outline {
	o := &outline{}
	start, isOpen := int64(0), false
	finish := func(end int64, isMarked bool) {
		if isOpen {
			o.streams, o.lacksEndMark = append(o.streams, io.NewSectionReader(file, start, end-start)), o.lacksEndMark || !isMarked
		}
		isOpen = false
	}
	for at := int64(0); at < file.Size(); {
		kind, end := o.message(file, at)
		require(end <= file.Size())
		switch kind {
		case endMark:
			finish(end, true)
		case schemaMessage:
			finish(at, false)
			start, isOpen = at, true
		default:
			require(isOpen)
		}
		at = end
	}
	finish(file.Size(), false)
	require(len(o.streams) > 0)
	return o
}

func outlineOfFile(file *io.SectionReader) *outline {
	const trailer, blockBytes = 10, 24
	o := &outline{}
	size := int32At(file, file.Size()-trailer)
	footerStart := file.Size() - trailer - size
	footer := rootOf(read(file, footerStart, size))
	o.checkSchema(footer.child(1))
	footer.checkPairs(4)
	var last, total int64
	for field, listed := range map[int]byte{2: dictionaryMessage, 3: batchMessage} {
		start, n := footer.vector(field, blockBytes)
		for i := range n {
			block := start + i*blockBytes
			at, metadata, body := footer.GetInt64(block), int64(footer.GetInt32(block+8)), footer.GetInt64(block+16)
			kind, end := o.message(file, at)
			require(kind == listed)
			last, total = max(last, end), total+end-at
			require(metadata > 0 && body >= 0 && body <= footerStart && at+metadata+body <= footerStart && total <= footerStart)
		}
	}
	// Of two files in a row, the second's footer could be read with the first's batches.
	require(last == 0 || footerStart-last < 8+size/2)
	return o
}

// flatTable is one table of some metadata. Budget is how many more bytes may be visited, since many offsets can lead to one place.
type flatTable struct {
	flatbuffers.Table
	budget *int
}

func rootOf(metadata []byte) flatTable {
	return flatTable{flatbuffers.Table{Bytes: metadata, Pos: flatbuffers.GetUOffsetT(metadata)}, new(8 * len(metadata))}
}

// slot is where a table's field is listed, by its place in the format's definition.
func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t flatTable) at(offset flatbuffers.UOffsetT) flatTable {
	return flatTable{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(offset)}, t.budget}
}

func (t flatTable) child(field int) flatTable {
	offset := flatbuffers.UOffsetT(t.Offset(slot(field)))
	require(offset != 0)
	return t.at(t.Pos + offset)
}

// vector checks that a field's list or text lies within the metadata.
func (t flatTable) vector(field, itemBytes int) (start, n flatbuffers.UOffsetT) {
	offset := flatbuffers.UOffsetT(t.Offset(slot(field)))
	if offset == 0 {
		return 0, 0
	}
	start, length := t.Vector(offset), t.VectorLen(offset)
	*t.budget -= length * itemBytes
	require(length >= 0 && int(start)+length*itemBytes <= len(t.Bytes) && *t.budget >= 0)
	return start, flatbuffers.UOffsetT(length)
}

func (t flatTable) children(field int) (tables []flatTable) {
	start, n := t.vector(field, 4)
	for i := range n {
		tables = append(tables, t.at(start+4*i))
	}
	return tables
}

// checkPairs is for a list of keys and values.
func (t flatTable) checkPairs(field int) {
	for _, pair := range t.children(field) {
		pair.vector(0, 1)
		pair.vector(1, 1)
	}
}

func (o *outline) checkSchema(schema flatTable) {
	schema.checkPairs(2)
	o.views, o.viewsInDictionary = 0, map[int64]int{}
	for _, field := range schema.children(1) {
		o.views += o.checkField(field, 0)
	}
}

// checkField returns how many columns of views the field takes in its batch.
func (o *outline) checkField(field flatTable, depth int) (views int) {
	const deepest, binaryView, textView = 64, 23, 24
	require(depth < deepest)
	field.vector(0, 1) // its name
	field.checkPairs(6)
	if kind := field.GetByteSlot(slot(2), 0); kind == binaryView || kind == textView {
		views++
	}
	for _, child := range field.children(5) {
		views += o.checkField(child, depth+1)
	}
	if isEncoded := field.Offset(slot(4)) != 0; !isEncoded {
		return views
	}
	encoding := field.child(4)
	id := encoding.GetInt64Slot(slot(0), 0)
	o.viewsInDictionary[id] = max(o.viewsInDictionary[id], views)
	return 0
}

// checkBatch returns its number of rows.
func (t flatTable) checkBatch(views int) int {
	const structBytes, mostRows = 16, 1 << 40
	rows := t.GetInt64Slot(slot(0), 0)
	require(rows >= 0 && rows <= mostRows)
	t.vector(1, structBytes)
	_, buffers := t.vector(2, structBytes)
	start, n := t.vector(4, 8)                         // how many buffers each column of views has
	require(int(n) >= views || t.Offset(slot(4)) == 0) // or the library reads on past the list
	for i := range n {
		require(t.GetUint64(start+8*i) <= uint64(buffers))
	}
	return int(rows)
}
