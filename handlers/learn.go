package handlers

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/templates/lessons"
)

// Lessons serves the path through the lessons.
func Lessons(c echo.Context) error { return render(c, http.StatusOK, lessons.Index()) }

// Glossary serves the glossary.
func Glossary(c echo.Context) error {
	return render(c, http.StatusOK, lessons.GlossaryPage(parameters(c)))
}

// GlossarySearch serves the glossary's live form.
func GlossarySearch(c echo.Context) error {
	return render(c, http.StatusOK, lessons.Glossary(parameters(c)))
}

func lessonPage(c echo.Context) (*lessons.Page, error) {
	lesson, ok := lessons.Find(c.Param("lesson"))
	if !ok {
		return nil, noSuchPage()
	}
	return lesson.Page(parameters(c)), nil
}

// LessonPage serves a lesson, or a page about one.
func LessonPage(page func(*lessons.Page) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		p, err := lessonPage(c)
		if err != nil {
			return err
		}
		return renderPage(c, p.Q, page(p))
	}
}

// LessonPart serves one live form of a lesson: a figure, an exercise, an embed
// or the share form.
func LessonPart(c echo.Context) error {
	p, err := lessonPage(c)
	if err != nil {
		return err
	}
	part, ok := p.Part(c.Param("part"))
	if !ok {
		return noSuchPage()
	}
	return render(c, http.StatusOK, part)
}
