package handlers

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/version"
	"github.com/roclab/roclab/templates/images"
)

func imageSpec(c echo.Context, q *query.Reader) (images.Spec, bool) {
	kind, format, _ := strings.Cut(c.Param("file"), ".")
	return images.ParseSpec(kind, format, q)
}

// An image's tag is weak, since its gzipped and plain forms share it.
const weak = "W/"

// Image serves a chart as SVG, PNG or PDF.
func (h *Handlers) Image(c echo.Context) error {
	ctx, q := c.Request().Context(), parameters(c)
	spec, ok := imageSpec(c, q)
	if !ok {
		return noSuchPage()
	}
	if err := q.Err(); err != nil {
		return err
	}

	// The dataset is looked up first, so that a deleted one is never "not modified".
	s, err := h.openStrictly(c)
	if err != nil {
		return err
	}
	s.View.Slices = s.View.Slices[:min(1, len(s.View.Slices))] // no image shows more
	r, err := report.Build(ctx, s, spec.Topics()...)
	if err != nil {
		return err
	}
	image, err := images.New(ctx, spec, r)
	if err != nil {
		return err
	}

	dependsOn := fmt.Appendln(nil, version.String(), i18n.Of(ctx), r.Version, spec, images.View(spec.Kind, r.Link()).Query())
	if r.Baseline != nil {
		dependsOn = append(dependsOn, r.Baseline.Then.Version.ID...)
	}
	for _, past := range r.History {
		dependsOn = append(dependsOn, past.ID...)
	}
	tag := fmt.Sprintf(`"%.12x"`, sha256.Sum256(dependsOn))
	if strings.Contains(c.Request().Header.Get("If-None-Match"), tag) {
		c.Response().Header().Set("ETag", weak+tag)
		return c.NoContent(http.StatusNotModified)
	}
	file, err := s.Draw(ctx, image)
	if err != nil {
		return err
	}
	c.Response().Header().Set("ETag", weak+tag)
	return send(c, http.StatusOK, spec.ContentType(), file)
}
