package homework

import (
	"encoding/base64"
	"strings"

	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/templates/lessons"
)

// moodle writes Moodle XML: a category for each problem, of numerical questions.
func (b *bank) moodle() ([]byte, error) {
	quiz := node("quiz")
	escaped := strings.NewReplacer("/", "//").Replace // Moodle trims the spaces that keep these from the path's own slashes
	for _, g := range b.groups {
		path := "$course$/top/ " + escaped(b.title) + " / " + escaped(g.title)
		quiz.add(node("question", "type", "category").add(node("category").add(leaf("text", path))))
		for _, v := range g.variants {
			quiz.add(b.moodleQuestion(v))
		}
	}
	return document(quiz)
}

func (b *bank) moodleQuestion(v variant) *element {
	solution := moodleHTML("generalfeedback", v.solution("@@PLUGINFILE@@"))
	if v.picture != nil {
		solution.add(leaf("file", base64.StdEncoding.EncodeToString(v.picture), "name", v.pictureName(), "path", "/", "encoding", "base64"))
	}
	question := node("question", "type", "numerical").add(
		node("name").add(leaf("text", v.title)),
		moodleHTML("questiontext", b.question(v)),
		solution,
		leaf("defaultgrade", "1"),
		moodleAnswer(v.Answer, "100", ""),
	)
	for _, s := range v.Slips {
		question.add(moodleAnswer(s.Value, "0", paragraph(s.Feedback)))
	}
	if v.Hint != "" {
		question.add(moodleAnswer(metrics.Undefined(), "0", paragraph(v.Hint))) // last, since the first answer that matches is taken
	}
	return question
}

// moodleAnswer takes an undefined value for any answer.
func moodleAnswer(value metrics.Value, percent, feedback string) *element {
	text, tolerance := "*", 0.0
	if value.Defined() {
		text, tolerance = decimal(value), lessons.Tolerance(value)
	}
	return node("answer", "fraction", percent).add(
		leaf("text", text),
		moodleHTML("feedback", feedback),
		leaf("tolerance", decimal(tolerance)),
	)
}

func moodleHTML(name, html string) *element {
	return node(name, "format", "html").add(leaf("text", html))
}
