// Package param is the one table of parameters. Parsing, links, flags, the labels
// in errors and the API's description all come from it. It is internal to the
// application.
package param

import (
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/simulate"
)

// Options holds a value for every parameter.
type Options struct {
	Reading
	View
	Lang string
	// Follows is the dataset of which a file is the next version, and WholeSeries deletes every version.
	Follows     string
	WholeSeries bool
	Coin        CoinTest
	Four        metrics.Counts
	Plan        StudyPlan
}

// Reading says how a file becomes a table.
type Reading struct {
	Name, Sheet       string
	Encoding, Decimal string
	// Header is yes or no, or empty to work it out. TruthHeader is the same for a file of true labels.
	Header, TruthHeader string
	Keep                []string
	// KeepUsual keeps what the upload page would tick, where it showed no preview.
	KeepUsual bool
}

// Choice says how a table becomes a dataset. What it leaves empty is guessed from
// a file, or is as it was saved.
type Choice struct {
	Task                       Task
	Verdict                    string
	Label, Positive            string
	Scores, Levels             []string
	Weight, Group, ModelColumn string
	Amount, Counts             string
	Cluster, Fold              string
	// LabelChance and Time name columns. Unlabelled is empty, KeepUnlabelled or SkipUnlabelled.
	LabelChance, Unlabelled, Time string
	Horizon                       float64
	// PerCluster says how one case is made from the scores of a cluster.
	PerCluster                string
	Where                     []string
	Missing, Dates            string
	SkipInvalid, RankCensored bool
	// Logits is true or false, or empty to go by the values.
	Logits string
	// Unknowns has the values that mean "not known", each after its column and a colon unless it is a label.
	Unknowns []string
	// Focus names one among rival models of many classes. It follows from the view's model, and no link sets it.
	Focus string
	// OneClassWillDo lets the filter leave one class, for a caller that wants only counts or cases. No link sets it.
	OneClassWillDo bool
}

// View is everything that a link says about a dataset.
type View struct {
	Generator *simulate.Params // nil except for the demo
	// Latest means the newest version of the dataset's series.
	Latest bool
	// Seals came with the link. Sealer, unless nil, gives those that its own links need instead.
	Seals  []string
	Sealer func(View) []string
	Choice

	Threshold metrics.Value // undefined unless the link fixes it
	// Thresholds has those of many labels that are set one by one.
	Thresholds map[string]float64
	Ties       metrics.Ties
	Model      string
	Lower      []string
	// Goal has an empty Aim unless a threshold is to be found. Its Beta, costs and prevalence
	// serve the metrics and charts either way.
	Goal       metrics.Goal
	PartialFPR float64 // 0 unless asked for
	Confidence metrics.Confidence
	// AUCInterval is ScoreInterval or WaldInterval.
	AUCInterval string
	// Cutoffs are as they were written: a number, after its model and a colon if it has one.
	Cutoffs         []string
	Calibration     bool
	BootstrapRounds int
	BootstrapSeed   uint64

	// Recalibrate is empty, Logistic or Isotonic.
	Recalibrate string
	// Tune selects the rows on which thresholds are found, and the scores are recalibrated.
	Tune []string
	Review
	Inquiry
	Listing

	Display
	Paper
	Use
	// Repeated warns of single options that were given more than once.
	Repeated []problem.Note
}

// Use is the part of a view that follows from who asks. No link sets it.
type Use struct {
	// OwnThresholds keeps the view's threshold from the rivals, since each may have a scale of its own.
	OwnThresholds bool
	// MustReachTarget refuses a target that is out of reach. A program would take the nearest threshold for one that meets it.
	MustReachTarget bool
	// IsPage leaves a bad slice or baseline in the results, to be shown in its place. A page also opens on a
	// threshold that flags something, and lists some cases when the view names none, or a page past the last.
	IsPage bool
	// IsDragging leaves pending whatever takes a pass over the rows at each new threshold.
	IsDragging bool
	// KeepsVersion shows the version that an open page came with, even if the view follows the latest.
	KeepsVersion bool
}

