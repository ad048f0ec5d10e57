package main

import (
	"fmt"
	"net/url"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
)

var flagGroups = map[param.Scope]string{
	param.Read:               "Reading the file",
	param.Choose:             "Choosing columns and rows",
	param.Point:              "The threshold",
	param.Report:             "More numbers",
	param.Keep:               "Choosing columns and rows",
	param.List:               "The cases",
	param.Show:               "The figures",
	param.Show | param.Theme: "The figures",
	param.Print:              "A paper",
	param.Say:                "The figures",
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
		help, flagType := p.FullHelp(), reflect.TypeFor[flagValues]()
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
