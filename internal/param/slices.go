package param

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/query"
)

// DivideField starts the name of the control for a slice's edges or its period. The column follows.
const DivideField = "_divide "

// slicings reads the slices, and lays a form's edges and periods over them.
func slicings() kind {
	list := texts("COLUMN", func(o *Options) *[]string { return &o.Slices })
	list.read = func(q *query.Reader, name string, o *Options) {
		o.Slices = slices.Clone(q.All(name))
		for column, how := range q.Starting(DivideField) {
			at := slices.IndexFunc(o.Slices, func(text string) bool { return text == column || strings.HasPrefix(text, column+":") })
			if at >= 0 {
				o.Slices[at] = column + ":" + strings.Join(strings.Fields(betweenCutoffs.ReplaceAllString(how, " ")), "|")
			}
		}
	}
	return list
}
