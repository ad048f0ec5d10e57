package web

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/handlers"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
)

// operation describes one route of the API. Its parameters come from the table of them, and its reply's schema from a Go type.
type operation struct {
	method, path, id, summary string
	parameters                param.Scope
	takesFile, takesToken     bool

	status int
	// reply is nil if there is no body.
	reply      any
	aboutReply string
}

var operations = []operation{
	{
		method: "post", path: "/evaluate", id: "evaluate", summary: "Report on a file, and store nothing",
		parameters: param.Evaluating, takesFile: true,
		status: http.StatusOK, reply: report.JSON{}, aboutReply: "The report.",
	},
	{
		method: "post", path: "/datasets", id: "save", summary: "Save a file",
		parameters: param.Saving | param.Follow, takesFile: true,
		status: http.StatusCreated, reply: handlers.Saved{}, aboutReply: "It is saved.",
	},
	{
		method: "delete", path: "/datasets/{id}", id: "delete", summary: "Delete one version of a saved dataset, or all",
		parameters: param.Series | param.Remove, takesToken: true,
		status: http.StatusNoContent, aboutReply: "It is deleted.",
	},
	{
		method: "get", path: "/datasets/{id}", id: "owned", summary: "Give a dataset's owner the key to its rows",
		takesToken: true,
		status:     http.StatusOK, reply: handlers.Owned{}, aboutReply: "The key, and how the next version is read.",
	},
	{
		method: "post", path: "/datasets/{id}/key", id: "replaceKey", summary: "Replace the key to the rows, for every version",
		takesToken: true,
		status:     http.StatusOK, reply: handlers.Owned{}, aboutReply: "The new key. The old one no longer works.",
	},
	{
		method: "post", path: "/datasets/{id}/public", id: "makePublic", summary: "Let anyone with the id cut the rows, and so work them out",
		takesToken: true,
		status:     http.StatusOK, reply: handlers.Owned{}, aboutReply: "Every version is public.",
	},
	{
		method: "delete", path: "/datasets/{id}/public", id: "makeSealed", summary: "Allow readers only the cuts that a seal names",
		takesToken: true,
		status:     http.StatusOK, reply: handlers.Owned{}, aboutReply: "No version is public.",
	},
	{
		method: "get", path: "/datasets/{id}/link", id: "link", summary: "Seal a view, given the token or the rows' key",
		parameters: param.Viewing,
		status:     http.StatusOK, reply: handlers.SealedLink{}, aboutReply: "The view's link.",
	},
	{
		method: "get", path: "/datasets/{id}/history", id: "history", summary: "Give each version's chief numbers",
		parameters: param.Series | param.Choose | param.Point,
		status:     http.StatusOK, reply: report.History{}, aboutReply: "The versions, the oldest first.",
	},
	{
		method: "get", path: "/datasets/{id}/report", id: "report", summary: "Report on a dataset",
		parameters: atThreshold | param.Report | param.List,
		status:     http.StatusOK, reply: report.JSON{}, aboutReply: "The report.",
	},
	{
		method: "get", path: "/datasets/{id}/point", id: "point", summary: "Give one model's numbers at a threshold",
		parameters: atThreshold,
		status:     http.StatusOK, reply: report.Point{}, aboutReply: "The point. A zero denominator gives null.",
	},
	{
		method: "get", path: "/datasets/{id}/columns", id: "columns", summary: "List the kept columns, in file order",
		parameters: param.Series,
		status:     http.StatusOK, reply: report.Columns{}, aboutReply: "The columns.",
	},
	{
		method: "get", path: "/datasets/{id}/cases", id: "cases", summary: "List the focus model's cases in a cell of the matrix",
		parameters: atThreshold | param.List,
		status:     http.StatusOK, reply: report.Cases{}, aboutReply: "A page of cases.",
	},
	{
		method: "get", path: "/datasets/{id}/weak-spots", id: "weakSpots", summary: "Find where the model errs more than chance explains",
		parameters: atThreshold,
		status:     http.StatusOK, reply: report.WeakSpots{}, aboutReply: "The spots, the strongest evidence first.",
	},
	{
		method: "get", path: "/coin", id: "coin", summary: "Test exactly, on both sides, whether a coin is fair",
		parameters: param.Coin,
		status:     http.StatusOK, reply: handlers.CoinTest{},
		aboutReply: "The test. It rejects when k ≤ lower or k ≥ upper, which are null if no k rejects.",
	},
	{
		method: "get", path: "/counts", id: "counts", summary: "Give every metric of a 2×2 table",
		parameters: param.Four,
		status:     http.StatusOK, reply: report.Point{}, aboutReply: "The metrics and their intervals.",
	},
	{
		method: "get", path: "/sample-size", id: "sampleSize", summary: "Give the cases that a study needs",
		parameters: param.Plan,
		status:     http.StatusOK, reply: report.StudySize{}, aboutReply: "The cases, rounded up.",
	},
	{
		method: "get", path: "/openapi.json", id: "describe", summary: "Give this document",
		status: http.StatusOK, reply: map[string]any{}, aboutReply: "This document.",
	},
}

