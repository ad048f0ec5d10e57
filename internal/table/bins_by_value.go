package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/usertext"
)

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
