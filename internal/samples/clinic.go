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

// ClinicCSV returns synthetic patients with suspected sepsis. Each marker has gaps, CRP has a
// limit of measurement, and it is a low platelet count that points to sepsis.
var ClinicCSV = sync.OnceValue(func() string {
	const patients = 320
	d := dice{rand.NewPCG(15, 1)}
	var csv strings.Builder
	csv.WriteString("patient_id,site,age,sepsis,CRP,Procalcitonin,Platelets,Risk model\n")
	for i := range patients {
		label, ill := "no", 0.0
		if d.uniform() < 0.3 {
			label, ill = "yes", 1
		}
		shared := 0.6 * d.normal()
		crp, procalcitonin, platelets := 1.05*ill+shared+0.8*d.normal(), 1.55*ill+shared+0.8*d.normal(), 0.6*ill+d.normal()
		cells := []string{
			fmt.Sprintf("%.0f", math.Exp(2.9+1.1*crp)),
			fmt.Sprintf("%.2f", math.Exp(-1.4+1.2*procalcitonin)),
			fmt.Sprintf("%.0f", math.Exp(5.5-0.35*platelets)),
			fmt.Sprintf("%.3f", 0.001+0.998/(1+math.Exp(2.6-0.35*crp-1.6*procalcitonin-0.7*platelets))),
		}
		if math.Exp(2.9+1.1*crp) < 5 {
			cells[0] = "<5"
		}
		for marker, gaps := range []float64{0.04, 0.1, 0.02} {
			if d.uniform() < gaps {
				cells[marker] = ""
			}
		}
		fmt.Fprintf(&csv, "S%03d,%s,%.0f,%s,%s\n", i+1, d.pick("North", "North", "South"), 25+65*d.uniform(), label, strings.Join(cells, ","))
	}
	return csv.String()
})

func clinic() (*dataset.Source, error) {
	choice := param.Choice{
		Label:        "sepsis",
		Scores:       []string{"Procalcitonin", "CRP", "Platelets", "Risk model"},
		Missing:      param.MissingEach,
		RankCensored: true,
	}
	return read(ClinicCSV(), choice, examples.ClinicFile, "Sepsis markers",
		"Synthetic data: the patients and their results are generated. Not for medical use.")
}
