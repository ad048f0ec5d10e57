// Package dataset is the one form that generated, shipped and uploaded scores
// all take. It is internal to the application.
package dataset

// The limits on a dataset.
const (
	MaxScores = 50_000_000
	MaxModels = 16
	MaxGroups = 100
)

// The indexes of a [ByClass].
const (
	Negative = 0
	Positive = 1
)

// ByClass holds one value for each negative and each positive case. Within a
// dataset, every ByClass lists the cases in the same order.
type ByClass[T any] [2][]T

// Dataset is some labelled cases with their scores. Once made, it never changes.
type Dataset struct {
	Name     string
	Label    string // the label column's name; empty for two lists
	Positive string // the label that counts as positive
	Models   []Model

	Weight  string // the weight column's name, if any
	Weights ByClass[float64]

	Group      string // the group column's name, if any
	GroupNames []string
	Groups     ByClass[uint8] // indexes into GroupNames

	Reading Reading
	// Credit says where shipped data is from.
	Credit string
}

// Model is one column of scores.
type Model struct {
	Name   string
	Scores ByClass[float64]
}

// Reading records how a file became the dataset.
type Reading struct {
	Format  string // such as "semicolon-separated text, Windows-1252"
	Skipped []Skip
	Notes   []Note
}

// Skip counts the rows left out for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	Lines  []int  `json:"first_lines"`
}

// Note is something that the reader of the numbers should know.
type Note struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Size returns the number of cases in a class.
func (d *Dataset) Size(class int) int { return len(d.Models[0].Scores[class]) }

// Rows returns the number of cases.
func (d *Dataset) Rows() int { return d.Size(Positive) + d.Size(Negative) }

// Weighted reports whether the cases have weights.
func (d *Dataset) Weighted() bool { return d.Weight != "" }

// ModelNames lists the models in order.
func (d *Dataset) ModelNames() []string {
	names := make([]string, len(d.Models))
	for i, m := range d.Models {
		names[i] = m.Name
	}
	return names
}

// SkippedRows returns how many rows were left out, for any reason.
func (r Reading) SkippedRows() int {
	total := 0
	for _, skip := range r.Skipped {
		total += skip.Count
	}
	return total
}
