package roles

import (
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
)

var unnamedClasses = i18n.Phrase("Columns {{list .columns}} are one for each class, but their names do not say which is the positive's.")

// keepPositivesScore thins each set of columns that has one for each class, as probabilities or as logits, to the positive's.
func (g *Guess) keepPositivesScore(scores []*column) ([]*column, error) {
	if g.Label == 0 || len(scores) > 4*MaxModels {
		return scores, nil
	}
	for i := 0; i < len(scores); i++ {
		family, areLogits := familyOf(scores[i:]), g.Logits == param.True
		if family == nil {
			family, areLogits = g.logitsOf(scores[i:]), g.Logits != param.False
		}
		if family == nil {
			continue
		}
		if areLogits {
			g.Softmax = append(g.Softmax, positionsOf(family))
		}
		members := make([]Member, len(family))
		for j, c := range family {
			members[j] = Member{c.Position, c.Name}
		}
		isProba := g.top.TruthFrom > 0 && len(family) == 2 && family[0].Unnamed
		if len(g.Levels) == len(family) { // they name the columns' classes, as scikit-learn's classes_ does
			for j, level := range g.Levels {
				members[j].Name = level
			}
			g.Levels, isProba = nil, false
		}
		g.Families = append(g.Families, members)
		kept := g.at(positivesColumn(members, Canonical(g.Positive)))
		if isProba && g.isSecondClass() {
			kept = family[1] // predict_proba's order
		} else if kept == nil && g.isSecondClass() && g.at(positivesColumn(members, "")) != nil { // the labels have been given names
			kept = g.at(positivesColumn(members, ""))
		} else if kept == nil {
			if g.Positive != "" || g.at(g.Label).values.Plain() {
				return nil, g.askScore(unnamedClasses.With("columns", namesOf(family)))
			}
			kept = family[0] // the question about the positive label comes first
		}
		scores[i] = kept
		scores = append(scores[:i+1], filter(scores[i+1:], func(c *column) bool { return !slices.Contains(family, c) })...)
	}
	return scores, nil
}

// isSecondClass reports whether the positive label is the one that is coded as 1.
func (g *Guess) isSecondClass() bool {
	label := g.at(g.Label)
	if g.Positive == "" {
		return label.values.Plain()
	}
	return slices.ContainsFunc(g.twins, func(code *column) bool {
		return code.values.Plain() && slices.ContainsFunc(code.values, func(v Label) bool {
			return ClassOf(v.Canonical, "") == Positive && Canonical(label.valueBeside(v)) == Canonical(g.Positive)
		})
	})
}

// familyOf returns the first column with its partner, or with the columns right
// after it, if they add up to 1.
func familyOf(columns []*column) []*column {
	for j := 1; j < len(columns); j++ {
		for _, family := range [][]*column{{columns[0], columns[j]}, columns[:j+1]} {
			if addUpToOne(family) {
				return slices.Clone(family)
			}
		}
	}
	return nil
}

func addUpToOne(columns []*column) bool {
	checked := 0
	for i := range columns[0].numbers {
		var sum float64
		for _, c := range columns {
			sum += c.numbers[i]
		}
		if math.IsNaN(sum) {
			continue
		}
		if math.Abs(sum-1) > 0.015 && math.Abs(sum-100) > 1.5 {
			return false
		}
		checked++
	}
	return checked > 1
}

// positivesColumn returns the position of the member that is named for a canonical
// label, or for the plainly positive one if that is empty; else 0.
func positivesColumn(family []Member, positive string) int {
	wantedClass, wantedPlain := Positive, true
	if positive != "" {
		wantedClass, wantedPlain = plainClass(positive)
	}
	var exact, alike []int
	for _, m := range family {
		name := classIn(m, family)
		if positive != "" && (name == positive || name == strings.Join(words(positive), " ") && !number.Read(positive).Valid()) {
			exact = append(exact, m.Position)
		}
		if class, plain := plainClass(name); plain && wantedPlain && class == wantedClass {
			alike = append(alike, m.Position)
		}
	}
	for _, found := range [][]int{exact, alike} {
		if len(found) == 1 {
			return found[0]
		}
	}
	return 0
}

// classIn returns what sets a member's name apart from its family's.
func classIn(m Member, family []Member) string {
	all := words(m.Name)
	sharedBy := func(word string) (members int) {
		for _, other := range family {
			if slices.Contains(words(other.Name), word) {
				members++
			}
		}
		return members
	}
	own := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return sharedBy(word) == len(family) })
	switch {
	case strings.HasPrefix(m.Name, "column "): // the file gave no name
		return ""
	case strings.HasSuffix(m.Name, "-1") && sharedBy("1") > 1:
		return "-1"
	case len(own) == 0 && len(all) > 0:
		return all[len(all)-1] // "spam" beside "not spam"
	}
	return strings.Join(own, " ")
}
