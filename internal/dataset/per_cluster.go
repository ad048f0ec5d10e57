package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
)

var (
	needsCluster = problem.Define(problem.BadParameter,
		"One case is made from the rows of each cluster, and no id repeats here. Choose the column that says which rows belong together.")
	needsRows = problem.Define(problem.BadParameter,
		"One case cannot be made from rows that stand for counts, or that have no score for each class. Judge each row instead.")
	needsTimes = problem.Define(problem.BadParameter, "Rows with their own follow-up times cannot be made one case. Judge each row instead.")
	twoTruths  = problem.Define(problem.BadValue,
		"The rows of one value of {{quote .column}} have both the class {{quote .first}} and {{quote .second}}, so they are not one case. "+
			"Judge each row, or one class against the rest.")
	mixedLabels = i18n.Phrase("{{count .n}} {{if one .n}}value{{else}}values{{end}} of {{quote .column}} " +
		"{{if one .n}}has{{else}}have{{end}} both positive and negative rows. A case counts as positive if any of its rows is.")
)

// mergeClusters makes one case of each cluster's rows. The first row stands for it, and the others are left out.
func mergeClusters(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
	how := d.Chosen.PerCluster
	switch {
	case how == "":
		return d, nil, nil
	case d.Cluster == nil:
		return d, nil, needsCluster.With().Ask("cluster")
	case d.times != nil:
		return d, nil, needsTimes.With().Ask("per_cluster", param.None)
	case d.counts != nil || d.Predictions != nil && d.Predictions.Scores == nil:
		return d, nil, needsRows.With().Ask("per_cluster", param.None)
	case d.Samples[0].Clusters == nil: // each row is a case already
		return d, nil, nil
	}
	mixed := 0
	classes := slices.Repeat([]uint8{leftOut}, len(d.classes))
	for i := range d.Samples {
		m := &d.Samples[i]
		cases := casesOf(m, d.Predictions == nil)
		if d.Predictions == nil {
			mixed = max(mixed, cases.mergeTwoClasses(m, how))
		} else if err := d.mergeManyClasses(cases, m, how); err != nil {
			return d, nil, err
		}
		m.Weights = cases.merged(m.Weights, param.ByMean)
		m.Amounts = cases.merged(m.Amounts, bySum)
		m.Size = [2]int{}
		for _, first := range cases.firsts {
			if m.Uses(first) {
				m.Size[m.Classes[first]]++
			}
			classes[m.TableRow(first)] = m.Classes[first]
		}
		if d.Paired || m.Stacked == "" {
			m.Clusters = nil
		}
	}
	d.classes, d.Size, d.Unlabelled = classes, [2]int{}, 0
	for _, class := range classes {
		if class <= Positive {
			d.Size[class]++
		} else if class == unlabelled {
			d.Unlabelled++
		}
	}
	if mixed > 0 {
		return d, note(warning.MixedLabels, mixedLabels.With("n", mixed, "column", d.Cluster.Column)), nil
	}
	return d, nil, nil
}

const bySum = "sum"

// clusterCases has the case of each row, or −1 if it is not in use, and the first row of each case.
type clusterCases struct {
	of     []int32
	firsts []int
}

func casesOf(m *Sample, withUnlabelled bool) clusterCases {
	cases := clusterCases{of: slices.Repeat([]int32{-1}, len(m.Classes))}
	byCluster := make([]int32, slices.Max(m.Clusters)+1) // one more than the case; 0 until met
	for i, cluster := range m.Clusters {
		if !m.Uses(i) && (!withUnlabelled || m.Classes[i] != unlabelled) {
			continue
		}
		if byCluster[cluster] == 0 {
			cases.firsts = append(cases.firsts, i)
			byCluster[cluster] = int32(len(cases.firsts))
		}
		cases.of[i] = byCluster[cluster] - 1
	}
	return cases
}

// merged returns a copy of some values, in which each case's first row has the case's value.
func (c clusterCases) merged(values []float64, how string) []float64 {
	if values == nil {
		return nil
	}
	merged, sizes := slices.Clone(values), make([]float64, len(c.firsts))
	for i, own := range c.of {
		if own < 0 || math.IsInf(values[i], 0) { // a case lacks a score only if all its rows do
			continue
		}
		sizes[own]++
		switch soFar := &merged[c.firsts[own]]; {
		case sizes[own] == 1:
			*soFar = values[i]
		case how == param.ByHighest:
			*soFar = math.Max(*soFar, values[i])
		case how == param.ByLowest:
			*soFar = math.Min(*soFar, values[i])
		case how == param.ByMean: // which leaves equal scores exactly as they were
			*soFar += (values[i] - *soFar) / sizes[own]
		default:
			*soFar += values[i]
		}
	}
	return merged
}

// mergeTwoClasses returns how many cases have rows of both classes.
func (c clusterCases) mergeTwoClasses(m *Sample, how string) (mixed int) {
	has := make([][2]bool, len(c.firsts))
	for i, own := range c.of {
		if own >= 0 && m.Uses(i) {
			has[own][m.Classes[i]] = true
		}
	}
	m.Scores = c.merged(m.Scores, how)
	m.Classes = slices.Repeat([]uint8{leftOut}, len(m.Classes))
	for own, first := range c.firsts {
		switch {
		case has[own][Positive]:
			m.Classes[first] = Positive
		case has[own][Negative]:
			m.Classes[first] = Negative
		default:
			m.Classes[first] = unlabelled
		}
		if has[own][Positive] && has[own][Negative] {
			mixed++
		}
	}
	return mixed
}

// mergeManyClasses merges each class's scores, and predicts from those.
func (d *Dataset) mergeManyClasses(c clusterCases, m *Sample, how string) error {
	p := &Predictions{Truth: slices.Clone(d.Predictions.Truth), Scores: slices.Clone(d.Predictions.Scores)}
	d.Predictions = p
	for i, own := range c.of {
		if own < 0 || c.firsts[own] == i {
			continue
		}
		if first := p.Truth[c.firsts[own]]; p.Truth[i] != first {
			refusal := twoTruths.With("column", d.Cluster.Column, "first", d.ClassNames[first], "second", d.ClassNames[p.Truth[i]])
			return refusal.Ask("per_cluster", param.None)
		}
		p.Truth[i] = -1
	}
	for class, scores := range p.Scores {
		p.Scores[class] = c.merged(scores, how)
	}
	p.Predicted, m.Scores = p.Scores.Predict()
	m.Classes = slices.Repeat([]uint8{leftOut}, len(m.Classes))
	for _, first := range c.firsts {
		m.Classes[first] = Negative
		if p.Predicted[first] == p.Truth[first] {
			m.Classes[first] = Positive
		}
	}
	return nil
}
