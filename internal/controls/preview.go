package controls

import (
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
)

// Preview shows the top of a file, and what would be taken from it.
type Preview struct {
	// Offer has the top as its table, and the question that must still be answered, if any.
	*Offer
	// Header is yes or no for a text or a sheet, and otherwise empty.
	Header   string
	Encoding string
	Sheets   []string
	Sheet    string
	TwoLists bool
	Columns  []PreviewColumn
	Lines    []int // of the rows shown
	Notes    []problem.Note
	// Join is nil unless the truth is in another file.
	Join *Joining
	// Hidden counts the columns of classes that are not shown.
	Hidden int
}

// PreviewColumn is one column's first cells.
type PreviewColumn struct {
	table.Info
	Cells []string
	// Role is the option that gives it its role, if it has one.
	Role string
	Kept bool
}

// Joining says how a file met its truth.
type Joining struct {
	Summary i18n.Message
	// On is the column that was used, or [param.ByRow], and Choices those that could be.
	On      string
	Choices []string
}
