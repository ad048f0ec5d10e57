package table

// Origin is what a script needs to read a delimited text or a workbook as roclab did.
type Origin struct {
	// A file has either the first two or a sheet.
	Delimiter string `json:"delimiter,omitempty"`
	Encoding  string `json:"encoding,omitempty"`
	Sheet     string `json:"sheet,omitempty"`
	// Above counts the lines above the first row.
	Above int `json:"above"`
	// Irregular has the columns whose numbers or dates are written in a way of their own, such as 12% or 3/4/26.
	Irregular []int `json:"irregular,omitempty"`
	// Where is the filter that was applied before saving.
	Where []TypedCondition `json:"where,omitempty"`
}

// TypedCondition is a condition with the type of its column.
type TypedCondition struct {
	Column   string   `json:"column"`
	Position int      `json:"position"`
	Operator Operator `json:"operator"`
	Values   []string `json:"values"`
	Type     Type     `json:"type"`
}

// Typed adds their columns' types to some conditions.
func (t *Header) Typed(conditions []Condition) (typed []TypedCondition) {
	for _, c := range conditions {
		typed = append(typed, TypedCondition{c.Column, c.Position, c.Operator, c.Values, t.At(c.Position).Type})
	}
	return typed
}
