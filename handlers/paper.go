package handlers

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/templates/paper"
)

// PaperPage serves the page of a paper's evidence, or its live form.
func (h *Handlers) PaperPage(part func(paper.Page) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, q := datasetID(c), parameters(c)
		s, err := h.scene(c, id, q)
		if err != nil {
			return err
		}
		page := paper.Page{Q: q, ID: id}
		if page.Paper, err = paper.New(c.Request().Context(), h.Gates, s); err != nil {
			return err
		}
		return renderLive(c, q, page.Here(), part(page))
	}
}

// PaperFile serves one of a paper's files.
func (h *Handlers) PaperFile(c echo.Context) error {
	s, err := h.strictScene(c)
	if err != nil {
		return err
	}
	p, err := paper.New(c.Request().Context(), h.Gates, s)
	if err != nil {
		return err
	}
	file, err := p.File(c.Param("file"))
	if err != nil {
		return err
	}
	attach(c, file.MediaType, file.Name)
	return file.Write(c.Request().Context(), c.Response())
}
