package intake

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
)

// outcome puts a result in one line: each model as positives/negatives, or the
// problem's code and line.
func outcome(d *dataset.Dataset, err error) string {
	if p := problem.From(err); p != nil {
		return strings.TrimSuffix(fmt.Sprintf("%s@%d", p.Code, p.Line), "@0")
	} else if err != nil {
		return err.Error()
	}
	var parts []string
	for _, m := range d.Samples {
		scores := m.ByClass(m.Scores)
		parts = append(parts, fmt.Sprintf("%v/%v", scores[dataset.Positive], scores[dataset.Negative]))
	}
	for _, skip := range d.Skips {
		parts = append(parts, fmt.Sprintf("skipped%v", skip.Lines))
	}
	return strings.Join(parts, " ")
}

func optionsOf(options string) Options {
	return OptionsOf(param.Parse(query.Read(options), param.Saving))
}

func read(text, options string) (*dataset.Dataset, error) {
	return readWith(strings.NewReader(text), optionsOf(options))
}

func readWith(r io.Reader, o Options) (*dataset.Dataset, error) {
	return derived(Read(context.Background(), r, o))
}

func derived(u *Upload, err error) (*dataset.Dataset, error) {
	if err != nil {
		return nil, err
	}
	return u.Dataset(context.Background())
}

func limitedTo(bytes int64) Options { return Options{Options: source.Options{MaxBytes: bytes}} }

func codesOf(notes []problem.Note) string {
	var codes []string
	for _, note := range notes {
		codes = append(codes, string(note.Code))
	}
	return strings.Join(codes, " ")
}

