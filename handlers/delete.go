package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/templates/upload"
)

var noBearer = problem.Define(problem.Forbidden, "Send the dataset’s delete token as the header \"Authorization: Bearer TOKEN\".")

// DeletePage asks for a dataset's delete token.
func (h *Handlers) DeletePage(c echo.Context) error { return h.askToDelete(c, http.StatusOK, nil) }

func (h *Handlers) askToDelete(c echo.Context, status int, refusal *problem.Error) error {
	name, err := h.Engine.Deletable(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	return render(c, status, upload.DeletePage(c.Param("id"), name, refusal))
}

// DeleteFromForm deletes a dataset for the holder of its token.
func (h *Handlers) DeleteFromForm(c echo.Context) error {
	request := c.Request()
	request.Body = http.MaxBytesReader(nil, request.Body, fieldBytes)
	err := h.Engine.Delete(request.Context(), c.Param("id"), strings.TrimSpace(request.PostFormValue("token")))
	switch {
	case problem.Is(err, problem.Forbidden):
		return h.askToDelete(c, http.StatusForbidden, problem.From(err))
	case err != nil:
		return err
	}
	return render(c, http.StatusOK, upload.DeletedPage(c.Param("id")))
}

// DeleteFromAPI deletes a dataset for the bearer of its token.
func (h *Handlers) DeleteFromAPI(c echo.Context) error {
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return noBearer.With()
	}
	if err := h.Engine.Delete(c.Request().Context(), c.Param("id"), strings.TrimSpace(token)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
