// Package query reads the parameters of a link or a form. It is internal to the
// application.
package query

import (
	"maps"
	"net/url"
	"strconv"
	"strings"
)

// A live form sends two fields besides its controls.
const (
	// StateField holds the query that the form was drawn from.
	StateField = "_state"
	// SetField holds the changes that the pressed button makes.
	SetField = "_set"
)

// Parse splits a raw query. Unlike url.ParseQuery it drops nothing: a stray "%"
// or ";" stays in its value, and the "&amp;" that some wikis leave is mended.
func Parse(raw string) url.Values {
	values := url.Values{}
	for pair := range strings.SplitSeq(strings.ReplaceAll(raw, "&amp;", "&"), "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			values.Add(unescape(name), unescape(value))
		}
	}
	return values
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		text = plain
	}
	return strings.ToValidUTF8(text, "\ufffd")
}

// Read reads a raw query. A form's controls lie over its state, and the pressed
// button's changes over both. An empty value removes its parameter.
func Read(raw string) *Reader {
	form := Parse(raw)
	state := Parse(form.Get(StateField))
	merged, set, emptied := maps.Clone(state), Parse(form.Get(SetField)), map[string]bool{}
	for name, values := range form {
		merged[name], emptied[name] = values, form.Has(StateField) && !set.Has(name) && strings.TrimSpace(strings.Join(values, "")) == ""
	}
	maps.Copy(merged, set)
	maps.DeleteFunc(merged, func(name string, values []string) bool {
		return name == StateField || name == SetField || strings.Join(values, "") == ""
	})
	return &Reader{values: merged, previous: state, submitted: form.Has(StateField), emptied: emptied}
}

// Encode writes name, value, name, value … as a query, in the order given.
func Encode(pairs ...string) string {
	parts := make([]string, 0, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		parts = append(parts, pairs[i]+"="+url.QueryEscape(pairs[i+1]))
	}
	return strings.Join(parts, "&")
}

// Link joins a path and a query, which may be empty.
func Link(path, query string) string {
	if query == "" {
		return path
	}
	return path + "?" + query
}

// Find returns the index of the column, sheet or model that the user means: by its
// name, else by its name in any case, else by its number from 1.
func Find(names []string, wanted string) (int, bool) {
	wanted = strings.TrimSpace(wanted)
	alike := -1
	for i, name := range names {
		if name == wanted {
			return i, true
		}
		if alike < 0 && strings.EqualFold(name, wanted) {
			alike = i
		}
	}
	if alike >= 0 {
		return alike, true
	}
	n, err := strconv.Atoi(wanted)
	return n - 1, err == nil && n >= 1 && n <= len(names)
}

// With adds some of a query to a link, which may have one already.
func With(link, more string) string {
	if strings.Contains(link, "?") {
		return link + "&" + more
	}
	return Link(link, more)
}

// Changes joins the values of a parameter that repeats to some other changes. With no
// values, it removes the parameter.
func Changes(name string, values []string, others ...string) []string {
	changes := []string{name, ""}
	for _, value := range values {
		changes = append(changes, name, value)
	}
	return append(changes, others...)
}
