package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

const secondsInDay = 24 * 60 * 60

// cellOf returns the function that types a column's values, or nil if they are what they seem.
func cellOf(t library.Type, logical format.LogicalTypeValue, zone func() *time.Location) func(library.Value) table.Value {
	if annotation := t.LogicalType(); logical == nil && annotation != nil { // older files use converted types
		logical = annotation.Value
	}
	switch logical := logical.(type) {
	case *format.DecimalType:
		return func(v library.Value) table.Value { return decimal(unscaled(v), int(logical.Scale)) }
	case *format.Float16Type:
		return func(v library.Value) table.Value {
			return table.NumberOf(source.HalfFloat(binary.LittleEndian.Uint16(v.ByteArray())))
		}
	case *format.DateType:
		return func(v library.Value) table.Value {
			return table.DateOf(time.Unix(secondsInDay*int64(v.Int32()), 0).UTC())
		}
	case *format.TimestampType:
		in := zone()
		return func(v library.Value) table.Value { return table.DateOf(since1970(v.Int64(), logical.Unit).In(in)) }
	case *format.TimeType:
		return func(v library.Value) table.Value { return table.ClockOf(since1970(integer(v), logical.Unit)) }
	case *format.UUIDType:
		return func(v library.Value) table.Value {
			b := v.ByteArray()
			return table.TextOf(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
		}
	case *format.IntType:
		if !logical.IsSigned {
			return unsigned
		}
	}
	return nil
}

func physical(v library.Value) table.Value {
	switch v.Kind() {
	case library.Boolean:
		return table.BooleanOf(v.Boolean())
	case library.Int32, library.Int64:
		return table.IntegerOf(integer(v))
	case library.Double:
		return table.NumberOf(v.Double())
	case library.Float:
		return table.NumberOf(source.Widened(v.Float()))
	case library.Int96: // the timestamps of Hive and Spark: nanoseconds, then a Julian day
		const julian1970 = 2440588
		t := v.Int96()
		return table.DateOf(time.Unix(secondsInDay*(int64(t[2])-julian1970), int64(t[1])<<32|int64(t[0])).UTC())
	}
	return source.Binary(v.ByteArray())
}

func integer(v library.Value) int64 {
	if v.Kind() == library.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func unsigned(v library.Value) table.Value {
	switch {
	case v.Kind() == library.Int32:
		return table.IntegerOf(int64(v.Uint32()))
	case v.Int64() < 0:
		return table.TextOf(strconv.FormatUint(v.Uint64(), 10))
	}
	return table.IntegerOf(v.Int64())
}

func since1970(ticks int64, unit format.TimeUnit) time.Time {
	tick := int64(unit.Value.Duration())
	perSecond := int64(time.Second) / tick
	return time.Unix(ticks/perSecond, ticks%perSecond*tick).UTC()
}

// unscaled returns a decimal's digits: an integer, or big-endian two's complement.
func unscaled(v library.Value) *big.Int {
	if v.Kind() == library.Int32 || v.Kind() == library.Int64 {
		return big.NewInt(integer(v))
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}

// decimal returns the float nearest to digits / 10^scale.
func decimal(digits *big.Int, scale int) table.Value {
	const exactBits, exactPowers, largestScale = 53, 22, 400
	switch {
	case scale == 0 && digits.IsInt64():
		return table.IntegerOf(digits.Int64())
	case scale == 0:
		return table.TextOf(digits.String())
	case scale < 0 || scale > largestScale:
		panic("the scale is out of range") // the format forbids it, and the cursor reports damage
	case digits.BitLen() <= exactBits && scale <= exactPowers:
		return table.NumberOf(float64(digits.Int64()) / math.Pow10(scale))
	}
	x, _ := new(big.Rat).SetFrac(digits, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).Float64()
	return table.NumberOf(x)
}
