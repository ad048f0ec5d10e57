package handlers

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/templates/upload"
)

// Upload serves the upload page.
func (h *Handlers) Upload(c echo.Context) error {
	q := parameters(c)
	u := &incoming{fields: url.Values{param.BaselineForField: {q.Text(param.BaselineForField)}}}
	if u.follows.id = q.Text(param.Follows); u.follows.id != "" {
		series, err := h.Engine.Series(c.Request().Context(), u.follows.id)
		if err != nil {
			return err
		}
		u.follows.name = series.Latest().Name
	}
	return render(c, http.StatusOK, h.uploadPage(u).Page())
}

func (h *Handlers) uploadPage(u *incoming) upload.Upload {
	const longestShown = 4 << 20
	pasted := map[string]string{}
	for _, name := range []string{"cells", "positives", "negatives"} {
		if s := u.sources[name]; s != nil {
			pasted[name], _ = s.text(longestShown)
		}
	}
	truthHeader := ""
	if u.labels != nil && !u.labels.Reading.ByRow {
		truthHeader = param.YesOrNo(slices.ContainsFunc(u.labels.Columns, func(c table.Info) bool { return !c.Unnamed }))
	}
	return upload.Upload{
		Options: u.options, Pasted: pasted, DeleteToken: u.deleteToken(), BaselineFor: u.fields.Get(param.BaselineForField),
		Follows: u.follows.id, FollowsName: u.follows.name,
		HasTruth: u.truth != nil, TruthHeader: truthHeader, MaxBytes: h.MaxUpload, ReadOnly: problem.From(h.Engine.Writable()),
	}
}

// Preview shows what would be read from the top of a file. A question or a fault
// in the file is its ordinary answer, not a failure.
func (h *Handlers) Preview(c echo.Context) error {
	u := &incoming{scopes: param.Saving, previewOnly: true, usualTask: param.AutoTask}
	err := h.follow(c, u)
	if err == nil {
		err = h.withUpload(c, u, nil)
	}
	page := h.uploadPage(u)
	page.Show(u.preview, problem.From(err))
	if err != nil && page.Problem == nil || problem.Is(err, problem.TimedOut) {
		return err
	}
	return render(c, http.StatusOK, page.Review())
}
