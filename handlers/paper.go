package handlers

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/templates/paper"
)

// PaperPage serves the page of a paper's evidence, or its live form.
func (h *Handlers) PaperPage(part func(paper.Page) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, id, q := c.Request().Context(), datasetID(c), parameters(c)
		s, err := h.Engine.Open(ctx, id, q, viewOf(c, q))
		if err != nil {
			return err
		}
		p, err := paper.New(ctx, s.Under(s.View.ForPaper()))
		if err != nil {
			return err
		}
		page := paper.Page{Paper: p, Q: q, ID: id}
		return renderLive(c, q, page.Here(), part(page))
	}
}

// PaperFile serves one of a paper's files.
func (h *Handlers) PaperFile(c echo.Context) error {
	ctx := c.Request().Context()
	s, err := h.openStrictly(c)
	if err != nil {
		return err
	}
	p, err := paper.New(ctx, s.Under(s.View.ForPaper()))
	if err != nil {
		return err
	}
	file, err := p.File(c.Param("file"))
	if err != nil {
		return err
	}
	attach(c, file.MediaType, file.Name)
	if file.Image == nil {
		return file.Write(ctx, c.Response(), s.WriteScores)
	}
	image, err := s.Draw(ctx, file.Image) // when a core is free
	if err != nil {
		return err
	}
	return send(c, http.StatusOK, file.MediaType, image)
}
