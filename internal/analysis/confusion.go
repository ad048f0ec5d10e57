package analysis

import (
	"slices"

	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// MostInMatrix is how many classes a matrix can show with its numbers.
const MostInMatrix = 12

// Confusion is the matrix of many classes, and what it says as a whole.
type Confusion struct {
	Names  []string
	Matrix multiclass.Matrix
	// Amounts sums the amount in each cell. It is nil without such a column.
	Amounts multiclass.Matrix
	// Figures starts with the accuracy.
	Figures                   []Figure
	BalancedAccuracy, MacroF1 metrics.Estimate
	// Mistakes has the commonest first.
	Mistakes []multiclass.Confusion
	// Rivals has the dataset's other models.
	Rivals []Rival
}

// NewConfusion sums a matrix up. The last two arguments are undefined without scores.
func NewConfusion(names []string, matrix multiclass.Matrix, logLoss, pairwiseAUC metrics.Value) *Confusion {
	a := matrix.Agreement()
	return &Confusion{
		Names:    names,
		Matrix:   matrix,
		Mistakes: matrix.Confusions(),
		Figures: []Figure{
			{
				"accuracy",
				"Accuracy",
				"The share of cases whose class was predicted. It is also the micro average of precision, recall and F1.",
				a.Accuracy,
			},
			{"balanced_accuracy", "Balanced accuracy", "The mean of the classes’ recalls.", a.BalancedAccuracy},
			{"mcc", "MCC", "The correlation of prediction and truth, in Gorodkin’s form for many classes.", a.MCC},
			{"kappa", "Cohen’s κ", "How much of the way from chance agreement to perfect agreement the predictions go.", a.Kappa},
			{"log_loss", "Log loss", "The mean of −ln(the probability given to the truth). It needs rows that sum to 1.", logLoss},
			{
				"auc_ovo",
				"Pairwise AUC",
				"Hand and Till’s mean AUC over every pair of classes. It does not depend on how common each is.",
				pairwiseAUC,
			},
		},
	}
}

// Commonest gives the first few mistakes.
func (c *Confusion) Commonest(most int) []multiclass.Confusion {
	return c.Mistakes[:min(most, len(c.Mistakes))]
}

// Window picks up to most classes to show together. If not all fit, it takes those of the commonest
// mistakes, each beside its partner. Given a class to show them around, it takes only that one's mistakes.
func (c *Confusion) Window(most int, around string) (classes []int) {
	add := func(class int) {
		if class >= 0 && len(classes) < most && !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	if len(c.Names) > most {
		centre := slices.Index(c.Names, around)
		add(centre)
		for _, mistake := range c.Mistakes {
			if centre < 0 || mistake.Truth == centre || mistake.Predicted == centre {
				add(mistake.Truth)
				add(mistake.Predicted)
			}
		}
	}
	if classes == nil {
		for class := range c.Names {
			add(class)
		}
	}
	return classes
}
