package source

import (
	"bytes"
	"encoding/hex"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// DOSEndOfFile ends some old text files.
const DOSEndOfFile = 0x1a

// Clean trims what cannot be seen, and the wrappers with which spreadsheets and
// programs keep a value as text.
func Clean(cell string) string {
	if IsClean(cell) {
		return cell
	}
	cell = strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == DOSEndOfFile
	})
	for _, wrapper := range [][2]string{{`="`, `"`}, {"'", "'"}, {"“", "”"}} {
		if inner, ok := strings.CutPrefix(cell, wrapper[0]); ok {
			inner, ok = strings.CutSuffix(inner, wrapper[1])
			if ok {
				return strings.TrimSpace(inner)
			}
		}
	}
	return cell
}

// IsClean is a quick test that [Clean] would change nothing. It may miss some such cells.
func IsClean[T string | []byte](cell T) bool {
	if len(cell) == 0 {
		return true
	}
	first, last := cell[0], cell[len(cell)-1]
	return first-'!' <= '~'-'!' && last-'!' <= '~'-'!' && first != '=' && first != '\''
}

// IsNumber reports whether a text is a number under either decimal mark.
func IsNumber(text string) bool { return number.Read(text).Valid() }

// Encodings are offered where a text's own cannot be told.
var Encodings = []string{
	"utf-8",
	"windows-1252",
	"gbk",
	"big5",
	"shift_jis",
	"euc-kr",
	"windows-1250",
	"windows-1251",
	"windows-1254",
	"utf-16le",
	"macintosh",
}

var whichEncoding = problem.Define(problem.Unreadable, "{{if .line}}Line {{.line}}{{else}}The header{{end}} is not in UTF-8, "+
	"and the top of the file has too few letters to tell what it is in. Say which encoding it has, or save it as CSV UTF-8.")

// NotUTF8 asks about a text that is needed and cannot be read. Line 0 is the header.
func NotUTF8(line int) error {
	return whichEncoding.With("line", line).At(line, "").Ask("encoding", Encodings...)
}

// HalfFloat reads IEEE 754's 16 bits.
func HalfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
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

// CountLineEnds takes them as Unix, Windows and old Macs write them.
func CountLineEnds(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// LongestShown is how many bytes of a text a file's top needs.
const LongestShown = 1024

// Shortened cuts a long text for a file's top. A list of scores stays whole.
func Shortened(v table.Value) table.Value {
	if len(v.Text) > LongestShown && (v.Text[0] != '[' || len(v.Text) > 64*table.MaxClasses) {
		v.Text = strings.Clone(strings.ToValidUTF8(v.Text[:LongestShown], ""))
	}
	return v
}

// Uncalculated stands for a formula whose value was never stored.
const Uncalculated = "#UNCALCULATED!"

// Binary is a cell of bytes: their text if they are UTF-8, and otherwise their hex digits, so that ids stay apart.
func Binary(cell []byte) table.Value {
	if !utf8.Valid(cell) {
		return table.TextOf("0x" + hex.EncodeToString(cell))
	}
	return table.TextOf(Clean(string(cell)))
}
