package xlsx

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/nfp"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/table"
)

// style is what a cell's format makes of its number.
type style uint8

const (
	asNumber style = iota
	asDate
	asClock
)

func (w *workbook) loadStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := w.unmarshal(part, &styles)
	custom := map[int]style{}
	for _, f := range styles.Custom {
		custom[f.ID] = styleOfCode(f.Code)
	}
	for _, f := range styles.Cells {
		s, isCustom := custom[f.ID]
		if !isCustom {
			s = builtInStyle(f.ID)
		}
		w.styles = append(w.styles, s)
	}
	return err
}

// builtInStyle follows ECMA-376, part 1, 18.8.30. Those from 27 to 36 and 50 to 58 are East Asian.
func builtInStyle(id int) style {
	switch {
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return asClock
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return asDate
	}
	return asNumber
}

// styleOfCode leaves a duration, such as [h]:mm, a number of days.
func styleOfCode(code string) style {
	parser, letters := nfp.NumberFormatParser(), ""
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			switch token.TType {
			case nfp.TokenTypeElapsedDateTimes:
				return asNumber
			case nfp.TokenTypeDateTimes:
				letters += strings.ToLower(token.TValue)
			}
		}
	}
	switch {
	case letters == "":
		return asNumber
	case strings.ContainsAny(letters, "hs") && !strings.ContainsAny(letters, "yd"):
		return asClock
	}
	return asDate
}

func (w *workbook) loadStrings(r io.Reader) error {
	const overhead = 32
	for m, inList := newMarkup(r), false; ; {
		text, found := "", false
		if inList && !w.options.PlainOnly {
			text, found = m.fastString()
		}
		if !found {
			token, err := m.Token()
			if errors.Is(err, io.EOF) {
				return nil
			}
			start, _ := token.(xml.StartElement)
			found = start.Name.Local == "si"
			if found {
				text, _, err = content(m.Token)
			}
			inList = found
			if err != nil {
				return err
			}
		}
		if found {
			w.addString(text)
			if err := w.options.Hold(int64(len(text)) + overhead); err != nil {
				return err
			}
		}
	}
}

// addString also notes how the first texts, among which the headings are, were written.
func (w *workbook) addString(written string) {
	const headings = 1000
	text := cleanText(written)
	if len(w.strings) < headings && text != written && !escaped.MatchString(written) && !slices.Contains(w.strings, text) {
		w.untrimmed[text] = written
	}
	w.strings = append(w.strings, text)
}

// content returns the value or the text within the element just opened, without a
// formula or a guide to pronunciation.
func content(next func() (xml.Token, error)) (text string, isFormula bool, err error) {
	wanted, ignoredFrom := false, 0
	for depth := 1; depth > 0; {
		token, err := next()
		if err != nil {
			return "", false, errors.Join(errMalformed, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			isFormula = isFormula || token.Name.Local == "f"
			if token.Name.Local == "rPh" {
				ignoredFrom = depth
			}
			wanted = ignoredFrom == 0 && (token.Name.Local == "v" || token.Name.Local == "t")
		case xml.EndElement:
			if depth == ignoredFrom {
				ignoredFrom = 0
			}
			depth, wanted = depth-1, false
		case xml.CharData:
			if wanted && len(text) <= source.MaxRowBytes {
				text += string(token)
			}
		}
	}
	return text, isFormula, nil
}

var (
	errMalformed = errors.New("xlsx: malformed")
	// escaped is how a workbook writes a character that XML cannot hold.
	escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
)

func cleanText(text string) string {
	if strings.Contains(text, "_x") {
		text = escaped.ReplaceAllStringFunc(text, func(code string) string {
			r, _ := strconv.ParseUint(code[2:6], 16, 16) // the pattern admits no other
			return string(rune(r))
		})
	}
	return source.Clean(text)
}

// lacksValue reports whether a formula's value is absent, as openpyxl leaves it, or the 0 that XlsxWriter puts in its place.
func (w *workbook) lacksValue(kind, text string) bool {
	return text == "" && (kind != "str" || w.uncalculated) || text == "0" && w.uncalculated
}

// cell types what a cell of some kind and style holds.
func (w *workbook) cell(kind string, styleIndex int, text string) (table.Value, error) {
	switch {
	case text == "":
		return table.Value{}, nil
	case kind == "s":
		i, err := strconv.Atoi(text)
		if err != nil || i < 0 || i >= len(w.strings) {
			return table.Value{}, errMalformed
		}
		return table.TextOf(w.strings[i]), nil
	case kind == "b":
		return table.BooleanOf(text == "1" || text == "true"), nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if kind != "" && kind != "n" || err != nil {
		return table.TextOf(cleanText(text)), nil
	}
	return w.number(x, styleIndex), nil
}

// number is a number as its style shows it.
func (w *workbook) number(x float64, styleIndex int) table.Value {
	const lastDay = 2958466 // the end of 9999
	if styleIndex < 0 || styleIndex >= len(w.styles) || w.styles[styleIndex] == asNumber || !(x >= 0 && x < lastDay) {
		return table.NumberOf(x)
	}
	if w.styles[styleIndex] == asClock && x < 1 {
		return table.ClockOf(w.timeOf(x))
	}
	return table.DateOf(w.timeOf(x))
}

// timeOf reads a count of days, to the millisecond.
func (w *workbook) timeOf(days float64) time.Time {
	const millisecondsInDay, falseLeapDay = 24 * 60 * 60 * 1000, 60
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < falseLeapDay { // Excel counts a 29 February 1900
		days++
	}
	return time.UnixMilli(start.UnixMilli() + int64(math.Round(days*millisecondsInDay))).UTC()
}
