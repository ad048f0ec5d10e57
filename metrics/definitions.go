package metrics

import "slices"

// Definition describes one metric of a confusion matrix, for people and for
// programs.
type Definition struct {
	Key     string   // its name in JSON and CSV
	Name    string   // its name for people
	Aliases []string // what other fields call it
	Meaning string   // one line
	// Numerator and Denominator are written over TP, FP, FN, TN, β, t, TPR and TNR.
	Numerator, Denominator string
	// WhyUndefined says when the denominator is zero.
	WhyUndefined string
	// Of computes the metric. Only F-beta reads beta.
	Of func(c Counts, beta float64) Value
	// AtRisk, unless nil, computes a metric that needs a threshold on probabilities. Of then gives no value.
	AtRisk func(c Counts, risk float64) Value
	// Method is how its interval is made, if it has one.
	Method IntervalMethod
	// Interval, unless nil, is its closed form for plain cases. It gives nil where a count of 0 leaves none.
	// [Cells.Interval] serves every method and design.
	Interval func(Counts, Confidence) *Interval
	// Specialist marks those that a first course leaves out.
	Specialist bool
}

// IntervalMethod names a way to make an interval.
type IntervalMethod string

// The methods.
const (
	ForRates        IntervalMethod = "rate"        // as [Confidence.Rate]
	Simel           IntervalMethod = "simel"       // the log method of Simel, Samsa and Matchar (1991)
	Woolf           IntervalMethod = "woolf"       // Woolf's (1955) log method
	ForShares       IntervalMethod = "share"       // Wilson's, at an effective number of cases
	ForCorrelations IntervalMethod = "correlation" // the same, stretched over −1 to 1
)

// At computes any metric. The risk is the threshold if the scores are probabilities, and otherwise NaN.
func (d Definition) At(c Counts, beta, risk float64) Value {
	if d.AtRisk != nil {
		return d.AtRisk(c, risk)
	}
	return d.Of(c, beta)
}

