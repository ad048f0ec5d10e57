package table

import (
	"maps"
	"math"
	"slices"
	"time"
)

func (b *binning) byPeriod(rows []uint32) error {
	const usual, most = 24, 1000
	days := map[int64]bool{}
	recent := slices.Repeat([]int64{math.MinInt64}, 4096) // spares most rows the map
	for _, row := range rows {
		if day := int64(math.Floor(b.sizes[row] / microsecondsInDay)); recent[day&4095] != day {
			recent[day&4095], days[day] = day, true
		}
	}
	inOrder, chosen := slices.Sorted(maps.Keys(days)), b.Period != ""
	for _, period := range Periods {
		if chosen && period != b.Period {
			continue
		}
		var starts []float64
		var bins []Bin
		var end time.Time
		for _, day := range inOrder {
			if t := timeOf(float64(day) * microsecondsInDay); len(bins) <= most && (bins == nil || !t.Before(end)) {
				var bin Bin
				bin, end = b.periodBin(period, t)
				starts, bins = append(starts, bin.Start), append(bins, bin)
			}
		}
		b.Period = period
		switch {
		case len(bins) > usual && !chosen && period != Year:
		case len(bins) <= most:
			b.fill(rows, starts, bins)
			return nil
		}
	}
	return tooManyPeriods.With("period", b.Period, "column", b.Column, "most", most).At(0, b.Column).Ask("slice")
}

func (b *binning) periodBin(period Period, t time.Time) (Bin, time.Time) {
	name, start, end := period.around(t)
	bin := Bin{Name: name, Words: binIs.With("column", b.Column, "value", name), Start: DateOf(start).Number}
	bin.Where = []Condition{b.test(Is, name)}
	if period != Day {
		bin.Words = binIsIn.With("column", b.Column, "period", name)
		bin.Where = []Condition{b.test(AtLeast, start.Format(time.DateOnly)), b.test(AtMost, end.AddDate(0, 0, -1).Format(time.DateOnly))}
	}
	return bin, end
}
