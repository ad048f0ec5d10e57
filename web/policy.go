package web

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/problem"
)

var forged = problem.Define(problem.Forbidden,
	"Another site cannot save or delete here through your browser. Use roclab’s own upload page. "+
		"If that is where you are, whoever runs the server must set --base-url to the address that you see.")

// Inline styles are allowed because ECharts and the handles place things with them.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; " +
	"connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'"

// policy says what browsers may do with each reply.
type policy struct {
	framable    string // the Content-Security-Policy of pages that may be embedded
	crossOrigin *http.CrossOriginProtection
}

var frameSource = regexp.MustCompile(`^(?:'self'|'none'|[\w*][\w*.:/\[\]-]*)$`)

func newPolicy(frameAncestors, origin string) (*policy, error) {
	p := &policy{framable: contentPolicy, crossOrigin: http.NewCrossOriginProtection()}
	sources := strings.Fields(strings.ReplaceAll(frameAncestors, ",", " "))
	for i, source := range sources {
		if source == "self" || source == "none" { // a shell eats the quotation marks
			sources[i] = "'" + source + "'"
		} else if !frameSource.MatchString(source) {
			return nil, fmt.Errorf("--frame-ancestors must list origins, such as https://wiki.example, not %q", source)
		}
	}
	// "Any" leaves the directive out, since * would not match a sandboxed host page.
	// Our own origin is added for the share dialog's preview.
	switch list := strings.Join(sources, " "); list {
	case "", "*":
	case "'none'", "'self'":
		p.framable += "; frame-ancestors " + list
	default:
		p.framable += "; frame-ancestors 'self' " + list
	}
	if origin == "" {
		return p, nil
	}
	return p, p.crossOrigin.AddTrustedOrigin(origin)
}

// apply sets a route's headers, and refuses a forged request.
func (p *policy) apply(c echo.Context, t trait) error {
	header := c.Response().Header()
	header.Set("X-Content-Type-Options", "nosniff")
	if t&shared != 0 {
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Access-Control-Expose-Headers", "*")
		if c.Request().Method == http.MethodOptions {
			header.Set("Access-Control-Allow-Methods", "*")
			header.Set("Access-Control-Allow-Headers", "Authorization, *") // * leaves that one out
			header.Set("Access-Control-Max-Age", "86400")
		}
	}
	if t&unlisted != 0 {
		header.Set("X-Robots-Tag", "noindex")
	}
	if t&sensitive == 0 {
		header.Set("Content-Security-Policy", p.framable)
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-cache") // so that a deletion shows at once
		return nil
	}
	header.Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'none'")
	header.Set("X-Frame-Options", "DENY")
	header.Set("Cache-Control", "no-store")
	// Under no-referrer a form is posted with "Origin: null", which on plain HTTP
	// cannot be told from a forgery.
	header.Set("Referrer-Policy", "same-origin")
	if t&tokened == 0 && p.crossOrigin.Check(c.Request()) != nil {
		return forged.With()
	}
	return nil
}
