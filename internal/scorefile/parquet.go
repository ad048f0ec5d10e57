package scorefile

import (
	"errors"
	"io"
	"math"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/roclab/roclab/internal/dataset"
)

// parquetSource reads the flat columns of a Parquet file in step. Once the plan
// is made, it reads only the chosen ones.
type parquetSource struct {
	columns []*parquetColumn // nil where dropped
	rows    int64
	line    int
}

type parquetColumn struct {
	chunks []parquet.ColumnChunk // those not yet opened
	reader parquet.ColumnChunkValueReader
	buffer []parquet.Value
	values []parquet.Value
	text   func(parquet.Value) string
}

func withParquet(path string, o Options, use func(*table) error) (err error) {
	defer recoverAsDamaged(&err, "Parquet file")
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	opened, err := parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return damaged("Parquet file")
	}
	if err := checkParquetSize(opened, o); err != nil {
		return err
	}

	s := &parquetSource{rows: opened.NumRows()}
	defer s.drop(func(int) bool { return true })
	var names []string
	// The library's schema drops annotations that it cannot write, such as float16.
	elements := slices.DeleteFunc(slices.Clone(opened.Metadata().Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	for _, path := range opened.Schema().Columns() {
		leaf, _ := opened.Schema().Lookup(path...)
		if leaf.MaxRepetitionLevel > 0 {
			continue // a list has no one value for a row
		}
		c := &parquetColumn{buffer: make([]parquet.Value, 256), text: parquetText(leaf.Node.Type(), elements[leaf.ColumnIndex].LogicalType.Value)}
		for _, group := range opened.RowGroups() {
			c.chunks = append(c.chunks, group.ColumnChunks()[leaf.ColumnIndex])
		}
		names, s.columns = append(names, strings.Join(path, ".")), append(s.columns, c)
	}
	return use(&table{source: s, format: "Parquet", names: func() []string { return names }})
}

func checkParquetSize(file *parquet.File, o Options) error {
	left := o.maxBytes()
	for _, group := range file.Metadata().RowGroups {
		for _, column := range group.Columns {
			if left -= max(0, column.MetaData.TotalUncompressedSize); left < 0 {
				return TooLarge(o.maxBytes())
			}
		}
	}
	switch {
	case len(file.Schema().Columns()) > maxColumns:
		return tooManyColumns(0)
	case file.NumRows() > dataset.MaxScores:
		return tooManyScores()
	}
	return nil
}

func (s *parquetSource) narrow(p *plan) error {
	if s.rows*int64(p.models()) > dataset.MaxScores {
		return tooManyScores()
	}
	s.drop(func(i int) bool {
		return p.free(p.columns[i]) && !slices.ContainsFunc(p.watches, func(w watch) bool { return w.column.index == i })
	})
	return nil
}

func (s *parquetSource) drop(unwanted func(column int) bool) {
	for i, c := range s.columns {
		if c != nil && unwanted(i) {
			c.closeChunk()
			s.columns[i] = nil
		}
	}
}

func (s *parquetSource) next() (row, error) {
	if int64(s.line) >= s.rows {
		return row{}, io.EOF
	}
	s.line++
	r := row{line: s.line, cells: make([]string, len(s.columns))}
	for i, c := range s.columns {
		if c == nil {
			continue
		}
		if err := c.refill(); err != nil {
			return row{}, damaged("Parquet file")
		}
		if !c.values[0].IsNull() {
			r.cells[i] = c.text(c.values[0])
		}
		c.values = c.values[1:]
	}
	return r, nil
}

func (c *parquetColumn) refill() error {
	for len(c.values) == 0 {
		if c.reader == nil {
			if len(c.chunks) == 0 {
				return io.ErrUnexpectedEOF
			}
			c.reader, c.chunks = parquet.NewColumnChunkValueReader(c.chunks[0]), c.chunks[1:]
		}
		n, err := c.reader.ReadValues(c.buffer)
		switch c.values = c.buffer[:n]; {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case n == 0:
			c.closeChunk()
		}
	}
	return nil
}

func (c *parquetColumn) closeChunk() {
	if c.reader != nil {
		_ = c.reader.Close() // it only returns buffers to a pool
		c.reader = nil
	}
}

// parquetText returns a function that writes a value as a CSV export would.
func parquetText(t parquet.Type, logical format.LogicalTypeValue) func(parquet.Value) string {
	if annotation := t.LogicalType(); logical == nil && annotation != nil { // older files use converted types
		logical = annotation.Value
	}
	decimal, _ := logical.(*format.DecimalType)
	integer, _ := logical.(*format.IntType)
	_, isHalf := logical.(*format.Float16Type)
	switch {
	case decimal != nil:
		return func(v parquet.Value) string {
			return unscaled(v).String() + "e" + strconv.Itoa(int(-decimal.Scale))
		}
	case isHalf:
		return func(v parquet.Value) string { return strconv.FormatFloat(halfFloat(v.ByteArray()), 'g', -1, 64) }
	case integer != nil && !integer.IsSigned:
		return func(v parquet.Value) string {
			if v.Kind() == parquet.Int32 {
				return strconv.FormatUint(uint64(v.Uint32()), 10)
			}
			return strconv.FormatUint(v.Uint64(), 10)
		}
	case t.Kind() == parquet.Double:
		return func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'g', -1, 64) }
	case t.Kind() == parquet.Float:
		return func(v parquet.Value) string { return strconv.FormatFloat(float64(v.Float()), 'g', -1, 32) }
	}
	return func(v parquet.Value) string { return cleanCell(v.String()) }
}

// unscaled returns a decimal's digits: an integer, or big-endian two's complement.
func unscaled(v parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}

func halfFloat(b []byte) float64 {
	sign, exponent, fraction := 1-2*float64(b[1]>>7), int(b[1]>>2&31), float64(int(b[1]&3)<<8|int(b[0]))
	switch {
	case exponent == 31 && fraction != 0:
		return math.NaN()
	case exponent == 31:
		return math.Inf(int(sign))
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}
