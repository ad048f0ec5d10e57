package scorefile

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/problem"
)

// tops fill the sample, so that whatever follows them meets the fast path.
var tops = []struct {
	header, rows string
	options      Options
}{
	{"id,label,score\n", "7,1,0.25\n8,0,1.234\n", Options{}},
	{"id;label;score\r\n", "\"a;b\";yes;0,25\r\n\"c\";no;1,234\r\n", Options{SkipInvalid: true}},
	{"score\tnote\tlabel\n", "0.25\ta b\tcat\n-3e2\t\tdog\n", Options{Positive: "cat", SkipInvalid: true}},
	{"g,y,a_prob,a_pred,w\n", "x,1,0.25,0,2\ny,0,0.5,1,1.5\n", Options{Group: "g", Weight: "w", SkipInvalid: true}},
	{"note,label,score\n", "\"a\\\"b, c\",1,\"0,25\"\nd,0,\"0,5\"\n", Options{SkipInvalid: true}},
	{"", "0.25|1|k\n0.5|0|k\n", Options{SkipInvalid: true}},
}

var messyRows = []string{
	"9,1,0.5\n", "\"a\nb\",0,0.1\n9,0,\"0.2\"\r\n", " 9 , 1 , .5 \n", "9,1,\n,,\n9,NA,3\n", "id,label,score\n", "9,1,0.5,x\n", "9,1\n", "9,1,1e400\n",
	"9,2,0.5\n", "# a note\n", "\"a\"\"b\",1,5.\n", "9,1,\"0,5\"\n", "9,1,0.5\r9,0,0.4\r", "\ufeff\"a,b\",1,0.5\n", "\"open,1,0.5\n", "Total,9,4.5\n",
	"\"x\";YES;2,500\r\n\"y\";no;2.5\r\n", "0.125\t\"a\tb\"\tfox\n", "z,1,0.75,0,0\nx,0,0.75,1,-1\n", "0.75|1|k\n0.75|0|j\n", "9,1,-0\n9,0,00.50\n9,1,85%",
}

func agreeWithThePlainPath(t *testing.T, top uint8, blockSize uint8, rest string) {
	start := tops[int(top)%len(tops)]
	text := start.header + strings.Repeat(start.rows, 5) + rest
	start.options.sampleRows = 8
	fast, plain := start.options, start.options
	fast.blockSize, plain.plainOnly = 1+int(blockSize), true
	got, gotErr := Read(t.Context(), strings.NewReader(text), fast)
	want, wantErr := Read(t.Context(), strings.NewReader(text), plain)
	sameBits := cmp.Comparer(func(a, b []float64) bool { return fmt.Sprint(a) == fmt.Sprint(b) })
	if diff := cmp.Diff(problem.From(wantErr), problem.From(gotErr)) + cmp.Diff(want, got, sameBits); diff != "" {
		t.Fatalf("after %q, %q differs (-plain +fast):\n%.2000s", start.header, rest, diff)
	}
}

func FuzzFastPathEqualsPlainPath(f *testing.F) {
	for i, rest := range messyRows {
		f.Add(uint8(i), uint8(200), rest)
		f.Add(uint8(0), uint8(i), rest+rest)
	}
	f.Fuzz(agreeWithThePlainPath)
}

func TestFastPathEqualsPlainPathAcrossBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		top := random.IntN(len(tops))
		rest := ""
		for range random.IntN(5) {
			rest += messyRows[random.IntN(len(messyRows))] + strings.Repeat(tops[top].rows, random.IntN(4))
		}
		agreeWithThePlainPath(t, uint8(top), uint8(random.IntN(256)), rest)
	}
}

