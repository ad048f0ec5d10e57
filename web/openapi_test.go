package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/roclab/roclab/handlers"
)

type parameter struct {
	Ref      string `json:"$ref"`
	Name, In string
}

var description struct {
	Paths map[string]map[string]struct {
		Parameters []parameter
	}
	Components struct{ Parameters map[string]parameter }
}

func init() {
	if err := json.Unmarshal(must(openAPI()), &description); err != nil {
		panic(err)
	}
}

func TestTheDescriptionListsTheRealRoutes(t *testing.T) {
	t.Parallel()
	var described, served []string
	for path, operations := range description.Paths {
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" /api/v1"+strings.ReplaceAll(path, "{id}", ":id"))
		}
	}
	for _, r := range routes(&handlers.Handlers{}, nil) {
		if strings.HasPrefix(r.path, "/api/") {
			served = append(served, r.method+" "+r.path)
		}
	}
	slices.Sort(described)
	slices.Sort(served)
	if !slices.Equal(described, served) {
		t.Errorf("described %v\nserved    %v", described, served)
	}
}

// closed forbids the fields that a schema does not name, so that a reply cannot
// gain one unnoticed.
func closed(node any) any {
	if object, ok := node.(map[string]any); ok {
		for value := range maps.Values(object) {
			closed(value)
		}
		if object["required"] != nil && object["properties"] != nil {
			object["additionalProperties"] = false
		}
	}
	return node
}

func TestRepliesMatchTheDescription(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("api.json", closed(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(openAPI())))))); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		method, path, query string
		status              int
	}{
		{"post", "/evaluate", "group=site&prevalence=0.1&partial_fpr=0.5&best=cost&bootstrap=20", 200},
		{"post", "/evaluate", "weight=w&lower=1", 200},
		{"post", "/evaluate", "amount=w&best=value&tune=w>0&slice=site&slice=w&cell=fn&weak_spots=true&require=auc>0.5&require=partial_auc>0",
			200},
		{"get", "/datasets/{id}/report", "baseline=sample-fraud-2025&best=mcc", 200},
		{"get", "/datasets/{id}/cases", "", 200},
		{"get", "/datasets/{id}/weak-spots", "", 200},
		{"post", "/evaluate", "task=multilabel&slice=site&cell=fn", 200},
		{"get", "/datasets/sample-tickets/report", "slice=channel&actual=*", 200},
		{"post", "/evaluate", "label=site", 422},
		{"post", "/datasets", "", 201},
		{"get", "/datasets/{id}/report", "", 200},
		{"get", "/datasets/{id}/point", "threshold=9", 200},
		{"get", "/datasets/{id}/columns", "", 200},
		{"delete", "/datasets/{id}", "", 403},
		{"get", "/coin", "n=5", 200},
		{"get", "/counts", "tp=1&fp=0&fn=2&tn=3&prevalence=0.1", 200},
		{"get", "/sample-size", "auc=0.7", 200},
		{"get", "/datasets/sample-clinic/report", "cutoff=0.3&calibration=true", 200},
		{"get", "/openapi.json", "", 200},
	} {
		file := smallFile
		if strings.Contains(c.query, "multilabel") {
			file = "a,b,a_score,b_score,site\n1,1,0.9,0.2,x\n0,1,0.3,0.8,y\n0,0,0.4,0.1,x\n"
		}
		reply := call(site, strings.ToUpper(c.method), "/api/v1"+strings.ReplaceAll(c.path, "{id}", "sample-fraud")+"?"+c.query, file)
		response := fmt.Sprintf("paths/%s/%s/responses/%d",
			strings.NewReplacer("/", "~1", "sample-tickets", "{id}", "sample-clinic", "{id}").Replace(c.path), c.method, c.status)
		if c.status >= http.StatusBadRequest {
			response = "components/responses/Problem"
		}
		schema := must(
			compiler.Compile("api.json#/" + response + "/content/" + strings.ReplaceAll(reply.Header().Get("Content-Type"), "/", "~1") + "/schema"))
		if err := schema.Validate(must(jsonschema.UnmarshalJSON(reply.Body))); err != nil || reply.Code != c.status {
			t.Errorf("%+v: %d, %v", c, reply.Code, err)
		}
	}
}

func TestEveryDescribedParameterIsRead(t *testing.T) {
	t.Parallel()
	site, _ := newSite(t, Config{})
	for path, operations := range description.Paths {
		for method, operation := range operations {
			for _, p := range operation.Parameters {
				if p.Ref != "" {
					p = description.Components.Parameters[strings.TrimPrefix(p.Ref, "#/components/parameters/")]
				}
				if p.In != "query" || strings.HasSuffix(path, "/link") && !slices.Contains([]string{"where", "threshold"}, p.Name) ||
					slices.Contains([]string{"name", "sheet", "on", "lang", "actual", "predicted", "follows", "seal", "na"},
						p.Name) { // any text will do for two classes in one CSV
					continue
				}
				target := "/api/v1" + strings.ReplaceAll(path, "{id}",
					"demo") + "?best=budget&target=1&" + map[string]string{"/counts": "tp=1&fp=1&fn=1&tn=1&"}[path] + p.Name + "=nonsense"
				if body := call(site, strings.ToUpper(method), target, smallFile).Body.String(); !strings.Contains(body, `"parameter":"`+p.Name+`"`) {
					t.Errorf("%s %s: %.200s", method, target, body)
				}
			}
		}
	}
}
