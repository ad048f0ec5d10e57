package intake

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roclab/roclab/internal/problem"
)

func fixture(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

// The files are synthetic, written by PyArrow and openpyxl from the values below.
func TestTypedFilesKeepTheirTypes(t *testing.T) {
	const moments, days, clocks = "date 2026-03-01 07:30:15.25|1969-12-31 23:59:59", "date 2026-03-01|1969-12-31", "text 07:30:00|23:59:59"
	first := []string{"label number 1|0", "score number 0.9|0.2"}
	sheet := slices.Concat(first, []string{"at " + moments, "day " + days, "clock " + clocks, "price number 1.5|45292", "site text North|North", "flag boolean true|false"})
	for file, want := range map[string][]string{
		"types.parquet": slices.Concat(first, []string{
			"ms " + moments, "ns " + moments, "day " + days, "clock text 07:30:15.25|23:59:59", "price number 1.5|-0.07", "fine number 0.12345678901234568|",
			"uuid text 123e4567-e89b-12d3-a456-426614174000|", "long text 1234567890123456789|7", "huge text 18446744073709551615|1", "half number 0.5|",
			"flag boolean true|", "bytes text 0xff00|ok", "nested.a number 1.5|", "kind text NA|x",
		}),
		"int96.parquet":   slices.Concat(first, []string{"ns " + moments}),
		"dates-1900.xlsx": sheet, "dates-1904.xlsx": sheet,
	} {
		u, err := Read(t.Context(), strings.NewReader(fixture(t, "testdata/"+file)), optionsOf("keep=*&where=score>0"))
		check(t, err)
		stored, err := u.ToStore(t.Context())
		check(t, err)
		var got []string
		columns, _ := stored.Table.Held()
		for _, c := range columns {
			got = append(got, fmt.Sprintf("%s %s %s|%s", c.Name, c.Type, c.At(0), c.At(1)))
		}
		if diff := cmp.Diff(want, got); diff != "" || stored.Table.Rows != 2 {
			t.Errorf("%s has %d rows: %s", file, stored.Table.Rows, diff)
		}
	}
}

func TestListColumnsAreNamedAndNoOtherIsTakenInTheirPlace(t *testing.T) {
	for _, file := range []string{"list.parquet", "spark.parquet"} {
		content := fixture(t, "../../e2e/testdata/cases/"+file)
		if _, err := read(content, ""); !problem.Is(err, problem.ChooseScore) || !strings.Contains(err.Error(), `"probability"`) {
			t.Errorf("%s: %v", file, err)
		}
	}
	if d, err := read(fixture(t, "../../e2e/testdata/cases/list.parquet"), "score=amount"); err != nil || codesOf(d.Notes) != "passed_over" {
		t.Errorf("with another score: %v", err)
	}
}

func TestLabelsAreOfferedLikeliestFirst(t *testing.T) {
	file := "a,b,c,d,e,f,g,h,city,day,grade,pred,smoker,died,score\n"
	for i := range 60 {
		file += fmt.Sprintf("%sc%d,2026-03-0%d,%d,%d,%d,%d,0.%d\n", strings.Repeat(fmt.Sprint(i%40, ","), 8), i%30, 1+i%2, i%4, i%2, i/2%2, i/3%2, i)
	}
	_, err := read(file, "")
	if p := problem.From(err); p == nil || !slices.Equal(p.Choices, []string{"smoker", "died", "grade", "pred"}) {
		t.Errorf("got %+v", p)
	}
}

func TestFreeTextIsKeptOnlyIfAsked(t *testing.T) {
	file := "id,label,score,country,day,amount,comment,email,name\n"
	for i := range 40 {
		file += fmt.Sprintf("T%d,%d,0.%d,%s,2026-03-01,%d.5,called about order %d,u%d@example.org,Ann Lee%d\n", i, i%2, i, []string{"DE", "New Zealand"}[i%2], i, i, i, i)
	}
	for options, want := range map[string]string{
		"": "label score", "keep=comment&group=country": "label score country comment", "_keep_usual=true": "id label score country day amount",
	} {
		u, err := Read(t.Context(), strings.NewReader(file), optionsOf(options))
		check(t, err)
		stored, err := u.ToStore(t.Context())
		if check(t, err); strings.Join(stored.Table.Names(), " ") != want {
			t.Errorf("%q keeps %v", options, stored.Table.Names())
		}
	}
}

func TestStackedModels(t *testing.T) {
	const top, b = "id,model,label,score\np,a,1,0.9\nq,a,0,0.2\nr,a,0,0.4\n", "r,B,0,0.7\np,b,1,0.6\nq,b,0,0.1\n"
	for _, c := range [][3]string{
		{top + b, "model_column=model", "[0.9]/[0.2 0.4] [0.6]/[0.1 0.7] "},
		{top + b, "", "[0.9 0.6]/[0.2 0.4 0.7 0.1] stacked_models"},
		{top + b, "where=model=b", "[0.6]/[0.7 0.1] "},
		{top + strings.Replace(b, "r,", "s,", 1), "model_column=model", "[0.9]/[0.2 0.4] [0.6]/[0.7 0.1] unpaired_models"},
		{top + strings.Replace(b, "r,", "q,", 1), "model_column=model", "[0.9]/[0.2 0.4] [0.6]/[0.7 0.1] unpaired_models"},
		{top + strings.Replace(b, "B,0", "B,1", 1), "model_column=model", "[0.9]/[0.2 0.4] [0.7 0.6]/[0.1] unpaired_models"},
		{top + strings.Replace(b, "0.7", "", 1), "model_column=model", "[0.9]/[0.2 0.4] [0.6]/[0.1] skipped[5] "},
	} {
		d, err := read(c[0], c[1])
		if check(t, err); outcome(d, nil)+" "+codesOf(d.Notes) != c[2] {
			t.Errorf("%q with %q: got %s %s", c[0], c[1], outcome(d, nil), codesOf(d.Notes))
		}
	}
}