func encoded(e encoding.Encoding, text string) string {
	out, err := e.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return out
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

const (
	clean     = "label,score\n1,0.9\n0,0.2\n1,0.6\n0,0.4\n"
	cleanRead = "[0.9 0.6]/[0.2 0.4]"
)

var sameAsClean = map[string]string{
	"lone CR":               strings.ReplaceAll(clean, "\n", "\r"),
	"CR CR LF":              strings.ReplaceAll(clean, "\n", "\r\r\n"),
	"no final line end":     strings.TrimSpace(clean),
	"DOS end of file":       clean + "\x1a",
	"UTF-16 without a mark": encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean),
	"gzipped UTF-16":        gzipped(encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean)),
	"two gzip members":      gzipped(clean[:18]) + gzipped(clean[18:]),
	"all quoted":            "\"label\",\"score\"\n\"1\",\"0.9\"\n\"0\",\"0.2\"\n\"1\",\"0.6\"\n\"0\",\"0.4\"\n",
	"space before quotes":   "note, label, score\n \"a, b\", 1, 0.9\nc, 0, 0.2\nd, 1, 0.6\ne, 0, 0.4\n",
	"backslash escapes":     "note,label,score\n\"say \\\"no\\\", then\",1,0.9\nc,0,0.2\nd,1,0.6\ne,0,0.4\n",
	"inch marks":            "size,label,score\n5\" disk,1,0.9\nc,0,0.2\n3\" disk,1,0.6\ne,0,0.4\n",
	"spaces, decimal comma": "1 0,9\n0 0,2\n1 0,6\n0 0,4\n",
	"headerless semicolons": "yes;0,9\nno;0,2\nyes;0,6\nno;0,4\n",
	"percent with a comma":  "label;score\n1;90,0 %\n0;20 %\n1;60%\n0;40%\n",
	"exponents":             "label\tscore\n1\t9E-01\n0\t2,0e-1\n1\t.6\n0\t+0.4\n",
	"both decimal marks":    "label;score\n1;0,9\n0;0.2\n1;0,6\n0;0.4\n",
	"Markdown":              "```\n| label | score |\n|---|--:|\n| 1 | 0.9 |\n| 0 | 0.2 |\n| 1 | 0.6 |\n| 0 | 0.4 |\n```\n",
	"pandas printed":        "   label  score\n0      1    0.9\n1      0    0.2\n2      1    0.6\n3      0    0.4\n",
	"pandas, no names":      "0,1\n1,0.9\n0,0.2\n1,0.6\n0,0.4\n",
	"pandas, shuffled":      ",y,model\n17,1,0.9\n3,0,0.2\n40,1,0.6\n8,0,0.4\n",
	"predict_proba":         "label,0,1\n1,0.1,0.9\n0,0.8,0.2\n1,0.4,0.6\n0,0.6,0.4\n",
	"metadata above":        "Model,xgb\nAUC,0.93\nRun,2024\n\n" + clean,
	"comments":              "# made by a script, today\n" + clean + "# fold 2, empty\n#end\n",
	"numpy header":          "# label,score\n1,0.9\n0,0.2\n1,0.6\n0,0.4\n",
	"joined with marks":     "\ufefflabel,score\n1,0.9\n0,0.2\n\ufeffLabel,Score\n1,0.6\n0,0.4\n",
	"trailing separators":   "label,score\n1,0.9,\n0,0.2,\n1,0.6,\n0,0.4,\n",
	"ragged":                "label,score,note\n1,0.9\n0,0.2,one, two\n1,0.6\n0,0.4,x\n",
	"unnamed remarks":       "label,score\n1,0.9,checked\n0,0.2\n1,0.6\n0,0.4\n",
	"German Excel":          "Ist Betrug;Wahrscheinlichkeit\nWAHR;0,9\nFALSCH;0,2\nWAHR;0,6\nFALSCH;0,4\n",
	"a column named true":   "true,pred\nTrue,0.9\nFalse,0.2\nTrue,0.6\nFalse,0.4\n",
	"label is a prediction": "label,true_label,score\n0,1,0.9\n0,0,0.2\n1,1,0.6\n1,0,0.4\n",
	"a flag beside truth":   "is_male,Actual_Churn,age,churnProb\n0,Y,31,0.9\n0,N,52,0.2\n1,Y,40,0.6\n1,N,28,0.4\n",
	"ids and dates":         "customer_id,date,sick,marker\n901,20240105,1,0.9\n344,20240107,0,0.2\n712,20240301,1,0.6\n15,20240302,0,0.4\n",
	"classes by word":       "actual,P(no),P(yes)\nyes,0.1,0.9\nno,0.8,0.2\nyes,0.4,0.6\nno,0.6,0.4\n",
	"signed classes":        "y,p_-1,p_1\n1,0.1,0.9\n-1,0.8,0.2\n1,0.4,0.6\n-1,0.6,0.4\n",
	"two lists, remarks":    "Negative scores,Positive scores,Remarks\n0.2,0.9,fine\n0.4,0.6,\n",
	"JSON, keys in a jumble": `{"score":0.9,"label":true}` + "\r\n" + `{"x":[1],"label":false,"score":"0.2"}` + "\n\n" +
		`{"label":true,"score":6e-1}{"label":false,"score":0.4}`,
	"tabs, and spaces in cells":   "case\tlabel\tscore\ncase 0\t1\t0.9\ncase 1\t0\t0.2\ncase 2\t1\t0.6\ncase 3\t0\t0.4\n",
	"the same, with no header":    "case 0\t1\t0.9\ncase 1\t0\t0.2\ncase 2\t1\t0.6\ncase 3\t0\t0.4\n",
	"pipes, and spaces in cells":  "ward|label|score\nA 1 2|1|0.9\nB 3 4|0|0.2\nC 5 6|1|0.6\nD 7 8|0|0.4\n",
	"commas, and spaces in cells": "the case,label,score\nx 1 2 a,1,0.9\nx 3 4 a,0,0.2\nx 5 6 a,1,0.6\nx 7 8 a,0,0.4\n",
	"both kinds of comma":         "标签，分数\n1，0.9\n0,0.2\n1，0.6\n0，0.4\n",
	"full-width commas in a cell": "备注,label,score\n好，很好,1,0.9\n差，很差,0,0.2\n好，还行,1,0.6\n差，不行,0,0.4\n",
	"UTF-32":                      encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), clean),
	"seconds since 1970": "scored_at,when,label,xgb\n1772323200,1772323201,1,0.9\n1772323300,1772323209,0,0.2\n" +
		"1772323900,1772323509,1,0.6\n1772324900,1772323709,0,0.4\n",
	"JSON, times":               `{"scored_at":{"0":1772323200000,"1":1772326800000,"2":1772330400000,"3":1772334000000},"label":{"0":1,"1":0,"2":1,"3":0},"xgb":{"0":0.9,"1":0.2,"2":0.6,"3":0.4}}`,
	"JSON, columns out of step": `{"label":{"a":1,"b":0,"c":1,"d":0},"score":{"d":0.4,"c":0.6,"b":0.2,"a":0.9}}`,
	"JSON, rows by name":        `{"a":{"label":1,"score":0.9},"b":{"label":0,"score":0.2},"c":{"label":1,"score":0.6},"d":{"label":0,"score":0.4}}`,
	"JSON, rows in a wrapper":   `{"run":7,"rows":[{"label":1,"score":0.9},{"label":0,"score":0.2},{"label":1,"score":0.6},{"label":0,"score":0.4}]}`,
	"JSON, nested":              `[{"y":1,"probs":[0.1,0.9]}, {"y":0,"probs":[0.8,0.2]}, {"y":1,"probs":[0.4,0.6]}, {"y":0,"probs":[0.6,0.4]}]`,
}

