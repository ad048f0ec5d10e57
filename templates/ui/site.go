// Package ui holds the layout, controls, plots and formulas that all pages share. It
// knows no dataset. It is the application's own, not a library.
package ui

import (
	"context"
	"html"
	"io"
	"net/netip"
	"net/url"
	"reflect"
	"strings"

	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/static"
)

// Site is where the server is reached, for this request.
type Site struct {
	Origin string // such as https://wiki.example
	Prefix string // such as /tools/roclab; empty at the root
	// Saves means that a file may be uploaded.
	Saves bool
	// Lang, unless empty, is the code of the language that links carry.
	Lang string
	// Key is the one that the link came with, if any. Only [WithKey] and forms carry it on, for where no script runs.
	Key string
}

type siteKey struct{}

// WithSite gives templates the site that their links belong to.
func WithSite(ctx context.Context, site Site) context.Context {
	return context.WithValue(ctx, siteKey{}, site)
}

// SiteOf returns what [WithSite] stored.
func SiteOf(ctx context.Context) Site {
	site, _ := ctx.Value(siteKey{}).(Site)
	return site
}

// InLanguage gives a context the language with this code, and has its links carry it. It reports whether there is one.
func InLanguage(ctx context.Context, wanted string) (context.Context, bool) {
	l, known := i18n.Match(wanted)
	if !known {
		return ctx, false
	}
	site := SiteOf(ctx)
	site.Lang = l.Code()
	return i18n.With(WithSite(ctx, site), l), true
}

type hereKey struct{}

// WithHere tells templates the route that was asked for, for the switch of language.
func WithHere(ctx context.Context, route string) context.Context {
	return context.WithValue(ctx, hereKey{}, route)
}

// hereIn returns the link to this page in a language.
func hereIn(ctx context.Context, l i18n.Language) string {
	route, _ := ctx.Value(hereKey{}).(string)
	path, raw, _ := strings.Cut(route, "?")
	values := query.Parse(raw)
	values.Del(param.KeyName)
	values.Set(param.Language, l.Code())
	return Path(ctx, query.Link(path, values.Encode()))
}

// withLanguage adds the language to a query, if links carry one.
func withLanguage(ctx context.Context, raw string) string {
	if code := SiteOf(ctx).Lang; code != "" && !strings.Contains("&"+raw, "&"+param.Language+"=") {
		return strings.TrimPrefix(raw+"&"+param.Language+"="+code, "&")
	}
	return raw
}

// Path turns a route into an address that a script or a form will add its own query to.
func Path(ctx context.Context, route string) string { return SiteOf(ctx).Prefix + route }

// Href turns a route into a link for our own pages.
func Href(ctx context.Context, route string) string {
	if SiteOf(ctx).Lang == "" {
		return Path(ctx, route)
	}
	route, fragment, _ := strings.Cut(route, "#")
	path, raw, _ := strings.Cut(route, "?")
	return Path(ctx, query.Link(path, withLanguage(ctx, raw))) + strings.TrimSuffix("#"+fragment, "#")
}

// WithKey adds the request's key, if its link had one, to a route that needs it.
func WithKey(ctx context.Context, route string) string {
	if key := SiteOf(ctx).Key; key != "" {
		return query.With(route, query.Encode(param.KeyName, key))
	}
	return route
}

// Absolute turns a route into a link for other people.
func Absolute(ctx context.Context, route string) string { return SiteOf(ctx).Origin + Href(ctx, route) }

func asset(ctx context.Context, name string) string { return Path(ctx, static.Path(name)) }

// IsLocal reports whether the site's links work only on this computer.
func (s Site) IsLocal() bool {
	u, err := url.Parse(s.Origin)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(u.Hostname())
	return err == nil && (address.IsLoopback() || address.IsUnspecified()) || strings.HasSuffix("."+u.Hostname(), ".localhost")
}

// Rich is [i18n.T] for a phrase that holds markup. Its values stay text.
func Rich(p i18n.Phrase, pairs ...any) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		m := p.With(pairs...)
		for name, value := range m.Args {
			_, hasWords := value.(i18n.Wordable)
			if kind := reflect.ValueOf(value).Kind(); hasWords || kind < reflect.Bool || kind > reflect.Float64 {
				m.Args[name] = html.EscapeString(i18n.Text(ctx, value))
			}
		}
		_, err := io.WriteString(w, m.In(ctx))
		return err
	})
}
