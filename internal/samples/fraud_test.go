package samples

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

func TestTheEarlierPaymentsAreAsReleased(t *testing.T) {
	t.Parallel()
	if sum := fmt.Sprintf("%x",
		sha256.Sum256([]byte(earlierFraudCSV()))); sum != "861429d73a3782f4115dce3204baf4d5f24508f3ee4ca7f0eb69ee339ca133e4" {
		t.Errorf("its hash is %s", sum)
	}
}
