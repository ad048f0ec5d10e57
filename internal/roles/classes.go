package roles

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
)

// Loosely spells a class as a column's name may: R writes "credit card" as credit.card.
func Loosely(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '.' {
			return '_'
		}
		return unicode.ToLower(r)
	}, name)
}

// SameClass reports whether two texts name one class.
func SameClass(a, b string) bool { return Loosely(Canonical(a)) == Loosely(Canonical(b)) }

// mostTries limits the labels, and the ways to name columns after them, that are tried. Each takes a pass over all the columns.
const mostTries = 50

// takeClasses finds the label, and a score for each of its classes or else their verdicts. Unless it
// insists, it takes only what plainly has more than two classes.
func (g *Guess) takeClasses(insists bool, levels []string) (took bool, err error) {
	labels := []*column{g.at(g.Label)}
	if g.Label == 0 {
		err = g.guessLabel()
		if err == nil && (insists || len(g.at(g.Label).values) != 2 || g.at(g.Label).truthStrength() > 0) {
			g.takeTwinOfPredictions()
			labels[0] = g.at(g.Label)
		} else { // it may be told by the scores that are named after its values
			g.Label, g.twins = 0, nil
			labels = g.where(func(c *column) bool {
				return c.Type == table.Text && !c.saysPrediction() && len(c.values) > 2 && g.top.mayBeTruth(c)
			})
		}
		g.watches = nil
	}
	for _, label := range labels[:min(len(labels), mostTries)] {
		g.Label = label.Position
		if family, names := g.namedAfter(label); len(family) > 0 && levels == nil && !isNumberedFromZero(names) &&
			(insists || g.plainlyMany(label, family)) {
			sets := g.namedSets(label)
			g.setClasses(family, names)
			g.takeRivalScores(sets)
			return true, nil
		}
	}
	if len(labels) != 1 || err != nil {
		g.Label = 0
		if insists {
			return false, cmp.Or[error](err, g.askLabel(noneLikely.With()))
		}
		return false, nil
	}
	return g.takeUnnamed(labels[0], insists, levels)
}

func (g *Guess) plainlyMany(label *column, family []*column) bool {
	if len(family) < 3 || label.values.Plain() && len(label.values) == 2 && g.top.Complete {
		return false
	}
	isOutput := family[0].saysScore() || family[0].saysPrediction() || g.top.TruthFrom > 0 || len(g.Scores) > 0 ||
		(label.Type == table.Text || family[0].fractional()) && label.values.Has(Canonical(family[0].Name))
	return addUpToOne(family) || len(label.values) > 2 && isOutput
}

func (g *Guess) setClasses(family []*column, names []string) {
	g.Task, g.Scores, g.Levels = param.MultiClass, nil, nil
	for i, c := range family {
		g.Classes = append(g.Classes, ClassColumns{Name: names[i], Score: c.Position})
	}
}

