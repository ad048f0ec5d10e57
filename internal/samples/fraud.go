package samples

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/examples"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
)

// FraudCSV returns half a year of synthetic card payments.
var FraudCSV = sync.OnceValue(func() string { return payments(2026, time.January, 181, 100_001) })

// earlierFraudCSV returns the half year before, in which nothing is planted.
var earlierFraudCSV = sync.OnceValue(func() string { return payments(2025, time.July, 184, 80_001) })

func payments(year int, firstMonth time.Month, days, firstID int) string {
	const payments = 20_000
	d, start := dice{rand.NewPCG(uint64(year), 1)}, time.Date(year, firstMonth, 1, 0, 0, 0, 0, time.UTC)
	var csv strings.Builder
	csv.WriteString("payment_id,day,split,country,channel,amount,is_fraud,new_model,old_model\n")
	for i := range payments {
		day := start.AddDate(0, 0, i*days/payments)
		fmt.Fprintf(&csv, "P%06d,%s,%s\n", firstID+i, day.Format(time.DateOnly), d.payment(day.Month()))
	}
	return csv.String()
}

// payment plants two things to find from January to June: the new model misses fraud on the
// app in Brazil, and both models weaken in June.
func (d dice) payment(month time.Month) string {
	country := d.pick("US", "US", "US", "GB", "GB", "DE", "DE", "FR", "BR", "BR")
	channel := d.pick("web", "web", "app", "app", "store")
	split := [...]string{"train", "train", "train", "validation", "test", "test"}[(month-1)%6]
	fraud, size, newSignal, oldSignal := 0, 3.6, 0.0, 0.0
	if d.uniform() < map[string]float64{"web": 0.04, "app": 0.035, "store": 0.01}[channel] {
		fraud, size, newSignal, oldSignal = 1, 4.5, 2.7, 1.9
		if country == "BR" && channel == "app" && month <= time.June {
			newSignal = 1.2
		}
		if month == time.June {
			newSignal, oldSignal = newSignal-0.5, oldSignal-0.5
		}
	}
	amount, shared := math.Exp(size+1.1*d.normal()), 0.8*d.normal()
	// Bayes' rule for a model that expects a signal of this strength.
	probability := func(signal, strength float64) float64 {
		const priorLogOdds = -3.4
		return 1 / (1 + math.Exp(-priorLogOdds-strength*(signal+shared+0.6*d.normal()-strength/2)))
	}
	return fmt.Sprintf("%s,%s,%s,%.2f,%d,%.4g,%.4g", split, country, channel, amount, fraud, probability(newSignal, 2.4),
		probability(oldSignal, 1.8))
}

// dice draws from the generator's raw output, which no version of Go will change.
type dice struct{ source *rand.PCG }

func (d dice) uniform() float64 { return (float64(d.source.Uint64()>>12) + 0.5) / (1 << 52) }

func (d dice) normal() float64 { return math.Sqrt2 * math.Erfinv(2*d.uniform()-1) }

func (d dice) pick(choices ...string) string { return choices[int(d.uniform()*float64(len(choices)))] }

func fraud() (*dataset.Source, error) {
	return readPayments(FraudCSV(), examples.FraudFile, "Card payments")
}

func earlierFraud() (*dataset.Source, error) {
	return readPayments(earlierFraudCSV(), "", "Card payments, late 2025")
}

func readPayments(csv, file string, name i18n.Phrase) (*dataset.Source, error) {
	return read(csv, param.Choice{Label: "is_fraud", Scores: []string{"new_model", "old_model"}}, file, name,
		"Synthetic data: the payments, the fraud and both models’ scores are generated, and describe nobody.")
}
