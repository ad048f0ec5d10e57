// Package problem is the one kind of error that people see: a code, and words
// that say what to do. It is internal to the application.
package problem

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// Code tells programs what kind of problem this is.
type Code string

// The codes are part of the API.
const (
	BadParameter      Code = "bad_parameter"
	Forbidden         Code = "forbidden"
	NotFound          Code = "not_found"
	MethodNotAllowed  Code = "method_not_allowed"
	TooLarge          Code = "too_large"
	Empty             Code = "empty"
	Unreadable        Code = "unreadable"
	BadValue          Code = "bad_value"
	OneClass          Code = "one_class"
	NoSuchColumn      Code = "no_such_column"
	ChooseLabel       Code = "choose_label"
	ChooseScore       Code = "choose_score"
	ChoosePositive    Code = "choose_positive"
	UnreachableTarget Code = "unreachable_target"
	Internal          Code = "internal"
	Damaged           Code = "damaged"
	NotImplemented    Code = "not_implemented"
	Busy              Code = "busy"
	StoreFull         Code = "store_full"
)

var statuses = map[Code]int{
	BadParameter:     http.StatusBadRequest,
	Forbidden:        http.StatusForbidden,
	NotFound:         http.StatusNotFound,
	MethodNotAllowed: http.StatusMethodNotAllowed,
	TooLarge:         http.StatusRequestEntityTooLarge,
	Internal:         http.StatusInternalServerError,
	Damaged:          http.StatusInternalServerError,
	NotImplemented:   http.StatusNotImplemented,
	Busy:             http.StatusServiceUnavailable,
	StoreFull:        http.StatusInsufficientStorage,
}

// Error is a problem that its reader can act on.
type Error struct {
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
	Line   int    `json:"line,omitempty"`
	Column string `json:"column,omitempty"`
	// Parameter is the option at fault, or the one that answers the question.
	Parameter string `json:"parameter,omitempty"`
	// Choices are values that Parameter could take.
	Choices []string `json:"choices,omitempty"`
}

// New makes a problem whose detail is whole sentences.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// At places the problem in a file.
func (e *Error) At(line int, column string) *Error {
	e.Line, e.Column = line, column
	return e
}

// Ask names the option that settles the problem.
func (e *Error) Ask(parameter string, choices ...string) *Error {
	e.Parameter, e.Choices = parameter, choices
	return e
}

func (e *Error) Error() string { return e.Detail }

// Status returns the HTTP status for the problem.
func (e *Error) Status() int {
	if status, ok := statuses[e.Code]; ok {
		return status
	}
	return http.StatusUnprocessableEntity
}

// From returns the problem in err's chain, or nil if there is none.
func From(err error) *Error {
	p, _ := errors.AsType[*Error](err)
	return p
}

// Is reports whether err is a problem with this code.
func Is(err error, code Code) bool {
	p := From(err)
	return p != nil && p.Code == code
}

// Quote shows a user's text inside a message: in quotes, escaped and short.
func Quote(text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return strconv.Quote(text)
}

// List quotes the first few items, as in `"a", "b" and 3 more`.
func List(items []string) string {
	const most = 8
	var quoted []string
	for _, item := range items[:min(len(items), most)] {
		quoted = append(quoted, Quote(item))
	}
	if len(items) > most {
		quoted = append(quoted, fmt.Sprintf("%d more", len(items)-most))
	}
	return Join(quoted, "and")
}

// Join makes a list in prose, as in "a, b or c".
func Join(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}
