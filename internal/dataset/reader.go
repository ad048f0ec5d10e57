package dataset

import (
	"net/url"
	"reflect"
	"slices"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// Cuts returns the options of a choice that filter the rows, or change the roles that they were saved with.
func (s *Source) Cuts(choice param.Choice) url.Values {
	cuts := query.Parse(choice.Query())
	for name, values := range cuts {
		option := param.Parse(query.NewReader(url.Values{name: values}), param.Choose).Choice
		if s.picksSavedModel(option) || s.repeatsSavedRole(option) {
			delete(cuts, name)
		}
	}
	slices.Sort(cuts["where"])
	return cuts
}

// picksSavedModel reports whether one option only chooses among the saved models, classes or labels.
func (s *Source) picksSavedModel(option param.Choice) bool {
	position := func(name string) int {
		found, _ := s.Table.Find("", name) // 0 has no role
		return found
	}
	switch r := s.Roles; {
	case option.Task != "":
		return option.Task == r.Task || option.Task == param.Binary || option.Task == param.AutoTask
	case r.Task == "":
		isOther := func(name string) bool { return !slices.Contains(r.Scores, position(name)) }
		return option.Scores != nil && !slices.ContainsFunc(option.Scores, isOther)
	default:
		return option.Positive != "" || option.Label != "" && r.IsClassTruth(position(option.Label))
	}
}

// repeatsSavedRole reports whether one option leaves the roles as they were saved.
func (s *Source) repeatsSavedRole(option param.Choice) bool {
	if option.Where != nil || option.Task != "" || option.Scores != nil || option.Levels != nil && s.Roles.Task != "" {
		return false
	}
	saved := s.Roles
	chosen, err := saved.With(s.Table, option)
	saved.Remarks, chosen.Remarks = nil, nil
	return err == nil && reflect.DeepEqual(saved, chosen)
}

// These notes quote a cell of the file, or a value that its owner filtered by.
var quotingNotes = []warning.Code{warning.NotCompared, warning.UnknownValue, warning.UnmatchedRows, warning.RepeatedOption}

// withheld stands for a condition that could tell who a row is.
const withheld = "(withheld)"

// ForReader returns the description as it is for someone who has only a sealed view, which may be zero.
// It has no line numbers, quotes no cell, and lists only the columns that have a role or that the view uses.
func (d Description) ForReader(sealed param.View) *Description {
	whole := d
	isPersonal := func(c table.Info) bool { return d.Saved.SinglesOut(&whole.Header, c) }
	used := whole.columnsUsedBy(sealed)
	d.Header.Columns = slices.DeleteFunc(slices.Clone(d.Header.Columns), func(c table.Info) bool {
		isSearched := sealed.WeakSpots && !isPersonal(c)
		return !d.Saved.Has(c.Position) && !d.Chosen.Has(c.Position) && !slices.Contains(used, c.Position) && !isSearched
	})
	d.IsUnsearched = !sealed.WeakSpots && len(whole.Describing()) > 0
	if group := d.Header.At(d.Chosen.Group); group != nil && sealed.Group == "" && isPersonal(*group) {
		d.Group = ""
	}

	isQuoting := func(n problem.Note) bool { return slices.Contains(quotingNotes, n.Code) }
	d.Notes = slices.DeleteFunc(slices.Clone(d.Notes), isQuoting)
	d.Skips = slices.Clone(d.Skips)
	for i := range d.Skips {
		d.Skips[i].Lines = nil
	}

	reading := &d.Header.Reading
	reading.Where = slices.Clone(reading.Where)
	for i, text := range reading.Where {
		condition, err := whole.Header.ParseCondition(text)
		if roles.NamesPerson(text) || err == nil && isPersonal(*whole.Header.At(condition.Position)) {
			reading.Where[i], reading.Origin = withheld, nil
		}
	}
	return &d
}

// columnsUsedBy lists the positions of a view's filters and slices, and of the dataset's clusters and folds.
func (d *Description) columnsUsedBy(v param.View) []int {
	used := slices.Clone(d.Chosen.Folds(&d.Header))
	if d.Cluster != nil {
		used = append(used, d.Cluster.Position)
	}
	return append(used, d.columnsCutBy(v)...)
}

func (d *Description) columnsCutBy(v param.View) (positions []int) {
	for _, text := range slices.Concat(v.Where, v.Tune) {
		condition, _ := d.Header.ParseCondition(text) // one that fails has no position
		positions = append(positions, condition.Position)
	}
	for _, text := range v.Slices {
		slicing, _ := d.Header.ParseSlicing(text)
		positions = append(positions, slicing.Positions()...)
	}
	return positions
}

// ColumnsTold names the columns, besides the label and the scores, that a view's numbers tell something of.
func (d *Description) ColumnsTold(v param.View) (names []string) {
	r := d.Chosen
	told := append(d.columnsCutBy(v), r.Weight, r.Counts, r.Amount, r.Group, r.ModelColumn, r.LabelChance, r.Time)
	for _, c := range d.Header.Columns {
		if slices.Contains(told, c.Position) {
			names = append(names, c.Name)
		}
	}
	return names
}
