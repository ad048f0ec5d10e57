package delimited

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/formats/grid"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

var (
	listWrapping  = regexp.MustCompile(`(?:np\.)?(?:array|float\d\d)\(|\bc\(|(?m:^\s*\[\d+\]\s)|[\[\]()]`)
	listSeparator = regexp.MustCompile(`,\s+|,$|[\s;\x{a0}，、]+`)
	lineEnd       = regexp.MustCompile(`\r\n?|\n`)
)

// IsLooseList tells numbers typed along a line, or printed by Python or R, from
// a table: it has one line, brackets, or lines of uneven length.
func IsLooseList(text string) bool {
	text = strings.TrimSpace(text)
	if text == "" {
		return false
	}
	lines := slices.DeleteFunc(lineEnd.Split(text, 1000), func(line string) bool { return strings.TrimSpace(line) == "" })
	if at := listWrapping.FindStringIndex(lines[0]); len(lines) == 1 || at != nil && at[0] == 0 {
		return true
	}
	first := listSeparator.Split(strings.TrimSpace(lines[0]), -1)
	// Rows with no header and more than one number each are taken as one list,
	// unless they came from a spreadsheet.
	return len(first) > 1 && !strings.Contains(text, "\t") && !slices.ContainsFunc(first, func(cell string) bool {
		return cell != "" && (!source.IsNumber(cell) || table.IsDigits(cell))
	})
}

var commasInList = problem.Define(problem.BadValue, "Line {{.line}}: in {{quote .text}}, the commas could be decimal marks or separators. "+
	"Put each score on a line of its own, or use decimal points.")

// OpenLooseList gives each value a row of its own, with its true line.
func OpenLooseList(text string, o source.Options) (*source.File, error) {
	var rows []grid.Row
	for i, line := range lineEnd.Split(text, -1) {
		for _, token := range listSeparator.Split(strings.TrimSpace(listWrapping.ReplaceAllString(line, " ")), -1) {
			values := []string{token}
			commas := strings.Count(token, ",")
			hasPoint := strings.Contains(token, ".")
			// "80,90" by itself, and "1,234.5" anywhere, could be one score or two.
			oneOrTwo := source.IsNumber(token) &&
				(hasPoint || o.Decimal == "" && token == strings.TrimSpace(text) && !strings.HasPrefix(token, "0,"))
			switch {
			case commas == 0, !oneOrTwo && commas == 1 && !hasPoint && o.Decimal != "point":
			case !oneOrTwo && (hasPoint || o.Decimal == "point" || !strings.Contains(","+token, ",0")):
				values = strings.Split(token, ",")
			default:
				return nil, commasInList.With("line", i+1, "text", token).At(i+1, "")
			}
			for _, value := range values {
				rows = append(rows, grid.Row{Line: i + 1, Cells: []string{source.Clean(strings.Trim(value, `"`))}})
			}
		}
	}
	next, list := grid.RowsOf(rows), dialect{delimiter: '\n'}
	layout, err := grid.ReadLayout(next, list.delimiter, o)
	if err != nil {
		return nil, err
	}
	layout.File.Format, layout.File.Read = []i18n.Message{list.name()}, layout.ReadAll(next)
	return layout.File, nil
}
