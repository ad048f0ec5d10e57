package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// missingCodes are what programs write for a score that they could not give.
var missingCodes = []float64{-1, -9, -99, -999, -9999, 999, 9999}

var noSuchMark = i18n.Phrase("na names {{list .marks}}, which no cell has. Another column’s value is written as COLUMN:VALUE.")

var codedMissing = i18n.Phrase("In {{quote .column}}, {{exact .code}} lies far from the other scores, " +
	"so those rows count as having no score. If it is a real one, set na to none.")

// markUnknowns blanks the values that mean "not known", in each column that has a role.
func markUnknowns(ctx context.Context, d Dataset) (_ Dataset, notes []problem.Note, _ error) {
	r := d.Chosen
	d.missingCodes = map[int][]float64{}
	blank := func(c *table.Column, isUnknown func(table.Value) bool) *table.Column {
		blanked := c.Blanking(func(v table.Value) bool {
			if !isUnknown(v) {
				return false
			}
			if codes := d.missingCodes[c.Position]; v.Type == table.Number && !slices.Contains(codes, v.Number) {
				d.missingCodes[c.Position] = append(codes, v.Number)
			}
			return true
		})
		d.replace(blanked)
		d.HasUnknownMarks = d.HasUnknownMarks || blanked.Missing > c.Missing
		return blanked
	}
	for _, info := range d.Table.Columns {
		isLabel := info.Position == r.Label || r.IsClassTruth(info.Position)
		// Among a column for each class, a far value is a class that was ruled out.
		isLoneScore := len(r.Softmax) == 0 && slices.Contains(r.Scores, info.Position) || r.Task == param.MultiLabel && r.IsScore(info.Position)
		isUnknown := r.UnknownsIn(&d.Header, info.Position, isLabel)
		if isUnknown == nil && !isLoneScore || !r.Has(info.Position) {
			continue
		}
		c, err := d.column(ctx, info.Position)
		if err != nil {
			return d, nil, err
		}
		if isUnknown != nil && (c.FewCodes() == nil || c.Holds(isUnknown)) {
			c = blank(c, isUnknown)
		}
		if !isLoneScore || !r.GuessesUnknowns() {
			continue
		}
		for _, code := range farCodesIn(c) {
			c = blank(c, func(v table.Value) bool { return v.Type == table.Number && v.Number == code })
			notes = append(notes, note(warning.CodedMissing, codedMissing.With("column", c.Name, "code", code))...)
		}
	}
	if hasMarks := slices.ContainsFunc(r.Unknowns, isMark); hasMarks && !d.HasUnknownMarks {
		notes = append(notes, note(warning.UnknownValue, noSuchMark.With("marks", r.Unknowns))...)
	}
	return d, notes, nil
}

func isMark(value string) bool { return value != param.None && value != param.Auto }

// farCodesIn lists the codes that repeat, and lie at least as far from the other scores as their whole range.
func farCodesIn(c *table.Column) (far []float64) {
	if c.Type != table.Number {
		return nil
	}
	scores := c.Numbers(asNumber)
	if !reachesACode(scores) || isShortScale(scores) {
		return nil
	}
	counts, lowest, highest := make([]int, len(missingCodes)), math.Inf(1), math.Inf(-1)
	for _, x := range scores {
		if x == math.Trunc(x) && slices.Contains(missingCodes, x) {
			counts[slices.Index(missingCodes, x)]++
		} else if !math.IsNaN(x) {
			lowest, highest = min(lowest, x), max(highest, x)
		}
	}
	for i, code := range missingCodes {
		if counts[i] > 1 && max(lowest-code, code-highest) >= highest-lowest {
			far = append(far, code)
		}
	}
	return far
}

// isShortScale reports whether there are at most ten values, as in a rating, of which −1 may well be one.
func isShortScale(scores []float64) bool {
	const most = 10
	var values []float64
	for i := 0; i < len(scores) && len(values) <= most; i++ {
		if x := scores[i]; !math.IsNaN(x) && !slices.Contains(values, x) {
			values = append(values, x)
		}
	}
	return len(values) <= most
}

// reachesACode is the only pass that probabilities need, so it is a plain loop.
func reachesACode(scores []float64) bool {
	for _, x := range scores {
		if x <= -1 || x >= 999 {
			return true
		}
	}
	return false
}
