package formats

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

var (
	unknownEncoding = i18n.Stored("format.unknown_encoding", "in an unknown encoding")
	noSuchEncoding  = problem.Define(problem.BadParameter,
		"{{.parameter}} must name an encoding, such as {{any .examples}}; not {{quote .given}}.")
)

// decode returns r as UTF-8, and the name of what it was in. If that cannot be told,
// the name is empty and r is as it was: it matters only if such text is used.
func decode(r io.Reader, head []byte, named string) (io.Reader, string, error) {
	name := named
	if named == "" {
		if utf8.Valid(head) && bytes.IndexByte(head, 0) < 0 {
			return r, "UTF-8", nil
		}
		unusual := telling(head)
		if utf8.Valid(unusual) && !bytes.Contains(unusual, []byte{0}) {
			return r, "UTF-8", nil
		}
		// Mac Roman is what the detector says when nothing else fits.
		if found := chardet.Detect(unusual); found.Confidence >= 0.5 && found.Charset != "macintosh" {
			name = found.Charset
		}
	}
	code, err := htmlindex.Get(name)
	standard, _ := htmlindex.Name(code)
	switch {
	case strings.HasPrefix(name, "UTF-32"): // which WHATWG lacks
		code, _ = lookup.LookupEncoding(name)
		if code != nil {
			return code.NewDecoder().Reader(r), "UTF-32", nil
		}
	case err == nil && standard != "replacement":
		return code.NewDecoder().Reader(r), strings.Replace(strings.ToUpper(standard), "WINDOWS", "Windows", 1), nil
	}
	if named != "" {
		return nil, "", noSuchEncoding.With("parameter", "encoding", "examples", source.Encodings[:5], "given", named).Ask(
			"encoding",
			source.Encodings...)
	}
	return r, "", nil
}

// telling returns the cells that are not ASCII, several times over. The detector is
// made for prose, and a header's few letters are lost among thousands of digits.
func telling(head []byte) []byte {
	const enough = 4096
	var cells []byte
	start, unusual := 0, false
	for i := 0; i < len(head) && len(cells) < enough; i++ {
		b := head[i]
		unusual = unusual || b-1 >= 0x7f
		if b == ',' || b == ';' || b == '\t' || b == '\n' || b == '\r' || i == len(head)-1 && len(head) < headLength {
			if unusual {
				cells = append(cells, head[start:i+1]...)
			}
			start, unusual = i+1, false
		}
	}
	return bytes.Repeat(cells, max(1, enough/(1+len(cells))))
}
