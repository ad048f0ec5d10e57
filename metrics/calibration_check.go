package metrics

import "math"

// OddsTolerance is the factor by which odds may be wrong, and still count as right.
const OddsTolerance = 1.25

// CalibrationCheck says whether scores can be believed as probabilities. If it shows neither that they are right
// nor that they are wrong, that cannot be told.
type CalibrationCheck struct {
	IsRight, IsWrong bool
	// Says and Happens are the mean score and the share of positives in the band that misjudges the most cases.
	// If some are shown to be wrong, it is one of those.
	Says, Happens float64
	// TimesMore is about how many times as many cases would show right probabilities to be so.
	TimesMore float64
}

// riskBand is the cases between two scores. Least and most are the positives to expect if their odds are only just tolerable.
type riskBand struct {
	low, high         float64
	cases, positives  float64
	says, least, most float64
}

func (b *riskBand) add(score, cases, positives float64) {
	shifted := func(factor float64) float64 { return factor * score / (1 - score + factor*score) }
	b.low, b.high = min(b.low, score), max(b.high, score)
	b.cases += cases
	b.positives += positives
	b.says += cases * score
	b.least += cases * shifted(1/OddsTolerance)
	b.most += cases * shifted(OddsTolerance)
}

// eachRisk visits every distinct score, from the highest down.
func (r *Ranking) eachRisk(visit func(score, cases, positives float64)) {
	i, j := len(r.pos.scores), len(r.neg.scores)
	r.walkDown(false, func(score float64, nextI, nextJ int) bool {
		positives := r.pos.weight(nextI, i)
		if cases := positives + r.neg.weight(nextJ, j); cases > 0 && !math.IsInf(score, 0) {
			visit(score, cases, positives)
		}
		i, j = nextI, nextJ
		return true
	})
}

// riskBands gives high, middle and low scores that tell equally much of their odds, and then all of them.
func (r *Ranking) riskBands() []riskBand {
	const thirds = 3
	empty := riskBand{low: 1}
	whole, bands := empty, []riskBand{empty}
	var information, soFar float64
	r.eachRisk(func(score, cases, positives float64) {
		whole.add(score, cases, positives)
		information += cases * score * (1 - score)
	})
	r.eachRisk(func(score, cases, positives float64) {
		own := cases * score * (1 - score)
		if soFar > 0 && len(bands) < thirds && soFar+own/2 > information*float64(len(bands))/thirds && own > 0 {
			bands = append(bands, empty)
		}
		soFar += own
		bands[len(bands)-1].add(score, cases, positives)
	})
	return append(bands, whole)
}

// CheckCalibration is for scores from 0 to 1. It gives nil if a band has too few clusters for an interval.
//
// They are right if two one-sided tests at 5% rule out intolerable odds in every band. They are wrong if one
// band's are intolerable at 1%, which allows for there being several.
func (r *Ranking) CheckCalibration() *CalibrationCheck {
	// An interval that reaches this share of the way to the tolerance fits within it for four samples in five.
	const narrowEnough = 0.48
	check, misjudged := &CalibrationCheck{IsRight: true}, -1.0
	bands := r.riskBands()
	for i, b := range bands {
		likely := r.rateBetween(b.low, b.high, Confidence{Level: 0.9, Exact: true})
		possible := r.rateBetween(b.low, b.high, Confidence{Level: 0.98, Exact: true})
		if likely == nil || possible == nil {
			return nil
		}
		least, most := b.least/b.cases, b.most/b.cases
		check.IsRight = check.IsRight && least <= likely[0] && likely[1] <= most
		tooWide := (likely[1] - likely[0]) / (most - least) / narrowEnough
		check.TimesMore = max(check.TimesMore, tooWide*tooWide)

		isWrong, own := possible[1] < least || possible[0] > most, math.Abs(b.says-b.positives)
		isWorse := own > misjudged && i < len(bands)-1
		if isWrong && !check.IsWrong || isWrong == check.IsWrong && isWorse {
			check.IsWrong, check.Says, check.Happens, misjudged = isWrong, b.says/b.cases, b.positives/b.cases, own
		}
	}
	return check
}
