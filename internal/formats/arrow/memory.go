package arrow

import (
	"slices"

	"github.com/roclab/roclab/internal/formats/source"
)

// memory holds the library to the limits, since a file says how large its buffers are once unpacked.
// It reuses what one batch has freed for the next.
type memory struct {
	options source.Options
	spare   [][]byte
	asked   int64
	// fileSize bounds a buffer: no compression shrinks one by more than 32,768 times.
	fileSize int64
	// refusal is why it has panicked, which is an allocator's only way to refuse.
	refusal error
}

func (m *memory) Allocate(size int) []byte {
	const mostSpare = 256
	require(int64(size)>>15 <= m.fileSize)
	m.asked += int64(size)
	if size < 0 || m.asked/2 > m.options.Limit() { // a buffer counts packed and unpacked
		m.refusal = source.TooLarge(m.options.Limit())
		panic(m.refusal)
	}
	if i := slices.IndexFunc(m.spare, func(b []byte) bool { return cap(b) >= size && cap(b)/2 <= size }); i >= 0 {
		b := m.spare[i][:size]
		m.spare = slices.Delete(m.spare, i, i+1)
		clear(b)
		return b
	}
	m.spare = m.spare[max(0, len(m.spare)-mostSpare):]
	room := size + size/16 // the next batch may be a little larger
	if m.refusal = m.options.Hold(int64(room)); m.refusal != nil {
		panic(m.refusal)
	}
	return make([]byte, size, room)
}

func (m *memory) Reallocate(size int, old []byte) []byte {
	b := m.Allocate(size)
	copy(b, old)
	return b
}

func (m *memory) Free(b []byte) { m.spare = append(m.spare, b) }
