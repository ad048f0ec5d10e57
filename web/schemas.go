package web

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/invopop/jsonschema"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/metrics"
)

// schemas generates JSON Schemas from the types of the replies.
type schemas struct {
	reflector jsonschema.Reflector
	named     jsonschema.Definitions
}

func newSchemas() *schemas {
	return &schemas{
		reflector: jsonschema.Reflector{
			Anonymous:                 true,
			AllowAdditionalProperties: true, // replies may gain fields
			Mapper:                    schemaOfSpecialType,
			Namer:                     schemaName,
			AdditionalFields:          embeddedKeys,
		},
		named: jsonschema.Definitions{},
	}
}

// schemaName is a type's name without the suffix that tells it from the result that it is made of.
func schemaName(t reflect.Type) string {
	return cmp.Or(strings.TrimSuffix(t.Name(), "JSON"), map[string]string{"JSON": "Report"}[t.Name()])
}

// of returns a reference to a reply's schema, and keeps that and those of its parts.
func (s *schemas) of(reply any) *jsonschema.Schema {
	schema := s.reflector.Reflect(reply)
	for name, named := range schema.Definitions {
		removeEmbeddedMaps(named)
		s.named[name] = named
	}
	return &jsonschema.Schema{Ref: schema.Ref, Type: schema.Type}
}

func orNull(s *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{OneOf: []*jsonschema.Schema{s, {Type: "null"}}}
}

// schemaOfSpecialType describes the types whose JSON is not what their Go form suggests.
func schemaOfSpecialType(t reflect.Type) *jsonschema.Schema {
	number := &jsonschema.Schema{Type: "number"}
	switch t {
	case reflect.TypeFor[metrics.Value]():
		return orNull(number)
	case reflect.TypeFor[metrics.Interval]():
		ends := new(uint64(2))
		return orNull(&jsonschema.Schema{
			Type: "array", Items: number, MinItems: ends, MaxItems: ends,
			Description: "An interval, of 95% unless confidence says. Null with weights, with too few cases, or where a count in its formula is 0.",
		})
	case reflect.TypeFor[report.Object]():
		return &jsonschema.Schema{Type: "object"}
	case reflect.TypeFor[report.Gaps]():
		gap := (&jsonschema.Reflector{Anonymous: true, DoNotReference: true, Mapper: schemaOfSpecialType}).Reflect(report.Gap{})
		gap.Version, gap.AdditionalProperties = "", nil
		return &jsonschema.Schema{
			Type: "object", AdditionalProperties: orNull(gap),
			Description: "For each rate: the largest gap between two groups that are large enough, or null.",
		}
	case reflect.TypeFor[problem.Code]():
		codes := &jsonschema.Schema{Type: "string"}
		for _, code := range problem.Codes() {
			codes.Enum = append(codes.Enum, code)
		}
		return codes
	}
	return nil
}

// embeddedKeys gives a struct a field for each key of the map that it embeds.
func embeddedKeys(t reflect.Type) (fields []reflect.StructField) {
	for field := range t.Fields() {
		embedded, hasKeys := reflect.Zero(field.Type).Interface().(report.KnownKeys)
		if !hasKeys || field.Tag.Get("json") != ",embed" {
			continue
		}
		for _, key := range embedded.Keys() {
			name := key.Name
			if key.IsOptional {
				name += ",omitzero"
			}
			tag := fmt.Sprintf(`json:%q jsonschema_description:%q`, name, key.Meaning)
			fields = append(fields, reflect.StructField{Name: "Embedded", Type: field.Type.Elem(), Tag: reflect.StructTag(tag)})
		}
	}
	return fields
}

// removeEmbeddedMaps takes out the maps that [embeddedKeys] spelled out. The library lists them under their Go names.
func removeEmbeddedMaps(s *jsonschema.Schema) {
	s.Required = slices.DeleteFunc(s.Required, func(name string) bool {
		isGoName := unicode.IsUpper(rune(name[0]))
		if isGoName {
			s.Properties.Delete(name)
		}
		return isGoName
	})
}
