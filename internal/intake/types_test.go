package intake

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func fixture(t testing.TB, path string) string {
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

// The files are synthetic, written by PyArrow and openpyxl from the values below.
func TestTypedFilesKeepTheirTypes(t *testing.T) {
	t.Parallel()
	const moments, days, clocks = "date 2026-03-01 07:30:15.25|1969-12-31 23:59:59", "date 2026-03-01|1969-12-31", "text 07:30:00|23:59:59"
	first := []string{"label number 1|0", "score number 0.9|0.2"}
	sheet := slices.Concat(first,
		[]string{"at " + moments, "day " + days, "clock " + clocks, "price number 1.5|45292", "site text North|North", "flag boolean true|false"})
	for file, want := range map[string][]string{
		"types.parquet": slices.Concat(first, []string{
			"ms " + moments, "ns " + moments, "day " + days, "clock text 07:30:15.25|23:59:59", "price number 1.5|-0.07",
			"fine number 0.12345678901234568|",
			"uuid text 123e4567-e89b-12d3-a456-426614174000|", "long text 1234567890123456789|7", "huge text 18446744073709551615|1",
			"half number 0.5|",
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

func TestAListIsLeftAloneBesideAScoreThatIsAskedFor(t *testing.T) {
	t.Parallel()
	if d, err := read(fixture(t, "../../e2e/testdata/cases/list.parquet"), "score=amount"); err != nil || codesOf(d.Notes) != "passed_over" {
		t.Errorf("%v", err)
	}
}
