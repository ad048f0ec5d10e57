package param

import (
	"math"

	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/hypothesis"
	"github.com/roclab/roclab/metrics/simulate"
)

// BetaRange is the values that F-beta's β may take.
var BetaRange = query.Range{High: 1e6, AboveLow: true}

var (
	spreads = query.Range{Low: simulate.MinSD, High: simulate.MaxSD}
	costs   = query.Range{High: 1e12}
)

const mostSlices, mostRules = 32, 100

// table lists every parameter, in the order that links give them. One that reads
// another's value comes after it.
var table = []Parameter{
	define(Read, "name", "Title", "A title.",
		text("TITLE", func(o *Options) *string { return &o.Name })),
	define(Read, "sheet", "Sheet", "A workbook's sheet.",
		text("SHEET", func(o *Options) *string { return &o.Sheet })),
	define(Read, "encoding", "Encoding", "A text's encoding, such as shift_jis, instead of the detected one.",
		text("NAME", func(o *Options) *string { return &o.Encoding })),
	define(Read, "decimal", "Decimal mark", "The decimal mark, where 1,234 could be either.",
		choice(func(o *Options) *string { return &o.Decimal }, "", "point", "comma")),
	define(Keep, "keep", "Keep", "A column to keep besides those with a role; * for all. Where nothing is stored, cases and weak spots take all unless this is given.",
		texts("COLUMN", func(o *Options) *[]string { return &o.Keep })),
	define(Keep, "_keep_usual", "Also keep ids, categories, dates and numbers, to filter by", "",
		toggle(func(o *Options) *bool { return &o.KeepUsual })),

	define(Generate, "pos_mean", "Positives’ mean", "For demo: the positives' mean.",
		numeric(query.Unit, DefaultGenerator.Positive.Mean, func(o *Options) *float64 { return &o.Generator.Positive.Mean })),
	define(Generate, "pos_sd", "Positives’ spread", "For demo: the positives' spread.",
		numeric(spreads, DefaultGenerator.Positive.SD, func(o *Options) *float64 { return &o.Generator.Positive.SD })),
	define(Generate, "neg_mean", "Negatives’ mean", "For demo: the negatives' mean.",
		numeric(query.Unit, DefaultGenerator.Negative.Mean, func(o *Options) *float64 { return &o.Generator.Negative.Mean })),
	define(Generate, "neg_sd", "Negatives’ spread", "For demo: the negatives' spread.",
		numeric(spreads, DefaultGenerator.Negative.SD, func(o *Options) *float64 { return &o.Generator.Negative.SD })),
	define(Generate, "n", "Cases", "For demo: the number of cases.",
		whole(simulate.MinCases, simulate.MaxCases, DefaultGenerator.Cases, func(o *Options) *int { return &o.Generator.Cases })),
	define(Generate, "pos_share", "Positive share", "For demo: the share that is positive.",
		numeric(query.OpenUnit, DefaultGenerator.PositiveShare, func(o *Options) *float64 { return &o.Generator.PositiveShare })),
	define(Generate, "shape", "Shape", "For demo: the shape of each class.",
		choice(func(o *Options) *simulate.Shape { return &o.Generator.Shape }, simulate.Normal, simulate.Normal, simulate.Beta, simulate.Bimodal)),
	define(Generate, "seed", "Seed", "For demo: draw a random sample instead of ideal quantiles.", sampleSeed),

	define(Choose, "label", "True label", "The column of true labels, by name or by number from 1.",
		text("COLUMN", func(o *Options) *string { return &o.Label })),
	define(Choose, "positive", "Positive label", "The positive label. All others are negative.",
		text("LABEL", func(o *Options) *string { return &o.Positive })),
	define(Choose, "score", "Scores, one for each model", "A column of scores. Each is a model.",
		texts("COLUMN", func(o *Options) *[]string { return &o.Scores })),
	define(Choose, "level", "Order of the scores", "The values of a text score, least positive first.",
		texts("VALUE", func(o *Options) *[]string { return &o.Levels })),
	define(Choose, "model_column", "Model column", "The column that names each row's model, in a file that stacks several.",
		text("COLUMN", func(o *Options) *string { return &o.ModelColumn })),
	define(Choose, "weight", "Weight", "The column that says how much each row counts, or none.",
		text("COLUMN", func(o *Options) *string { return &o.Weight })),
	define(Choose, "amount", "Amount", "A column of money or the like, to sum in each cell of the matrix, or none.",
		text("COLUMN", func(o *Options) *string { return &o.Amount })),
	define(Choose, "group", "Group by", "A column whose values are groups, or none.",
		text("COLUMN", func(o *Options) *string { return &o.Group })),
	define(Choose, "where", "Filter", "Use only the rows that meet this condition, such as split=test, country=DE|FR or day<2026-04-01.",
		texts("CONDITION", func(o *Options) *[]string { return &o.Where })),
	define(Choose, "missing", "A row that lacks a score", "Skip a row that lacks a score for all models (the default), or for each that lacks it.",
		choice(func(o *Options) *string { return &o.Missing }, "", "all", MissingEach)),
	define(Choose, "dates", "Order of dates", "Whether 03/04/2026 has the day or the month first, where its column does not tell.",
		choice(func(o *Options) *string { return &o.Dates }, "", "dmy", "mdy")),
	define(Choose, "skip_invalid", "Skip and count rows that cannot be read", "Skip and count rows that cannot be read.",
		toggle(func(o *Options) *bool { return &o.SkipInvalid })),

	define(Point, "model", "Model", "The model in focus. By default, the first.",
		text("NAME", func(o *Options) *string { return &o.Model })),
	define(Point, "lower", "Lower scores mean positive", "A model whose lower scores mean positive.",
		texts("NAME", func(o *Options) *[]string { return &o.Lower })),
	define(Point, "threshold", "Threshold", "By default 0.5 if all scores lie in [0, 1], else the Youden cut. It wins over best.",
		numeric(query.AnyNumber, metrics.Undefined(), func(o *Options) *metrics.Value { return &o.Threshold })),
	define(Point, "ties", "Ties", "Where a score equal to the threshold goes.", ties),
	define(Point, "beta", "β", "F-beta's β.",
		numeric(BetaRange, 2, func(o *Options) *float64 { return &o.Goal.Beta })),
	define(Point, "best", "Goal", "Find the threshold for this goal.",
		choice(func(o *Options) *metrics.Aim { return &o.Goal.Aim }, "", metrics.BestYouden, metrics.BestFBeta, metrics.BestAccuracy,
			metrics.BestMCC, metrics.LeastCost, metrics.MinRecall, metrics.MinPrecision, metrics.MaxFPR, metrics.Budget, metrics.BudgetShare, metrics.BestValue)),
	define(Point, "target", "Target", "The rate for min_recall, min_precision and max_fpr, or the cases to flag for a budget: a number, or a share such as 0.5%.", target),
	define(Point, "cost_fp", "Cost of a false alarm", "What a false alarm costs.",
		numeric(costs, 1, func(o *Options) *float64 { return &o.Goal.CostFP })),
	define(Point, "cost_fn", "Cost of a miss", "What a miss costs.",
		numeric(costs, 1, func(o *Options) *float64 { return &o.Goal.CostFN })),
	define(Point, "cost_review", "Cost of a review", "What each flagged case costs, in the amount's unit.",
		numeric(costs, 0, func(o *Options) *float64 { return &o.Goal.CostReview })),
	define(Point|Reach, "tune", "Rows to choose on", "Find best's threshold on the rows that meet this condition, whatever where says.",
		texts("CONDITION", func(o *Options) *[]string { return &o.Tune })),
	define(Point, "prevalence", "Positive share in production", "Also give precision and NPV where this share is positive.",
		numeric(query.OpenUnit, 0, func(o *Options) *float64 { return &o.Prevalence })),
	define(Report, "partial_fpr", "FPR limit for partial AUC", "Also give the standardised partial AUC up to this FPR.",
		numeric(query.Range{High: 1, AboveLow: true}, 0, func(o *Options) *float64 { return &o.PartialFPR })),
	define(Report, "bootstrap", "Resamples", "Test the focus model's threshold on this many resamples. It needs best.",
		whole(0, 2000, 0, func(o *Options) *int { return &o.BootstrapRounds })),
	define(Report, "bootstrap_seed", "Seed", "The bootstrap's seed.", bootstrapSeed),
	define(Report|Reach, "slice", "Slice by", "A column to break the numbers down by, such as country, day:month or amount:100|1000.",
		atMost(mostSlices, texts("COLUMN", func(o *Options) *[]string { return &o.Slices }))),
	define(Report|Reach, "weak_spots", "Weak spots", "Search the other columns for where the focus model errs more than chance explains.",
		toggle(func(o *Options) *bool { return &o.WeakSpots })),
	define(Report, "baseline", "Baseline", "What to compare with, read with the same options: a saved dataset's id, or on the command line a file.", baseline),
	define(Report, "require", "Requirement", "A rule for the focus model, such as auc>=0.9, recall>0.8 or auc_difference>=-0.01.",
		atMost(mostRules, texts("RULE", func(o *Options) *[]string { return &o.Require }))),

	define(List|Reach, "cell", "Cell", "List the focus model's cases in this cell of the matrix, the most confident first.",
		choice(func(o *Options) *Cell { return &o.Cell }, "", TP, FP, FN, TN)),
	define(List, "limit", "Cases on a page", "How many cases to list.",
		whole(1, 1000, 50, func(o *Options) *int { return &o.Limit })),
	define(List, "offset", "Cases to pass over", "How many cases to pass over first.",
		whole(0, math.MaxInt32, 0, func(o *Options) *int { return &o.Offset })),

	define(Show|Draw, "axis", "Axis", "How the distributions lay out scores.",
		choice(func(o *Options) *Axis { return &o.Axis }, LinearAxis, LinearAxis, LogAxis, LogitAxis, RankAxis)),
	define(Show|Draw, "scale", "Scale", "Whether the distributions show cases, or shares of each class.",
		choice(func(o *Options) *Scale { return &o.Scale }, "", ByCases, ByClass)),
	define(Show, "shaping", "Shape the data", "Whether the generator's controls are open.",
		toggle(func(o *Options) *bool { return &o.Shaping })),
	define(Show, "tab", "Tool", "The open tool.",
		text("TAB", func(o *Options) *string { return &o.Tab })),
	define(Show, "_filter", "Filter by", "",
		text("COLUMN", func(o *Options) *string { return &o.Filter })),
	define(Show, "_split", "Part the rows by", "",
		text("COLUMN", func(o *Options) *string { return &o.Split })),
	define(Show|Draw, "rate", "Rate to plot", "The rate that the slices' plots show.",
		choice(func(o *Options) *string { return &o.Rate }, "", "recall", "fpr", "flagged", "precision")),
	define(Show, "panels", "Panels", "The parts of an embed.", panels),
	define(Show|Theme, "theme", "Theme", "The colour scheme.", theme),

	define(Coin, "n", "Tosses", "The tosses.",
		whole(1, hypothesis.MaxTosses, 100, func(o *Options) *int { return &o.Coin.Tosses })),
	define(Coin, "k", "Heads", "The heads, at most n. By default, half.", heads),
	define(Coin, "alpha", "α", "The significance level.",
		numeric(query.OpenUnit, 0.05, func(o *Options) *float64 { return &o.Coin.Alpha })),
	define(Coin, "p1", "True chance of heads", "The true chance of heads, for power and type2.",
		numeric(query.Unit, 0.6, func(o *Options) *float64 { return &o.Coin.Bias })),
}
