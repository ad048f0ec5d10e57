package report

import (
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/multiclass"
)

// Whole is what many classes have together.
type Whole struct {
	Names  []string
	Matrix multiclass.Matrix
	// Figures starts with the accuracy.
	Figures []Figure
	// Confusions has the commonest first.
	Confusions []multiclass.Confusion
	Mistakes   float64
}

// Figure is one number about all the classes.
type Figure struct {
	Key           string
	Name, Meaning i18n.Message
	Value         metrics.Value
}

func figure(key string, name, meaning i18n.Phrase) func(metrics.Value) Figure {
	f := Figure{Key: key, Name: name.With(), Meaning: meaning.With()}
	return func(value metrics.Value) Figure { return Figure{f.Key, f.Name, f.Meaning, value} }
}

var (
	accuracyOf = figure("accuracy", "Accuracy", "The share of cases whose class was predicted. It is also the micro average of precision, recall and F1.")
	balancedOf = figure("balanced_accuracy", "Balanced accuracy", "The mean of the classes’ recalls.")
	mccOf      = figure("mcc", "MCC", "The correlation of prediction and truth, in Gorodkin’s form for many classes.")
	kappaOf    = figure("kappa", "Cohen’s κ", "How much of the way from chance agreement to perfect agreement the predictions go.")
	logLossOf  = figure("log_loss", "Log loss", "The mean of −ln(the probability given to the truth). It needs rows that sum to 1.")
	pairwiseOf = figure("auc_ovo", "Pairwise AUC", "Hand and Till’s mean AUC over every pair of classes. It does not depend on how common each is.")
)

// WholeOf sums a matrix up. The last two figures are undefined without scores.
func WholeOf(names []string, matrix multiclass.Matrix, logLoss, pairwise metrics.Value) *Whole {
	a := matrix.Agreement()
	return &Whole{
		Names: names, Matrix: matrix, Confusions: matrix.Confusions(), Mistakes: multiclass.Pool(matrix.AgainstRest()).FN,
		Figures: []Figure{accuracyOf(a.Accuracy), balancedOf(a.BalancedAccuracy), mccOf(a.MCC), kappaOf(a.Kappa), logLossOf(logLoss), pairwiseOf(pairwise)},
	}
}

func analyseClasses(d *dataset.Many) (m *Many, err error) {
	matrix := multiclass.Count(len(d.Names), d.Truth, d.Predicted)
	ranked := slices.Repeat([]multiclass.Ranked{{AUC: metrics.Undefined(), AveragePrecision: metrics.Undefined()}}, len(d.Names))
	logLoss, pairwise := metrics.Undefined(), metrics.Undefined()
	if d.Scores != nil {
		if ranked, pairwise, err = d.Scores.Rank(d.Truth); err != nil {
			return nil, err
		}
		logLoss = d.Scores.LogLoss(d.Truth)
	}
	classes := make([]Class, len(d.Names))
	for i, counts := range matrix.AgainstRest() {
		classes[i] = Class{Name: d.Names[i], Point: Point{Counts: counts}, AUC: ranked[i].AUC, AveragePrecision: ranked[i].AveragePrecision}
		if curve := ranked[i].Curve; curve != nil {
			classes[i].Curve = func() []metrics.Cut { return curve }
		}
	}
	if m = newMany(classes); d.Scores == nil {
		m.Metrics = ClassMetrics[:len(ClassMetrics)-2]
	}
	m.Whole = WholeOf(d.Names, matrix, logLoss, pairwise)
	return m, nil
}

// abstention is nil without a confidence.
func (s *Scene) abstention() any {
	if !s.Data.Many.HasConfidence {
		return nil
	}
	return object{"threshold", s.Point.Threshold, "coverage", s.Point.FlaggedShare(), "accuracy", s.Point.Precision()}
}

// AnyClass is the true class of a listing that asks for every mistake.
const AnyClass = "*"

var aClass = i18n.Phrase("one of the classes, which are {{list .classes}}")

// nameClasses spells the classes that the view names as the dataset does.
func (s *Scene) nameClasses(q *query.Reader) {
	names := s.Data.Many.Names
	for _, p := range []struct {
		name  string
		class *string
	}{{"actual", &s.View.Actual}, {"predicted", &s.View.Predicted}, {"around", &s.View.Around}} {
		if at := s.Data.Many.Find(*p.class); at >= 0 {
			*p.class = names[at]
		} else if *p.class != "" && *p.class != AnyClass {
			if *p.class = ""; !q.Previous().Has(p.name) { // or a filter has just taken the class away
				q.Reject(p.name, aClass.With("classes", names), names...)
			}
		}
	}
}

var (
	abstains    = i18n.Phrase("Answers {{count .answered}} of {{count .total}} ({{percent .coverage}}), and gets {{percent .accuracy}} of those right, with {{count .n}} {{if one .n}}mistake{{else}}mistakes{{end}}.")
	answersNone = i18n.Phrase("Answers none of the {{count .total}}: no prediction is that confident.")
	getsRight   = i18n.Phrase("Gets {{count .right}} of {{count .total}} right: an accuracy of {{percent .accuracy}}.")
	takenFor    = i18n.Phrase("{{quote .truth}} is taken for {{quote .predicted}} {{if one .n}}once{{else}}{{count .n}} times{{end}}: {{percent .share}} of its cases.")
)

// Accuracy says how many predictions are right.
func (s *Scene) Accuracy() i18n.Message {
	return getsRight.With("right", s.Point.Positives(), "total", s.Point.Total(), "accuracy", s.Point.Prevalence())
}

func (s *Scene) abstaining() i18n.Message {
	switch p := s.Point; {
	case !s.Data.Many.HasConfidence:
		return s.Accuracy()
	case p.Flagged() == 0:
		return answersNone.With("total", p.Total())
	default:
		return abstains.With("answered", p.Flagged(), "total", p.Total(), "coverage", p.FlaggedShare(), "accuracy", p.Precision(), "n", p.FP)
	}
}

// Commonest gives the first few confusions.
func (w *Whole) Commonest(most int) []multiclass.Confusion {
	return w.Confusions[:min(most, len(w.Confusions))]
}

// InWords tells of one confusion.
func (w *Whole) InWords(c multiclass.Confusion) i18n.Message {
	return takenFor.With("truth", w.Names[c.Truth], "predicted", w.Names[c.Predicted], "n", c.Cases, "share", w.Matrix.RowShare(c.Truth, c.Predicted))
}

// Window picks up to most classes to show together: all if they fit, or else those of the commonest
// confusions, each beside its partner. A class that is named comes first, with its own confusions.
func (w *Whole) Window(most int, around string) (classes []int) {
	centre := slices.Index(w.Names, around)
	add := func(class int) {
		if len(classes) < most && !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	if len(w.Names) > most {
		if centre >= 0 {
			add(centre)
		}
		for _, c := range w.Confusions {
			if len(classes) < most && (centre < 0 || c.Truth == centre || c.Predicted == centre) {
				add(c.Truth)
				add(c.Predicted)
			}
		}
		if len(classes) > 0 {
			return classes
		}
	}
	for class := range w.Names {
		add(class)
	}
	return classes
}
