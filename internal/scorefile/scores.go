package scorefile

import (
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/problem"
)

// maxUnnamedScores is how many columns are taken as models for being numeric.
const maxUnnamedScores = 8

func (p *plan) guessScores() error {
	if len(p.scores) > 0 {
		return nil
	}
	named := p.where(func(c *column) bool {
		return (c.saysScore() || c.saysPrediction()) && !c.saysBookkeeping() && (c.numeric > 0 || c.empty() && !p.complete)
	})
	numeric := p.where(func(c *column) bool {
		return c.mostlyNumeric() && !c.saysBookkeeping() && (!c.saysWeight() || len(c.words) == 1) && (c.truthStrength() == 0 || c.fractional())
	})
	if unindexed := filter(numeric, func(c *column) bool { return !c.isIndex() }); len(unindexed) > 0 || p.header.line > 0 && len(p.columns) > 2 {
		numeric = unindexed
	}
	graded := func(c *column) bool { return !p.isHard(c) }
	inWords := p.where(func(c *column) bool { return c.saysPrediction() && c.numeric == 0 && p.isHard(c) })
	unreadable := p.where(func(c *column) bool { return c.saysScore() && c.numeric == 0 })

	most := dataset.MaxModels
	switch {
	case slices.ContainsFunc(named, graded):
		p.scores = filter(named, graded)
	case slices.ContainsFunc(named, (*column).saysScore):
		p.scores = filter(named, (*column).saysScore)
	case len(unreadable) > 0 && len(numeric) > 0:
		return p.askScore("Column " + message.Quote(unreadable[0].name) + " is named like them, but holds no numbers.")
	case slices.ContainsFunc(numeric, graded):
		p.scores, most = filter(numeric, graded), maxUnnamedScores
	case len(named)+len(inWords) > 0:
		p.scores = append(named, inWords...)
	case len(numeric) > 0:
		p.scores, most = numeric, maxUnnamedScores
	case len(unreadable) > 0:
		p.scores = unreadable // reading them names the first bad value
	default:
		return p.askScore("No column but the label and ids holds numbers.")
	}
	if unused := filter(unreadable, p.free); len(unused) > 0 {
		p.notes = append(p.notes, dataset.Note{
			Code: "unused_score", Message: "Not taken as a model, for holding no numbers: " + message.List(namesOf(unused)) + ".",
		})
	}
	for _, c := range filter(named, p.free) {
		p.watches = append(p.watches, watch{c, func(line int) *problem.Error {
			return p.askScore("Column "+message.Quote(c.name)+" starts as 0/1 predictions, but holds other values further down.").At(line, c.name)
		}})
	}
	if verdicts := filter(named, p.free); len(verdicts) == 1 {
		p.noteConfidence(verdicts[0])
	}
	err := p.keepPositivesProbability()
	if err == nil && len(p.scores) > most {
		err = p.askScore("Too many columns could be scores to take them all.")
	}
	if err != nil {
		p.scores = nil
	}
	return err
}

// noteConfidence spots a score that says how sure the verdict is, whichever way
// it goes, as PyCaret and Hugging Face write it. Such a score never falls below
// a half, and no threshold on it gives the verdicts.
func (p *plan) noteConfidence(verdicts *column) {
	const enoughRows = 10
	if len(p.scores) != 1 || len(verdicts.values) != 2 || len(p.cases) < enoughRows {
		return
	}
	lowest, highest := [2]float64{1, 1}, [2]float64{}
	for i, score := range p.scores[0].numbers {
		if score < 0.5 || score > 1 {
			return
		}
		if side := int(min(1, math.Abs(verdicts.numbers[i]-verdicts.numbers[0]))); !math.IsNaN(score + verdicts.numbers[i] + verdicts.numbers[0]) {
			lowest[side], highest[side] = min(lowest[side], score), max(highest[side], score)
		}
	}
	if lowest[0] < highest[1] && lowest[1] < highest[0] {
		p.notes = append(p.notes, dataset.Note{Code: "confidence_scores", Message: "Column " + message.Quote(p.scores[0].name) +
			" looks like the confidence in " + message.Quote(verdicts.name) + ", whichever class that is. If so, these numbers mean nothing: " +
			"export the positive class’s probability instead."})
	}
}

func (p *plan) scoreChoices() []string {
	return p.names(func(c *column) bool { return c != p.label && c.numeric > 0 })
}

func (p *plan) askScore(why string) *problem.Error {
	return problem.New(problem.ChooseScore, "Which columns hold the scores? %s", why).Ask("score", p.scoreChoices()...)
}

// isHard reports whether a column holds only verdicts: 0/1, or the labels.
func (p *plan) isHard(c *column) bool {
	if c.empty() {
		return false
	}
	amongLabels := p.label != nil && c.saysPrediction() &&
		!slices.ContainsFunc(c.values, func(v seenLabel) bool { return !p.label.values.has(v.canonical) })
	return c.values.plain() || amongLabels
}

// isIndex reports whether a column numbers the rows: counting up by one, or
// nameless and first under a header, as pandas and R write it.
func (c *column) isIndex() bool {
	if c.fractional() || c.numeric < len(c.numbers) {
		return false
	}
	for i := 1; i < len(c.numbers); i++ {
		if c.numbers[i] != c.numbers[i-1]+1 {
			return c.underBlankName
		}
	}
	return len(c.numbers) > 2 || c.underBlankName
}

// keepPositivesProbability thins each set of columns that add up to 1, one for
// each class, to the positive's.
func (p *plan) keepPositivesProbability() error {
	if p.label == nil || len(p.scores) > 4*dataset.MaxModels {
		return nil
	}
	for i := 0; i < len(p.scores); i++ {
		family := familyOf(p.scores[i:])
		if family == nil {
			continue
		}
		p.perClass = true
		kept := p.positivesColumn(family)
		if kept == nil {
			if p.positive != "" || p.label.values.plain() {
				return p.askScore("Columns " + message.List(namesOf(family)) + " add up to 1, but their names do not say which is the positive's.")
			}
			kept = family[0] // the question about the positive label comes first
		}
		p.scores[i] = kept
		p.scores = append(p.scores[:i+1], filter(p.scores[i+1:], func(c *column) bool { return !slices.Contains(family, c) })...)
	}
	return nil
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

func (p *plan) positivesColumn(family []*column) *column {
	wantedClass, wantedPlain := dataset.Positive, true
	if p.positive != "" {
		wantedClass, wantedPlain = plainClass(p.positive)
	}
	var exact, alike []*column
	for _, c := range family {
		// What sets a name apart from its family's is the class.
		own := slices.DeleteFunc(slices.Clone(c.words), func(w string) bool {
			return !slices.ContainsFunc(family, func(other *column) bool { return !slices.Contains(other.words, w) })
		})
		name := strings.Join(own, " ")
		if strings.HasSuffix(c.name, "-1") && slices.Contains(c.words, "1") && p.label.values.has("-1") {
			name = "-1"
		} else if name == "" && len(c.words) > 0 {
			name = c.words[len(c.words)-1] // "spam" beside "not spam"
		}
		if p.positive != "" && (name == p.positive || name == strings.Join(words(p.positive), " ") && !isNumber(p.positive)) {
			exact = append(exact, c)
		}
		if class, plain := plainClass(name); plain && wantedPlain && class == wantedClass {
			alike = append(alike, c)
		}
	}
	for _, found := range [][]*column{exact, alike} {
		if len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

func namesOf(columns []*column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}
