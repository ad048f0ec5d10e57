package dataset

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

var chancesFallShort = i18n.Phrase("By their chances in {{quote .column}}, the labelled rows stand for about {{count .covered}} of the " +
	"{{count .all}} rows. If some that were drawn have no label yet, or some had no chance of one, the numbers may be biased.")

// weighForLabels lets the rows with a label stand for those without, where they are no fair sample of them.
func weighForLabels(_ context.Context, d Dataset) (_ Dataset, notes []problem.Note, _ error) {
	for samples := range d.alike() {
		if d.Unlabelled+samples[0].Unlabelled == 0 && d.chances == nil {
			continue
		}
		for i := range samples {
			samples[i].recount()
		}
		own, err := d.weighAlike(samples)
		if notes = append(notes, own...); err != nil {
			return d, notes, err
		}
	}
	return d, notes, nil
}

func (d *Dataset) weighAlike(samples []Sample) (notes []problem.Note, err error) {
	union := unionOf(samples)
	labelling, by, err := d.findSelector(union, samples)
	canCorrect := d.Task() == param.Binary
	switch {
	case err != nil:
		return nil, err
	case union.Rows() == 0 && canCorrect:
		eachOf(samples, func(m *Sample) { m.markUnknowable(func(int) bool { return true }) })
		return nil, nil
	case d.chances == nil && labelling.Strata == nil:
		return nil, nil
	case d.chances == nil && !canCorrect:
		selection := selectionOf(labelling, by.name)
		eachOf(samples, func(m *Sample) { m.Selection = selection })
		return nil, nil
	case d.chances == nil && union.weightsStandForAll(labelling, by.scores):
		eachOf(samples, func(m *Sample) { m.IsReweighted = true })
		return nil, nil
	}

	for i := 0; i < len(samples) && canCorrect && labelling.Strata != nil; i++ {
		samples[i].selectedBy = by.scores
	}
	if err := writeOut(samples); err != nil {
		return nil, err
	}
	union = unionOf(samples)
	isUnknowable := union.blindSpots(labelling)
	if d.chances == nil {
		weighByStrata(samples, labelling, by.name)
	} else if notes = d.weighByChances(samples); notes == nil {
		return nil, nil
	}
	if canCorrect {
		eachOf(samples, func(m *Sample) { m.markUnknowable(isUnknowable) })
	}
	return notes, nil
}

func eachOf(samples []Sample, change func(*Sample)) {
	for i := range samples {
		change(&samples[i])
	}
}

// selector is a score that may have decided who got a label.
type selector struct {
	name   string
	scores []float64
}

// findSelector takes the score that tells best which rows have a label. It is often the older of two models.
func (d *Dataset) findSelector(union *Sample, samples []Sample) (best metrics.Labelling, by selector, err error) {
	const mostClasses = 20
	var all []selector
	for _, m := range samples {
		all = append(all, selector{m.Name, m.Scores})
	}
	for class := 0; d.Predictions != nil && class < min(mostClasses, len(d.Predictions.Scores)); class++ {
		all = append(all, selector{d.ClassNames[class], d.Predictions.Scores[class]})
	}
	for _, candidate := range all {
		filled := Sample{Scores: candidate.scores}
		filled.fillGaps(math.Inf(-1)) // a model that gave no score raised no alert
		labelling, err := union.fitLabelling(filled.Scores)
		if err != nil {
			return best, by, err
		}
		if labelling.Evidence > best.Evidence {
			best, by = labelling, selector{candidate.name, filled.Scores}
		}
	}
	return best, by, nil
}

// fitLabelling finds how the chance of a label goes with some scores, which may be nil. It goes by the cases, whatever their weights.
func (m *Sample) fitLabelling(scores []float64) (metrics.Labelling, error) {
	const fewest, ofRarerClass = 10, 0.02
	if scores == nil || m.Rows() == 0 || m.Unlabelled == 0 {
		return metrics.Labelling{}, nil
	}
	all := m.Everyone()
	if all.Scores = scores; !all.Counted {
		all.Weights = nil
	}
	ranking, err := all.Rank()
	if err != nil {
		return metrics.Labelling{}, err
	}
	// Fewer cases than this could not move a rate by much, whatever their truth.
	many := max(fewest, ofRarerClass*float64(min(m.Size[Negative], m.Size[Positive])))
	return metrics.FitLabelling(ranking, many), nil
}

