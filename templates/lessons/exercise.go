package lessons

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// exercise makes a question with fresh numbers.
type exercise func(dice) question

// question is a calculation, a choice, or a task on a figure.
type question struct {
	prompt   string
	solution string

	answer metrics.Value
	slips  []Slip
	// hint, unless empty, meets a wrong answer that is no slip.
	hint   string
	figure *Figure

	// choices starts with the right one, and is shuffled for showing.
	choices []choice

	// task draws a figure whose control is the parameter param, and judges it.
	task func(q *query.Reader, param string) (templ.Component, verdict)
}

type choice struct{ text, feedback string }

type outcome int

const (
	unanswered outcome = iota
	unreadable
	wrong
	right
)

type verdict struct {
	outcome  outcome
	feedback string
}

// twoDecimals is how far rounding to them can move an answer.
const twoDecimals = 0.00501

// Tolerance accepts an answer that is rounded to two decimals, or if it is under 0.1, to two significant digits.
func Tolerance(answer metrics.Value) float64 {
	return min(twoDecimals, max(0.05*math.Abs(float64(answer)), 1e-6))
}

// ask returns the exercise's question for a seed. It draws again until no slip
// could be mistaken for the answer, or for another slip.
func (e exercise) ask(l i18n.Language, seed uint64) question { return e.drawn(l, newDice(seed)) }

func (e exercise) drawn(l i18n.Language, d dice) question {
	d.lang = l
	for {
		q := e(d)
		values := []metrics.Value{q.answer}
		for _, s := range q.slips {
			values = append(values, s.Value)
		}
		slices.Sort(values)
		apart := true
		for i := 1; i < len(values); i++ {
			apart = apart && values[i]-values[i-1] > 3*twoDecimals
		}
		if apart {
			return q
		}
	}
}

func (q question) judgeNumber(l i18n.Language, typed string) verdict {
	readings := number.Answered(typed)
	near := func(target metrics.Value) bool {
		return slices.ContainsFunc(readings, func(x float64) bool { return math.Abs(x-float64(target)) <= Tolerance(target) })
	}
	switch {
	case readings == nil:
		return verdict{unreadable, i18n.T(l, "Type one number, such as 0.75, 75% or 3/4.")}
	case near(q.answer):
		return verdict{right, ""}
	}
	value := readings[0]
	for _, s := range q.slips {
		if near(s.Value) {
			return verdict{wrong, s.Feedback}
		}
	}
	switch {
	case q.answer <= 1 && math.Abs(value/100-float64(q.answer)) <= Tolerance(q.answer):
		return verdict{unreadable, i18n.T(l, "If you mean a percentage, add the % sign.")}
	case math.Abs(value-float64(q.answer)) <= twoDecimals:
		return verdict{wrong, i18n.T(l, "You are close. For a number this small, give three decimals or more.")}
	case q.hint != "":
		return verdict{wrong, q.hint}
	case q.answer <= 1 && (value > 1 || value < 0):
		return verdict{wrong, i18n.T(l, "This is a share of something, so it lies between 0 and 1.")}
	case math.Abs(value-float64(q.answer)) <= 4*twoDecimals:
		return verdict{wrong, i18n.T(l, "You are close. Keep more decimals while you work, and round only at the end.")}
	}
	return verdict{wrong, i18n.T(l, "Check which numbers go above the line, and which below.")}
}

// attempt is an exercise as one reader has it.
type attempt struct {
	question
	key     string
	seed    uint64
	order   []int // of the choices
	figure  templ.Component
	verdict verdict
}

func (p *Page) attempt(l i18n.Language, i int) attempt {
	const freshSeeds = 1_000_000
	a := attempt{key: exerciseKey(i)}
	a.seed, _ = p.Q.Seed(a.key+"_seed", rand.Uint64N(freshSeeds))
	a.question = p.lesson.exercises[i].ask(l, a.seed)
	given, checked := p.Q.Text(a.key), p.Q.Bool(a.key+"_check")

	switch {
	case a.task != nil:
		var judged verdict
		a.figure, judged = a.task(p.Q, a.key)
		if checked {
			a.verdict = judged
		}
	case a.choices != nil:
		for j := range a.choices {
			a.order = append(a.order, j)
		}
		shuffle(newDice(a.seed+1), a.order)
		a.verdict = a.judgeChoice(l, given, checked)
	case given != "" || checked:
		a.verdict = a.judgeNumber(l, given)
	}
	return a
}

func (a attempt) judgeChoice(l i18n.Language, given string, checked bool) verdict {
	place, err := strconv.Atoi(given)
	switch {
	case err == nil && place >= 0 && place < len(a.order) && a.order[place] == 0:
		return verdict{right, ""}
	case err == nil && place >= 0 && place < len(a.order):
		return verdict{wrong, a.choices[a.order[place]].feedback}
	case checked:
		return verdict{unreadable, i18n.T(l, "Choose an answer first.")}
	}
	return verdict{}
}
