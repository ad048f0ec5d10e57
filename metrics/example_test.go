package metrics_test

import (
	"fmt"

	"github.com/roclab/roclab/metrics"
)

func Example() {
	ranking, err := metrics.Rank([]float64{0.9, 0.7, 0.4}, []float64{0.6, 0.3, 0.2, 0.1})
	if err != nil {
		panic(err)
	}
	counts := ranking.Counts(0.5, metrics.TiesNegative)
	fmt.Printf("%+v\n", counts)
	fmt.Printf("precision %.3f, AUC %.3f\n", counts.Precision(), ranking.Summary().AUC)
	// Output:
	// {TP:2 FP:1 FN:1 TN:3}
	// precision 0.667, AUC 0.917
}

func ExampleRanking_Find() {
	ranking, _ := metrics.Rank([]float64{0.9, 0.7, 0.42}, []float64{0.6, 0.31, 0.2, 0.1})
	cut, _ := ranking.Find(metrics.Goal{Aim: metrics.MinRecall, Target: 1})
	fmt.Println("flag scores above", ranking.Threshold(cut, metrics.TiesNegative), "for", cut.FP, "false alarm")
	// Output: flag scores above 0.4 for 1 false alarm
}

func ExampleValue_Defined() {
	nothingFlagged := metrics.Counts{FN: 1, TN: 99}
	fmt.Println(nothingFlagged.Accuracy(), nothingFlagged.Precision().Defined())
	// Output: 0.99 false
}

func ExampleFScore() {
	fmt.Printf("%.3f\n", metrics.FScore(0.99, 0.1, 1))
	// Output: 0.182
}
