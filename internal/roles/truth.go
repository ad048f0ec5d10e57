package roles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

func (g *Guess) guessLabel() error {
	isOfUse := func(c *column) bool { return c.numeric > 0 || c.isFamiliar() || g.sharesWords(c) }
	if !slices.ContainsFunc(g.columns, isOfUse) && len(g.top.Lists)+len(g.Scores) == 0 {
		return noNumbers.With()
	}
	possible := g.where(func(c *column) bool {
		return c.couldBeLabels() && !c.saysPrediction() && !c.saysScore() && !c.saysBookkeeping() && !c.saysStack() &&
			!c.isAboutLabel() && g.top.mayBeTruth(c)
	})
	// Of twins, the one that is best named stands for them all, and a code before its name.
	slices.SortStableFunc(possible, func(a, b *column) int { return cmp.Or(b.truthStrength()-a.truthStrength(), a.texts-b.texts) })
	all := possible
	possible = withoutTwins(possible)
	if others := filter(possible, func(c *column) bool { return !SaysMistake(c.Name) && len(c.values) == 2 }); len(others) > 0 {
		possible = filter(possible, func(c *column) bool { return !SaysMistake(c.Name) })
	}
	err := g.pickLabel(possible)
	if predicted := withoutTwins(filter(all, g.isPredicted)); err != nil && len(predicted) == 1 && !slices.ContainsFunc(possible, saysTruth) {
		g.Label, err = predicted[0].Position, nil
	}
	if err == nil {
		label := g.at(g.Label)
		g.twins = filter(all, func(c *column) bool { return c.isTwinOf(label) })
	}
	return err
}

func saysTruth(c *column) bool { return c.truthStrength() > 0 }

// sharesWords reports whether another column repeats the same few words, as a truth and its predictions do.
func (g *Guess) sharesWords(c *column) bool {
	others := g.columns[:min(len(g.columns), mostTries)]
	return len(c.values) > 1 && 2*len(c.values) <= c.Rows() &&
		slices.ContainsFunc(others, func(other *column) bool { return other != c && other.holdsLabels(c) })
}

// isPredicted reports whether a column of predictions is named after a column, or holds its words.
func (g *Guess) isPredicted(c *column) bool {
	return slices.ContainsFunc(g.predictions, func(p *column) bool {
		return p.holdsLabels(c) && (p.stem() != "" && p.stem() == c.stem() || c.texts > 0 && !c.values.Plain())
	})
}

func (g *Guess) pickLabel(possible []*column) error {
	if len(possible) == 1 && g.top.TruthFrom > 0 {
		g.Label = possible[0].Position
		return nil
	}
	isEvent := func(c *column) bool { return eventWords.in(c.words) && !slices.Contains(c.words, "censored") }
	if events := filter(possible, isEvent); g.Time != 0 && len(events) == 1 {
		g.Label = events[0].Position // even with a third value, which is then refused as a competing event
		return nil
	}
	twoValued := filter(possible, func(c *column) bool { return len(c.values) == 2 })
	constant := filter(possible, func(c *column) bool { return len(c.values) == 1 && !splitValues.in(words(c.values[0].Text)) })

	for strength := len(truthWords); strength > 0; strength-- {
		named := filter(possible, func(c *column) bool { return c.truthStrength() == strength })
		binary := filter(named, func(c *column) bool { return len(c.values) <= 2 || c.values.Plain() })
		switch {
		case len(binary) == 1:
			g.Label = binary[0].Position
			return nil
		case len(named) == 1 && (len(twoValued) == 0 || strength > 1 && len(named[0].values) <= 10):
			g.Label = named[0].Position
			return nil
		case len(binary) > 1, strength > 1 && slices.ContainsFunc(named, func(c *column) bool { return len(c.values) <= 10 }):
			return g.askLabel(severalNamed.With())
		}
	}
	switch {
	case len(twoValued) == 1:
		g.Label = twoValued[0].Position
		for _, c := range constant { // in a sorted file, the truth may be constant at the top
			ask := func() *problem.Error {
				return g.askLabel(bothCouldBe.With("first", twoValued[0].Name, "second", c.Name))
			}
			g.watches = append(g.watches, watch{c, ask})
		}
	case len(twoValued) == 0 && len(constant) == 1 && (!g.top.Complete || constant[0].values.Plain()):
		g.Label = constant[0].Position
	case len(twoValued) > 1:
		return g.askLabel(severalBinary.With())
	default:
		return g.askLabel(noneLikely.With())
	}
	return nil
}

// namesOfLabel returns the twin that has the label's values in words, if there is one.
func (g *Guess) namesOfLabel() *column {
	label := g.at(g.Label)
	for _, c := range g.twins {
		isNamedAlike := c.truthStrength() > 0 || slices.ContainsFunc(c.words, func(w string) bool { return slices.Contains(label.words, w) })
		if c.texts > 0 && !c.values.Plain() && isNamedAlike {
			return c
		}
	}
	return nil
}

// doubtfulTwins lists those that are as well named as the label. If one parts from it further down, either could be the truth.
func (g *Guess) doubtfulTwins() []*column {
	return filter(g.twins, func(c *column) bool { return g.Label != 0 && c.truthStrength() >= g.at(g.Label).truthStrength() })
}

// takeTwin makes a twin the label.
func (g *Guess) takeTwin(c *column) {
	g.twins[slices.Index(g.twins, c)], g.Label = g.at(g.Label), c.Position
}

// preferNames calls two classes by their names, where a code says which is positive or the choice names one.
func (g *Guess) preferNames() {
	isCode := func(c *column) bool { return c.values.Plain() && saysTruth(c) }
	if codes := filter(g.twins, isCode); len(codes) > 0 && g.Positive == "" && !g.at(g.Label).values.Plain() {
		g.takeTwin(codes[0])
	}
	label, names := g.at(g.Label), g.namesOfLabel()
	switch {
	case names == nil:
	case g.Positive != "":
		if names.values.Has(Canonical(g.Positive)) {
			g.takeTwin(names)
		}
	case label.values.Plain():
		for _, v := range label.values {
			if name := names.valueBeside(v); ClassOf(v.Canonical, "") == Positive && name != "" {
				g.Positive = name
				g.takeTwin(names)
				return
			}
		}
	default:
		g.takeTwin(names)
	}
}

// takePositiveFromScores needs no question where every score is named after the same one of two labels, as spam_probability is.
func (g *Guess) takePositiveFromScores() {
	label := g.at(g.Label)
	if label == nil || g.Positive != "" || g.Verdict != 0 || g.Families != nil || len(label.values) != 2 || label.values.Plain() {
		return
	}
	var named Labels
	for _, position := range g.Scores {
		score := g.at(position)
		spelled := " " + strings.Join(score.words, " ") + " "
		own := slices.DeleteFunc(slices.Clone(label.values), func(v Label) bool {
			return table.IsDigits(v.Canonical) || !strings.Contains(spelled, " "+strings.Join(words(v.Text), " ")+" ")
		})
		if len(own) != 1 || negations.in(score.words) || !score.saysScore() && !score.saysPrediction() {
			return
		}
		named.Add(own[0].Text, 0)
	}
	if len(named) == 1 {
		g.Positive = named[0].Text
	}
}

func (g *Guess) askLabel(why i18n.Message) *problem.Error {
	return whichLabel.With("why", why).Ask("label", append(LabelChoices(&g.top.Header), param.None)...)
}