// blindSpots returns the test of whether a row lies where the labels say nothing of the unlabelled. That is where there are none;
// or where, among the lowest scores, only positives have one, as when a miss comes to light only through a complaint.
func (m *Sample) blindSpots(l metrics.Labelling) func(i int) bool {
	const enough = 10
	if l.Strata == nil {
		return func(int) bool { return m.Rows() == 0 }
	}
	negatives := make([]int, len(l.Strata))
	for i, class := range m.Classes {
		if class == Negative {
			negatives[l.StratumOf(m.selectedBy[i])]++
		}
	}
	lowest := len(l.Strata) // from which on no negative has a label
	var positives float64
	for lowest > 0 && negatives[lowest-1] == 0 && l.Strata[lowest-1].Chance() < 0.5 {
		lowest--
		positives += l.Strata[lowest].Labelled
	}
	areComplaints := positives >= enough && l.Strata[0].Chance() >= 0.5 || lowest == 0
	return func(i int) bool {
		stratum := l.StratumOf(m.selectedBy[i])
		return l.Strata[stratum].Labelled == 0 || areComplaints && stratum >= lowest
	}
}

func (m *Sample) markUnknowable(is func(i int) bool) {
	m.Classes = slices.Clone(m.Classes)
	for i, class := range m.Classes {
		if class == unlabelled && is(i) {
			m.Classes[i] = unknowable
		}
	}
	m.recount()
}

// weightsStandForAll reports whether the file's own weights already make the labelled rows as many as all, in every stratum.
func (m *Sample) weightsStandForAll(l metrics.Labelling, scores []float64) bool {
	if m.Weights == nil || m.Counted {
		return false
	}
	var all float64
	labelled, variance := make([]float64, len(l.Strata)), make([]float64, len(l.Strata))
	for i, weight := range m.Weights {
		if m.Uses(i) {
			stratum := l.StratumOf(scores[i])
			labelled[stratum] += weight
			variance[stratum] += weight * max(0, weight-1)
		}
		if isScored(m.Classes[i]) {
			all += weight
		}
	}
	const slack, deviations = 0.25, 4
	for i, stratum := range l.Strata {
		if labelled[i] > 0 && math.Abs(labelled[i]-stratum.Cases) > max(slack*stratum.Cases, deviations*math.Sqrt(variance[i])) {
			return false
		}
	}
	rows := float64(m.Rows() + m.Unlabelled)
	return all > 1.5*rows && math.Abs(floats.Sum(labelled)-rows) < slack*rows
}

func selectionOf(l metrics.Labelling, score string) *Selection {
	s := &Selection{Score: score, Least: 1}
	for _, stratum := range l.Strata {
		s.Least, s.Most = min(s.Least, stratum.Chance()), max(s.Most, stratum.Chance())
	}
	return s
}

func weighByStrata(samples []Sample, l metrics.Labelling, score string) {
	strata := metrics.Strata{Of: make([]uint8, len(samples[0].Classes)), All: l.Strata}
	for i, score := range samples[0].selectedBy {
		strata.Of[i] = uint8(l.StratumOf(score))
	}
	reweigh(samples, func(i int) float64 { return 1 / l.Strata[strata.Of[i]].Chance() })
	selection := selectionOf(l, score)
	selection.IsCorrected = true
	eachOf(samples, func(m *Sample) {
		if m.Selection = selection; m.given == nil { // with the file's own weights, a stratum's total is not known
			m.Strata, m.HasStrata = strata, true
		}
	})
}

// weighByChances has a note if the labelled rows stand for fewer than there are, beyond chance.
func (d *Dataset) weighByChances(samples []Sample) []problem.Note {
	const standardErrors, leastShare = 4, 0.98
	union, selection := unionOf(samples), &Selection{Least: 1, IsCorrected: true}
	chanceOf := func(i int) float64 { return d.chances[union.TableRow(i)] }
	var covered, variance float64
	for i := range union.InFileOrder() {
		chance := chanceOf(i)
		covered, variance = covered+1/chance, variance+(1-chance)/chance/chance
		selection.Least, selection.Most = min(selection.Least, chance), max(selection.Most, chance)
	}
	reweigh(samples, func(i int) float64 { return 1 / chanceOf(i) })
	eachOf(samples, func(m *Sample) { m.Selection = selection })
	all := float64(union.Rows() + union.Unlabelled)
	if covered+standardErrors*math.Sqrt(variance) >= leastShare*all {
		return nil
	}
	return note(warning.ChancesFallShort, chancesFallShort.With("column", d.LabelChance, "covered", math.Round(covered), "all", all))
}
