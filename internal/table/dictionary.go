package table

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"unsafe"
)

// dictionary numbers a column's different values, from 1; code 0 is the blank. It
// holds no pointers, so ten million ids cost the collector nothing.
//
// An entry is a byte with the type and the flaw, then 8 bytes of number unless the
// value is a text or a blank, then the text. Entries are stored as they are.
type dictionary struct {
	data []byte
	ends []uint32 // of each entry but the blank
	// slots is a hash table of codes, kept only while values are being added.
	slots []uint32
	key   []byte
}

var seed = maphash.MakeSeed()

func (d *dictionary) size() int { return len(d.ends) + 1 }

func (d *dictionary) bytes() int64 { return int64(cap(d.data) + 4*cap(d.ends) + 4*len(d.slots)) }

func (d *dictionary) entry(code uint32) []byte {
	if code == 1 {
		return d.data[:d.ends[0]]
	}
	return d.data[d.ends[code-2]:d.ends[code-1]]
}

func hasNumber(t Type) bool { return t != Text && t != Blank }

func (d *dictionary) value(code uint32) (v Value) {
	if code == 0 {
		return v
	}
	entry := d.entry(code)
	v.Type, v.Flaw, entry = Type(entry[0]&15), Flaw(entry[0]>>4), entry[1:]
	if hasNumber(v.Type) {
		v.Number, entry = math.Float64frombits(binary.LittleEndian.Uint64(entry)), entry[8:]
	}
	v.Text = unsafe.String(unsafe.SliceData(entry), len(entry)) // data is only ever appended to
	return v
}

func appendEntry(to []byte, v Value) []byte {
	to = append(to, byte(v.Type)|byte(v.Flaw)<<4)
	if hasNumber(v.Type) {
		to = binary.LittleEndian.AppendUint64(to, math.Float64bits(v.Number))
	}
	return append(to, v.Text...)
}

// push adds a value without looking for it.
func (d *dictionary) push(v Value) {
	d.data = appendEntry(d.data, v)
	d.ends = append(d.ends, uint32(len(d.data)))
}

func (d *dictionary) codeOf(v Value) uint32 {
	if v.Type == Blank && v.Text == "" {
		return 0
	}
	d.key = appendEntry(d.key[:0], v)
	return d.intern(d.key)
}

func (d *dictionary) codeOfText(text []byte) uint32 {
	d.key = append(append(d.key[:0], byte(Text)), text...)
	return d.intern(d.key)
}

func (d *dictionary) intern(entry []byte) uint32 {
	if 2*d.size() > len(d.slots) {
		d.slots = Allocate[uint32](max(16, 2*len(d.slots)))
		d.eachEntry(1, d, func(code uint32, entry []byte) {
			slot, tag := d.slot(entry)
			*slot = tag | code
		})
	}
	slot, tag := d.slot(entry)
	if *slot == 0 {
		d.data = append(d.data, entry...)
		d.ends = append(d.ends, uint32(len(d.data)))
		*slot = tag | uint32(len(d.ends))
	}
	return *slot ^ tag
}

// slot finds the place that holds an entry's code, or else where it would go. The bits that
// no code needs hold more of the hash, which spares looking at most other entries.
func (d *dictionary) slot(entry []byte) (slot *uint32, tag uint32) {
	hash, mask := maphash.Bytes(seed, entry), uint32(len(d.slots)-1)
	tag = uint32(hash>>32) &^ mask
	for i := uint32(hash); ; i++ {
		slot = &d.slots[i&mask]
		if *slot == 0 || *slot&^mask == tag && string(d.entry(*slot&mask)) == string(entry) {
			return slot, tag
		}
	}
}

// eachEntry visits the entries from a code on, which are about to be sought in a dictionary.
//
// In a large one, each search waits for memory three times. So for a group of entries, it first touches
// what their searches will read, in loops that let the processor wait for many at once.
func (d *dictionary) eachEntry(from int, soughtIn *dictionary, visit func(code uint32, entry []byte)) {
	const group, fitsCache = 256, 1 << 16
	var places [group]uint32
	for first := from; first < d.size(); first += group {
		n := min(group, d.size()-first)
		if len(soughtIn.slots) > fitsCache {
			for i := range n {
				places[i] = uint32(maphash.Bytes(seed, d.entry(uint32(first+i))))
			}
			soughtIn.touch(places[:n])
		}
		for code := uint32(first); int(code) < first+n; code++ {
			visit(code, d.entry(code))
		}
	}
}

// touch follows some hashes to their first slots, to the ends of those entries, and to their data.
func (d *dictionary) touch(places []uint32) {
	mask := uint32(len(d.slots) - 1)
	for i, hash := range places {
		places[i] = d.slots[hash&mask] & mask
	}
	for i, code := range places {
		places[i] = d.ends[max(code, 1)-1]
	}
	for i, end := range places {
		places[i] = uint32(d.data[end-1])
	}
}

// mapped returns the dictionary with each value changed, under the same codes.
func (d *dictionary) mapped(change func(code uint32, v Value) Value) dictionary {
	changed := dictionary{data: d.data, ends: d.ends}
	copied := false // most texts stay as they are
	for code := uint32(1); int(code) < d.size(); code++ {
		before := d.value(code)
		after := change(code, before)
		if !copied && after != before {
			start := int(d.ends[code-1]) - len(d.entry(code))
			changed, copied = dictionary{data: d.data[:start:start], ends: d.ends[: code-1 : code-1]}, true
		}
		if copied {
			changed.push(after)
		}
	}
	return changed
}
