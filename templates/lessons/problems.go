package lessons

import (
	"math/rand/v2"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/templates/charts"
)

// Edition fixes how a problem set's numbers are drawn, so that one which was handed out keeps them.
type Edition int

// The editions. New sets get the latest.
const (
	FirstEdition  Edition = 1
	LatestEdition Edition = 2
)

// Topic is a lesson that problems can be set on.
type Topic struct{ lesson *Lesson }

// Topics lists them in the order of the path.
func Topics() (topics []Topic) {
	for _, l := range path() {
		if l.homework != nil {
			topics = append(topics, Topic{l})
		}
	}
	return topics
}

// Key names the topic in links.
func (t Topic) Key() string { return t.lesson.slug }

// Title is its lesson's.
func (t Topic) Title() i18n.Phrase { return t.lesson.title }

// Problem is a calculation.
type Problem struct {
	Prompt, Solution string
	Answer           metrics.Value
	Slips            []Slip
	// Hint, unless empty, meets a wrong answer that is no slip.
	Hint string
	// Figure, unless nil, pictures the solution.
	Figure *Figure

	asked question
}

// Slip is the value that a usual mistake leads to.
type Slip struct {
	Value    metrics.Value
	Feedback string
}

// Figure is a plot, and its description.
type Figure struct {
	Plot *charts.Plot
	Text string
}

// Problems draws each of the topic's from its own seed. The numbers are the same in every language.
func (t Topic) Problems(l i18n.Language, edition Edition, seed func(problem int) uint64) (problems []Problem) {
	for i, e := range t.lesson.homework {
		// A stream of its own keeps a lesson, which takes any seed and shows the solution, from being a key.
		q := e.drawn(l, dice{source: rand.NewPCG(seed(i), 1), edition: edition})
		problems = append(problems, Problem{q.prompt, q.solution, q.answer, q.slips, q.hint, q.figure, q})
	}
	return problems
}

// Judge says whether an answer is right, and otherwise the likely slip, or that it cannot be read. It never gives the solution.
func (p Problem) Judge(l i18n.Language, typed string) (isRight, isWrong bool, feedback string) {
	v := p.asked.judgeNumber(l, typed)
	return v.outcome == right, v.outcome == wrong, v.feedback
}
