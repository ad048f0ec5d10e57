package handlers

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/templates/calculators"
	"github.com/roclab/roclab/templates/lessons"
	"github.com/roclab/roclab/templates/share"
	"github.com/roclab/roclab/templates/ui"
	"github.com/roclab/roclab/templates/workbench"
)

var (
	aLink       = i18n.Phrase("the link to describe")
	onlyJSON    = problem.Define(problem.NotImplemented, "Only format=json is offered.")
	foreignLink = problem.Define(problem.NotFound, "url must be a link to a workbench, a lesson or a 2×2 table that starts with {{.site}}/.")
)

var embeddablePath = regexp.MustCompile(`^(?:/embed)?/(?:(d|learn)/([^/]+)|counts)/?$`)

// OEmbed describes one of this site's own links. It never fetches anything.
func (h *Handlers) OEmbed(c echo.Context) error {
	ctx, q := c.Request().Context(), parameters(c)
	if format := q.Text("format"); format != "" && format != "json" {
		return onlyJSON.With()
	}
	const unlimited = 1 << 20
	width, mostHeight := min(share.EmbedWidth, q.Int("maxwidth", unlimited, 1, unlimited)), q.Int("maxheight", unlimited, 1, unlimited)
	link, err := url.Parse(q.Text("url"))
	if err != nil || !q.Has("url") {
		q.Reject("url", aLink.With())
	}
	if err := q.Err(); err != nil {
		return err
	}
	ctx, _ = ui.InLanguage(ctx, query.Read(link.RawQuery).Text(param.Language))
	c.SetRequest(c.Request().WithContext(ctx))
	shared, err := h.sharedAt(c, link)
	if err != nil {
		return err
	}
	if width < share.EmbedWidth {
		shared.Height = shared.NarrowHeight
	}
	shared.Height, shared.NarrowHeight = min(shared.Height, mostHeight), min(shared.NarrowHeight, mostHeight)
	reply := map[string]any{
		"version": "1.0", "type": "rich", "title": shared.Title, "provider_name": "roclab", "provider_url": ui.Absolute(ctx, "/"),
		"html": shared.Iframe(ctx, width), "width": width, "height": shared.Height,
	}
	if thumbWidth, thumbHeight := 600, 315; shared.Image != "" && width >= thumbWidth && mostHeight >= thumbHeight {
		reply["thumbnail_url"] = ui.Absolute(ctx, query.With(shared.Image, "width=600"))
		reply["thumbnail_width"], reply["thumbnail_height"] = thumbWidth, thumbHeight
	}
	return sendOK(c, reply)
}

func (h *Handlers) sharedAt(c echo.Context, link *url.URL) (share.Shared, error) {
	ctx := c.Request().Context()
	site := ui.SiteOf(ctx)
	notOurs := foreignLink.With("site", site.Origin+site.Prefix)
	path, underPrefix := strings.CutPrefix(link.Path, site.Prefix)
	if path == "" || path == "/" {
		path = "/d/" + param.DemoID
	}
	parts := embeddablePath.FindStringSubmatch(path)
	if _, host, _ := strings.Cut(site.Origin, "://"); !strings.EqualFold(link.Host, host) || !underPrefix || parts == nil {
		return share.Shared{}, notOurs
	}
	if parts[1] == "" {
		table := calculators.NewCounts(link.RawQuery)
		return table.Shared(ctx), table.Q.Err()
	}
	q := query.Read(link.RawQuery)
	if parts[1] == "learn" {
		if lesson, ok := lessons.Find(parts[2]); ok {
			return lesson.Page(q).Shared(ctx), q.Err()
		}
		return share.Shared{}, notOurs
	}
	b, err := h.stage(ctx, parts[2], q, parseView(parts[2], q))
	if err != nil {
		return share.Shared{}, err
	}
	return workbench.Shared(b, "summary"), q.Err()
}
