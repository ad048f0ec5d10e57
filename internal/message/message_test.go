package message

import (
	"encoding/json"
	"go/ast"
	goparser "go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/say"
)

var (
	outer = DefineCounted("test.outer", "One row in {{list .columns}}: {{all .reasons}}", "{{count .n}} rows in {{list .columns}}: {{all .reasons}}")
	inner = Define("test.inner", "{{quote .cell}} on lines {{all .lines}}")
)

func TestAStoredMessageHoldsNoWordsAndReadsTheSame(t *testing.T) {
	reasons := []Message{inner.With("cell", "{{.n}}\n", "lines", []int{2, 3_000_000}), Verbatim("x")}
	for n, want := range map[float64]string{1: "One row", 1.5: "1.5 rows", 1200: "1,200 rows", 1e-100: "1e-100 rows"} {
		want += ` in "a" and "b": "{{.n}}\n" on lines 2 and 3000000 and x`
		m := outer.With("n", n, "columns", []string{"a", "b"}, "reasons", reasons)
		stored, err := json.Marshal(m)
		if err != nil || strings.Contains(string(stored), "on lines") {
			t.Fatalf("stored as %s, %v", stored, err)
		}
		var back Message
		if err := json.Unmarshal(stored, &back); err != nil || m.String() != want || back.String() != want {
			t.Errorf("got %q, then %q (%v), want %q", m, back, err, want)
		}
	}
}

func TestLongListsAndTextsAreCut(t *testing.T) {
	if got, want := List(say.English, strings.Split("abcdefghij", "")), `"a", "b", "c", "d", "e", "f", "g", "h" and 2 more`; got != want {
		t.Errorf("got %s", got)
	}
	if got := Quote(say.English, strings.Repeat("é", 99)); got != `"`+strings.Repeat("é", 60)+`…"` {
		t.Errorf("got %s", got)
	}
}

var (
	action   = regexp.MustCompile(`{{.*?}}`)
	argument = regexp.MustCompile(`\.(\w+)`)
)

// Many messages are for rare faults, so their uses are checked in the source.
func TestEveryUseGivesTheArgumentsThatItsMessageNames(t *testing.T) {
	named, given := map[string][]string{}, map[*ast.CallExpr]string{}
	positions := token.NewFileSet()
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "node_modules" {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(path, ".go") {
			return nil
		}
		file, err := goparser.ParseFile(positions, path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ValueSpec:
				if call, ok := first(node.Values).(*ast.CallExpr); ok && strings.HasPrefix(lastName(call.Fun), "Define") {
					named[file.Name.Name+"."+node.Names[0].Name] = argumentsNamed(call)
				}
			case *ast.CallExpr:
				if method, ok := node.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "With" {
					given[node] = file.Name.Name + "." + lastName(method.X)
					if qualified, ok := method.X.(*ast.SelectorExpr); ok {
						given[node] = lastName(qualified.X) + "." + qualified.Sel.Name
					}
				}
			}
		}
		return nil
	})
	checked := 0
	for call, variable := range given {
		want, isMessage := named[variable]
		if !isMessage {
			continue
		}
		var got []string
		for i := 0; i < len(call.Args); i += 2 {
			got = append(got, literals(call.Args[i]))
		}
		if checked++; !slices.Equal(slices.Sorted(slices.Values(got)), want) || len(call.Args)%2 != 0 {
			t.Errorf("%s: %s is given %q, but names %q", positions.Position(call.Pos()), variable, got, want)
		}
	}
	if err != nil || checked < 5 {
		t.Errorf("checked %d uses: %v", checked, err)
	}
}

func first(values []ast.Expr) ast.Expr {
	if len(values) == 0 {
		return nil
	}
	return values[0]
}

func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

func literals(node ast.Node) (joined string) {
	for part := range ast.Preorder(node) {
		if literal, ok := part.(*ast.BasicLit); ok {
			text, _ := strconv.Unquote(literal.Value)
			joined += text
		}
	}
	return joined
}

func argumentsNamed(definition *ast.CallExpr) (names []string) {
	for _, found := range argument.FindAllStringSubmatch(strings.Join(action.FindAllString(literals(definition), -1), ""), -1) {
		names = append(names, found[1])
	}
	if lastName(definition.Fun) == "DefineCounted" {
		names = append(names, "n")
	}
	slices.Sort(names)
	return slices.Compact(names)
}
