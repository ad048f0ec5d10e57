package dataset

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

var (
	needsHorizon = problem.Define(problem.BadParameter,
		"By when must the event come, for a case to be positive? Give a horizon above 0, in the units of {{quote .column}}.")
	needsTime = problem.Define(problem.BadParameter,
		"A horizon needs the column that says how long each case was followed. Choose it as the time.")
	beyondFollowUp = problem.Define(problem.BadParameter,
		"Nobody was followed beyond {{exact .horizon}}: the longest {{quote .column}} is {{exact .longest}}. Choose an earlier horizon.")
	competingEvents = problem.Define(problem.BadParameter,
		"Column {{quote .column}} holds {{list .labels}}, so there may be competing events, "+
			"which roclab cannot allow for. Calling one a loss to follow-up would overstate the other’s risk. "+
			"Make any event the outcome, or use a tool for competing risks.")
	endedEarly = i18n.Phrase("follow-up that ended by {{exact .horizon}} with no event")
)

// weighForFollowUp makes the truth an event by the horizon. The cases whose truth is then known stand for those that were lost before it.
func weighForFollowUp(_ context.Context, d Dataset) (Dataset, []problem.Note, error) {
	horizon := d.Chosen.Horizon
	switch {
	case d.times == nil && horizon == 0:
		return d, nil, nil
	case d.times == nil:
		return d, nil, needsTime.With().Ask("time")
	case horizon == 0:
		return d, nil, needsHorizon.With("column", d.Time).Ask("horizon")
	}
	for samples := range d.alike() {
		if err := d.weighFollowed(samples); err != nil {
			return d, nil, err
		}
	}
	d.classes, d.Size = slices.Clone(d.classes), [2]int{}
	for row, class := range d.classes {
		if class > Positive {
			continue
		}
		if d.classes[row] = d.classAtHorizon(row, class); d.classes[row] == unlabelled {
			d.Lost += d.casesIn(row)
		} else {
			d.Size[d.classes[row]] += d.casesIn(row)
		}
	}
	if d.Lost > 0 {
		d.Skipped, d.Unlabelled = d.Skipped+d.Lost, d.Unlabelled+d.Lost
		d.Skips = append(slices.Clip(d.Skips), table.Skip{Reason: endedEarly.With("horizon", horizon), Count: d.Lost})
	}
	return d, nil, nil
}

func (d *Dataset) classAtHorizon(row int, class uint8) uint8 {
	switch {
	case class > Positive:
		return class
	case d.times[row] > d.Chosen.Horizon:
		return Negative
	case class == Positive:
		return Positive
	}
	return unlabelled
}

// weighFollowed gives each known case 1 over its chance of being still followed (Uno and others, 2007).
func (d *Dataset) weighFollowed(samples []Sample) error {
	horizon, byTime := d.Chosen.Horizon, unionOf(samples)
	if byTime.Rows() == 0 {
		return nil
	}
	byTime.Scores = ownRowsOf(byTime, d.times)
	ranking, err := byTime.Rank()
	if err != nil {
		return err
	}
	if _, longest := ranking.Range(); longest <= horizon {
		return beyondFollowUp.With("horizon", horizon, "column", d.Time, "longest", longest).Ask("horizon")
	}
	eachOf(samples, func(m *Sample) {
		m.Classes = slices.Clone(m.Classes)
		for i, class := range m.Classes {
			m.Classes[i] = d.classAtHorizon(m.TableRow(i), class)
		}
		m.recount()
	})
	followed := metrics.FitFollowUp(ranking)
	if followed.Beyond(horizon) == 1 {
		return nil
	}
	if err := writeOut(samples); err != nil {
		return err
	}
	reweigh(samples, func(i int) float64 {
		if time := d.times[samples[0].TableRow(i)]; time <= horizon {
			return 1 / followed.Until(time)
		}
		return 1 / followed.Beyond(horizon)
	})
	return nil
}
