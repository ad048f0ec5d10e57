package query

import (
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
)

// Reader reads typed parameters. A bad value gives the fallback and is noted, so
// that a page can show the message beside its control and stay usable.
type Reader struct {
	values   url.Values
	problems []*problem.Error
	// previous holds the values before a form's change. While a number is being
	// mistyped, the figure stays as it was.
	previous  url.Values
	submitted bool
	// emptied marks the boxes that a form sent with nothing in them.
	emptied map[string]bool
	claimed []string
}

// NewReader reads from values.
func NewReader(values url.Values) *Reader { return &Reader{values: values} }

// Submitted reports whether the parameters came from a form, not a link.
func (r *Reader) Submitted() bool { return r.submitted }

// Accepted returns the parameters as a query, each bad one as it was before.
func (r *Reader) Accepted() string {
	accepted := maps.Clone(r.values)
	for _, p := range r.problems {
		accepted[p.Parameter] = r.previous[p.Parameter]
	}
	return accepted.Encode()
}

// Err returns the first problem met, if any.
func (r *Reader) Err() error {
	if len(r.problems) == 0 {
		return nil
	}
	return r.problems[0]
}

// Previous returns the query that a form was drawn from, before its change.
func (r *Reader) Previous() url.Values { return r.previous }

// Claim is [Reader.Problem] for the control that will show it.
func (r *Reader) Claim(name string) *problem.Error {
	r.claimed = append(r.claimed, name)
	return r.Problem(name)
}

// Unclaimed returns the problems that no control has shown.
func (r *Reader) Unclaimed() []*problem.Error {
	return slices.DeleteFunc(slices.Clone(r.problems), func(p *problem.Error) bool { return slices.Contains(r.claimed, p.Parameter) })
}

// Blame notes a problem that a parameter's value led to.
func (r *Reader) Blame(name string, p *problem.Error, choices ...string) {
	blamed := *p
	r.problems = append(r.problems, blamed.Ask(name, choices...))
}

// Typed returns what was typed for a parameter, and whether anything was, if only nothing.
func (r *Reader) Typed(name string) (text string, typed bool) {
	return r.Text(name), r.Has(name) || r.emptied[name]
}

// Problem returns the problem with one parameter, or nil.
func (r *Reader) Problem(name string) *problem.Error {
	for _, p := range r.problems {
		if p.Parameter == name {
			return p
		}
	}
	return nil
}

var (
	mustBe = problem.Define(problem.BadParameter,
		"{{.parameter}} must be {{.must}}{{if .given}}, not {{quote .given}}{{end}}.{{if .meant}} For a percentage, write {{.meant}}.{{end}}")
	anyNumber   = i18n.Phrase("a number, such as 0.5")
	insideRange = i18n.Phrase("a number above {{count .low}} and below {{count .high}}")
	upToRange   = i18n.Phrase("a number above {{count .low}} and at most {{count .high}}")
	closedRange = i18n.Phrase("a number from {{bound .low}} to {{bound .high}}")
	wholeRange  = i18n.Phrase("a whole number from {{count .low}} to {{count .high}}")
	seedRange   = i18n.Phrase("a whole number from 0 to 2⁶⁴−1")
	oneOf       = i18n.Phrase("{{any .choices}}")
)

// Reject notes that a parameter is not what it must be.
func (r *Reader) Reject(name string, must i18n.Message, choices ...string) {
	r.reject(name, must, "", choices)
}

func (r *Reader) reject(name string, must i18n.Message, meant string, choices []string) {
	if r.Problem(name) == nil {
		r.problems = append(r.problems, mustBe.With("parameter", name, "must", must, "given", r.Text(name), "meant", meant).Ask(name, choices...))
	}
}

// Has reports whether the parameter is given and not empty.
func (r *Reader) Has(name string) bool { return r.Text(name) != "" }

// Text returns the parameter as it was typed. If it repeats, the last one wins,
// so that appending to a link overrides it.
func (r *Reader) Text(name string) string {
	values := r.values[name]
	if len(values) == 0 {
		return ""
	}
	return strings.TrimSpace(values[len(values)-1])
}

