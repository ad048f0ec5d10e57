package report

import (
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
)

var (
	atSameGoal  = i18n.Phrase("Each model has its own threshold for the goal.")
	atSameShare = i18n.Phrase("Each model flags as near as it can to the {{percent .share}} of cases that {{quote .model}} does.")
	beyondRange = i18n.Phrase("The threshold {{exact .threshold}} lies outside the scores of {{quote .model}}, " +
		"which run from {{.lowest}} to {{.highest}}, so its counts there say nothing of how good it is. " +
		"Compare at the same goal, or at the same share flagged.")
)

// FairSection sets the models side by side, whatever their scales: at the same goal if there is one, or else at the same share flagged.
func FairSection(l i18n.Reader, r *analysis.Results) Section {
	s := Section{
		Title: i18n.T(l, "At the same share flagged"),
		Says:  []i18n.Message{atSameShare.With("share", r.Point.Volume().FlaggedShare(), "model", r.Focus.Name)},
		Table: newTable(i18n.T(l, "Model"), i18n.T(l, "Threshold"), i18n.T(l, "Flagged"), i18n.T(l, "Recall"), i18n.T(l, "Precision")),
	}
	if r.FollowsGoal() {
		s.Title, s.Says = i18n.T(l, "At the same goal"), []i18n.Message{atSameGoal.With()}
	}
	for _, m := range r.Models {
		p, name := m.Point, text(m.Name)
		if !r.FollowsGoal() && m.SameShare != nil {
			p = *m.SameShare
		} else if r.FollowsGoal() && m.Found != nil && !m.Found.Reached {
			name.Note = i18n.T(l, "falls short of it")
		}
		s.Table.add(name, text(number.Exact(p.Threshold)), count(p.Volume().Flagged()), rate(l, p.Recall()), rate(l, p.Precision()))
	}
	return s
}

// outsideScores is zero if a threshold lies among a model's scores.
func outsideScores(m *analysis.Model, threshold float64) i18n.Message {
	lowest, highest := m.Range()
	if threshold >= lowest && threshold <= highest {
		return i18n.Message{}
	}
	return beyondRange.With("threshold", threshold, "model", m.Name, "lowest", number.Short(lowest, 3), "highest", number.Short(highest, 3))
}

// outOfRange warns, among several models, of the first threshold that was not chosen for one and misses all its scores.
func outOfRange(r *analysis.Results, m *analysis.Model) []problem.Note {
	points := slices.Clone(m.Cutoffs)
	if m != r.Focus && (m.Found == nil || m.Found.Threshold != m.Point.Threshold) {
		points = append(points, m.Point)
	}
	if m != r.Focus && m.Zones != nil && m.Zones.Found == nil {
		points = append(points, m.Zones.Clearing)
	}
	for _, p := range points {
		if message := outsideScores(m, p.Threshold); r.HasRivals() && !message.IsZero() {
			return note(warning.ThresholdOutOfRange, message)
		}
	}
	return nil
}

func baselineOutOfRange(r *analysis.Results) []problem.Note {
	change := HeadlineChange(r)
	if change == nil {
		return nil
	}
	if message := outsideScores(change.Then, change.Point.Threshold); !message.IsZero() {
		return note(warning.ThresholdOutOfRange, analysis.AmongBaseline.With("problem", message))
	}
	return nil
}
