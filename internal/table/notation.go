package table

import (
	"math"
	"strings"

	"github.com/roclab/roclab/internal/number"
)

// Notation is how one column writes its values. Most texts can mean only one
// thing; the fields settle those that could mean two, such as 1,234.
type Notation struct {
	Mark    byte // the decimal mark: '.', ',' or 0 if the file's top does not show it
	Stated  bool // the user named the mark
	Wary    bool // with no mark known, even 1.234 may be thousands
	Percent bool // the top has percentages
	Large   bool // the top has numbers above 1 without a percent sign
	Order   DateOrder
}

// markUse is what a cell shows about its column's decimal mark.
type markUse int

const (
	needsNoMark markUse = iota
	restsOnMark         // it would be another number under the other mark
	usesOther           // it is a number only under the other mark
)

// read gives a text its type. The text stays with it.
func (n Notation) read(text string) (Value, markUse) {
	switch {
	case SaysMissing(text):
		return Value{Text: text}, needsNoMark
	case strings.EqualFold(text, "true"):
		return Value{Type: Boolean, Number: 1, Text: text}, needsNoMark
	case strings.EqualFold(text, "false"):
		return Value{Type: Boolean, Text: text}, needsNoMark
	}
	if date, _, ok := parseDate(text, n.Order); ok {
		return Value{Type: Date, Number: date}, needsNoMark
	}
	unquoted := strings.TrimPrefix(text, "'") // as a spreadsheet marks text
	if isCode(unquoted) {
		return TextOf(unquoted), needsNoMark
	}
	r := number.Read(unquoted)
	v, use := Value{Type: Number, Number: r.Value(), Text: text}, needsNoMark
	switch {
	case !r.Valid():
		return TextOf(text), needsNoMark
	case r.Ambiguous() && n.Mark == 0 && (n.Wary || strings.Contains(text, ",")):
		v.Flaw = EitherMark
	case r.Ambiguous():
		use = restsOnMark
		if n.Mark == ',' {
			v.Number = r.Comma
		}
	case r.HasComma != r.HasPoint && r.HasComma != (n.Mark == ','):
		use = usesOther
	}
	if v.Flaw == NoFlaw {
		v.Flaw = n.percentFlaw(v.Number, r.Percent)
	}
	return v, use
}

func (n Notation) percentFlaw(x float64, hasSign bool) Flaw {
	switch {
	case n.Percent && !hasSign && math.Abs(x) > 1:
		return NoPercent
	case !n.Percent && n.Large && hasSign:
		return StrayPercent
	}
	return NoFlaw
}

// Sighting is a cell and where it was.
type Sighting struct {
	Line int    `json:"line"`
	Cell string `json:"cell"`
}

// Doubt is a column's first value that rested on its decimal mark, and the first
// that used the other mark. With both, its numbers cannot be trusted.
type Doubt struct {
	Assumed  Sighting `json:"assumed"`
	Contrary Sighting `json:"contrary"`
}

func (d *Doubt) note(use markUse, at Sighting) {
	switch {
	case use == restsOnMark && d.Assumed.Cell == "":
		d.Assumed = at
	case use == usesOther && d.Contrary.Cell == "":
		d.Contrary = at
	}
}

func (d Doubt) raised() bool { return d.Assumed.Cell != "" && d.Contrary.Cell != "" }
