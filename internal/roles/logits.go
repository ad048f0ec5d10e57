package roles

import (
	"cmp"
	"math"
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
)

var logitWords = vocab("logit logits logodds")

// SaysLogit reports whether a column is named as log-odds.
func SaysLogit(name string) bool {
	all := words(name)
	return logitWords.in(all) || slices.Contains(all, "log") && slices.Contains(all, "odds")
}

// saysLogScale also takes the logarithm of a probability.
func saysLogScale(name string) bool {
	return SaysLogit(name) || vocab("log logprob logprobs logp logsoftmax").in(words(name))
}

// AreLogits reports whether a column of numbers for each class is to go through a softmax: if any lies outside 0 to 1,
// unless none is negative and the rows have one sum, as percentages do.
func AreLogits(classes []*table.Column) bool {
	lowest, highest := 0.0, 0.0
	for _, c := range classes {
		least, greatest := c.Ends()
		lowest, highest = min(lowest, least.Number), max(highest, greatest.Number)
	}
	if lowest < 0 || highest <= 1 {
		return lowest < 0
	}
	const rounding = 0.03
	least, greatest := math.Inf(1), 0.0
	for row := range classes[0].Rows() {
		sum := 0.0
		for _, c := range classes {
			x, isNumber := c.At(row).Float()
			if sum += x; !isNumber {
				sum = math.NaN()
			}
		}
		if !math.IsNaN(sum) {
			least, greatest = min(least, sum), max(greatest, sum)
		}
	}
	return greatest-least > rounding*greatest
}

func cellsOf(columns []*column) (cells []*table.Column) {
	for _, c := range columns {
		cells = append(cells, c.cells)
	}
	return cells
}

// differInOneWord reports whether two names are alike but for what may be a class, as logit_0 and logit_1 are.
func differInOneWord(a, b string) bool {
	ours, theirs := words(a), words(b)
	for len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0] {
		ours, theirs = ours[1:], theirs[1:]
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	return len(ours) == 1 && len(theirs) == 1 && len(words(a)) > 1
}

// logitsOf returns the first column with its partner, if the two stand for the two classes and are no probabilities.
func (g *Guess) logitsOf(columns []*column) []*column {
	first, label := columns[0], g.at(g.Label)
	for _, other := range columns[1:] {
		pair := []*column{first, other}
		members := []Member{{first.Position, first.Name}, {other.Position, other.Name}}
		classes := []string{classIn(members[0], members), classIn(members[1], members)}
		isArray := len(columns) == 2 && first.Unnamed && other.Unnamed && g.top.TruthFrom > 0
		areClasses := arePlain(classes) && ClassOf(classes[0], "") != ClassOf(classes[1], "") ||
			label.values.Has(classes[0]) && label.values.Has(classes[1])
		isNamedPair := areClasses && differInOneWord(first.Name, other.Name)
		if len(label.values) > 2 || !isArray && !isNamedPair {
			continue
		}
		if g.Logits == param.True || AreLogits(cellsOf(pair)) && (saysLogScale(first.Name) || g.tellMoreTogether(first, other)) {
			return pair
		}
	}
	return nil
}

// tellMoreTogether is true of two logits, whose difference is the model. That of two rivals is only noise.
func (g *Guess) tellMoreTogether(a, b *column) bool {
	label, gaps, sums := g.at(g.Label), make([]float64, a.Rows()), make([]float64, a.Rows())
	for row := range gaps {
		gaps[row], sums[row] = b.numbers[row]-a.numbers[row], b.numbers[row]+a.numbers[row]
	}
	isOutput := a.Unnamed || a.saysScore() || a.saysPrediction() || vocab("output outputs out").in(a.words)
	return isOutput && (len(label.values) < 2 || separation(gaps, label) > separation(sums, label))
}

// siblingsOf lists a score and the columns that are named as its other classes.
func siblingsOf(t *table.Header, position int) (family []Member) {
	for _, c := range t.Columns {
		if c.Position == position || c.Type == table.Number && differInOneWord(t.Name(position), c.Name) {
			family = append(family, Member{c.Position, c.Name})
		}
	}
	return family
}

// classesOf narrows a score's siblings to those that differ from it in the word for a class, and finds the positive's among them.
func (r Roles) classesOf(t *table.Header, score int) (family []Member, positive int) {
	all, own := siblingsOf(t, score), words(t.Name(score))
	for at := len(own) - 1; at >= 0; at-- {
		family = slices.DeleteFunc(slices.Clone(all), func(m Member) bool {
			other := words(m.Name)
			return !slices.Equal(other[:at], own[:at]) || !slices.Equal(other[at+1:], own[at+1:])
		})
		if len(family) < 2 {
			continue
		}
		if positive = cmp.Or(positivesColumn(family, Canonical(r.Positive)), positivesColumn(family, "")); positive != 0 {
			return family, positive
		}
	}
	return nil, 0
}

// joinLogits makes one model of the scores that are one's classes. With only one of those chosen, it is the positive's.
func (r *Roles) joinLogits(t *table.Header) {
	var scores []int
	someAreNamed := slices.ContainsFunc(r.Scores, func(score int) bool { return saysLogScale(t.Name(score)) })
	for _, score := range r.Scores {
		family, positive := r.classesOf(t, score)
		if someAreNamed && !saysLogScale(t.Name(score)) { // a rival that gave probabilities
			family = nil
		}
		positions := make([]int, len(family))
		chosen := 0
		for i, m := range family {
			if positions[i] = m.Position; slices.Contains(r.Scores, m.Position) {
				chosen++
			}
		}
		if chosen < 2 {
			positive = score
		}
		if slices.Contains(scores, positive) {
			continue
		}
		scores = append(scores, positive)
		if family != nil {
			r.Softmax = append(r.Softmax, positions)
		}
	}
	r.Scores, r.Focus = scores, 0
}

// RivalLogits names two scores that are judged as rivals, though they are named as one model's logits.
func (r Roles) RivalLogits(t *table.Header) (names []string) {
	for _, score := range r.Scores {
		if len(r.Scores) < 2 || r.Logits != "" || !saysLogScale(t.Name(score)) {
			continue
		}
		if family, positive := r.classesOf(t, score); len(family) == 2 && positive != score && slices.Contains(r.Scores, positive) {
			return []string{family[0].Name, family[1].Name}
		}
	}
	return nil
}

// withoutOwnLogits drops the logits of a model whose probabilities are among the scores too.
func (g *Guess) withoutOwnLogits(scores []*column) []*column {
	const rounding = 0.01
	probabilities := filter(scores[:min(len(scores), MaxModels)], (*column).looksLikeProbability)
	return filter(scores, func(c *column) bool {
		family := slices.IndexFunc(g.Softmax, func(family []int) bool { return len(family) == 2 && slices.Contains(family, c.Position) })
		others := make([]float64, c.Rows())
		if family >= 0 {
			others = g.at(g.Softmax[family][0] + g.Softmax[family][1] - c.Position).numbers
		}
		givesThese := func(p *column) bool {
			for row, x := range c.numbers {
				if math.Abs(1/(1+math.Exp(others[row]-x))-p.numbers[row]) > rounding {
					return false
				}
			}
			return true
		}
		if !c.fractional() || c.looksLikeProbability() || !slices.ContainsFunc(probabilities, givesThese) {
			return true
		}
		if family >= 0 {
			g.Softmax = slices.Delete(g.Softmax, family, family+1)
		}
		return false
	})
}