func TestOrdinaryFilesGiveTheCleanResult(t *testing.T) {
	t.Parallel()
	for name, text := range sameAsClean {
		if got := outcome(read(text, "")); got != cleanRead {
			_, err := read(text, "")
			t.Errorf("%s: got %s (%v)", name, got, err)
		}
	}
}

var readings = []struct{ name, text, options, want string }{
	{
		"a model and its verdict, twice",
		"y_true,a_prob,a_pred,b_prob,b_pred\n1,0.9,1,0.4,0\n0,0.2,0,0.7,1\n1,0.5,0,0.8,1\n",
		"",
		"[0.9 0.5]/[0.2] [0.4 0.8]/[0.7]",
	},
	{"two models' classes", "y,a_prob_0,b_prob_0,a_prob_1,b_prob_1\n1,0.1,0.6,0.9,0.4\n0,0.8,0.3,0.2,0.7\n", "", "[0.9]/[0.2] [0.4]/[0.7]"},
	{"numbered models are not classes", "y,score_0,score_1\n1,0.9,0.4\n0,0.2,0.7\n", "", "[0.9]/[0.2] [0.4]/[0.7]"},
	{
		"one class against the rest",
		"label,p_cat,p_dog,p_fox\ncat,0.7,0.2,0.1\ndog,0.1,0.6,0.3\nfox,0.2,0.3,0.5\n",
		"positive=Dog",
		"[0.6]/[0.2 0.3]",
	},
	{"a negated class", "label,prob_not_spam,prob_spam\nspam,0.1,0.9\nnot spam,0.8,0.2\n", "positive=spam", "[0.9]/[0.2]"},
	{"0 as the positive", "y,prob_0,prob_1\n1,0.1,0.9\n0,0.8,0.2\n", "positive=0", "[0.8]/[0.1]"},
	{"classes that names do not match", "label,prob_0,prob_1\ncat,0.1,0.9\ndog,0.8,0.2\n", "positive=cat", "choose_score"},
	{"duplicate names", "label,score,score\n1,0.9,0.4\n0,0.2,0.7\n", "", "[0.9]/[0.2] [0.4]/[0.7]"},
	{"columns by number", "a,b,c\n1,0,0.9\n0,1,0.2\n", "label=2&score=3", "[0.2]/[0.9]"},
	{"verdicts in words", "actual,predicted\nyes,yes\nno,yes\nno,no\n", "", "[1]/[1 0]"},
	{"two candidates for the label", "a,b,score\n1,0,0.9\n0,1,0.2\n", "", "choose_label"},
	{"pass and fail are not plain", "label,score\nP,0.9\nF,0.2\n", "", "choose_positive"},
	{"three plain labels", "label,score\n1,0.9\n0,0.2\n-1,0.1\n", "", "choose_positive@4"},
	{"a mistyped positive", clean, "positive=2", "choose_positive"},
	{"None as a label that was asked for", "label,score\nNone,0.9\nSome,0.2\n", "positive=None", "[0.9]/[0.2]"},
	{"an error among the labels", clean + "#REF!,0.5\n", "positive=1", "bad_value@6"},
	{"a bad first row is no header", "is_fraud,risk\nTrue,inf\nFalse,0.2\nTrue,0.6\nFalse,0.4\n", "", "bad_value@2"},
	{"nor without a header", "yes,high\nno,0.2\nyes,0.6\nno,0.4\n", "", "bad_value@1"},
	{"hexadecimal", clean + "1,0x1p-2\n", "", "bad_value@6"},
	{"too large for a float", clean + "1,1e999\n", "", "bad_value@6"},
	{"lines inside quotes count", "note,label,score\n\"a\r\nb\nc\",1,0.9\nd,0,bad\ne,0,0.1\n", "", "bad_value@5"},
	{"a negative weight", "label,score,w\n1,0.9,1\n0,0.2,-1\n", "weight=w", "bad_value@3"},
	{"a class with no weight", "label,score,w\n1,0.9,1\n0,0.2,0\n", "weight=w", "one_class"},
	{"a row of means", clean + "0.5,0.525\n", "", "choose_positive@6"},
	{"an unused weight is no model", "y,a,sample_weight\n1,0.9,2.5\n0,0.2,1.5\n", "", "[0.9]/[0.2]"},
	{"a total", clean + "Total,2.1\n", "positive=1", cleanRead + " skipped[6]"},
	{"psql", " label | score\n-------+------\n t | 0.9\n f | 0.2\n t | 0.6\n f | 0.4\n(4 rows)\n", "", cleanRead + " skipped[7]"},
	{
		"Python's NaN",
		`{"label":1,"score":0.9}` + "\n" + `{"label":0,"score":NaN}` + "\n" + `{"label":0,"score":0.2}`,
		"",
		"[0.9]/[0.2] skipped[2]",
	},
	{"Python's -Infinity", `{"label":1,"score":0.9}` + "\n" + `{"label":0,"score":-Infinity}`, "", "bad_value@2"},
	{"thousands", "label,score\n1,\"1,234.5\"\n0,\"2,000\"\n0,17\n", "", "[1234.5]/[2000 17]"},
	{"German thousands", "label;score\n1;1.234,5\n0;2.000\n0;17\n", "", "[1234.5]/[2000 17]"},
	{"three decimals", "label;score\n1;1,234\n0;2,500\n", "", "[1.234]/[2.5]"},
	{"thousands or decimals", "label,score\n1,\"1,234\"\n0,987\n", "", "bad_value@2"},
	{"or with a point", "label;score\n1;1.234\n0;987\n", "", "bad_value@2"},
	{"unless told", "label,score\n1,\"1,234\"\n0,987\n", "decimal=point", "[1234]/[987]"},
	{"percent signs on some", "label,score\n1,85%\n0,20\n", "", "bad_value@3"},
	{"unquoted decimal commas", "label,score\n1,0,9\n0,0,2\n1,0,6\n", "", "bad_value@2"},
	{"even in two rows", "label,score\n1,0,9\n0,0,2\n", "", "bad_value@2"},
	{"a separator in a name", "name,n,label,score\nAl,3,1,0.9\nSmith, Jo,1,0,0.5\nBo,2,0,0.2\nCy,4,0,0.1\n", "", "bad_value@3"},
	{"a gap between spaces", "label score age\n1 0.9 31\n0 52\n0 0.2 40\n", "", "bad_value@3"},
	{"a stray quotation mark", "note,label,score\n\"big,1,0.9\nb,0,0.2\n\"c\" d,1,0.6\ne,0,0.4\n", "", "unreadable@2"},
	{"a quotation never closed", clean + "1,\"0.5\n", "", "unreadable@6"},
	{"cut off in a row", "id,label,score\na,1,0.9\nb,0,0.2\nc,1", "", "unreadable@4"},
	{"a header in another order", "label,a,b\n1,0.9,0.1\n0,0.2,0.3\nlabel,b,a\n1,0.5,0.6\n", "skip_invalid=true", "unreadable@4"},
	{"a cut-off array", `[{"label":1,"score":0.9},{"label":0,"score":0.2}`, "", "unreadable"},
	{"lists of unequal length", `{"label":[1,0,1],"score":[0.9,0.2]}`, "", "unreadable"},
	{"but for two lists", `{"positive":[0.9],"negative":[0.2,0.4]}`, "", "[0.9]/[0.2 0.4]"},
	{
		"a long array",
		`{"y":1,"p":[` + strings.Repeat("0,", 19) + `0.9]}` + "\n" + `{"y":0,"p":[` + strings.Repeat("0,", 19) + `0.2]}`,
		"score=p.19",
		"[0.9]/[0.2]",
	},
	{"a slip into a kept column", "label,score,note,site\n1,0.9,a,x\n0,0.2,b, c,y\n0,0.4,d,x\n", "keep=site", "bad_value@3"},
	{"a bad value outside the filter", "set,label,score\na,1,0.9\na,0,0.2\nb,0,oops\n", "where=set=a", "[0.9]/[0.2]"},
	{"a gap in one of two lists", "positive,negative\n0.9,NA\n,0.2\n", "", "[0.9]/[0.2] skipped[2]"},
	{"scores padded with zeros", "label,score\n1,090\n0,020\n", "", "[90]/[20]"},
	{"a level that has no place", "label,risk\n1,high\n0,low\n0,lwo\n", "score=risk&level=low&level=high", "bad_value@4"},
	{"None as a level", "label,pain\n1,Severe\n0,None\n0,NA\n", "level=none&level=severe", "[2]/[1] skipped[4]"},
	{
		"every gap of a row",
		"label,a_score,b_score\n1,0.9,0.8\n0,0.2,0.1\n0,,\n,,0.5\n",
		"",
		"[0.9]/[0.2] [0.8]/[0.1] skipped[4 5] skipped[4] skipped[5]",
	},
	{"dates are no labels", "day,marker\n2026-03-01,0.9\n2026-03-02,0.2\n", "", "choose_label"},
	{"unless asked", "day,marker\n2026-03-01,0.9\n2026-03-02,0.2\n", "label=day&positive=2026-03-01", "[0.9]/[0.2]"},
	{"too many kept columns", "label,score" + strings.Repeat(",x", table.MaxColumns) + "\n1,0.9\n0,0.2\n", "keep=*", "too_large"},
	{"a key twice", `{"label":1,"score":0.9,"score":0.1}`, "", "unreadable@1"},
	{"a bad checksum", gzipped(clean)[:len(gzipped(clean))-8] + "12345678", "", "unreadable"},
	{"old Excel", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "", "unreadable"},
	{"a web page", "<!DOCTYPE html><table>", "", "unreadable"},
	{"prose", "Dear all\nhere are the scores\nBest wishes\n", "", "unreadable"},
	{"too many columns", strings.Repeat("a,", source.MaxColumns+1) + "\n", "", "too_large@1"},
	{"too long a row", clean + "1," + strings.Repeat("9", source.MaxRowBytes+9) + "\n", "", "too_large@6"},
}

