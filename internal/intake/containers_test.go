package intake

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/xuri/excelize/v2"

	"github.com/roclab/roclab/internal/table"
)

func check(t testing.TB, err error) {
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

func workbook(t testing.TB) string {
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
		{file, "sheet=train", "bad_value@3"}, {file, "sheet=3&skip_invalid=true", "[0.3]/[0.1] skipped[3]"},
		{file, "sheet=nope", "bad_parameter"},
		{file[:len(file)/2], "", "unreadable"}, {cutSheet, "", "unreadable"},
	} {
		if d, err := read(c[0], c[1]); outcome(d, err) != c[2] {
			t.Errorf("%q: got %s (%v), want %s", c[1], outcome(d, err), err, c[2])
		}
	}
	if d, _ := read(file, ""); d == nil || !strings.Contains(d.Notes[0].Message.String(), `"train"`) {
		t.Errorf("the other sheets go unmentioned: %+v", d)
	}
	bomb := rezip(t, file, func(_, content string) string { return content + strings.Repeat(" ", 1<<20) })
	if got := outcome(readWith(strings.NewReader(bomb), limitedTo(1<<20))); got != "too_large" {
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
	if got := outcome(read(file.String()[:file.Len()-9], "")); got != "unreadable" {
		t.Errorf("cut off: %s", got)
	}
}

// damage flips a bit in every step-th byte. That may be where nothing is read, but it
// must never change a number.
func damage(t *testing.T, file, options string, step int) {
	want, refused := outcome(read(file, options)), 0
	for at := 0; at < len(file); at += step {
		broken := []byte(file)
		broken[at] ^= 1 << (at / step % 8)
		if d, err := read(string(broken), options); err != nil {
			refused++
		} else if got := outcome(d, nil); got != want {
			t.Errorf("byte %d of %d: got %.100s", at, len(file), got)
		}
	}
	if refused < len(file)/step/4 {
		t.Errorf("only %d flips were refused", refused)
	}
}

func TestDamageIsRefusedOrChangesNothing_Long(t *testing.T) {
	t.Parallel()
	type record struct {
		Label int32    `parquet:"label,dict"`
		Score *float64 `parquet:"score"`
	}
	random := rand.New(rand.NewPCG(4, 4))
	records, book, text := []record{{0, nil}}, excelize.NewFile(), "label,score\n"
	check(t, book.SetSheetRow("Sheet1", "A1", &[]any{"label", "score"}))
	for i := range 40 {
		r := record{random.Int32N(2), new(random.Float64())}
		records, text = append(records, r), text+fmt.Sprintf("%d,%v\n", r.Label, *r.Score)
		check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{r.Label, *r.Score}))
	}
	const options = "label=label&score=score"
	for _, version := range []int{1, 2} {
		for _, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Snappy} {
			var file bytes.Buffer
			check(t, parquet.Write(&file, records, parquet.MaxRowsPerRowGroup(25), parquet.Compression(codec), parquet.DataPageVersion(version)))
			damage(t, file.String(), options, 1)
		}
	}
	file, err := book.WriteToBuffer()
	check(t, err)
	damage(t, file.String(), options, 7)
	damage(t, gzipped(text), options, 1)
}

func FuzzWorksheetsFastPathEqualsPlainPath(f *testing.F) {
	for _, rows := range []string{
		`<row r="9" spans="1:2" x14ac:dyDescent="0.25"><c r="B9" t="n"><v>1</v></c><c r="C9" s="1"><f t="shared" si="0">A1&amp;B1</f><v>1.5E-3</v></c></row>`,
		`<row><c/><c t="inlineStr"><is><t xml:space="preserve"> a&lt;é </t></is></c><c><v>007</v></c></row>` + "\n" + `<row r="30" />`,
		`<row><c r="B1" t="b"><v>0</v></c><c t="s"><v>99</v></c></row>`, `<row><c r="B1" t="str"><v>&#49;</v></c><c x:r="D1"><v/></c></row>`, `<row><c r="B1"><v>1</v>`,
	} {
		f.Add(rows, `<si><t>a &amp; b</t></si><si><r><t>c</t></r></si> <si><t/></si>`)
		f.Add(`<row><c r="B1" t="s"><v>7</v></c><c><v>1</v></c></row>`+rows, `<si><t>1</t></si>`)
		f.Add(rows, `<si><t>&x;</t></si>`)
	}
	file := workbook(f)
	f.Fuzz(func(t *testing.T, rows, texts string) {
		changed := rezip(t, file, func(_, content string) string {
			return strings.NewReplacer("</sheetData>", rows+"</sheetData>", "</sst>", texts+"</sst>").Replace(content)
		})
		wantTheSameOnBothPaths(t, changed, "sheet=train&keep=*&skip_invalid=true", 0)
	})
}

// Every form of page gives the cells that were written, across row groups and batches.
func TestParquetGivesWhatWasWritten(t *testing.T) {
	t.Parallel()
	type record struct {
		Label  *int32   `parquet:"label,dict"`
		Score  *float64 `parquet:"score"`
		Coarse *float64 `parquet:"coarse,dict"`
		Single float32  `parquet:"single"`
		Site   *string  `parquet:"site,dict"`
		ID     string   `parquet:"id"`
	}
	random := rand.New(rand.NewPCG(5, 5))
	var records []record
	var text strings.Builder
	text.WriteString("label,score,coarse,single,site,id\n")
	for i := range 60_000 {
		r := record{
			new(random.Int32N(2)),
			new(random.Float64()),
			new(float64(random.IntN(900)) / 8),
			random.Float32(),
			new([]string{"", "a", " é"}[random.IntN(3)]),
			fmt.Sprint("P", i),
		}
		cells := []string{fmt.Sprint(*r.Label), fmt.Sprint(*r.Score), fmt.Sprint(*r.Coarse), fmt.Sprint(r.Single), *r.Site, r.ID}
		if gap := random.IntN(30); gap < 3 && i > 30_000 {
			cells[gap] = ""
			[]func(){func() { r.Label = nil }, func() { r.Score = nil }, func() { r.Coarse = nil }}[gap]()
		}
		records = append(records, r)
		text.WriteString(strings.Join(cells, ",") + "\n")
	}
	var file bytes.Buffer
	check(t, parquet.Write(&file, records, parquet.MaxRowsPerRowGroup(25_000), parquet.PageBufferSize(9000)))
	var tables [2][]*table.Column
	for i, content := range []string{text.String(), file.String()} {
		u, err := Read(t.Context(), strings.NewReader(content), optionsOf("label=label&score=score&keep=*"))
		check(t, err)
		tables[i], _ = u.Table.Held()
	}
	for i, want := range tables[0] {
		got := tables[1][i]
		for row := range records {
			if got.At(row).JSON() != want.At(row).JSON() || got.Missing != want.Missing {
				t.Fatalf("%s, row %d: got %v with %d blanks, want %v with %d", want.Name, row, got.At(row), got.Missing, want.At(row), want.Missing)
			}
		}
	}
}
