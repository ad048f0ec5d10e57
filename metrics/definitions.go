package metrics

import "slices"

// Definition describes one metric of a confusion matrix, for people and for
// programs.
type Definition struct {
	Key     string   // its name in JSON and CSV
	Name    string   // its name for people
	Aliases []string // what other fields call it
	Meaning string   // one line
	// Numerator and Denominator are written over TP, FP, FN, TN, β, TPR and TNR.
	Numerator, Denominator string
	// WhyUndefined says when the denominator is zero.
	WhyUndefined string
	// Of computes the metric. Only F-beta reads beta.
	Of func(c Counts, beta float64) Value
}

// Definitions lists the metrics of a confusion matrix, the most used first.
func Definitions() []Definition { return slices.Clone(definitions) }

// Lookup returns the definition with the given key.
func Lookup(key string) (Definition, bool) {
	i := slices.IndexFunc(definitions, func(d Definition) bool { return d.Key == key })
	if i < 0 {
		return Definition{}, false
	}
	return definitions[i], true
}

func withoutBeta(metric func(Counts) Value) func(Counts, float64) Value {
	return func(c Counts, _ float64) Value { return metric(c) }
}

const (
	noCases     = "there are no cases"
	noPositives = "there are no positives"
	noNegatives = "there are no negatives"
	onlyTN      = "there are no positives and nothing is flagged"
)

var definitions = []Definition{
	{
		Key: "accuracy", Name: "Accuracy",
		Meaning:   "The share of all cases that were called rightly.",
		Numerator: "TP + TN", Denominator: "TP + FP + FN + TN",
		WhyUndefined: noCases, Of: withoutBeta(Counts.Accuracy),
	},
	{
		Key: "precision", Name: "Precision", Aliases: []string{"positive predictive value", "PPV"},
		Meaning:   "Of the cases flagged, the share that really are positive.",
		Numerator: "TP", Denominator: "TP + FP",
		WhyUndefined: "nothing is flagged", Of: withoutBeta(Counts.Precision),
	},
	{
		Key: "recall", Name: "Recall (TPR)", Aliases: []string{"true positive rate", "sensitivity", "hit rate", "power"},
		Meaning:   "Of the real positives, the share that were flagged.",
		Numerator: "TP", Denominator: "TP + FN",
		WhyUndefined: noPositives, Of: withoutBeta(Counts.Recall),
	},
	{
		Key: "fpr", Name: "FPR", Aliases: []string{"false positive rate", "false-alarm rate", "Type I error rate", "1 − specificity"},
		Meaning:   "Of the real negatives, the share that were flagged by mistake.",
		Numerator: "FP", Denominator: "FP + TN",
		WhyUndefined: noNegatives, Of: withoutBeta(Counts.FPR),
	},
	{
		Key: "f1", Name: "F1", Aliases: []string{"F-score", "F-measure"},
		Meaning:   "The harmonic mean of precision and recall: high only when both are.",
		Numerator: "2 × TP", Denominator: "2 × TP + FN + FP",
		WhyUndefined: onlyTN, Of: withoutBeta(Counts.F1),
	},
	{
		Key: "f_beta", Name: "F-beta", Aliases: []string{"Fβ", "F0.5", "F2"},
		Meaning:   "Like F1, but β above 1 favours recall and β below 1 favours precision.",
		Numerator: "(1+β²) × TP", Denominator: "(1+β²) × TP + β² × FN + FP",
		WhyUndefined: onlyTN, Of: Counts.FBeta,
	},
	{
		Key: "specificity", Name: "Specificity", Aliases: []string{"true negative rate", "TNR"},
		Meaning:   "Of the real negatives, the share that were left alone.",
		Numerator: "TN", Denominator: "TN + FP",
		WhyUndefined: noNegatives, Of: withoutBeta(Counts.Specificity),
	},
	{
		Key: "fnr", Name: "FNR", Aliases: []string{"false negative rate", "miss rate", "Type II error rate"},
		Meaning:   "Of the real positives, the share that were missed.",
		Numerator: "FN", Denominator: "TP + FN",
		WhyUndefined: noPositives, Of: withoutBeta(Counts.FNR),
	},
	{
		Key: "error_rate", Name: "Error rate", Aliases: []string{"misclassification rate", "1 − accuracy"},
		Meaning:   "The share of all cases that were called wrongly.",
		Numerator: "FP + FN", Denominator: "TP + FP + FN + TN",
		WhyUndefined: noCases, Of: withoutBeta(Counts.ErrorRate),
	},
	{
		Key: "npv", Name: "NPV", Aliases: []string{"negative predictive value"},
		Meaning:   "Of the cases left alone, the share that really are negative.",
		Numerator: "TN", Denominator: "TN + FN",
		WhyUndefined: "everything is flagged", Of: withoutBeta(Counts.NPV),
	},
	{
		Key: "balanced_accuracy", Name: "Balanced accuracy",
		Meaning:   "The mean of recall and specificity, so that a rare class counts as much as a common one.",
		Numerator: "TPR + TNR", Denominator: "2",
		WhyUndefined: "one class has no cases", Of: withoutBeta(Counts.BalancedAccuracy),
	},
	{
		Key: "mcc", Name: "MCC", Aliases: []string{"Matthews correlation coefficient", "phi coefficient"},
		Meaning:   "The correlation of prediction and truth: 1 is perfect, 0 is chance, −1 is backwards.",
		Numerator: "TP × TN − FP × FN", Denominator: "√((TP+FP) × (TP+FN) × (TN+FP) × (TN+FN))",
		WhyUndefined: "a row or column of the matrix is empty", Of: withoutBeta(Counts.MCC),
	},
}
