package report

import (
	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
)

// Cases is a page of the focus model's cases.
type Cases struct {
	Total int    `json:"total"`
	Cases []Case `json:"cases" jsonschema_description:"Without cell, zone, actual or predicted, every case in file order."`
}

// Case is one row.
type Case struct {
	Line         *int           `json:"line" jsonschema:"nullable"`
	Score        metrics.Value  `json:"score"`
	Cell         param.Cell     `json:"cell,omitzero" jsonschema:"enum=tp,enum=fp,enum=fn,enum=tn"`
	Zone         param.Zone     `json:"zone,omitzero" jsonschema:"enum=clear,enum=review,enum=flag" jsonschema_description:"With two thresholds."`
	Actual       string         `json:"actual,omitzero" jsonschema_description:"With many classes, this and predicted stand in place of cell."`
	Predicted    string         `json:"predicted,omitzero"`
	OldScore     *metrics.Value `json:"baseline_score,omitzero" jsonschema_description:"With cell=better or worse."`
	OldPredicted string         `json:"baseline_predicted,omitzero"`
	Columns      Object         `json:"columns"`
}

// NewCases gives each value its JSON type, in file order.
func NewCases(cases *analysis.Cases) *Cases {
	page := each(cases.Page, func(c analysis.Case) Case {
		one := Case{Score: c.Score, Cell: c.Cell, Zone: c.Zone, Actual: c.Actual, Predicted: c.Predicted}
		if c.Before != nil {
			one.OldScore, one.OldPredicted = &c.Before.Score, c.Before.Predicted
		}
		if c.Line > 0 {
			one.Line = &c.Line
		}
		for i, value := range c.Values {
			one.Columns = append(one.Columns, Member{cases.Columns[i].Name, value.JSON()})
		}
		return one
	})
	return &Cases{cases.Total, page}
}

// Columns lists a dataset's kept columns.
type Columns struct {
	Columns []KeptColumn `json:"columns"`
}

// KeptColumn is one of them.
type KeptColumn struct {
	Name    string `json:"name"`
	Type    string `json:"type" jsonschema:"enum=number,enum=text,enum=date,enum=boolean"`
	Missing int    `json:"missing"`
}

// NewColumns lists them in file order.
func NewColumns(h *table.Header) Columns {
	return Columns{each(h.Columns, func(c table.Info) KeptColumn { return KeptColumn{c.Name, c.Type.String(), c.Missing} })}
}
