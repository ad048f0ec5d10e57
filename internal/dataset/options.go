package dataset

import (
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/roles"
)

// Options returns those that would give a file with the same columns the same roles, and keep them all.
func (s *Source) Options() (o param.Options) {
	t, r := s.Table.WithUnlisted(), s.Roles
	o.Keep, o.Where = s.Table.Names(), s.Table.Reading.Where
	o.Task, o.Positive, o.Levels = r.Task, r.Positive, r.Levels
	for _, role := range roles.Single {
		*role.Named(&o.Choice) = t.Name(*role.Column(&r))
	}
	if r.Rivals != nil {
		o.Verdict = ""
	}
	if r.NoTruth {
		o.Label = param.None
	}
	o.Unlabelled, o.Horizon = r.Unlabelled, r.Horizon
	o.Logits, o.Unknowns = r.Logits, r.Unknowns
	o.Cluster, o.Fold, o.PerCluster = t.Name(r.Cluster), t.Name(r.Fold), r.PerCluster
	o.Dates, o.SkipInvalid, o.RankCensored = string(r.Dates), r.SkipInvalid, r.RankCensored
	for _, position := range r.Scores {
		o.Scores = append(o.Scores, t.Name(position))
	}
	o.Missing = r.MissingAs
	if r.MissingEach {
		o.Missing = param.MissingEach
	}
	return o
}