// Inquiry is what a report is to look into, beyond its usual numbers.
type Inquiry struct {
	Slices    []string
	WeakSpots bool
	// Summary adds the findings to the JSON, and All every number to the terminal's report.
	Summary, All bool
	// ShowsSearch means that a page shows findings from all the columns, without its link's asking for them.
	ShowsSearch bool
	Baseline    string
	// On is the column that joins a truth file, or pairs a baseline.
	On      string
	Require []string
	// HasBands asks for a table of score bands, at BandEdges or if those are nil by decile.
	HasBands  bool
	BandEdges []float64
	// ToLabel, unless 0, makes the file of cases a draw of so many to label.
	ToLabel, DrawSeed int
}

// Listing is a page of cases. Without a cell, it is of all four.
type Listing struct {
	Cell Cell
	// Zone narrows a cell, or lists both classes.
	Zone Zone
	// Actual and Predicted name a cell of many classes.
	Actual, Predicted string
	Limit, Offset     int
}

// Task is what kind of classifier the scores are from. With a file, an empty one is binary.
type Task string

// Cell is a cell of the confusion matrix.
type Cell string

// Zone is what a rule does with a case. A rule with one threshold sends none to review.
type Zone string

// Display is the part of a view that changes no number.
type Display struct {
	Axis    Axis
	Scale   Scale
	Shaping bool    // the generator's controls are open
	Tab     string  // the open tool
	Filter  string  // the column whose filter is being edited
	Shares  string  // what a heat map is divided by
	Around  string  // the class that a large matrix is shown around
	Sort    string  // what many classes are listed by
	From    int     // how many of them are passed over
	Split   string  // the column whose rows are being parted for tuning
	Back    string  // the view of all the classes, from which one was opened
	Rate    string  // what the slices' plots show
	Panels  []Panel // for an embed; empty means the usual ones
	Theme   string  // "light", "dark", or empty to follow the system
}

// Paper is how a figure is printed, and what only the authors know.
type Paper struct {
	// Millimetres is 0 for an image's usual size.
	Millimetres float64
	DPI         int
	Names       string // of the ROC curve's axes
	Grey        bool
	// CutoffsFrom says when the cut-offs that were typed in were fixed.
	CutoffsFrom string
}

// StudyPlan is the question that /api/v1/sample-size answers. One of the first three is not 0.
type StudyPlan struct {
	AUC, Recall, Specificity float64
	Power, Alpha, Ratio      float64
	Margin, Prevalence       float64
}

// CoinTest is the question that /api/v1/coin answers.
type CoinTest struct {
	Tosses, Heads int
	Alpha, Bias   float64
}

// Axis is how the distributions lay out scores.
type Axis string

// Scale is what the height of the distributions means. Unless a link says, it is
// by class when one class is rare.
type Scale string

// Panel is a part of an embed.
type Panel string

// These values stand in links.
const (
	LinearAxis Axis = "linear"
	LogAxis    Axis = "log"
	LogitAxis  Axis = "logit"
	RankAxis   Axis = "rank"

	ByCases Scale = "cases"
	ByClass Scale = "class"

	ScoresPanel  Panel = "scores"
	ROCPanel     Panel = "roc"
	PRPanel      Panel = "pr"
	MatrixPanel  Panel = "matrix"
	MetricsPanel Panel = "metrics"

	Binary     Task = "binary"
	MultiClass Task = "multiclass"
	MultiLabel Task = "multilabel"
	AutoTask   Task = "auto"

	TP       Cell = "tp"
	FP       Cell = "fp"
	FN       Cell = "fn"
	TN       Cell = "tn"
	ToClear  Zone = "clear"
	ToReview Zone = "review"
	ToFlag   Zone = "flag"

	// These list the cases that a paired baseline got wrong and are now right, and the reverse.
	Better Cell = "better"
	Worse  Cell = "worse"

	// These are the values of per_cluster.
	ByMean    = "mean"
	ByHighest = "max"
	ByLowest  = "min"

	// These are the values of auc_interval.
	ScoreInterval = "score"
	WaldInterval  = "wald"

	// RateNames calls the axes TPR and FPR.
	RateNames = "rates"
	// These are the values of cutoffs_from.
	InAdvance    = "advance"
	AfterLooking = "data"

	// None takes away a role that a column was saved with.
	None = "none"
	// These are the values of logits.
	True  = "true"
	False = "false"
	// Auto leaves a cluster, a fold or the verdicts to be found.
	Auto = "auto"
	// Everything is the value of keep that keeps every column.
	Everything = "*"
	// MissingEach lets each model use the rows that it has a score for.
	MissingEach = "each"
	// These count a case that has no score as flagged or as cleared, at any threshold.
	MissingFlag  = "flag"
	MissingClear = "clear"

	// These say what becomes of the rows that have a score and no label.
	KeepUnlabelled = "keep"
	SkipUnlabelled = "skip"

	// These are the values of recalibrate.
	Logistic = "logistic"
	Isotonic = "isotonic"
)

