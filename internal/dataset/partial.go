package dataset

import (
	"iter"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// Truth says how much of a model's truth is not known, and what was done about that.
type Truth struct {
	// Unlabelled counts the cases with a score and no known truth. No labelled case can stand for the Unknowable among them.
	Unlabelled, Unknowable int
	// Selection is nil unless getting a label depended on a score, or its chances are given.
	Selection *Selection
	// IsReweighted means that the labelled cases have been weighted to stand for the others.
	// HasStrata means that those weights are nothing but the estimated chances of a label.
	IsReweighted, HasStrata bool
}

// Selection is how the cases came by their labels.
type Selection struct {
	// Score names the one that decided. It is empty if the file gives the chances.
	Score string
	// Least and Most are the ends of the chances of a label.
	Least, Most float64
	// IsCorrected is false for many classes or labels, unless the file gives the chances.
	IsCorrected bool
}

// alike parts the samples into runs that list the same cases, and so share their weights.
func (d *Dataset) alike() iter.Seq[[]Sample] {
	if d.Paired {
		return slices.Chunk(d.Samples, len(d.Samples))
	}
	return slices.Chunk(d.Samples, 1)
}

// unionOf is the first of some paired samples, with the rows that any of them has.
func unionOf(samples []Sample) *Sample {
	union := samples[0]
	union.Classes = slices.Clone(union.Classes)
	for _, m := range samples[1:] {
		for i, class := range m.Classes {
			if !isScored(union.Classes[i]) || class <= Positive {
				union.Classes[i] = class
			}
		}
	}
	union.recount()
	return &union
}

// writeOut readies some paired samples for sampling weights.
func writeOut(samples []Sample) (err error) {
	if !samples[0].Counted {
		return nil
	}
	rows, err := unionOf(samples).rowOfEachCase()
	for i := 0; i < len(samples) && err == nil; i++ {
		samples[i].Counted, samples[i].Weights = false, nil
		samples[i] = samples[i].only(rows)
	}
	return err
}

// reweigh multiplies the weight of each labelled row of some paired samples. They must have been through [writeOut].
func reweigh(samples []Sample, factor func(i int) float64) {
	union := unionOf(samples)
	weights := make([]float64, len(union.Classes))
	for i := range weights {
		if weights[i] = union.Weight(i); union.Uses(i) {
			weights[i] *= factor(i)
		}
	}
	for i := range samples {
		m := &samples[i]
		m.given, m.Weights = m.AsGiven().Weights, weights
		m.IsReweighted, m.HasStrata, m.Strata = true, false, metrics.Strata{}
	}
}

// AsGiven returns the sample without any correction.
func (m *Sample) AsGiven() *Sample {
	if !m.IsReweighted {
		return m
	}
	given := *m
	given.Weights, given.Strata, given.IsReweighted = m.given, metrics.Strata{}, false
	return &given
}

// Everyone returns all the rows with a score. Its positives are those with a label, and its negatives those without.
func (m *Sample) Everyone() *Sample {
	all := *m.AsGiven()
	all.Classes, all.Amounts = slices.Clone(m.Classes), nil
	for i, class := range m.Classes {
		if class <= Positive {
			all.Classes[i] = Positive
		} else if isScored(class) {
			all.Classes[i] = Negative
		}
	}
	all.recount()
	return &all
}

// UnknownSpan returns the range of the unknowable cases' scores, or nil if there are none.
func (m *Sample) UnknownSpan() *metrics.Span {
	if m.Unknowable == 0 {
		return nil
	}
	span := &metrics.Span{Lowest: math.Inf(1), Highest: math.Inf(-1)}
	for i, class := range m.Classes {
		if class == unknowable {
			span.Lowest, span.Highest = min(span.Lowest, m.Scores[i]), max(span.Highest, m.Scores[i])
		}
	}
	return span
}

// RowsByGroup lists the rows with a score in each of n groups, given the group of each row.
func RowsByGroup(m *Sample, groups []uint16, n int) [][]uint32 {
	rows := make([][]uint32, n)
	for i, class := range m.Classes {
		if isScored(class) {
			rows[groups[i]] = append(rows[groups[i]], uint32(i))
		}
	}
	return rows
}

// Part returns the model on some of its rows, with the weights of the whole. Where the whole has labels, a part may have none.
func (m *Sample) Part(rows []uint32) (*Sample, error) {
	part := m.only(rows)
	if part.selectedBy == nil && part.Rows() > 0 {
		return &part, nil
	}
	labelling, err := part.fitLabelling(part.selectedBy)
	part.markUnknowable(part.blindSpots(labelling))
	return &part, err
}

var needsLabels = problem.Define(problem.BadParameter, "{{.what}} needs true labels{{if .some}} over the whole range of scores. "+
	"Filter to the range that has them, or label some of the other cases{{else}}, and these cases have none. Label some of them{{end}}.")

// NeedLabels is the refusal of what cannot be done for a dataset that [Description.IsBlind].
func (d *Description) NeedLabels(what any) *problem.Error {
	return needsLabels.With("what", what, "some", d.Rows() > 0)
}
