package intake

import (
	"context"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/internal/warning"
)

// roomForRoles is how many columns are left for those with a role, when the others are kept as far as they fit.
const roomForRoles = 23

// mostUnscored is by how many the rows without a score may outnumber the scores.
const mostUnscored = 5_000_000

var (
	tooManyUnscored = problem.Define(problem.TooLarge,
		"More than the limit of {{count .most}} rows have no score. Check the chosen columns, or leave those rows out.")
	firstColumns = i18n.Stored("keep.first_columns",
		"Of the {{count .all}} columns, only the first {{.kept}} and those with a role were read.")
	uncalculated = problem.Define(problem.Unreadable,
		"Column {{quote .column}} holds formulas that were never calculated, as when a script writes a workbook. "+
			"Open it in a spreadsheet, recalculate and save it; or write the values themselves.")
	tooManyKept  = problem.Define(problem.TooLarge, "{{count .n}} columns are more than the limit of {{.most}} that can be kept. Keep fewer.")
	tooManyCells = problem.Define(problem.TooLarge,
		"The {{.columns}} columns in use hold more than the limit of {{count .most}} cells. Keep fewer columns, or send fewer rows.")
)

func (f *opened) read(ctx context.Context) (*Upload, error) {
	g := f.guess
	u := &Upload{Source: &dataset.Source{Name: usertext.Clean(f.Name), Roles: g.Roles}, where: f.Choice.Where}
	var named []int
	var err error
	if !g.TwoLists { // whose rows are not cases, so that their other cells describe none
		if u.kept, named, err = f.asked(); err != nil {
			return nil, err
		}
	}
	request := source.Request{Key: g.Label, Uneven: g.TwoLists, SkipInvalid: g.SkipInvalid}
	if g.Label != 0 {
		known := g.KnownLabels()
		request.Known, request.Spellings = func(text string) bool { return known.Has(roles.Canonical(text)) }, f.spellings(known)
	}
	if u.Table, err = f.fetch(ctx, f.wanted(slices.Concat(u.kept, named)), request); err != nil {
		return nil, err
	}
	if err := f.checkFormulas(u.Table); err != nil {
		return nil, err
	}
	u.Table.Reading.Origin = f.origin(u.Table.Columns)
	err = g.Confirm(u.Table)
	u.Roles = g.Roles
	return u, err
}

// checkFormulas refuses a column without its values if it has a role, or might have been given one.
func (f *opened) checkFormulas(t *table.Table) error {
	isFormula := func(v table.Value) bool { return v.Text == source.Uncalculated }
	isOther := func(v table.Value) bool { return !isFormula(v) }
	guesses := f.Choice.Label == "" && !f.OneList || len(f.Choice.Scores) == 0
	columns, _ := t.Held()
	for _, c := range columns {
		if f.Sheet != "" && c.Holds(isFormula) && (f.guess.Has(c.Position) || guesses && !c.Holds(isOther)) {
			return uncalculated.With("column", c.Name).At(0, c.Name)
		}
	}
	return nil
}

// fetch reads some columns, from the file or from the table that it has become.
func (f *opened) fetch(ctx context.Context, specs []table.Spec, request source.Request) (*table.Table, error) {
	if f.whole != nil {
		t := f.whole.Only(func(c table.Info) bool {
			return slices.ContainsFunc(specs, func(s table.Spec) bool { return s.Position == c.Position })
		})
		t.Reading.Notes = slices.Concat(t.Reading.Notes, f.Notes)
		return t, nil
	}
	if err := checkCells(f.Rows, len(specs)); err != nil {
		return nil, err
	}
	request.Into = table.NewBuilder(specs)
	request.Into.Grew = f.limits(specs)
	if err := f.Read(ctx, request); err != nil {
		return nil, err
	}
	t := request.Into.Finish()
	dropped := t.Reading.Dropped
	t.Reading = f.Reading()
	t.Reading.Dropped = dropped
	return t, nil
}

