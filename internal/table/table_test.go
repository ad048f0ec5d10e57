package table

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/problem"
)

// of makes a table of columns written as "name:cell|cell".
func of(floats Type, columns ...string) *Table {
	var specs []Spec
	var cells [][]string
	for i, column := range columns {
		name, rest, _ := strings.Cut(column, ":")
		specs, cells = append(specs, Spec{Info: Info{Name: name, Position: i + 1}, Floats: floats}), append(cells, strings.Split(rest, "|"))
	}
	b := NewBuilder(specs)
	batch := b.NewBatch()
	for row := range cells[0] {
		for i := range cells {
			batch.Vectors[i].AddText([]byte(cells[i][row]))
		}
		batch.EndRow(row + 2)
		if b.Take(batch, 0) != nil {
			panic("too large")
		}
	}
	return b.Finish()
}

func TestAColumnIsTypedByAllItsCells(t *testing.T) {
	t.Parallel()
	nine := strings.Repeat("1|", 9)
	for cells, want := range map[string]string{
		"1|2.5|NA|":                       "number, 2 missing",
		nine + "<0.01":                    "number, 0 missing",
		"1|2|3+":                          "text, 0 missing",
		nine + "007":                      "text, 0 missing",
		nine + "1234567890123456":         "text, 0 missing",
		"DE|NA|":                          "text, 1 missing",
		"TRUE|false|null":                 "boolean, 1 missing",
		"2026-03-01|2026/3/2 9:05|NaN":    "date, 1 missing",
		"03/04/2026|13/04/2026":           "date, 0 missing",
		"03/04/2026|04/03/2026":           "text, 0 missing",
		"13/04/2026|04/13/2026":           "text, 0 missing",
		"2026-02-30|2026-13-01|1.2.3|3/4": "text, 0 missing",
	} {
		if c := of(Blank, "x:"+cells).Columns[0]; fmt.Sprintf("%s, %d missing", c.Type, c.Missing) != want {
			t.Errorf("%s: got %+v, want %s", cells, c, want)
		}
	}
}

func TestDatesShowInISOFormAsWritten(t *testing.T) {
	t.Parallel()
	for cells, want := range map[string]string{
		"2026-03-01T23:30:00+09:00":         "2026-03-01 23:30:00",
		"2026-03-01 00:00:00.000Z":          "2026-03-01",
		"2026-03-01T07:30:15.123456789":     "2026-03-01 07:30:15.123456",
		"1969-12-31 23:59:59 UTC":           "1969-12-31 23:59:59",
		"9999-12-31 23:59:59":               "9999-12-31 23:59:59",
		"2026年3月4日":                         "2026-03-04",
		"03/04/2026|13/04/2026":             "2026-04-03",
		"3/4/26 12:05 AM|4/13/26 1:00 PM":   "2026-03-04 00:05:00",
		"03.04.1999 13:00|24.12.1999 13:00": "1999-04-03 13:00:00",
		"04-Mar-69":                         "1969-03-04",
		"March 4, 2026":                     "2026-03-04",
	} {
		columns, _ := of(Blank, "x:"+cells).Held()
		if got := columns[0].At(0); got.Type != Date || got.String() != want {
			t.Errorf("%s: got %s %s, want %s", cells, got.Type, got, want)
		}
	}
}

func TestManyValuesSurviveEveryWayOfHoldingThem(t *testing.T) {
	t.Parallel()
	var numbers, words []string
	for i := range 3000 {
		numbers, words = append(numbers, fmt.Sprint(i, ".5")), append(words, fmt.Sprint("Id", i%1700))
	}
	numbers[7], numbers[2999] = "", "?"
	for _, floats := range []Type{Blank, Number} {
		columns, lines := of(floats, "n:"+strings.Join(numbers, "|"), "w:"+strings.Join(words, "|")).Held()
		for row := range numbers {
			if n, w := columns[0].At(row), columns[1].At(row); n.String() != numbers[row] || w.String() != words[row] || lines.Of(row) != row+2 {
				t.Fatalf("row %d, held as %s: %v and %v on line %d", row, floats, n, w, lines.Of(row))
			}
		}
	}
}

