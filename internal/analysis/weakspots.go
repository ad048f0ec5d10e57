package analysis

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics"
	"github.com/roclab/roclab/metrics/weakspots"
)

// WeakSpots is where the judged models err more than chance explains.
type WeakSpots struct {
	// Tested counts the tests of a rate of mistakes, and RankingsTested those of an AUC.
	Tested, RankingsTested int
	// Found counts the spots, of which only the first mostSpots are listed.
	Found int
	// Columns lists those that were searched, and Restating those that were not, since they only restate the score.
	Columns, Restating []string
	Spots              []WeakSpot
	// Power is zero unless some tests were made, and found nothing.
	Power weakspots.Power
}

const mostSpots = 200

// WeakSpot is one such place: a bin of one column, or the overlap of two.
type WeakSpot struct {
	MistakeKind
	// Where is the filter that selects it, and Places says the same in words.
	Where  []string
	Places []i18n.Message
	// Inside counts only the cases that could be this kind of mistake.
	Inside weakspots.Tally
	// Value is its metric, and Rest that of the other rows.
	Value, Rest float64
	PHolm       float64
	// LacksClass means that its rows alone have no ROC curve, and so no page.
	LacksClass bool
	// HoldsWorse means that it is one bin of a pair that came before it.
	HoldsWorse bool
	// isPersonal means that it names a value of an id or a personal detail.
	isPersonal bool
}

