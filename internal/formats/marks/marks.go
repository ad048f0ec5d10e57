// Package marks finds every place of a byte in a text, 64 places at a time. It is internal to the application.
package marks

import (
	"math/bits"
	"slices"

	"github.com/roclab/roclab/internal/formats/source"
)

// Span is how many bytes of a text one Set covers.
const Span = 64

// Set has a bit for each byte of a span, the first in the lowest.
type Set uint64

// Find returns a set for each span of the text, in the room of an earlier result.
func Find(room []Set, text []byte, b byte) []Set {
	whole := len(text) / Span
	found := slices.Grow(room[:0], whole+1)[:whole+1]
	findInSpans(found[:whole], text, b)
	found[whole] = 0
	for i, c := range text[whole*Span:] {
		if c == b {
			found[whole] |= 1 << i
		}
	}
	return found
}

func findByWords(found []Set, text []byte, b byte) {
	const gatherTopBits = 0x0002040810204081
	for i := range found {
		var s Set
		for at := 0; at < Span; at += 8 {
			s |= Set(source.WordAt(text, i*Span+at).Equal(b)) * gatherTopBits >> 56 << at
		}
		found[i] = s
	}
}

// Between returns the stretches from each odd mark up to the next one. They are
// inverted if the span before ended within such a stretch.
func (s Set) Between(before Set) Set {
	s ^= s << 1
	s ^= s << 2
	s ^= s << 4
	s ^= s << 8
	s ^= s << 16
	return s ^ s<<32 ^ -(before >> 63)
}

// Next returns the places just after the marks, given those of the span before.
func (s Set) Next(before Set) Set { return s<<1 | before>>63 }

func (s Set) count() int { return bits.OnesCount64(uint64(s)) }

func (s Set) first() uint32 { return uint32(bits.TrailingZeros64(uint64(s))) }
