package analysis

import (
	"reflect"
	"slices"
	"testing"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Templates are given only Results, so this keeps them from the rows.
func TestResultsHoldNoRows(t *testing.T) {
	t.Parallel()
	holdRows := []reflect.Type{
		reflect.TypeFor[dataset.Dataset](), reflect.TypeFor[dataset.Sample](), reflect.TypeFor[dataset.Source](),
		reflect.TypeFor[table.Table](), reflect.TypeFor[table.Column](), reflect.TypeFor[metrics.Ranking](),
	}
	seen := map[reflect.Type]bool{}
	var walk func(path string, of reflect.Type)
	walk = func(path string, of reflect.Type) {
		if seen[of] {
			return
		}
		seen[of] = true
		if slices.Contains(holdRows, of) {
			t.Errorf("%s is a %v", path, of)
		}
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			walk(path, of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				if field.IsExported() {
					walk(path+"."+field.Name, field.Type)
				}
			}
		}
	}
	walk("Results", reflect.TypeFor[Results]())
	if !seen[reflect.TypeFor[dataset.Model]()] {
		t.Error("the walk did not reach the models")
	}
}
