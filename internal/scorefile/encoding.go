package scorefile

import (
	"bytes"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"

	"github.com/roclab/roclab/internal/problem"
)

// decodeText returns r as UTF-8 without a byte order mark, and what it was in.
// A text that starts as UTF-8 passes through untouched; if other bytes turn up
// later, cleanCell decodes them cell by cell.
func decodeText(r io.Reader) (io.Reader, string, error) {
	const sniffed = 64 << 10
	head, r, err := peek(r, sniffed)
	if err != nil {
		return nil, "", err
	}
	if code, name := wideEncoding(head); code != nil {
		return code.NewDecoder().Reader(r), name, nil
	}
	if isBinary(head) {
		return nil, "", problem.New(problem.Unreadable, "This file is not a table that roclab can read. %s", acceptedFormats)
	}
	if bytes.HasPrefix(head, []byte("\ufeff")) {
		_, err := io.CopyN(io.Discard, r, 3)
		return r, "UTF-8", err
	}
	if len(head) == sniffed { // do not judge by a character cut in two
		head = head[:bytes.LastIndexAny(head, "\r\n,;\t")+1]
	}
	if utf8.Valid(head) {
		return r, "UTF-8", nil
	}
	code, name := legacyEncoding(head)
	return code.NewDecoder().Reader(r), name, nil
}

// wideEncoding tells UTF-16 and UTF-32 by their mark, or UTF-16 by the zero byte
// beside each digit and separator.
func wideEncoding(head []byte) (encoding.Encoding, string) {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	mostly := func(side int) bool { return zeros[side] > len(head)/4 && zeros[1-side] <= zeros[side]/8 }
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "UTF-32"
	case bytes.HasPrefix(head, []byte("\xff\xfe")), mostly(1):
		return utf16.UTF16(utf16.LittleEndian, utf16.UseBOM), "UTF-16"
	case bytes.HasPrefix(head, []byte("\xfe\xff")), mostly(0):
		return utf16.UTF16(utf16.BigEndian, utf16.UseBOM), "UTF-16"
	}
	return nil, ""
}

func isBinary(head []byte) bool {
	controls := 0
	for _, b := range head {
		if b < ' ' && b != '\t' && b != '\n' && b != '\r' && b != '\f' && b != dosEndOfFile {
			controls++
		}
	}
	return controls > 1 && controls*50 > len(head)
}

const dosEndOfFile = 0x1a

// legacyEncoding tells GBK from Windows-1252. Chinese comes as even runs of high
// bytes; accented letters come alone, or in twos inside a word.
func legacyEncoding(text []byte) (encoding.Encoding, string) {
	isLetter := func(i int) bool { return i >= 0 && i < len(text) && text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' }
	chinese, latin := 0, 0
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && text[i] >= 0x80 {
			i++
		}
		switch length := i - start; {
		case length == 1, length == 2 && isLetter(start-1) && isLetter(i):
			latin += length
		default:
			chinese += length
		}
	}
	if chinese > 2*latin {
		return simplifiedchinese.GB18030, "GBK"
	}
	return charmap.Windows1252, "Windows-1252"
}

// cleanCell makes a cell valid UTF-8, and trims what cannot be seen and the
// wrappers with which spreadsheets and programs keep a value as text.
func cleanCell(cell string) string {
	if !utf8.ValidString(cell) {
		code, _ := legacyEncoding([]byte(cell))
		cell, _ = code.NewDecoder().String(cell) // it replaces what it cannot decode
	}
	cell = strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == dosEndOfFile
	})
	for _, wrapper := range [][2]string{{`="`, `"`}, {"'", "'"}, {"“", "”"}} {
		if inner, ok := strings.CutPrefix(cell, wrapper[0]); ok {
			if inner, ok = strings.CutSuffix(inner, wrapper[1]); ok {
				return strings.TrimSpace(inner)
			}
		}
	}
	return cell
}

// CleanName makes a user's text fit to be a name: short, on one line, and free
// of characters that terminals obey or XML forbids.
func CleanName(name string) string {
	const longest = 200
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, norm.NFC.String(name))
	runes := []rune(strings.Join(strings.Fields(name), " "))
	if len(runes) > longest {
		runes = append(runes[:longest], '…')
	}
	return string(runes)
}
