package samples

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/examples"
	"github.com/roclab/roclab/internal/param"
)

// TicketsCSV returns synthetic support tickets, and a router's probability for each team. The router
// mixes billing up with refunds, seldom finds the rare legal tickets, and does worse by phone.
var TicketsCSV = sync.OnceValue(func() string {
	const tickets = 3000
	teams := []struct {
		name          string
		share, signal float64
	}{{"billing", 0.28, 2.9}, {"refund", 0.16, 2.7}, {"shipping", 0.24, 3.6}, {"login", 0.18, 3.8}, {"bug", 0.11, 2.9}, {"legal", 0.03, 1.7}}
	alike := map[[2]string]float64{{"billing", "refund"}: 1.7, {"refund", "billing"}: 1.8, {"bug", "login"}: 1.3, {"legal", "billing"}: 0.6}
	d := dice{rand.NewPCG(6, 1)}
	var csv strings.Builder
	csv.WriteString("ticket_id,channel,language,team")
	for _, team := range teams {
		csv.WriteString(",proba_" + team.name)
	}
	for i := range tickets {
		truth := 0
		for left := d.uniform() - teams[0].share; left > 0 && truth < len(teams)-1; left -= teams[truth].share {
			truth++
		}
		channel := d.pick("email", "email", "chat", "chat", "phone")
		fmt.Fprintf(&csv, "\nT%04d,%s,%s,%s", i+1, channel, d.pick("en", "en", "en", "de", "es"), teams[truth].name)
		odds, clarity := make([]float64, len(teams)), map[string]float64{"email": 1, "chat": 1, "phone": 0.7}[channel]
		for k, team := range teams {
			evidence := alike[[2]string{teams[truth].name, team.name}]
			if k == truth {
				evidence = team.signal
			}
			odds[k] = math.Sqrt(team.share) * math.Exp(1.25*(clarity*evidence+d.normal()))
		}
		for _, one := range odds {
			fmt.Fprintf(&csv, ",%.4f", one/floats.Sum(odds))
		}
	}
	return csv.String() + "\n"
})

func tickets() (*dataset.Source, error) {
	return read(TicketsCSV(), param.Choice{Task: param.MultiClass, Label: "team"}, examples.TicketsFile, "Support tickets",
		"Synthetic data: the tickets and the router’s scores are generated.")
}