func TestOrdinaryVariationsStayOnTheFastPath(t *testing.T) {
	for _, top := range tops {
		var taken, rows int
		check(t, withTable(t.Context(), strings.NewReader(top.header+strings.Repeat(top.rows, 10)), top.options, func(table *table) error {
			l, err := readLayout(table, top.options)
			check(t, err)
			p, err := newPlan(table, l, top.options)
			check(t, err)
			b := newBatch(p)
			for _, r := range l.rows { // a batch meets each label and group on the plain path first
				check(t, b.add(r))
			}
			d := table.source.(*delimitedSource).dialect
			text := strings.ReplaceAll(top.rows, `\"`, "")
			taken, rows = newFastPlan(p, d).addRows(b, []byte(text), 0)
			taken -= len(text)
			return nil
		}))
		if taken != 0 || rows != 2 {
			t.Errorf("%q left the fast path after %d rows", top.rows, rows)
		}
	}
}

func agreeWithStrconv(t *testing.T, text string) {
	got, end, _, ok := parseDecimal([]byte(text+"\n"), 0, '.')
	if !ok {
		return
	}
	if want, err := strconv.ParseFloat(text[:end], 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q gave %v, want %v (%v)", text[:end], got, want, err)
	}
}

func FuzzParseDecimalEqualsStrconv(f *testing.F) {
	for _, seed := range []string{
		"0.30000000000000004", "-0", "9007199254740993", "9007199254740992.5", "4.109999999999999765e-01", "18446744073709551616", "1.",
		"0.000000000000000000000000001", "0.00012345678901234567890", "1e-320", "1e22", ".5e+1,", "00000000000000000000001.5", "0.12345678\xb9",
	} {
		f.Add(seed)
	}
	f.Fuzz(agreeWithStrconv)
}

func TestParseDecimalRoundsAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 100_000 {
		x := math.Ldexp(random.Float64(), random.IntN(80)-30)
		text := strconv.FormatFloat(x, "fe"[random.IntN(2)], random.IntN(22)-1, 64)
		if _, end, _, ok := parseDecimal([]byte(text+"\n"), 0, '.'); !ok || end != len(text) {
			t.Fatalf("%q was not read to its end", text)
		}
		agreeWithStrconv(t, text+",12345678")
		// Exactly halfway between two floats, where a wrong rounding would show.
		agreeWithStrconv(t, fmt.Sprintf("%d.5", 1<<52+random.Uint64N(1<<52)))
	}
}

func FuzzAnyFileGivesADatasetOrAProblem(f *testing.F) {
	for _, text := range sameAsClean {
		f.Add(text, false)
	}
	for _, c := range readings {
		f.Add(c.text[:min(len(c.text), 500)], len(c.text)%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text string, skip bool) {
		o := Options{SkipInvalid: skip, MaxBytes: 1 << 20}
		if _, err := Inspect(t.Context(), strings.NewReader(text), o); err != nil && problem.From(err) == nil {
			t.Fatalf("preview: %v", err)
		}
		if _, err := ReadSide(t.Context(), strings.NewReader(text), dataset.Positive, o); err != nil && problem.From(err) == nil {
			t.Fatalf("as a list: %v", err)
		}
		d, err := Read(t.Context(), strings.NewReader(text), o)
		if err != nil {
			if problem.From(err) == nil {
				t.Fatal(err)
			}
			return
		}
		for _, m := range d.Models {
			for class, scores := range m.Scores {
				if len(scores) == 0 || len(scores) != d.Size(class) || strings.ContainsAny(fmt.Sprint(scores), "IN") {
					t.Fatalf("model %q has scores %v", m.Name, m.Scores)
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, format := range map[string]string{
		"plain": "%d,%d,%v\n", "CRLF and semicolons": "%d;%d;%v\r\n", "quoted id": "\"c-%d\",%d,%v\n", "line ends in quotes": "\"a\n%d\",%d,%v\n", "spaces": "%d %d %v\n",
	} {
		var file bytes.Buffer
		file.WriteString(strings.NewReplacer("%d", "id", "%v", "score").Replace(strings.Replace(strings.Replace(format, "%d", "id", 1), "%d", "label", 1)))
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
