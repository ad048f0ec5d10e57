package parquet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	library "github.com/parquet-go/parquet-go"

	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

// list is a column that holds a list in each row. It is read as text, as a CSV export has it.
type list struct {
	name string
	// fields has the leaves that matter: the values, and any labels, or a Spark vector's size and indices.
	fields map[string]leaf
}

const valuesField = "values"

// addToList notes a leaf under the list at a path. Any but the fields that a list of scores has spoils it.
func (f *file) addToList(path []string, at int, l leaf, repeats int) {
	name := strings.Join(path[:at], ".")
	if n := len(f.lists); n == 0 || f.lists[n-1].name != name {
		f.lists = append(f.lists, list{name, map[string]leaf{}})
	}
	wrappers := []string{"list", "element", "item", "array", "bag", "array_element"}
	field := strings.Join(slices.DeleteFunc(slices.Clone(path[at:]), func(part string) bool { return slices.Contains(wrappers, part) }), ".")
	field = cmp.Or(field, valuesField)
	if field == "score" {
		field = valuesField
	}
	if repeats > 1 {
		field = "nested"
	}
	f.lists[len(f.lists)-1].fields[field] = l
}

// listCursor walks a list's leaves together.
type listCursor map[string]*cursor

func (f *file) listCursor(l list, group int) listCursor {
	c := listCursor{}
	for _, field := range []string{valuesField, "label", "size", "indices"} {
		if leaf, ok := l.fields[field]; ok && !f.isBulky(leaf) {
			c[field] = f.cursor(leaf, group)
		}
	}
	return c
}

func (c listCursor) close() {
	for _, one := range c {
		one.close()
	}
}

func (c listCursor) fill(v *table.Vector, rows int) (longText int64, err error) {
	for ; rows > 0 && err == nil; rows-- {
		var cell table.Value
		cell, err = c.next()
		v.Add(cell)
		longText += int64(len(cell.Text))
	}
	return longText, err
}

// next writes a row's list. One that could not be scores, or is too long to be, is only hinted at.
func (c listCursor) next() (table.Value, error) {
	fields := map[string][]table.Value{}
	for field, one := range c {
		err := one.takeRow(func(v library.Value) {
			if len(fields[field]) <= table.MaxClasses {
				fields[field] = append(fields[field], one.convert(shortened(v)))
			}
		})
		if err != nil {
			return table.Value{}, err
		}
	}
	values, labels, size := fields[valuesField], fields["label"], fields["size"]
	if len(size) == 1 && size[0].Type == table.Number { // a sparse vector
		dense := slices.Repeat([]table.Value{table.NumberOf(0)}, int(min(max(size[0].Number, 0), table.MaxClasses+1)))
		for i, index := range fields["indices"] {
			if at := int(index.Number); index.Type == table.Number && at >= 0 && at < len(dense) && i < len(values) {
				dense[at] = values[i]
			}
		}
		values = dense
	}
	switch {
	case len(values) == 1 && values[0].Type == table.Blank:
		return table.Value{}, nil
	case len(values) == 0 || len(values) > table.MaxClasses || labels != nil && len(labels) != len(values):
		return table.TextOf("[…]"), nil
	}
	items := make([]string, len(values))
	for i, v := range values {
		items[i] = cmp.Or(usertext.Clean(v.String()), "null")
		if labels == nil && v.Type == table.Text {
			items[i] = strconv.Quote(items[i])
		} else if labels != nil {
			items[i] = `{"label": ` + strconv.Quote(usertext.Clean(labels[i].String())) + `, "score": ` + items[i] + "}"
		}
	}
	return table.TextOf("[" + strings.Join(items, ", ") + "]"), nil
}
