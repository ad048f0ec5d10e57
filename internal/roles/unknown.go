package roles

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
)

// GuessesUnknowns reports whether the usual marks for "not known" count as such.
func (r Roles) GuessesUnknowns() bool { return !slices.Contains(r.Unknowns, param.None) }

// UnknownsIn returns the test for the values that mean "not known" in a column, or nil if it has none.
func (r Roles) UnknownsIn(t *table.Header, position int, isLabel bool) func(table.Value) bool {
	var marks []string
	for _, mark := range r.Unknowns {
		owner := 0
		if at := strings.LastIndex(mark, ":"); at > 0 {
			if owner, _ = t.Find("na", mark[:at]); owner != 0 { // or else it is a label with a colon in it
				mark = mark[at+1:]
			}
		}
		if owner == position || owner == 0 && isLabel && mark != param.None && mark != param.Auto {
			marks = append(marks, Canonical(strings.Replace(mark, "−", "-", 1)))
		}
	}
	guesses := isLabel && r.GuessesUnknowns() && Canonical(r.Positive) != "-100"
	switch {
	case marks != nil:
		return func(v table.Value) bool {
			return guesses && IsIgnored(v) || slices.Contains(marks, Canonical(v.String()))
		}
	case guesses:
		return IsIgnored
	}
	return nil
}
