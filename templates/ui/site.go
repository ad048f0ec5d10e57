// Package ui holds the layout, controls, plots and formulas that all pages share. It
// knows no dataset. It is the application's own, not a library.
package ui

import (
	"context"
	"net/netip"
	"net/url"
	"strings"

	"github.com/roclab/roclab/static"
)

// Site is where the server is reached, for this request.
type Site struct {
	Origin string // such as https://wiki.example
	Prefix string // such as /tools/roclab; empty at the root
	// Saves means that a file may be uploaded.
	Saves bool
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

// Href turns a route into a link for our own pages.
func Href(ctx context.Context, route string) string { return SiteOf(ctx).Prefix + route }

// Absolute turns a route into a link for other people.
func Absolute(ctx context.Context, route string) string { return SiteOf(ctx).Origin + Href(ctx, route) }

func asset(ctx context.Context, name string) string { return Href(ctx, static.Path(name)) }

// IsLocal reports whether the site's links work only on this computer.
func (s Site) IsLocal() bool {
	u, err := url.Parse(s.Origin)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(u.Hostname())
	return err == nil && (address.IsLoopback() || address.IsUnspecified()) || strings.HasSuffix("."+u.Hostname(), ".localhost")
}
