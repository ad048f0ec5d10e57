package web

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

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
		r = r.WithContext(ui.WithSite(r.Context(), site))
		location := *r.URL
		if strings.HasPrefix(location.Path+"/", p.prefix+"/") {
			location.Path = location.Path[len(p.prefix):]
		}
		location.Path, location.RawPath = "/"+strings.Trim(location.Path, "/"), ""
		r.URL = &location
		next.ServeHTTP(w, r)
	})
}
