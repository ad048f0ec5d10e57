package weakspots

import "math"

// Tally counts some cases, and the mistakes among them.
type Tally struct{ Cases, Mistakes int }

// Rate is the share of the cases that are mistakes.
func (t Tally) Rate() float64 { return float64(t.Mistakes) / float64(t.Cases) }

func (t Tally) without(part Tally) Tally {
	return Tally{t.Cases - part.Cases, t.Mistakes - part.Mistakes}
}

// evidence is a tally of plain cases, which need not be whole.
type evidence struct{ cases, mistakes float64 }

func (e evidence) rate() float64 { return e.mistakes / e.cases }

func logChoose(n, k float64) float64 {
	logFactorial := func(n float64) float64 {
		log, _ := math.Lgamma(n + 1)
		return log
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// logP is the logarithm of Fisher's exact one-sided p-value: the chance that a part
// drawn at random from the whole holds this many mistakes or more. Logarithms keep
// overwhelming evidence in order. A part that is no worse than the rest gets p = 1.
func logP(part, rest evidence) float64 {
	if !(part.rate() > rest.rate()) {
		return 0
	}
	wrong, all := part.mistakes+rest.mistakes, part.cases+rest.cases
	right := all - wrong
	first := logChoose(wrong, part.mistakes) + logChoose(right, part.cases-part.mistakes) - logChoose(all, part.cases)
	sum := 1.0
	for k, term := part.mistakes, 1.0; term > 1e-17*sum; k++ {
		term *= max(0, wrong-k) * max(0, part.cases-k) / ((k + 1) * (right - part.cases + k + 1))
		sum += term
	}
	return min(0, first+math.Log(sum))
}
