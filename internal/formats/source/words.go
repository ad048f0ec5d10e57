package source

import (
	"encoding/binary"
	"math/bits"
)

// Word is eight bytes of a text, the first in the lowest. Its tests set the top bit of each byte that passes.
type Word uint64

const ones, tops Word = 0x0101010101010101, 0x8080808080808080

// WordAt needs eight bytes from at on.
func WordAt(text []byte, at int) Word { return Word(binary.LittleEndian.Uint64(text[at : at+8])) }

// LastWordAt is [WordAt] with zeros past the text's end.
func LastWordAt(text []byte, at int) Word {
	if at+8 > len(text) {
		var last [8]byte
		copy(last[:], text[at:])
		return WordAt(last[:], 0)
	}
	return WordAt(text, at)
}

// Below finds the bytes under a limit of up to 128.
func (w Word) Below(limit byte) Word { return ^(w&^tops + Word(0x80-limit)*ones | w) & tops }

// Equal finds a byte.
func (w Word) Equal(b byte) Word { return (w ^ Word(b)*ones).Below(1) }

// NotDigits finds the bytes other than 0 to 9.
func (w Word) NotDigits() Word { return (w ^ '0'*ones).Below(10) ^ tops }

// First returns the place of the first byte found, or 8.
func (w Word) First() int { return bits.TrailingZeros64(uint64(w)) >> 3 }

// Count returns how many were found.
func (w Word) Count() int { return bits.OnesCount64(uint64(w)) }

// InQuotes returns the place of the next quotation mark, backslash or control character, or the text's length.
func InQuotes(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if w := WordAt(text, at); w.Below(' ')|w.Equal('"')|w.Equal('\\') != 0 {
			return at + (w.Below(' ') | w.Equal('"') | w.Equal('\\')).First()
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}
