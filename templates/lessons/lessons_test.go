package lessons

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

func rendered(t *testing.T, c templ.Component) *goquery.Document {
	t.Helper()
	var html strings.Builder
	if err := c.Render(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	page, err := goquery.NewDocumentFromReader(strings.NewReader(html.String()))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func text(t *testing.T, slug, view string) string {
	lesson, _ := Find(slug)
	return strings.Join(strings.Fields(rendered(t, lesson.Page(query.Read(view)).Lesson()).Text()), " ")
}

// The expected values are hand calculations, and SciPy's for the coin.
func TestLessonsShowTheKnownNumbers(t *testing.T) {
	t.Parallel()
	for _, c := range [][]string{
		{"confusion-matrix", "tp=3&fp=1&fn=2&tn=4", "It is 99% accurate", "3+43+1+2+4 = 0.700"},
		{"precision-recall", "picked=1-2-3-4&guesses=24", "2 good (TP), 2 unripe (FP)", "You named 10 (TP) and forgot 0 (FN)"},
		{"f-score", "", "average 0.545", "gives 0.182"},
		{"roc", "threshold=0", "FPR 1.000 and TPR 1.000"},
		{"roc", "threshold=1", "FPR 0.000 and TPR 0.000"},
		{"auc", "step=9", "Area so far0.780AUC0.780"}, // 19½ of 25 pairs
		{"errors", "k=15", "Reject H₀", "p is 4.825 × 10⁻¹³", "p is 0.9204", "at 39 heads or fewer, and at 61 or more", "really 0.0352",
			"only 0.4621", "rate of 0.5379"},
		{"errors", "", "Do not reject H₀ 60 heads in 100", "0.0569"},
	} {
		page := text(t, c[0], c[1])
		for _, want := range c[2:] {
			if !strings.Contains(strings.ReplaceAll(page, " ", ""), strings.ReplaceAll(want, " ", "")) {
				t.Errorf("/learn/%s?%s lacks %q", c[0], c[1], want)
			}
		}
	}
}

func TestEveryParameterTakesItsExtremesOrExplains(t *testing.T) {
	t.Parallel()
	for _, lesson := range path() {
		for _, f := range lesson.figures {
			names := map[string]bool{}
			rendered(t, lesson.Page(query.Read("")).figure(f.key)).Find("input:not([type]), [name=_set]").Each(
				func(_ int, control *goquery.Selection) {
					names[control.AttrOr("name", "")] = true
					for name := range query.Parse(control.Filter("button").AttrOr("value", "")) {
						names[name] = true
					}
				},
			)
			delete(names, query.SetField)
			for name := range names {
				for _, value := range []string{"0", "1", "2", "1e-300", "100000", "-1", "<x>"} {
					q := query.Read(query.Encode(name, value))
					page := rendered(t, lesson.Page(q).figure(f.key))
					shown := page.Find("[role=alert]").Text()
					called := name
					if label := page.Find(".field:has([role=alert]) label").Text(); label != "" {
						called = "“" + label + "”"
					}
					if value == "<x>" && !strings.HasPrefix(shown, called+" must be") || (q.Err() != nil) != (shown != "") ||
						strings.Contains(page.Text(), "NaN") {
						t.Errorf("%s, %s=%s: %q, %v", f.key, name, value, shown, q.Err())
					}
				}
			}
		}
	}
}

func judged(lesson *Lesson, i int, seed uint64, answer string) verdict {
	key := exerciseKey(i)
	return lesson.Page(query.Read(query.Encode(key+"_seed", itoa(seed), key, answer, key+"_check", "true"))).attempt(i18n.English, i).verdict
}

func TestEveryExerciseCanBeAnsweredRightlyAndWrongly(t *testing.T) {
	t.Parallel()
	for _, lesson := range path() {
		if len(lesson.exercises) < 3 {
			t.Errorf("%s has too few exercises", lesson.slug)
		}
		for i, e := range lesson.exercises {
			for seed := range uint64(8) {
				q := e.ask(i18n.English, seed)
				var answers []string
				switch {
				case q.task != nil:
					for step := range 81 {
						answers = append(answers, fmt.Sprint(float64(step)/50), strconv.Itoa(step))
					}
				case q.choices != nil:
					for place := range q.choices {
						answers = append(answers, strconv.Itoa(place))
					}
				default:
					answers = append(answers, fmt.Sprintf(asRounded(q.answer), q.answer))
					for _, s := range q.slips {
						if got := judged(lesson, i, seed, fmt.Sprintf(asRounded(s.Value), s.Value)); got != (verdict{wrong, s.Feedback}) {
							t.Errorf("%q: the slip %v got %+v", q.prompt, s.Value, got)
						}
					}
				}
				rights := 0
				for _, answer := range answers {
					if v := judged(lesson, i, seed, answer); v.outcome == right {
						rights++
					} else if v.feedback == "" {
						t.Errorf("%q: no feedback on %s", q.prompt, answer)
					}
				}
				if rights == 0 || q.task == nil && rights != 1 || q.task != nil && judged(lesson, i, seed, "").outcome != wrong {
					t.Errorf("%q has %d right answers, or is right untouched", q.prompt, rights)
				}
				if words := q.prompt + q.solution; strings.Contains(words, "%!") || strings.Contains(words, "00000") ||
					strings.Contains(words, "99999") {
					t.Errorf("badly written: %s", words)
				}
			}
		}
	}
}

func TestAnswersMayBeWrittenAnyWay(t *testing.T) {
	t.Parallel()
	q := question{answer: 0.75, slips: []Slip{{0.6, "That is recall"}}}
	for typed, want := range map[string]outcome{"0.75": right, "0,75": right, "75%": right, "3/4": right, "60 %": wrong, "0.73": wrong,
		"75": unreadable, "lots": unreadable} {
		if got := q.judgeNumber(i18n.English, typed); got.outcome != want {
			t.Errorf("%s: got %+v, want %v", typed, got, want)
		}
	}
}

func TestTheGlossaryIsWholeAndSearchable(t *testing.T) {
	t.Parallel()
	for _, term := range terms() {
		if term.chinese == "" || term.meaning == "" {
			t.Errorf("%s is incomplete", term.name)
		}
	}
	for search, want := range map[string]string{"召回率": "recall", "SENSITIVITY": "recall", "contingency": "confusion-matrix"} {
		if found := rendered(t, Glossary(query.Read(query.Encode("q", search)))).Find(".term"); found.Length() != 1 ||
			found.AttrOr("id", "") != want {
			t.Errorf("%s finds %s", search, found.Text())
		}
	}
}

// Each figure follows the heading that it stood under in the first release.
func TestReleasedLinksLeadToTheSameFigures(t *testing.T) {
	t.Parallel()
	for slug, places := range map[string]string{
		"confusion-matrix": "four-outcomes:counts accuracy:rare exercises:",
		"precision-recall": "precision:melons recall:gifts trade-off:trade exercises:",
		"f-score":          "f1:means f-beta:best exercises:",
		"roc":              "radar-story:radar rates:radar curve:sweep exercises:",
		"auc":              "meaning:pairs trapezoids:steps comparing:crossing rare-positives:rare exercises:",
		"errors":           "null: p-value:toss two-errors: power:power bridge: trade:trade sample-size:size misreadings:experiments exercises:",
	} {
		lesson, _ := Find(slug)
		page := rendered(t, lesson.Page(query.Read("")).Lesson())
		for place := range strings.FieldsSeq(places) {
			anchor, figure, _ := strings.Cut(place, ":")
			if step := page.Find("#" + anchor).Closest(".step"); step.Length() != 1 || step.Find(".figure").AttrOr("id", "") != figure {
				t.Errorf("/learn/%s#%s does not lead to %q", slug, anchor, figure)
			}
			if q := query.Read("figure=" + figure); figure != "" && (lesson.Page(q).chosen().key != figure || q.Err() != nil) {
				t.Errorf("%s has no embed of %s", slug, figure)
			}
		}
	}
}

// asRounded is the format of an answer that is as short as students are told that it may be.
func asRounded(x metrics.Value) string {
	if x < 0.1 {
		return "%.2g"
	}
	return "%.2f"
}

func TestASmallAnswerNeedsItsDigits(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]outcome{"0.036": right, "± 0.016×√5": right, "0.0407": wrong, "0.04": wrong, "dunno": unreadable} {
		if got := (question{answer: 0.0358}).judgeNumber(i18n.English, typed); got.outcome != want {
			t.Errorf("%s gets %+v", typed, got)
		}
	}
}

func TestCopiedRowsLeaveTheDotsWhereTheyWere(t *testing.T) {
	t.Parallel()
	dots := func(figure string) []string {
		circles := rendered(t, howSureLesson().Page(query.Read("")).figure(figure)).Find("circle")
		return circles.Map(func(_ int, dot *goquery.Selection) string { return dot.AttrOr("cx", "") })
	}
	if before, after := dots("catch"), dots("copied"); len(before) != firstStudies || !slices.Equal(before, after) {
		t.Errorf("the dots go from %v to %v", before, after)
	}
}
