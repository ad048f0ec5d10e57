package analysis

import (
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Population is all the cases that have a score, with a label or not.
type Population struct {
	Rows, Labelled int
	// Flagged is their number, or their weight.
	Flagged float64
	// PositiveShare is undefined if the labels cannot tell it.
	PositiveShare IntervalEstimate
	// AgainstFirst is that share less the one of a slice's first group. It is nil but for the other groups.
	AgainstFirst *IntervalEstimate

	share metrics.Estimate
}

// population is what passes over a sample's rows have found of all of them.
type population struct {
	share metrics.Estimate
	// uncorrected ranks the labelled cases as they come.
	uncorrected *metrics.Ranking
}

// rankSample ranks a model's labelled cases, among any others.
func rankSample(m *dataset.Sample, withShare bool) (Ranking, error) {
	if m.Unlabelled > 0 || m.IsReweighted {
		return rankAmongAll(m, withShare, false)
	}
	labelled, err := m.Rank()
	return Ranking{Ranking: labelled, Sample: m}, err
}

// rankAmongAll gives a part of a partly labelled sample a population, even if all its own rows have a label.
func rankAmongAll(m *dataset.Sample, withShare, isPart bool) (Ranking, error) {
	labelled, err := m.Rank()
	if err != nil {
		return Ranking{}, err
	}
	p := &population{share: metrics.Bare(metrics.Undefined()), uncorrected: labelled}
	if m.IsReweighted {
		if p.uncorrected, err = m.AsGiven().Rank(); err != nil {
			return Ranking{}, err
		}
	}
	if m.Unlabelled == 0 && !isPart {
		return Ranking{labelled, m, p}, nil
	}
	everyone := m.Everyone()
	all, err := everyone.Rank()
	if err != nil {
		return Ranking{}, err
	}
	if withShare && m.Unknowable == 0 {
		design := metrics.NewDesign(everyone.AsRows())
		p.share = design.Estimate(design.PositiveShare(m.AsRows(), m.Scores, metrics.ShareEdges(labelled)))
	}
	return Ranking{labelled.Among(all, m.UnknownSpan()), m, p}, nil
}

// prepare makes the passes after which no threshold needs one.
func (m Ranking) prepare() {
	m.Prepare()
	m.All().Prepare()
	if m.population != nil {
		m.population.uncorrected.Prepare()
	}
}

// Uncorrected returns the labelled cases as they come.
func (m Ranking) Uncorrected() SortedScores {
	if m.population == nil {
		return m.Ranking
	}
	return inDirection(m.population.uncorrected, m.LowerIsPositive())
}

// at is nil if every case has a label.
func (p *population) at(point Point, labelled, unlabelled int, v *param.View) *Population {
	if p == nil || point.All == nil {
		return nil
	}
	return &Population{
		Rows: labelled + unlabelled, Labelled: labelled, Flagged: point.All.Flagged(), PositiveShare: Score(p.share, v), share: p.share,
	}
}

// compareShares sets each group's share of positives against the first's. It takes them to share no cluster.
func compareShares(groups []Group, v *param.View) {
	for i := 1; i < len(groups) && groups[0].Population != nil; i++ {
		own := groups[i].Population
		own.AgainstFirst = new(wald(own.share.Minus(groups[0].Population.share).Padded(), v))
	}
}

// DrawToLabel picks the cases whose labels would tell most of a rule's recall.
func DrawToLabel(d *dataset.Dataset, rule Rule, v *param.View) ([]dataset.Drawn, error) {
	worth := func(scores []float64) []float64 { return rule.Worth(scores, rule.Threshold, rule.Ties) }
	return d.Draw(rule.Sample, worth, v.ToLabel, uint64(v.DrawSeed))
}
