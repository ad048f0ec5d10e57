package store

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// Encoding 1 is read where it lies, and never rewritten. It is one run of chunks:
//
//	uint32   the length of the header
//	header   JSON
//	float64  each model's negatives, then its positives
//	float64  the weights, likewise, if there is a weight column
//	uint8    the groups, likewise, if there is a group column
//
// Numbers are little-endian, and the dataset's checksum covers it all.
type header1 struct {
	Name, Label, Positive, Weight, Group, Format string

	Sizes      [2]int
	Models     []string
	GroupNames []string `json:"group_names"`
	Skipped    []struct {
		Reason string
		Count  int
		Lines  []int `json:"first_lines"`
	}
	Notes []struct{ Code, Message string }
}

func (h header1) rows() int { return h.Sizes[0] + h.Sizes[1] }

func (h header1) bodySize() int64 {
	perRow := 8 * len(h.Models)
	if h.Weight != "" {
		perRow += 8
	}
	if h.Group != "" {
		perRow++
	}
	return int64(h.rows()) * int64(perRow)
}

// decode1 reads size bytes. They may be damaged, so it checks each length before
// it allocates; the caller checks the checksum.
func decode1(r io.Reader, size int64) (*dataset.Source, error) {
	const longestHeader = 4 << 20
	length, err := table.Read[uint32](r, 1)
	if err != nil {
		return nil, err
	}
	text, err := table.Read[byte](r, int(min(length[0], longestHeader)))
	if err != nil {
		return nil, err
	}
	var h header1
	if json.Unmarshal(text, &h) != nil || len(h.Models) == 0 || min(h.Sizes[0], h.Sizes[1]) < 1 ||
		max(h.Sizes[0], h.Sizes[1]) > dataset.MaxScores || 4+int64(length[0])+h.bodySize() != size {
		return nil, table.ErrMalformed
	}
	s := &dataset.Source{Name: h.Name, Roles: roles.Roles{Label: 1, Positive: h.Positive}}
	columns := []*table.Column{dataset.ClassColumn(h.Label, 1, h.Positive, dataset.Negative, h.Sizes)}
	if h.Label == "" {
		columns[0].Name, s.Roles.Lists = "label", &roles.Lists{}
	}
	for i, name := range append(slices.Clone(h.Models), h.Weight) {
		position := len(columns) + 1
		if i < len(h.Models) {
			s.Roles.Scores = append(s.Roles.Scores, position)
		} else if name != "" {
			s.Roles.Weight = position
		} else {
			break
		}
		numbers, err := table.Read[float64](r, h.rows())
		if err != nil {
			return nil, err
		}
		columns = append(columns, table.Floats(table.Info{Name: name, Position: position}, numbers))
	}
	if h.Group != "" {
		groups, err := table.Read[uint8](r, h.rows())
		if err != nil {
			return nil, err
		}
		s.Roles.Group = len(columns) + 1
		columns = append(columns, table.Words(table.Info{Name: h.Group, Position: s.Roles.Group, Exact: true}, h.GroupNames, groups))
	}
	s.Table = table.New(h.rows(), nil, columns...)
	s.Table.Reading = h.reading()
	return s, nil
}

func (h header1) reading() table.Reading {
	r := table.Reading{Format: i18n.Verbatim(h.Format), RolesOnly: true}
	for _, skip := range h.Skipped {
		r.Dropped = append(r.Dropped, table.Skip{Reason: i18n.Verbatim(skip.Reason), Count: skip.Count, Lines: skip.Lines})
	}
	for _, note := range h.Notes {
		r.Notes = append(r.Notes, problem.Note{Code: warning.Code(note.Code), Message: i18n.Verbatim(note.Message)})
	}
	return r
}
