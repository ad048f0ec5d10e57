package weakspots

import (
	"math"

	"github.com/roclab/roclab/metrics"
)

// WorthFinding is the gap in a rate of mistakes that a search must be able to show, for its silence to mean anything.
const WorthFinding = 0.2

// Power says what a search that found nothing would have found, 19 times in 20, in a quarter of any class.
type Power struct {
	// Gap is the least excess in that quarter's rate of mistakes, to a hundredth.
	Gap float64
	// TimesMore is how many times as many cases would bring that down to [WorthFinding]. It is 1 if these do.
	TimesMore float64
}

// PowerOf takes the number of tests that [Find] made.
func PowerOf(classes []Class, tested int) Power {
	var wholes []metrics.Proportion
	for _, c := range classes {
		if entries, _ := c.entries(); entries > 0 {
			wholes = append(wholes, c.divider(nil)(noColumn, noColumn)[0].inside())
		}
	}
	wouldMiss := func(gap, times float64) bool {
		for _, whole := range wholes {
			if !wouldShow(whole.Cases*times, whole.Rate(), gap, Level/float64(tested)) {
				return true
			}
		}
		return false
	}
	const mostTimes = 1e4
	p := Power{Gap: 0.01, TimesMore: 1}
	for p.Gap < 1 && wouldMiss(p.Gap, 1) {
		p.Gap = math.Round(100*p.Gap+1) / 100
	}
	for p.TimesMore < mostTimes && wouldMiss(WorthFinding, p.TimesMore) {
		p.TimesMore *= 1.1
	}
	return p
}

// wouldShow tests a sample whose gap has, by bad luck, fallen short of the true one.
func wouldShow(cases, overall, gap, level float64) bool {
	const quarter, badLuck = 0.25, 1.645
	rest := min(max(0, overall-quarter*gap), 1-gap)
	inside, outside := quarter*cases, (1-quarter)*cases
	seen := rest + gap - badLuck*math.Sqrt((rest+gap)*(1-rest-gap)/inside+rest*(1-rest)/outside)
	part := metrics.Proportion{Cases: inside, Hits: seen * inside}
	return part.LogPAbove(metrics.Proportion{Cases: outside, Hits: rest * outside}) <= math.Log(level)
}
