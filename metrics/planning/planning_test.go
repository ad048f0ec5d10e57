package planning

import (
	"math"
	"testing"
)

// The values are pROC 1.18.0's power.roc.test, rounded up.
func TestCasesAndPowerAgreeWithPROC(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		AUC
		power, positives, negatives float64
	}{{AUC{0.6, 0.01, 0.25}, 0.95, 696, 174}, {AUC{0.9, 0.05, 9}, 0.8, 4, 34}} {
		if positives, negatives := c.Cases(c.power); positives != c.positives || negatives != c.negatives {
			t.Errorf("%+v: %v and %v", c, positives, negatives)
		}
	}
	if power := (AUC{0.75, 0.05, 2}).Power(30); math.Abs(power-0.983110542521689) > 1e-9 {
		t.Errorf("the power is %v", power)
	}
}

func TestBuderersFormulaByHand(t *testing.T) {
	t.Parallel()
	if cases := (Rate{Expected: 0.8, Share: 0.5}).Cases(0.1); cases != 123 { // 1.96² × 0.8 × 0.2 / 0.1² / 0.5 is 122.9
		t.Errorf("%v cases", cases)
	}
}
