package say_test

import (
	"encoding/json"
	"go/constant"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/say"
	"github.com/roclab/roclab/metrics"
	_ "github.com/roclab/roclab/web" // defines every message that a page can show
)

// english gives all that there is to translate, by its key.
func english(t *testing.T) map[string]string {
	all := maps.Collect(message.Catalogue())
	add := func(phrases ...string) {
		for _, phrase := range phrases {
			all[phrase] = phrase
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo, Dir: "../.."}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal(err)
	}
	for _, p := range loaded {
		for _, known := range p.TypesInfo.Types {
			if known.Value != nil && strings.HasSuffix(known.Type.String(), "/say.Phrase") {
				add(constant.StringVal(known.Value))
			}
		}
	}
	for _, d := range metrics.Definitions() {
		add(d.Name, d.Meaning, d.WhyUndefined, strings.Join(d.Aliases, ", "))
	}
	for _, d := range metrics.CurveDefinitions() {
		add(d.Name, d.Meaning, strings.Join(d.Aliases, ", "))
	}
	delete(all, "")
	return all
}

// fixed is what a translation must keep: places for values, markup, and a message's arguments.
var fixed = regexp.MustCompile(`\{\d\}|</?[a-z]+[^<>{]*>?|\{\{[^}]*\}\}`)

func fixedParts(text string) (parts []string) {
	for _, part := range fixed.FindAllString(text, -1) {
		if !strings.HasPrefix(part, "{{") {
			parts = append(parts, part)
		} else {
			parts = append(parts, regexp.MustCompile(`\.\w+`).FindAllString(part, -1)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(parts)))
}

// What it prints for a missing entry can be pasted into the file.
func TestEveryLanguageHasEveryMessageAndNoOther(t *testing.T) {
	wanted := english(t)
	if len(wanted) < 1000 {
		t.Fatalf("found only %d", len(wanted))
	}
	for _, l := range say.Languages()[1:] {
		var entries []struct {
			ID          string `json:"id"`
			Translation any    `json:"translation"`
		}
		file, err := os.ReadFile("languages/" + l.Code() + ".json")
		if err != nil || json.Unmarshal(file, &entries) != nil {
			t.Fatalf("%s cannot be read: %v", l.Code(), err)
		}
		missing := maps.Clone(wanted)
		for _, e := range entries {
			source, isWanted := missing[e.ID]
			text, isText := e.Translation.(string)
			if plural, _ := e.Translation.(map[string]any); !isText {
				text, _ = plural["other"].(string)
			}
			if delete(missing, e.ID); !isWanted {
				t.Errorf("%s has no use for %q, or has it twice", l.Code(), e.ID)
			} else if text == "" || !slices.Equal(fixedParts(text), fixedParts(source)) {
				t.Errorf("%s for %q has %q, want %q", l.Code(), e.ID, fixedParts(text), fixedParts(source))
			} else if err := message.Check(text); source != e.ID && err != nil {
				t.Errorf("%s for %q: %v", l.Code(), e.ID, err)
			}
		}
		for _, id := range slices.Sorted(maps.Keys(missing)) {
			entry, _ := json.Marshal(map[string]string{"id": id, "translation": missing[id]})
			t.Errorf("%s lacks %s,", l.Code(), entry)
		}
	}
}

func TestAValueIsNeverReadAsAPlace(t *testing.T) {
	if got := say.Fill(say.English, "{2}, {1} {3} {x}", nil, []any{"{2}", "{1}"}); got != "{1}, {2} {3} {x}" {
		t.Error(got)
	}
}

func TestTheBrowsersFirstKnownLanguageWins(t *testing.T) {
	for header, want := range map[string]string{"zh-CN,zh;q=0.9,en;q=0.8": "zh", "en-US,zh;q=0.5": "en", "de,zh-TW;q=0.7,en;q=0.3": "zh", "zh;q=0.1,en": "en", "fr": "en", ";;": "en"} {
		if l, _ := say.Match(header); l.Code() != want {
			t.Errorf("%s gives %s", header, l.Code())
		}
	}
}
