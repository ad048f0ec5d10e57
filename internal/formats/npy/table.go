package npy

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/internal/warning"
)

// MostArrays limits an .npz, each of whose arrays is an open file.
const MostArrays = 200

var (
	name      = i18n.Stored("format.npy", "a NumPy array")
	nameOfAll = i18n.Stored("format.npz", "NumPy arrays")
	notRead   = i18n.Stored("npz.not_read",
		"These arrays hold objects, or do not have one row for each of the {{count .rows}} cases, so they were not read: {{list .arrays}}.")

	whichArrays = problem.Define(problem.BadParameter,
		"These arrays have different lengths, and so are several tables: {{list .tables}}. Which is to be read?")
	uneven = problem.Define(problem.Unreadable,
		"The arrays {{quote .first}} and {{quote .second}} have {{count .firstLength}} and {{count .secondLength}} rows, "+
			"so there is no telling which belong together. Give each the same length.")
)

// Named is one array of an .npz.
type Named struct {
	Name  string
	Bytes *io.SectionReader
}

// Open reads the top of a file, and calls use while the rest can be read.
func Open(_ context.Context, bytes *io.SectionReader, o source.Options, use func(*source.File) error) error {
	a, err := open(bytes)
	if err != nil {
		return err
	}
	return arrays{a}.show(&source.File{Format: []i18n.Message{name.With()}, Names: make([]string, a.columns)}, o, use)
}

// OpenAll is [Open] for arrays that stand side by side.
func OpenAll(files []Named, o source.Options, use func(*source.File) error) error {
	var all arrays
	var passedOver []string
	var firstFault error
	for _, file := range files {
		a, err := open(file.Bytes)
		if source.IsDamaged(err) {
			return err
		} else if err != nil {
			passedOver, firstFault = append(passedOver, file.Name), cmp.Or(firstFault, err)
			continue
		}
		a.name, all = file.Name, append(all, a)
	}
	if len(all) == 0 || len(all) == 1 && all[0].columns == 1 && ofObjects.Is(firstFault) {
		return firstFault
	}
	f := &source.File{Format: []i18n.Message{nameOfAll.With()}, HasHeader: true}
	chosen, err := all.chooseTable(f, o.Sheet)
	if err != nil {
		return err
	}
	for _, a := range all {
		if !slices.Contains(chosen, a) {
			passedOver = append(passedOver, a.name)
		}
	}
	all = chosen
	for _, a := range all {
		f.Names = append(f.Names, a.columnNames()...)
	}
	if len(f.Names) > source.MaxColumns {
		return source.TooManyColumns(0)
	}
	if passedOver != nil {
		f.Notes = []problem.Note{{Code: warning.PassedOver, Message: notRead.With("rows", all.rows(), "arrays", passedOver)}}
	}
	return all.show(f, o, use)
}

// chooseTable returns the arrays to read. Those of one length are a table if they have two columns, and any other lists
// such things as the classes. With no table of several arrays, they may be a list of scores for each class.
func (all arrays) chooseTable(f *source.File, wanted string) (arrays, error) {
	var tables []arrays
	var names []string
	for i, first := range all {
		alike := slices.DeleteFunc(slices.Clone(all), func(a *array) bool { return a.rows != first.rows })
		if alike[0] == all[i] && (len(alike) > 1 || first.columns > 1) {
			tables, names = append(tables, alike), append(names, strings.Join(alike.names(), ", "))
		}
	}
	switch {
	case len(tables) == 1 && len(tables[0]) > 1:
		return tables[0], nil
	case len(tables) < 2:
		return all, nil
	}
	at, found := query.Find(names, wanted)
	if !found {
		at = slices.IndexFunc(tables, func(t arrays) bool { return slices.Contains(t.names(), wanted) })
	}
	if at < 0 {
		return nil, whichArrays.With("tables", names).Ask("sheet", names...)
	}
	f.Sheets, f.Sheet, f.Packed = names, names[at], true
	return tables[at], nil
}

func (all arrays) names() (names []string) {
	for _, a := range all {
		names = append(names, a.name)
	}
	return names
}

func (a *array) columnNames() (names []string) {
	if a.columns == 1 {
		return []string{a.name}
	}
	for column := range a.columns {
		names = append(names, a.name+"."+strconv.Itoa(column))
	}
	return names
}

// arrays is a table. A shorter one ends in blanks.
type arrays []*array

func (all arrays) rows() int {
	return slices.MaxFunc(all, func(a, b *array) int { return a.rows - b.rows }).rows
}

// find returns the array that has one of the table's columns, and that column's place in it.
func (all arrays) find(column int) (*array, int) {
	for column >= all[0].columns {
		column, all = column-all[0].columns, all[1:]
	}
	return all[0], column
}

// step returns how many rows to load at once, so that they stay in the processor's cache.
func (all arrays) step() int {
	const cachedBytes, mostRows = 1 << 20, 1 << 14
	rowBytes, least := 0, math.MaxInt
	for _, a := range all {
		rowBytes += a.columns * a.element.size
		least = min(least, a.leastStep)
	}
	return max(min(cachedBytes/rowBytes, mostRows), least, 1)
}

func (all arrays) show(f *source.File, o source.Options, use func(*source.File) error) (err error) {
	f.ByRow, f.Rows, f.Read = true, all.rows(), all.read
	const usualTop = 1024
	step := min(all.step(), usualTop)
	f.FillTop(f.Rows, o, func(row, column int) table.Value {
		a, column := all.find(column)
		if row%step == 0 && column == 0 && err == nil {
			err = a.load(row, step)
		}
		if row >= a.rows || err != nil {
			return table.Value{}
		}
		return source.Shortened(a.element.cell(a.loaded.at(row%step, column)))
	})
	if err != nil {
		return err
	}
	return use(f)
}

func (all arrays) read(ctx context.Context, request source.Request) error {
	return request.OnAnotherCore(ctx, all.rows(), all.decode)
}

func (all arrays) decode(ctx context.Context, request source.Request) (err error) {
	var wanted arrays
	for _, spec := range request.Into.Specs() {
		if a, _ := all.find(spec.Position - 1); !slices.Contains(wanted, a) {
			wanted = append(wanted, a)
		}
		if first, last := wanted[0], wanted[len(wanted)-1]; first.rows != last.rows && !request.Uneven {
			return uneven.With("first", first.name, "second", last.name, "firstLength", first.rows, "secondLength", last.rows)
		}
	}
	batch, step, total := request.Into.NewBatch(), wanted.step(), wanted.rows()
	for from := 0; from < total && err == nil; from += step {
		rows := min(step, total-from)
		for _, a := range wanted {
			if err := a.load(from, rows); err != nil {
				return err
			}
		}
		for i := range batch.Vectors {
			v := &batch.Vectors[i]
			a, column := all.find(v.Position - 1)
			a.element.addColumn(v, a.loaded, column)
			for range rows - a.loaded.rows {
				v.Add(table.Value{})
			}
		}
		batch.EndRows(from+1, rows)
		err = errors.Join(request.Into.Take(batch, 0), ctx.Err())
	}
	return err
}
