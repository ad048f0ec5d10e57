// Package problem is the one kind of error that people see: a code, and words
// that say what to do. It is internal to the application.
package problem

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/warning"
)

// Code tells programs what kind of problem this is.
type Code string

// The codes are part of the API.
const (
	BadParameter      Code = "bad_parameter"
	Forbidden         Code = "forbidden"
	NotFound          Code = "not_found"
	MethodNotAllowed  Code = "method_not_allowed"
	TimedOut          Code = "timed_out"
	TooLarge          Code = "too_large"
	Empty             Code = "empty"
	Unreadable        Code = "unreadable"
	BadValue          Code = "bad_value"
	DuplicateID       Code = "duplicate_id"
	OneClass          Code = "one_class"
	NoSuchColumn      Code = "no_such_column"
	ChooseLabel       Code = "choose_label"
	ChooseScore       Code = "choose_score"
	ChoosePositive    Code = "choose_positive"
	ChooseLevels      Code = "choose_levels"
	ChooseDates       Code = "choose_dates"
	UnreachableTarget Code = "unreachable_target"
	Internal          Code = "internal"
	Damaged           Code = "damaged"
	NotImplemented    Code = "not_implemented"
	Busy              Code = "busy"
	StoreFull         Code = "store_full"
)

var statuses = map[Code]int{
	BadParameter:      http.StatusBadRequest,
	Forbidden:         http.StatusForbidden,
	NotFound:          http.StatusNotFound,
	MethodNotAllowed:  http.StatusMethodNotAllowed,
	TimedOut:          http.StatusRequestTimeout,
	TooLarge:          http.StatusRequestEntityTooLarge,
	Internal:          http.StatusInternalServerError,
	Damaged:           http.StatusInternalServerError,
	NotImplemented:    http.StatusNotImplemented,
	Busy:              http.StatusServiceUnavailable,
	StoreFull:         http.StatusInsufficientStorage,
	Empty:             http.StatusUnprocessableEntity,
	Unreadable:        http.StatusUnprocessableEntity,
	BadValue:          http.StatusUnprocessableEntity,
	DuplicateID:       http.StatusUnprocessableEntity,
	OneClass:          http.StatusUnprocessableEntity,
	NoSuchColumn:      http.StatusUnprocessableEntity,
	ChooseLabel:       http.StatusUnprocessableEntity,
	ChooseScore:       http.StatusUnprocessableEntity,
	ChoosePositive:    http.StatusUnprocessableEntity,
	ChooseLevels:      http.StatusUnprocessableEntity,
	ChooseDates:       http.StatusUnprocessableEntity,
	UnreachableTarget: http.StatusUnprocessableEntity,
}

// Codes lists them all.
func Codes() []Code { return slices.Sorted(maps.Keys(statuses)) }

// Error is a problem that its reader can act on.
type Error struct {
	Code      Code         `json:"code"`
	Message   i18n.Message `json:"-"`
	Line      int          `json:"line,omitzero"`
	Column    string       `json:"column,omitempty"`
	Parameter string       `json:"parameter,omitempty" jsonschema_description:"The option at fault, or the one that answers the question."`
	// Choices are values that Parameter could take.
	Choices []string `json:"choices,omitempty"`

	CasesNeeded int `json:"cases_needed,omitzero" jsonschema_description:"How many of the class that a rate counts would let it be promised."`
}

// Definition is a phrase that tells of a problem.
type Definition struct {
	code Code
	text i18n.Phrase
}

// Define describes a kind of problem. Its text is whole sentences.
func Define(code Code, text i18n.Phrase) Definition { return Definition{code, text} }

// With makes the problem, with arguments as for a message.
func (d Definition) With(pairs ...any) *Error {
	return &Error{Code: d.code, Message: d.text.With(pairs...)}
}

// Is reports whether err is this problem.
func (d Definition) Is(err error) bool {
	p := From(err)
	return p != nil && p.Message.Phrase == d.text
}

// And adds a sentence.
func (e *Error) And(sentence i18n.Message) *Error {
	e.Message = i18n.Sentences(e.Message, sentence)
	return e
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

// Calling returns the problem with its parameter called as its reader knows it:
// by a control's label, or as a flag. It reports whether the words name it at all.
func (e *Error) Calling(name string) (*Error, bool) {
	if _, named := e.Message.Args["parameter"]; !named {
		return e, false
	}
	renamed := *e
	renamed.Message.Args = maps.Clone(e.Message.Args)
	renamed.Message.Args["parameter"] = name
	return &renamed, true
}

func (e *Error) Error() string { return e.Message.String() }

// In words the problem.
func (e *Error) In(r i18n.Reader) string { return e.Message.In(r) }

// IsQuestion reports whether nothing is wrong, and only a choice is needed.
func (e *Error) IsQuestion() bool { return strings.HasPrefix(string(e.Code), "choose_") }

// Status returns the HTTP status for the problem.
func (e *Error) Status() int { return statuses[e.Code] }

// From returns the problem in err's chain, or nil if there is none.
func From(err error) *Error {
	p, _ := errors.AsType[*Error](err)
	return p
}

// Mendable is [From] for a problem that another choice could mend, and not the server's own.
func Mendable(err error) *Error {
	if p := From(err); p != nil && p.Status() < http.StatusInternalServerError {
		return p
	}
	return nil
}

// Within says that a problem is in what one parameter names. Where has the argument problem.
func Within(err error, parameter string, where i18n.Phrase) error {
	p := Mendable(err)
	if p == nil {
		return err
	}
	within := *p
	within.Message = where.With("problem", p.Message)
	if p.Parameter != parameter {
		within.Parameter, within.Choices = parameter, nil // the choices were another option's
	}
	return &within
}

// Is reports whether err is a problem with this code.
func Is(err error, code Code) bool {
	p := From(err)
	return p != nil && p.Code == code
}

// Note is something that the reader of the numbers should know. Its code is part
// of the API.
type Note struct {
	Code    warning.Code `json:"code"`
	Message i18n.Message `json:"message"`
}
