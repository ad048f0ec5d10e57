package intake

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// written returns a file of testdata/write.py.
func written(t testing.TB, name string) string {
	content, err := os.ReadFile("testdata/" + name)
	check(t, err)
	return string(content)
}

func zipped(t testing.TB, namesAndContents ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for file := range slices.Chunk(namesAndContents, 2) {
		entry, err := w.Create(file[0])
		check(t, err)
		_, err = io.WriteString(entry, file[1])
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

func wantOutcomes(t *testing.T, cases [][3]string) {
	t.Helper()
	for i, c := range cases {
		if d, err := read(c[0], c[1]); outcome(d, err) != c[2] {
			t.Errorf("case %d, %.30q with %q: got %.200s (%v), want %s", i, c[0], c[1], outcome(d, err), err, c[2])
		}
	}
}

const fourCases = "[0.9 0.7654321]/[0.1 0.4]"

func TestEveryFormatGivesTheSameCases(t *testing.T) {
	noLeftovers(t)
	for _, name := range []string{
		"cases.csv", "cases.csv.bz2", "cases.csv.xz", "cases.csv.zst",
		"cases.parquet", "cases.feather", "polars.arrow", "stream.arrow", "hive.zip",
		"binary.arrow", "lz4.parquet", "delta.parquet", "brotli.parquet", "bzip2.zip",
	} {
		file := written(t, name)
		wantOutcomes(t, [][3]string{
			{file, "where=at=2026-03-01&where=score!=0.7654321", "[0.9]/[0.1]"}, // by New York's clock
			{file, "where=site=a/b", "[0.9]/[0.1]"},
		})
		if name != "cases.csv" {
			wantOutcomes(t, [][3]string{{file[:len(file)-30], "", "unreadable"}})
		}
	}
	text, array := written(t, "cases.csv"), written(t, "cases.npy")
	reordered := strings.Replace(array, "'descr': '<f4', 'fortran_order': False,", "'fortran_order': False, 'descr': '<f4',", 1)
	cut := strings.Index(text, "\n1,0.76")
	renamed := func(content string) string { return strings.ReplaceAll(content, "workbook.xml", "book.xml") }
	wantOutcomes(t, [][3]string{
		{array, "", fourCases}, {reordered, "", fourCases}, {written(t, "cases.npz"), "keep=*", fourCases},
		{written(t, "nested.arrow"), "", fourCases},
		{written(t, "lists.npz"), "", "[0.9 0.7654321]/[0.1 0.4 0.4]"},
		{gzipped(text) + strings.Repeat("\x00", 700), "", fourCases},
		{gzipped(text[:cut]) + "\x00\x00" + gzipped(text[cut:]), "", fourCases},
		{gzipped(text) + "\x00\x00more", "", "unreadable"},
		{rezipAs(t, workbook(t), renamed), "", "[0.9049 0.6]/[0.9041] skipped[7]"},
	})
	if reordered == array {
		t.Error("the header's keys were not reordered")
	}
}

// rezipAs changes the names of a ZIP's files as well as their contents.
func rezipAs(t *testing.T, file string, change func(string) string) string {
	var files []string
	rezip(t, file, func(name, content string) string {
		files = append(files, change(name), change(content))
		return content
	})
	return zipped(t, files...)
}

func TestARFF(t *testing.T) {
	const header = "% a run\n@RELATION 'a run'\n@attribute 'the label' {no,yes}\n@attribute note string\n@attribute score numeric\n@data\n"
	wantOutcomes(t, [][3]string{
		{header + "yes,'it\\'s 5%, or so',0.9\n% a remark\nno, ?, 0.1 % another\nyes,x,?\n", "", "[0.9]/[0.1] skipped[10]"},
		{header + "{0 yes, 2 0.9}\n{2 0.1}\n{1 x}\n", "", "[0.9]/[0.1 0]"},
		{header + "{0 yes, 2 0.9} % sure\n{2 0.1}% not {so}\n", "", "[0.9]/[0.1]"},
		{header + "yes,'a\\tb',0.9\nno,'a\\tb',0.1\nno,atb,0.2\n", "where=note!=atb", "[0.9]/[0.1]"},
		{header + "yes,x,0.9\nno,x,0.1,{5}\n", "", "bad_value@8"},
		{header, "", "empty"},
	})
}

func TestAFolderOrAZIPHoldsOneTable(t *testing.T) {
	noLeftovers(t)
	const first, second = "label,score\n1,0.9\n0,0.1\n", "score,label\n0.7654321,1\n0.4,0\n"
	for i, c := range []struct {
		files         []string
		options, want string
	}{
		{[]string{"a.csv", first, "__MACOSX/._a.csv", "\x00\x05", "README.txt", "Hello", ".DS_Store", "\x00"}, "", "[0.9]/[0.1]"},
		{[]string{"out/part-0.csv", "label,score\n", "out/part-1.csv.gz", gzipped(first), "out/part-2.csv", second, "out/.part-2.csv.crc", "x"},
			"", fourCases},
		{[]string{"label=1/a.csv", "score\n0.9\n0.7654321\n", "label=0/a.csv", "score\n0.1\n0.4\n"}, "", fourCases},
		{[]string{"y=2026/m=1/a.csv", first, "y=2026/m=2/a.csv", second}, "where=m>1", "[0.7654321]/[0.4]"},
		{[]string{"test-0000-of-0002.csv", first, "test-0001-of-0002.csv", second, "train.csv", first}, "sheet=test", fourCases},
		{[]string{"part-10.csv", second, "part-2.csv", first}, "", fourCases},
		{[]string{"train.csv", first, "test.csv", second}, "", "bad_parameter"},
		{[]string{"train.csv", first, "test.csv", ""}, "", "bad_parameter"},
		{[]string{"lr=0.1/train.csv", first, "lr=0.1/test.csv", second}, "", "bad_parameter"},
		{[]string{"lr=0.1/train.csv", first, "lr=0.1/test.csv", second}, "sheet=lr=0.1/test.csv", "[0.7654321]/[0.4]"},
		{[]string{"epoch_1.csv", first, "epoch_2.csv", second}, "", "bad_parameter"},
		{[]string{"run1/scores.csv", first, "run2/scores.csv", second}, "", "bad_parameter"},
		{[]string{"scores_1.csv", first, "scores_2.csv", second}, "", fourCases},
		{[]string{"model_2-0.csv", first, "model_2-1.csv", second}, "", fourCases},
		{[]string{"0c9d1f0a7e3b84d6f0c9d1f0a7e3b84d-0.csv", first, "ffffffffffffffffffffffffffffffff-0.csv", second}, "", fourCases},
		{[]string{"license_plate_scores.csv", first, "LICENSE-MIT", "Take it", "LICENSE.txt", "Take it"}, "", "[0.9]/[0.1]"},
		{[]string{"part-0.csv", first, "part-1.csv", "", "part-2.csv", second, "SUCCESS", ""}, "", fourCases},
		{[]string{"part-0.csv.gz", gzipped(first), "part-1.csv.gz", ""}, "", "unreadable"},
		{[]string{"000000_0", written(t, "cases.parquet"), "000001_0", ""}, "", "unreadable"},
		{[]string{"a-0-of-3.csv", first, "a-2-of-3.csv", second}, "", "unreadable"},
		{[]string{"part-0.csv", first, "_temporary/0/part-1.csv", second}, "", "unreadable"},
		{[]string{"predictions.csv", "id,score\na,0.9\nb,0.1\n", "truth.csv", "id,label\nb,0\na,1\n"}, "", "[0.9]/[0.1]"},
		{[]string{"predictions.csv", "id,score\na,0.9\nb,0.1\n", "train_labels.csv", "id,label\nb,0\na,1\n"}, "", "bad_parameter"},
		{[]string{"train.csv", first, "test.csv", second}, "sheet=test.csv", "[0.7654321]/[0.4]"},
		{[]string{"part-0.csv", first, "part-1.csv", "label,risk\n1,0.2\n"}, "", "unreadable"},
		{[]string{"part-0.csv", first, "day=1/part-1.csv", first}, "", "unreadable"},
		{[]string{"part-0.csv", first, "_delta_log/0.json", "{}"}, "", "unreadable"},
		{[]string{"book.xlsx", workbook(t)}, "sheet=train&skip_invalid=true", "[0.3]/[0.1] skipped[3]"},
		{[]string{"inner.zip", zipped(t, "a.csv", first)}, "", "unreadable"},
		{ // Spark leaves a null's key out
			[]string{"part-0.json", `{"label":1,"a":0.5}`, "part-1.json", `{"label":1,"b":0.9}` + "\n" + `{"label":0,"b":0.1}`},
			"score=b", "[0.9]/[0.1] skipped[1]",
		},
	} {
		folder := fstest.MapFS{}
		for file := range slices.Chunk(c.files, 2) {
			folder[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
		}
		for _, r := range []io.Reader{strings.NewReader(zipped(t, c.files...)), struct {
			io.Reader
			fs.FS
		}{nil, folder}} {
			if d, err := readWith(r, optionsOf(c.options)); outcome(d, err) != c.want {
				t.Errorf("case %d, %T: got %s (%v), want %s", i, r, outcome(d, err), err, c.want)
			}
		}
	}

	padded := first + strings.Repeat("\n", 600_000)
	for _, files := range [][]string{
		{"part-0.csv", padded, "part-1.csv", padded}, {"part-0.csv.gz", gzipped(padded), "part-1.csv.gz", gzipped(padded)},
	} {
		if got := outcome(readWith(strings.NewReader(zipped(t, files...)), limitedTo(1<<20))); got != "too_large" {
			t.Errorf("%s and another, together past the limit: %s", files[0], got)
		}
	}
	damage(t, zipped(t, "part-0.csv", first), "", 1)
}

func TestOtherProgramsFilesAreToldHowToExport(t *testing.T) {
	for file, want := range map[string]string{
		"$FL2@(#) IBM SPSS": "File > Export", "<stata_dta><header>": "export delimited", "HEADER RECORD*******LIBRARY": "proc export",
		gzipped("X\n\x00\x00\x00\x03"): "write.csv", gzipped("RDX3\nX\n"): "write.csv", "\x80\x04\x95\x10": "never",
		zipped(t, "model/data.pkl", "\x80\x02"): "never", "\xd0\xcf\x11\xe0\xa1": "Save As",
		written(t, "openpyxl.xlsx"): "never calculated", written(t, "xlsxwriter.xlsx"): "never calculated",
	} {
		if _, err := read(file, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", file, err, want)
		}
	}
	wantOutcomes(t, [][3]string{{written(t, "xlsxwriter.xlsx"), "label=label&score=age", "[61 48]/[35 52]"}})
}

func TestTheTopDoesNotDecideAboutTheRest(t *testing.T) {
	noLeftovers(t)
	late := strings.Repeat(`{"label":0,"score":0.5,"pad":"`+strings.Repeat("x", 999)+`"}`+"\n", 2500) +
		`{"label":1,"score":0.5,"v2":0.9}` + "\n" + `{"label":0,"score":0.5,"v2":0.1}`
	for _, file := range []string{late, gzipped(late), "\ufeff" + late, zipped(t, "a.jsonl", late)} {
		wantOutcomes(t, [][3]string{{file, "score=v2", "[0.9]/[0.1] skipped[1 2 3 4 5]"}, {file, "where=v2>0", "[0.5]/[0.5]"}})
		if u, err := Read(t.Context(), strings.NewReader(file), optionsOf("keep=*")); err != nil || !slices.Contains(u.Table.Names(), "v2") {
			t.Errorf("keep=* loses the late key: %v", err)
		}
		if v, err := Inspect(t.Context(), strings.NewReader(file), Options{}); err != nil || v.Columns[len(v.Columns)-1].Name != "v2" {
			t.Errorf("the preview lacks the late key: %v", err)
		}
	}

	sorted := "ward,sex,relapse,score\n"
	for row := range 2400 {
		sorted += fmt.Sprintf("%c,%c,%d,0.%d\n", 'a'+row/600, "fm"[row%2], row/2000, row)
	}
	v, err := Inspect(t.Context(), strings.NewReader(sorted), Options{})
	check(t, err)
	if got := fmt.Sprint(v.Question.Choices); got != "[sex relapse ward none]" {
		t.Errorf("the label's choices are %s", got)
	}
}

func TestHeadersOfFilesWithoutNumbers(t *testing.T) {
	const scores = "0.9\n0.1\n0.8\n0.4\n"
	for _, c := range [][2]string{
		{"target\nnontarget\ntarget\nnontarget\n", ""}, {"target\nyes\nno\nyes\nno\n", ""},
		{"id1/a id1/b target\nid1/a id2/c nontarget\nid3/d id3/e target\nid4/f id1/b nontarget\n", ""},
		{"true\ntrue\nfalse\ntrue\nfalse\n", "truth_header=yes"}, {"target\nother\nTarget\nother\n", "truth_header=no&positive=target"},
	} {
		o := optionsOf("on=row&" + c[1])
		var err error
		o.Truth, err = ReadTruth(t.Context(), strings.NewReader(c[0]), o)
		check(t, err)
		if d, err := readWith(strings.NewReader(scores), o); outcome(d, err) != "[0.9 0.8]/[0.1 0.4]" {
			t.Errorf("%q: got %s (%v)", c[0], outcome(d, err), err)
		}
	}
	wantOutcomes(t, [][3]string{
		{"1,2024\n1,0.9\n0,0.1\n", "header=yes", "[0.9]/[0.1]"},
		{"0,1\n1,0.9\n0,0.1\n", "header=no", "[0.9]/[1 0.1]"},
	})
}

func TestNoScoreThatWasAskedForVanishes(t *testing.T) {
	o := optionsOf("score=score&score=score (predicted)")
	var err error
	o.Truth, err = ReadTruth(t.Context(), strings.NewReader("id,label,score\na,1,0.6\nb,0,0.5\n"), o)
	check(t, err)
	if got := outcome(readWith(strings.NewReader("id,score\na,0.9\nb,0.1\n"), o)); got != "[0.6]/[0.5] [0.9]/[0.1]" {
		t.Errorf("got %s", got)
	}
}

func TestColumnsThatOnlyLookLikeScores(t *testing.T) {
	wantOutcomes(t, [][3]string{
		{"RAC1P,P,label,predicted_probability\n3,3.4,1,0.9\n6,4.1,0,0.1\n8,2.9,0,0.2\n", "", "[0.9]/[0.1 0.2]"},
		{"model,label,score\na,1,0.9\na,0,0.1\nb,1,0.3\nb,0,0.4\n", "", "[0.9]/[0.1] [0.3]/[0.4]"},
		{"model,label,score\na,1,0.9\na,0,0.1\nb,1,0.3\nb,0,0.4\n", "model_column=none", "[0.9 0.3]/[0.1 0.4]"},
		{"label,verdict\nunsafe,yes\nsafe,No\nsafe,yes\n", "positive=unsafe&verdict=verdict", "[1]/[0 1]"},
		{"label,prediction\nunsafe,yes\nsafe,no\nsafe,yes\n", "positive=unsafe", "[1]/[0 1]"},
		{"label,verdict\ncat,0\ndog,1\n", "positive=cat&verdict=verdict", "bad_value@2"},
		{"label,verdict\n0,no\n1,yes\n", "positive=0&verdict=verdict", "[1]/[0]"},
	})
}

func TestAFilesPredictionsTellItsThreshold(t *testing.T) {
	for rows, want := range map[string]string{
		"1,1,0.9\n0,1,0.21\n1,0,0.19\n0,0,0.1\n": "0.2", "1,1,0.2\n0,0,0.11\n": "0.2", "1,yes,2.5\n0,yes,0.3\n0,no,-1\n": "0",
		"1,1,0.9\n0,1,0.5\n0,0,0.1\n": "", "1,1,0.9\n0,1,0.2\n0,0,0.3\n": "", "1,1,0.4\n0,1,0.2\n": "",
	} {
		d, err := read("label,prediction,score\n"+rows, "score=score")
		check(t, err)
		got := ""
		if own := d.Models[0].Own; own != nil {
			got = fmt.Sprint(own.Threshold)
		}
		if got != want || strings.Contains(codesOf(d.Notes), "own_threshold") != (want != "") {
			t.Errorf("%q: got %q with the notes %q, want %q", rows, got, codesOf(d.Notes), want)
		}
	}
}

func TestEveryArrowStreamIsReadAndOneWithNoEndIsNoted(t *testing.T) {
	stream, file := written(t, "stream.arrow"), written(t, "cases.feather")
	const twice = "[0.9 0.7654321 0.9 0.7654321]/[0.1 0.4 0.1 0.4]"
	unmarked := stream[:len(stream)-8]
	wantOutcomes(t, [][3]string{
		{stream + stream, "", twice}, {unmarked + stream, "", twice},
		{stream + written(t, "binary.arrow"), "", "unreadable"}, {stream + "more", "", "unreadable"}, {file + file, "", "unreadable"},
	})
	for content, want := range map[string]string{stream: "", unmarked: "no_end_mark"} {
		if d, err := read(content, ""); err != nil || codesOf(d.Notes) != want {
			t.Errorf("got %v and %v, want %q", err, d, want)
		}
	}
}

func TestArraysOfTwoLengthsAreTwoTables(t *testing.T) {
	file := written(t, "two-sets.npz")
	wantOutcomes(t, [][3]string{{file, "", "bad_parameter"}, {file, "sheet=y_true", fourCases}, {file, "sheet=y_true, y_score", fourCases}})
}

func TestACompressionThatIsNotReadIsNamed(t *testing.T) {
	wide := []byte("\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00x") // a window of 2 GiB, then one byte
	for file, want := range map[string]string{written(t, "lzma.zip"): "LZMA", string(wide): "--long"} {
		if _, err := read(file, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a word of %s", err, want)
		}
	}
}
