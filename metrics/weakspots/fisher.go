package weakspots

import "math"

// Tally counts some cases, and the mistakes among them.
type Tally struct{ Cases, Mistakes int }

// Rate is the share of the cases that are mistakes.
func (t Tally) Rate() float64 { return float64(t.Mistakes) / float64(t.Cases) }

func (t Tally) without(part Tally) Tally {
	return Tally{t.Cases - part.Cases, t.Mistakes - part.Mistakes}
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		log, _ := math.Lgamma(float64(n + 1))
		return log
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// logP is the logarithm of Fisher's exact one-sided p-value: the chance that a part
// drawn at random from the whole holds this many mistakes or more. Logarithms keep
// overwhelming evidence in order. A part that is no worse than the whole gets p = 1.
func logP(part, whole Tally) float64 {
	if part.Rate() <= whole.Rate() {
		return 0
	}
	right := whole.Cases - whole.Mistakes
	first := logChoose(whole.Mistakes, part.Mistakes) + logChoose(right, part.Cases-part.Mistakes) - logChoose(whole.Cases, part.Cases)
	sum := 1.0
	for k, term := part.Mistakes, 1.0; term > 1e-17*sum; k++ {
		term *= float64(whole.Mistakes-k) * float64(part.Cases-k) / (float64(k+1) * float64(right-part.Cases+k+1))
		sum += term
	}
	return min(0, first+math.Log(sum))
}
