package i18n_test

import (
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

var loadSource = sync.OnceValues(func() ([]*packages.Package, error) {
	mode := packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo
	return packages.Load(&packages.Config{Mode: mode, Dir: "../.."}, "./...")
})

func source(t *testing.T) []*packages.Package {
	loaded, err := loadSource()
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal(err)
	}
	return loaded
}

func phraseIn(e types.TypeAndValue) (string, bool) {
	if e.Value == nil || !strings.HasSuffix(e.Type.String(), "/i18n.Phrase") {
		return "", false
	}
	return constant.StringVal(e.Value), true
}

// english lists all that there is to translate.
func english(t *testing.T) map[string]bool {
	all := map[string]bool{}
	add := func(phrases ...string) {
		for _, phrase := range phrases {
			all[phrase] = true
		}
	}
	for _, p := range source(t) {
		for _, expression := range p.TypesInfo.Types {
			if phrase, ok := phraseIn(expression); ok {
				add(phrase)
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

var (
	action   = regexp.MustCompile(`{{.*?}}`)
	argument = regexp.MustCompile(`\.(\w+)`)
	tag      = regexp.MustCompile(`</?[a-z]+[^<>{]*>?`)
)

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func argumentsOf(text string) (names []string) {
	for _, found := range argument.FindAllStringSubmatch(strings.Join(action.FindAllString(text, -1), ""), -1) {
		names = append(names, found[1])
	}
	return distinct(names)
}

// fixedParts is what a translation must keep: the markup, and the arguments but for those that only choose a plural.
func fixedParts(text string) []string {
	return distinct(append(tag.FindAllString(text, -1), argumentsOf(strings.ReplaceAll(text, "{{if one .n}}", ""))...))
}

// What it prints for a missing entry can be pasted into the file.
func TestEveryLanguageHasEveryPhraseAndNoOther(t *testing.T) {
	t.Parallel()
	wanted := english(t)
	if len(wanted) < 1000 {
		t.Fatalf("found only %d", len(wanted))
	}
	for _, l := range i18n.Languages()[1:] {
		var entries map[string]string
		file, err := os.ReadFile("languages/" + l.Code() + ".json")
		if err != nil || json.Unmarshal(file, &entries) != nil {
			t.Fatalf("%s cannot be read: %v", l.Code(), err)
		}
		for phrase, text := range entries {
			if !wanted[phrase] {
				t.Errorf("%s has no use for %q", l.Code(), phrase)
			} else if text == "" || !slices.Equal(fixedParts(text), fixedParts(phrase)) {
				t.Errorf("%s for %q has %q, want %q", l.Code(), phrase, fixedParts(text), fixedParts(phrase))
			}
		}
		for _, phrase := range slices.Sorted(maps.Keys(wanted)) {
			if _, found := entries[phrase]; !found {
				t.Errorf("%s lacks %q: %[2]q,", l.Code(), phrase)
			}
		}
	}
}

func TestEveryPhraseIsATemplateInEveryLanguage(t *testing.T) {
	t.Parallel()
	for phrase := range english(t) {
		for _, l := range i18n.Languages() {
			if _, err := i18n.Parse(l, i18n.Phrase(phrase)); err != nil {
				t.Errorf("%s for %q: %v", l.Code(), phrase, err)
			}
		}
	}
}

// Many phrases are for rare faults, so their uses are checked in the source.
func TestEveryUseGivesTheArgumentsThatItsPhraseNames(t *testing.T) {
	t.Parallel()
	variables := phraseVariables(source(t))
	checked := 0
	for _, p := range source(t) {
		for expression := range p.TypesInfo.Types {
			call, isCall := expression.(*ast.CallExpr)
			if !isCall || call.Ellipsis.IsValid() {
				continue
			}
			filled, pairs := filledBy(call)
			phrase, isKnown := phraseIn(p.TypesInfo.Types[filled])
			if !isKnown {
				phrase, isKnown = variables[p.TypesInfo.ObjectOf(lastName(filled))]
			}
			if !isKnown {
				continue
			}
			var given []string
			for pair := range slices.Chunk(pairs, 2) {
				given = append(given, constant.StringVal(p.TypesInfo.Types[pair[0]].Value))
			}
			if want := argumentsOf(phrase); !slices.Equal(distinct(given), want) || len(pairs)%2 != 0 {
				t.Errorf("%s: %.60q is given %q, but names %q", p.Fset.Position(call.Pos()), phrase, given, want)
			}
			checked++
		}
	}
	if checked < 1000 {
		t.Errorf("checked only %d uses", checked)
	}
}

// filledBy returns the phrase that a call fills, if it does, and its arguments.
func filledBy(call *ast.CallExpr) (phrase ast.Expr, pairs []ast.Expr) {
	function, isQualified := call.Fun.(*ast.SelectorExpr)
	switch {
	case !isQualified:
	case function.Sel.Name == "T" && len(call.Args) > 1:
		return call.Args[1], call.Args[2:]
	case function.Sel.Name == "Rich":
		return call.Args[0], call.Args[1:]
	case function.Sel.Name == "With":
		return function.X, call.Args
	}
	return nil, nil
}

// phraseVariables finds each package's variables that are made from one phrase, as a problem is.
func phraseVariables(loaded []*packages.Package) map[types.Object]string {
	variables := map[types.Object]string{}
	for _, p := range loaded {
		for _, initialiser := range p.TypesInfo.InitOrder {
			last := initialiser.Rhs
			if call, isCall := last.(*ast.CallExpr); isCall && len(call.Args) > 1 {
				last = call.Args[len(call.Args)-1]
			}
			if phrase, ok := phraseIn(p.TypesInfo.Types[last]); ok {
				variables[initialiser.Lhs[0]] = phrase
			}
		}
	}
	return variables
}

func lastName(e ast.Expr) *ast.Ident {
	if qualified, ok := e.(*ast.SelectorExpr); ok {
		return qualified.Sel
	}
	name, _ := e.(*ast.Ident)
	return name
}