func TestReadings(t *testing.T) {
	t.Parallel()
	for _, c := range readings {
		if d, err := read(c.text, c.options); outcome(d, err) != c.want {
			t.Errorf("%s: got %s (%v), want %s", c.name, outcome(d, err), err, c.want)
		}
	}
}

func TestAGuessHoldsToTheLastLine(t *testing.T) {
	t.Parallel()
	const rows = 60_000 // far past the sample, and several blocks
	last := fmt.Sprint("@", rows+2)
	for _, c := range []struct{ name, header, row, end, want string }{
		{"the first positive", "sick,score", "0,0.25\n0,0.5", "1,0.75", "1 positive"},
		{"a third label", "label,score", "0,0.25\n1,0.5", "2,0.75", "choose_positive" + last},
		{"a bad value", "label,score", "0,0.25\r\n1,0.5", "1,oops", "bad_value" + last},
		{"a second two-valued column", "male,sick,score", "0,0,0.25\n1,0,0.5", "1,1,0.75", "choose_label" + last},
		{"verdicts that turn out scores", "label,a_prob,b_prob", "0,0.25,0\n1,0.5,1", "1,0.5,0.5", "choose_score" + last},
		{"a decimal comma after 1.234", "label;score", "0;1.234\n1;2.500", "1;3,5", "bad_value@2"},
		{"a percentage after numbers", "label,score", "0,25\n1,50", "1,75%", "bad_value" + last},
		{"a late Windows-1252 label", "label,score", "0,0.25\n1,0.5", "n\xe9ant,0.1", "choose_positive" + last},
	} {
		d, err := read(c.header+"\n"+strings.Repeat(c.row+"\n", rows/2)+c.end+"\n", "")
		var got string
		if err != nil {
			got = outcome(nil, err)
		} else {
			got = fmt.Sprint(d.Size[dataset.Positive], " positive")
		}
		if got != c.want {
			t.Errorf("%s: got %s (%v), want %s", c.name, got, err, c.want)
		}
	}
}

