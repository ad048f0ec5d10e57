package e2e

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

// payment is a row of a synthetic table with every type, and gaps in most columns.
type payment struct {
	ID     string    `parquet:"id"`
	At     time.Time `parquet:"paid_at,timestamp(millisecond)"`
	Site   *string   `parquet:"site"`
	Amount *float64  `parquet:"amount"`
	Online bool      `parquet:"online"`
	Label  *int64    `parquet:"label"`
	ScoreA *float64  `parquet:"score_a"`
	ScoreB *float64  `parquet:"score_b"`
	Weight float64   `parquet:"w"`
}

var (
	paymentColumns = []string{"id", "paid_at", "site", "amount", "online", "label", "score_a", "score_b", "w"}
	sites          = []string{"North", "NORTH", "Ｎｏｒｔｈ", "South", "NA", "a|b"}
	firstDay       = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
)

func sometimes[T any](random *rand.Rand, value T) *T {
	if random.IntN(12) == 0 {
		return nil
	}
	return &value
}

// somePayments sometimes runs past the rows that a file's top holds.
func somePayments(random *rand.Rand) []payment {
	rows := make([]payment, []int{60, 60, 400, 1500}[random.IntN(4)])
	for i := range rows {
		rows[i] = payment{
			fmt.Sprint("T", i), firstDay.Add(time.Duration(random.IntN(10*24)) * time.Hour), sometimes(random, sites[random.IntN(len(sites))]),
			sometimes(random, float64(random.IntN(400))/4), random.IntN(2) == 0, sometimes(random, random.Int64N(2)),
			sometimes(random, float64(random.IntN(100))/100), sometimes(random, random.Float64()), float64(random.IntN(8)) / 2,
		}
	}
	return rows
}

func valueOf[T any](pointer *T) any {
	if pointer == nil {
		return nil
	}
	return *pointer
}

func (p payment) cells() []any {
	return []any{p.ID, p.At, valueOf(p.Site), valueOf(p.Amount), p.Online, valueOf(p.Label), valueOf(p.ScoreA), valueOf(p.ScoreB), p.Weight}
}

func asText(rows []payment, separator, mark string) string {
	lines := []string{strings.Join(paymentColumns, separator)}
	for _, row := range rows {
		var cells []string
		for _, cell := range row.cells() {
			switch value := cell.(type) {
			case nil:
				cell = ""
			case time.Time:
				cell = value.Format(time.DateTime)
			case float64:
				cell = strings.Replace(strconv.FormatFloat(value, 'f', -1, 64), ".", mark, 1)
			}
			cells = append(cells, fmt.Sprint(cell))
		}
		lines = append(lines, strings.Join(cells, separator))
	}
	return strings.Join(lines, "\n") + "\n"
}

// object writes key, value, key, value … in order.
func object(keys []string, value func(i int) any) json.RawMessage {
	members := make([]string, len(keys))
	for i, key := range keys {
		members[i] = fmt.Sprintf("%q:%s", key, must(json.Marshal(value(i))))
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

func inEveryFormat(t *testing.T, rows []payment) map[string]string {
	var zipped, columnar bytes.Buffer
	w := gzip.NewWriter(&zipped)
	must(w.Write([]byte(asText(rows, "\t", "."))))
	check(t, cmp.Or(w.Close(), parquet.Write(&columnar, rows, parquet.MaxRowsPerRowGroup(500))))

	book := excelize.NewFile()
	check(t, book.SetSheetRow("Sheet1", "A1", &paymentColumns))
	var lines, index []string
	var data [][]any // with times as pandas writes them
	for i, row := range rows {
		cells := row.cells()
		check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &cells))
		lines = append(lines, string(object(paymentColumns, func(c int) any { return cells[c] })))
		cells[1] = row.At.UnixMilli()
		data, index = append(data, cells), append(index, strconv.Itoa(i))
	}
	rowAt := func(r int) any { return object(paymentColumns, func(c int) any { return data[r][c] }) }
	list := func(c int) any {
		column := make([]any, len(data))
		for r := range data {
			column[r] = data[r][c]
		}
		return column
	}
	return map[string]string{
		"semicolons": asText(rows, ";", ","), "gzip": zipped.String(), "Parquet": columnar.String(), "XLSX": must(book.WriteToBuffer()).String(),
		"JSON Lines": strings.Join(lines, "\n"), "a JSON array": "[" + strings.Join(lines, ",") + "]",
		"JSON by column": string(object(paymentColumns, func(c int) any { return object(index, func(r int) any { return data[r][c] }) })),
		"JSON by row":    string(object(index, rowAt)), "JSON lists": string(object(paymentColumns, list)),
		"split JSON": string(object([]string{"columns", "index", "data"}, func(i int) any { return []any{paymentColumns, index, data}[i] })),
		"table JSON": `{"schema":{"fields":[{"name":"id"}]},"data":[` + strings.Join(lines, ",") + "]}",
	}
}

