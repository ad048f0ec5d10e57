package intake

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
)

// tops fill the sample, so that whatever follows them meets the fast path.
var tops = []struct {
	header, rows, options string
}{
	{"id,label,score\n", "7,1,0.25\n8,0,1.234\n", ""},
	{"id,label,score\n", "7,1,0.30000000000000004\n8,0,-1.0123456789\r\n9,0,0.0012345678901234567\n", "skip_invalid=true"},
	{"score;note;label\n", "0,12345678901234567;\"a;\nb\"\"\";1\n9,5;\"\";0\n", "keep=*&skip_invalid=true"},
	{"id;label;score\r\n", "\"a;b\";yes;0,25\r\n\"c\";no;1,234\r\n", "skip_invalid=true"},
	{"score\tnote\tlabel\n", "0.25\ta b\tcat\n-3e2\t\tdog\n", "positive=cat&skip_invalid=true&keep=*"},
	{"g,y,a_prob,a_pred,w\n", "x,1,0.25,0,2\ny,0,0.5,1,1.5\n", "group=g&weight=w&skip_invalid=true"},
	{"note,label,score\n", "\"a\\\"b, c\",1,\"0,25\"\nd,0,\"0,5\"\n", "skip_invalid=true"},
	{"site,label,score,n\n", "DE,True,0.25,3\nNA,False,0.5,17\n", "keep=*"},
	{"positive,negative\n", "0.25,0.125\n0.5,\n", "skip_invalid=true"},
	{"", "0.25|1|k\n0.5|0|k\n", "skip_invalid=true"},
	{"id label score\n", " 7  1\t0.25 \n\"a b\" 0 0.5\n", "skip_invalid=true"},
	{"id,label,score\n", "a7,1,25%\n\n,,\nb8,,1.5%\n9,0,3%\n9,0,\n", "skip_invalid=true"},
	{
		"label,a,b,c,d,score,e,f,g,note\n",
		"1,2,3,4,5,0.25,6,7,8,\"say \"\"no\"\",\nand go\"\n0,2,3,x y,5,0.5,6,7,8,\n",
		"label=label&score=score&skip_invalid=true",
	},
	{
		"label,score,a,b,c,d,e,f,g,note\n",
		"1,0.25,2,3,4,5,6,7,8,\"a,\nb\"\r\n0,0.5,\"\",3,x y,5,6,7,8,\n",
		"label=label&score=score&skip_invalid=true",
	},
	{"id,label,score,note\n", "1 , 1 , 0.25 ,\"a\"\"b\r\nc\"\n2,0,0.5,d\n", "keep=*&skip_invalid=true"},
	{"", `{"id":7,"label":1,"score":0.25}` + "\n" + `{"score": -1e-3, "label": 0, "note": "a\n\u00e9"}` + "\r\n", "skip_invalid=true"},
	{
		"",
		`{"id":"a","label":true,"out":{"score":0.25,"n":[1,2]}}` + "\n" + `{"id":"b","label":false,"out":{"score":0.5},"x":NaN}` + "\n",
		"keep=*",
	},
	{"[", `{"label":"yes","score":0.25},` + "{\n  \"label\": \"no\",\n  \"score\": 2\n},", ""},
}

