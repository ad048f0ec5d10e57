package dataset

import (
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics/simulate"
)

// Source is a table with the roles that its owner chose. It never changes, and is
// what the store keeps.
type Source struct {
	Name  string       `json:"name"`
	Table *table.Table `json:"table"`
	Roles roles.Roles  `json:"roles"`
	// Shipped data has its name as a Title, a Credit that says where it is from, and a File that it downloads as.
	Title, Credit i18n.Phrase `json:"-"`
	File          string      `json:"-"`
	// Unsaved marks a file that is served from memory.
	Unsaved bool `json:"-"`
	// Generated scores keep the whole 0 to 1 axis.
	Generated bool `json:"-"`
}

// Scores is one model's scores for [FromClasses].
type Scores struct {
	Name string
	ByClass[float64]
}

// FromClasses makes a source of scores that come without a file, negatives first.
func FromClasses(name i18n.Phrase, positive string, models ...Scores) *Source {
	sizes := [2]int{len(models[0].ByClass[Negative]), len(models[0].ByClass[Positive])}
	s := &Source{Name: string(name), Title: name, Roles: roles.Roles{Positive: positive, Lists: &roles.Lists{}}}
	var columns []*table.Column
	for i, m := range models {
		columns = append(columns, table.Floats(table.Info{Name: m.Name, Position: i + 1}, slices.Concat(m.ByClass[:]...)))
		s.Roles.Scores = append(s.Roles.Scores, i+1)
	}
	s.Roles.Label = len(columns) + 1
	s.Table = table.New(sizes[0]+sizes[1], nil, append(columns, ClassColumn("label", s.Roles.Label, positive, Negative, sizes))...)
	return s
}

// ClassColumn labels rows that come class by class, starting with the first.
func ClassColumn(name string, position int, positive string, first uint8, sizes [2]int) *table.Column {
	negative := "not " + positive
	if positive == "positive" {
		negative = "negative"
	}
	classes := slices.Concat(slices.Repeat([]uint8{first}, sizes[first]), slices.Repeat([]uint8{1 - first}, sizes[1-first]))
	return table.Words(table.Info{Name: name, Position: position}, []string{negative, positive}, classes)
}

// Describe says what is known of a source before any choice is made.
func (s *Source) Describe() Description {
	return Description{
		Name:      s.Name,
		Title:     s.Title,
		Credit:    s.Credit,
		File:      s.File,
		Unsaved:   s.Unsaved,
		Generated: s.Generated,
		Header:    s.Table.Header,
		Saved:     s.Roles,
		Chosen:    s.Roles,
		Paired:    true,
	}
}

// Generate makes the demo's scores.
func Generate(p simulate.Params) (*Source, error) {
	positives, negatives, err := simulate.Scores(p)
	if err != nil {
		return nil, err
	}
	return Synthetic(positives, negatives), nil
}

// Synthetic makes a source of generated scores.
func Synthetic(positives, negatives []float64) *Source {
	scores := Scores{Name: "score", ByClass: ByClass[float64]{Negative: negatives, Positive: positives}}
	s := FromClasses("Synthetic scores", "positive", scores)
	s.Generated = true
	return s
}
