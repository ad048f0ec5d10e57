package main

import (
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/roles"
)

var flagGroups = map[param.Scope]string{
	param.Read:   "Reading the file",
	param.Choose: "Choosing columns and rows",
	param.Point:  "The threshold",
	param.Report: "More numbers",
	param.Keep:   "Choosing columns and rows",
	param.List:   "The cases",
	param.Show:   "The figures",
	param.Print:  "A paper",
	param.Say:    "The figures",
}

// flagValues is each value given for a flag. Unlike kong's own lists, it takes -1.
type flagValues []string

func (v *flagValues) Decode(ctx *kong.DecodeContext) error {
	var value string
	err := ctx.Scan.PopValueInto("text", &value)
	*v = append(*v, value)
	return err
}

// flagsFor makes a flag of each parameter in some scopes. Flags take their values
// as text, to be read as a link's are.
func flagsFor(scopes param.Scope) kong.Plugins {
	var fields []reflect.StructField
	for p := range param.In(scopes) {
		if p.Help == "" {
			continue
		}
		help, flagType := p.Help, reflect.TypeFor[flagValues]()
		if fallback, ok := p.Schema["default"]; ok {
			help += fmt.Sprintf(" By default, %v.", fallback)
		}
		if p.Repeats {
			help += " Repeat it for more."
		}
		if p.Placeholder == "" {
			flagType = reflect.TypeFor[bool]()
		}
		fields = append(fields, reflect.StructField{
			Name: "Flag_" + p.Name, Type: flagType,
			Tag: reflect.StructTag(fmt.Sprintf(`name:%q group:%q placeholder:%q help:%q sep:"none"`, strings.TrimPrefix(param.Flag(p.Name), "--"),
				flagGroups[p.Scope&^(param.Draw|param.Four|param.Plan)], p.Placeholder, help)),
		})
	}
	return kong.Plugins{reflect.New(reflect.StructOf(fields)).Interface()}
}

// readFlags returns what was given for the flags that [flagsFor] made.
func readFlags(flags kong.Plugins) *query.Reader {
	values := url.Values{}
	for field, value := range reflect.ValueOf(flags[0]).Elem().Fields() {
		name := strings.TrimPrefix(field.Name, "Flag_")
		if given, isText := value.Interface().(flagValues); isText {
			values[name] = given
		} else if value.Bool() {
			values.Set(name, "true")
		}
	}
	return query.NewReader(values)
}

var shellSafe = regexp.MustCompile(`^[\pL\d_.,:/+-]+$`)

// withFlagAdvice names the flag that answers a problem.
func withFlagAdvice(err error) error {
	const mostChoices = 8
	p := problem.From(err)
	if p == nil || p.Parameter == "" {
		return err
	}
	flag := param.Flag(p.Parameter)
	if named, ok := p.Calling(flag); ok {
		return named
	}
	if p.Parameter == "rank_censored" {
		return fmt.Errorf("%w\nThe flags for those are %s and %s", err, flag, param.Flag("skip_invalid"))
	}
	if p.Parameter == "skip_invalid" || len(p.Choices) == 0 {
		return fmt.Errorf("%w\nThe flag for that is %s", err, flag)
	}
	var answers []string
	for _, choice := range p.Choices[:min(len(p.Choices), mostChoices)] {
		if !shellSafe.MatchString(choice) {
			choice = "'" + strings.ReplaceAll(choice, "'", `'\''`) + "'"
		}
		answers = append(answers, flag+" "+choice)
	}
	if roles.AsksClasses(p) && len(p.Choices) <= mostChoices {
		return fmt.Errorf("%w\nIn that order, answer with %s", err, strings.Join(answers, " "))
	}
	if len(p.Choices) > mostChoices {
		answers = append(answers, "another")
	}
	advice := i18n.Either(i18n.English, answers)
	if p.Code == problem.ChooseLabel {
		advice += "\nIf the labels are in another file, name it with --truth."
	}
	return fmt.Errorf("%w\nAnswer with %s", err, advice)
}
