//go:build peers

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// The rule is a file of its own, so that its first lines are a file's first.
const runRule = `
import runpy, numpy as np, pandas as pd
made = runpy.run_path("rule.py", {"df": pd.read_csv("cases.csv"), "np": np, "pd": pd})
zones = made["flagged"].astype(int)
if "review" in made:
    assert (zones + made["cleared"] + made["review"] == 1).all()
    zones = np.select([made["flagged"], made["cleared"]], ["flag", "clear"], "review")
for zone, probability in zip(zones, made.get("probability", [0] * len(zones))):
    print(zone, repr(float(probability)))
`

func TestPeersRunTheRuleInPythonAndGetThePagesCounts(t *testing.T) {
	t.Parallel()
	wantRulesToGiveThePagesCounts(t, "python", func(t *testing.T, file, code string) (all []treated) {
		folder := t.TempDir()
		check(t, os.WriteFile(filepath.Join(folder, "cases.csv"), []byte(file), 0o600))
		check(t, os.WriteFile(filepath.Join(folder, "rule.py"), []byte(code), 0o600))
		for line := range strings.Lines(runIn(t, folder, cmp.Or(os.Getenv("ROCLAB_TEST_PYTHON"), "python3"), "-c", runRule)) {
			cells := strings.Fields(line)
			all = append(all, treated{cells[0], must(strconv.ParseFloat(cells[1], 64))})
		}
		return all
	})
}
