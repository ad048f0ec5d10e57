package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"
	"sync"

	library "github.com/parquet-go/parquet-go"
	encodings "github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/problem"
)

// pages reads one column of one row group, a page at a time. The library's reader allocates whatever a page
// asks for, so this checks each size itself, and leaves only the decoding of values to the library.
type pages struct {
	leaf
	file       *file
	chunk      *format.ColumnMetaData
	unread     *io.SectionReader
	dictionary library.Dictionary

	// The page at hand has inPage cells left, with their levels unless those are all the same.
	// Those that are not blank are either indexes into the dictionary, or plain.
	inPage                   int
	repetitions, definitions []byte
	indexes                  []int32
	plain                    library.Page

	buffers
	// held is the memory that it counts for, and heldForDictionary the part that outlasts a page.
	held, heldForDictionary int64
}

// buffers are used again for each page, and then for another row group.
type buffers struct {
	packed, unpacked []byte
	levels           [2][]byte
	decodedIndexes   []int32
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

func (f *file) pages(l leaf, group int) *pages {
	chunk := &f.Metadata().RowGroups[group].Columns[l.index].MetaData
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	unread := io.NewSectionReader(f, start, min(chunk.TotalCompressedSize, f.Size()-start))
	return &pages{leaf: l, file: f, chunk: chunk, unread: unread, buffers: *spareBuffers.Get().(*buffers)}
}

func (p *pages) close() {
	spareBuffers.Put(new(p.buffers))
	p.buffers = buffers{}
	_ = p.hold(0) // giving back cannot fail
}

// hold counts this much memory for the column, unless it counts more already. Zero gives it all back.
func (p *pages) hold(size int64) error {
	if size > 0 && size <= p.held {
		return nil
	}
	more := size - p.held
	p.held = size
	return p.file.hold(more)
}

// turn loads the next page that has any cells. It returns io.EOF after the last.
func (p *pages) turn() error {
	for p.inPage == 0 {
		if p.unread.Size() <= 0 || p.chunk.NumValues == 0 {
			return io.EOF
		}
		var header format.PageHeader
		length, err := decodeThrift(p.unread, &header)
		if err != nil {
			return errDamaged
		}
		data, err := p.load(&header, length)
		if err == nil {
			err = p.decode(&header, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func cellsIn(h *format.PageHeader) int64 {
	return int64(max(h.DictionaryPageHeader.V.NumValues, h.DataPageHeader.V.NumValues, h.DataPageHeaderV2.V.NumValues))
}

// load reads and unpacks the page that follows a header of this length.
func (p *pages) load(h *format.PageHeader, headerLength int64) ([]byte, error) {
	const small, bytesPerCell = 1 << 20, 16
	packedSize, size, cells := int64(h.CompressedPageSize), int64(h.UncompressedPageSize), cellsIn(h)
	left := p.unread.Size() - headerLength - packedSize
	mostCells := p.chunk.NumValues
	if h.Type == format.DictionaryPage { // which may have words that no row uses
		mostCells = 8 * size
	}
	if packedSize < 0 || left < 0 || size < 0 || size > max(small, p.chunk.TotalUncompressedSize) || cells > mostCells {
		return nil, errDamaged
	}
	if err := p.hold(p.heldForDictionary + packedSize + 2*size + bytesPerCell*cells); err != nil {
		return nil, err
	}
	p.packed = slices.Grow(p.packed[:0], int(packedSize))[:packedSize]
	read, _ := p.unread.ReadAt(p.packed, headerLength)
	if read < len(p.packed) || h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(p.packed) {
		return nil, errDamaged
	}
	whole, start, _ := p.unread.Outer()
	p.unread = io.NewSectionReader(whole, start+headerLength+packedSize, left)

	// The second version leaves its levels as they are, and may leave its values so too.
	v2 := h.DataPageHeaderV2.V
	asItIs := int64(v2.RepetitionLevelsByteLength) + int64(v2.DefinitionLevelsByteLength)
	if p.chunk.Codec == format.Uncompressed || v2.IsCompressed.Valid && !v2.IsCompressed.V || asItIs == size {
		return slices.Clip(p.packed), nil
	}
	p.unpacked = slices.Grow(p.unpacked[:0], int(size))[:size]
	copy(p.unpacked, p.packed[:asItIs])
	return slices.Clip(p.unpacked), unpack(p.chunk.Codec, p.packed[asItIs:], p.unpacked[asItIs:])
}

func (p *pages) decode(h *format.PageHeader, data []byte) (err error) {
	var encoding format.Encoding
	var levels [2][]byte
	switch {
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		return p.decodeDictionary(h.DictionaryPageHeader.V, data)
	case h.Type == format.DataPage && h.DataPageHeader.Valid:
		v1 := h.DataPageHeader.V
		encoding = v1.Encoding
		for i, given := range [2]format.Encoding{v1.RepetitionLevelEncoding, v1.DefinitionLevelEncoding} {
			if p.highest[i] == 0 {
				continue
			}
			if given != format.RLE {
				return errDamaged
			}
			end := 4 + int(binary.LittleEndian.Uint32(data))
			levels[i], data = data[4:end], data[end:]
		}
	case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid:
		v2 := h.DataPageHeaderV2.V
		encoding = v2.Encoding
		for i, length := range [2]int32{v2.RepetitionLevelsByteLength, v2.DefinitionLevelsByteLength} {
			levels[i], data = data[:length], data[length:]
		}
	default:
		return errDamaged
	}
	p.inPage = int(cellsIn(h))
	if p.repetitions, err = p.decodeLevels(repetition, levels[repetition]); err != nil {
		return err
	}
	if p.definitions, err = p.decodeLevels(definition, levels[definition]); err != nil {
		return err
	}
	filled := p.inPage
	if p.definitions != nil {
		filled = bytes.Count(p.definitions, p.highest[definition:])
	}
	if filled == p.inPage {
		p.definitions = nil
	}
	return p.decodeValues(encoding, data, filled)
}

// The two kinds of level, in the order that a page has them.
const (
	repetition = iota
	definition
)

func (p *pages) decodeLevels(kind int, runs []byte) (_ []byte, err error) {
	bitWidth := bits.Len8(p.highest[kind])
	if bitWidth == 0 {
		return nil, nil
	}
	if !runsFit(runs, bitWidth, p.inPage) {
		return nil, errDamaged
	}
	p.levels[kind], err = (&rle.Encoding{BitWidth: bitWidth}).DecodeLevels(p.levels[kind], runs)
	if err != nil || len(p.levels[kind]) < p.inPage {
		return nil, errDamaged
	}
	return p.levels[kind][:p.inPage], nil
}

func (p *pages) decodeDictionary(h format.DictionaryPageHeader, data []byte) error {
	isPlain := h.Encoding == format.Plain || h.Encoding == format.PlainDictionary //nolint:staticcheck // files are still written with it
	if !isPlain || p.dictionary != nil {
		return errDamaged
	}
	if h.NumValues == 0 { // as in a column of blanks
		return nil
	}
	words, err := p.decodePlain(format.Plain, slices.Clone(data), int(h.NumValues))
	if err == nil {
		p.dictionary, p.heldForDictionary = p.kind.NewDictionary(p.index, int(h.NumValues), words), p.held
	}
	return err
}

func (p *pages) decodeValues(encoding format.Encoding, data []byte, n int) (err error) {
	p.indexes, p.plain = nil, nil
	if n == 0 {
		return nil
	}
	more, fit := swelling(encoding, data, n)
	if !fit {
		return errDamaged
	}
	if more > 0 {
		if err := p.hold(p.heldForDictionary + more + int64(2*len(data)+16*n)); err != nil {
			return err
		}
	}
	if encoding != format.RLEDictionary && encoding != format.PlainDictionary { //nolint:staticcheck // files are still written with it
		values, err := p.decodePlain(encoding, data, n)
		if err == nil {
			p.plain = p.kind.NewPage(p.index, n, values)
		}
		return err
	}
	p.decodedIndexes, err = library.RLEDictionary.DecodeInt32(p.decodedIndexes, data)
	if len(p.decodedIndexes) == 0 && data[0] == 0 { // some writers give no runs of the only word
		p.decodedIndexes = make([]int32, n)
	}
	if err != nil || p.dictionary == nil || len(p.decodedIndexes) < n {
		return errDamaged
	}
	p.indexes = p.decodedIndexes[:n:n]
	return nil
}

var bytesIn = map[library.Kind]int{library.Int32: 4, library.Float: 4, library.Int64: 8, library.Double: 8, library.Int96: 12}

// decodePlain gives at least n values, which may lie where their data did.
func (p *pages) decodePlain(encoding format.Encoding, data []byte, n int) (encodings.Values, error) {
	var into []byte
	decoder := library.LookupEncoding(encoding)
	if decoder.CanDecodeInPlace() {
		into = data
	}
	values, err := p.kind.Decode(p.kind.NewValues(into, nil), data, decoder)
	decoded, offsets := values.Data()
	count := len(offsets) - 1
	switch p.kind.Kind() {
	case library.ByteArray:
	case library.Boolean:
		count = 8 * len(decoded)
	case library.FixedLenByteArray:
		count = len(decoded) / p.kind.Length()
	default:
		count = len(decoded) / bytesIn[p.kind.Kind()]
	}
	if err != nil || max(count, 0) < n {
		return values, errDamaged
	}
	return values, nil
}

// asProblem takes any error that has no other cause for damage.
func asProblem(err error) error {
	if err == nil || problem.From(err) != nil {
		return err
	}
	return source.Damaged(parquetFile)
}

// pass moves past the levels of some cells.
func (p *pages) pass(cells int) {
	p.inPage -= cells
	if p.repetitions != nil {
		p.repetitions = p.repetitions[cells:]
	}
	if p.definitions != nil {
		p.definitions = p.definitions[cells:]
	}
}
