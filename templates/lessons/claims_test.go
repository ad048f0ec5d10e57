package lessons

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/query"
)

// claim is some of a step's words, and what its figure must then show.
type claim struct {
	says string
	// after, unless empty, is the change that the words ask for.
	after string
	// shows is a pattern. If it captures a number, that must lie within low and high.
	shows     string
	low, high float64
}

// The values are hand calculations, and SciPy's for the coin. Spaces are ignored.
var claims = map[string][]claim{
	"confusion-matrix#four-outcomes": {{says: "truth in its rows", shows: `Testsaysill.*Testsayswell.*Reallyill.*TP.*FN.*Reallywell.*FP.*TN`}},
	"confusion-matrix#accuracy":      {{says: "It is 99% accurate", shows: `Lazytest’saccuracy0\.990.*Thelazyonefindsnone`}},
	"precision-recall#precision":     {{says: "Pick the ones that you think are good", shows: `Nothingispickedyet.*Letthemodelpick`}},
	"precision-recall#recall":        {{says: "of the ten real surprises", shows: `Younamed5\(TP\)andforgot5`}},
	"precision-recall#trade-off": {
		{says: "Raise the threshold", shows: `Recall\(TPR\)=.*?=(0\.\d{3})`, low: 0.79, high: 0.81},
		{says: "recall falls", after: "threshold=0.62", shows: `Recall\(TPR\)=.*?=(0\.\d{3})`, low: 0.49, high: 0.51},
	},
	"f-score#f1": {{says: "average 0.545", shows: `mean0\.545F1,theharmonicmean0\.182`}},
	"f-score#f-beta": {
		{says: "the lower the line goes", after: "lean=2", shows: `peaksatthreshold(0\.\d+)`, low: 0.3, high: 0.48},
		{says: "leans to precision", after: "lean=0.5", shows: `peaksatthreshold(0\.\d+)`, low: 0.52, high: 0.7},
	},
	"roc#radar-story": {{says: "A blip appears", shows: `Blip1of20.*hit.*miss.*falsealarm.*correctrejection`}},
	"roc#curve": {
		{says: "the points trace the ROC curve", shows: `drawnfrom\(0,0\).*TPR=.*FPR=`},
		{says: "At threshold 1 nothing is flagged", after: "threshold=1", shows: `FPR0\.000andTPR0\.000`},
	},
	"auc#meaning":    {{says: "see where the share settles", after: "drawn=5000", shows: `Itisnow(0\.\d+),andsettlesontheAUC,0\.887`, low: 0.87, high: 0.9}},
	"auc#trapezoids": {{says: "Under each step lies a trapezoid", shows: `Areasofar(0\.\d+)`, low: 0.01, high: 0.77}},
	"auc#comparing":  {{says: "If the curves cross", shows: `nearlythesame.*ModelAcatchesmore`}, {says: "higher there", after: "fpr=0.6", shows: `ModelBcatches`}},
	"auc#rare-positives": {
		{says: "1 case in 200", shows: `AUC0\.88\dPrecisionat0\.5(0\.\d+)`, high: 0.03},
		{says: "back up to 0.5", after: "share=0.5", shows: `AUC0\.88\dPrecisionat0\.5(0\.\d+)`, low: 0.79, high: 0.81},
	},
	"base-rates#alarm":   {{says: "You are one of those 98", shows: `98testpositive:9ill,89well.*Apositiveresultmakesit9\.[12]`}},
	"base-rates#belongs": {{says: "In the clinic it is 0.811", shows: `Precision0\.811`}},
	"base-rates#odds":    {{says: "10 times as common", shows: `Afterresult20\.503.*Likelihoodratio.*=10The`}},
	"errors#p-value":     {{says: "60 heads is not quite enough", shows: `DonotrejectH₀60headsin100.*0\.0569`}},
	"errors#catching":    {{says: "it is only 0.4621", shows: `TypeIIrate0\.5379Power0\.4621`}},
	"errors#trading":     {{says: "It rises from 0.5379 to 0.7614", shows: `TypeIIrate0\.7614.*at64ormore`}},
	"errors#sample-size": {
		{says: "that takes 199 tosses", shows: `needs199tossesfor80%power.*Power0\.8037`},
		{says: "It stays near α", after: "size_n=1000", shows: `TypeIrate0\.0463`},
	},
	"errors#misreadings": {{says: "The answer is: About 2 in 5", shows: `Accusationsthatarewrong.*?=(0\.\d{3})`, low: 0.35, high: 0.45}},
	"how-sure#samples":   {{says: "about 19 in 20", shows: `19of20intervals`}},
	"how-sure#copies":    {{says: "more than half of them miss", shows: `(\d\d)of100intervals`, high: 49}},
	"how-sure#clusters":  {{says: "the promise holds again", after: "clustered=true", shows: `(\d\d)of100intervals`, low: 93, high: 97}},
	"many-tests#fair-coins": {
		{says: "Any coin that is filled", shows: `Falsealarmsthistime:1The.*=0\.642`},
		{says: "Any coin that is filled", after: "coins=1&toss=1", shows: `Falsealarmsthistime:0`},
	},
	"many-tests#correction": {
		{says: "compare the two bars", after: "bag=9&biased=7", shows: `anyfalsealarm(0\.\d+)`, low: 0.3, high: 0.6},
		{says: "fewer bags have a false alarm", after: "bag=9&biased=7&holm=true", shows: `anyfalsealarm(0\.\d+)`, high: 0.08},
	},
	"many-tests#tuning": {
		{says: "Clearly above 50%", shows: `tuned(0\.\d+)`, low: 0.6, high: 1},
		{says: "falls back to a coin toss", shows: `freshcases(0\.\d+)`, low: 0.48, high: 0.52},
	},
	"missing-labels#perfect": {{says: "All of it, however bad", shows: `amongthechecked1\.000Truerecall(0\.\d+)`, low: 0.5, high: 0.6}},
	"missing-labels#one-for-many": {
		{says: "recall comes near the truth", shows: `Correctedrecall(0\.\d+)`, low: 0.5, high: 0.6},
		{says: "still looks far too good", shows: `amongthechecked(0\.\d+)`, low: 0.9, high: 1},
	},
	"many-classes#against-the-rest": {{says: "a miss for Fox", shows: `Reallyfox20FN50FN30TP`}},
	"many-classes#macro-micro": {
		{says: "only 20 foxes", shows: `MacroF10\.73\dMicroF1,whichisaccuracy0\.881`},
		{says: "slide them up to 200", after: "foxes=200", shows: `MacroF10\.67\dMicroF1,whichisaccuracy0\.707`},
	},
}

