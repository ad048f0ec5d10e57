package parquet

import (
	"bufio"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// deepest is far beyond the nesting of any real header, footer or schema.
const deepest = 64

var errDamaged = errors.New("a size in the file cannot be right")

// decodeThrift decodes a header or a footer, and returns how many bytes that took.
func decodeThrift(from *io.SectionReader, into any) (length int64, err error) {
	buffered := bufio.NewReaderSize(from, 512)
	r := &boundedThrift{protocol: new(thrift.CompactProtocol).NewReader(buffered), size: from.Size(), itemsLeft: min(from.Size(), 8<<20)}
	err = thrift.NewDecoder(r).Decode(into)
	read, _ := from.Seek(0, io.SeekCurrent) // which cannot fail
	return read - int64(buffered.Buffered()), err
}

// protocol is a name for the reader, whose interface has a method called Reader.
type protocol = thrift.Reader

// boundedThrift checks each length before the decoder allocates by it, and the depth before that recurses.
type boundedThrift struct {
	protocol
	size, itemsLeft int64
	// open has, for each level of nesting, how many structs are yet to end there.
	open []int32
}

func (r *boundedThrift) enter(kind thrift.Type, n int32) error {
	if kind == thrift.STRUCT && n > 0 {
		r.open = append(r.open, n)
	}
	if len(r.open) > deepest {
		return errDamaged
	}
	return nil
}

func (r *boundedThrift) ReadField() (thrift.Field, error) {
	field, err := r.protocol.ReadField()
	if err != nil {
		return field, err
	}
	if last := len(r.open) - 1; field.Type == thrift.STOP && last >= 0 {
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return field, r.enter(field.Type, 1)
}

func (r *boundedThrift) ReadList() (thrift.List, error) {
	list, err := r.protocol.ReadList()
	r.itemsLeft -= int64(list.Size)
	if err != nil || list.Size < 0 || r.itemsLeft < 0 || list.Type == thrift.LIST {
		return thrift.List{}, errDamaged
	}
	return list, r.enter(list.Type, list.Size)
}

// Parquet has no sets and no maps.
func (*boundedThrift) ReadSet() (thrift.Set, error) { return thrift.Set{}, errDamaged }
func (*boundedThrift) ReadMap() (thrift.Map, error) { return thrift.Map{}, errDamaged }

func (r *boundedThrift) ReadBytes() ([]byte, error) {
	n, err := r.ReadLength()
	if err != nil || int64(n) > r.size {
		return nil, errDamaged
	}
	text := make([]byte, n)
	_, err = io.ReadFull(r.Reader(), text)
	return text, err
}

func (r *boundedThrift) ReadString() (string, error) {
	text, err := r.ReadBytes()
	return string(text), err
}
