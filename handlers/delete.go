package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/templates/upload"
)

// toDelete describes the version that a request names.
func (h *Handlers) toDelete(c echo.Context) (d upload.Deletion, err error) {
	ctx := c.Request().Context()
	series, err := h.Engine.Series(ctx, c.Param("id"))
	if err != nil {
		return d, err
	}
	if d.Version, err = h.Engine.Locate(ctx, c.Param("id"), param.Parse(parameters(c), param.Series).Latest); err != nil {
		return d, err
	}
	for _, v := range series.Versions {
		if v.ID == d.ID {
			d.Name = v.Name
		} else {
			d.Survivor = v.ID
		}
	}
	return d, h.Engine.Writable()
}

// DeletePage asks for a dataset's delete token.
func (h *Handlers) DeletePage(c echo.Context) error {
	d, err := h.toDelete(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, d.Page(nil))
}

// DeleteFromForm deletes a version, or its series, for the holder of its token.
func (h *Handlers) DeleteFromForm(c echo.Context) error {
	d, err := h.toDelete(c)
	if err != nil {
		return err
	}
	request := c.Request()
	request.Body = http.MaxBytesReader(nil, request.Body, fieldBytes)
	if request.PostFormValue("series") != "" {
		d.Survivor = ""
	}
	ctx := engine.WithSecrets(request.Context(), engine.Secrets{Tokens: []string{strings.TrimSpace(request.PostFormValue("token"))}})
	switch err := h.Engine.Delete(ctx, d.ID, request.PostFormValue("series") != ""); {
	case problem.Is(err, problem.Forbidden):
		return render(c, http.StatusForbidden, d.Page(problem.From(err)))
	case err != nil:
		return err
	}
	return render(c, http.StatusOK, d.Done())
}

// DeleteFromAPI deletes a version, or its series, for the bearer of its token.
func (h *Handlers) DeleteFromAPI(c echo.Context) error {
	ctx, q, id := c.Request().Context(), parameters(c), c.Param("id")
	o := param.Parse(q, param.Series|param.Remove)
	if err := q.Err(); err != nil {
		return err
	}
	if o.Latest {
		version, err := h.Engine.Locate(ctx, id, true)
		if err != nil {
			return err
		}
		id = version.ID
	}
	if err := h.Engine.Delete(ctx, id, o.WholeSeries); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
