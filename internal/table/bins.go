package table

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/metrics"
)

// MostValues is how many of a column's values get a bin of their own.
const MostValues = 100

// Bin is some of a column's cells.
type Bin struct {
	Name string
	// Label, unless zero, is the name in words that can be translated.
	Label i18n.Message
	// Where selects exactly its cells. It is nil for the rarest values, which share a bin.
	Where []Condition
	// Words says what its cells are, as in "country is BR".
	Words i18n.Message
	// Start is the first moment of a period, and otherwise NaN.
	Start float64
}

// Bins divides some rows by one column. None of them is empty.
type Bins struct {
	// Slicing has the period or the edges that were used, if any.
	Slicing
	All []Bin
	// Of has the bin of each row that was divided, among all the table's.
	Of []uint16
}

var (
	otherValues = i18n.Phrase("(other)")
	fromTo      = i18n.Phrase("{{.low}} to < {{.high}}")
	binIs       = i18n.Phrase("{{.column}} is {{.value}}")
	binIsBlank  = i18n.Phrase("{{.column}} is blank")
	binIsRare   = i18n.Phrase("{{.column}} has one of its rarest values")
	binIsIn     = i18n.Phrase("{{.column}} is in {{.period}}")
	binBelow    = i18n.Phrase("{{.column}} is below {{exact .high}}")
	binFrom     = i18n.Phrase("{{.column}} is {{exact .low}} or more")
	binBetween  = i18n.Phrase("{{.column}} is from {{exact .low}} to below {{exact .high}}")

	tooManyPeriods = problem.Define(problem.BadParameter,
		"By {{.period}}, column {{quote .column}} gives more than the limit of {{count .most}} groups. "+
			"Choose a longer period, or filter the dates.")
)

// Bin divides some rows: numbers and dates by their size, and other cells by their value.
func (t *Table) Bin(ctx context.Context, s Slicing, rows []uint32, order DateOrder) (*Bins, error) {
	return t.BinCounted(ctx, s, rows, order, nil)
}

// BinCounted is [Table.Bin] as if each row were repeated by its count, unless those are nil.
func (t *Table) BinCounted(ctx context.Context, s Slicing, rows []uint32, order DateOrder, counts []float64) (*Bins, error) {
	if s.Crossed != nil {
		first, firstErr := t.BinCounted(ctx, s.Crossed[0], rows, order, counts)
		second, secondErr := t.BinCounted(ctx, s.Crossed[1], rows, order, counts)
		if err := cmp.Or(firstErr, secondErr); err != nil {
			return nil, err
		}
		return crossBins(first, second, rows)
	}
	c, err := t.ColumnInOrder(ctx, s.Position, order)
	if err == nil {
		err = s.suits(c)
	}
	if err != nil {
		return nil, err
	}
	if c.Doubt != nil && c.Type == Number && !s.ByValue {
		return nil, c.Doubt.Problem(t.Reading, c.Name)
	}
	b := &binning{Bins: &Bins{Slicing: s, Of: make([]uint16, t.Rows)}, column: c, counts: counts}
	measured, others := b.measure(rows)
	switch {
	case len(measured) == 0:
	case c.Type == Date:
		err = b.byPeriod(measured)
	default:
		b.byNumber(measured)
	}
	b.byValue(others)
	return b.Bins, err
}

type binning struct {
	*Bins
	column *Column
	// sizes has each row's number or date, or NaN.
	sizes, counts []float64
}

func (b *binning) test(o Operator, value string) Condition {
	return Condition{b.Column, b.Position, o, []string{value}}
}

// measure parts the rows that have a number or a date, as their column does, from the others.
func (b *binning) measure(rows []uint32) (measured, others []uint32) {
	c := b.column
	if c.Type != Number && c.Type != Date || b.ByValue {
		return nil, rows
	}
	if c.floatType == c.Type && !slices.ContainsFunc(c.floats, math.IsNaN) { // as nearly every such column is
		b.sizes = c.floats
		return rows, nil
	}
	as := alternative{of: c.Type}
	b.sizes = c.Numbers(func(v Value) float64 {
		if x, ok := as.measure(v); ok {
			return x
		}
		return math.NaN()
	})
	if c.floatType == Number && c.Type == Date { // those are stray numbers, which Numbers leaves as they are
		b.sizes = slices.Clone(b.sizes)
		for row, x := range c.floats {
			if !math.IsNaN(x) {
				b.sizes[row] = math.NaN()
			}
		}
	}
	if !slices.ContainsFunc(b.sizes, math.IsNaN) {
		return rows, nil
	}
	for _, row := range rows {
		if math.IsNaN(b.sizes[row]) {
			others = append(others, row)
		} else {
			measured = append(measured, row)
		}
	}
	return measured, others
}

