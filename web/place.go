package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/templates/ui"
)

// place is where the site is published. With no origin, each request's own host
// is taken.
type place struct {
	origin, prefix string
	saves          bool
}

var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

func newPlace(baseURL string, table []route) (place, error) {
	if baseURL == "" {
		return place{}, nil
	}
	u, err := url.Parse(strings.TrimRight(baseURL, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil ||
		u.RawQuery != "" || u.Fragment != "" || !plainPath.MatchString(u.Path) {
		return place{}, fmt.Errorf("--base-url must be like https://wiki.example/tools/roclab, not %q", baseURL)
	}
	for _, r := range table {
		// Otherwise there is no telling whether a proxy has stripped the path.
		if u.Path != "" && strings.HasPrefix(r.path+"/", u.Path+"/") {
			return place{}, fmt.Errorf("--base-url cannot have the path %s, which is one of roclab's own routes: choose another", u.Path)
		}
	}
	return place{origin: u.Scheme + "://" + u.Host, prefix: u.Path}, nil
}

// locate tells the templates where they are, and takes the prefix off the path
// if a proxy has left it on.
func (p place) locate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := ui.Site{Origin: p.origin, Prefix: p.prefix, Saves: p.saves}
		if site.Origin == "" {
			site.Origin = "http://" + r.Host
			if r.Header.Get("X-Forwarded-Proto") == "https" {
				site.Origin = "https://" + r.Host
			}
		}
		location := *r.URL
		if strings.HasPrefix(location.Path+"/", p.prefix+"/") {
			location.Path = location.Path[len(p.prefix):]
		}
		location.Path, location.RawPath = "/"+strings.Trim(location.Path, "/"), ""
		r = r.WithContext(withLanguage(ui.WithSite(r.Context(), site), w, r.Header, &location))
		r.URL = &location
		next.ServeHTTP(w, r)
	})
}

// withLanguage takes the link's language. Without one, a page follows the browser, while what programs read and caches keep stays English.
func withLanguage(ctx context.Context, w http.ResponseWriter, request http.Header, u *url.URL) context.Context {
	ctx, wanted := ui.WithHere(ctx, query.Link(u.Path, u.RawQuery)), ""
	if strings.Contains(u.RawQuery, param.Language) {
		wanted = query.Read(u.RawQuery).Text(param.Language)
	}
	ctx, given := ui.InLanguage(ctx, wanted)
	if isPage := !strings.HasPrefix(u.Path, "/api/") && u.Path != "/oembed" && path.Ext(u.Path) == ""; isPage && !given {
		w.Header().Add("Vary", "Accept-Language")
		if l, _ := i18n.Match(request.Get("Accept-Language")); l != i18n.English {
			ctx, _ = ui.InLanguage(ctx, l.Code())
		}
	}
	w.Header().Set("Content-Language", i18n.Of(ctx).Code())
	return ctx
}
