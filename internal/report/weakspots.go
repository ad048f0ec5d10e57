package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics/weakspots"
)

// WeakSpots is where the focus model errs more than chance explains.
type WeakSpots struct {
	Tested int `json:"tested"`
	// Found counts the spots, of which only the first mostSpots are listed.
	Found int `json:"found"`
	// Columns lists those that were searched.
	Columns []string   `json:"columns"`
	Spots   []WeakSpot `json:"spots"`
}

const mostSpots = 200

// WeakSpot is one such place. Its cases are those of the class that it errs on.
type WeakSpot struct {
	Where   []string `json:"where"`
	Metric  string   `json:"metric"`
	Cases   int      `json:"cases"`
	Value   float64  `json:"value"`
	Rest    float64  `json:"rest"`
	PHolm   float64  `json:"p_holm"`
	Finding string   `json:"finding"`

	// Cell holds its Mistakes. BothClasses means that it has a ROC curve of its own.
	Cell        param.Cell `json:"-"`
	Mistakes    int        `json:"-"`
	BothClasses bool       `json:"-"`
	// HoldsWorse means that it is one slice of a pair that came before it.
	HoldsWorse bool `json:"-"`
}

// Bytes estimates the memory that they hold.
func (w *WeakSpots) Bytes() int64 { return 512 * int64(len(w.Spots)+len(w.Columns)) }

// WhyNoWeakSpots explains why weighted data is not searched.
var WhyNoWeakSpots = problem.Define(problem.BadParameter,
	"Weak spots are found by testing counts of cases, and a weighted row is not one case. Choose no weight; if it is money, choose it as the amount.")

var (
	mistakes = [2]struct {
		metric string
		cell   param.Cell
		says   i18n.Phrase
	}{
		dataset.Negative: {"fpr", param.FP, i18n.Phrase("Flags {{if one .n}}the 1 negative{{else}}{{percent .value}} of negatives{{end}} where {{all .places}}, against {{percent .rest}} elsewhere{{if one .n}}{{else}} ({{count .n}} cases){{end}}.")},
		dataset.Positive: {"fnr", param.FN, i18n.Phrase("Misses {{if one .n}}the 1 positive{{else}}{{percent .value}} of positives{{end}} where {{all .places}}, against {{percent .rest}} elsewhere{{if one .n}}{{else}} ({{count .n}} cases){{end}}.")},
	}
	nothingToSearch = i18n.Phrase("There is nothing to search for weak spots: that needs columns such as a country, a date or an amount.")
	nothingStands   = i18n.Phrase("Nothing stands out: in {{if one .n}}the 1 test made, the mistakes are no commoner{{else}}{{count .n}} tests, no slice has more mistakes{{end}} than chance explains.")
	someStand       = i18n.Phrase("{{count .n}} weak {{if one .n}}spot stands{{else}}spots stand{{end}} out, after correcting for all {{count .tests}} tests.")
)

// Finding says whether anything stands out.
func (w *WeakSpots) Finding() i18n.Message {
	switch {
	case w.Tested == 0:
		return nothingToSearch.With()
	case len(w.Spots) == 0:
		return nothingStands.With("n", w.Tested)
	}
	return someStand.With("n", w.Found, "tests", w.Tested)
}

// WeakSpots searches at the scene's threshold.
func (s *Scene) WeakSpots(ctx context.Context, progress Progress) (*WeakSpots, error) {
	if s.Data.Weighted() {
		return nil, WhyNoWeakSpots.With().Ask("weight", param.None)
	}
	const stepsInAScore, bytesInACell = 20, 4
	columns, gates := s.Data.Describing(), s.supply.Gates
	cells := s.Data.Table.Rows * len(columns)
	key := fmt.Sprintf("weak %v %q %v %v", s.Lang, s.Focus.Name, s.Operator(s.Focus), s.Point.Threshold)
	return remembered(ctx, s, key, func() (found *WeakSpots, err error) {
		err = gates.Marathons.Compute(ctx, cells*(1+len(columns))/stepsInAScore, func() error {
			return gates.Memory.Hold(ctx, cells, bytesInACell, func() error {
				found, err = s.search(ctx, columns, progress)
				return err
			})
		})
		return found, err
	})
}

// search is a search under way.
type search struct {
	// rows has each class's rows in the table, with its mistakes first.
	rows    [2][]uint32
	classes []weakspots.Class
	columns []weakspots.Column
	bins    [][]table.Bin
}