// fill puts each row in the last bin that starts at or below it, and drops those left empty.
func (b *binning) fill(rows []uint32, starts []float64, bins []Bin) {
	filled := make([]bool, len(bins))
	reaches := func(x, start float64) int { // as arithmetic, since no processor could predict a branch
		if x >= start {
			return 1
		}
		return 0
	}
	usual := [4]float64{math.NaN(), math.NaN(), math.NaN(), math.NaN()} // five bins need no search
	isUsual, sizes, of := copy(usual[:], starts[1:]) == len(starts)-1, b.sizes, b.Of
	for _, row := range rows {
		bin, x := 0, sizes[row]
		if isUsual {
			bin = reaches(x, usual[0]) + reaches(x, usual[1]) + reaches(x, usual[2]) + reaches(x, usual[3])
		} else {
			for n := len(starts); n > 1; n -= n / 2 {
				bin += n / 2 & -reaches(x, starts[bin+n/2])
			}
		}
		of[row], filled[bin] = uint16(bin), true
	}
	renumbered := make([]uint16, len(bins))
	for i, bin := range bins {
		renumbered[i] = uint16(len(b.All))
		if filled[i] {
			b.All = append(b.All, bin)
		}
	}
	for i := 0; i < len(rows) && len(b.All) < len(bins); i++ {
		b.Of[rows[i]] = renumbered[b.Of[rows[i]]]
	}
}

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

func (b *binning) byNumber(rows []uint32) {
	var bins []Bin
	if values := b.fewNumbers(rows); b.Edges == nil && values != nil {
		for _, x := range values {
			bins = append(bins, b.valueBin(number.Exact(x), number.Exact(x)))
		}
		b.fill(rows, values, bins)
		return
	}
	if b.Edges == nil {
		b.Edges = b.roundEdges(rows)
	}
	starts := append([]float64{math.Inf(-1)}, b.Edges...)
	for i, low := range starts {
		from, bin := number.Exact(low), Bin{Start: math.NaN()}
		if i == len(b.Edges) {
			bin.Name, bin.Words, bin.Where = "≥ "+from, binFrom.With("column", b.Column, "low", low), []Condition{b.test(AtLeast, from)}
		} else if high, to := b.Edges[i], number.Exact(b.Edges[i]); i == 0 {
			bin.Name, bin.Words, bin.Where = "< "+to, binBelow.With("column", b.Column, "high", high), []Condition{b.test(Below, to)}
		} else {
			bin.Name, bin.Words = from+" to < "+to, binBetween.With("column", b.Column, "low", low, "high", high)
			bin.Label, bin.Where = fromTo.With("low", from, "high", to), []Condition{b.test(AtLeast, from), b.test(Below, to)}
		}
		bins = append(bins, bin)
	}
	b.fill(rows, starts, bins)
}

// fewNumbers lists the different numbers in order, unless they are too many for a bin each.
func (b *binning) fewNumbers(rows []uint32) (values []float64) {
	const few = 12
	for _, row := range rows {
		if x := b.sizes[row]; !slices.Contains(values, x) {
			values = append(values, x)
			if len(values) > few {
				return nil
			}
		}
	}
	slices.Sort(values)
	return values
}

const sampled = 10_000

// sample returns some of the rows' numbers, in order.
func (b *binning) sample(rows []uint32) []float64 {
	const goldenRatio = math.Phi - 1
	if b.counts != nil {
		return b.sampleCounted(rows)
	}
	sample := make([]float64, min(len(rows), sampled))
	for i := range sample {
		at := i
		if len(rows) > sampled { // unlike even steps, these follow no cycle that the rows may have
			_, share := math.Modf(float64(i) * goldenRatio)
			at = int(share * float64(len(rows)))
		}
		sample[i] = b.sizes[rows[at]]
	}
	slices.Sort(sample)
	return sample
}

func (b *binning) sampleCounted(rows []uint32) (sample []float64) {
	total, passed := 0.0, 0.0
	for _, row := range rows {
		total += b.counts[row]
	}
	step := max(1, total/sampled)
	for _, row := range slices.SortedFunc(slices.Values(rows), func(i, j uint32) int { return cmp.Compare(b.sizes[i], b.sizes[j]) }) {
		for passed += b.counts[row]; (float64(len(sample))+0.5)*step < passed; {
			sample = append(sample, b.sizes[row])
		}
	}
	return sample
}