const atThreshold = param.Generate | param.Series | param.Choose | param.Point

type object = map[string]any

// openAPI is the API's description. It is made on first use, since few ask for it.
var openAPI = sync.OnceValues(func() ([]byte, error) {
	schemas := newSchemas()
	paths := map[string]object{}
	for _, o := range operations {
		if paths[o.path] == nil {
			paths[o.path] = object{}
		}
		paths[o.path][o.method] = o.describe(schemas)
	}
	problem := object{
		"description": "An RFC 9457 problem document, with a detail that says what to do.",
		"content":     object{"application/problem+json": object{"schema": schemas.of(handlers.Problem{})}},
	}
	text, err := json.MarshalIndent(object{
		"openapi": "3.1.0",
		"info": object{
			"title":       "roclab",
			"version":     "1",
			"description": "What a classifier's threshold does. Replies may gain fields. Unknown parameters are ignored.",
			"license":     object{"name": "MIT", "identifier": "MIT"},
		},
		"servers": []object{{"url": ".", "description": "Beside this document."}},
		"paths":   paths,
		"components": object{
			"schemas":   schemas.named,
			"responses": object{"Problem": problem},
			"securitySchemes": object{
				"deleteToken": object{"type": "http", "scheme": "bearer"},
				"rowsKey":     object{"type": "apiKey", "in": "query", "name": param.KeyName},
			},
		},
	}, "", "  ")
	return bytes.ReplaceAll(text, []byte(`"#/$defs/`), []byte(`"#/components/schemas/`)), err
})

func serveOpenAPI(c echo.Context) error {
	text, err := openAPI()
	if err != nil {
		return err
	}
	return c.JSONBlob(http.StatusOK, text)
}

func (o operation) describe(schemas *schemas) object {
	response := object{"description": o.aboutReply}
	if o.reply != nil {
		response["content"] = object{echo.MIMEApplicationJSON: object{"schema": schemas.of(o.reply)}}
	}
	described := object{
		"operationId": o.id,
		"summary":     o.summary,
		"parameters":  o.describeParameters(),
		"responses":   object{strconv.Itoa(o.status): response, "default": object{"$ref": "#/components/responses/Problem"}},
	}
	if o.takesFile {
		described["requestBody"] = fileBody()
	}
	if o.takesToken {
		described["security"] = []object{{"deleteToken": []string{}}}
	} else if strings.HasPrefix(o.path, "/datasets") || o.takesFile { // which give more with one
		described["security"] = []object{{}, {"deleteToken": []string{}}, {"rowsKey": []string{}}}
	}
	return described
}

func (o operation) describeParameters() (all []object) {
	if strings.Contains(o.path, "{id}") {
		all = append(all, object{
			"name": "id", "in": "path", "required": true, "schema": object{"type": "string"},
			"description": "A saved dataset's id, a sample such as sample-tumours, or demo.",
		})
	}
	for p := range param.In(o.parameters | param.Say) {
		if p.Help != "" {
			all = append(all, object{"name": p.Name, "in": "query", "description": p.Help, "schema": p.Schema})
		}
	}
	return all
}

func fileBody() object {
	file := func(description string) object {
		return object{"type": "string", "contentMediaType": echo.MIMEOctetStream, "description": description}
	}
	fields := object{
		"file":      file("The scores."),
		"positives": file("The positives' scores, if each class has a file of its own."),
		"negatives": file("The negatives' scores."),
		"baseline":  file("For evaluate: the file to compare with."),
		"truth":     file("The true labels, if they are in a file of their own."),
	}
	return object{
		"required": true,
		"description": "Delimited text, gzip, XLSX, Parquet, JSON or .npy: the whole body, whatever its content type, " +
			"or the multipart field file.",
		"content": object{
			echo.MIMEOctetStream:   object{},
			echo.MIMEMultipartForm: object{"schema": object{"type": "object", "properties": fields}},
		},
	}
}
