package roles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/table"
)

// Rival is one among several models of many classes. It has a verdict, or a score for each class.
type Rival struct {
	Name    string         `json:"name"`
	Verdict int            `json:"verdict,omitempty"`
	Classes []ClassColumns `json:"classes,omitempty"`
}

// RivalNames lists the models of many classes, if there are several.
func (r Roles) RivalNames() (names []string) {
	for _, m := range r.Rivals {
		names = append(names, m.Name)
	}
	return names
}

// IsInFocus reports whether a rival is the one that is judged.
func (r Roles) IsInFocus(m Rival) bool {
	return m.Verdict == r.Verdict && slices.Equal(m.Classes, r.Classes)
}

func (r *Roles) focusOn(name string) {
	if at := slices.Index(r.RivalNames(), name); at >= 0 {
		r.Verdict, r.Classes = r.Rivals[at].Verdict, r.Rivals[at].Classes
	}
}

// takeTwinOfPredictions takes the label's names where the scores or the verdicts go by those, and not by its codes.
func (g *Guess) takeTwinOfPredictions() {
	for _, twin := range g.twins {
		family, _ := g.namedAfter(twin)
		isPredicted := func(c *column) bool { return c.saysPrediction() && c.holdsLabels(twin) }
		hasRuns := len(g.runsIn(g.couldBeScores())) > 0
		if twin.texts > 0 && (len(family) > 0 || !hasRuns && len(g.where(isPredicted)) > 0) {
			g.takeTwin(twin)
			return
		}
	}
}

// takeVerdicts takes the columns whose values are the label's. Any that are named as predictions rule out the others.
func (g *Guess) takeVerdicts(label *column) {
	verdicts := g.where(func(c *column) bool {
		sharesOne := slices.ContainsFunc(c.values, func(v Label) bool { return label.values.Has(v.Canonical) })
		return c.saysPrediction() && !c.fractional() && sharesOne && !g.top.inTruth(c)
	})
	if len(verdicts) > 1 {
		verdicts = preferring(verdicts, func(c *column) bool { return c.holdsLabels(label) })
		all := verdicts[:min(len(verdicts), MaxModels+1)]
		verdicts = filter(all, func(c *column) bool { return !isRunnerUp(c, all, label) })
	} else if len(verdicts) == 0 {
		verdicts = g.where(func(c *column) bool {
			isOtherTruth := c.truthStrength() >= max(1, label.truthStrength()) || slices.Contains(g.twins, c) || g.top.inTruth(c)
			return !isOtherTruth && c.holdsLabels(label) && (c.Type == table.Text || c.agreesWith(label))
		})
	}
	if len(verdicts) == 0 || len(verdicts) > MaxModels {
		return
	}
	g.Verdict = verdicts[0].Position
	for i := 0; i < len(verdicts) && len(verdicts) > 1; i++ {
		g.Rivals = append(g.Rivals, Rival{Name: verdicts[i].Name, Verdict: verdicts[i].Position})
	}
}

// isRunnerUp reports whether a column is a better one's second guess, which never equals its first.
func isRunnerUp(c *column, verdicts []*column, label *column) bool {
	const fewestRows = 20
	return c.Rows() >= fewestRows && slices.ContainsFunc(verdicts, func(first *column) bool {
		return first != c && c.rowsEqualTo(first) == 0 && first.rowsEqualTo(label) > c.rowsEqualTo(label)
	})
}

func (c *column) rowsEqualTo(other *column) (rows int) {
	for row := range c.Rows() {
		if v := c.cells.At(row); !v.IsMissing() && c.cells.Key(v) == other.cells.Key(other.cells.At(row)) {
			rows++
		}
	}
	return rows
}

// numberedSets gives the classes' names to each run of their number.
func (g *Guess) numberedSets(runs [][]*column) (sets []classSet) {
	names := make([]string, len(g.Classes))
	for i, class := range g.Classes {
		names[i] = class.Name
	}
	for _, run := range runs {
		sets = append(sets, classSet{run, names})
	}
	return sets
}

// takeRivalScores takes each set that has the same classes, and predicts otherwise than the others.
// One model's logits beside its probabilities are not two.
func (g *Guess) takeRivalScores(sets []classSet) {
	isOwn := func(s classSet) bool { return s.columns[0].Position == g.Classes[0].Score }
	own := slices.IndexFunc(sets, isOwn)
	if own < 0 || g.Verdict != 0 || len(sets) < 2 {
		return
	}
	var rivals []Rival
	var predictions [][]string
	for _, s := range slices.Concat(sets[own:own+1], sets) {
		hasSameClasses := slices.Equal(slices.Sorted(slices.Values(s.names)), slices.Sorted(slices.Values(sets[own].names)))
		isOutput := addUpToOne(s.columns) || s.columns[0].saysScore() || s.columns[0].saysPrediction() || isOwn(s)
		if !hasSameClasses || !isOutput || len(s.columns) != len(s.names) {
			continue
		}
		if predicted := s.predicted(); !slices.ContainsFunc(predictions, func(other []string) bool { return mostlyEqual(other, predicted) }) {
			predictions, rivals = append(predictions, predicted), append(rivals, s.asRival())
		}
	}
	if len(rivals) > 1 && len(rivals) <= MaxModels {
		g.Rivals = rivals
	}
}

func (s classSet) predicted() []string {
	predicted := make([]string, s.columns[0].Rows())
	for row := range predicted {
		best := 0
		for i, c := range s.columns {
			if c.numbers[row] > s.columns[best].numbers[row] {
				best = i
			}
		}
		predicted[row] = s.names[best]
	}
	return predicted
}

// mostlyEqual allows for ties that rounding has made.
func mostlyEqual(a, b []string) bool {
	others := 0
	for i := range a {
		if a[i] != b[i] {
			others++
		}
	}
	return 200*others <= len(a)
}

// asRival names the set by the words that its columns share.
func (s classSet) asRival() Rival {
	shared := slices.DeleteFunc(words(s.columns[0].Name), func(word string) bool { return !slices.Contains(s.columns[1].words, word) })
	m := Rival{Name: cmp.Or(strings.Join(shared, "_"), s.columns[0].Name)}
	for i, c := range s.columns {
		m.Classes = append(m.Classes, ClassColumns{Name: s.names[i], Score: c.Position})
	}
	return m
}