// roundEdges finds short decimals that part the rows into about five bins of equal size.
func (b *binning) roundEdges(rows []uint32) (edges []float64) {
	const bins, slack = 5, 0.04
	sample := b.sample(rows)
	whole := !slices.ContainsFunc(sample, func(x float64) bool { return x != math.Trunc(x) })
	quantile := func(share float64) float64 { return sample[int(share*float64(len(sample)))] }
	for i, last := 1.0, sample[0]; i < bins; i++ {
		low, high := quantile(i/bins-slack), quantile(i/bins+slack)
		if high <= last { // one value fills this bin too, so the edge goes just above it
			above, _ := slices.BinarySearch(sample, math.Nextafter(high, math.Inf(1)))
			if above == len(sample) || high < last {
				continue
			}
			high = sample[above]
		}
		edge, ok := metrics.ShortestBetween(max(low, last), math.Nextafter(high, math.Inf(1)))
		if !ok || whole && edge != math.Trunc(edge) {
			edge = high
		}
		edges, last = append(edges, edge), edge
	}
	if edges == nil {
		return sample[:1]
	}
	return edges
}

func (b *binning) valueBin(name, value string) Bin {
	return Bin{name, i18n.Message{}, []Condition{b.test(Is, value)}, binIs.With("column", b.Column, "value", name), math.NaN()}
}

// byValue gives a bin to each value in the order met, then one to the rarest, and one to the blanks.
func (b *binning) byValue(rows []uint32) {
	values := b.column.Categories()
	if codes := b.column.narrow; codes != nil && b.counts == nil {
		b.byCode(rows, codes, values)
		return
	}
	var sizes []int
	valueOf := make([]uint32, len(rows))
	for i, row := range rows {
		value := values.Of(int(row))
		valueOf[i] = uint32(value)
		for value >= len(sizes) {
			sizes = append(sizes, 0)
		}
		sizes[value]++
		if b.counts != nil {
			sizes[value] += int(b.counts[row]) - 1
		}
	}
	binOf := b.binValues(values, sizes)
	for i, row := range rows {
		b.Of[row] = binOf[valueOf[i]]
	}
}

// byCode is [binning.byValue] for a column of few values, each of which it looks up once.
func (b *binning) byCode(rows []uint32, codes []uint8, values *Categories) {
	var met, valueOf [256]int
	for _, row := range rows {
		code := codes[row]
		if met[code] == 0 {
			valueOf[code] = values.Of(int(row))
		}
		met[code]++
	}
	sizes := make([]int, len(values.First)+1)
	for code, n := range met {
		sizes[valueOf[code]] += n
	}
	binOf := b.binValues(values, sizes)
	for _, row := range rows {
		b.Of[row] = binOf[valueOf[codes[row]]]
	}
}

// binValues makes the bins of some values, which have so many cases each, and returns each one's bin.
func (b *binning) binValues(values *Categories, sizes []int) []uint16 {
	var named, blank []int
	for value, size := range sizes {
		if size > 0 && b.column.Key(values.First[value]) == "" {
			blank = append(blank, value)
		} else if size > 0 {
			named = append(named, value)
		}
	}
	slices.SortStableFunc(named, func(i, j int) int { return cmp.Compare(sizes[j], sizes[i]) })
	named, rare := named[:min(len(named), MostValues)], named[min(len(named), MostValues):]
	slices.Sort(named)
	binOf := make([]uint16, len(sizes))
	add := func(bin Bin, members ...int) {
		for _, value := range members {
			binOf[value] = uint16(len(b.All))
		}
		if len(members) > 0 {
			b.All = append(b.All, bin)
		}
	}
	addBlanks := func() {
		add(Bin{BlankName, blankCell.With(), []Condition{b.test(Is, "")}, binIsBlank.With("column", b.Column), math.NaN()}, blank...)
		blank = nil
	}
	for _, value := range named {
		if b.ByValue && blank != nil && blank[0] < value {
			addBlanks()
		}
		v := values.First[value]
		add(b.valueBin(usertext.Clean(v.String()), b.column.Spelling(v)), value)
	}
	add(Bin{"(other)", otherValues.With(), nil, binIsRare.With("column", b.Column), math.NaN()}, rare...)
	addBlanks()
	return binOf
}
