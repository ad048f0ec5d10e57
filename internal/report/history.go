package report

import (
	"slices"
	"strconv"
	"time"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// History is each version of a series, the oldest first.
type History struct {
	Versions []PastVersion `json:"versions"`
}

// PastVersion is one version's chief numbers.
type PastVersion struct {
	ID      string      `json:"id"`
	Number  int         `json:"number"`
	Name    string      `json:"name"`
	Saved   time.Time   `json:"saved,omitzero"`
	Rows    int         `json:"rows"`
	Models  []PastModel `json:"models" jsonschema_description:"Each model or label. Many classes have none."`
	Rates   Rates       `json:"rates" jsonschema_description:"Of the model in focus, or of all the classes or labels."`
	Problem *Warning    `json:"problem,omitzero" jsonschema_description:"Why the options give this version no numbers."`
}

// PastModel is one model of one version.
type PastModel struct {
	Name     string            `json:"name"`
	AUC      metrics.Value     `json:"auc"`
	Interval *metrics.Interval `json:"auc_ci"`
	Point    Point             `json:"point"`
}

// NewHistory gives a history's JSON.
func NewHistory(l i18n.Reader, history []analysis.Past) History {
	return History{each(history, func(p analysis.Past) PastVersion {
		v := PastVersion{ID: p.ID, Number: p.Number, Name: p.Name, Saved: p.Saved, Rows: p.Rows, Models: each(p.Models, newPastModel)}
		v.Rates = Rates{}
		for key, e := range p.Rates {
			v.Rates[key] = e.Value
		}
		if p.Problem != nil {
			v.Problem = &Warning{string(p.Problem.Code), p.Problem.In(l)}
		}
		return v
	})}
}

func newPastModel(m analysis.ModelSnapshot) PastModel {
	point := Point{Threshold: &m.Threshold, Cells: newCells(m.Counts), Metrics: Metrics{}, Intervals: Intervals{}}
	for _, d := range metrics.Definitions() {
		point.add(d, m.Metrics[d.Key])
	}
	return PastModel{m.Name, m.AUC.Value, m.AUC.Interval, point}
}

// Trend is one number through a history.
type Trend struct {
	Name i18n.Phrase
	Of   func(analysis.Past) analysis.IntervalEstimate
}

// Trends lists the headline, and then the rates at the threshold.
func Trends(r *analysis.Results) []Trend {
	headline := r.Headline.Name
	if r.Data.IsBlind() { // a snapshot's is the AUC, which other versions may have
		headline = "AUC"
	}
	trends := []Trend{{headline, func(p analysis.Past) analysis.IntervalEstimate { return p.Headline }}}
	for _, rate := range r.Rates {
		if !rate.IgnoresThreshold && (rate.Key != "flagged" || r.Data.IsBlind()) {
			trends = append(trends, Trend{rate.Name, func(p analysis.Past) analysis.IntervalEstimate {
				if e, has := p.Rates[rate.Key]; has {
					return e
				}
				return analysis.IntervalEstimate{Value: metrics.Undefined()} // it was read as another task
			}})
		}
	}
	return trends
}

// HistoryTable lists the versions, the newest first. A row's index is its place in the history.
func HistoryTable(l i18n.Reader, r *analysis.Results) Table {
	t, trends := newTable(i18n.T(l, "Version")), Trends(r)
	for _, trend := range trends {
		t.Columns = append(t.Columns, Column{Name: trend.Name.In(l)})
	}
	for i, p := range slices.Backward(r.History) {
		cells := []Cell{{Text: strconv.Itoa(p.Number), Note: p.Saved.Format(time.DateOnly)}}
		for _, trend := range trends {
			if p.Problem == nil {
				cells = append(cells, estimate(l, trend.Of(p)))
			}
		}
		if p.Problem != nil {
			cells = append(cells, Cell{Note: p.Problem.In(l)})
		}
		t.add(cells...).Index = i
	}
	return t
}

var (
	whichVersion = i18n.Phrase("Version {{.number}}{{if .latest}}, the latest{{end}}, saved {{.day}}.")
	acrossAll    = i18n.Phrase("{{count .n}} versions, {{if .goal}}each at its own threshold for the goal{{else}}" +
		"{{if .one}}at threshold {{exact .threshold}}{{else}}at the labels’ thresholds{{end}}{{end}}, with {{.level}} intervals.")
)

// WhichVersion is zero for a dataset that has one version, unless the link follows the latest.
func WhichVersion(r *analysis.Results) i18n.Message {
	v := r.Version
	if v.Series == "" || v.Number == 1 && v.Versions == 1 && !r.View.Latest {
		return i18n.Message{}
	}
	return whichVersion.With("number", v.Number, "latest", r.View.Latest, "day", v.Saved.Format(time.DateOnly))
}

// HistoryCaption says what a history is of.
func HistoryCaption(r *analysis.Results) i18n.Message {
	return acrossAll.With("n", len(r.History), "goal", r.FollowsGoal(), "one", r.HasOneThreshold(), "threshold", r.Point.Threshold,
		"level", r.Point.Level())
}
