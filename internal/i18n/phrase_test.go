package i18n

import (
	"encoding/json"
	"strings"
	"testing"
)

// Parse lets the tests of all phrases check a translation.
var Parse = templateOf

var (
	outer = Stored("test.outer", "{{if one .n}}One row{{else}}{{count .n}} rows{{end}} in {{list .columns}}: {{all .reasons}}")
	inner = Stored("test.inner", "{{quote .cell}} on lines {{all .lines}}")
)

func roundTrip(t *testing.T, m Message) (stored string, back Message) {
	t.Helper()
	text, err := json.Marshal(m)
	if err == nil {
		err = json.Unmarshal(text, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(text), back
}

func TestAStoredMessageHoldsNoWordsAndReadsTheSame(t *testing.T) {
	t.Parallel()
	reasons := []Message{inner.With("cell", "{{.n}}\n", "lines", []int{2, 3_000_000}), Verbatim("x")}
	for n, want := range map[float64]string{1: "One row", 1.5: "1.5 rows", 1200: "1,200 rows", 10_000_001: "10,000,001 rows"} {
		want += ` in "a" and "b": "{{.n}}\n" on lines 2 and 3000000 and x`
		m := outer.With("n", n, "columns", []string{"a", "b"}, "reasons", reasons)
		stored, back := roundTrip(t, m)
		if strings.Contains(stored, "on lines") || m.String() != want || back.String() != want {
			t.Errorf("got %q, stored as %s, then %q; want %q", m, stored, back, want)
		}
	}
}

func TestAMessageWithoutACodeIsStoredInEnglish(t *testing.T) {
	t.Parallel()
	if _, back := roundTrip(t, Phrase("{{count .n}} more").With("n", 1200)); back.String() != "1,200 more" {
		t.Errorf("got %q", back)
	}
	if _, back := roundTrip(t, Message{}); !back.IsZero() {
		t.Errorf("nothing came back as %q", back)
	}
}

func TestAnArgumentIsNeverReadAsATemplate(t *testing.T) {
	t.Parallel()
	if got := T(English, "{{.low}} to {{.high}}", "low", "{{.high}}", "high", "{{"); got != "{{.high}} to {{" {
		t.Error(got)
	}
}

func TestLongListsAndTextsAreCut(t *testing.T) {
	t.Parallel()
	if got, want := List(English, strings.Split("abcdefghij", "")), `"a", "b", "c", "d", "e", "f", "g", "h" and 2 more`; got != want {
		t.Errorf("got %s", got)
	}
	if got := Quote(English, strings.Repeat("é", 99)); got != `"`+strings.Repeat("é", 60)+`…"` {
		t.Errorf("got %s", got)
	}
}

func TestTheBrowsersFirstKnownLanguageWins(t *testing.T) {
	t.Parallel()
	for header, want := range map[string]string{
		"zh-CN,zh;q=0.9,en;q=0.8": "zh",
		"en-US,zh;q=0.5":          "en",
		"de,zh-TW;q=0.7,en;q=0.3": "zh",
		"zh;q=0.1,en":             "en",
		"fr":                      "en",
		";;":                      "en",
	} {
		if l, _ := Match(header); l.Code() != want {
			t.Errorf("%s gives %s", header, l.Code())
		}
	}
}
