package roles

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// words splits a column's name at punctuation, at changes of case and between
// letters and digits, in lower case and without accents.
func words(name string) []string {
	var spaced strings.Builder
	var last rune
	name = norm.NFKD.String(name)
	for at, r := range name {
		switch {
		case unicode.IsDigit(last) && unicode.IsLetter(r) && at == len(name)-1: // a code such as RAC1P
		case unicode.Is(unicode.Mn, r):
			continue
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = ' '
		case unicode.IsUpper(r) && unicode.IsLower(last), unicode.IsDigit(r) != unicode.IsDigit(last):
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Fields(spaced.String())
}

// vocabulary is words with one meaning. One that ends in * matches any word that
// holds it, as compounds and Chinese need.
type vocabulary []string

func vocab(list string) vocabulary { return strings.Fields(list) }

func (v vocabulary) in(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(v, func(entry string) bool {
			if stem, anywhere := strings.CutSuffix(entry, "*"); anywhere {
				return strings.Contains(word, stem)
			}
			return word == entry
		})
	})
}

var (
	// truthWords is in order of strength: beside true_label, a plain label is
	// usually a prediction.
	truthWords = []vocabulary{
		vocab("true truth actual actuals gt gold observed ytrue groundtruth truelabel realite verite wahrheit 真实* 实际*"),
		vocab("label labels outcome outcomes target targets etiqueta etiquette 标签*"),
		vocab("y obs class classe klasse clase 类别*"),
	}
	predictionWords = vocab("pred preds predict* predicc* ypred yhat hat forecast guess guessed decision flagged scored vorhersage* 预测*")
	scoreWords      = vocab("score scores prob probs proba probas probabil* yprob yscore p phat confidence logit logits " +
		"logprob logprobs logp logodds propensity wahrscheinlichkeit* 概率* 分数* 得分* 评分*")
	bookkeepingWords = vocab("id ids idx index uuid guid key row rowid rownames unnamed fold repeat rep epoch seed step iteration " +
		"date time timestamp datetime ts 编号* 序号* 日期* 时间*")
	idWords   = vocab("id ids idx index uuid guid key 编号* 序号*")
	codeWords = vocab("id ids idx index")
	// aboutWords end the name of what is known about a label, as in label_source.
	aboutWords = vocab("source sources src origin method by annotator quality version reason note notes comment batch available missing")
	// samplingWords make a probability that of being in the sample.
	samplingWords = vocab("label labelled labeled sample sampled sampling inclusion selection audit")
	// lossWords name what is worked out from a label and a score.
	lossWords = vocab("abs absolute squared log loss error err residual brier")
	// byproductWords end the name of something about a score, as in prob_std.
	byproductWords = vocab("std sd se stdev stddev var variance entropy rank lower upper")
	// meterWords name what a run took, which may have fractions.
	meterWords = vocab("latency elapsed runtime ms tokens")
	// timeEndings end the name of a moment, as in scored_at.
	timeEndings = vocab("at on")
	stackNames  = []string{
		"model",
		"models",
		"model id",
		"model name",
		"model type",
		"model version",
		"classifier",
		"classifier name",
		"algorithm",
		"estimator",
		"learner",
		"模型",
	}
	weightWords = vocab("weight weights wt count counts n freq frequency")
	amountWords = vocab("amount amt value price cost total revenue loss balance exposure usd eur gbp betrag montant importe 金额*")
	splitValues = vocab("train training validation")
	totalWords  = vocab("total totals sum subtotal summe gesamt 合计 总计")
	listWords   = [2]vocabulary{vocab("negative negatives neg 负* 阴性*"), vocab("positive positives pos 正* 阳性*")}
	// fieldLists are other fields' pairs of headings. One of them alone heads no list.
	fieldLists = [][2]vocabulary{
		{vocab("impostor impostors imposter imposters"), vocab("genuine genuines")},
		{vocab("control controls"), vocab("case cases")},
		{vocab("noise"), vocab("signal")},
	}
	listFillers = vocab("score scores class case cases sample samples value values")
)

// truthStrength is 0 for a name that does not say truth, and 3 at most.
func (c *column) truthStrength() int {
	if c.saysPrediction() || c.saysScore() {
		return 0
	}
	for i, v := range truthWords {
		if v.in(c.words) {
			return len(truthWords) - i
		}
	}
	return 0
}