// AllPanels lists an embed's panels in the order that they are laid out.
var AllPanels = []Panel{ScoresPanel, ROCPanel, PRPanel, MatrixPanel, MetricsPanel}

// DefaultGenerator is what the demo shows when the link says nothing.
var DefaultGenerator = simulate.Params{
	Positive: simulate.Class{Mean: 0.61, SD: 0.15}, Negative: simulate.Class{Mean: 0.35, SD: 0.13},
	Shape: simulate.Normal, Cases: 1000, PositiveShare: 0.4,
}

// Figure returns the view without what only the workbench's page shows: the view
// for an embed, an image or a download.
func (v View) Figure() View {
	v.Shaping, v.Tab, v.Filter, v.BootstrapRounds, v.BootstrapSeed = false, "", "", 0, 1
	v.Split, v.Back, v.Rate, v.From, v.Inquiry, v.Listing = "", "", "", 0, Inquiry{}, Listing{}
	v.Cutoffs, v.Calibration, v.Paper = nil, false, Paper{}
	return v
}

// ForPaper is [View.Figure] with what a paper adds, and without what only a screen has.
func (v View) ForPaper() View {
	kept := v.Figure()
	kept.Cutoffs, kept.Calibration, kept.Paper, kept.Display = v.Cutoffs, v.Calibration, v.Paper, Display{Theme: v.Theme}
	kept.OwnThresholds = true // a paper's predictors are in different units
	return kept
}

// ReadsAll reports whether the view looks at columns that it does not name.
func (v View) ReadsAll() bool { return v.WeakSpots || v.Summary || v.Lists() || v.ToLabel > 0 }

// Lists reports whether some cases are asked for.
func (l Listing) Lists() bool { return l.Cell != "" || l.Zone != "" || l.Actual+l.Predicted != "" }

// ReadsMore reports whether the view needs its table after that has been ranked.
func (v View) ReadsMore() bool { return v.ReadsAll() || len(v.Tune)+len(v.Slices)+len(v.Baseline) > 0 }

// OfChange reports whether a cell is of the cases that changed since a baseline.
func (c Cell) OfChange() bool { return c == Better || c == Worse }

// UsualTarget returns the target that a form starts with, if the aim needs one.
func UsualTarget(aim metrics.Aim) (target float64, needed bool) {
	target, needed = usualTargets[aim]
	return target, needed
}

var usualTargets = map[metrics.Aim]float64{
	metrics.MinRecall:    0.9,
	metrics.MinPrecision: 0.9,
	metrics.MaxFPR:       0.05,
	metrics.Budget:       100,
	metrics.BudgetShare:  0.01,
}

// ByRow is the value of on that joins two files by position.
const ByRow = "row"

// Previous is the baseline that is the version before.
const Previous = "previous"

// KeyName is the parameter that holds the key to a dataset's rows. It is no part of a view, so that no link gains it unasked.
const KeyName = "key"

// DemoID is the id of the dataset that is generated from the query.
const DemoID = "demo"

// YesOrNo writes the value of header.
func YesOrNo(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}
