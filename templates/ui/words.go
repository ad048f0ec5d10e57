package ui

import (
	"context"

	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/i18n"
)

// words is the few things that scripts say, by the keys that they ask for.
var words = map[string]i18n.Phrase{
	"owned":        "This browser now owns the dataset.",
	"notOwned":     "That is not this dataset’s owner’s link.",
	"keyReplaced":  "Links with the old key no longer give the rows.",
	"keyOutdated":  "This link’s key has been replaced, so it gives the charts and numbers but no rows. Ask the owner for a new link.",
	"waiting":      "Waiting for the server…",
	"retrying":     "{{.fault}} Trying again…",
	"offline":      "The server cannot be reached, so the numbers are out of date.",
	"answered":     "The server answered {{.status}}, so the numbers are out of date.",
	"copied":       "Copied.",
	"notCopied":    "The browser would not copy. Select the text and copy it by hand.",
	"unreachable":  "The server cannot be reached. Try again in a moment.",
	"close":        "Close",
	"stopped":      "Stopped before the end.",
	"lost":         "The connection was lost before the end.",
	"lastTick":     "At least one is needed. Tick another first.",
	"tooManyFiles": "Drop one file, or the scores and their truth. For a file of each class, choose “Two lists”.",
	"noScores":     "Tick at least one column of scores.",
	"keepToken":    "This browser cannot keep this upload’s delete token. Copy it now:",
	"notSaved":     "The upload did not get through. If the file has changed, choose it again; then try once more.",
	"proxyRefused": "A proxy in front of roclab refused the file as too large. Compress it with gzip, or ask for a higher limit.",
	"sending":      "Sending…",
	"reading":      "Reading…",
	"delete":       "Delete {{.name}}",
	"done":         "Done",
	"steps":        "{{.seen}} of {{.steps}} steps",
}

func scriptWords(ctx context.Context) (string, error) {
	worded := map[string]string{}
	for key, phrase := range words {
		worded[key] = phrase.In(ctx)
	}
	return templ.JSONString(worded)
}
