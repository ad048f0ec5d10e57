package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

var (
	sorts = i18n.Phrase("Clears {{count .cleared}}, reviews {{count .reviewed}} and flags {{count .flagged}}: " +
		"misses {{percent .missed}} of positives{{.range}}, with {{count .n}} false {{if one .n}}alarm{{else}}alarms{{end}}.")
	clearsFor = i18n.Phrase("The threshold that clears, {{exact .threshold}}, was chosen to miss " +
		"{{if .sure}}at most {{share .share}} of the positives on new cases, {{share .sure}} sure." +
		"{{else}}{{share .share}} of the positives on the rows that chose it.{{end}}")
	expectMissed       = i18n.Phrase("On new cases, expect it to miss from {{percent .low}} to {{percent .high}} ({{.level}} interval).")
	clearsWhereItFlags = i18n.Phrase("One threshold, {{exact .threshold}}, both clears and flags. " +
		"It misses {{percent .missed}} of the positives here, where {{share .share}} was allowed.")
	crossed = i18n.Phrase("The threshold that clears would have passed the one that flags {{quote .model}}, " +
		"so both are at {{exact .threshold}} and no case is left to review.")
)

func zonesSentence(z *analysis.Zones) i18n.Message {
	return sorts.With("cleared", z.Clear.Cases, "reviewed", z.Review.Cases, "flagged", z.Flag.Cases,
		"missed", z.Clearing.FNR(), "range", ifEstimated(z.Clearing, "fnr"), "n", z.Flag.Negatives)
}

// ClearingGoal says how the threshold that clears was chosen. It is zero unless a goal chose it.
func ClearingGoal(r *analysis.Results) i18n.Message {
	if r.Focus.Zones == nil || r.Focus.Zones.Found == nil {
		return i18n.Message{}
	}
	found, inUse := r.Focus.Zones.Found, r.Focus.Zones.Clearing
	if r.Focus.Zones.Crossed {
		return clearsWhereItFlags.With("threshold", inUse.Threshold, "missed", inUse.FNR(), "share", r.View.MaxMissed)
	}
	if found.IsPromised() {
		return clearsFor.With("threshold", found.Threshold, "share", r.View.MaxMissed, "sure", found.Goal.Sure)
	}
	fitted := clearsFor.With("threshold", found.Threshold, "share", r.View.MaxMissed, "sure", 0)
	if recall := found.Expected().Interval; recall != nil {
		return i18n.Sentences(fitted, expectMissed.With("low", 1-recall[1], "high", 1-recall[0], "level", found.Level()))
	}
	return fitted
}

// crossedZones says nothing where one handle has pushed the other.
func crossedZones(r *analysis.Results, m *analysis.Model) []problem.Note {
	if m.Zones == nil || !m.Zones.Crossed || m.Zones.Found == nil && r.View.Threshold.Defined() {
		return nil
	}
	return note(warning.CrossedThresholds, crossed.With("model", m.Name, "threshold", m.Point.Threshold))
}

// NamedZone is a zone, with its key in the JSON.
type NamedZone struct {
	analysis.Zone
	Key  param.Zone
	Name i18n.Phrase
}

// ZonesOf lists the three, from the least positive.
func ZonesOf(z *analysis.Zones) []NamedZone {
	named := func(zone analysis.Zone, key param.Zone) NamedZone { return NamedZone{zone, key, zoneNames[key]} }
	return []NamedZone{named(z.Clear, param.ToClear), named(z.Review, param.ToReview), named(z.Flag, param.ToFlag)}
}

var zoneNames = map[param.Zone]i18n.Phrase{param.ToClear: "Clear", param.ToReview: "Review", param.ToFlag: "Flag"}

// ZonesSection is for a focus model that has two thresholds.
func ZonesSection(l i18n.Reader, r *analysis.Results) Section {
	m := r.Focus
	t := newTable(i18n.T(l, "Zone"), i18n.T(l, "Score"), i18n.T(l, "Cases"), i18n.T(l, "Positives"), i18n.T(l, "Negatives"))
	clears, flags := opposites[m.Operator]+" "+number.Exact(m.Zones.Clearing.Threshold), m.Operator+" "+number.Exact(m.Point.Threshold)
	scores, zones := []string{clears, i18n.T(l, "between"), flags}, ZonesOf(m.Zones)
	for i, z := range zones {
		cases := Cell{Text: number.Count(z.Cases), Note: i18n.Percent(l, z.Cases/m.Point.Volume().Total())}
		positives, negatives := withShare(l, z.Positives, z.Shares.Positives), withShare(l, z.Negatives, z.Shares.Negatives)
		t.add(text(z.Name.In(l)), text(scores[i]), cases, positives, negatives)
	}
	if m.Point.Amounts != nil {
		t.addColumn(Column{Name: i18n.T(l, "Positives’ amount")}, func(i int) Cell { return text(number.Amount(zones[i].Amounts.Positives)) })
		t.addColumn(Column{Name: i18n.T(l, "Negatives’ amount")}, func(i int) Cell { return text(number.Amount(zones[i].Amounts.Negatives)) })
	}
	return Section{Title: i18n.T(l, "Clear, review, flag"), Table: t, Says: []i18n.Message{sharesOfClass.With("level", m.Point.Level())}}
}

var sharesOfClass = i18n.Phrase("With each count of a class is the {{.level}} interval of its share of that class.")

func withShare(l i18n.Reader, cases float64, share *metrics.Interval) Cell {
	cell := count(cases)
	if share != nil {
		cell.Note = i18n.T(l, "{{percent .low}} to {{percent .high}}", "low", share[0], "high", share[1])
	}
	return cell
}

var opposites = map[string]string{">": "<=", ">=": "<", "<": ">=", "<=": ">"}

// OfMisses names a number of the positives that are not flagged. With two thresholds some of those are in review, and not missed.
func OfMisses(r *analysis.Results, plain, withReview i18n.Phrase) i18n.Phrase {
	if r.Focus.Zones != nil {
		return withReview
	}
	return plain
}

// UnflaggedPer10000 names the false negatives that are expected in use.
func UnflaggedPer10000(r *analysis.Results) i18n.Phrase {
	return OfMisses(r, "Misses per 10,000", "Positives not flagged per 10,000")
}
