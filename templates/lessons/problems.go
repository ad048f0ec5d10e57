package lessons

import (
	"math/rand/v2"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// Topic is a lesson that problems can be set on.
type Topic struct{ lesson *Lesson }

// Topics lists them in the order of the path.
func Topics() (topics []Topic) {
	for _, l := range path() {
		topics = append(topics, Topic{l})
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

	asked question
}

// Problems draws each of the topic's from its own seed. The numbers are the same in every language.
func (t Topic) Problems(l i18n.Language, seed func(problem int) uint64) (problems []Problem) {
	for i, e := range t.lesson.homework {
		// A stream of its own keeps a lesson, which takes any seed and shows the solution, from being a key.
		q := e.drawn(l, dice{source: rand.NewPCG(seed(i), 1)})
		problems = append(problems, Problem{q.prompt, q.solution, q.answer, q})
	}
	return problems
}

// Judge says whether an answer is right, and otherwise the likely slip. It never gives the solution.
func (p Problem) Judge(l i18n.Language, typed string) (isRight bool, feedback string) {
	v := p.asked.judgeNumber(l, typed)
	return v.outcome == right, v.feedback
}
