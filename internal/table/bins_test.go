package table

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/problem"
)

func binAll(t *testing.T, table *Table, slice string) (*Bins, error) {
	t.Helper()
	s, err := table.ParseSlicing(slice)
	if err != nil {
		return nil, err
	}
	return table.Bin(t.Context(), s, FirstRows(table.Rows), "")
}

func counting(n int, format string) string {
	cells := make([]string, n)
	for i := range cells {
		cells[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(cells, "|")
}

func TestBinsAreNamedAndOrdered(t *testing.T) {
	t.Parallel()
	const dates = "a:2027-01-01|2026-03-14 23:59||2026-12-31|2026-03-15|2025-12-29"
	for _, c := range [][3]string{
		{"a:b||A|NA|a |B", "a", "b, A, NA, (blank)"},
		{dates, "a", "2025-12-29, 2026-03-14, 2026-03-15, 2026-12-31, 2027-01-01, (blank)"},
		{dates, "a:week", "2026-W01, 2026-W11, 2026-W53, (blank)"},
		{dates, "a:Month", "2025-12, 2026-03, 2026-12, 2027-01, (blank)"},
		{dates, "a:quarter", "2025-Q4, 2026-Q1, 2026-Q4, 2027-Q1, (blank)"},
		{dates, "a:year", "2025, 2026, 2027, (blank)"},
		{"a:" + counting(24, "2026-03-%02d"), "a", strings.ReplaceAll(counting(24, "2026-03-%02d"), "|", ", ")},
		{"a:" + counting(25, "2026-03-%02d"), "a", "2026-W09, 2026-W10, 2026-W11, 2026-W12, 2026-W13"},
		{"a:10|2|2.0|-1", "a", "-1, 2, 10"},
		{"a:100|99.9|1000|5", "a:1000|100|500", "< 100, 100 to < 500, ≥ 1000"},
		{"a:" + counting(1000, "%d"), "a", "< 200, 200 to < 400, 400 to < 600, 600 to < 800, ≥ 800"},
		{"a:" + strings.Repeat("0|", 900) + counting(100, "%d"), "a", "< 1, ≥ 1"},
		{"a:" + counting(102, "v%d") + "|v102|", "a", strings.ReplaceAll(counting(99, "v%d"), "|", ", ") + ", v102, (other), (blank)"},
	} {
		bins, err := binAll(t, of(Blank, c[0]), c[1])
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, bin := range bins.All {
			names = append(names, bin.Name)
		}
		if got := strings.Join(names, ", "); got != c[2] {
			t.Errorf("%.60s by %s gives %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestASlicingThatCannotBeMadeSaysWhy(t *testing.T) {
	t.Parallel()
	table := of(Blank, "n:1|2", "t:a|b", "d:01/02/2026|02/03/2026")
	for slice, want := range map[string]string{
		"n:month": "holds no dates", "t:1|2": "holds no numbers", "n:1|x": "Give a period", "x:month": `no column "x"`, "d": "day or the month first", "n:" + counting(101, "%d"): "up to 100",
	} {
		if _, err := binAll(t, table, slice); problem.From(err) == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v", slice, err)
		}
	}
	if _, err := binAll(t, of(Blank, "a:"+counting(1001, "%04d-01-01")), "a:day"); err == nil ||
		!strings.Contains(err.Error(), "limit of 1,000") {
		t.Error(err)
	}
}

func TestEveryBinsConditionsSelectExactlyItsRows(t *testing.T) {
	t.Parallel()
	texts := []string{
		"a",
		"A ",
		"ａ",
		"NA",
		"",
		"x=y",
		"=",
		"<1",
		`back\`,
		"1",
		"1.0",
		"007",
		"7",
		"true",
		"TRUE",
		"2026-03",
		"2026-03-01",
		"2026-03-01 10:00",
		"(blank)",
		"5%",
		"1,234",
		"1.234",
	}
	kinds := []func(*rand.Rand) string{
		func(r *rand.Rand) string { return texts[r.IntN(len(texts))] },
		func(r *rand.Rand) string { return fmt.Sprint(r.IntN(9) - 2) },
		func(r *rand.Rand) string { return fmt.Sprint(r.NormFloat64() * 1e-7) },
		func(r *rand.Rand) string { return fmt.Sprintf("%.1f", r.ExpFloat64()*float64(r.IntN(2))) },
		func(r *rand.Rand) string { return fmt.Sprint(r.IntN(2) == 0) },
		func(r *rand.Rand) string { return fmt.Sprint("v", r.IntN(150)) },
		func(r *rand.Rand) string {
			return fmt.Sprintf("%d-%02d-%02d %02d:59", 1969+r.IntN(2), 1+r.IntN(12), 1+r.IntN(28), 23*r.IntN(2))
		},
	}
	checked := 0
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		cells, kind := make([]string, 1+random.IntN(300)), kinds[seed%uint64(len(kinds))]
		for i := range cells {
			cells[i] = kind(random)
			if random.IntN(60) == 0 {
				cells[i] = kinds[0](random)
			}
		}
		table, slice := of(Type(random.IntN(2)), "a:"+strings.Join(cells, "|")), "a"
		if table.Columns[0].Type == Date {
			slice += ":" + string(Periods[random.IntN(len(Periods))])
		}
		bins, err := binAll(t, table, slice)
		if err != nil {
			t.Fatal(seed, err)
		}
		for i, bin := range bins.All {
			var where []string
			for _, c := range bin.Where {
				where = append(where, c.String())
			}
			if where == nil {
				continue
			}
			selection, err := table.Select(t.Context(), where, "")
			checked++
			if err != nil {
				t.Fatalf("seed %d, %q: %v", seed, where, err)
			}
			for row, cell := range cells {
				if selection.Has(row) != (int(bins.Of[row]) == i) {
					t.Fatalf("seed %d: in a column of %v, %q and its bin differ over %q", seed, table.Columns[0].Type, where, cell)
				}
			}
		}
	}
	if checked < 5000 {
		t.Errorf("only %d bins were checked", checked)
	}
}
