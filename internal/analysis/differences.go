package analysis

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// Against starts the name of a number that compares the focus model with a rival: against.MODEL.auc_difference.
const Against = "against."

// Asked is a difference whose interval some requirement speaks of.
type Asked struct {
	// Name is as in the rule, before its _difference_ci.
	Name   string
	Metric string
	// Rival is empty for the baseline.
	Rival string
}

var (
	ofInterval = regexp.MustCompile(`^\s*(.+)_difference_ci\.(?:low|high)\s*[<>=!≥≤≠]`)
	implied    = regexp.MustCompile(`^(?:multiclass\.|multilabel\.)?(labels\..*\.)?(?:point\.)?`)
	noInterval = problem.Define(problem.BadParameter, "The difference in {{quote .metric}} has no interval. That of auc, average_precision, "+
		"brier, log_loss or a metric at the threshold has; with many classes or labels, that of accuracy, a macro average or one class’s metric.")
)

// AskedDifferences lists those of a view's requirements.
func AskedDifferences(d *Description, v *param.View) (all []Asked) {
	for _, rule := range v.Require {
		parts := ofInterval.FindStringSubmatch(strings.ToLower(rule))
		if parts == nil {
			continue
		}
		asked := Asked{Name: parts[1], Metric: parts[1]}
		for _, model := range d.ModelNames() {
			metric, isAgainst := strings.CutPrefix(parts[1], Against+strings.ToLower(model)+".")
			if isAgainst && len(model) > len(asked.Rival) && d.Task() == param.Binary {
				asked.Rival, asked.Metric = model, metric
			}
		}
		asked.Metric = strings.Replace(implied.ReplaceAllString(asked.Metric, "$1"), ".point.", ".", 1)
		if !slices.Contains(all, asked) {
			all = append(all, asked)
		}
	}
	return all
}

// Judged is a dataset, and the rules whose decisions count.
type Judged struct {
	*Ranked
	Rules []Rule
}

// Difference estimates a metric of one side less that of the other. The metric is named as in a requirement.
func Difference(c Contrast, sides [2]Judged, metric string, beta float64) (metrics.Estimate, error) {
	if c.pairs != nil && !c.pairs.IsWhole && sides[0].Data.Predictions != nil && metric != "accuracy" {
		c = unpaired(sides[0].Rows(), sides[1].Rows()) // a class's own numbers are of all the rows
	}
	all, err := c.differences(func(side int, design *metrics.Design) ([]metrics.Influence, error) {
		influence, err := sides[side].Task.Influence(sides[side].Rules, design, Statistic{metric, beta})
		return []metrics.Influence{influence}, err
	})
	if err != nil {
		return metrics.Estimate{}, err
	}
	if strings.HasSuffix(metric, "auc") || strings.HasSuffix(metric, "average_precision") {
		return all[0], nil
	}
	return all[0].Padded(), nil
}

// Statistic names a metric as a requirement does.
type Statistic struct {
	Name string
	Beta float64
}

func (s Statistic) unknown() (metrics.Influence, error) {
	return metrics.Influence{}, noInterval.With("metric", s.Name).Ask("require")
}

// of parts a name such as classes.fox.recall. The class is −1 for one that the dataset lacks.
func (s Statistic) of(section string, names []string) (class int, rest Statistic, isOfSection bool) {
	within, isOfSection := strings.CutPrefix(s.Name, section+".")
	dot := strings.LastIndex(within, ".")
	class = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, within[:max(0, dot)]) })
	return class, Statistic{within[dot+1:], s.Beta}, isOfSection
}

// area is the AUC or the average precision, if that is what the statistic names.
func (s Statistic) area(design *metrics.Design, scores []float64, lower bool) (metrics.Influence, error) {
	auc, averagePrecision, err := design.Areas(scores, lower)
	if s.Name == "auc" {
		return auc, err
	}
	return averagePrecision, err
}

