package formats

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/formats/delimited"
	"github.com/roclab/roclab/internal/formats/jsontable"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

// headLength holds a header and a row, however long both are.
const headLength = 2*source.MaxRowBytes + 4096

const longestLooseList = 4 << 20

var (
	markup = regexp.MustCompile(`(?i)^\s*<(?:!doctype|html|\?xml|table)`)

	isMarkup    = problem.Define(problem.Unreadable, "This is a web page or XML, not a table of scores. "+acceptedFormats)
	listTooLong = problem.Define(problem.TooLarge, "A list of more than {{bytes .most}} needs one number on each line, and nothing else.")
	notATable   = problem.Define(problem.Unreadable, "This file is not a table that roclab can read. "+acceptedFormats)
)

func openText(ctx context.Context, r io.Reader, o source.Options, use func(*source.File) error) error {
	head, r, err := peek(r, headLength)
	if err != nil {
		return err
	}
	decoded, name, err := decode(r, head, o.Encoding)
	if err == nil && decoded != r {
		head, r, err = peek(decoded, headLength)
	}
	if err != nil {
		return err
	}
	complete := len(head) < headLength
	if rest, marked := bytes.CutPrefix(head, []byte("\ufeff")); marked {
		head = rest
		_, _ = io.CopyN(io.Discard, r, 3) // they were peeked
	}
	var f *source.File
	switch {
	case isBinary(head):
		return notATable.With()
	case markup.Match(head[:min(len(head), 200)]):
		return isMarkup.With()
	case jsontable.Starts(head) && (!o.OneList || bytes.Contains(head, []byte("{"))):
		f, err = jsontable.Open(r, head, o)
	case o.OneList && delimited.IsLooseList(string(head)):
		if head, err = io.ReadAll(source.Limit(ctx, r, longestLooseList, listTooLong.With("most", longestLooseList))); err == nil {
			f, err = delimited.OpenLooseList(string(head), o)
		}
	default:
		f, err = delimited.Open(r, head, complete, o)
	}
	if err != nil {
		return err
	}
	if !utf8.ValidString(strings.Join(f.Names, ",")) {
		return source.NotUTF8(0)
	}
	f.Encoding = name
	if name == "" {
		return wrappedIn(unknownEncoding.With(), use)(f)
	}
	return wrappedIn(i18n.Verbatim(name), use)(f)
}

func isBinary(head []byte) bool {
	head = head[:min(len(head), 64<<10)]
	controls := 0
	for _, b := range head {
		if b < ' ' && b != '\t' && b != '\n' && b != '\r' && b != '\f' && b != source.DOSEndOfFile {
			controls++
		}
	}
	return controls > 1 && controls*50 > len(head)
}
