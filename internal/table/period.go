package table

import (
	"fmt"
	"time"

	"github.com/roclab/roclab/internal/i18n"
)

// Period is a stretch of the calendar by which dates are binned.
type Period string

// The periods, as links name them. A week is ISO 8601's, from Monday.
const (
	Day     Period = "day"
	Week    Period = "week"
	Month   Period = "month"
	Quarter Period = "quarter"
	Year    Period = "year"
)

// In names it for a reader.
func (p Period) In(r i18n.Reader) string {
	return map[Period]i18n.Phrase{Day: "day", Week: "week", Month: "month", Quarter: "quarter", Year: "year"}[p].In(r)
}

// Periods lists them, the shortest first.
var Periods = []Period{Day, Week, Month, Quarter, Year}

// around returns the period that a time falls in: its name, its first day and the day after its last.
func (p Period) around(t time.Time) (name string, start, end time.Time) {
	year, month, day := t.Date()
	on := func(month time.Month, day int) time.Time { return time.Date(year, month, day, 0, 0, 0, 0, time.UTC) }
	switch p {
	case Week:
		monday := day - (int(t.Weekday())+6)%7
		weekYear, week := t.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", weekYear, week), on(month, monday), on(month, monday+7)
	case Month:
		return t.Format("2006-01"), on(month, 1), on(month+1, 1)
	case Quarter:
		before := (month - 1) / 3
		return fmt.Sprintf("%04d-Q%d", year, int(before)+1), on(3*before+1, 1), on(3*before+4, 1)
	case Year:
		return t.Format("2006"), on(1, 1), on(13, 1)
	}
	return t.Format(time.DateOnly), on(month, day), on(month, day+1)
}

// typedPeriods lists them as a parameter takes them, in any language.
func typedPeriods() (typed []string) {
	for _, p := range Periods {
		typed = append(typed, string(p))
	}
	return typed
}
