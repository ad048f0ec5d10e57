package delimited

import "github.com/roclab/roclab/internal/formats/source"

// recentCells remembers the rows of a block in which some short texts were met. Most text columns are
// categories or dates, whose next cell is then a copy, with nothing to check, parse or look up.
type recentCells struct {
	slots [1024]recentCell
	// credit falls with each miss, so that a column of ids soon stops paying for it.
	credit int
}

type recentCell struct {
	spelling
	row int
}

// spelling is the bytes of a cell of up to sixteen. Its length is 0 for any other.
type spelling struct {
	first, second source.Word
	length        int
}

// start forgets the last column. A block with few rows would not repay that.
func (r *recentCells) start(rows int) {
	if r.credit = 0; rows >= len(r.slots) {
		r.slots, r.credit = [len(r.slots)]recentCell{}, len(r.slots)/2
	}
}

// find returns the slot of a cell, and whether that holds it already. It is nil if the cell is not to be remembered.
func (r *recentCells) find(text []byte, from, to int) (slot *recentCell, s spelling, isMet bool) {
	length := to - from
	if r.credit <= 0 || uint(length-1) >= 16 || from+16 > len(text) {
		return nil, s, false
	}
	s = spelling{first: source.WordAt(text, from), length: length}
	if length <= 8 {
		s.first <<= 64 - 8*uint(length)
	} else {
		s.second = source.WordAt(text, from+8) << (128 - 8*uint(length))
	}
	const scramble = 0x9e3779b97f4a7c15
	mixed := uint64(s.first ^ s.second>>3)
	slot = &r.slots[(mixed^mixed>>32)*scramble>>54]
	if slot.spelling == s {
		r.credit++
		return slot, s, true
	}
	r.credit--
	return slot, s, false
}
