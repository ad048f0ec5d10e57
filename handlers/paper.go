package handlers

import (
	"context"
	"io"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/templates/paper"
)

// PaperPage serves the page of a paper's evidence, or its live form.
func (h *Handlers) PaperPage(part func(paper.Page) templ.Component) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, id, q := c.Request().Context(), datasetID(c), parameters(c)
		s, err := h.open(ctx, id, q)
		if err != nil {
			return err
		}
		p, err := NewPaper(ctx, s)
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
	p, err := NewPaper(ctx, s)
	if err != nil {
		return err
	}
	file, err := p.File(c.Param("file"))
	if err != nil {
		return err
	}
	attach(c, file.MediaType, file.Name)
	return WritePaperFile(ctx, c.Response(), s, file)
}

// NewPaper works out a paper, for its routes and for the command line.
func NewPaper(ctx context.Context, s *engine.Session) (*paper.Paper, error) {
	if err := s.Data().RefuseUnless("/paper", param.Binary); err != nil {
		return nil, err
	}
	forPaper := *s
	forPaper.View = s.View.ForPaper()
	r, err := forPaper.Results(ctx, paper.Needs(s.Data(), forPaper.View))
	if err != nil {
		return nil, err
	}
	return paper.New(ctx, r), nil
}

// WritePaperFile writes one of the files of a paper that was made from this session.
func WritePaperFile(ctx context.Context, w io.Writer, s *engine.Session, file paper.File) error {
	switch {
	case file.Text != nil:
		return file.Text.Render(ctx, w)
	case file.Image != nil:
		image, err := s.Draw(ctx, file.Image)
		if err == nil {
			_, err = w.Write(image)
		}
		return err
	}
	return s.WriteScores(ctx, w)
}
