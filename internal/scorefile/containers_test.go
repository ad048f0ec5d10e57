package scorefile

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// noLeftovers fails the test if reading leaves a temporary file.
func noLeftovers(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, folder)
	}
	t.Cleanup(func() {
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("temporary files are left: %v, %v", left, err)
		}
	})
}

func workbook(t *testing.T) string {
	book := excelize.NewFile()
	check(t, book.SetSheetRow("Sheet1", "A1", &[]any{"Read me", 2024}))
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 9}) // 0%
	check(t, err)
	for sheet, rows := range [][][]any{
		{{"Run of March"}, {}, {"label", "score"}, {true, 0.9049}, {false, 0.9041}, {true, "0,6"}, {false, nil}},
		{{"label", "score"}, {1, 0.3}, {0, "#DIV/0!"}, {0, 0.1}},
	} {
		name := []string{"test", "train"}[sheet]
		_, err := book.NewSheet(name)
		check(t, err)
		check(t, book.SetColStyle(name, "C", rounded))
		for i, row := range rows {
			cell, _ := excelize.CoordinatesToCellName(2, i+1)
			check(t, book.SetSheetRow(name, cell, &row))
		}
	}
	file, err := book.WriteToBuffer()
	check(t, err)
	return file.String()
}

func rezip(t *testing.T, file string, change func(name, content string) string) string {
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	check(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range archive.File {
		r, err := f.Open()
		check(t, err)
		content, err := io.ReadAll(r)
		check(t, err)
		entry, err := w.Create(f.Name)
		check(t, err)
		_, err = io.WriteString(entry, change(f.Name, string(content)))
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

func TestWorkbooks(t *testing.T) {
	noLeftovers(t)
	file := workbook(t)
	cutSheet := rezip(t, file, func(name, content string) string {
		if at := strings.Index(content, `<row r="6"`); at > 0 && strings.HasSuffix(name, "sheet2.xml") {
			return content[:at]
		}
		return content
	})
	const stored = "[0.9049 0.6]/[0.9041] skipped[7]"
	for _, c := range [][3]string{
		{file, "", stored}, {file, "positive=TRUE", stored}, {gzipped(file), "", stored},
		{file, "sheet=train", "bad_value@3"}, {file, "sheet=3&skip_invalid=true", "[0.3]/[0.1] skipped[3]"}, {file, "sheet=nope", "bad_parameter"},
		{file[:len(file)/2], "", "unreadable"}, {cutSheet, "", "unreadable"},
	} {
		if d, err := read(c[0], c[1]); outcome(d, err) != c[2] {
			t.Errorf("%q: got %s (%v), want %s", c[1], outcome(d, err), err, c[2])
		}
	}
	if d, _ := read(file, ""); d == nil || !strings.Contains(d.Reading.Notes[0].Message, `"train"`) {
		t.Errorf("the other sheets go unmentioned: %+v", d)
	}
	bomb := rezip(t, file, func(_, content string) string { return content + strings.Repeat(" ", 1<<20) })
	if got := outcome(Read(t.Context(), strings.NewReader(bomb), Options{MaxBytes: 1 << 20})); got != "too_large" {
		t.Errorf("a small file that unpacks past the limit: %s", got)
	}
}

func TestParquet(t *testing.T) {
	noLeftovers(t)
	type record struct {
		Label  bool     `parquet:"label"`
		Tags   []string `parquet:"tags,list"`
		Single *float32 `parquet:"score_single"`
		Fixed  int64    `parquet:"score_fixed,decimal(3:10)"`
	}
	records := []record{{true, []string{"a", "b"}, new(float32(0.9)), -1250}, {false, nil, nil, 1}}
	for range 3000 {
		records = append(records, record{false, nil, new(float32(0.411)), 7})
	}
	var file bytes.Buffer
	check(t, parquet.Write(&file, records, parquet.MaxRowsPerRowGroup(700), parquet.Compression(&parquet.Snappy)))

	d, err := read(file.String(), "")
	check(t, err)
	got := strings.NewReplacer(strings.Repeat(" 0.411", 2999), "", strings.Repeat(" 0.007", 2999), "").Replace(outcome(d, nil))
	if want := "[0.9]/[0.411] [-1.25]/[0.007] skipped[2]"; got != want {
		t.Errorf("got %.200s, want %s", got, want)
	}
	// A flipped bit may be in a column that is not read, but must never change a number.
	for at := 4; at < file.Len(); at += 13 {
		broken := bytes.Clone(file.Bytes())
		broken[at] ^= 0x10
		if changed, err := read(string(broken), "label=label&score=score_single"); err == nil && changed.Rows() != d.Rows() {
			t.Errorf("byte %d: %d rows, not %d", at, changed.Rows(), d.Rows())
		}
	}
	if got := outcome(read(file.String()[:file.Len()-9], "")); got != "unreadable" {
		t.Errorf("cut off: %s", got)
	}
}
