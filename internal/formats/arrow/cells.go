package arrow

import (
	"bytes"
	"encoding/base64"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own

	library "github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// column is one batch's cells of a field that is no struct.
type column struct {
	library.Array
	name string
	// parents are the structs that it is in and that have blanks.
	parents []library.Array
	typed   func(row int) table.Value
}

func flatten(name string, values library.Array, parents []library.Array) (columns []column) {
	switch values := values.(type) {
	case array.ExtensionArray:
		return flatten(name, values.Storage(), parents)
	case *array.Struct:
		if values.NullN() > 0 {
			parents = append(parents[:len(parents):len(parents)], values)
		}
		for i, field := range values.DataType().(*library.StructType).Fields() {
			columns = append(columns, flatten(name+"."+field.Name, values.Field(i), parents)...)
		}
		return columns
	}
	return []column{{values, name, parents, typing(values)}}
}

func (c column) cell(row int) table.Value {
	for _, parent := range c.parents {
		if parent.IsNull(row) {
			return table.Value{}
		}
	}
	if c.IsNull(row) {
		return table.Value{}
	}
	return c.typed(row)
}

// addTo reports whether the long texts stayed within what is left.
func (c column) addTo(v *table.Vector, from, to int, textLeft *int64) bool {
	const shortText = 64
	if c.NullN() == 0 && c.parents == nil {
		switch values := c.Array.(type) {
		case *array.Float64:
			v.AddNumbers(values.Values()[from:to])
			return true
		case *array.Int8:
			table.AddIntegers(v, values.Values()[from:to])
			return true
		case *array.Int32:
			table.AddIntegers(v, values.Values()[from:to])
			return true
		case *array.Int64:
			table.AddIntegers(v, values.Values()[from:to])
			return true
		}
	}
	for row := from; row < to && *textLeft >= 0; row++ {
		cell := c.cell(row)
		if len(cell.Text) > shortText {
			*textLeft -= int64(len(cell.Text))
		}
		v.Add(cell)
	}
	return *textLeft >= 0
}

func integers[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](at func(int) T) func(int) table.Value {
	return func(row int) table.Value { return table.IntegerOf(int64(at(row))) }
}

func typing(values library.Array) func(row int) table.Value {
	switch a := values.(type) {
	case *array.Null:
		return func(int) table.Value { return table.Value{} }
	case *array.Boolean:
		return func(row int) table.Value { return table.BooleanOf(a.Value(row)) }
	case *array.Float64:
		return func(row int) table.Value { return table.NumberOf(a.Value(row)) }
	case *array.Float32:
		return func(row int) table.Value { return table.NumberOf(source.Widened(a.Value(row))) }
	case *array.Float16:
		return func(row int) table.Value { return table.NumberOf(source.HalfFloat(a.Value(row).Uint16())) }
	case *array.Int8:
		return integers(a.Value)
	case *array.Int16:
		return integers(a.Value)
	case *array.Int32:
		return integers(a.Value)
	case *array.Int64:
		return integers(a.Value)
	case *array.Uint8:
		return integers(a.Value)
	case *array.Uint16:
		return integers(a.Value)
	case *array.Uint32:
		return integers(a.Value)
	case *array.Decimal32, *array.Decimal64, *array.Decimal128, *array.Decimal256, *array.Uint64:
		return func(row int) table.Value { return decimal(values.ValueStr(row)) }
	case *array.Timestamp:
		kind := a.DataType().(*library.TimestampType)
		zone := zoneOf(kind)
		return func(row int) table.Value { return table.DateOf(a.Value(row).ToTime(kind.Unit).In(zone)) }
	case *array.Dictionary:
		words := column{Array: a.Dictionary(), typed: typing(a.Dictionary())}
		return func(row int) table.Value { return words.cell(a.GetValueIndex(row)) }
	case interface{ Value(int) []byte }:
		return func(row int) table.Value { return source.Binary(a.Value(row)) }
	case array.ListLike:
		isNested := holdsLists(a.ListValues().DataType())
		return func(row int) table.Value {
			if start, end := a.ValueOffsets(row); isNested || end-start > table.MaxClasses {
				return notShown
			}
			return table.TextOf(a.ValueStr(row))
		}
	}
	if holdsLists(values.DataType()) {
		return func(int) table.Value { return notShown }
	}
	// The text is copied, since its buffer will be used again.
	return func(row int) table.Value {
		return table.TextOf(source.Clean(strings.ToValidUTF8(strings.Clone(values.ValueStr(row)), "\ufffd")))
	}
}

// notShown stands for a list that cannot be scores. Its text could be far larger than the file.
var notShown = table.TextOf("[…]")

func holdsLists(kind library.DataType) bool {
	switch kind := kind.(type) {
	case library.ListLikeType:
		return true
	case library.ExtensionType:
		return holdsLists(kind.StorageType())
	case *library.DictionaryType:
		return holdsLists(kind.ValueType)
	case library.NestedType:
		return slices.ContainsFunc(kind.Fields(), func(f library.Field) bool { return holdsLists(f.Type) })
	}
	return false
}

// decimal keeps a long whole number as text, so that an id stays exact.
func decimal(digits string) table.Value {
	x, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.Abs(x) >= 1e15 && !strings.Contains(digits, ".") {
		return table.TextOf(digits)
	}
	return table.NumberOf(x)
}

func zoneOf(kind *library.TimestampType) *time.Location {
	if zone, err := kind.GetZone(); err == nil {
		return zone
	}
	return time.UTC
}

// Zones gives the zone of each column of times, from the schema that Arrow's writers leave in a Parquet file.
// Parquet itself keeps only the moment in UTC.
func Zones(encoded string, o source.Options) (zones map[string]*time.Location) {
	schema, _ := base64.StdEncoding.DecodeString(encoded) // a bad one is no schema
	defer func() { _ = recover() }()                      // nor is a damaged one
	outlineOfStreams(io.NewSectionReader(bytes.NewReader(schema), 0, int64(len(schema))))
	limit := int64(len(schema)) + 1
	r, err := ipc.NewReader(bytes.NewReader(schema), ipc.WithAllocator(&memory{options: o}), ipc.WithMetadataSizeLimit(limit),
		ipc.WithBodySizeLimit(limit))
	if err != nil {
		return nil
	}
	zones = map[string]*time.Location{}
	var visit func(prefix string, fields []library.Field)
	visit = func(prefix string, fields []library.Field) {
		for _, field := range fields {
			switch kind := field.Type.(type) {
			case *library.TimestampType:
				zones[prefix+field.Name] = zoneOf(kind)
			case *library.StructType:
				visit(prefix+field.Name+".", kind.Fields())
			}
		}
	}
	visit("", r.Schema().Fields())
	return zones
}
