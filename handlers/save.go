package handlers

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/templates/ui"
)

// Saved is a new dataset.
type Saved struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	URL         string `json:"url"`
	Opens       string `json:"opens,omitzero" jsonschema:"-"`
	Version     int    `json:"version" jsonschema_description:"Its number in its series."`
	RowsKey     string `json:"rows_key" jsonschema_description:"As key, it opens the rows, and can neither delete nor add."`
	DeleteToken string `json:"delete_token" jsonschema_description:"It opens the rows too, and is the same for every version. Keep it private."`
}

func (h *Handlers) save(c echo.Context, u *incoming) (s Saved, err error) {
	if err := cmp.Or(h.Engine.Writable(), h.follow(c, u)); err != nil {
		return s, err
	}
	ctx := c.Request().Context()
	err = h.withUpload(c, u, func(file *intake.Upload) error {
		if u.fields.Get(param.Follows) != u.follows.id {
			return followsInQuery.With().Ask(param.Follows)
		}
		data, err := file.ToStore(ctx)
		if err != nil {
			return err
		}
		reading := &data.Table.Reading
		data.Name = cmp.Or(data.Name, u.follows.name, i18n.T(ctx, "Uploaded scores"))
		reading.Notes = slices.Concat(reading.Notes, u.options.Repeated)
		lineage := store.Lineage{Follows: u.follows.id, Options: u.options.Query(param.Saving), Digest: u.digest()}
		lineage.Attempt = c.Request().Header.Get("Idempotency-Key")
		if u.previewOnFailure && store.IsSecret(u.fields.Get("delete_token")) { // the upload page may send its form again
			lineage.Attempt = cmp.Or(lineage.Attempt, lineage.Digest)
		}
		if u.fields.Has(param.OwnOptionsField) {
			original := param.Parse(query.Read(u.fields.Get(param.OwnOptionsField)), param.Saving)
			lineage.Options, reading.Where, reading.Origin = original.Query(param.Saving), original.Where, nil
		}
		s.Name, s.DeleteToken = data.Name, u.deleteToken()
		s.ID, err = h.Engine.Save(ctx, data, s.DeleteToken, lineage)
		return err
	})
	if err != nil {
		return s, err
	}
	if u.follows.id != "" {
		h.Engine.PrepareHistory(ctx, s.ID)
	}
	version, err := h.Engine.Locate(engine.WithSecrets(ctx, engine.Secrets{Tokens: []string{s.DeleteToken}}), s.ID, false)
	s.URL, s.Version, s.RowsKey = ui.Absolute(ctx, "/d/"+s.ID), version.Number, version.RowsKey
	return s, err
}

var followsInQuery = problem.Define(problem.BadParameter, "follows must be in the query, since it says how the file is to be read.")

// predecessor is the series that an upload joins. It is zero for a first version.
type predecessor struct {
	id, name, token string
	options         url.Values
	// scores names the columns of its models, which the next file may have renamed.
	scores []string
}

// follow checks the token before the file is read, if the request names a series to join.
func (h *Handlers) follow(c echo.Context, u *incoming) error {
	ctx, id := c.Request().Context(), param.Parse(parameters(c), param.Follow).Follows
	if id == "" {
		return nil
	}
	u.follows.id = id
	series, token, err := h.Engine.Owned(ctx, id)
	if err != nil {
		return err
	}
	options, scores, err := h.Engine.NextOptions(ctx, series)
	u.follows = predecessor{id, series.Latest().Name, token, query.Parse(options), scores}
	return err
}

// withInherited adds the options of the version before, where the request gives none of that name.
func (u *incoming) withInherited() url.Values {
	showedColumns := u.usualTask != "" && u.fields.Has("label")                          // on the page, which then sends every tick
	areLists := u.byClass[dataset.Positive] != nil || u.byClass[dataset.Negative] != nil // which have no columns to name
	if u.follows.options == nil || u.fields.Has(param.OwnOptionsField) || showedColumns || areLists {
		return u.fields
	}
	all := maps.Clone(u.follows.options)
	for name, values := range u.fields {
		if values[0] != "" && name != param.KeepUsualField {
			all[name] = values
		}
	}
	return all
}

// deleteToken returns the series' token, or the one that the form showed its user, or else a new one.
func (u *incoming) deleteToken() string {
	if token := cmp.Or(u.follows.token, u.fields.Get("delete_token")); u.follows.token != "" || store.IsSecret(token) {
		return token
	}
	return store.NewSecret()
}

// digest is the same for a request that is sent again, whichever version of a series it names.
func (u *incoming) digest() string {
	fields := maps.Clone(u.fields)
	fields.Del(param.Follows)
	digest := sha256.New()
	fmt.Fprintln(digest, fields.Encode())
	for _, s := range u.parts() {
		if s != nil {
			fmt.Fprintln(digest, s.filename, s.content.Size(), s.checksum)
		}
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil))
}

// FindSaved tells the upload page what is saved under a token now: the series may have grown, or a reply been lost.
func (h *Handlers) FindSaved(c echo.Context) error {
	found, err := h.Engine.SavedWithToken(c.Request().Context())
	if problem.Is(err, problem.NotFound) {
		return c.NoContent(http.StatusNoContent)
	} else if err != nil {
		return err
	}
	return sendJSON(c, http.StatusOK, echo.MIMEApplicationJSON, listing(c.Request().Context(), found))
}

// listed is a series in the list of a browser's uploads. Its id is that of the latest version.
type listed struct {
	ID     string `json:"id"`
	Series string `json:"series"`
	Name   string `json:"name"`
	Time   int64  `json:"time"`
	About  string `json:"about"`
}

func listing(ctx context.Context, series *store.Series) listed {
	latest := series.Latest()
	about := i18n.T(ctx, "{{count .rows}} {{if one .rows}}row{{else}}rows{{end}}{{if not (one .n)}}, {{count .n}} versions{{end}}",
		"rows", latest.Rows, "n", len(series.Versions))
	return listed{latest.ID, series.ID, latest.Name, latest.Created.UnixMilli(), about}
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

// bestModel gives the query that opens a new dataset on its best model. The page then needs the same passes, so this costs nothing.
func (h *Handlers) bestModel(ctx context.Context, id string) string {
	q := query.Read("")
	s, err := h.Engine.Open(ctx, id, q, parseView(id, q))
	if err != nil {
		return "" // the page will say why
	}
	r, err := report.Build(ctx, s, report.WithRivals)
	if err != nil || r.BetterModel() == "" {
		return ""
	}
	return "?" + query.Encode("model", r.BetterModel())
}

// SaveFromForm saves what the upload page sends. The page's script asks for
// JSON, and gets any question as the part of the page that asks it.
func (h *Handlers) SaveFromForm(c echo.Context) error {
	u := &incoming{scopes: param.Saving, previewOnFailure: true, usualTask: param.AutoTask}
	scripted := strings.HasPrefix(c.Request().Header.Get(echo.HeaderAccept), echo.MIMEApplicationJSON)
	s, err := h.save(c, u)
	if err == nil && u.follows.id == "" && u.fields.Get(param.BaselineForField) == "" {
		s.Opens = h.bestModel(c.Request().Context(), s.ID)
	}
	switch p := problem.From(err); {
	case err == nil && scripted:
		return sendSaved(c, s)
	case err == nil:
		c.Response().Header().Set("Roclab-Delete-Token", s.DeleteToken)
		return redirect(c, h.uploadPage(u).Onward()+s.ID+s.Opens)
	case p == nil || p.Code == problem.TimedOut:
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