func (c *column) isAboutLabel() bool {
	return len(c.words) > 1 && aboutWords.in(c.words[len(c.words)-1:]) && c.truthStrength() > 0
}

// saysDerived reports whether the whole name is of something that follows from the label and the score.
func (c *column) saysDerived() bool {
	isLoss := len(c.words) > 0 && !slices.ContainsFunc(c.words, func(w string) bool { return !lossWords.in([]string{w}) })
	return isLoss || SaysMistake(c.Name)
}

func (c *column) saysPrediction() bool { return predictionWords.in(c.words) }

func (c *column) saysScore() bool {
	isPValue := len(c.words) == 2 && c.words[0] == "p" && strings.HasPrefix(c.words[1], "val")
	return scoreWords.in(c.words) && !isPValue
}

// saysBookkeeping reports whether the name is an id's, a fold's or a date's. By
// its last word, score_date is one and date_score is not.
func (c *column) saysBookkeeping() bool {
	if last := len(c.words) - 1; last > 0 && timeEndings.in(c.words[last:]) && c.beyondScores() {
		return true
	}
	if c.saysScore() || c.saysPrediction() {
		return bookkeepingWords.in(c.words[len(c.words)-1:]) && !c.fractional()
	}
	if len(c.words) == 2 && c.truthStrength() > 0 && codeWords.in(c.words[1:]) { // label_ids
		return false
	}
	isMeter := meterWords.in(c.words) || slices.Contains(c.words, "token") && !c.fractional()
	return isMeter || saysUnit(c.Name) && !c.fractional() || c.Name == "#" || slices.Equal(c.words, []string{"no"}) ||
		bookkeepingWords.in(c.words) && (!c.fractional() || len(c.words) == 1)
}

// listClass reports which class's list the name heads, as in positive_scores.
func (c *column) listClass() (class int, ok bool) {
	rest := slices.DeleteFunc(slices.Clone(c.words), func(w string) bool { return listFillers.in([]string{w}) })
	for class, v := range listWords {
		if len(rest) == 1 && v.in(rest) {
			return class, true
		}
	}
	return 0, false
}

// headsFieldList is [column.listClass] for a pair of headings such as genuine and impostor.
func (c *column) headsFieldList(among []*column) (class int, ok bool) {
	heads := func(c *column, names vocabulary) bool {
		return names.in(c.words) &&
			!slices.ContainsFunc(c.words, func(w string) bool { return !names.in([]string{w}) && !listFillers.in([]string{w}) })
	}
	for _, pair := range fieldLists {
		for class, names := range pair {
			if heads(c, names) {
				return class, slices.ContainsFunc(among, func(other *column) bool { return other != c && heads(other, pair[1-class]) })
			}
		}
	}
	return 0, false
}

func (c *column) isFamiliar() bool {
	_, isList := c.listClass()
	return isList || c.truthStrength() > 0 || c.saysScore() || c.saysPrediction()
}

// IsName reports whether a text is a usual name for a label, a score or a list.
func IsName(text string) bool { return (&column{words: words(text)}).isFamiliar() }

// IsTotal reports whether a cell heads a row of totals.
func IsTotal(cell string) bool {
	w := slices.DeleteFunc(words(cell), func(w string) bool { return w == "grand" })
	return len(w) == 1 && totalWords.in(w)
}

func (c *column) saysWeight() bool {
	return len(c.words) > 0 && weightWords.in(c.words[len(c.words)-1:]) && (len(c.words) == 1 || c.words[0] == "sample")
}

// SaysPrediction reports whether a column is named as a model's verdict.
func SaysPrediction(name string) bool { return predictionWords.in(words(name)) }

func (c *column) saysID() bool { return idWords.in(c.words) || c.Unnamed && c.Position == 1 }

func (c *column) saysStack() bool { return slices.Contains(stackNames, strings.Join(c.words, " ")) }

// SaysCount reports whether a column is named as a number of cases or a weight.
func SaysCount(name string) bool { return weightWords.in(words(name)) }

// SaysTruth reports whether a column is named as the true labels.
func SaysTruth(name string) bool { return (&column{words: words(name)}).truthStrength() > 0 }
