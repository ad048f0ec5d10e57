package metrics

// Strata says which cases share a weight that was estimated, as the cases of a stratum over those with a label.
// Its size is then known and not a matter of luck, which takes something off each variance.
type Strata struct {
	// Of has each case's index in All. It is nil if the weights are fixed.
	Of  []uint8
	All []Stratum
}

// knownShares says, for each stratum, how much of the square of its total influence is no variance.
// This is the variance of two-phase sampling for stratification, but with one label a stratum gains nothing.
func (s Strata) knownShares() (shares []float64) {
	for _, stratum := range s.All {
		n := max(1, stratum.Labelled)
		shares = append(shares, (1-stratum.Chance())*(n-1)/n/n)
	}
	return shares
}

// stratify gives a class each case's stratum, in the order of its scores.
func (c *class) stratify(of []uint8, strata int) {
	scores, weights := make([][]float64, strata), make([][]float64, strata)
	for i, stratum := range of {
		scores[stratum] = append(scores[stratum], c.scores[i])
		weights[stratum] = append(weights[stratum], c.weight(i, i+1))
	}
	c.strata = of
	for stratum := range strata {
		c.byStratum = append(c.byStratum, weigh(scores[stratum], weights[stratum]))
	}
}

// knownProducts is what the strata take off the products of the cells at a threshold.
func (r *Ranking) knownProducts(threshold float64, ties Ties) (known cellProducts) {
	for stratum, share := range r.knownShares {
		own := Ranking{pos: *r.pos.byStratum[stratum], neg: *r.neg.byStratum[stratum], lower: r.lower}
		cells := own.Counts(threshold, ties).vector()
		for a := range cells {
			for b := range cells {
				known[a][b] += share * cells[a] * cells[b]
			}
		}
	}
	return known
}
