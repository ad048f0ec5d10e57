// Package usertext cleans, compares and escapes the text that people give, such as a column's name.
package usertext

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// LongestName is in characters.
const LongestName = 200

// Clean makes a user's text fit to be a name: short, on one line, and free
// of characters that terminals obey or XML forbids.
func Clean(name string) string {
	runes := []rune(OneLine(name))
	if len(runes) > LongestName {
		runes = append(runes[:LongestName], '…')
	}
	return string(runes)
}

// Fold gives one spelling to texts that differ only in case, width or spacing.
func Fold(text string) string {
	if !isPlainASCII(text) {
		text = OneLine(width.Fold.String(text))
	}
	return strings.ToLower(text)
}

func isPlainASCII(text string) bool {
	last := byte(' ')
	for i := range len(text) {
		if text[i]-' ' > '~'-' ' || text[i] == ' ' && last == ' ' {
			return false
		}
		last = text[i]
	}
	return last != ' '
}

// OneLine puts one space in place of each run of spaces, line breaks and controls.
func OneLine(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, norm.NFC.String(text))), " ")
}
