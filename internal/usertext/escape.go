package usertext

import (
	"regexp"
	"strings"
)

// NoFormula keeps a text from being run by a spreadsheet.
func NoFormula(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

// ForCSV is [NoFormula] for CSV. It always quotes, so that a spreadsheet
// that splits on semicolons cannot start a cell inside it.
func ForCSV(name string) string {
	return `"` + strings.ReplaceAll(NoFormula(name), `"`, `""`) + `"`
}

var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$#!@]")

// ForMarkdown keeps a user's text from being read as markup.
func ForMarkdown(text string) string { return markdownSyntax.ReplaceAllString(text, `\$0`) }
