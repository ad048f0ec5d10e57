package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/store"
)

const (
	tokenVariable = "ROCLAB_TOKEN"
	// reportScopes is what a saved dataset's report may be asked.
	reportScopes = param.Point | param.Report | param.List | param.Say
	pushScopes   = param.Saving | reportScopes
)

type pushCommand struct {
	input
	To       string      `required:"" placeholder:"URL" help:"The link of any version of the dataset. Its delete token must be in ROCLAB_TOKEN."`
	JSON     bool        `help:"Print the API's JSON."`
	Markdown destination `help:"Print Markdown, as for a pull request; or write it to the .md file that follows."`
	HTML     destination `help:"Print a report that stands alone; or write it to the .html file that follows."`
	kong.Plugins
}

var datasetLink = regexp.MustCompile(`^(https?://[^?#]*)/d/([0-9a-f]{32})(?:[/?#]|$)`)

func (c *pushCommand) Run(ctx context.Context) error {
	out := outputs{JSON: c.JSON, Markdown: c.Markdown, HTML: c.HTML}
	link, token, q := datasetLink.FindStringSubmatch(c.To), strings.TrimSpace(os.Getenv(tokenVariable)), readFlags(c.Plugins)
	given := param.Parse(q, pushScopes)
	switch {
	case link == nil:
		return errors.New("--to must be a saved dataset's link, such as https://wiki.example/roclab/d/ID: upload the first version to get one")
	case token == "":
		return errors.New("set " + tokenVariable + " to the dataset's delete token")
	case given.Baseline != "" && given.Baseline != param.Previous && !store.IsSecret(given.Baseline):
		return errors.New("--baseline must be previous, or a saved dataset's id or link")
	}
	if err := cmp.Or(out.check(), q.Err()); err != nil {
		return withFlagAdvice(err)
	}
	shown := newProgress(os.Stderr)
	defer shown.clear()
	to := &server{base: link[1], token: token, shown: shown}

	saved, err := c.push(ctx, to, link[2], given, shown)
	if err != nil {
		return withFlagAdvice(err)
	}
	shown.clear()
	fmt.Fprintf(os.Stderr, "Saved as version %d: %s\n", saved.Version, saved.URL)
	return withFlagAdvice(to.report(ctx, saved.ID, given.Query(reportScopes), out))
}

func (c *pushCommand) push(ctx context.Context, to *server, id string, given param.Options, shown *progress) (handlers.Saved, error) {
	var owned handlers.Owned
	var saved handlers.Saved
	if err := to.askFor(ctx, &owned, request{method: http.MethodGet, route: "/api/v1/datasets/" + id}); err != nil {
		return saved, err
	}
	merged := query.Parse(owned.Options)
	maps.Copy(merged, query.Parse(given.Query(param.Saving)))
	options := param.Parse(query.NewReader(merged), param.Saving)
	file, err := c.read(ctx, intake.OptionsOf(options), shown)
	if err != nil {
		return saved, err
	}
	kept, err := pack(ctx, file, shown)
	if err != nil {
		return saved, err
	}
	defer kept.remove()

	// A job that is run again must not push again, or it would then be compared with itself.
	attempt := kept.digest + "." + store.NewSecret()
	if strings.HasPrefix(owned.Attempt, kept.digest) {
		attempt = owned.Attempt
	}
	fields := url.Values{param.Follows: {id}, param.OwnOptionsField: {options.Query(param.Saving)}}
	route := "/api/v1/datasets?" + fields.Encode() + "&" + kept.options
	return saved, to.askFor(ctx, &saved, request{method: http.MethodPost, route: route, attempt: attempt, body: kept})
}