func TestConditions(t *testing.T) {
	t.Parallel()
	table := of(Blank,
		"site:North|north |Ｎｏｒｔｈ|a=b|", "age:70|65|30|65.0|NA", "age>=65:yes|yes|no|yes|no", "ok:true|FALSE|True||false",
		"at:2026-03-31 23:59:59|2026-04-01|2026-04-01 12:00|2026-04-02|", "open:03/04/2026|04/03/2026|03/04/2026|05/05/2026|",
		"month:2026-01|2026-02|2026-03|2026-04|2026-05", "kids:0|1|2|3+|3+", "id:007|7|1234567890123456789|1234567890123456788|x")
	for where, want := range map[string]string{
		"site=NORTH": "012", "SITE = north": "012", "site==a=b": "3", "site=": "4", "site!=": "0123", "site!=north": "3",
		"site=north|": "0124", "1=north": "012",
		"site=nroth": "bad_parameter", "site!=nroth": "0123 unknown_value", "site=a=b|zz": "3 unknown_value", "site=y|z": "empty",
		"site>m": "bad_parameter",
		"age=65": "13", "age>=65": "013", "age≥65": "013", "age>65": "0", "age<=65": "123", "age<>65": "02", "age=": "4", "age<0": "empty",
		"age>old":    "bad_parameter",
		"age>=65=no": "24", "ok=true": "02", "ok=0": "14", "city=Bonn": "no_such_column", "site": "bad_parameter", "=x": "bad_parameter",
		"at=2026-04-01": "12", "at<2026-04-01": "0", "at<=2026-04-01": "012", "at>2026-04-01": "3", "at>=2026-04-01T12:00": "23",
		"at=2026-04": "123", "at<2027": "0123",
		"at>April": "bad_parameter", "open>2026-04-01": "choose_dates", "open=03/04/2026": "02", "month<2026-03": "01", "month=2026-04": "3",
		"kids=3+": "34", "kids>=1": "12 not_compared", "id=007": "0", "id=1234567890123456789": "2",
	} {
		s, err := table.Select(t.Context(), []string{where}, "")
		var got string
		if err != nil {
			got = string(problem.From(err).Code)
		} else {
			for row := range table.Rows {
				if s.Has(row) {
					got += fmt.Sprint(row)
				}
			}
			for _, note := range s.Notes {
				got += " " + string(note.Code)
			}
		}
		if got != want {
			t.Errorf("%s: got %s (%v), want %s", where, got, err, want)
		}
	}
}

func TestAConditionPrintsItselfBack(t *testing.T) {
	t.Parallel()
	table := of(Blank, "a:x", "a=b:y")
	for _, values := range [][]string{{"x"}, {"x|y", "z"}, {`x\`, "y"}, {"=1"}, {">3", ""}, {""}, {"b=c"}} {
		for _, operator := range []Operator{Is, IsNot} {
			want := Condition{"a", 1, operator, values}
			if got, err := table.ParseCondition(want.String()); err != nil || fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
				t.Errorf("%s: got %#v, %v", want, got, err)
			}
		}
	}
}

func FuzzCellsConditionsAndSlicesGiveAResultOrAProblem(f *testing.F) {
	f.Add("2026-03-01|4 March 2026 9:05 PM|NA", "a<=2026-03", "a:month")
	f.Add("1,234|0.5|<5|007", `a!=0.5|x\|y`, "a:4")
	f.Add("03/04/26|2026年3月4日|13.4.2026", "a=", "a")
	f.Fuzz(func(t *testing.T, cells, where, slice string) {
		table := of([]Type{Blank, Number, Date}[len(cells)%3], "a:"+strings.ToValidUTF8(cells, ""))
		_, selecting := table.Select(t.Context(), []string{where}, DayFirst)
		slicing, binning := table.ParseSlicing(slice)
		if binning == nil {
			_, binning = table.Bin(t.Context(), slicing, FirstRows(table.Rows), DayFirst)
		}
		if selecting != nil && problem.From(selecting) == nil || binning != nil && problem.From(binning) == nil {
			t.Fatal(selecting, binning)
		}
		var stored bytes.Buffer
		c := table.HeldAt(1)
		if err := c.Encode(&stored); err != nil {
			t.Fatal(err)
		}
		loaded, err := DecodeColumn(&stored, c.Size(), c.Info, table.Rows)
		for row := range table.Rows {
			if err != nil || loaded.At(row) != c.At(row) {
				t.Fatalf("row %d comes back otherwise: %v", row, err)
			}
		}
	})
}
