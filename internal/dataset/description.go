package dataset

import (
	"cmp"
	"iter"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Description is all that can be said of a dataset without its rows. Pages and reports are given only this.
type Description struct {
	// These are as in [Source].
	Name, File         string
	Title, Credit      i18n.Phrase
	Unsaved, Generated bool
	Header             table.Header

	// Saved is the source's roles, and Chosen is those with a view's choice laid over them.
	Saved, Chosen roles.Roles
	// These name the columns. Label is empty for two lists.
	Label, Weight, Counts, Amount, Group, LabelChance, Time string
	// Positive is the label that counts as positive, and Labels is all of them.
	Positive string
	Labels   []string

	// Cluster is nil if the rows are independent.
	Cluster *Clustering
	// Fold names the column of cross-validation folds, of which there are Folds over all the Repeats.
	Fold           string
	Folds, Repeats int

	// Models is empty if the choice gave no dataset.
	Models []Model
	// Focus is the index of the model to show first.
	Focus int
	// Paired means that the models list the same cases in the same order.
	Paired bool

	// ClassNames lists many classes, or many labels.
	ClassNames []string
	// HasSoftmax means that some scores were made from logits, and HasUnknownMarks that some marks were taken for "not known".
	HasSoftmax, HasUnknownMarks bool
	// HasConfidence means that each prediction of one class among many comes with a score.
	HasConfidence bool

	// Size counts each class among the rows that any model uses. With a column of counts, it and
	// the other tallies are as if each row were repeated.
	Size       [2]int
	Conditions []table.Condition
	// Filtered counts the rows that the conditions left out, and Skipped those of the
	// rest that could not be used. A row may be in Skips for several reasons.
	Filtered, Skipped int
	Skips             table.Skips
	// Unlabelled counts the skipped rows that lack only a known truth. They are still flagged or left.
	Unlabelled int
	// Lost counts those among them whose follow-up ended, with no event, by the horizon.
	Lost int
	// SkippedOf counts the skipped rows of each of two classes.
	SkippedOf [2]int
	Notes     []problem.Note

	// IsUnsearched means that a reader is not given the findings from its other columns.
	IsUnsearched bool

	// repeats is how many more cases than rows a column of counts makes.
	repeats int
}

// Model describes one ranking of cases: a column of scores, one of many labels, or the confidence in
// a prediction of one class among many.
type Model struct {
	Name string
	// Column holds its scores. If models are stacked, Stacked is its value in the column that names them.
	Column, Stacked string
	// Levels has, for a text score, the spellings of each of its values, from Lowest up.
	Levels [][]string
	Lowest float64
	// InDays means that the column holds dates, scored as days since 1970.
	InDays bool
	// Verdict is nil unless the column holds the confidence in one.
	Verdict *Verdict
	// Softmax, unless nil, names the logits of all the classes. The score is the softmax of Column among them.
	Softmax []string
	// MissingCodes has the numbers in Column that stand for no score.
	MissingCodes []float64
	// IsLogit means that the scores are log-odds, whose usual threshold is 0.
	IsLogit bool
	// Own is nil unless the file has predictions that tell a threshold.
	Own *OwnThreshold

	Size [2]int
	Truth
	// Unscored has, for each class, the rows with no score of its own.
	Unscored [2]Unscored
	// Censored has the scores below a limit, and those above one.
	Censored [2]Censored
	// Recalibration is nil unless the scores have been replaced by probabilities. Raw then describes what they were.
	Recalibration *metrics.Recalibration
	Raw           *Model
}

// Rows returns the number of cases that the model uses.
func (m *Model) Rows() int { return m.Size[Positive] + m.Size[Negative] }

// IsColumn reports whether a column holds the model's scores just as they are.
func (m *Model) IsColumn(c table.Info) bool {
	return c.Name == m.Column && c.Type == table.Number && m.Verdict == nil && m.Raw == nil && m.Softmax == nil
}

// Called returns the dataset's name for a reader.
func (d *Description) Called(r i18n.Reader) string { return cmp.Or(d.Title.In(r), d.Name) }

// Task says whether there are two classes, many classes or many labels.
func (d *Description) Task() param.Task { return cmp.Or(d.Chosen.Task, param.Binary) }

// Rows returns the number of cases.
func (d *Description) Rows() int { return d.Size[Positive] + d.Size[Negative] }

// FileRows returns how many cases there were before any filter.
func (d *Description) FileRows() int {
	reading := d.Header.Reading
	return d.Header.Rows + d.repeats + reading.Filtered + reading.Dropped.Total()
}

// KeptRows returns how many cases the filter leaves.
func (d *Description) KeptRows() int { return d.FileRows() - d.Filtered }

// Describing lists the columns that say something about a case.
func (d *Description) Describing() []table.Info { return d.Chosen.Describing(&d.Header, d.Saved) }

// Slicings reads some slices, and adds the one by its own groups. A slice that is wrong comes with its error.
func (d *Description) Slicings(texts []string) iter.Seq2[table.Slicing, error] {
	return func(yield func(table.Slicing, error) bool) {
		for _, text := range texts {
			if !yield(d.Header.ParseSlicing(text)) {
				return
			}
		}
		if d.Group != "" {
			yield(table.Slicing{Column: d.Group, Position: d.Chosen.Group, ByValue: true}, nil)
		}
	}
}

// HasLevels reports whether some model's scores are words in a given order.
func (d *Description) HasLevels() bool {
	return slices.ContainsFunc(d.Models, func(m Model) bool { return m.Lowest > 0 })
}

// ModelNames lists the models in order.
func (d *Description) ModelNames() []string {
	names := make([]string, len(d.Models))
	for i, m := range d.Models {
		names[i] = m.Name
	}
	return names
}

// FindClass returns the index of one of many classes, however it is spelled, or −1.
func (d *Description) FindClass(name string) int {
	if at := slices.Index(d.ClassNames, name); at >= 0 || name == "" {
		return at
	}
	return slices.IndexFunc(d.ClassNames, func(class string) bool { return roles.SameClass(class, name) })
}

// IsBlind reports whether some cases' truth is neither known nor to be estimated, so that there is no ROC curve.
func (d *Description) IsBlind() bool {
	return slices.ContainsFunc(d.Models, func(m Model) bool { return m.Unknowable > 0 })
}

// IsWeighted reports whether the cases have sampling weights, from the file or from a correction.
func (d *Description) IsWeighted() bool {
	return d.Weight != "" || slices.ContainsFunc(d.Models, func(m Model) bool { return m.IsReweighted })
}

// DesignColumns names those that say how the cases were sampled, in the file that a paper's scripts read.
func (d *Description) DesignColumns() (names []string) {
	if d.IsWeighted() {
		names = append(names, "weight")
	} else if d.Counts != "" {
		names = append(names, "cases")
	}
	if d.Cluster != nil {
		names = append(names, "cluster")
	}
	if slices.ContainsFunc(d.Models, func(m Model) bool { return m.HasStrata }) {
		names = append(names, "stratum")
	}
	return names
}

// IsClustered reports whether some of the cases belong together.
func (d *Description) IsClustered() bool {
	return d.Cluster != nil && d.Chosen.PerCluster == "" && d.Cluster.Clusters < d.Cluster.Rows
}

// HasOtherColumns reports whether some column describes a case, or names it.
func (d *Description) HasOtherColumns() bool {
	return len(d.Describing())+len(d.Chosen.NamedIDs(&d.Header)) > 0
}

// WithoutDates returns a filter's conditions on all but dates.
func (d *Description) WithoutDates(where []string) []string {
	return slices.DeleteFunc(slices.Clone(where), func(text string) bool {
		c, err := d.Header.ParseCondition(text)
		return err == nil && (d.Header.At(c.Position).Type == table.Date || d.Header.At(c.Position).EitherOrder)
	})
}

// NamesSide reports whether a condition picks training or test rows.
func NamesSide(c table.Condition) bool {
	return slices.ContainsFunc(c.Values, func(value string) bool { return roles.SideOf(c.Column, value) != 0 })
}
