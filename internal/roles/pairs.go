package roles

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/table"
)

// stem is a name without the words that say which of the truth and the score it is.
func (c *column) stem() string {
	own := slices.DeleteFunc(slices.Clone(c.words), func(word string) bool {
		one := []string{word}
		return scoreWords.in(one) || predictionWords.in(one) || slices.ContainsFunc(truthWords, func(v vocabulary) bool { return v.in(one) }) ||
			word == "is"
	})
	return strings.Join(own, " ")
}

// couldBeScores lists the columns that were given as scores, or else those that could be some class's.
func (g *Guess) couldBeScores() (columns []*column) {
	for _, position := range g.Scores {
		columns = append(columns, g.at(position))
	}
	if columns != nil {
		return columns
	}
	return g.where(func(c *column) bool {
		return c.mostlyNumeric() && !g.top.inTruth(c) && (!c.saysBookkeeping() || c.looksLikeProbability())
	})
}

// pairLabels pairs each column of 0 and 1 with its scores: by name, or else by place if those have
// no names of their own. It gives none unless there are two pairs.
func (g *Guess) pairLabels() (pairs []ClassColumns, byPlace bool) {
	truths := filter(g.columns, func(c *column) bool {
		return !c.empty() && len(c.values) <= 2 && c.values.Plain() && !c.saysScore() && !c.saysPrediction() && g.top.mayBeTruth(c) &&
			!slices.Contains(g.Scores, c.Position)
	})
	scores := filter(g.couldBeScores(), func(c *column) bool { return !slices.Contains(truths, c) })
	if len(truths) < 2 {
		return nil, false
	}
	byStem := map[string][]*column{}
	for _, c := range scores {
		if !c.Unnamed && (c.saysScore() || c.saysPrediction() || c.fractional()) {
			byStem[c.stem()] = append(byStem[c.stem()], c)
		}
	}
	for _, truth := range truths {
		partners := byStem[truth.stem()]
		if graded := filter(partners, (*column).fractional); len(graded) > 0 {
			partners = graded
		}
		// In "label 1" the 1 is a place, which the scores may count from 0.
		if len(partners) == 1 && truth.stem() != "" && !table.IsDigits(truth.stem()) {
			pairs = append(pairs, ClassColumns{truth.Name, partners[0].Position, truth.Position})
		}
	}
	if len(pairs) >= 2 {
		return withoutFrame(pairs), false
	}
	for _, run := range g.runsIn(scores) {
		own := truths
		if len(own) != len(run) { // other columns may be 0 and 1 too
			own = slices.Concat(slices.DeleteFunc(numberedRuns(truths), func(r []*column) bool { return len(r) != len(run) })...)
		}
		isMeant := len(g.Scores) > 0 && g.manyAsked || g.top.TruthFrom > 0 || run[0].saysScore() && len(numberedRuns(own)) == 1
		pairs = nil
		if len(own) == len(run) && isMeant {
			for i, truth := range own {
				pairs = append(pairs, ClassColumns{truth.Name, run[i].Position, truth.Position})
			}
			return withoutFrame(pairs), true
		}
	}
	return nil, false
}

var truthFrame = regexp.MustCompile(
	`(?i)^(?:y_true|true|truth|actual|label|labels|target|gt|y)[_.](.+)$|^(.+)_(?:true|truth|actual|label|gt)$`)

// withoutFrame calls true_cat and true_dog cat and dog, if all are named so.
func withoutFrame(pairs []ClassColumns) []ClassColumns {
	short := slices.Clone(pairs)
	for i, pair := range pairs {
		parts := truthFrame.FindStringSubmatch(pair.Name)
		if parts == nil || slices.ContainsFunc(short[:i], func(c ClassColumns) bool { return c.Name == parts[1]+parts[2] }) {
			return pairs
		}
		short[i].Name = parts[1] + parts[2]
	}
	return short
}

// runsIn lists the sets of columns that only their order tells apart.
func (g *Guess) runsIn(scores []*column) [][]*column {
	if len(g.Scores) > 1 {
		return [][]*column{scores}
	}
	return numberedRuns(scores)
}

// numberedRuns groups the columns whose names differ only in a number at the end.
func numberedRuns(columns []*column) (runs [][]*column) {
	at := map[string]int{}
	for _, c := range columns {
		if prefix := strings.TrimRight(c.Name, "0123456789"); prefix != c.Name {
			if _, met := at[prefix]; !met {
				at[prefix], runs = len(runs), append(runs, nil)
			}
			runs[at[prefix]] = append(runs[at[prefix]], c)
		}
	}
	return slices.DeleteFunc(runs, func(run []*column) bool { return len(run) < 2 })
}

// AreOfOneModel reports whether two columns are named after the same model, as xgb_prob and xgb_pred are.
func AreOfOneModel(a, b string) bool {
	stem := (&column{words: words(a)}).stem()
	return stem != "" && stem == (&column{words: words(b)}).stem()
}
