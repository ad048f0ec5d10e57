package report

import (
	"math"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

// Rule is all that it takes to treat new cases as these were.
type Rule struct {
	Column         string    `json:"column"`
	Softmax        []string  `json:"softmax,omitzero" jsonschema_description:"The logits of all the classes. The score is the softmax of column among them."`
	MissingCodes   []float64 `json:"missing_codes,omitzero" jsonschema_description:"The values of column that mean no score."`
	Operator       string    `json:"operator" jsonschema:"enum=>,enum=<,enum=>=,enum=<=" jsonschema_description:"A case is flagged where its score, once recalibrated, compares so with the threshold."`
	Threshold      float64   `json:"threshold"`
	ClearThreshold *float64  `json:"clear_threshold,omitzero" jsonschema_description:"With two thresholds, a case is cleared where it does not compare so with this."`
	Missing        string    `json:"missing" jsonschema:"enum=flag,enum=clear,enum=review" jsonschema_description:"What the code does with a case that has no score."`

	Recalibration *Recalibration `json:"recalibration,omitzero"`
	Targets       []Target       `json:"targets,omitzero" jsonschema_description:"Those that the thresholds were chosen for."`

	Python string `json:"python,omitzero" jsonschema_description:"It sets flagged; with two thresholds, cleared and review too."`
	SQL    string `json:"sql,omitzero" jsonschema_description:"It gives 1 or 0; with two thresholds, flag, review or clear."`

	Probability *Expression `json:"probability,omitzero" jsonschema_description:"The recalibration as code. The rule's own code does not need it."`
}

// Expression is one value in each language.
type Expression struct {
	Python string `json:"python"`
	SQL    string `json:"sql"`
}

// Target is what was asked of a threshold, and on which data.
type Target struct {
	Zone       string            `json:"zone" jsonschema:"enum=flag,enum=clear"`
	Metric     string            `json:"metric" jsonschema:"enum=recall,enum=precision,enum=fpr"`
	Target     float64           `json:"target"`
	Sure       *float64          `json:"sure" jsonschema:"nullable" jsonschema_description:"The chance that it holds on new cases. Null if it was only fitted."`
	Prevalence float64           `json:"prevalence,omitzero"`
	Value      metrics.Value     `json:"value" jsonschema_description:"On the rows that chose the threshold."`
	Interval   *metrics.Interval `json:"ci"`
	Data       string            `json:"data"`
	Rows       int               `json:"rows"`
	Where      []string          `json:"where"`
}

func newTargets(l i18n.Reader, r *analysis.Results, m *analysis.Model) (targets []Target) {
	d := searchedData(r)
	for _, found := range goalsInForce(r, m) {
		g, expected := found.Goal, found.Expected()
		if g.Aim.Rate() == "" {
			continue
		}
		t := Target{Zone: "flag", Metric: g.Aim.Rate(), Target: tidy(g.Target), Value: expected.Value, Interval: expected.Interval}
		t.Data, t.Rows = r.Data.Called(l), d.Rows()
		t.Where = each(Conditions(d), func(condition i18n.Message) string { return condition.In(l) })
		if found != m.Found {
			t.Zone = "clear"
		}
		if found.IsPromised() {
			t.Sure = &g.Sure
		}
		if g.Aim == metrics.MinPrecision {
			t.Prevalence = g.Prevalence
		}
		targets = append(targets, t)
	}
	return targets
}

func searchedData(r *analysis.Results) *analysis.Description {
	if r.Tuning != nil {
		return r.Tuning.Data
	}
	return r.Data
}

// Recalibration is how scores were turned into probabilities.
type Recalibration struct {
	Method    string         `json:"method" jsonschema:"enum=logistic,enum=isotonic"`
	Intercept *float64       `json:"intercept,omitzero"`
	Slope     *float64       `json:"slope,omitzero"`
	On        string         `json:"on,omitzero" jsonschema:"enum=log_odds,enum=score" jsonschema_description:"What the slope multiplies."`
	Knots     []metrics.Knot `json:"knots,omitzero" jsonschema_description:"Each is a score and its probability. Straight lines join them, and the ends go on flat."`
}

func newRecalibration(c *metrics.Recalibration) *Recalibration {
	switch {
	case c == nil:
		return nil
	case c.Knots != nil:
		return &Recalibration{Method: param.Isotonic, Knots: c.Knots}
	}
	logistic := &Recalibration{Method: param.Logistic, Intercept: &c.Intercept, Slope: &c.Slope, On: "score"}
	if c.OnLogOdds {
		logistic.On = "log_odds"
	}
	return logistic
}

// Band is the cases from one score up to another.
type Band struct {
	From         metrics.Value `json:"from" jsonschema_description:"Included. Null at an open end."`
	To           metrics.Value `json:"to" jsonschema_description:"Not included. Null at an open end."`
	Unscored     bool          `json:"unscored,omitzero" jsonschema_description:"It holds the cases that have no score."`
	Cases        float64       `json:"cases"`
	Positives    float64       `json:"positives"`
	PositiveRate metrics.Value `json:"positive_rate"`
	MeanScore    metrics.Value `json:"mean_score" jsonschema_description:"For probabilities, the predicted rate."`
	Capture      metrics.Value `json:"capture" jsonschema_description:"The share of all positives in this band and those before it."`
	Lift         metrics.Value `json:"lift"`
}

func newBands(m *analysis.Model) (bands []Band) {
	edge := func(x float64) metrics.Value {
		if math.IsInf(x, 0) {
			return metrics.Undefined()
		}
		return metrics.Value(x)
	}
	for _, b := range m.Bands {
		bands = append(bands, Band{edge(b.From), edge(b.To), b.From == b.To, b.Cases(), b.Positives, b.PositiveRate(), b.MeanScore,
			b.Capture, b.Lift})
	}
	return bands
}
