package samples_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"

	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/examples"
	"github.com/roclab/roclab/internal/samples"
)

// Links name the fraud example, so not a byte of it may change.
func TestTheFraudExampleIsAsReleased(t *testing.T) {
	t.Parallel()
	if sum := fmt.Sprintf("%x",
		sha256.Sum256([]byte(samples.FraudCSV()))); sum != "93afa02d4ca206fb3227bf00e7f61976d3714864eb299e6e07b68fc71ff89eb0" {
		t.Errorf("its hash is %s", sum)
	}
	fraud, _ := samples.Find(examples.Fraud)
	a := enginetest.Report(t, enginetest.Open(t, fraud, nil, ""))
	for i, want := range []float64{0.9499113550338472, 0.8961026288435346} { // by scikit-learn
		if got := float64(a.Models[i].AUC.Value); math.Abs(got-want) > 1e-12 {
			t.Errorf("model %d has AUC %v, want %v", i, got, want)
		}
	}
	if len(a.Data.Header.Columns) != 9 || len(a.Data.Notes) > 0 {
		t.Errorf("it has the columns %q and the notes %v", a.Data.Header.Names(), a.Data.Notes)
	}
}

func TestTheTicketsAreAsReleased(t *testing.T) {
	t.Parallel()
	if sum := fmt.Sprintf("%x",
		sha256.Sum256([]byte(samples.TicketsCSV()))); sum != "38aae5149956ff7f7b1579e11277467fab11ab3e0037850da41704d0d09f1e23" {
		t.Errorf("its hash is %s", sum)
	}
}

func TestTheClinicIsAsReleased(t *testing.T) {
	t.Parallel()
	if sum := fmt.Sprintf("%x",
		sha256.Sum256([]byte(samples.ClinicCSV()))); sum != "3f548f8854f455a8e5e276e83e4653ddf5b864e43852972b79ba6f092b9b54dc" {
		t.Errorf("its hash is %s", sum)
	}
}