func TestTheSizeHintChangesNothing(t *testing.T) {
	t.Parallel()
	text := "label,score\n" + strings.Repeat("0,0.125\n0,0.5\n1,0.25\n", 120_000) + strings.Repeat("1,0.75\n", 50_000)
	want, err := read(text, "")
	check(t, err)
	for _, size := range []int{1, len(text), 3 * len(text)} {
		got, err := readWith(strings.NewReader(text), Options{Options: source.Options{Size: int64(size)}})
		if err != nil || !reflect.DeepEqual(got.Samples, want.Samples) {
			t.Errorf("with size %d: %v", size, err)
		}
	}
}

func TestNotes(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"y,prediction_label,prediction_score\n" + strings.Repeat("1,1,0.9\n0,1,0.6\n1,0,0.6\n0,0,0.9\n", 3), "", "confidence_scores"},
		{"y,prediction_label,prediction_score\n" + strings.Repeat("1,1,0.9\n0,1,0.8\n1,0,0.7\n0,0,0.6\n", 3), "", "own_threshold"},
		{"label,score,n\n1,0.9,40\n0,0.2,7\n", "", "unused_weight"},
		{"label,a_score,b_score\n1,0.9,\n0,0.2,\n", "", "unused_score"},
		{clean + "2,0.5\n", "positive=1", "one_against_rest"},
		{sameAsClean["pandas, no names"], "", "numeric_header"},
	} {
		d, err := read(c[0], c[1])
		check(t, err)
		if got := codesOf(d.Notes); got != c[2] {
			t.Errorf("%.60q: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestNamesAreDecoded(t *testing.T) {
	t.Parallel()
	rows := strings.Repeat("1,0.9\n0,0.2\n", 500)
	for name, e := range map[string]encoding.Encoding{
		"Köln": charmap.Windows1252, "Classificação": charmap.Windows1252, "été": charmap.Windows1252, "оценка": charmap.Windows1251,
		"模型A": simplifiedchinese.GBK, "分数": simplifiedchinese.GBK, "預測機率": simplifiedchinese.GBK, "真實分數": traditionalchinese.Big5,
		"確率":  japanese.ShiftJIS,
		"Süd": encoding.Nop, "µ": encoding.Nop, "≥": encoding.Nop, "😀": encoding.Nop, "分": encoding.Nop, "a~{b": encoding.Nop, "Ｎ": encoding.Nop,
	} {
		d, err := read(encoded(e, "label,"+name+"\n"+rows), "")
		if err != nil || d.Samples[0].Name != name {
			t.Errorf("%s: got %v, %v", name, d, err)
		}
	}
	// The detector has no sure answer for these, so they are asked about where they matter.
	for _, word := range []string{"Größe", "Straße"} {
		if _, err := read(encoded(charmap.Windows1252, "label,"+word+"\n"+rows), ""); !strings.Contains(fmt.Sprint(err), "which encoding") {
			t.Errorf("%s as a name: %v", word, err)
		}
		if got := outcome(read(encoded(charmap.Windows1252, "label,score,note\n1,0.9,"+word+"\n0,0.2,\n"), "")); got != "[0.9]/[0.2]" {
			t.Errorf("%s in a column that is not used: %s", word, got)
		}
	}
	late := "label,score,site\n" + strings.Repeat("1,0.9,a\n0,0.2,b\n", 200_000) + "0,0.1,S\xfcd\n"
	for options, want := range map[string]string{"": "[]", "group=site": "encoding", "group=site&encoding=latin1": "[a b Süd]",
		"encoding=klingon": "encoding"} {
		d, err := read(late, options)
		if p := problem.From(err); p != nil && p.Parameter != want || p == nil && fmt.Sprint(groupsOf(t, d).names) != want {
			t.Errorf("a late accent, with %q: %v", options, err)
		}
	}
	if got := usertext.Clean(" a\x1b[2J\r\nb\u202e "); got != "a [2J b" {
		t.Errorf("control characters left %q", got)
	}
}

func TestGroupsAndWeightsStayWithTheirRows(t *testing.T) {
	t.Parallel()
	d, err := read("site,label,score,w\nNA,0,0.1,2\nEU,1,0.9,3\n,1,0.8,4\nEU,0,,9\nNA,1,0.7,5\n", "group=site&weight=w")
	check(t, err)
	groups := groupsOf(t, d)
	weights := dataset.ByGroup(&d.Samples[0], d.Samples[0].Weights, groups.of, 3)
	if got := fmt.Sprint(groups.names, weights); got != "[NA EU (blank)] [[[2] [5]] [[] [3]] [[] [4]]]" {
		t.Error(got)
	}
}

func groupsOf(t *testing.T, d *dataset.Dataset) (groups struct {
	names []string
	of    []uint16
}) {
	for slicing, err := range d.Slicings(nil) {
		check(t, err)
		bins, err := d.Bin(t.Context(), slicing, d.Scored())
		check(t, err)
		for _, bin := range bins.All {
			groups.names = append(groups.names, bin.Name)
		}
		groups.of = d.Samples[0].BinsOf(bins)
	}
	return groups
}

func TestTwoLists(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"0.9\n0.6\n": "[0.9 0.6]", "score\r\n0,9\r\n0,6": "[0.9 0.6]", "0.9, 0.6": "[0.9 0.6]", "0.9,0.6": "[0.9 0.6]", "0,9 0,6": "[0.9 0.6]",
		"0,9; 0,6": "[0.9 0.6]", "90% 60%": "[0.9 0.6]", "array([0.9,\n       0.6])": "[0.9 0.6]", "[1] 0.9 0.6\n[3] 0.5": "[0.9 0.6 0.5]",
		"[np.float64(0.9), np.float64(0.6)]": "[0.9 0.6]", "0.9 0.6\n0.5": "[0.9 0.6 0.5]", "7,8,9": "[7 8 9]", "3\n4\n5": "[3 4 5]",
		"0.9":                    "[0.9]",
		"id,score\n7,0.9\n3,0.6": "[0.9 0.6]", "a\t0.9\nb\t0.6": "[0.9 0.6]", "90 85\n70 60": "choose_score", "NA\n0.9": "[0.9]/[0.1] skipped[1]",
		"80,90": "bad_value@1", "1,234.5 2,000.5": "bad_value@1", "0,9": "[0.9]",
		"0,9,0,6": "bad_value@1", "0.9\nhigh\n0.6": "bad_value@2", "high\n0.9\n0.6": "[0.9 0.6]", "0.9 high": "bad_value@1",
		"<0.1\n0.9\n0.6": "bad_value@1", "\n": "empty",
	} {
		positives, err := ReadSide(t.Context(), strings.NewReader(text), dataset.Positive, Options{})
		var d *dataset.Dataset
		if err == nil {
			negatives, _ := ReadSide(t.Context(), strings.NewReader("0.1"), dataset.Negative, Options{})
			d, err = derived(Join([2]*Upload{negatives, positives}))
		}
		if got := strings.TrimSuffix(outcome(d, err), "/[0.1]"); got != want {
			t.Errorf("%q: got %s (%v), want %s", text, got, err, want)
		}
	}
}

type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestReadingStops(t *testing.T) {
	t.Parallel()
	long := clean + strings.Repeat("1,0.5\n", 600_000)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	busy := &problem.Error{Code: problem.Busy}
	for name, c := range map[string]struct {
		ctx  context.Context
		r    io.Reader
		o    Options
		want string
	}{
		"at the limit": {t.Context(), io.MultiReader(strings.NewReader(clean), endless("\n")), limitedTo(3 << 20), "too_large"},
		"before parsing a bomb": {t.Context(), strings.NewReader(gzipped(clean + "1,bad\n" + strings.Repeat("\n", 9<<20))),
			limitedTo(8 << 20), "too_large"},
		"after decompression": {t.Context(), strings.NewReader(gzipped(long)), limitedTo(1 << 20), "too_large"},
		"when the stream breaks": {
			t.Context(), io.MultiReader(strings.NewReader(long), iotest.ErrReader(io.ErrUnexpectedEOF)), Options{}, "unreadable",
		},
		"when cancelled": {cancelled, strings.NewReader(long), Options{}, context.Canceled.Error()},
		"without room": {t.Context(), strings.NewReader(long),
			Options{Options: source.Options{Reserve: func(int64) error { return busy }}}, "busy"},
		"on a read error": {t.Context(), iotest.ErrReader(errors.New("disk")), Options{}, "unreadable"},
	} {
		if _, err := Read(c.ctx, c.r, c.o); err == nil || outcome(nil, err) != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestPreviewShowsThePicksOrTheQuestion(t *testing.T) {
	t.Parallel()
	v, err := Inspect(t.Context(), strings.NewReader("id;outcome;score\n7;Good;0,2\n9;Poor;0,8\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(v.Picks[0].Value, v.Picks[1].Choices, v.Columns[2].Role, v.Columns[2].Type, v.Columns[2].Cells, v.Question.Code)
	if want := "outcome[Good Poor]scorenumber [0,2 0,8]choose_positive"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRowsBetweenStrayQuotationMarksAreReported(t *testing.T) {
	t.Parallel()
	rows := func(n int) string { return strings.Repeat("1,0.75,a\n0,0.25,b\n", n) }
	for _, c := range []struct{ name, text, says string }{
		{"in the top", rows(2) + "1,0.5,\"12 inch\n" + rows(500) + "0,0.5,disk\"\n" + rows(2), "line 6 holds lines that look like rows. " +
			"In all, 1,002 lines"},
		{"far down", rows(2000) + "1,0.5,\"x\r\n0,0.5,y\"\r\n" + rows(2), "line 4002 holds lines that look like rows. In all, 2 lines"},
		{"prose", rows(2000) + "1,0.5,\"well, yes, I\nsaid 1, 2, 3\nand, then, left\"\n", ""},
	} {
		d, err := read("label,score,note\n"+c.text, "")
		check(t, err)
		said := ""
		for _, note := range d.Notes {
			said += note.Message.String()
		}
		if !strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%s: %q", c.name, said)
		}
	}
}
