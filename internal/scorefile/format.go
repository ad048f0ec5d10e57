package scorefile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/roclab/roclab/internal/problem"
)

const acceptedFormats = "Save it as CSV, XLSX, Parquet or JSON Lines."

// otherFormats names, by their first bytes, files that people send by mistake.
var otherFormats = []struct{ magic, advice string }{
	{"\xd0\xcf\x11\xe0", "This is an old Excel .xls file, or a workbook with a password. Save it as .xlsx without a password, or as CSV."},
	{"\x89PNG", "This is a PNG picture, not a table of scores. Export the scores themselves as CSV."},
	{"\xff\xd8\xff", "This is a JPEG picture, not a table of scores. Export the scores themselves as CSV."},
	{"%PDF", "This is a PDF document. Export the table behind it as CSV."},
	{"\x28\xb5\x2f\xfd", "This file is compressed with Zstandard. Decompress it, or use gzip."},
	{"BZh9", "This file is compressed with bzip2. Decompress it, or use gzip."},
	{"\xfd7zXZ", "This file is compressed with xz. Decompress it, or use gzip."},
	{"7z\xbc\xaf", "This is a 7-Zip archive. Unpack it, and send the table inside."},
	{"\x93NUMPY", "This is a NumPy .npy file. Save it as text with numpy.savetxt."},
	{"ARROW1", "This is a Feather or Arrow file. " + acceptedFormats},
	{"SQLite format", "This is a SQLite database. Export a query's result as CSV."},
	{"{\\rtf", "This is a rich text document. Save it as plain text or CSV."},
}

// withTable tells the format by the content, and calls use with the open table.
// Temporary files are gone when it returns.
func withTable(ctx context.Context, r io.Reader, o Options, use func(*table) error) error {
	const magicLength = 16
	head, r, err := peek(guarded(ctx, r, o, "file"), magicLength)
	if err != nil {
		return err
	}
	wrapping := ""
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		unzipped, err := openGzip(ctx, r, o)
		if err != nil {
			return err
		}
		if head, r, err = peek(unzipped, magicLength); err != nil {
			return err
		}
		wrapping = ", gzip"
	}
	described := func(t *table) error {
		t.format += wrapping
		return use(t)
	}

	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return withSpooled(limitWorkbook(ctx, r), func(path string) error { return withWorkbook(ctx, path, o, described) })
	case bytes.HasPrefix(head, []byte("PAR1")) && len(head) > 4 && head[4] < ' ':
		return withSpooled(r, func(path string) error { return withParquet(path, o, described) })
	}
	for _, other := range otherFormats {
		if bytes.HasPrefix(head, []byte(other.magic)) {
			return problem.New(problem.Unreadable, "%s", other.advice)
		}
	}
	t, err := openText(r, o)
	if err != nil {
		return err
	}
	return described(t)
}

// headLength holds a header and a row, however long both are.
const headLength = 2*maxRowBytes + 4096

func openText(r io.Reader, o Options) (*table, error) {
	r, encoding, err := decodeText(r)
	if err != nil {
		return nil, err
	}
	head, r, err := peek(r, headLength)
	if err != nil {
		return nil, err
	}
	start := strings.ToLower(string(bytes.TrimSpace(head[:min(len(head), 200)])))
	for _, markup := range []string{"<!doctype", "<html", "<?xml", "<table"} {
		if strings.HasPrefix(start, markup) {
			return nil, problem.New(problem.Unreadable, "This is a web page or XML, not a table of scores. %s", acceptedFormats)
		}
	}
	var t *table
	if looksLikeJSON(head) {
		t = openJSON(r)
	} else {
		t = openDelimited(r, sniffDialect(head, len(head) < headLength, o), o)
	}
	t.format += ", " + encoding
	return t, nil
}

// peek returns the first n bytes of r, and a reader that still starts with them.
func peek(r io.Reader, n int) ([]byte, io.Reader, error) {
	head, err := io.ReadAll(io.LimitReader(r, int64(n)))
	if len(head) < n {
		return head, bytes.NewReader(head), err
	}
	return head, io.MultiReader(bytes.NewReader(head), r), err
}

// withSpooled serves formats that keep their index at the end, and so cannot be
// streamed. The file gets a folder of its own, which libraries may use too.
func withSpooled(r io.Reader, use func(path string) error) error {
	folder, err := os.MkdirTemp("", "roclab-")
	if err != nil {
		return fmt.Errorf("making a temporary folder: %w", err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "upload")
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("making a temporary file: %w", err)
	}
	_, err = io.Copy(file, r)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return use(path)
}