var messyRows = []string{
	"9,1,0.5\n",
	"\"a\nb\",0,0.1\n9,0,\"0.2\"\r\n",
	" 9 , 1 , .5 \n",
	"9,1,\n,,\n9,NA,3\n",
	"id,label,score\n",
	"9,1,0.5,x\n",
	"9,1\n",
	"9,1,1e400\n",
	"9,2,0.5\n",
	"# a note\n",
	"\"a\"\"b\",1,5.\n",
	"9,1,\"0,5\"\n",
	"9,1,0.5\r9,0,0.4\r",
	"\ufeff\"a,b\",1,0.5\n",
	"\"open,1,0.5\n",
	"Total,9,4.5\n",
	"\"x\";YES;2,500\r\n\"y\";no;2.5\r\n",
	"0.125\t\"a\tb\"\tfox\n",
	"z,1,0.75,0,0\nx,0,0.75,1,-1\n",
	"0.75|1|k\n0.75|0|j\n",
	"9,1,-0\n9,0,00.50\n9,1,85%",
	"9,1,007\n9,0,12345678901234567\n",
	" FR ,True,NA,'4'\n=\"x\",False,0.5,\n",
	"S\xfcd,True,0.5,1\n",
	"Total,0.5\n0.5,NA\n",
	"9,,0.5\nTotal,,0.5\n# a,,0.5\n#9,x,1\n",
	" \n\r\n,,\n\r\r\n\t\n",
	"9,1,12.345%\n9,0,5 %\n9,1,1e2%\n9,1,20\n",
	"9 1\n9 1 0.5 \r\n9 \"\" 3\n",
	"\"a,1,0.5\n9,0,0.25\nb\",1,0.5\n",
	"1,2,3,4,\"5,5\",0.5,6,7,8,9,0\n1,2,3,4,5,0.5,6,7,8\n1,2,3,4,5\",0.5,6,7, \"8,\",9\n",
	"]",
	"// a note\n",
	`{"label":1,"label":0}`,
	`{"label":1,"score":01}`,
	`{"label":0,"score":1.}`,
	`{"label":-0,"score":1e400,"late":[{"a":null}]}`,
	`{"l\u0061bel":" 1","score":"0,5","id":12345678901234567}`,
	`{"label":1,"score":-Infinity}{}`,
	`{"label":1,"score":0.5,}`,
	"9,1,9.9999999999999999999\n9,0,1.234\n9,0,0.234\n9,1,0.12345678x\n",
	"9,1,0.5,9\n1,0.5\n",
	"\ufeff0,5;a;1\n0,5;\"a\" ;1\n0,5;a\"b;0\n",
	"0,5;\"a;1\n0,25;b;0\n0,5;c\";1\n",
	`{"id":"\q"}`,
	"{\"id\":\"\xff\",\"label\":\"\xff\"}",
	`{"label":true,"out.score":3,"out":{"n":[1,2,3]}}`,
	`{"label":"no","score":0.5`,
}

func agreeWithThePlainPath(t *testing.T, top uint8, blockSize uint8, rest string) {
	start := tops[int(top)%len(tops)]
	wantTheSameOnBothPaths(t, start.header+strings.Repeat(start.rows, 5)+rest, start.options, blockSize)
}

func wantTheSameOnBothPaths(t *testing.T, file, options string, blockSize uint8) {
	fast, plain := optionsOf(options), optionsOf(options)
	fast.TopRows, plain.TopRows, fast.BlockSize, plain.PlainOnly = 8, 8, 1+int(blockSize), true
	if diff := cmp.Diff(everyCell(Read(t.Context(), strings.NewReader(file), plain)),
		everyCell(Read(t.Context(), strings.NewReader(file), fast))); diff != "" {
		t.Fatalf("%.2000q differs (-plain +fast):\n%.2000s", file, diff)
	}
}

// everyCell writes out all that reading gave.
func everyCell(u *Upload, err error) (all []string) {
	if err != nil {
		return []string{outcome(nil, err), err.Error()}
	}
	columns, lines := u.Table.Held()
	for _, c := range columns {
		all = append(all, fmt.Sprint(c.Name, c.Type, c.Missing, c.Distinct, c.Doubt))
		for row := range c.Rows() {
			all = append(all, fmt.Sprintf("%d: %#v", lines.Of(row), c.At(row)))
		}
	}
	reading, _ := json.Marshal(u.Table.Reading)
	return append(all, string(reading))
}

func FuzzFastPathEqualsPlainPath(f *testing.F) {
	for i, rest := range messyRows {
		f.Add(uint8(i), uint8(200), rest)
		f.Add(uint8(0), uint8(i), rest+rest)
	}
	f.Fuzz(agreeWithThePlainPath)
}

func TestFastPathEqualsPlainPathAcrossBlocks_Long(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		top := random.IntN(len(tops))
		rest := ""
		for range random.IntN(5) {
			rest += messyRows[random.IntN(len(messyRows))] + strings.Repeat(tops[top].rows, random.IntN(4))
		}
		agreeWithThePlainPath(t, uint8(top), uint8(random.IntN(256)), rest)
	}
}

func TestLoneCarriageReturnsCountAsLinesWhereverABlockEnds(t *testing.T) {
	t.Parallel()
	for blockSize := range uint8(30) {
		wantTheSameOnBothPaths(t, "label,score\r"+strings.Repeat("1,0.25\r\r\r0,0.125\r\r", 20), "", blockSize)
	}
}

// Off the fast path, each row costs several allocations.
func TestOrdinaryVariationsStayOnTheFastPath(t *testing.T) {
	const pairs = 20_000
	for _, top := range tops {
		text, o := top.header+strings.Repeat(strings.ReplaceAll(top.rows, `\"`, ""), pairs), optionsOf(top.options)
		o.TopRows = 8
		if top.header == "[" {
			text += "]"
		}
		allocations := testing.AllocsPerRun(1, func() {
			_, err := Read(t.Context(), strings.NewReader(text), o)
			check(t, err)
		})
		if allocations > pairs {
			t.Errorf("%q took %v allocations for %d rows", top.rows, allocations, 2*pairs)
		}
	}
}

