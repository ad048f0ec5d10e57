package parquet

import (
	"encoding/binary"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// A few bytes of a run-length or delta encoding can stand for billions of values, and the library's decoders
// allocate for them all. So their counts are checked first. Reading past the data panics, which is damage too.

// padding is more values than any writer adds to fill its last run.
const padding = 1 << 16

// varint splits off an unsigned number.
func varint(data []byte) (n uint64, rest []byte) {
	n, size := binary.Uvarint(data)
	if size <= 0 {
		panic(errDamaged)
	}
	return n, data[size:]
}

// runsFit reports whether some runs of repeated or packed values hold no more than about n of them.
func runsFit(data []byte, bitWidth, n int) bool {
	left := uint64(n + padding)
	for len(data) > 0 {
		var header uint64
		header, data = varint(data)
		values, size := header>>1, (bitWidth+7)/8
		if isPacked := header&1 == 1; isPacked && values <= left {
			values, size = 8*values, int(values)*bitWidth
		}
		if values > left {
			return false
		}
		if values > 0 {
			left, data = left-values, data[min(size, len(data)):]
		}
	}
	return true
}

// skipDeltas returns what follows some delta-encoded integers, and whether there are at most n of them.
func skipDeltas(data []byte, n int) (rest []byte, fit bool) {
	blockSize, data := varint(data)
	miniblocks, data := varint(data)
	total, data := varint(data)
	_, data = varint(data) // the first value
	if total > uint64(n) || miniblocks == 0 || miniblocks > blockSize || blockSize > padding {
		return nil, false
	}
	inMiniblock := int(blockSize / miniblocks)
	for left := int(total) - 1; left > 0 && len(data) > 0; {
		_, data = varint(data) // the block's least delta
		bitWidths := data[:miniblocks]
		data = data[miniblocks:]
		for i := 0; i < len(bitWidths) && left > 0; i++ {
			left, data = left-inMiniblock, data[min(inMiniblock*int(bitWidths[i])/8, len(data)):]
		}
	}
	return data, true
}

// swelling checks that a page's data holds no more than n values. It returns the bytes that their shared prefixes will add.
func swelling(encoding format.Encoding, data []byte, n int) (bytes int64, fit bool) {
	switch encoding {
	case format.RLEDictionary, format.PlainDictionary: //nolint:staticcheck // files are still written with it
		return 0, runsFit(data[1:], int(data[0]), n)
	case format.RLE:
		return 0, runsFit(data[4:], 1, n)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		_, fit = skipDeltas(data, n)
		return 0, fit
	case format.DeltaByteArray:
		suffixes, fit := skipDeltas(data, n)
		if !fit {
			return 0, false
		}
		prefixes, err := library.DeltaBinaryPacked.DecodeInt32(nil, data[:len(data)-len(suffixes)])
		for _, length := range prefixes {
			bytes += max(0, int64(length))
		}
		_, fit = skipDeltas(suffixes, n)
		return bytes, fit && err == nil
	}
	return 0, true
}