// asked returns the columns that are to be kept, and those that the view names.
func (f *opened) asked() (kept, named []int, err error) {
	// The columns of many classes are kept for their role, and have a limit of their own.
	isClass := func(position int) bool {
		return (f.guess.Task != "" || f.guess.Softmax != nil) && f.guess.IsScore(position) || f.guess.IsClassTruth(position)
	}
	all := slices.Contains(f.Keep, param.Everything) || f.KeepWhatFits
	for _, c := range f.top.Columns {
		if isClass(c.Position) || slices.Contains(f.Lists, c.Name) {
			continue
		}
		if all && (!c.Unnamed || c.Missing < f.top.Rows || !f.Complete) || f.guess.Has(c.Position) {
			kept = append(kept, c.Position)
		}
	}
	if f.KeepWhatFits && len(kept) > table.MaxColumns {
		note := problem.Note{Code: warning.PassedOver, Message: firstColumns.With("kept", table.MaxColumns-roomForRoles, "all", len(kept))}
		f.Notes = append(slices.DeleteFunc(f.Notes, func(n problem.Note) bool { return n.Message.Equal(note.Message) }), note)
		kept = kept[:table.MaxColumns-roomForRoles]
	}
	if f.KeepUsual && !all {
		kept = append(kept, f.usual()...)
	}
	for _, name := range f.Keep {
		position, err := f.top.Find("keep", name)
		if err == nil {
			kept = append(kept, position)
		} else if name != param.Everything && !slices.Contains(f.FormerScores, name) {
			return nil, nil, err
		}
	}
	kept = slices.Compact(slices.Sorted(slices.Values(kept)))
	if len(kept) > table.MaxColumns {
		return nil, nil, tooManyKept.With("n", len(kept), "most", table.MaxColumns).Ask("keep")
	}
	for _, text := range f.Choice.Where {
		condition, err := f.top.ParseCondition(text)
		if err != nil {
			return nil, nil, err
		}
		named = append(named, condition.Position)
	}
	for _, text := range f.Tune {
		condition, err := f.top.ParseCondition(text)
		if err != nil {
			return nil, nil, dataset.InTuning(err)
		}
		named = append(named, condition.Position)
	}
	for _, text := range f.Slices {
		slicing, err := f.top.ParseSlicing(text)
		if err != nil {
			return nil, nil, err
		}
		named = append(named, slicing.Positions()...)
	}
	if position, err := f.top.Find("on", f.On); err == nil { // if not, pairing says so
		named = append(named, position)
	}
	return kept, named, nil
}

// usual lists the columns without a role that are kept unless the user says not, as
// far as there is room.
func (f *opened) usual() (positions []int) {
	for _, c := range f.top.Columns {
		if !f.guess.Has(c.Position) && f.guess.Usual(c.Position) && len(positions) < table.MaxColumns-roomForRoles {
			positions = append(positions, c.Position)
		}
	}
	return positions
}

// wanted returns the specs of the columns that the guess needs, and of some more.
func (f *opened) wanted(more []int) (specs []table.Spec) {
	g := f.guess
	needed, watched := g.Needed(), g.Watched()
	for _, position := range more {
		needed[position] = true
	}
	for _, spec := range f.specs {
		switch position := spec.Position; {
		case !needed[position]:
			continue
		case position == g.Label,
			g.IsVerdict(position),
			position == g.Suspect,
			slices.Contains(g.Predictions, position),
			g.IsClassTruth(position),
			position == g.Group,
			position == g.ModelColumn,
			watched[position]:
			spec.Floats = table.Blank // so that values show as they were written
		case g.Has(position) && g.HoldsNumbers(position) && len(g.Levels) == 0:
			spec.Floats = table.Number
		case f.DropsRisingIDs && !slices.Contains(more, position) && g.IsOnlyAnID(position):
			spec.MustRise = spec.Floats == table.Number && f.top.HeldAt(position).NeverRepeats()
		}
		specs = append(specs, spec)
	}
	return specs
}

// spellings lists the ways in which the top writes its labels, then the other known ones.
func (f *opened) spellings(known roles.Labels) (spellings []string) {
	const most = 2 * roles.MaxLabels
	for _, row := range f.Top {
		if text := row.Cell(f.guess.Label - 1).Text; len(spellings) < most && !slices.Contains(spellings, text) &&
			known.Has(roles.Canonical(text)) {
			spellings = append(spellings, text)
		}
	}
	for _, label := range known {
		spellings = append(spellings, label.Text)
	}
	return spellings
}

func checkCells(rows, columns int) error {
	if rows*columns > table.MaxCells {
		return tooManyCells.With("columns", columns, "most", table.MaxCells).Ask("keep")
	}
	return nil
}

// limits refuses a table as soon as it grows past a limit, or past the memory at hand.
func (f *opened) limits(specs []table.Spec) func(*table.Builder) error {
	var held int64
	var scoreColumns []int
	for i, spec := range specs {
		if f.guess != nil && f.guess.IsScore(spec.Position) {
			scoreColumns = append(scoreColumns, i)
		}
	}
	return func(b *table.Builder) error {
		scores := 0
		for _, i := range scoreColumns {
			scores += b.Rows() - b.Blanks(i)
		}
		if len(scoreColumns) > 0 && b.Rows()-scores > scores+mostUnscored {
			return tooManyUnscored.With("most", mostUnscored)
		}
		if scores > dataset.MaxScores {
			return dataset.TooManyScores()
		}
		if err := checkCells(b.Rows(), len(b.Specs())); err != nil {
			return err
		}
		// Cells are held in slabs and then joined, and scores are sorted as well.
		more := 2*b.Bytes() + 8*int64(scores) - held
		held += more
		return f.Hold(more)
	}
}
