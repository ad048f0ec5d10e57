package web

import (
	"encoding/json"
	"sync"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/static"
)

// operationScopes says which parameters each operation reads.
var operationScopes = map[string]param.Scope{
	"evaluate":   param.Evaluating,
	"save":       param.Saving,
	"report":     param.Generate | param.Choose | param.Point | param.Report | param.List,
	"point":      param.Generate | param.Choose | param.Point,
	"cases":      param.Generate | param.Choose | param.Point | param.List,
	"weakSpots":  param.Generate | param.Choose | param.Point,
	"coin":       param.Coin,
	"counts":     param.Four,
	"sampleSize": param.Plan,
}

// openAPI completes the API's description from the table of parameters. The file
// is embedded and tested, so an error can only be a fault in the build.
var openAPI = sync.OnceValue(func() string {
	type object = map[string]any
	var description object
	if err := json.Unmarshal([]byte(static.OpenAPI), &description); err != nil {
		panic(err)
	}
	for _, methods := range description["paths"].(object) {
		for _, method := range methods.(object) {
			operation := method.(object)
			for p := range param.In(operationScopes[operation["operationId"].(string)] | param.Say) {
				if listed, _ := operation["parameters"].([]any); p.Help != "" {
					operation["parameters"] = append(listed, object{"name": p.Name, "in": "query", "description": p.Help, "schema": p.Schema})
				}
			}
		}
	}
	text, err := json.MarshalIndent(description, "", "  ")
	if err != nil {
		panic(err)
	}
	return string(text)
})
