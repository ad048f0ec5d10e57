package dataset

import (
	"slices"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// twoClassReader makes a sample of each column of scores, all with the same labels.
type twoClassReader struct {
	*cellReader
	// kinds says what each of the label column's values means.
	kinds          []labelKind
	verdict        *numbers
	oneClassWillDo bool
}

func (r *twoClassReader) read() ([]problem.Note, error) {
	if err := r.load(); err != nil {
		return nil, err
	}
	if err := r.screen(); err != nil {
		return nil, err
	}
	hasLabels := slices.ContainsFunc(r.kinds, func(kind labelKind) bool { return kind.used })
	if err := r.countSkips(hasLabels || r.Unlabelled > 0); err != nil {
		return nil, err
	}
	if !hasLabels {
		return nil, r.makeSamples()
	}
	notes, err := r.nameClasses()
	if err != nil {
		return nil, err
	}
	return notes, r.makeSamples()
}

func (r *twoClassReader) load() (err error) {
	scores := 0
	for _, position := range r.Chosen.Scores {
		scores += r.Table.Rows - r.Table.At(position).Missing
	}
	if scores > MaxScores {
		return TooManyScores()
	}
	if r.label, err = readLabels(r.ctx, r.Dataset); err != nil {
		return err
	}
	for _, position := range r.Chosen.Scores {
		if _, err := r.loadNumbers(position, asScore); err != nil {
			return err
		}
	}
	if r.Chosen.Verdict != 0 {
		if r.verdict, err = r.loadNumbers(r.Chosen.Verdict, asVerdict); err != nil {
			return err
		}
	}
	return r.loadRowNumbers()
}

func (r *twoClassReader) makeSamples() error {
	scores := r.numbers[:max(len(r.Chosen.Scores), 1)] // with none, the verdict is the score
	for i, n := range scores {
		model := Model{
			Name:     n.Name,
			Column:   n.Name,
			Levels:   n.levels,
			Lowest:   n.lowest,
			InDays:   n.Type == table.Date,
			Size:     r.Size,
			Censored: n.censored,

			MissingCodes: r.missingCodes[n.Position],
		}
		if len(scores) == 1 && n.Unnamed {
			model.Name, model.Column = "score", "score"
		}
		m := r.newSample(model, n.values, r.classes)
		if r.verdict != nil && n != r.verdict {
			if err := m.applyVerdict(r.verdict); err != nil {
				return err
			}
		}
		r.Samples = append(r.Samples, m)
		if n.Position == r.Chosen.Focus {
			r.Focus = i
		}
	}
	return nil
}