func (s *Scene) search(ctx context.Context, columns []table.Info, progress Progress) (*WeakSpots, error) {
	found, w, used := &WeakSpots{Columns: []string{}, Spots: []WeakSpot{}}, s.newSearch(), s.Data.Used()
	// Binning a column takes about as long as pairing it with this many others.
	const pairings = 12.0
	binning := pairings / (pairings + float64(len(columns))/2)
	for i, c := range columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if cells, err := s.Data.Table.Column(ctx, c.Position); err != nil {
			return nil, err
		} else if cells.SeldomRepeats() && s.Data.Counts == "" { // an id by another name, or free text
			continue
		}
		bins, err := s.Data.Bin(ctx, table.Slicing{Column: c.Name, Position: c.Position}, used)
		if problem.Mendable(err) != nil { // such as dates in an unknown order, which Columns then lacks
			continue
		} else if err != nil {
			return nil, err
		}
		w.add(bins)
		found.Columns = append(found.Columns, c.Name)
		progress.report(binning * float64(i+1) / float64(len(columns)))
	}
	spots, tested, err := weakspots.Find(ctx, w.columns, w.classes, func(done float64) { progress.report(binning + (1-binning)*done) })
	for i, spot := range spots[:min(len(spots), mostSpots)] {
		described := s.describeSpot(w, spot)
		described.HoldsWorse = len(spot.Slices) == 1 && slices.ContainsFunc(spots[:i], func(worse weakspots.Spot) bool {
			return worse.Class == spot.Class && slices.Contains(worse.Slices, spot.Slices[0])
		})
		found.Spots = append(found.Spots, described)
	}
	found.Tested, found.Found = tested, len(spots)
	return found, err
}

func (s *Scene) newSearch() *search {
	w, m := &search{classes: make([]weakspots.Class, 2)}, s.Focus.Cases
	var right [2][]uint32
	var counts [2][2][]int // by class, for its mistakes and then the rest
	for i, class := range m.Classes {
		if class > dataset.Positive {
			continue
		}
		isRight, cases := 0, 1
		if s.Focus.Flags(m.Scores[i], s.Point.Threshold, s.View.Ties) == (class == dataset.Positive) {
			isRight, right[class] = 1, append(right[class], uint32(m.TableRow(i)))
		} else {
			w.rows[class] = append(w.rows[class], uint32(m.TableRow(i)))
		}
		if m.Counted {
			cases = int(m.Weights[i])
			counts[class][isRight] = append(counts[class][isRight], cases)
		}
		w.classes[class].Mistakes += cases * (1 - isRight)
	}
	for class := range w.classes {
		w.classes[class].Cases, w.classes[class].Counts = m.Size[class], slices.Concat(counts[class][:]...)
		w.rows[class] = append(w.rows[class], right[class]...)
	}
	return w
}

func (w *search) add(bins *table.Bins) {
	column := weakspots.Column{Groups: len(bins.All)}
	for _, bin := range bins.All {
		column.Passed = append(column.Passed, bin.Where == nil)
	}
	w.columns, w.bins = append(w.columns, column), append(w.bins, bins.All)
	for class, rows := range w.rows {
		groups := make([]uint16, len(rows))
		for i, row := range rows {
			groups[i] = bins.Of[row]
		}
		w.classes[class].Groups = append(w.classes[class].Groups, groups)
	}
}

func (s *Scene) describeSpot(w *search, spot weakspots.Spot) WeakSpot {
	var bins []table.Bin
	var places []i18n.Message
	for _, slice := range spot.Slices {
		bin := w.bins[slice.Column][slice.Group]
		bins, places = append(bins, bin), append(places, bin.Words)
	}
	kind, inside, rest := mistakes[spot.Class], spot.Inside, spot.Rest.Rate()
	return WeakSpot{
		Where: s.narrowed(bins...), Metric: kind.metric, Cases: inside.Cases, Value: inside.Rate(), Rest: rest, PHolm: spot.PHolm,
		Finding: kind.says.With("n", inside.Cases, "value", inside.Rate(), "places", places, "rest", rest).In(s.Lang),
		Cell:    kind.cell, Mistakes: inside.Mistakes, BothClasses: w.classes[1-spot.Class].Meets(spot.Slices),
	}
}
