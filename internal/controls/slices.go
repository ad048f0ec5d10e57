package controls

import (
	"slices"

	"github.com/roclab/roclab/internal/table"
)

// Periods lists those by which dates can be sliced.
var Periods = table.Periods

// ToggleSlice returns a view's slices with a column's added or removed, and whether it was among them.
func ToggleSlice(t *table.Header, current []string, c table.Info) (toggled []string, wasOn bool) {
	toggled = slices.DeleteFunc(slices.Clone(current), func(text string) bool {
		s, _ := t.ParseSlicing(text) // a bad one still has its column, if that is known
		return s.Position == c.Position
	})
	if len(toggled) < len(current) {
		return toggled, true
	}
	// A new slice comes first, where it is next to the button that added it.
	return append([]string{c.Name}, toggled...), false
}

// CrossSlices returns a view's slices with the two newest made one, and their columns. It gives nil unless both are of one column.
func CrossSlices(t *table.Header, current []string) (crossed []string, columns [2]string) {
	if len(current) < 2 {
		return nil, columns
	}
	for i, text := range []string{current[1], current[0]} {
		s, err := t.ParseSlicing(text)
		if err != nil || s.Crossed != nil {
			return nil, columns
		}
		columns[i] = s.Column
	}
	return append([]string{current[1] + "*" + current[0]}, current[2:]...), columns
}
