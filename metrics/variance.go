package metrics

import (
	"math"
	"slices"
)

// FewestClusters is how many clusters an interval or a test needs.
const FewestClusters = 5

// The indexes of the two classes.
const (
	negative = 0
	positive = 1
)

// census counts a sample's units, which are its clusters if it has any, and otherwise its cases.
type census struct {
	// units has those with a case of each class, and allUnits those with any.
	units    [2]float64
	allUnits float64
	// weights has each class's total, and squares the sums of the products of each unit's totals.
	weights [2]float64
	squares squares
	// clusters is one more than the highest cluster's number, or 0.
	clusters int
	// isPlain means that the cases are independent and weigh the same.
	isPlain bool
	// knownShares is nil unless the weights were estimated in [Strata].
	knownShares []float64
}

// squares sums, over the units, a value of each class times itself and times the other's.
type squares struct {
	within [2]float64
	across float64
}

func (s *squares) add(unit [2]float64) {
	s.within[negative] += unit[negative] * unit[negative]
	s.within[positive] += unit[positive] * unit[positive]
	s.across += unit[negative] * unit[positive]
}

func plainCensus(negatives, positives float64) census {
	sizes := [2]float64{negatives, positives}
	return census{units: sizes, allUnits: negatives + positives, weights: sizes, squares: squares{within: sizes}, isPlain: true}
}

// add counts a unit, given its weight in each class.
func (c *census) add(unit [2]float64) {
	for class, weight := range unit {
		if weight > 0 {
			c.units[class]++
			c.weights[class] += weight
		}
	}
	if unit != [2]float64{} {
		c.allUnits++
	}
	c.squares.add(unit)
}

// effective is Kish's (1965) size of a class: how many equal units would tell as much.
func (c *census) effective(class int) float64 {
	return c.weights[class] / c.squares.within[class] * c.weights[class]
}

func (c *census) isEnough() bool {
	return c.allUnits >= 2 && (c.clusters == 0 || c.allUnits >= FewestClusters)
}

func (c *census) emptyCells(isWeighted bool) Cells {
	return Cells{isPlain: c.isPlain, tooFew: c.clusters > 0 && !c.isEnough(), isClustered: c.clusters > 0, isWeighted: isWeighted}
}

// hasAreas reports whether an area under a curve can have a standard error.
func (c *census) hasAreas() bool { return min(c.units[negative], c.units[positive]) >= 2 }

// tally adds up the influence of the cases on one estimate. It is the one place where a design becomes a variance.
type tally struct {
	*census
	// byCluster has a list for each class, so that the larger is all that most cases touch.
	// It is empty for independent cases, which go straight into sums.
	byCluster [2][]float64
	// waiting is added to byCluster in a loop of its own, in which the processor can wait for many clusters at once.
	waiting   []contribution
	sums      squares
	byStratum []float64
}

type contribution struct {
	cluster, class uint32
	amount         float64
}

// atOnce is how many cases are gathered before their clusters are visited.
const atOnce = 1024

func (t *tally) flush() {
	for _, c := range t.waiting {
		t.byCluster[c.class&1][c.cluster] += c.amount
	}
	t.waiting = t.waiting[:0]
}

func (c *census) newTally() *tally {
	return &tally{census: c, byCluster: [2][]float64{c.newSums(), c.newSums()}, byStratum: make([]float64, len(c.knownShares))}
}

// newSums has a sum for each cluster. Fresh memory that is read before it is written faults twice, hence the clearing.
func (c *census) newSums() []float64 {
	sums := make([]float64, c.clusters)
	clear(sums)
	return sums
}

// add takes a case, and the influence of each unit of its weight. Among plain cases, the weight is a number of them.
func (t *tally) add(class int, cluster uint32, weight, influence float64) {
	switch whole := weight * influence; {
	case t.clusters > 0:
		t.waiting = append(t.waiting, contribution{cluster, uint32(class), whole})
		if len(t.waiting) == atOnce {
			t.flush()
		}
	case t.isPlain:
		t.sums.within[class] += whole * influence
	default:
		t.sums.within[class] += whole * whole
	}
}

// estimate uses Obuchowski's (1997) variance. With one case in each cluster, that of an AUC is DeLong's.
func (t *tally) estimate(value Value, step float64) Estimate {
	if !t.isEnough() || !value.Defined() {
		return Bare(value)
	}
	t.flush()
	for cluster := range t.clusters {
		t.sums.add([2]float64{t.byCluster[negative][cluster], t.byCluster[positive][cluster]})
	}
	var parts [2]float64
	for class, sum := range t.sums.within {
		parts[class] = bessel(t.units[class]) * sum
	}
	variance := parts[negative] + parts[positive] + 2*bessel(t.allUnits)*t.sums.across
	for stratum, sum := range t.byStratum {
		variance -= t.knownShares[stratum] * sum * sum
	}
	const onlyRounding = 1e-29
	if variance*t.allUnits < onlyRounding {
		variance = 0
	}
	return Estimate{Value: value, StandardError: Value(math.Sqrt(variance)), freedom: t.freedom(parts), isNormal: t.isPlain, step: step}
}

// bessel allows for a variance being measured about the sample's own mean.
func bessel(units float64) float64 { return units / max(1, units-1) }

// freedom is Satterthwaite's, given each class's part of a variance.
func (c *census) freedom(parts [2]float64) float64 {
	most := c.allUnits - 1
	whole := parts[negative] + parts[positive]
	if c.isPlain || whole == 0 {
		return most
	}
	var spread float64
	for class, part := range parts {
		if part > 0 {
			share := part / whole
			spread += share * share / max(1, c.effective(class)-1)
		}
	}
	return min(most, 1/spread)
}

// compact returns lists of clusters with numbers that are small enough to be indexes, and one more than the highest.
func compact(lists ...[]uint32) (compacted [][]uint32, clusters int) {
	cases := 0
	for _, list := range lists {
		if len(list) > 0 {
			cases += len(list)
			clusters = max(clusters, int(slices.Max(list))+1)
		}
	}
	if clusters <= 2*cases {
		return lists, clusters
	}
	numbers := map[uint32]uint32{}
	for _, list := range lists {
		list = slices.Clone(list)
		for i, cluster := range list {
			if _, isMet := numbers[cluster]; !isMet {
				numbers[cluster] = uint32(len(numbers))
			}
			list[i] = numbers[cluster]
		}
		compacted = append(compacted, list)
	}
	return compacted, len(numbers)
}
