package roles

import (
	"math"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

var (
	// Earlier releases saved this remark, and left the verdict to be chosen.
	_ = i18n.Stored("roles.confidence",
		"Column {{quote .score}} looks like the confidence in {{quote .verdict}}, whichever class that is. "+
			"If so, these numbers mean nothing until that column is chosen as the predicted label, the verdict.")
	readAsConfidence = i18n.Stored("roles.read_as_confidence",
		"Column {{quote .score}} is read as the confidence in {{quote .verdict}}, so a negative verdict scores 1 minus it. "+
			"If that is wrong, set verdict to none.")
)

// takeConfidence finds the verdict that a lone score is the confidence in, as PyCaret and Hugging Face write them.
func (g *Guess) takeConfidence(guessedLabel bool) error {
	label := g.at(g.Label)
	if label == nil || len(g.Scores) != 1 || g.Verdict != 0 {
		return nil
	}
	score := g.at(g.Scores[0])
	verdicts := g.where(func(c *column) bool {
		return (c.saysPrediction() || saysTruth(c)) && !slices.Contains(g.twins, c) && c.namesClassesOf(label) && score.isConfidenceIn(c)
	})
	if verdicts = withoutTwins(verdicts); len(verdicts) == 1 {
		g.Verdict, g.Suspect = verdicts[0].Position, verdicts[0].Position
		message := readAsConfidence.With("score", score.Name, "verdict", verdicts[0].Name)
		g.Remarks = append(g.Remarks, remark("verdict", warning.ConfidenceScores, message))
		return nil
	}
	if !guessedLabel || !score.isConfidenceIn(label) || score.mayTell(label) {
		return nil
	}
	// Those tools also call their verdict the label.
	truths := g.where(func(c *column) bool { return len(c.values) == 2 && !slices.Contains(g.twins, c) && c.agreesWith(label) })
	if len(truths) > 0 {
		return g.askLabel(bothCouldBe.With("first", label.Name, "second", truths[0].Name))
	}
	return nil
}

// confirmConfidence drops that reading if the rest of the file has lower scores, as one that is sorted may.
func (g *Guess) confirmConfidence(t *table.Table) {
	if g.Suspect == 0 {
		return
	}
	if least, _ := t.HeldAt(g.Scores[0]).Ends(); least.Number < 0.5 {
		g.Verdict, g.Suspect = 0, 0
		g.forget("verdict")
	}
}

// namesClassesOf reports whether each of a column's values is a label, or a yes or a no.
func (c *column) namesClassesOf(label *column) bool {
	return !slices.ContainsFunc(c.values, func(v Label) bool {
		isPlain := IsPlain(strings.TrimPrefix(v.Canonical, "label_"))
		return !label.values.Has(v.Canonical) && (!isPlain || !label.values.Plain())
	})
}

// isConfidenceIn spots a score that says how sure a verdict is, whichever way it goes.
// Such a score never falls below a half, and no threshold on it gives the verdicts.
func (c *column) isConfidenceIn(verdicts *column) bool {
	const enoughRows = 10
	isOutside := func(score float64) bool { return score < 0.5 || score > 1 }
	return len(verdicts.values) == 2 && c.Rows() >= enoughRows && c.fractional() &&
		!slices.ContainsFunc(c.numbers, isOutside) && separation(c.numbers, verdicts) < 1
}

// isFoldOf reports whether a column is the greater of a probability and its complement.
func (c *column) isFoldOf(probability *column) bool {
	const rounding = 0.006
	isFolded := false
	for row, p := range probability.numbers {
		if math.Abs(c.numbers[row]-max(p, 1-p)) > rounding {
			return false
		}
		isFolded = isFolded || p < 0.4
	}
	return isFolded
}

// withoutByproducts drops what is only said about another of some scores: how sure it is, its spread or its rank.
func withoutByproducts(scores []*column) []*column {
	return preferring(scores, func(c *column) bool {
		isNamedAsOne := len(c.words) > 1 && byproductWords.in(c.words[len(c.words)-1:])
		return !isNamedAsOne && !slices.ContainsFunc(scores[:min(len(scores), mostTries)], c.isFoldOf)
	})
}
