package jsontable

import (
	"bytes"

	"github.com/roclab/roclab/internal/table"
)

// outline is what the head shows of the first object.
type outline struct {
	// wholeTable means that it holds lists or objects, and no other follows it.
	wholeTable bool
	// byRow means that its members are rows, as in pandas' index form, not columns.
	byRow bool
}

func outlineOf(head []byte) outline {
	s := newScanner(bytes.NewReader(head))
	if more, _ := s.nextObject(); !more { // reading meets the error again
		return outline{}
	}
	var outer, inner keys
	nested, lists := false, false
	err := s.members(func(key []byte, i int) error {
		kind := s.PeekKind()
		nested, lists = nested || kind == '{' || kind == '[', lists || kind == '['
		outer.add(key)
		if kind != '{' || i > 0 {
			return s.SkipValue()
		}
		return s.members(func(key []byte, _ int) error {
			inner.add(key)
			return s.SkipValue()
		})
	})
	if err == nil && s.PeekKind() == '{' || bytes.HasPrefix(bytes.TrimSpace(head), []byte("[")) {
		return outline{}
	}
	byRow := outer.count > inner.count
	if outer.allNumbers() != inner.allNumbers() {
		byRow = outer.allNumbers()
	}
	return outline{wholeTable: nested, byRow: byRow && !lists}
}

type keys struct{ count, numbers int }

func (k *keys) add(key []byte) {
	k.count++
	if table.IsDigits(string(key)) {
		k.numbers++
	}
}

func (k keys) allNumbers() bool { return k.numbers == k.count }
