package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/static"
)

// Asset serves a style sheet, a script or the icon.
func Asset(c echo.Context) error {
	asset, ok := static.Find(c.Param("*"))
	if !ok {
		return noSuchPage()
	}
	header := c.Response().Header()
	// During an upgrade a page may name another version: serve it, but not for good.
	if c.Param("version") == asset.Version {
		header.Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	header.Set(echo.HeaderVary, echo.HeaderAcceptEncoding)
	if !acceptsGzip(c.Request()) {
		return send(c, http.StatusOK, asset.ContentType, asset.Plain)
	}
	header.Set(echo.HeaderContentEncoding, "gzip")
	return send(c, http.StatusOK, asset.ContentType, asset.Gzipped())
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(strings.ReplaceAll(r.Header.Get(echo.HeaderAcceptEncoding), " ", ""), ",") {
		if name, quality, weighed := strings.Cut(coding, ";q="); name == "gzip" {
			return !weighed || strings.Trim(quality, "0.") != ""
		}
	}
	return false
}

// Icon answers a browser that shows an image or JSON by itself, and so has no page
// to tell it where the icon is.
func Icon(c echo.Context) error { return redirect(c, static.Path("icon.svg")) }

// Fixed serves content that never changes.
func Fixed(contentType, content string) echo.HandlerFunc {
	body := []byte(content)
	return func(c echo.Context) error { return send(c, http.StatusOK, contentType, body) }
}