func unspaced(text string) string { return strings.Join(strings.Fields(text), "") }

func (c claim) isShownIn(figure *goquery.Document) (text string, ok bool) {
	text = figure.Text()
	for _, plot := range figure.Find(".plot [aria-label]").EachIter() {
		text = plot.AttrOr("aria-label", "") + text
	}
	found := regexp.MustCompile(c.shows).FindStringSubmatch(unspaced(text))
	if len(found) < 2 {
		return unspaced(text), found != nil
	}
	value, err := strconv.ParseFloat(found[1], 64)
	return found[0], err == nil && c.low <= value && value <= c.high
}

func TestEachStepOpensOnWhatItsWordsClaim(t *testing.T) {
	t.Parallel()
	for _, lesson := range path() {
		for _, step := range rendered(t, lesson.Page(query.Read("")).Lesson()).Find(".step.with-figure").EachIter() {
			place := lesson.slug + "#" + step.AttrOr("id", "")
			if claims[place] == nil {
				t.Errorf("%s has a figure, and no claim to hold it to", place)
			}
			for _, c := range claims[place] {
				if !strings.Contains(unspaced(step.Find(".words").Text()), unspaced(c.says)) {
					t.Errorf("%s does not say %q", place, c.says)
				}
				figure := lesson.Page(query.Read(c.after)).figure(step.Find(".figure").AttrOr("id", ""))
				if text, ok := c.isShownIn(rendered(t, figure)); !ok {
					t.Errorf("%s says %q, but shows %s", place, c.says, text)
				}
			}
		}
	}
}

