package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/store"
)

const tokenVariable = "ROCLAB_TOKEN"

type pushCommand struct {
	input
	To       string        `required:"" placeholder:"URL" help:"The link of any version of the dataset, whose delete token must be in ROCLAB_TOKEN; or a server, for a first version."`
	Timeout  time.Duration `default:"5m" help:"How long the server may stay silent, or ask to be left alone, before a try is given up."`
	JSON     bool          `help:"Print the API's JSON."`
	Markdown destination   `help:"Print Markdown, as for a pull request; or write it to the .md file that follows."`
	HTML     destination   `help:"Print a report that stands alone; or write it to the .html file that follows."`
	kong.Plugins
}

// destinationLink has a server's address, and then a dataset's id unless it names the server alone.
var destinationLink = regexp.MustCompile(`^(https?://[^?#]+?)(?:/d/([^/?#]*)(?:[/?#].*)?|/?)$`)

func (c *pushCommand) Run(ctx context.Context) error {
	out := outputs{JSON: c.JSON, Markdown: c.Markdown, HTML: c.HTML}
	if err := out.check(); err != nil {
		return err
	}
	shown := newProgress(os.Stderr)
	defer shown.clear()
	to, saved, options, err := c.save(ctx, readFlags(c.Plugins), shown)
	if err != nil {
		return err
	}
	shown.clear()
	fmt.Fprint(os.Stderr, savedAs(saved))
	return to.report(ctx, saved.ID, options, out)
}

func savedAs(saved handlers.Saved) string {
	return fmt.Sprintf("Saved as version %d: %s\n", saved.Version, saved.URL)
}

// save also returns the options of the report.
func (c *pushCommand) save(ctx context.Context, q *query.Reader, shown *progress) (*server, handlers.Saved, string, error) {
	link, token := destinationLink.FindStringSubmatch(c.To), strings.TrimSpace(os.Getenv(tokenVariable))
	given, err := param.Parse(q, param.Pushing), q.Err()
	switch {
	case link == nil || strings.Contains(c.To, "/d/") && !store.IsSecret(link[2]):
		err = errors.New("--to must be a saved dataset's link, such as https://wiki.example/roclab/d/ID, or a server's address")
	case token == "" && link[2] != "":
		err = errors.New("set " + tokenVariable + " to the dataset's delete token")
	case !store.IsSecret(token) && link[2] == "":
		err = errors.New("set " + tokenVariable + " to 32 random hex digits, as from openssl rand -hex 16: they become the delete token")
	case given.Baseline != "" && given.Baseline != param.Previous && !store.IsSecret(given.Baseline):
		err = errors.New("--baseline must be previous, or a saved dataset's id or link")
	}
	if err != nil {
		return nil, handlers.Saved{}, "", err
	}
	to := &server{base: link[1], token: token, shown: shown, patience: c.Timeout}
	saved, err := c.push(ctx, to, link[2], given, shown)
	return to, saved, given.Query(param.Reporting), err
}

// push saves the file after the dataset with this id. With none, it goes after the dataset that has the token, or is the first.
func (c *pushCommand) push(ctx context.Context, to *server, id string, given param.Options, shown *progress) (handlers.Saved, error) {
	var owned handlers.Owned
	var saved handlers.Saved
	if id == "" {
		if err := to.askFor(ctx, &saved, request{method: http.MethodGet, route: "/live/upload/saved"}); err != nil {
			return saved, err
		}
		id = saved.ID
	}
	if id != "" {
		if err := to.askFor(ctx, &owned, request{method: http.MethodGet, route: "/api/v1/datasets/" + id}); err != nil {
			return saved, err
		}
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
	if strings.HasPrefix(owned.Attempt, kept.digest) {
		return handlers.Saved{ID: owned.Latest, Version: owned.Version, URL: to.base + "/d/" + owned.Latest}, nil
	}
	save := request{method: http.MethodPost, body: kept}
	save.attempt = kept.digest + "." + owned.Latest // which pushes of one file at one time have in common
	save.route = "/api/v1/datasets?" + query.Encode(param.OwnOptionsField, options.Query(param.Saving)) + "&" + kept.options
	if id == "" {
		save.fields = map[string]string{"delete_token": to.token}
	} else {
		save.route += "&" + query.Encode(param.Follows, id)
	}
	return saved, to.askFor(ctx, &saved, save)
}
