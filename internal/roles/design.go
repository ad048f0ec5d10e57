package roles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
)

// NoColumn is the cluster or the fold of roles that say there is none. With 0, one is sought by its name.
const NoColumn = -1

// These head the columns of a draw of cases to label, by which it is known when it comes back as a truth file.
const (
	ChanceColumn = "label_chance"
	LineColumn   = "line"
)

var (
	// unitWords name what several rows may be of.
	unitWords = vocab("patient subject participant person user customer client account speaker student household " +
		"mrn pid uid userid patientid subjectid customerid 患者* 病人* 用户* 客户* 受试者*")
	numberEndings = vocab("no nr num number code name")
	idEndings     = vocab("id ids idx uuid guid pid uid userid patientid subjectid customerid 编号*")
	// These are the names that caret and tidymodels give a case's place in the data.
	rowNames = []string{"row", "row index", "rowindex", "rowid"}
	// notUnits are what an id may also be of.
	notUnits = vocab("fold repeat rep model run seed epoch class label category split")

	verdictWords = vocab("verdict rating risk grade tier band decile percentile rank judge judgement judgment flag alert severity stars")
	mistakeWords = vocab("correct incorrect wrong misclassified residual")

	foldWords      = vocab("fold folds kfold resample")
	repeatWords    = vocab("repeat repeats repetition rep")
	splitFillers   = vocab("cv k id idx index no num number test outer")
	samplingWeight = []string{
		"sampling weight", "sampling weights", "sample weight", "sample weights", "survey weight", "design weight",
		"ipw", "ipw weight", "pweight", "inverse probability weight",
	}
)

// Unit returns the word of a column's name that says what its rows are of, such as patient, if it has one.
func Unit(name string) string {
	all := words(name)
	if len(all) == 0 || len(all) > 2 || !unitWords.in(all[:1]) {
		return ""
	}
	if ending := all[1:]; len(ending) == 0 || idEndings.in(ending) || numberEndings.in(ending) {
		return all[0]
	}
	return ""
}

// saysUnit reports whether a column is named as the id of a case, or of something that has several.
func saysUnit(name string) bool {
	all := words(name)
	endsInID := len(all) > 0 && idEndings.in(all[len(all)-1:]) || len(all) == 2 && all[0] == "id" && unitWords.in(all[1:])
	return Unit(name) != "" || slices.Contains(rowNames, strings.Join(all, " ")) || endsInID && !notUnits.in(all)
}

// NamesSplit reports whether a cell is such as Fold01, which tidymodels writes in a column called id.
func NamesSplit(cell string) bool {
	all := words(cell)
	return len(all) == 2 && (foldWords.in(all[:1]) || repeatWords.in(all[:1]) || all[0] == "bootstrap")
}

// NamedIDs lists the columns that are named as the id of a case, or of something that has several.
func (r Roles) NamedIDs(t *table.Header) (positions []int) {
	for _, c := range t.Columns {
		if !c.Unnamed && c.Type != table.Date && saysUnit(c.Name) && !r.decidesScores(c.Position) {
			positions = append(positions, c.Position)
		}
	}
	return positions
}

// MayCluster lists the columns whose equal values may mark rows that belong together.
func (r Roles) MayCluster(t *table.Header) []int {
	switch r.Cluster {
	case NoColumn:
		return nil
	case 0:
		all := t.WithUnlisted()
		units := slices.DeleteFunc(slices.Clone(r.Units), func(position int) bool { return all.At(position) == nil || r.decidesScores(position) })
		return append(r.NamedIDs(all), units...)
	}
	return []int{r.Cluster}
}

// decidesScores reports whether a column has a role that rules out being a cluster or a fold unasked.
func (r Roles) decidesScores(position int) bool { return r.Has(position) && position != r.Group }

// Folds lists the columns that together name a row's fold: its own, and that of the repeats if there is one.
func (r Roles) Folds(t *table.Header) []int {
	find := func(names vocabulary) int {
		for _, c := range t.WithUnlisted().Columns {
			rest := slices.DeleteFunc(words(c.Name), func(word string) bool { return splitFillers.in([]string{word}) })
			if len(rest) == 1 && names.in(rest) && !r.decidesScores(c.Position) {
				return c.Position
			}
		}
		return 0
	}
	fold, repeat := r.Fold, find(repeatWords)
	if fold == 0 {
		fold = find(foldWords)
	}
	switch {
	case fold <= 0:
		return nil
	case repeat == 0 || repeat == fold:
		return []int{fold}
	}
	return []int{fold, repeat}
}

// takeDesign lays a choice of how the rows were sampled over the roles.
func (r *Roles) takeDesign(t *table.Header, c param.Choice) error {
	for _, role := range []struct {
		option, wanted string
		position       *int
	}{{"cluster", c.Cluster, &r.Cluster}, {"fold", c.Fold, &r.Fold}} {
		if role.wanted == "" {
			continue
		}
		position, err := t.WithUnlisted().Find(role.option, role.wanted)
		switch {
		case err == nil:
			*role.position = position
		case role.wanted == param.None:
			*role.position = NoColumn
		case role.wanted == param.Auto:
			*role.position = 0
		default:
			return err
		}
	}
	if c.PerCluster == param.None {
		r.PerCluster = ""
	} else if c.PerCluster != "" {
		r.PerCluster = c.PerCluster
	}
	return nil
}

// takeSamplingColumns uses those whose names can mean nothing else.
func (g *Guess) takeSamplingColumns(choice param.Choice) {
	weights := g.where(func(c *column) bool {
		return c.mostlyNumeric() && slices.Contains(samplingWeight, strings.Join(c.words, " "))
	})
	if choice.Weight == "" && g.Counts == 0 && len(weights) > 0 {
		g.Weight = weights[0].Position
	}
	chances := g.where(func(c *column) bool { return slices.Equal(c.words, words(ChanceColumn)) })
	if choice.LabelChance == "" && len(chances) > 0 {
		g.LabelChance = chances[0].Position
	}
}

// designColumns lists those that must be read to know how the rows were sampled.
func (g *Guess) designColumns() []int {
	if g.TwoLists || g.top.OneClass {
		return nil
	}
	ids := slices.DeleteFunc(g.NamedIDs(&g.top.Header), func(position int) bool {
		return g.at(position).fractional() || g.at(position).isProse()
	})
	return slices.Concat(ids, g.Units, []int{g.Cluster}, g.Folds(&g.top.Header))
}

// IsOnlyAnID reports whether a column is needed only in case its values repeat.
func (g *Guess) IsOnlyAnID(position int) bool {
	mayBeStacked := cmp.Or(g.ModelColumn, g.Stack) != 0 || g.stacks != nil
	isOfDesign := position == g.Cluster || slices.Contains(g.Units, position) || slices.Contains(g.Folds(&g.top.Header), position)
	return !mayBeStacked && !isOfDesign && slices.Contains(g.NamedIDs(&g.top.Header), position)
}

// SaysVerdict reports whether a column is named as what a model might say of a case, besides its score.
func SaysVerdict(name string) bool { return verdictWords.in(words(name)) }

// SaysMistake reports whether a column is named as whether the model was right.
func SaysMistake(name string) bool {
	all := slices.DeleteFunc(words(name), func(word string) bool { return word == "is" || word == "was" })
	return len(all) == 1 && mistakeWords.in(all)
}