func (s Statistic) isArea() bool { return s.Name == "auc" || s.Name == "average_precision" }

func (twoClasses) Influence(judged []Rule, design *metrics.Design, s Statistic) (metrics.Influence, error) {
	rule, sample := judged[0], judged[0].Sample
	if s.isArea() {
		return s.area(design, sample.Scores, rule.LowerIsPositive())
	}
	if loss, isLoss := metrics.Losses[s.Name]; isLoss {
		if !AreRisks(rule.Ranking) || sample.CountsUnscored() {
			return metrics.Influence{Value: metrics.Undefined()}, nil
		}
		return design.MeanLoss(func(i int) float64 { return loss(sample.Scores[i], sample.Classes[i] == Positive) }), nil
	}
	definition, isKnown := metrics.Lookup(s.Name)
	if !isKnown {
		return s.unknown()
	}
	flags := func(i int) bool { return rule.flags(sample.Scores[i]) }
	return design.OfCells(flags, func(c metrics.Counts) metrics.Value { return definition.At(c, s.Beta, rule.risk()) }), nil
}

func (t manyLabels) Influence(judged []Rule, _ *metrics.Design, s Statistic) (metrics.Influence, error) {
	label, metric, isOfLabel := s.of("labels", t.names)
	ofLabel := func(label int) (metrics.Influence, error) {
		return t.twoClasses.Influence(judged[label:], metrics.NewDesign(judged[label].Sample.AsRows()), metric)
	}
	switch {
	case s.Name == "macro."+metric.Name:
		return metrics.MeanOf(len(judged), ofLabel)
	case isOfLabel && label >= 0:
		return ofLabel(label)
	}
	return s.unknown()
}

func (t manyClasses) Influence(_ []Rule, design *metrics.Design, s Statistic) (metrics.Influence, error) {
	p, sample := t.predictions(), &t.data.Samples[0]
	switch s.Name {
	case "accuracy":
		return design.OfCells(func(i int) bool { return sample.Classes[i] == Positive }, metrics.Counts.Prevalence), nil
	case "balanced_accuracy":
		s.Name = "macro.recall"
	}
	class, metric, isOfClass := s.of("classes", t.data.ClassNames)
	isMacro := s.Name == "macro."+metric.Name
	if !isMacro && (!isOfClass || class < 0) {
		return s.unknown()
	}
	if scores := t.data.Predictions.Scores; metric.isArea() && scores != nil {
		ofClass := func(class int) (metrics.Influence, error) {
			return metric.area(p.AgainstRest(class), scores[class], false)
		}
		if isMacro {
			return metrics.MeanOf(len(scores), ofClass)
		}
		return ofClass(class)
	}
	if !slices.ContainsFunc(predictionMetrics, func(m ClassMetric) bool { return m.Key == metric.Name }) {
		return s.unknown()
	}
	cells := make([]metrics.Cells, len(t.classes.Each))
	for i, each := range t.classes.Each {
		if isMacro || i == class {
			cells[i] = each.Cells
		}
	}
	return p.Average(cells, func(c metrics.Counts) metrics.Value { return Metric(metric.Name).Of(c, 0) }), nil
}

func (t manyClasses) predictions() multiclass.Predictions {
	p := t.data.Predictions
	return multiclass.Predictions{Truth: p.Truth, Predicted: p.Predicted, Rows: t.data.Samples[0].AsRows()}
}

// AskedDifference is the answer to an [Asked].
type AskedDifference struct {
	Asked
	IntervalEstimate
	// Problem, unless nil, says why there is none.
	Problem *problem.Error
}

// NewDifference gives a difference, which may be nil, the view's level.
func NewDifference(asked Asked, e *metrics.Estimate, p *problem.Error, v *param.View) AskedDifference {
	if e == nil || p != nil {
		return AskedDifference{asked, IntervalEstimate{Value: metrics.Undefined()}, p}
	}
	return AskedDifference{asked, wald(*e, v), nil}
}
