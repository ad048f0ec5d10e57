package table

import (
	"math"
	"slices"
	"strings"
)

// Spec says how to hold a column while it is read.
type Spec struct {
	Info
	Notation
	// Floats is Number or Date for a column that seldom repeats a value.
	Floats Type
	// MustRise marks an id that is read only to see that it never repeats. The table does not keep it, and
	// a format may leave out all but the ends of a run that it has seen to rise.
	MustRise bool
}

// Batch holds the cells of some consecutive rows, on their way into a [Builder].
// A format adds one cell to each vector, then ends the row.
type Batch struct {
	Vectors []Vector
	Dropped Skips
	// Suspects are rows that were read, but may hide others. PassedOver counts those that were not cases.
	Suspects   Skips
	PassedOver int
	rows       int
	lines      Lines
}

// Vector is one column of a batch.
type Vector struct {
	*Spec
	floats []float64
	codes  []uint32
	values dictionary
	// These have the code of each text of one byte and of each digit, as labels mostly are.
	oneByte  [256]uint32
	digits   [10]uint32
	lastText string
	lastRow  int
	// inBuilder has the builder's code for each of ours that it has met.
	inBuilder []uint32
	blanks    int
	doubt     Doubt // with rows for lines
	_         [64]byte
}

// EndRow ends a row that starts on this line.
func (b *Batch) EndRow(line int) { b.EndRows(line, 1) }

// EndRows ends some rows on consecutive lines.
func (b *Batch) EndRows(firstLine, rows int) {
	b.lines.set(b.rows, firstLine)
	b.rows += rows
}

// Rows returns how many rows have ended.
func (b *Batch) Rows() int { return b.rows }

// newValues counts those that the builder has yet to look up.
func (b *Batch) newValues() (n int) {
	for i := range b.Vectors {
		n += b.Vectors[i].values.size() - len(b.Vectors[i].inBuilder)
	}
	return n
}

// Discard empties the batch as if it had never been used.
func (b *Batch) Discard() { b.reset(0) }

// reset keeps the small dictionaries, which the next rows will need again.
func (b *Batch) reset(largestKept int) {
	*b = Batch{Vectors: b.Vectors, lines: b.lines[:0]}
	for i := range b.Vectors {
		v := &b.Vectors[i]
		v.floats, v.codes, v.blanks, v.doubt, v.lastText = v.floats[:0], v.codes[:0], 0, Doubt{}, ""
		if len(v.values.ends) > largestKept || len(v.values.data) > 64*largestKept {
			clear(v.values.slots)
			v.values, v.inBuilder = dictionary{slots: v.values.slots, data: v.values.data[:0], ends: v.values.ends[:0]}, v.inBuilder[:0]
			v.oneByte, v.digits = [256]uint32{}, [10]uint32{}
		}
	}
}

// RestsOnMark reports whether a number such as 1.234 has been added, so that more may
// go to [Vector.AddFloat].
func (v *Vector) RestsOnMark() bool { return v.doubt.Assumed.Cell != "" }

// AddFloat is [Vector.Add] at its quickest, for a finite number in a column of
// floats that has no percentages.
func (v *Vector) AddFloat(x float64) { v.floats = append(v.floats, x) }

// AddNumber adds what [NumberOf] gives.
func (v *Vector) AddNumber(x float64) {
	switch digit := uint8(x); {
	case v.Percent || !(math.Abs(x) <= math.MaxFloat64):
	case v.Floats == Number:
		v.floats = append(v.floats, x)
		return
	case v.Floats == Blank && digit < 10 && math.Float64bits(x) == math.Float64bits(float64(digit)):
		if v.digits[digit] == 0 {
			v.digits[digit] = v.values.codeOf(NumberOf(x))
		}
		v.codes = append(v.codes, v.digits[digit])
		return
	}
	v.Add(NumberOf(x))
}

// AddNumbers is [Vector.AddNumber] for each.
func (v *Vector) AddNumbers(numbers []float64) {
	if v.Floats == Number && !v.Percent && !slices.ContainsFunc(numbers, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }) {
		v.floats = append(v.floats, numbers...)
		return
	}
	for _, x := range numbers {
		v.AddNumber(x)
	}
}

// AddIntegers adds what [IntegerOf] gives for each.
func AddIntegers[T int8 | int32 | int64](v *Vector, integers []T) {
	for _, n := range integers {
		switch x := float64(n); {
		case x >= longInteger || x <= -longInteger:
			v.Add(IntegerOf(int64(n)))
		case v.Floats == Number && !v.Percent:
			v.floats = append(v.floats, x)
		case v.Floats == Blank && uint64(n) < 10 && v.digits[n] != 0:
			v.codes = append(v.codes, v.digits[n])
		default:
			v.AddNumber(x)
		}
	}
}

// Len returns the number of cells.
func (v *Vector) Len() int { return len(v.floats) + len(v.codes) }

// Repeat adds again the cell of an earlier row, which is not blank.
func (v *Vector) Repeat(row int) {
	if v.Floats == Blank {
		v.codes = append(v.codes, v.codes[row])
	} else {
		v.floats = append(v.floats, v.floats[row])
	}
}

// AddText adds a text that is trimmed and valid UTF-8. It is typed as its column's
// notation says.
func (v *Vector) AddText(text []byte) {
	switch {
	case len(text) == 0:
		v.Add(Value{})
	case v.Floats != Blank && string(text) == v.lastText: // as NA is, or a sorted date
		v.Repeat(v.lastRow)
	case v.Floats != Blank:
		v.lastText, v.lastRow = string(text), len(v.floats)
		v.Add(TextOf(v.lastText))
	case len(text) > 1:
		v.codes = append(v.codes, v.values.codeOfText(text))
	default:
		if v.oneByte[text[0]] == 0 {
			v.oneByte[text[0]] = v.values.codeOfText(text)
		}
		v.codes = append(v.codes, v.oneByte[text[0]])
	}
}

// AddLetters is [Vector.AddText] for each byte.
func (v *Vector) AddLetters(letters []byte) {
	for i, letter := range letters {
		if code := v.oneByte[letter]; code != 0 {
			v.codes = append(v.codes, code)
		} else {
			v.AddText(letters[i : i+1])
		}
	}
}

// Add adds a cell.
func (v *Vector) Add(cell Value) {
	if cell.Type == Number && cell.Flaw == NoFlaw && v.Percent && !strings.ContainsAny(cell.Text, "%％") {
		cell.Flaw = v.percentFlaw(cell.Number, false)
		if cell.Flaw != NoFlaw {
			cell.Text = Value{Type: Number, Number: cell.Number}.String()
		}
	}
	if v.Floats == Blank {
		v.codes = append(v.codes, v.code(cell))
		return
	}
	if cell.Type == Text {
		var use markUse
		cell, use = v.read(cell.Text)
		v.doubt.note(use, Sighting{len(v.floats), cell.Text})
	}
	if cell.Type == v.Floats && cell.Flaw == NoFlaw && !math.IsNaN(cell.Number) {
		v.floats = append(v.floats, cell.Number)
	} else {
		v.floats = append(v.floats, carrying(v.code(cell)))
	}
}

func (v *Vector) code(cell Value) uint32 {
	code := v.values.codeOf(cell)
	if code == 0 {
		v.blanks++
	}
	return code
}