func FuzzAnyFileGivesADatasetOrAProblem(f *testing.F) {
	for _, text := range sameAsClean {
		f.Add(text, false)
	}
	for _, name := range []string{"scores.parquet", "typed.parquet", "list.parquet", "spark.parquet", "scores.csv.gz", "pandas-split.json",
		"pandas-index.json", "lists.json"} {
		f.Add(fixture(f, "../../e2e/testdata/cases/"+name), false)
	}
	for _, c := range readings {
		f.Add(c.text[:min(len(c.text), 500)], len(c.text)%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text string, skip bool) {
		o := limitedTo(1 << 20)
		o.Choice.SkipInvalid, o.KeepWhatFits = skip, len(text)%3 == 0
		if _, err := Inspect(t.Context(), strings.NewReader(text), o); err != nil && problem.From(err) == nil {
			t.Fatalf("preview: %v", err)
		}
		if _, err := ReadSide(t.Context(), strings.NewReader(text), dataset.Positive, o); err != nil && problem.From(err) == nil {
			t.Fatalf("as a list: %v", err)
		}
		d, err := readWith(strings.NewReader(text), o)
		if err != nil {
			if problem.From(err) == nil {
				t.Fatal(err)
			}
			return
		}
		for _, m := range d.Samples {
			for class, scores := range m.ByClass(m.Scores) {
				if len(scores) == 0 || len(scores) != d.Size[class] || strings.ContainsAny(fmt.Sprint(scores), "IN") {
					t.Fatalf("model %q has scores %v", m.Name, m.Scores)
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, format := range map[string]string{
		"plain": "%d,%d,%v\n", "CRLF and semicolons": "%d;%d;%v\r\n", "quoted id": "\"c-%d\",%d,%v\n",
		"line ends in quotes": "\"a\n%d\",%d,%v\n", "spaces": "%d %d %v\n",
		"percentages": "%d,%d,%v%%\n", "blank lines": "%d,%d,%v\n\n", "two more that are skipped": "%d,%d,%v\n7,,0.5\n7,1,NA\n",
	} {
		var file bytes.Buffer
		file.WriteString(strings.Join([]string{"id", "label", "score\n"}, format[strings.Index(format, "%v")-1:][:1]))
		random := rand.New(rand.NewPCG(3, 3))
		for i := range 1_000_000 {
			fmt.Fprintf(&file, format, i, random.IntN(10)/9, random.Float64())
		}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(file.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(b.Context(), bytes.NewReader(file.Bytes()), Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzListsArraysAndJoinsGiveADatasetOrAProblem(f *testing.F) {
	cases := func(name string) string { return fixture(f, "../../e2e/testdata/cases/"+name) }
	for _, pair := range [][2]string{
		{cases("scores.npy"), cases("y.npy")}, {cases("proba.npy")[:400], ""}, {cases("top-k.jsonl")[:900], ""}, {cases("array.csv")[:300], ""},
		{cases("submission.csv"), cases("solution.csv")}, {cases("animals.csv")[:400], ""}, {cases("comments.csv")[:400], ""},
		{cases("verdicts.csv")[:200], ""},
		{"y,labels,scores\na,\"['b', 'a']\",\"[0.7, 0.3]\"\nb,\"['b', 'a']\",[0.6 0.4]\n", ""},
	} {
		f.Add(pair[0], pair[1])
	}
	f.Fuzz(func(t *testing.T, text, truth string) {
		o := limitedTo(1 << 20)
		o.Choice.Task = []param.Task{param.AutoTask, param.MultiClass, param.MultiLabel}[len(text)%3]
		var err error
		if truth != "" {
			o.Truth, err = ReadTruth(t.Context(), strings.NewReader(truth), o)
			if !strings.HasPrefix(truth, "id") {
				o.On = param.ByRow
			}
		}
		var u *Upload
		if err == nil {
			_, _ = Inspect(t.Context(), strings.NewReader(text), o) // it must not panic
			u, err = Read(t.Context(), strings.NewReader(text), o)
		}
		if err == nil {
			_, err = u.ToStore(t.Context())
		}
		if err != nil && problem.From(err) == nil {
			t.Fatal(err)
		}
	})
}
