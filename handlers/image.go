package handlers

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/version"
	"github.com/roclab/roclab/templates/images"
)

func imageSpec(c echo.Context, q *query.Reader) (images.Spec, bool) {
	kind, format, _ := strings.Cut(c.Param("file"), ".")
	return images.ParseSpec(kind, format, q)
}

// Image serves a chart as SVG, PNG or PDF.
func (h *Handlers) Image(c echo.Context) error {
	q := parameters(c)
	spec, ok := imageSpec(c, q)
	if !ok {
		return noSuchPage()
	}
	if err := q.Err(); err != nil {
		return err
	}
	// The dataset is looked up first, so that a deleted one is never "not modified".
	s, err := h.strictScene(c)
	if err != nil {
		return err
	}
	subject, err := images.Load(c.Request().Context(), spec, s)
	if err != nil {
		return err
	}
	tag := fmt.Sprintf(`"%.12x"`, sha256.Sum256(fmt.Appendln(nil, version.String(), s.Lang, datasetID(c), spec, images.View(spec.Kind, s.Link()).Query())))
	if strings.Contains(c.Request().Header.Get("If-None-Match"), tag) {
		c.Response().Header().Set("ETag", tag)
		return c.NoContent(http.StatusNotModified)
	}
	image, err := images.Draw(c.Request().Context(), h.Gates, spec, subject)
	if err != nil {
		return err
	}
	c.Response().Header().Set("ETag", tag)
	return send(c, http.StatusOK, spec.ContentType(), image)
}
