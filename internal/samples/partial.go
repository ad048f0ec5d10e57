package samples

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/examples"
	"github.com/roclab/roclab/internal/param"
)

// alertLog returns synthetic payments. Each one that scored above 0.5 has a label, and so has some share of the others.
// A greater share labels the same payments, and more.
func alertLog(payments int, positives, audited float64) string {
	const strength = 1.8
	d := dice{rand.NewPCG(33, 1)}
	var csv strings.Builder
	csv.WriteString("payment_id,channel,is_fraud,score\n")
	for i := range payments {
		label, signal := "0", d.normal()
		if d.uniform() < positives {
			label, signal = "1", signal+strength
		}
		score := math.Round(1e4/(1+(1-positives)/positives*math.Exp(-strength*(signal-strength/2)))) / 1e4
		if d.uniform() >= audited && score <= 0.5 {
			label = ""
		}
		fmt.Fprintf(&csv, "P%05d,%s,%s,%.4f\n", i+1, d.pick("web", "web", "app", "store"), label, score)
	}
	return csv.String()
}

// AlertsCSV returns a log in which every alert was reviewed, and 2% of the rest.
var AlertsCSV = sync.OnceValue(func() string { return alertLog(30_000, 0.1, 0.02) })

func alerts() (*dataset.Source, error) {
	return read(AlertsCSV(), param.Choice{}, examples.AlertsFile, "Reviewed alerts",
		"Synthetic data: the payments and their reviews are generated.")
}

// Audited is a small log for a lesson, in which this share of the payments that raised no alert was checked.
func Audited(share float64) (*dataset.Source, error) {
	return read(alertLog(4000, 0.2, share), param.Choice{}, "", "Reviewed alerts", "")
}

// JudgeCSV returns a judge's synthetic scores for the answers of two systems, of which a few have a label. The judge favours B.
var JudgeCSV = sync.OnceValue(func() string {
	const answers, labelled = 5000, 0.06
	d := dice{rand.NewPCG(33, 2)}
	var csv strings.Builder
	csv.WriteString("answer_id,system,label,judge_score\n")
	for i := range answers {
		system, passRate, favour := "A", 0.78, 0.0
		if i%2 == 1 {
			system, passRate, favour = "B", 0.64, 1
		}
		label, signal := "fail", -1.2
		if d.uniform() < passRate {
			label, signal = "pass", 1.6
		}
		score := 1 / (1 + math.Exp(-1.2*(signal+favour+d.normal())))
		if d.uniform() >= labelled {
			label = ""
		}
		fmt.Fprintf(&csv, "A%04d,%s,%s,%.3f\n", i+1, system, label, score)
	}
	return csv.String()
})

func judge() (*dataset.Source, error) {
	return read(JudgeCSV(), param.Choice{Positive: "pass"}, examples.JudgeFile, "A judge’s scores",
		"Synthetic data: the answers, their scores and their labels are generated. The systems really pass 78% and 64% of the time.")
}

// CohortCSV returns synthetic patients, with their true risk of an event within five years. Many leave the study before then.
var CohortCSV = sync.OnceValue(func() string {
	const patients, horizon = 3000, 5
	d := dice{rand.NewPCG(33, 3)}
	var csv strings.Builder
	csv.WriteString("patient_id,years,event,risk\n")
	for i := range patients {
		hazard := 0.06 * math.Exp(d.normal())
		years, event := -math.Log(d.uniform())/hazard, 1
		if left := min(8, -5*math.Log(d.uniform())); left < years {
			years, event = left, 0
		}
		fmt.Fprintf(&csv, "C%04d,%.2f,%d,%.3f\n", i+1, years, event, 0.001+0.998*(1-math.Exp(-hazard*horizon)))
	}
	return csv.String()
})

func cohort() (*dataset.Source, error) {
	return read(CohortCSV(), param.Choice{}, examples.CohortFile, "Five-year risk",
		"Synthetic data: the patients and their follow-up are generated. Not for medical use.")
}