var jargon = []string{
	"accuracy", "precision", "recall", "sensitivity", "specificity", "prevalence", "odds", "likelihood ratio", "threshold", "harmonic mean",
	"TP", "FP", "FN", "TN", "TPR", "FPR", "TNR", "FNR", "NPV", "LR", "F1", "ROC", "AUC", "p-value", "power", "critical value",
	"Type I", "Type II", "confidence interval", "cluster", "macro average", "micro average",
}

// definitions gives what a step defines: each dfn with any short form after it, and the twins of a table.
func definitions(step *goquery.Selection) (defined string) {
	for _, term := range step.Find("dfn").EachIter() {
		_, after, _ := strings.Cut(term.Parent().Text(), term.Text())
		defined += " " + term.Text() + " " + regexp.MustCompile(`^,? (or )?\(?[A-Z]{2,3}\b`).FindString(after)
	}
	for _, cell := range step.Find(".twins td, .matrix td").EachIter() {
		defined += " " + cell.Text()
	}
	return defined
}

func TestNoTermIsUsedBeforeItIsDefined(t *testing.T) {
	t.Parallel()
	starts := rendered(t, Index()).Find(".starts a").Map(func(_ int, a *goquery.Selection) string { return a.AttrOr("href", "") })
	var alongThePath string
	for _, lesson := range path() {
		known := alongThePath
		if slices.Contains(starts, lesson.route()) {
			known = ""
		}
		for _, step := range rendered(t, lesson.Page(query.Read("")).Lesson()).Find(".step:not(#further)").EachIter() {
			step.Find(".preview").Remove()
			known += definitions(step)
			words := strings.Join(step.Find("*").Contents().Not("*").Map(func(_ int, s *goquery.Selection) string { return s.Text() }), " ")
			for i, e := range lesson.exercises {
				if q := e.ask(i18n.English, 1); step.Find("#"+exerciseKey(i)).Length() > 0 {
					words += fmt.Sprint(" ", q.solution, " ", q.hint, q.slips, q.choices)
				}
			}
			for _, term := range jargon {
				if word := regexp.MustCompile(`(?i)\b` + term + `s?\b`); word.MatchString(words) && !word.MatchString(known) {
					t.Errorf("%s#%s uses %q undefined", lesson.slug, step.AttrOr("id", ""), term)
				}
			}
		}
		alongThePath += known
	}
}

func TestNoHomeworkAnswerIsWorthGuessing(t *testing.T) {
	t.Parallel()
	const students = 400
	for _, topic := range Topics() {
		answers := [2][]float64{}
		for student := range uint64(students) {
			for i, p := range topic.Problems(i18n.English, LatestEdition, func(int) uint64 { return student }) {
				answers[i] = append(answers[i], float64(p.Answer))
			}
		}
		for i, all := range answers {
			best := 0
			for _, guess := range all {
				best = max(best, len(slices.DeleteFunc(slices.Clone(all), func(a float64) bool { return math.Abs(a-guess) > twoDecimals })))
			}
			if len(all) != students || best > students/4 {
				t.Errorf("%s, problem %d: one guess is right for %d of %d students", topic.Key(), i+1, best, len(all))
			}
		}
	}
}

func TestAnExercisesSeedGoesByItsHeading(t *testing.T) {
	t.Parallel()
	for _, lesson := range path() {
		for i, form := range rendered(t, lesson.Page(query.Read("")).Lesson()).Find(".exercise").EachIter() {
			if heading := form.Find("h3").Text(); heading != fmt.Sprint("Exercise ", i+1) || form.AttrOr("id", "") != exerciseKey(i) {
				t.Errorf("%s: %q is %s", lesson.slug, heading, form.AttrOr("id", ""))
			}
		}
	}
}
