package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
)

// dialect is how a caller writes options.
type dialect struct {
	// noun is what it calls one.
	noun string
	name func(parameter string) string
	give func(parameter string, values ...string) string
}

var shellSafe = regexp.MustCompile(`^[\pL\d_.,:/+-]+$`)

var inShell = dialect{"flag", param.Flag, func(parameter string, values ...string) string {
	var words []string
	for _, value := range values {
		if !shellSafe.MatchString(value) {
			value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
		words = append(words, param.Flag(parameter), value)
	}
	return strings.Join(words, " ")
}}

func keyword(parameter string) string {
	if p := param.Find(param.Opening, parameter); p != nil && p.Placeholder == "" {
		return parameter + "=True"
	}
	return parameter + "="
}

var inPython = dialect{"keyword", keyword, func(parameter string, values ...string) string {
	var quoted []string
	for _, value := range values {
		quoted = append(quoted, strconv.Quote(value))
	}
	if len(values) == 1 {
		return parameter + "=" + quoted[0]
	}
	return parameter + "=[" + strings.Join(quoted, ", ") + "]"
}}

// advise names the option that answers a problem.
func (d dialect) advise(err error) error {
	const mostChoices = 8
	p := problem.From(err)
	if p == nil || p.Parameter == "" {
		return err
	}
	name := d.name(p.Parameter)
	bare, _, _ := strings.Cut(name, "=")
	if named, ok := p.Calling(bare); ok {
		return named
	}
	switch {
	case p.Parameter == "rank_censored":
		return fmt.Errorf("%w\nThe %ss for those are %s and %s", err, d.noun, name, d.name("skip_invalid"))
	case p.Parameter == "skip_invalid" || len(p.Choices) == 0:
		return fmt.Errorf("%w\nThe %s for that is %s", err, d.noun, name)
	case roles.AsksClasses(p) && len(p.Choices) <= mostChoices:
		return fmt.Errorf("%w\nIn that order, answer with %s", err, d.give(p.Parameter, p.Choices...))
	}
	var answers []string
	for _, choice := range p.Choices[:min(len(p.Choices), mostChoices)] {
		answers = append(answers, d.give(p.Parameter, choice))
	}
	if len(p.Choices) > mostChoices {
		answers = append(answers, "another")
	}
	advice := i18n.Either(i18n.English, answers)
	if p.Code == problem.ChooseLabel {
		advice += "\nIf the labels are in another file, name it with " + d.name("truth")
	}
	return fmt.Errorf("%w\nAnswer with %s", err, advice)
}
