package metrics

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// drawCounted draws a class's cases again, a row at a time: how many of the draws that are left fall in it is binomial.
func drawCounted(random *rand.PCG, from *class) (in, out class) {
	var drawn, amounts, leftOut weighing
	cases := from.weight(0, len(from.scores))
	draws := cases
	for i, score := range from.scores {
		count := from.weight(i, i+1)
		times := draws
		if count < cases && draws > 0 {
			times = distuv.Binomial{N: draws, P: count / cases, Src: random}.Rand()
		}
		cases, draws = cases-count, draws-times
		drawn.add(score, times, times)
		if from.amounts != nil {
			amounts.add(score, times, from.amounts.weight(i, i+1)*times/count)
		}
		missed := neverDrawn(random, count, times)
		leftOut.add(score, missed, missed)
	}
	in = *weigh(drawn.scores, drawn.weights)
	if from.amounts != nil {
		in.amounts = weigh(amounts.scores, amounts.weights)
	}
	return in, *weigh(leftOut.scores, leftOut.weights)
}

type weighing struct{ scores, weights []float64 }

func (w *weighing) add(score, cases, weight float64) {
	if cases > 0 {
		w.scores, w.weights = append(w.scores, score), append(w.weights, weight)
	}
}

// neverDrawn returns how many of some cases are missed by so many draws among them. Past a few, that is as good as normal.
func neverDrawn(random *rand.PCG, cases, draws float64) float64 {
	const few = 50
	if draws <= few || cases <= 1 {
		missed := cases
		for range int(min(draws, few)) {
			if float64(randomBelow(random, int(cases))) < missed {
				missed--
			}
		}
		return missed
	}
	load, missing := draws/cases, math.Exp(draws*math.Log1p(-1/cases))
	variance := cases * math.Exp(-load) * (1 - (1+load)*math.Exp(-load))
	missed := distuv.Normal{Mu: cases * missing, Sigma: math.Sqrt(max(variance, 0)), Src: random}.Rand()
	return min(max(math.Round(missed), cases-draws, 0), cases-1)
}
