package table

import (
	"math"
	"strings"
	"time"
)

// A date is kept as microseconds since 1970, in no zone: it shows as it was written.
// A float64 holds every such microsecond from 1685 to 2254, and every second of any year.
const microsecondsInDay = 24 * 60 * 60 * 1e6

// DateOf returns the cell for a time as its own clock shows it.
func DateOf(t time.Time) Value {
	_, offset := t.Zone()
	return Value{Type: Date, Number: float64(t.Unix()+int64(offset))*1e6 + float64(t.Nanosecond()/1000)}
}

// Days returns a date as days since 1970, and NaN for any other cell.
func (v Value) Days() float64 {
	if v.Type != Date {
		return math.NaN()
	}
	return v.Number / microsecondsInDay
}

// DateAfter is the inverse of [Value.Days].
func DateAfter(days float64) Value {
	return Value{Type: Date, Number: math.Round(days * microsecondsInDay)}
}

// ClockOf returns the cell for a time of day, which is a text.
func ClockOf(t time.Time) Value { return TextOf(t.Format("15:04:05.999999")) }

func timeOf(date float64) time.Time { return time.UnixMicro(int64(date)).UTC() }

func formatDate(date float64) string {
	return strings.TrimSuffix(timeOf(date).Format("2006-01-02 15:04:05.999999"), " 00:00:00")
}

// DateOrder says whether 03/04/2026 has the day or the month first.
type DateOrder string

// The orders, as the option dates gives them.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// parseDate reads a date, with or without a time. One that starts with the year
// or names its month needs no order.
func parseDate(text string, order DateOrder) (date float64, hasClock, ok bool) {
	if len(text) < len("1/1/26") || strings.IndexByte("-+", text[0]) >= 0 || text[1] == '.' && IsDigits(text[2:]) {
		return 0, false, false // as most numbers are
	}
	s := scanner(text)
	day, ok := s.numericDay(order)
	if !ok {
		s = scanner(text)
		day, ok = s.namedDay()
		if !ok {
			return 0, false, false
		}
	}
	if s == "" {
		return DateOf(day).Number, false, true
	}
	clock, ok := s.clock()
	return DateOf(day.Add(clock)).Number, true, ok
}

// scanner is what is left of a text.
type scanner string

// digits takes a whole number.
func (s *scanner) digits() (n, count int) {
	const most = 9
	for ; count < len(*s) && count < most && (*s)[count]-'0' <= 9; count++ {
		n = 10*n + int((*s)[count]-'0')
	}
	*s = (*s)[count:]
	return n, count
}

// take drops the first of these that the text starts with.
func (s *scanner) take(prefixes ...string) string {
	for _, prefix := range prefixes {
		if len(*s) >= len(prefix) && (*s)[0]|0x20 == prefix[0]|0x20 && strings.EqualFold(string((*s)[:len(prefix)]), prefix) {
			*s = (*s)[len(prefix):]
			return prefix
		}
	}
	return ""
}

func (s *scanner) numericDay(order DateOrder) (day time.Time, ok bool) {
	first, firstDigits := s.digits()
	if firstDigits == 0 {
		return day, false
	}
	separator := s.take("-", "/", ".", "年")
	second, secondDigits := s.digits()
	if separator == "" || secondDigits > 2 || s.take(strings.Replace(separator, "年", "月", 1)) == "" {
		return day, false
	}
	third, thirdDigits := s.digits()
	s.take("日")
	switch {
	case firstDigits == 4 && thirdDigits <= 2:
		return dayOf(first, second, third)
	case firstDigits > 2 || thirdDigits != 4 && (thirdDigits != 2 || separator != "/"):
		return day, false
	case order == DayFirst:
		return dayOf(fullYear(third, thirdDigits), second, first)
	case order == MonthFirst:
		return dayOf(fullYear(third, thirdDigits), first, second)
	}
	return day, false
}

// namedDay takes 4 March 2026, 04-Mar-26 or Mar 4, 2026.
func (s *scanner) namedDay() (time.Time, bool) {
	day, dayDigits := s.digits()
	s.take(" ", "-")
	if *s == "" || strings.IndexByte("jfmasond", (*s)[0]|0x20) < 0 { // as no month starts
		return time.Time{}, false
	}
	month := 0
	for m := time.January; m <= time.December && month == 0; m++ {
		if s.take(m.String(), m.String()[:3]) != "" {
			month = int(m)
		}
	}
	s.take(" ", "-")
	if dayDigits == 0 {
		day, _ = s.digits()
		s.take(", ", " ")
	}
	year, yearDigits := s.digits()
	if yearDigits != 2 && yearDigits != 4 {
		return time.Time{}, false
	}
	return dayOf(fullYear(year, yearDigits), month, day)
}

// fullYear follows POSIX: 69 is 1969, and 68 is 2068.
func fullYear(year, digits int) int {
	if digits == 2 {
		return 1969 + (year+31)%100
	}
	return year
}

func dayOf(year, month, day int) (time.Time, bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t, month >= 1 && month <= 12 && t.Day() == day
}

// clock takes the rest: a time of day, and a zone, which is ignored.
func (s *scanner) clock() (time.Duration, bool) {
	separator := s.take("T", " ", ", ")
	hour, hourDigits := s.digits()
	s.take(":")
	minute, minuteDigits := s.digits()
	var second, nanoseconds int
	if s.take(":") != "" {
		second, _ = s.digits()
	}
	if s.take(".", ",") != "" {
		var digits int
		for nanoseconds, digits = s.digits(); digits < 9; digits++ {
			nanoseconds *= 10
		}
	}
	s.take(" ")
	if half := s.take("AM", "PM"); half != "" {
		hour %= 12
		if half == "PM" {
			hour += 12
		}
	}
	s.take("Z", "UTC", "GMT")
	if s.take("+", "-") != "" {
		s.digits()
		s.take(":")
		s.digits()
	}
	ok := *s == "" && separator != "" && hourDigits > 0 && minuteDigits == 2 && hour < 24 && minute < 60 && second <= 60
	return time.Duration(((hour*60+minute)*60+second)*1e9 + nanoseconds), ok
}

// parseSpan reads a condition's date as its first and last microsecond. A day, a
// month or a year means the whole of it.
func parseSpan(text string, order DateOrder) (first, last float64, ok bool) {
	if date, hasClock, ok := parseDate(text, order); ok && hasClock {
		return date, date, true
	} else if ok {
		return date, date + microsecondsInDay - 1, true
	}
	for layout, months := range map[string]int{"2006-01": 1, "2006": 12} {
		if t, err := time.Parse(layout, text); err == nil {
			return DateOf(t).Number, DateOf(t.AddDate(0, months, 0)).Number - 1, true
		}
	}
	return 0, 0, false
}
