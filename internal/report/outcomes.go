package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
)

// Outcome is the cases of one class that a model's rule treats alike: a cell of its matrix, in any output.
type Outcome struct {
	// Key is its name in a requirement. Cell and Zone list its cases.
	Key   string
	Cell  param.Cell
	Zone  param.Zone
	Words i18n.Phrase
	Cases float64
	// Amount is nil without an amount column.
	Amount *float64
}

// Outcomes has a row for the positives, and then one for the negatives. With two thresholds each has the three zones.
func Outcomes(m *analysis.Model) [2][]Outcome {
	if m.Zones != nil {
		return zoneOutcomes(m.Zones)
	}
	p := m.Point
	rows := [2][]Outcome{
		{{"tp", param.TP, "", "TP: caught", p.TP, nil}, {"fn", param.FN, "", "FN: missed", p.FN, nil}},
		{{"fp", param.FP, "", "FP: false alarms", p.FP, nil}, {"tn", param.TN, "", "TN: no alarm", p.TN, nil}},
	}
	if a := p.Amounts; a != nil {
		rows[0][0].Amount, rows[0][1].Amount, rows[1][0].Amount, rows[1][1].Amount = &a.TP, &a.FN, &a.FP, &a.TN
	}
	return rows
}

func zoneOutcomes(zones *analysis.Zones) [2][]Outcome {
	rows := [2][]Outcome{
		{{Cell: param.FN, Words: "missed"}, {Cell: param.FN, Words: "to review"}, {Cell: param.TP, Words: "caught"}},
		{{Cell: param.TN, Words: "no alarm"}, {Cell: param.TN, Words: "to review"}, {Cell: param.FP, Words: "false alarms"}},
	}
	for row, class := range []uint8{analysis.Positive, analysis.Negative} {
		for column, z := range ZonesOf(zones) {
			o := &rows[row][column]
			o.Key = "zones." + string(z.Key) + [...]string{".positives", ".negatives"}[row]
			o.Zone, o.Cases = z.Key, z.Of(class)
			if z.Amounts != nil {
				o.Amount = new(z.Amounts.Of(class))
			}
		}
	}
	return rows
}

// ListName words a list of cases.
type ListName struct {
	Cell        param.Cell
	Zone        param.Zone
	Name, holds i18n.Phrase
}

var (
	wereMissed = i18n.Phrase("{{count .n}} positives were missed. Those that looked most negative come first.")
	wereLeft   = i18n.Phrase("{{count .n}} negatives were rightly not flagged. Those that looked most negative come first.")

	falseAlarms = ListName{param.FP, "", "False alarms", "{{count .n}} negatives were flagged. Those that looked most positive come first."}
	caught      = ListName{param.TP, "", "Caught", "{{count .n}} positives were caught. Those that looked most positive come first."}
	misses      = ListName{param.FN, param.ToClear, "Misses", wereMissed}
	rightlyLeft = ListName{param.TN, param.ToClear, "Rightly left", wereLeft}
	queue       = ListName{"", param.ToReview, "To review", "{{count .n}} cases go to review. Those that looked most positive come first."}

	// otherLists are reached from the matrix or by a link.
	otherLists = []ListName{
		{param.FN, param.ToReview, "Positives to review", "{{count .n}} positives go to review. Those that looked most positive come first."},
		{param.TN, param.ToReview, "Negatives to review", "{{count .n}} negatives go to review. Those that looked most positive come first."},
		{"", param.ToClear, "Cleared", "{{count .n}} cases were cleared. Those that looked most negative come first."},
		{"", param.ToFlag, "Flagged", "{{count .n}} cases were flagged. Those that looked most positive come first."},
		{param.FN, "", "Positives not flagged",
			"{{count .n}} positives were cleared or go to review. Those that looked most negative come first."},
		{param.TN, "", "Negatives not flagged",
			"{{count .n}} negatives were cleared or go to review. Those that looked most negative come first."},
	}
	noList = ListName{Name: "Cases", holds: "No case is in both that cell and that zone."}
)

// UsualLists are those that a page offers, the mistakes first. Together they hold each case once.
func UsualLists(m *analysis.Model) []ListName {
	if m.Zones != nil {
		return []ListName{misses, falseAlarms, queue, caught, rightlyLeft}
	}
	lists := []ListName{misses, falseAlarms, caught, rightlyLeft}
	lists[0].Zone, lists[3].Zone = "", ""
	return lists
}

// NameOfList words any listing of two classes.
func NameOfList(m *analysis.Model, l param.Listing) ListName {
	isFlagged := l.Cell == param.TP || l.Cell == param.FP
	isLeft := l.Cell == param.FN || l.Cell == param.TN
	if isFlagged && l.Zone == param.ToFlag || isLeft && l.Zone == param.ToClear && m.Zones == nil {
		l.Zone = "" // the cell says it already
	}
	for _, name := range slices.Concat(UsualLists(m), []ListName{queue}, otherLists) {
		if name.Cell == l.Cell && name.Zone == l.Zone {
			return name
		}
	}
	return noList
}
