// Package warning lists the codes of notes. They are part of the API, and some are stored, so none may change.
package warning

import "slices"

// Code says what kind of note one is.
type Code string

// docs/api.md says what each means.
const (
	BaselineDates       Code = "baseline_dates"
	BaselineDiffers     Code = "baseline_differs"
	BelowChance         Code = "below_chance"
	BeyondLimit         Code = "beyond_limit"
	BlankAmounts        Code = "blank_amounts"
	BudgetOfWeight      Code = "budget_of_weight"
	BudgetUnderOne      Code = "budget_under_one"
	CensoredScores      Code = "censored_scores"
	ChancesFallShort    Code = "chances_fall_short"
	CodedMissing        Code = "coded_missing"
	ConfidenceScores    Code = "confidence_scores"
	CrossedThresholds   Code = "crossed_thresholds"
	FewClusters         Code = "few_clusters"
	FewIDs              Code = "few_ids"
	HardPredictions     Code = "hard_predictions"
	ListHeading         Code = "list_heading"
	MissingScores       Code = "missing_scores"
	MixedLabels         Code = "mixed_labels"
	ModelsToldApart     Code = "models_told_apart"
	NoEndMark           Code = "no_end_mark"
	NotCompared         Code = "not_compared"
	NumericHeader       Code = "numeric_header"
	OneAgainstRest      Code = "one_against_rest"
	OtherSheets         Code = "other_sheets"
	OwnThreshold        Code = "own_threshold"
	PartialScores       Code = "partial_scores"
	PassedOver          Code = "passed_over"
	PooledFolds         Code = "pooled_folds"
	RepeatedOption      Code = "repeated_option"
	RivalLogits         Code = "rival_logits"
	RowsInACell         Code = "rows_in_a_cell"
	SelectiveLabels     Code = "selective_labels"
	ShortOfTarget       Code = "short_of_target"
	SkippedRows         Code = "skipped_rows"
	SmallClass          Code = "small_class"
	SortedScores        Code = "sorted_scores"
	StackedModels       Code = "stacked_models"
	ThresholdOutOfRange Code = "threshold_out_of_range"
	TunedOnSameRows     Code = "tuned_on_same_rows"
	TunedUnfiltered     Code = "tuned_unfiltered"
	UndefinedInAverage  Code = "undefined_in_average"
	UnevenSkips         Code = "uneven_skips"
	UnknownLabels       Code = "unknown_labels"
	UnknownValue        Code = "unknown_value"
	UnlabelledRange     Code = "unlabelled_range"
	UnmatchedRows       Code = "unmatched_rows"
	UnpairedBaseline    Code = "unpaired_baseline"
	UnpairedModels      Code = "unpaired_models"
	UnreachableTarget   Code = "unreachable_target"
	UnusedScore         Code = "unused_score"
	UnusedWeight        Code = "unused_weight"
)

// IsDoubt reports whether a note puts the numbers in doubt, and does not only say how they were made.
func (c Code) IsDoubt() bool {
	return slices.Contains([]Code{
		BelowChance, BeyondLimit, ChancesFallShort, ConfidenceScores, FewIDs, HardPredictions, NoEndMark, PartialScores, PooledFolds,
		RivalLogits, ShortOfTarget, SmallClass, SortedScores, StackedModels, TunedUnfiltered, UnevenSkips, UnlabelledRange, UnmatchedRows,
		UnpairedModels, UnusedWeight,
	}, c)
}
