package metrics

import (
	"bytes"
	"errors"
	"math"
	"slices"
)

// Rows is some cases in any order. Each list that is not nil has an entry for every row.
type Rows struct {
	// Classes has 0 for a negative and 1 for a positive. A row with any other value is left out.
	Classes []uint8
	// Weights are sampling weights, so only their ratios matter; unless Counted says that they are numbers of cases.
	Weights []float64
	Counted bool
	// Clusters has the same number for rows that belong together, such as one patient's.
	Clusters []uint32
	Strata   Strata
}

func (r *Rows) weight(i int) float64 {
	if r.Weights == nil {
		return 1
	}
	return r.Weights[i]
}

// cases is how many a row stands for, whatever its sampling weight.
func (r *Rows) cases(i int) float64 {
	if r.Counted {
		return r.Weights[i]
	}
	return 1
}

// Design is how some rows were sampled. It turns their influence on an estimate into its standard error.
type Design struct {
	rows Rows
	census
}

// NewDesign passes over the rows once.
func NewDesign(rows Rows) *Design {
	d := &Design{rows: rows}
	compacted, clusters := compact(rows.Clusters)
	d.rows.Clusters, d.clusters = compacted[0], clusters
	totals := make([][2]float64, clusters)
	isPlain := clusters == 0 && (rows.Weights == nil || rows.Counted)
	var sizes [2]float64
	for i, class := range rows.Classes {
		switch {
		case class > positive:
		case isPlain:
			sizes[class] += d.weight(i)
		case clusters > 0:
			totals[d.cluster(i)][class] += d.weight(i)
		default:
			var alone [2]float64
			alone[class] = d.weight(i)
			d.add(alone)
		}
	}
	for _, cluster := range totals {
		d.add(cluster)
	}
	if isPlain {
		d.census = plainCensus(sizes[negative], sizes[positive])
	}
	d.knownShares = rows.Strata.knownShares()
	return d
}

// IsPlain reports whether the cases are independent and weigh the same.
func (d *Design) IsPlain() bool { return d.isPlain }

func (d *Design) weight(i int) float64 { return d.rows.weight(i) }

func (d *Design) cluster(i int) uint32 {
	if d.rows.Clusters == nil {
		return 0
	}
	return d.rows.Clusters[i]
}

// Influence is an estimate, and how each row sways it.
type Influence struct {
	Value Value
	// Rows has the derivative of the value by each row's weight. It is nil if there are too few cases to tell.
	Rows []float64
	// Step is about the most that one case, or one cluster, could move the value.
	Step         float64
	bias, unseen float64
}

// Estimate gives a value its standard error.
func (d *Design) Estimate(of Influence) Estimate {
	e := d.estimate(of.Value, of.Step, of.Rows != nil, func(i int) float64 { return of.Rows[i] })
	e.bias, e.unseen = of.bias, of.unseen
	return e
}

// Difference estimates one value less another, where both are from these rows.
func (d *Design) Difference(a, b Influence) Estimate {
	isKnown := a.Rows != nil && b.Rows != nil
	e := d.estimate(a.Value-b.Value, max(a.Step, b.Step), isKnown, func(i int) float64 { return a.Rows[i] - b.Rows[i] })
	if e.StandardError > 0 { // two biases cancel only on average
		e.StandardError = Value(math.Hypot(float64(e.StandardError), (a.bias+b.bias)/4))
		e.padding = max(a.unseen, b.unseen)
	}
	return e
}

func (d *Design) estimate(value Value, step float64, isKnown bool, influence func(i int) float64) Estimate {
	if !isKnown {
		return Bare(value)
	}
	t := d.newTally()
	for i, class := range d.rows.Classes {
		if class > positive {
			continue
		}
		t.add(int(class), d.cluster(i), d.weight(i), influence(i))
		if of := d.rows.Strata.Of; of != nil {
			t.byStratum[of[i]] += d.weight(i) * influence(i)
		}
	}
	return t.estimate(value, step)
}

// MeanOf is the plain mean of n values from the same rows, such as each label's AUC. It leaves out those that are undefined.
func MeanOf(n int, each func(k int) (Influence, error)) (Influence, error) {
	var sum Influence
	defined, isKnown := 0.0, true
	for k := range n {
		one, err := each(k)
		if err != nil {
			return sum, err
		}
		if !one.Value.Defined() {
			continue
		}
		defined++
		sum.Value += one.Value
		sum.Step = math.Hypot(sum.Step, one.Step)
		isKnown = isKnown && one.Rows != nil
		if sum.Rows == nil {
			sum.Rows = make([]float64, len(one.Rows))
		}
		for i := 0; isKnown && i < len(one.Rows); i++ {
			sum.Rows[i] += one.Rows[i]
		}
	}
	if !isKnown {
		sum.Rows = nil
	}
	for i := range sum.Rows {
		sum.Rows[i] /= defined
	}
	return Influence{Value: ratio(float64(sum.Value), defined), Rows: sum.Rows, Step: sum.Step / defined}, nil
}

