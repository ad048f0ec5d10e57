package multiclass

import "math"

// Softmax turns each row's logits into probabilities: exp(x) over the row's sum of those.
// A row with a NaN is NaN in every class.
func (s Scores) Softmax() Scores {
	if len(s) == 0 {
		return nil
	}
	// Taking each row's greatest from it keeps exp from overflowing.
	greatest, sums := append([]float64(nil), s[0]...), make([]float64, len(s[0]))
	for _, logits := range s {
		for row, x := range logits {
			greatest[row] = max(greatest[row], x)
		}
	}
	probabilities := make(Scores, len(s))
	for class, logits := range s {
		probabilities[class] = make([]float64, len(logits))
		for row, x := range logits {
			probabilities[class][row] = math.Exp(x - greatest[row])
			sums[row] += probabilities[class][row]
		}
	}
	for _, own := range probabilities {
		for row := range own {
			own[row] /= sums[row]
		}
	}
	return probabilities
}
