package scorefile

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/problem"
)

var sideNames = [2]string{"Negatives", "Positives"}

// ReadSide reads a file that holds the scores of one class. [Join] puts it
// together with the other class's.
func ReadSide(ctx context.Context, r io.Reader, class int, o Options) (*dataset.Dataset, error) {
	const longestLooseList = 4 << 20
	o.side, o.Label, o.Positive = &class, "", ""
	head, r, err := peek(guarded(ctx, r, o, "file"), longestLooseList)
	var data *dataset.Dataset
	switch {
	case err != nil:
	case len(head) < longestLooseList && isLooseList(string(head)):
		var values []row
		if values, err = splitLooseList(string(head), o); err == nil {
			data, err = readTable(ctx, &table{source: &sliceSource{values}, format: "a list", delimiter: '\n'}, o)
		}
	default:
		data, err = Read(ctx, r, o)
	}
	if p := problem.From(err); p != nil {
		if p.Code == problem.Empty && p.Line == 0 {
			p.Message = message.Verbatim("there are no scores. Give one number a line.")
		}
		p.Message = message.Verbatim(sideNames[class] + ": " + p.Error())
	}
	return data, err
}

var (
	listWrapping  = regexp.MustCompile(`(?:np\.)?(?:array|float\d\d)\(|\bc\(|(?m:^\s*\[\d+\]\s)|[\[\]()]`)
	listSeparator = regexp.MustCompile(`,\s+|,$|[\s;\x{a0}]+`)
	lineEnd       = regexp.MustCompile(`\r\n?|\n`)
)

// isLooseList tells scores typed along a line, or printed by Python or R, from
// a table: it has one line, brackets, or lines of uneven length.
func isLooseList(text string) bool {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if text == "" || isBinary([]byte(text)) || looksLikeJSON([]byte(text)) && strings.Contains(text, "{") {
		return false
	}
	lines := slices.DeleteFunc(lineEnd.Split(text, -1), func(line string) bool { return strings.TrimSpace(line) == "" })
	if at := listWrapping.FindStringIndex(text); len(lines) == 1 || at != nil && at[0] == 0 {
		return true
	}
	first := listSeparator.Split(strings.TrimSpace(lines[0]), -1)
	// Rows with no header and more than one score each are taken as one list,
	// unless they came from a spreadsheet.
	return len(first) > 1 && !strings.Contains(text, "\t") && !slices.ContainsFunc(first, func(cell string) bool {
		return cell != "" && (!isNumber(cell) || isDigits(cell))
	})
}

// splitLooseList gives each value a row of its own, with its true line.
func splitLooseList(text string, o Options) ([]row, error) {
	var rows []row
	for i, line := range lineEnd.Split(strings.TrimPrefix(text, "\ufeff"), -1) {
		for _, token := range listSeparator.Split(strings.TrimSpace(listWrapping.ReplaceAllString(line, " ")), -1) {
			values := []string{token}
			commas := strings.Count(token, ",")
			hasPoint := strings.Contains(token, ".")
			// "80,90" by itself, and "1,234.5" anywhere, could be one score or two.
			oneOrTwo := isNumber(token) && (hasPoint || o.Decimal == "" && token == strings.TrimSpace(text) && !strings.HasPrefix(token, "0,"))
			switch {
			case commas == 0, !oneOrTwo && commas == 1 && !hasPoint && o.Decimal != "point":
			case !oneOrTwo && (hasPoint || o.Decimal == "point" || !strings.Contains(","+token, ",0")):
				values = strings.Split(token, ",")
			default:
				return nil, problem.New(problem.BadValue, "Line %d: in %s, the commas could be decimal marks or separators. "+
					"Put each score on a line of its own, or use decimal points.", i+1, message.Quote(token)).At(i+1, "")
			}
			for _, value := range values {
				rows = append(rows, row{line: i + 1, cells: []string{cleanCell(strings.Trim(value, `"`))}})
			}
		}
	}
	return rows, nil
}

// Join makes one dataset of the two that [ReadSide] gave, indexed by class.
func Join(sides [2]*dataset.Dataset) (*dataset.Dataset, error) {
	d, negatives := *sides[dataset.Positive], sides[dataset.Negative]
	d.Models, d.Reading = slices.Clone(d.Models), dataset.Reading{Format: "two lists"}
	if len(d.Models) == 1 && len(negatives.Models) == 1 && d.Models[0].Name != negatives.Models[0].Name {
		d.Models[0].Name = "score"
		d.Models[0].Scores[dataset.Negative] = negatives.Models[0].Scores[dataset.Negative]
	} else {
		names, others := d.ModelNames(), negatives.ModelNames()
		for i, name := range names {
			j := slices.Index(others, name)
			if j < 0 || len(names) != len(others) {
				return nil, problem.New(problem.ChooseScore, "The positives have the score columns %s, but the negatives have %s. Give both the same columns.",
					message.List(names), message.List(others))
			}
			d.Models[i].Scores[dataset.Negative] = negatives.Models[j].Scores[dataset.Negative]
		}
	}
	if (d.Size(dataset.Positive)+d.Size(dataset.Negative))*len(d.Models) > dataset.MaxScores {
		return nil, tooManyScores()
	}
	d.Weights[dataset.Negative] = negatives.Weights[dataset.Negative]
	if err := joinGroups(&d, negatives); err != nil {
		return nil, err
	}
	for _, class := range []int{dataset.Positive, dataset.Negative} {
		for _, skip := range sides[class].Reading.Skipped {
			skip.Reason += " among the " + strings.ToLower(sideNames[class])
			d.Reading.Skipped = append(d.Reading.Skipped, skip)
		}
		d.Reading.Notes = append(d.Reading.Notes, sides[class].Reading.Notes...)
	}
	return &d, needBothClasses(&d)
}

func joinGroups(d, negatives *dataset.Dataset) error {
	d.GroupNames, d.Groups[dataset.Negative] = slices.Clone(d.GroupNames), nil
	for _, group := range negatives.Groups[dataset.Negative] {
		code, fault := internGroup(&d.GroupNames, negatives.GroupNames[group], d.Group)
		if fault != nil {
			return fault
		}
		d.Groups[dataset.Negative] = append(d.Groups[dataset.Negative], code)
	}
	return nil
}
