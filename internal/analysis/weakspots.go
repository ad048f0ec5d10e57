package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics/weakspots"
)

// WeakSpots is where the judged models err more than chance explains.
type WeakSpots struct {
	Tested int
	// Found counts the spots, of which only the first mostSpots are listed.
	Found int
	// Columns lists those that were searched.
	Columns []string
	Spots   []WeakSpot
}

const mostSpots = 200

// WeakSpot is one such place: a bin of one column, or the overlap of two.
type WeakSpot struct {
	MistakeKind
	// Where is the filter that selects it, and Places says the same in words.
	Where  []string
	Places []i18n.Message
	// Inside and Rest count only the cases that could be this kind of mistake.
	Inside, Rest weakspots.Tally
	PHolm        float64
	// LacksClass means that its rows alone have no ROC curve, and so no page.
	LacksClass bool
	// HoldsWorse means that it is one bin of a pair that came before it.
	HoldsWorse bool
}

// Mistakes says which rows are wrong. Each kind of mistake is tested among its own rows.
type Mistakes struct {
	Kinds  []MistakeKind
	Sample *dataset.Sample
	// Of returns the kind of mistake that a row could be, and whether it is one.
	Of func(i int) (kind int, isWrong bool)
}

// MistakeKind is one way to be wrong.
type MistakeKind struct {
	// Metric is the key of its rate.
	Metric string
	// Listing lists such mistakes, if one listing can.
	Listing param.Listing
}

// Progress is told what share of a long job is done.
type Progress func(done float64)

var weightedSpots = problem.Define(problem.BadParameter,
	"Weak spots are found by testing counts of cases, and a weighted row is not one case. Choose no weight; if it is money, "+
		"choose it as the amount.")

// WhyNoWeakSpots returns the reason that a dataset cannot be searched, or nil.
func WhyNoWeakSpots(d *Description) *problem.Error {
	if d.Weight != "" {
		return weightedSpots.With().Ask("weight", param.None)
	}
	return nil
}

// Bytes estimates the memory that they hold.
func (w *WeakSpots) Bytes() int64 { return 1024 * int64(len(w.Spots)+len(w.Columns)) }

// FindWeakSpots searches the columns that describe a case. Where is the filter that made the dataset.
func FindWeakSpots(ctx context.Context, d *dataset.Dataset, mistakes Mistakes, where []string, progress Progress) (*WeakSpots, error) {
	// Binning a column takes about as long as pairing it with this many others.
	const pairings = 12.0
	columns, used := d.Describing(), d.Used()
	binningShare := pairings / (pairings + float64(len(columns))/2)

	found, search := &WeakSpots{}, newSpotSearch(mistakes)
	for i, column := range columns {
		bins, err := binsToSearch(ctx, d, column, used)
		if err != nil {
			return nil, err
		}
		if bins != nil {
			search.add(bins)
			found.Columns = append(found.Columns, column.Name)
		}
		progress(binningShare * float64(i+1) / float64(len(columns)))
	}

	spots, tested, err := weakspots.Find(ctx, search.columns, search.kinds, func(done float64) {
		progress(binningShare + (1-binningShare)*done)
	})
	found.Tested, found.Found = tested, len(spots)
	for i, spot := range spots[:min(len(spots), mostSpots)] {
		described := search.describe(spot, where)
		described.MistakeKind = mistakes.Kinds[spot.Class]
		described.HoldsWorse = len(spot.Slices) == 1 && slices.ContainsFunc(spots[:i], func(worse weakspots.Spot) bool {
			return worse.Class == spot.Class && slices.Contains(worse.Slices, spot.Slices[0])
		})
		found.Spots = append(found.Spots, described)
	}
	return found, err
}

// binsToSearch gives nil for a column that cannot be searched.
func binsToSearch(ctx context.Context, d *dataset.Dataset, column table.Info, rows []uint32) (*table.Bins, error) {
	cells, err := d.Table.Column(ctx, column.Position)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if cells.SeldomRepeats() && d.Counts == "" { // an id by another name, or free text
		return nil, nil
	}
	bins, err := d.Bin(ctx, table.Slicing{Column: column.Name, Position: column.Position}, rows)
	if problem.Mendable(err) != nil { // such as dates in an unknown order
		return nil, nil
	}
	return bins, err
}

// spotSearch holds the rows in the form that the package weakspots takes.
type spotSearch struct {
	// rows has, for each kind of mistake, its rows in the table, with the wrong ones first.
	rows    [][]uint32
	kinds   []weakspots.Class
	columns []weakspots.Column
	bins    [][]table.Bin
}

func newSpotSearch(mistakes Mistakes) *spotSearch {
	m := mistakes.Sample
	wrong, right := make([][]uint32, len(mistakes.Kinds)), make([][]uint32, len(mistakes.Kinds))
	s := &spotSearch{kinds: make([]weakspots.Class, len(mistakes.Kinds))}
	for i := range m.Classes {
		if !m.Uses(i) {
			continue
		}
		kind, isWrong := mistakes.Of(i)
		s.kinds[kind].Cases += m.Cases(i)
		if isWrong {
			s.kinds[kind].Mistakes += m.Cases(i)
			wrong[kind] = append(wrong[kind], uint32(i))
		} else {
			right[kind] = append(right[kind], uint32(i))
		}
	}
	for kind := range s.kinds {
		rows := slices.Concat(wrong[kind], right[kind])
		for at, i := range rows {
			if m.Counted {
				s.kinds[kind].Counts = append(s.kinds[kind].Counts, m.Cases(int(i)))
			}
			rows[at] = uint32(m.TableRow(int(i)))
		}
		s.rows = append(s.rows, rows)
	}
	return s
}

func (s *spotSearch) add(bins *table.Bins) {
	column := weakspots.Column{Groups: len(bins.All)}
	for _, bin := range bins.All {
		column.Passed = append(column.Passed, bin.Where == nil)
	}
	s.columns = append(s.columns, column)
	s.bins = append(s.bins, bins.All)
	for kind, rows := range s.rows {
		groups := make([]uint16, len(rows))
		for i, row := range rows {
			groups[i] = bins.Of[row]
		}
		s.kinds[kind].Groups = append(s.kinds[kind].Groups, groups)
	}
}

func (s *spotSearch) describe(spot weakspots.Spot, where []string) WeakSpot {
	described := WeakSpot{Inside: spot.Inside, Rest: spot.Rest, PHolm: spot.PHolm}
	var bins []table.Bin
	for _, slice := range spot.Slices {
		bin := s.bins[slice.Column][slice.Group]
		bins = append(bins, bin)
		described.Places = append(described.Places, bin.Words)
	}
	described.Where = narrowed(where, bins...)
	described.LacksClass = slices.ContainsFunc(s.kinds, func(kind weakspots.Class) bool { return !kind.Meets(spot.Slices) })
	return described
}
