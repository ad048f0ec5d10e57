package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/report"
)

const features = 10

// learner fits some cases, and returns its score for another.
type learner func(x [][]float64, labels []float64) func([]float64) float64

func logisticRegression(x [][]float64, labels []float64) func([]float64) float64 {
	slopes, gradient := make([]float64, features), make([]float64, features)
	for range 12 {
		clear(gradient)
		for i, row := range x {
			floats.AddScaled(gradient, labels[i]-logistic(floats.Dot(slopes, row)), row)
		}
		floats.AddScaled(slopes, 3/float64(len(x)), gradient)
	}
	return func(row []float64) float64 { return logistic(floats.Dot(slopes, row)) }
}

// naiveBayes has eight bins for each feature, and so varies much with its training rows.
func naiveBayes(x [][]float64, labels []float64) func([]float64) float64 {
	var counts [features][8][2]float64
	bin := func(value float64) int { return int(min(7, max(0, 2*value+4))) }
	for i, row := range x {
		for j, value := range row {
			counts[j][bin(value)][int(labels[i])]++
		}
	}
	return func(row []float64) (logOdds float64) {
		for j, value := range row {
			own := counts[j][bin(value)]
			logOdds += math.Log((own[1] + 1) / (own[0] + 1))
		}
		return logistic(logOdds)
	}
}

// crossValidate fits a learner twice, on two sets of features that tell this much each. Clustered means five repeats of five folds.
func crossValidate(r *rand.Rand, fit learner, s sampling, strengths [2]float64) string {
	cases, repeats, folds := min(2000, s.rows*2/3), 1, 10
	if s.design == "clustered" {
		repeats, folds = 5, 5
	}
	labels, x := make([]float64, cases), [2][][]float64{}
	for i := range labels {
		labels[i] = float64(r.IntN(2))
		for set, strength := range strengths {
			row := make([]float64, features)
			for j := range row {
				row[j] = r.NormFloat64() + strength*(labels[i]-0.5)
			}
			x[set] = append(x[set], row)
		}
	}
	var file strings.Builder
	file.WriteString("id,repeat,fold,w,label,a,b\n")
	for repeat := range repeats {
		places := r.Perm(cases)
		for fold := range folds {
			var scores [2]func([]float64) float64
			for set := range scores {
				var rows [][]float64
				var truth []float64
				for i, place := range places {
					if place%folds != fold {
						rows, truth = append(rows, x[set][i]), append(truth, labels[i])
					}
				}
				scores[set] = fit(rows, truth)
			}
			for i, place := range places {
				if place%folds == fold {
					fmt.Fprintf(&file, "%d,%d,%d,%d,%v,%.5f,%.5f\n", i, repeat, fold, 1+3*(i%2), labels[i], scores[0](x[0][i]), scores[1](x[1][i]))
				}
			}
		}
	}
	return file.String()
}

func TestClaimsOfLearnersAreSeldomFalse_Long(t *testing.T) {
	for name, fit := range map[string]learner{"logistic regression": logisticRegression, "naive Bayes": naiveBayes} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			all, claim := &figures{cells: map[string]*[6][2]float64{}}, "`rival`, cross-validated "+name
			for column, s := range samplings {
				r, options := rand.New(rand.NewPCG(uint64(column), 34)), "label=label&score=a&score=b"
				if s.design == "weighted" {
					options += "&weight=w"
				}
				for when, strengths := range [][2]float64{{0.2, 0.2}, {0.2, 0.4}} {
					runs := *samples / (1 + 4*when)
					for range runs {
						session := enginetest.Open(t, enginetest.Read(t, crossValidate(r, fit, s, strengths), options), nil, "")
						found, share := enginetest.Report(t, session, report.WithFirstFindings), 0.0
						if finding("rival", "really")(found) {
							t.Fatal("folds cannot show that one learner is really better")
						}
						if finding("rival", "Across these folds")(found) {
							share = 1 / float64(runs)
						}
						all.add(claim, column, when, share)
					}
				}
			}
			all.want(t, claim, 0.12)
		})
	}
}