// Areas returns the AUC and the average precision of some scores. It sorts them.
func (d *Design) Areas(scores []float64, lowerIsPositive bool) (auc, averagePrecision Influence, err error) {
	var rows [2][]uint32
	r := &Ranking{lower: lowerIsPositive, counted: d.rows.Counted, census: d.census}
	for class, own := range r.classes() {
		if *own, rows[class], err = d.sortClass(uint8(class), scores); err != nil {
			return auc, averagePrecision, err
		}
	}
	corners := r.cornerPlaces()
	s := r.summarise(corners)
	auc = Influence{Value: s.AUC, Step: r.aucStep(), unseen: r.unseenInAUC()}
	averagePrecision = Influence{Value: s.AveragePrecision, Step: r.precisionStep()}
	if !d.hasAreas() {
		return auc, averagePrecision, nil
	}
	auc.Rows, averagePrecision.Rows = make([]float64, len(scores)), make([]float64, len(scores))
	type influences struct {
		row              uint32
		auc, onPrecision float64
	}
	var waiting []influences // as in a tally
	flush := func() {
		for _, own := range waiting {
			auc.Rows[own.row], averagePrecision.Rows[own.row] = own.auc, own.onPrecision
		}
		waiting = waiting[:0]
	}
	averagePrecision.bias = r.eachStretch(s, corners, func(class, from, to int, onAUC, onPrecision float64) {
		for _, row := range rows[class][from:to] {
			if len(waiting) == atOnce {
				flush()
			}
			waiting = append(waiting, influences{row, onAUC, onPrecision})
		}
	})
	flush()
	return auc, averagePrecision, nil
}

// sortClass also returns the row that each of the sorted scores came from.
func (d *Design) sortClass(which uint8, scores []float64) (class, []uint32, error) {
	if len(scores) != len(d.rows.Classes) {
		return class{}, nil, errors.New("metrics: every row needs a score")
	}
	most := bytes.Count(d.rows.Classes, []byte{which})
	own := Sorted{make([]float64, 0, most), make([]uint32, 0, most)}
	for i, class := range d.rows.Classes {
		if class == which && d.weight(i) > 0 {
			own.Scores = append(own.Scores, scores[i])
			own.Rows = append(own.Rows, uint32(i))
		}
	}
	sorted, err := sortCarrying(own)
	if err != nil || d.rows.Weights == nil {
		return class{scores: sorted.Scores}, sorted.Rows, err
	}
	return *weigh(sorted.Scores, picked(d.rows.Weights, sorted.Rows)), sorted.Rows, nil
}

func picked[T any](all []T, rows []uint32) []T {
	some := make([]T, len(rows))
	for i, row := range rows {
		some[i] = all[row]
	}
	return some
}

// MeanLoss is the mean of a loss over the rows.
func (d *Design) MeanLoss(loss func(i int) float64) Influence {
	total := d.weights[negative] + d.weights[positive]
	rows := make([]float64, len(d.rows.Classes))
	var mean, size, lossy float64
	for i, class := range d.rows.Classes {
		if class <= positive {
			rows[i] = loss(i)
			mean += d.weight(i) / total * rows[i]
			size += d.weight(i) * math.Abs(rows[i])
			if rows[i] != 0 {
				lossy += d.weight(i)
			}
		}
	}
	typical := 0.0 // of a loss that is not 0
	if lossy > 0 {
		typical = size / lossy
	}
	for i := range rows {
		rows[i] = (rows[i] - mean) / total
	}
	units := total / (d.squares.within[negative] + d.squares.within[positive] + 2*d.squares.across) * total
	return Influence{Value: Value(mean), Rows: rows, Step: typical / units}
}

// Cells counts the rows that a rule flags.
func (d *Design) Cells(flags func(i int) bool) Cells {
	c := d.emptyCells(d.rows.Weights != nil && !d.rows.Counted)
	byCluster := make([]cellVector, d.clusters)
	var sum cellVector
	for i, class := range d.rows.Classes {
		if class > positive {
			continue
		}
		cell, weight := cellOf(class, flags(i)), d.weight(i)
		sum[cell] += weight
		switch {
		case d.clusters > 0:
			byCluster[d.cluster(i)][cell] += weight
		case d.isPlain:
			c.products[cell][cell] += weight
		default:
			c.products[cell][cell] += weight * weight
		}
	}
	for _, cluster := range byCluster {
		c.products.add(cluster)
	}
	c.Counts = sum.counts()
	return c
}

// OfCells is any metric of the confusion matrix that a rule gives.
func (d *Design) OfCells(flags func(i int) bool, metric func(Counts) Value) Influence {
	cells := d.Cells(flags)
	slopes, step := cells.Slopes(metric)
	byCell := slopes.vector()
	rows := make([]float64, len(d.rows.Classes))
	for i, class := range d.rows.Classes {
		if class <= positive {
			rows[i] = byCell[cellOf(class, flags(i))]
		}
	}
	return Influence{Value: metric(cells.Counts), Rows: rows, Step: step}
}

// Beside returns the rows of two samples as one, for a difference between samples that share some clusters.
func (r Rows) Beside(other Rows) Rows {
	return Rows{
		Classes:  slices.Concat(r.Classes, other.Classes),
		Weights:  slices.Concat(r.Weights, other.Weights),
		Counted:  r.Counted,
		Clusters: slices.Concat(r.Clusters, other.Clusters),
	}
}
