package dataset

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// Censored is a model's scores that are only known to lie beyond a limit.
type Censored struct {
	Cases int
	// Above is false for the scores that lie below the measured ones.
	Above bool
	// Limit is the one nearest to the measured scores, and StandIn the score that they all get.
	Limit, StandIn float64
}

// The sides of the measured scores.
const (
	BelowLimit = 0
	AboveLimit = 1
)

var (
	beyondLimit = i18n.Phrase("is beyond a limit of measurement. Rank such values beyond all the measured ones. " +
		"Or skip such rows, which leaves out the most extreme cases and biases the result.")
	cannotRank = i18n.Phrase("is a limit that measured values lie beyond, so its place among them is not known. " +
		"Write each such value as the limit too, or filter to rows that share one limit; or skip such rows, which may bias the result.")
	rankedBeyond = i18n.Phrase("{{count .n}} {{if one .n}}value{{else}}values{{end}} of {{quote .model}} {{if one .n}}is{{else}}are{{end}} " +
		"{{if .above}}above{{else}}below{{end}} a limit of {{exact .limit}}, and {{if one .n}}is{{else}}are{{end}} ranked beyond all the " +
		"measured ones, {{if one .n}}as{{else}}tied at{{end}} {{exact .standIn}}.")
)

func (n *numbers) mayBeCensored() bool {
	return n.use == asScore && n.levels == nil && n.Type != table.Date
}

// limitsOf finds the limits among the rows in the filter. It also returns the first row whose limit
// lies among the measured values, or −1.
func (r *cellReader) limitsOf(n *numbers) (limits [2]Censored, rows [2][]int, within int) {
	// The lower side is turned over, so that on each side beyond means greater.
	edges, farthest := [2]float64{math.Inf(-1), math.Inf(-1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for row, x := range n.values {
		if !math.IsNaN(x) && r.selection.Has(row) {
			edges = [2]float64{max(edges[BelowLimit], -x), max(edges[AboveLimit], x)}
		}
	}
	nearest := [2]float64{math.Inf(1), math.Inf(1)}
	for row, x := range n.values {
		if !math.IsNaN(x) || !r.selection.Has(row) {
			continue
		}
		limit, side, sign := number.ReadLimit(n.At(row).Text), BelowLimit, -1.0
		if !limit.Valid() {
			continue
		} else if limit.Above {
			side, sign = AboveLimit, 1
		}
		at := sign * limit.Value()
		if limit.Ambiguous() && at < edges[side] { // >1.000 among hundreds
			at = sign * limit.Comma
		}
		if at < edges[side] || at == edges[side] && limit.OrEqual {
			return limits, rows, row
		}
		rows[side], nearest[side], farthest[side] = append(rows[side], row), min(nearest[side], at), max(farthest[side], at)
		limits[side].Limit, limits[side].StandIn = sign*nearest[side], sign*(farthest[side]+cmp.Or(math.Abs(farthest[side])/2, 1))
	}
	return limits, rows, -1
}

// rankCensored leaves the scores as they are if one cannot be ranked, for screening to refuse or to skip.
func (r *cellReader) rankCensored(n *numbers) {
	limits, rows, within := r.limitsOf(n)
	if within >= 0 || len(rows[BelowLimit])+len(rows[AboveLimit]) == 0 {
		return
	}
	n.values = slices.Clone(n.values)
	n.censored = limits
	n.censored[AboveLimit].Above = true
	for side, own := range rows {
		for _, row := range own {
			n.values[row], n.censored[side].Cases = limits[side].StandIn, 1 // until they are counted
		}
	}
}

func (r *cellReader) offerRanking(n *numbers, row int, class uint8) error {
	if _, _, within := r.limitsOf(n); within >= 0 {
		return r.badCell(n.Column, within, class, cannotRank)
	}
	err := r.badCell(n.Column, row, class, beyondLimit)
	if problem.Is(err, problem.BadValue) {
		return problem.From(err).Ask("rank_censored", "true")
	}
	return err
}

// countCensored counts those that each model uses.
func countCensored(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
	var notes []problem.Note
	for i := range d.Samples {
		m := &d.Samples[i]
		for side := range m.Censored {
			c := &m.Censored[side]
			if c.Cases == 0 {
				continue
			}
			c.Cases = 0
			for at, score := range m.Scores {
				if score == c.StandIn && m.Classes[at] <= Positive {
					c.Cases += d.casesIn(m.TableRow(at))
				}
			}
			if c.Cases > 0 {
				message := rankedBeyond.With("n", c.Cases, "model", m.Name, "above", c.Above, "limit", c.Limit, "standIn", c.StandIn)
				notes = append(notes, note(warning.CensoredScores, message)...)
			}
		}
	}
	return d, notes, nil
}
