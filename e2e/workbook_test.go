//go:build browser || peers

package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// clinicWorkbook lays a plain CSV out as people do: under a title, from the second column, and with numbers as numbers.
func clinicWorkbook(t *testing.T, csv string) string {
	book := excelize.NewFile()
	check(t, book.SetCellValue("Sheet1", "B1", "Sepsis study"))
	for i, line := range strings.Split(strings.TrimSpace(csv), "\n") {
		var cells []any
		for text := range strings.SplitSeq(line, ",") {
			if x, err := strconv.ParseFloat(text, 64); err == nil {
				cells = append(cells, x)
			} else {
				cells = append(cells, text)
			}
		}
		check(t, book.SetSheetRow("Sheet1", "B"+strconv.Itoa(i+3), &cells))
	}
	return must(book.WriteToBuffer()).String()
}
