package report

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
)

// The API's schemas are generated from the types in the json files. Their tags describe the fields there.

// JSON is a whole report, as the API gives it.
type JSON struct {
	Name           string            `json:"name"`
	Task           param.Task        `json:"task" jsonschema:"enum=binary,enum=multiclass,enum=multilabel"`
	Rows           int               `json:"rows" jsonschema_description:"The rows that any model uses."`
	Positives      *int              `json:"positives,omitzero"`
	Negatives      *int              `json:"negatives,omitzero"`
	Skipped        int               `json:"skipped"`
	SkippedRows    []Skip            `json:"skipped_rows" jsonschema_description:"A row with several gaps is counted under each."`
	SkippedByClass *analysis.ByClass `json:"skipped_by_class,omitzero" jsonschema_description:"With two classes: the skipped rows that have a label."`
	Filtered       int               `json:"filtered" jsonschema_description:"The rows that the filter left out."`
	Label          *string           `json:"label" jsonschema:"nullable" jsonschema_description:"Null with label=none."`
	Positive       *string           `json:"positive,omitzero"`
	Weight         string            `json:"weight,omitzero"`
	Counts         string            `json:"counts,omitzero" jsonschema_description:"The column of counts. Every tally is then as if each row were repeated."`
	LabelChance    string            `json:"label_chance,omitzero"`
	Time           string            `json:"time,omitzero"`
	Horizon        float64           `json:"horizon,omitzero"`
	Amount         string            `json:"amount,omitzero"`
	Group          string            `json:"group,omitzero"`
	Cluster        *Cluster          `json:"cluster" jsonschema:"nullable" jsonschema_description:"Null if the rows are taken to be independent."`
	PerCluster     string            `json:"per_cluster,omitzero"`
	Fold           string            `json:"fold,omitzero"`
	Format         string            `json:"format,omitzero"`
	Credit         string            `json:"credit,omitzero"`
	Focus          string            `json:"focus,omitzero" jsonschema_description:"In a page's report.json, the model that the page shows."`
	Findings       []FindingJSON     `json:"findings,omitzero" jsonschema_description:"With summary=true: the page's summary, in its order."`
	Warnings       []Warning         `json:"warnings"`

	Models       []ModelJSON  `json:"models,omitzero"`
	Comparisons  []Comparison `json:"comparisons,omitzero" jsonschema_description:"The test of each pair's AUCs, with Holm's correction. It is paired unless the report warns of unpaired_models."`
	Bootstrap    *Bootstrap   `json:"bootstrap,omitzero"`
	MultiClass   *MultiClass  `json:"multiclass,omitzero"`
	MultiLabel   *MultiLabel  `json:"multilabel,omitzero"`
	Baseline     *Baseline    `json:"baseline,omitzero"`
	Requirements Requirements `json:"requirements,omitzero"`
	WeakSpots    *WeakSpots   `json:"weak_spots,omitzero"`
	Cases        *Cases       `json:"cases,omitzero"`
}

// Cluster says which rows belong together.
type Cluster struct {
	Column   string `json:"column"`
	Clusters int    `json:"clusters"`
}

// Skip counts the rows that were left out for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	Lines  []int  `json:"first_lines"`
}

// FindingJSON is one sentence of a summary.
type FindingJSON struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Warning is a note in words.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// JSON gives a whole report as the API does.
func (r *Report) JSON(l i18n.Reader) *JSON {
	out, _ := numbersJSON(l, r.Results)
	out.Requirements = r.Verdicts
	out.Warnings = each(r.Warnings(), func(n problem.Note) Warning { return Warning{string(n.Code), n.Message.In(l)} })
	if r.View.Summary {
		out.Findings = each(r.Findings, func(f Finding) FindingJSON { return FindingJSON{f.Kind, f.Says.In(l)} })
	}
	if r.View.OwnThresholds && out.Models != nil {
		out.Focus = r.Focus.Name
	}
	for _, t := range wholeTopics {
		if t.fill != nil && t.isAsked(&r.View) {
			t.fill(l, r.Results, out)
		}
	}
	return out
}

// numbersJSON also returns the part that requirements speak of.
func numbersJSON(l i18n.Reader, r *analysis.Results) (out *JSON, judged any) {
	d := r.Data
	out = &JSON{
		Name:     d.Called(l),
		Task:     d.Task(),
		Rows:     d.Rows(),
		Skipped:  d.Skipped,
		Filtered: d.Filtered,
		Weight:   d.Weight,
		Counts:   d.Counts,
		Amount:   d.Amount,
		Group:    d.Group,
		Format:   d.Header.Reading.Format.In(l),
		Credit:   d.Credit.In(l),
	}
	if !d.Chosen.NoTruth {
		out.Label = &d.Label
	}
	out.LabelChance, out.Time, out.Horizon = d.LabelChance, d.Time, d.Chosen.Horizon
	out.PerCluster, out.Fold = d.Chosen.PerCluster, d.Fold
	if d.Cluster != nil {
		out.Cluster = &Cluster{d.Cluster.Column, d.Cluster.Clusters}
	}
	for _, skip := range d.Skips {
		out.SkippedRows = append(out.SkippedRows, Skip{skip.Reason.In(l), skip.Count, skip.Lines})
	}
	if r.Baseline != nil {
		out.Baseline = newBaseline(l, r)
	}
	return out, wordingOf(d).fill(l, out, r)
}

// Marshal writes any reply. Its keys are in a fixed order, and a list that is nil is empty.
func Marshal(reply any, options ...json.Options) ([]byte, error) {
	usual := []json.Options{json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
	return json.Marshal(reply, append(usual, options...)...)
}

// Object is a JSON object whose names come from the data, and keep their order.
type Object []Member

// Member is one name of an [Object], and its value.
type Member struct {
	Name  string
	Value any
}

// MarshalJSONTo writes the members in order.
func (o Object) MarshalJSONTo(out *jsontext.Encoder) error {
	err := out.WriteToken(jsontext.BeginObject)
	for _, m := range o {
		err = cmp.Or(err, out.WriteToken(jsontext.String(m.Name)), json.MarshalEncode(out, m.Value))
	}
	return cmp.Or(err, out.WriteToken(jsontext.EndObject))
}

// each converts a list. The result is never nil, so a list that is empty is still written.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
