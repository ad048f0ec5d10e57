package handlers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/templates/ui"
)

// Saved is a new dataset.
type Saved struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	URL         string `json:"url"`
	DeleteToken string `json:"delete_token" jsonschema_description:"Shown only now. Keep it private."`
}

func (h *Handlers) save(c echo.Context, u *incoming) (s Saved, err error) {
	if err := h.Engine.Writable(); err != nil {
		return s, err
	}
	ctx := c.Request().Context()
	err = h.withUpload(c, u, func(file *intake.Upload) error {
		data, err := file.ToStore(ctx)
		if err != nil {
			return err
		}
		data.Name, data.Table.Reading.Notes = cmp.Or(data.Name, i18n.T(ctx, "Uploaded scores")), slices.Concat(data.Table.Reading.Notes,
			u.options.Repeated)
		s.Name, s.DeleteToken = data.Name, u.deleteToken()
		s.ID, err = h.Engine.Save(ctx, data, s.DeleteToken)
		return err
	})
	s.URL = ui.Absolute(ctx, "/d/"+s.ID)
	return s, err
}

// deleteToken returns the token that the form showed its user, or else a new one.
func (u *incoming) deleteToken() string {
	if token := u.fields.Get("delete_token"); store.IsSecret(token) {
		return token
	}
	return store.NewSecret()
}

// SaveFromAPI saves a file, and answers with its link and its delete token.
func (h *Handlers) SaveFromAPI(c echo.Context) error {
	s, err := h.save(c, &incoming{scopes: param.Saving})
	if err != nil {
		return err
	}
	return sendSaved(c, s)
}

func sendSaved(c echo.Context, s Saved) error {
	c.Response().Header().Set(echo.HeaderLocation, s.URL)
	return sendJSON(c, http.StatusCreated, echo.MIMEApplicationJSON, s)
}

// SaveFromForm saves what the upload page sends. The page's script asks for
// JSON, and gets any question as the part of the page that asks it.
func (h *Handlers) SaveFromForm(c echo.Context) error {
	u := &incoming{scopes: param.Saving, previewOnFailure: true, usualTask: param.AutoTask}
	scripted := strings.HasPrefix(c.Request().Header.Get(echo.HeaderAccept), echo.MIMEApplicationJSON)
	s, err := h.save(c, u)
	switch p := problem.From(err); {
	case err == nil && scripted:
		return sendSaved(c, s)
	case err == nil:
		c.Response().Header().Set("Roclab-Delete-Token", s.DeleteToken)
		return redirect(c, h.uploadPage(u).Onward()+s.ID)
	case p == nil:
		return err
	default:
		page := h.uploadPage(u)
		page.Show(u.preview, noteProblem(c, err))
		if scripted {
			return render(c, p.Status(), page.Review())
		}
		return render(c, p.Status(), page.Page())
	}
}