// someCondition returns a condition, and its meaning written out by hand.
func someCondition(random *rand.Rand) (string, func(payment) bool) {
	operator := []string{"<", "<=", ">", ">=", "!="}[random.IntN(5)]
	holds := func(order int) bool {
		return map[string]bool{"<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0, "!=": order != 0}[operator]
	}
	isNorth := func(p payment) bool { return p.Site != nil && slices.Contains(sites[:3], *p.Site) }
	switch amount, day := float64(20+random.IntN(60)), firstDay.AddDate(0, 0, 2+random.IntN(6)); random.IntN(8) {
	case 0, 1:
		return fmt.Sprint("amount", operator, amount), func(p payment) bool { return p.Amount != nil && holds(cmp.Compare(*p.Amount, amount)) }
	case 2, 3:
		return "paid_at" + operator + day.Format(time.DateOnly), func(p payment) bool { return holds(p.At.Truncate(24 * time.Hour).Compare(day)) }
	case 4:
		return `site=north|a\|b|`, func(p payment) bool { return p.Site == nil || isNorth(p) || *p.Site == "a|b" }
	case 5:
		return "site!=north|NA", func(p payment) bool { return p.Site != nil && !isNorth(p) && *p.Site != "NA" }
	case 6:
		return "score_a" + operator + "0.5", func(p payment) bool { return p.ScoreA != nil && holds(cmp.Compare(*p.ScoreA, 0.5)) }
	}
	return "online=TRUE", func(p payment) bool { return p.Online }
}

func someChoice(random *rand.Rand) string {
	choice := "label=label&score=score_a&score=score_b&best=youden"
	for _, option := range []string{"&missing=each", "&weight=w", "&group=site", "&lower=score_b"} {
		if random.IntN(2) == 0 {
			choice += option
		}
	}
	return choice
}

// numbersOf leaves out of a reply what may differ between two files of the same rows.
func numbersOf(r reply) map[string]any {
	numbers := decode[map[string]any](r.body)
	if r.status != 200 {
		return map[string]any{"code": numbers["code"]}
	}
	for _, skip := range numbers["skipped_rows"].([]any) {
		delete(skip.(map[string]any), "first_lines")
	}
	slices.SortFunc(numbers["skipped_rows"].([]any), func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for _, key := range []string{"name", "format", "warnings", "filtered"} {
		delete(numbers, key)
	}
	return numbers
}

func TestAFilterGivesTheReportOfAFileFilteredBeforehand(t *testing.T) {
	t.Parallel()
	s, random, reports := serve(t), rand.New(rand.NewPCG(11, 11)), 0
	for range 20 {
		rows := somePayments(random)
		file := asText(rows, ",", ".")
		stored := s.save(file, "keep=*")
		for range 6 {
			choice, where, left := someChoice(random), "", slices.Clone(rows)
			for range 1 + random.IntN(2) {
				condition, meets := someCondition(random)
				where, left = where+"&where="+url.QueryEscape(condition), slices.DeleteFunc(left, func(p payment) bool { return !meets(p) })
			}
			beforehand := s.call("POST", "/api/v1/evaluate?"+choice, asText(left, ",", "."))
			replies := []reply{s.call("POST", "/api/v1/evaluate?"+choice+where, file), s.get(stored.report() + "?" + choice + where)}
			if beforehand.status == 200 {
				reports++
				replies = append(replies, s.get(s.save(file, choice+where).report()+"?"+choice))
			}
			for way, r := range replies {
				if found := departures("", numbersOf(beforehand), numbersOf(r)); len(found) > 0 ||
					r.status == 200 && !strings.Contains(r.body, fmt.Sprintf(`"filtered":%d,`, len(rows)-len(left))) {
					t.Fatalf("%s%s, way %d: %q\n%.300s", choice, where, way, found, r.body)
				}
			}
		}
	}
	if reports < 90 {
		t.Errorf("only %d of the filters left a report", reports)
	}
}

func TestEveryFormatGivesTheSameReportForTheSameTable(t *testing.T) {
	t.Parallel()
	s, random := serve(t), rand.New(rand.NewPCG(12, 12))
	for range 6 {
		rows := somePayments(random)
		condition, _ := someCondition(random)
		view := "?" + someChoice(random) + "&where=" + url.QueryEscape(condition)
		answers := func(file string) map[string]any {
			d := s.save(file, "keep=*") // so that the roles are guessed too
			return map[string]any{
				"columns": decode[any](s.get("/api/v1/datasets/" + d.ID + "/columns").body),
				"guessed": numbersOf(s.get(d.report()).want(t, 200)), "chosen": numbersOf(s.get(d.report()+view).want(t, 200)),
			}
		}
		want := answers(asText(rows, ",", "."))
		for format, file := range inEveryFormat(t, rows) {
			if found := departures("", want, answers(file)); len(found) > 0 {
				t.Errorf("%s, %s: %.400q", format, view, found)
			}
		}
	}
}