func isNumberedFromZero(names []string) bool {
	for i, name := range names {
		if name != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// takeUnnamed matches scores to classes by place, or does without them.
func (g *Guess) takeUnnamed(label *column, insists bool, levels []string) (took bool, err error) {
	runs := g.runsIn(g.couldBeScores())
	if family, names := g.namedAfter(label); len(family) > 1 && isNumberedFromZero(names) {
		runs = slices.Insert(runs, 0, family)
	}
	runs = slices.DeleteFunc(runs, func(run []*column) bool {
		return !g.plainlyMany(label, run) && (!insists || !slices.ContainsFunc(run, (*column).fractional))
	})
	if len(runs) > 0 {
		run := runs[max(0, slices.IndexFunc(runs, addUpToOne))]
		cells := g.top.HeldAt(label.Position)
		g.ByPlace = true
		switch {
		case len(levels) == len(run):
			g.setClasses(run, levels)
		case levels != nil:
			return false, otherCount.With("n", len(run), "given", len(levels)).Ask("level", slices.Sorted(slices.Values(label.values.Texts()))...)
		case label.texts > 0:
			return false, whichClasses.With("n", len(run), "first", run[0].Name).Ask("level", slices.Sorted(slices.Values(label.values.Texts()))...)
		default:
			g.setClasses(run, make([]string, len(run)))
			// One class alone is read, so the rest of the file could not put a wrong start right.
			g.numbered = true
			if !g.numberClasses(cells) && g.Positive != "" && !g.top.Complete {
				return false, nil
			}
		}
		g.takeRivalScores(g.numberedSets(runs))
		return true, nil
	}
	if g.Verdict == 0 {
		g.takeVerdicts(label)
	}
	if g.Verdict == 0 && insists {
		return false, noClassScores.With("labels", label.values.Texts()).Ask("score", ScoreChoices(&g.top.Header, g.Label)...)
	}
	confidence := g.where(func(c *column) bool { return c.saysScore() && c.looksLikeProbability() })
	if verdict := g.at(g.Verdict); verdict != nil {
		confidence = preferring(confidence, func(c *column) bool { return AreOfOneModel(c.Name, verdict.Name) })
	}
	if len(g.Scores) == 0 && len(confidence) == 1 && g.Rivals == nil {
		g.Scores = positionsOf(confidence)
	}
	g.Task = param.MultiClass
	return g.Verdict != 0 && g.Positive == "" && len(g.Scores) <= 1 && (insists || len(label.values) > 2 && !label.values.Plain()), nil
}

// numberClasses names the classes from 0, or from 1 if the labels run that way. It reports whether they tell.
func (g *Guess) numberClasses(labels *table.Column) (told bool) {
	if isUnknown := g.UnknownsIn(&g.top.Header, g.Label, true); isUnknown != nil && labels.Holds(isUnknown) {
		labels = labels.Blanking(isUnknown)
	}
	least, greatest := labels.Ends()
	first := 0
	if least.Number > 0 && greatest.Number == float64(len(g.Classes)) {
		first = 1
	}
	for i := range g.Classes {
		g.Classes[i].Name = strconv.Itoa(first + i)
		for _, rival := range g.Rivals {
			rival.Classes[i].Name = g.Classes[i].Name
		}
	}
	return first == 1 || least.Number == 0
}

// classSet is a column for each class, and the class that each names.
type classSet struct {
	columns []*column
	names   []string
}

// namedAfter picks one of the [Guess.namedSets]: the first that adds up to 1, or else the first.
func (g *Guess) namedAfter(label *column) (family []*column, names []string) {
	sets := g.namedSets(label)
	if sets == nil {
		return nil, nil
	}
	set := sets[max(0, slices.IndexFunc(sets, func(s classSet) bool { return addUpToOne(s.columns) }))]
	return set.columns, set.names
}

// namedSets finds the columns whose names hold the labels within the same words, as in proba_cat and
// proba_dog. It includes those of classes that the top lacks.
func (g *Guess) namedSets(label *column) (sets []classSet) {
	type frame struct{ before, after string }
	columns := filter(g.couldBeScores(), func(c *column) bool { return !c.Unnamed })
	hits, frames := map[frame]int{}, []frame(nil)
	for _, c := range columns {
		name := Loosely(c.Name)
		for _, l := range label.values {
			class := Loosely(l.Canonical)
			for _, at := range slices.Compact([]int{strings.Index(name, class), strings.LastIndex(name, class)}) {
				if at >= 0 {
					f := frame{name[:at], name[at+len(class):]}
					hits[f]++
					if hits[f] == 1 {
						frames = append(frames, f)
					}
				}
			}
		}
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return hits[b] - hits[a] })
	for _, f := range frames[:min(len(frames), mostTries)] {
		// Most labels must be named. One that is not gets its own message, with its line.
		if hits[f] < hits[frames[0]] || 2*hits[f] <= len(label.values) {
			break
		}
		var own []*column
		var classes []string
		for _, c := range columns {
			name, before, after := []rune(c.Name), len([]rune(f.before)), len([]rune(f.after))
			if loose := Loosely(c.Name); len(name) > before+after && strings.HasPrefix(loose, f.before) && strings.HasSuffix(loose, f.after) {
				own, classes = append(own, c), append(classes, string(name[before:len(name)-after]))
			}
		}
		if f == (frame{}) || f.after == "" && len(f.before) == 1 { // so bare a frame fits other columns too
			own, classes = onlyClasses(label, own, classes)
		}
		if len(own) > 1 {
			sets = append(sets, classSet{own, classes})
		}
	}
	return sets
}

// onlyClasses keeps the columns that are named after a label, and those that are needed to add up to 1.
func onlyClasses(label *column, columns []*column, names []string) (kept []*column, keptNames []string) {
	isLabel := func(i int) bool {
		return slices.ContainsFunc(label.values, func(l Label) bool { return SameClass(l.Text, names[i]) })
	}
	for _, keeps := range []func(int) bool{func(i int) bool { return isLabel(i) || columns[i].looksLikeProbability() }, isLabel} {
		kept, keptNames = nil, nil
		for i, c := range columns {
			if keeps(i) || label.texts == 0 && table.IsDigits(names[i]) {
				kept, keptNames = append(kept, c), append(keptNames, names[i])
			}
		}
		if len(kept) > 0 && addUpToOne(kept) {
			break
		}
	}
	return kept, keptNames
}