// Mistakes says which rows are wrong. Each kind of mistake is tested among its own rows.
type Mistakes struct {
	Kinds  []MistakeKind
	Sample *dataset.Sample
	// Ranking, unless nil, is the one whose AUC is to be searched too.
	Ranking *Ranking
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

// Bytes estimates the memory that they hold.
func (w *WeakSpots) Bytes() int64 { return 1024 * int64(len(w.Spots)+len(w.Columns)) }

// WithoutPersonal leaves out the spots that name an id or a personal detail.
func (w WeakSpots) WithoutPersonal() *WeakSpots {
	listed := len(w.Spots)
	w.Spots = slices.DeleteFunc(slices.Clone(w.Spots), func(spot WeakSpot) bool { return spot.isPersonal })
	w.Found -= listed - len(w.Spots)
	return &w
}

// FindWeakSpots searches the columns that describe a case. Where is the filter that made the dataset.
func FindWeakSpots(ctx context.Context, data Judged, where []string, progress Progress) (*WeakSpots, error) {
	// Binning and ranking a column takes about as long as pairing it with this many others.
	const pairings = 24.0
	d, mistakes := data.Data, data.Task.Mistakes(data.Rules)
	columns, used := d.Describing(), d.Used()
	binningShare := pairings / (pairings + float64(len(columns))/2)
	var rank binRanker
	var setUp errgroup.Group
	setUp.Go(func() (err error) {
		rank, err = newBinRanker(mistakes.Ranking)
		return err
	})
	search := newSpotSearch(mistakes)
	restates, err := newRestating(data.Rules)
	if err := cmp.Or(setUp.Wait(), err); err != nil {
		return nil, err
	}

	divided := make([]*dividedColumn, len(columns))
	isRestating := make([]bool, len(columns))
	var telling sync.Mutex
	done := 0
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for i, column := range columns {
		all.Go(func() error {
			bins, err := binsToSearch(ctx, d, column, used)
			switch {
			case err != nil || bins == nil:
			case restates(column.Name, bins):
				isRestating[i] = true
			default:
				divided[i], err = search.divide(bins, rank)
			}
			telling.Lock()
			defer telling.Unlock()
			done++
			progress(binningShare * float64(done) / float64(len(columns)))
			return err
		})
	}
	if err := all.Wait(); err != nil {
		return nil, err
	}
	found := &WeakSpots{}
	for i, column := range columns {
		if isRestating[i] {
			found.Restating = append(found.Restating, column.Name)
		} else if divided[i] != nil {
			found.Columns = append(found.Columns, column.Name)
			search.add(divided[i], d.Chosen.SinglesOut(&d.Header, column))
		}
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
	search.addRankings(found, spots, where)
	if found.Found == 0 && tested > 0 {
		found.Power = weakspots.PowerOf(search.kinds, tested)
	}
	return found, err
}

// binsToSearch gives nil for a column that cannot be searched.
func binsToSearch(ctx context.Context, d *dataset.Dataset, column table.Info, rows []uint32) (*table.Bins, error) {
	isOfDesign := column.Position == d.Chosen.Weight || d.Cluster != nil && column.Position == d.Cluster.Position
	if isOfDesign || roles.SaysMistake(column.Name) {
		return nil, nil
	}
	cells, err := d.Table.Column(ctx, column.Position)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if isTwinOfLabel(ctx, d, cells) {
		return nil, nil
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
	// isPersonal marks the columns that could tell who a row is.
	isPersonal []bool
	// ranked has the AUC within each bin of each column.
	ranked [][]weakspots.Ranked
}

func newSpotSearch(mistakes Mistakes) *spotSearch {
	m := mistakes.Sample
	wrong, right := make([][]uint32, len(mistakes.Kinds)), listsFor[uint32](len(m.Classes), len(mistakes.Kinds))
	s := &spotSearch{kinds: make([]weakspots.Class, len(mistakes.Kinds))}
	for i := range m.Classes {
		if !m.Uses(i) || m.Weight(i) == 0 {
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
			if m.Weights != nil && !m.Counted {
				s.kinds[kind].Weights = append(s.kinds[kind].Weights, m.Weights[i])
			}
			if m.Clusters != nil {
				s.kinds[kind].Clusters = append(s.kinds[kind].Clusters, m.Clusters[i])
			}
			rows[at] = uint32(m.TableRow(int(i)))
		}
		s.rows = append(s.rows, rows)
	}
	return s
}

// dividedColumn is the group of each kind's rows in one column, and the AUC within each group.
type dividedColumn struct {
	bins   []table.Bin
	groups [][]uint16
	aucs   []metrics.GroupAUC
}

// divide changes nothing of the search, so several columns can be divided at once.
func (s *spotSearch) divide(bins *table.Bins, rank binRanker) (c *dividedColumn, err error) {
	c = &dividedColumn{bins: bins.All}
	for _, rows := range s.rows {
		groups := make([]uint16, len(rows))
		for i, row := range rows {
			groups[i] = bins.Of[row]
		}
		c.groups = append(c.groups, groups)
	}
	if rank != nil {
		c.aucs, err = rank(bins)
	}
	return c, err
}

func (s *spotSearch) add(c *dividedColumn, isPersonal bool) {
	column := weakspots.Column{Groups: len(c.bins)}
	var ranked []weakspots.Ranked
	for group, bin := range c.bins {
		column.Passed = append(column.Passed, bin.Where == nil)
		if c.aucs != nil && bin.Where != nil {
			slice := weakspots.Slice{Column: len(s.columns), Group: group}
			ranked = append(ranked, weakspots.Ranked{Slice: slice, AUC: c.aucs[group].Estimate, Size: c.aucs[group].Size})
		}
	}
	s.columns, s.bins, s.ranked = append(s.columns, column), append(s.bins, c.bins), append(s.ranked, ranked)
	s.isPersonal = append(s.isPersonal, isPersonal)
	for kind, groups := range c.groups {
		s.kinds[kind].Groups = append(s.kinds[kind].Groups, groups)
	}
}

func (s *spotSearch) describe(spot weakspots.Spot, where []string) WeakSpot {
	described := WeakSpot{Inside: spot.Inside, Value: spot.Rate, Rest: spot.RestRate, PHolm: spot.PHolm}
	var bins []table.Bin
	for _, slice := range spot.Slices {
		bin := s.bins[slice.Column][slice.Group]
		bins = append(bins, bin)
		described.isPersonal = described.isPersonal || s.isPersonal[slice.Column]
		described.Places = append(described.Places, bin.Words)
	}
	described.Where = narrowed(where, bins...)
	described.LacksClass = slices.ContainsFunc(s.kinds, func(kind weakspots.Class) bool { return !kind.Meets(spot.Slices) })
	return described
}
