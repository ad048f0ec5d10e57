package query

import (
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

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

// Problems returns every problem met.
func (r *Reader) Problems() []*problem.Error { return r.problems }

// Problem returns the problem with one parameter, or nil.
func (r *Reader) Problem(name string) *problem.Error {
	for _, p := range r.problems {
		if p.Parameter == name {
			return p
		}
	}
	return nil
}

// Reject notes that a parameter is not what it must be.
func (r *Reader) Reject(name, must string, choices ...string) {
	if r.Problem(name) != nil {
		return
	}
	p := problem.New(problem.BadParameter, "%s must be %s.", name, must)
	if r.Has(name) {
		p = problem.New(problem.BadParameter, "%s must be %s, not %s.", name, must, problem.Quote(r.Text(name)))
	}
	r.problems = append(r.problems, p.Ask(name, choices...))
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

func (b Range) holds(x float64) bool {
	return (x > b.Low || x == b.Low && !b.AboveLow) && (x < b.High || x == b.High && !b.BelowHigh)
}

func (b Range) String() string {
	low, high := number.Count(b.Low), number.Count(b.High)
	switch {
	case b == AnyNumber:
		return "a number, such as 0.5"
	case b.AboveLow && b.BelowHigh:
		return "a number above " + low + " and below " + high
	case b.AboveLow:
		return "a number above " + low + " and at most " + high
	}
	return "a number from " + low + " to " + high
}

// Float reads a number.
func (r *Reader) Float(name string, fallback float64, allowed Range) float64 {
	if !r.Has(name) {
		return fallback
	}
	x, ok := number.Typed(r.Text(name))
	if !ok || !allowed.holds(x) {
		r.Reject(name, allowed.String())
		return NewReader(r.previous).Float(name, fallback, allowed)
	}
	return x
}

// Int reads a whole number, in which commas can only separate thousands.
func (r *Reader) Int(name string, fallback, low, high int) int {
	if !r.Has(name) {
		return fallback
	}
	n := number.Read(r.Text(name))
	if !n.HasPoint || n.Percent || n.Point != math.Trunc(n.Point) || n.Point < float64(low) || n.Point > float64(high) {
		r.Reject(name, "a whole number from "+number.Count(low)+" to "+number.Count(high))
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
		r.Reject(name, "a whole number from 0 to 2⁶⁴−1")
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
		r.Reject(name, "true or false", "true", "false")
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
	r.Reject(name, problem.Join(words, "or"), words...)
	return fallback
}
