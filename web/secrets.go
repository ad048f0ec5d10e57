package web

import (
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/engine"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/templates/ui"
)

// tokenHeader is what the pages' script sends, since a proxy may need Authorization for its own sign-on.
const tokenHeader = "Roclab-Token"

// takeSecrets hands a request's tokens and keys to the engine. No cache may keep what they open.
func takeSecrets(c echo.Context) {
	request := c.Request()
	tokens := request.Header.Get(tokenHeader)
	if scheme, bearer, _ := strings.Cut(request.Header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		tokens += "," + bearer
	}
	secrets := engine.Secrets{Tokens: strings.Fields(strings.ReplaceAll(tokens, ",", " "))}
	if strings.Contains(request.URL.RawQuery, param.KeyName) {
		secrets.Keys = query.Read(request.URL.RawQuery).All(param.KeyName)
	}
	if len(secrets.Tokens)+len(secrets.Keys) == 0 {
		return
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "private, no-store")
	ctx := engine.WithSecrets(request.Context(), secrets)
	if len(secrets.Keys) > 0 {
		site := ui.SiteOf(ctx)
		site.Key = secrets.Keys[0]
		ctx = ui.WithSite(ctx, site)
	}
	c.SetRequest(request.WithContext(ctx))
}