// ofRate gives the interval of the share that some hits are of themselves and some misses.
func ofRate(parts func(Counts) (hits, misses float64)) func(Counts, Confidence) *Interval {
	return func(c Counts, confidence Confidence) *Interval {
		hits, misses := parts(c)
		return confidence.Rate(hits, hits+misses)
	}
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
		Method: ForRates, Interval: ofRate(func(c Counts) (float64, float64) { return c.TP + c.TN, c.FP + c.FN }),
	},
	{
		Key: "precision", Name: "Precision", Aliases: []string{"positive predictive value", "PPV"},
		Meaning:   "Of the cases flagged, the share that really are positive.",
		Numerator: "TP", Denominator: "TP + FP",
		WhyUndefined: "nothing is flagged", Of: withoutBeta(Counts.Precision),
		Method: ForRates, Interval: ofRate(func(c Counts) (float64, float64) { return c.TP, c.FP }),
	},
	{
		Key: "recall", Name: "Recall (TPR)", Aliases: []string{"true positive rate", "sensitivity", "hit rate", "power"},
		Meaning:   "Of the real positives, the share that were flagged.",
		Numerator: "TP", Denominator: "TP + FN",
		WhyUndefined: noPositives, Of: withoutBeta(Counts.Recall),
		Method: ForRates, Interval: ofRate(func(c Counts) (float64, float64) { return c.TP, c.FN }),
	},
	{
		Key: "fpr", Name: "FPR", Aliases: []string{"false positive rate", "false-alarm rate", "Type I error rate", "1 − specificity"},
		Meaning:   "Of the real negatives, the share that were flagged by mistake.",
		Numerator: "FP", Denominator: "FP + TN",
		WhyUndefined: noNegatives, Of: withoutBeta(Counts.FPR),
		Method: ForRates, Interval: ofRate(func(c Counts) (float64, float64) { return c.FP, c.TN }),
	},
	{
		Key: "f1", Name: "F1", Aliases: []string{"F-score", "F-measure"},
		Meaning:   "The harmonic mean of precision and recall: high only when both are.",
		Numerator: "2 × TP", Denominator: "2 × TP + FN + FP",
		WhyUndefined: onlyTN, Of: withoutBeta(Counts.F1), Method: ForShares,
	},
	{
		Key: "f_beta", Name: "F-beta", Aliases: []string{"Fβ", "F0.5", "F2"},
		Meaning:   "Like F1, but β above 1 favours recall and β below 1 favours precision.",
		Numerator: "(1+β²) × TP", Denominator: "(1+β²) × TP + β² × FN + FP",
		WhyUndefined: onlyTN, Of: Counts.FBeta, Method: ForShares,
	},
	{
		Key: "specificity", Name: "Specificity", Aliases: []string{"true negative rate", "TNR"},
		Meaning:   "Of the real negatives, the share that were left alone.",
		Numerator: "TN", Denominator: "TN + FP",
		WhyUndefined: noNegatives, Of: withoutBeta(Counts.Specificity),
		Method: ForRates, Interval: ofRate(func(c Counts) (float64, float64) { return c.TN, c.FP }),
	},
	{
		Key: "fnr", Name: "FNR", Aliases: []string{"false negative rate", "miss rate", "Type II error rate"},
		Meaning:   "Of the real positives, the share that were missed.",
		Numerator: "FN", Denominator: "TP + FN",
		WhyUndefined: noPositives, Of: withoutBeta(Counts.FNR),
		Method: ForRates, Interval: ofRate(func(c Counts) (float64, float64) { return c.FN, c.TP }),
	},
	{
		Key: "error_rate", Name: "Error rate", Aliases: []string{"misclassification rate", "1 − accuracy"},
		Meaning:   "The share of all cases that were called wrongly.",
		Numerator: "FP + FN", Denominator: "TP + FP + FN + TN",
		WhyUndefined: noCases, Of: withoutBeta(Counts.ErrorRate),
		Method: ForRates, Interval: ofRate(func(c Counts) (float64, float64) { return c.FP + c.FN, c.TP + c.TN }),
	},
	{
		Key: "npv", Name: "NPV", Aliases: []string{"negative predictive value"},
		Meaning:   "Of the cases left alone, the share that really are negative.",
		Numerator: "TN", Denominator: "TN + FN",
		WhyUndefined: "everything is flagged", Of: withoutBeta(Counts.NPV),
		Method: ForRates, Interval: ofRate(func(c Counts) (float64, float64) { return c.TN, c.FN }),
	},
	{
		Key: "balanced_accuracy", Name: "Balanced accuracy",
		Meaning:   "The mean of recall and specificity, so that a rare class counts as much as a common one.",
		Numerator: "TPR + TNR", Denominator: "2",
		WhyUndefined: "one class has no cases", Of: withoutBeta(Counts.BalancedAccuracy), Method: ForShares,
	},
	{
		Key: "mcc", Name: "MCC", Aliases: []string{"Matthews correlation coefficient", "phi coefficient"},
		Meaning:   "The correlation of prediction and truth: 1 is perfect, 0 is chance, −1 is backwards.",
		Numerator: "TP × TN − FP × FN", Denominator: "√((TP+FP) × (TP+FN) × (TN+FP) × (TN+FN))",
		WhyUndefined: "a row or column of the matrix is empty", Of: withoutBeta(Counts.MCC), Method: ForCorrelations,
	},
	{
		Key: "lr_positive", Name: "LR+", Aliases: []string{"positive likelihood ratio"}, Specialist: true,
		Meaning:   "How many times a flag multiplies the odds of being positive.",
		Numerator: "TPR", Denominator: "1 − TNR",
		WhyUndefined: "there are no false alarms, or no positives", Of: withoutBeta(Counts.LRPositive),
		Method: Simel, Interval: func(c Counts, level Confidence) *Interval {
			return level.ofRatio(c.LRPositive(), c.FN/c.TP/c.Positives()+c.TN/c.FP/c.Negatives())
		},
	},
	{
		Key: "lr_negative", Name: "LR−", Aliases: []string{"negative likelihood ratio"}, Specialist: true,
		Meaning:   "How many times being left alone multiplies the odds of being positive.",
		Numerator: "1 − TPR", Denominator: "TNR",
		WhyUndefined: "no negative is left alone, or there are no positives", Of: withoutBeta(Counts.LRNegative),
		Method: Simel, Interval: func(c Counts, level Confidence) *Interval {
			return level.ofRatio(c.LRNegative(), c.TP/c.FN/c.Positives()+c.FP/c.TN/c.Negatives())
		},
	},
	{
		Key: "odds_ratio", Name: "Odds ratio", Aliases: []string{"diagnostic odds ratio", "DOR"}, Specialist: true,
		Meaning:   "The odds of a flag among positives, over its odds among negatives.",
		Numerator: "TP × TN", Denominator: "FP × FN",
		WhyUndefined: "one kind of mistake never occurs", Of: withoutBeta(Counts.OddsRatio),
		Method: Woolf, Interval: func(c Counts, level Confidence) *Interval {
			return level.ofRatio(c.OddsRatio(), 1/c.TP+1/c.FP+1/c.FN+1/c.TN)
		},
	},
	{
		Key: "youden", Name: "Youden’s J", Aliases: []string{"informedness"}, Specialist: true,
		Meaning:      "How far a point of the ROC curve lies above the diagonal.",
		Numerator:    "TPR + TNR − 1",
		WhyUndefined: "one class has no cases", Of: withoutBeta(Counts.Youden),
	},
	{
		Key: "kappa", Name: "Cohen’s κ", Aliases: []string{"kappa"}, Specialist: true,
		Meaning:   "How much of the way from chance agreement to perfect agreement the predictions go.",
		Numerator: "2 × (TP × TN − FP × FN)", Denominator: "(TP+FP) × (TN+FP) + (TP+FN) × (TN+FN)",
		WhyUndefined: "every case is TP, or every case TN", Of: withoutBeta(Counts.Kappa),
	},
	{
		Key: "net_benefit", Name: "Net benefit", Aliases: []string{"decision curve"}, Specialist: true,
		Meaning:   "Positives caught per case, less the false alarms, weighed as by one who acts at a risk of t.",
		Numerator: "TP − FP × t/(1 − t)", Denominator: "TP + FP + FN + TN",
		WhyUndefined: "it needs probabilities, and a threshold from 0 to below 1",
		Of:           func(Counts, float64) Value { return Undefined() }, AtRisk: Counts.NetBenefit,
	},
}

// CurveDefinition describes one number about all thresholds at once.
type CurveDefinition struct {
	Key, Name string
	Aliases   []string
	Meaning   string
	Of        func(Summary) Value
}

// CurveDefinitions lists those that a [Summary] has besides its two areas.
func CurveDefinitions() []CurveDefinition {
	return []CurveDefinition{
		{
			"gini",
			"Gini",
			[]string{"accuracy ratio", "Somers’ D"},
			"Twice the AUC, less 1: 0 is chance, and 1 is perfect.",
			func(s Summary) Value { return 2*s.AUC - 1 },
		},
		{
			"ks",
			"KS",
			[]string{"Kolmogorov–Smirnov statistic"},
			"The largest gap between TPR and FPR at any threshold.",
			func(s Summary) Value { return s.KS },
		},
		{
			"eer",
			"EER",
			[]string{"equal error rate"},
			"The error rate where the ROC curve has FPR equal to FNR.",
			func(s Summary) Value { return s.EER },
		},
		{
			"auc_p_value", "p of the AUC", []string{"Mann–Whitney test", "Wilcoxon rank-sum test"},
			"The chance of an AUC this far from 0.5, if the scores knew nothing.", func(s Summary) Value { return s.P },
		},
	}
}
