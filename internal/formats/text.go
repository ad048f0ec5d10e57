package formats

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/roclab/roclab/internal/formats/arff"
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

// openText takes the file as stored too, unless it is a stream.
func openText(ctx context.Context, r io.Reader, stored Stored, o source.Options, use func(*source.File) error) error {
	const mark = "\ufeff"
	head, r, err := peek(r, headLength)
	if err != nil {
		return err
	}
	decoded, encoding, err := decode(r, head, o.Encoding)
	if err == nil && decoded != r {
		stored = nil
		head, r, err = peek(decoded, headLength)
	}
	if err != nil {
		return err
	}
	complete := len(head) < headLength
	if rest, marked := bytes.CutPrefix(head, []byte(mark)); marked {
		head, stored = rest, nil
		_, _ = io.CopyN(io.Discard, r, int64(len(mark))) // they were peeked
	}
	if complete {
		stored = bytes.NewReader(head)
	}
	show := func(f *source.File, err error) error {
		if err != nil {
			return err
		}
		if !utf8.ValidString(strings.Join(f.Names, ",")) {
			return source.NotUTF8(0)
		}
		f.Encoding = encoding
		if encoding == "" {
			return wrappedIn(unknownEncoding.With(), use)(f)
		}
		return wrappedIn(i18n.Verbatim(encoding), use)(f)
	}
	switch {
	case isBinary(head):
		return notATable.With()
	case markup.Match(head[:min(len(head), 200)]):
		return isMarkup.With()
	case arff.Starts(head):
		return show(arff.Open(r, o))
	case jsontable.Starts(head) && (!o.OneList || bytes.Contains(head, []byte("{"))):
		return openJSON(r, stored, head, o, show)
	case o.OneList && delimited.IsLooseList(string(head)):
		if head, err = io.ReadAll(source.Limit(ctx, r, longestLooseList, listTooLong.With("most", longestLooseList))); err != nil {
			return err
		}
		return show(delimited.OpenLooseList(string(head), o))
	}
	return show(delimited.Open(r, head, complete, o))
}

// openJSON reads the text a second time if some keys first come after its top. A folder does that for all its parts.
func openJSON(r io.Reader, stored Stored, head []byte, o source.Options, show func(*source.File, error) error) error {
	if o.InFolder {
		return show(jsontable.Open(r, head, o))
	}
	var again io.ReaderAt = stored
	if stored == nil {
		copied, remove, err := TemporaryFile()
		if err != nil {
			return err
		}
		defer remove()
		r, again = io.TeeReader(r, copied), copied
	}
	err := show(jsontable.Open(r, head, o))
	if late, ok := errors.AsType[*source.LateColumns](err); ok {
		o.Columns = late.Names
		return show(jsontable.Open(io.NewSectionReader(again, 0, math.MaxInt64), head, o))
	}
	return err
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