// All returns every value of a parameter that may repeat.
func (r *Reader) All(name string) []string {
	return slices.DeleteFunc(slices.Clone(r.values[name]), func(v string) bool { return v == "" })
}

// Starting gives what was typed in each box whose name has a prefix, by the rest of its name.
func (r *Reader) Starting(prefix string) map[string]string {
	typed := map[string]string{}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(r.values)), maps.Keys(r.emptied)) {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			typed[rest] = r.Text(name)
		}
	}
	return typed
}

// Range is the numbers that a parameter accepts.
type Range struct {
	Low, High float64
	// AboveLow and BelowHigh leave the ends out.
	AboveLow, BelowHigh bool
}

// Ranges that many parameters share.
var (
	AnyNumber = Range{Low: math.Inf(-1), High: math.Inf(1)}
	Unit      = Range{High: 1}
	OpenUnit  = Range{High: 1, AboveLow: true, BelowHigh: true}
)

// Holds reports whether x lies in the range.
func (b Range) Holds(x float64) bool {
	return (x > b.Low || x == b.Low && !b.AboveLow) && (x < b.High || x == b.High && !b.BelowHigh)
}

// Describe says what a number must be to lie in the range.
func (b Range) Describe() i18n.Message {
	switch {
	case b == AnyNumber:
		return anyNumber.With()
	case b.AboveLow && b.BelowHigh:
		return insideRange.With("low", b.Low, "high", b.High)
	case b.AboveLow:
		return upToRange.With("low", b.Low, "high", b.High)
	}
	return closedRange.With("low", b.Low, "high", b.High)
}

// Float reads a number. A box may be left empty only if the fallback lies outside the
// range, and so means "none": otherwise a value that nobody sees would be used.
func (r *Reader) Float(name string, fallback float64, allowed Range) float64 {
	if optional := !allowed.Holds(fallback) && !math.IsNaN(fallback); !r.Has(name) && (optional || !r.emptied[name]) {
		return fallback
	}
	x, ok := number.Typed(r.Text(name))
	if ok && allowed.Holds(x) {
		return x
	}
	meant := r.Text(name) + "%"
	if share, ok := number.Typed(meant); ok && allowed.High <= 1 && share > 0.01 && allowed.Holds(share) {
		r.reject(name, allowed.Describe(), meant, []string{meant})
	} else {
		r.Reject(name, allowed.Describe())
	}
	return NewReader(r.previous).Float(name, fallback, allowed)
}

// Int reads a whole number, in which commas can only separate thousands.
func (r *Reader) Int(name string, fallback, low, high int) int {
	if !r.Has(name) && !r.emptied[name] {
		return fallback
	}
	n := number.Read(r.Text(name))
	if !n.HasPoint || n.Percent || n.Point != math.Trunc(n.Point) || n.Point < float64(low) || n.Point > float64(high) {
		r.Reject(name, wholeRange.With("low", low, "high", high))
		return NewReader(r.previous).Int(name, fallback, low, high)
	}
	return int(n.Point)
}

// Seed reads the seed of a simulation, and whether one was given.
func (r *Reader) Seed(name string, fallback uint64) (seed uint64, given bool) {
	if !r.Has(name) {
		return fallback, false
	}
	seed, err := strconv.ParseUint(r.Text(name), 10, 64)
	if err != nil {
		r.Reject(name, seedRange.With())
		return fallback, false
	}
	return seed, true
}

// Bool reads a switch, which is off unless given.
func (r *Reader) Bool(name string) bool {
	switch strings.ToLower(r.Text(name)) {
	case "true", "1", "yes", "on":
		return true
	case "", "false", "0", "no", "off":
	default:
		r.rejectChoice(name, "true", "false")
	}
	return false
}

// Choice reads one of a fixed set of words.
func Choice[T ~string](r *Reader, name string, fallback T, choices ...T) T {
	if !r.Has(name) {
		return fallback
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		if strings.EqualFold(r.Text(name), string(choice)) {
			return choice
		}
		words[i] = string(choice)
	}
	r.rejectChoice(name, words...)
	return fallback
}

func (r *Reader) rejectChoice(name string, choices ...string) {
	r.Reject(name, oneOf.With("choices", choices), choices...)
}
