package multiclass_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// draw gives scores that are rich in ties. Some cases are left out, and a class may have none.
func draw(seed uint64, k int) (multiclass.Scores, []int16) {
	random := rand.New(rand.NewPCG(seed, 0))
	truth, scores := make([]int16, 2+random.IntN(40)), make(multiclass.Scores, k)
	for i := range truth {
		truth[i] = int16(random.IntN(k+1) - 1)
		for class := range scores {
			scores[class] = append(scores[class], float64(random.IntN(9))/8)
		}
	}
	return scores, truth
}

func wantNear(t *testing.T, what string, got, want metrics.Value) {
	t.Helper()
	if got.Defined() != want.Defined() || math.Abs(float64(got-want)) > 1e-12 {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestHandAndTillsAUCEqualsItsDefinition(t *testing.T) {
	t.Parallel()
	for seed := range uint64(500) {
		scores, truth := draw(seed, 2+int(seed%5))
		// The chance that a case of a has a higher score for a than a case of b has.
		auc := func(a, b int) float64 {
			var wins, pairs float64
			for i := range truth {
				for j := range truth {
					if int(truth[i]) == a && int(truth[j]) == b {
						wins, pairs = wins+metrics.Outranks(scores[a][i], scores[a][j]), pairs+1
					}
				}
			}
			return wins / pairs
		}
		var sum, pairs float64
		for a := range scores {
			for b := range a {
				if both := (auc(a, b) + auc(b, a)) / 2; !math.IsNaN(both) {
					sum, pairs = sum+both, pairs+1
				}
			}
		}
		_, got, err := scores.Rank(truth)
		wantNear(t, "the AUC", got, metrics.Value(sum/pairs))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestEachClassEqualsItsTwoClassReport(t *testing.T) {
	t.Parallel()
	for seed := range uint64(500) {
		scores, truth := draw(seed, 2+int(seed%5))
		ranked, _, _ := scores.Rank(truth)
		predicted, _ := scores.Predict()
		matrix := multiclass.NewMatrix(len(scores))
		for i, class := range truth {
			if class >= 0 {
				matrix[class][predicted[i]]++
			}
		}
		for class, got := range matrix.AgainstRest() {
			var positives, negatives []float64
			var want metrics.Counts
			for i, score := range scores[class] {
				highest := true
				for other := range scores {
					highest = highest && (scores[other][i] < score || scores[other][i] == score && other >= class)
				}
				if truth[i] < 0 {
					continue
				}
				want.Add(int(truth[i]) == class, highest)
				if int(truth[i]) == class {
					positives = append(positives, score)
				} else {
					negatives = append(negatives, score)
				}
			}
			r, _ := metrics.Rank(positives, negatives)
			wantNear(t, "the AUC", ranked[class].AUC, r.Summary().AUC)
			if got != want {
				t.Fatalf("got %v, want %v", got, want)
			}
			if r.Summary().AUC.Defined() {
				wantNear(t, "average precision", ranked[class].AveragePrecision, r.Summary().AveragePrecision)
			}
			if all := matrix.Agreement(); len(scores) == 2 {
				wantNear(t, "MCC", all.MCC, want.MCC())
				wantNear(t, "accuracy", all.Accuracy, want.Accuracy())
			}
		}
	}
}

// By hand: 7 of 10 are right, where the margins (5, 3, 2) and (5, 4, 1) agree on 3.9 by chance.
func TestAMatrixByHand(t *testing.T) {
	t.Parallel()
	m := multiclass.Matrix{{4, 1, 0}, {1, 2, 0}, {0, 1, 1}}
	all := m.Agreement()
	wantNear(t, "kappa", all.Kappa, 31.0/61)
	wantNear(t, "MCC", all.MCC, metrics.Value(31/math.Sqrt(62*58)))
	wantNear(t, "balanced accuracy", all.BalancedAccuracy, (0.8+2.0/3+0.5)/3)
	wantNear(t, "weighted precision", multiclass.Weighted(m.AgainstRest(), metrics.Counts.Precision, metrics.Counts.Positives),
		(5*0.8+3*0.5+2)/10)
}

func TestLogLossNeedsProbabilities(t *testing.T) {
	t.Parallel()
	truth := []int16{0, 1, -1}
	wantNear(t, "log loss", multiclass.Scores{{0.5, 0.75, 9}, {0.5, 0.25, 9}}.LogLoss(truth), 1.5*math.Ln2)
	wantNear(t, "that of logits", multiclass.Scores{{2, 0.75, 0}, {-1, 0.25, 1}}.LogLoss(truth), metrics.Undefined())
	wantNear(t, "that of separate scores", multiclass.Scores{{0.5, 0.7, 0}, {0.5, 0.25, 1}}.LogLoss(truth), metrics.Undefined())
}
