package dataset

import (
	"slices"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// labelKind is what one of the label column's values means, and how it was used.
type labelKind struct {
	class      uint8 // leftOut if it is no label
	unreadable bool
	used       bool
	firstRow   int
}

var tooManyLabels = problem.Define(problem.ChooseLabel,
	"Column {{quote .column}} has more than {{count .most}} different values, so it holds no labels. "+
		"Which column holds the true label of each case?")

// screen gives each row its class, or the reason why it has none.
func (r *twoClassReader) screen() error {
	r.classes = table.Allocate[uint8](r.Table.Rows)
	for _, n := range r.numbers {
		for row := 0; row < len(r.classes) && (n.use != asScore || !n.AllNumbers()); row++ {
			if !n.usable(row) {
				r.classes[row] = unscored
			}
		}
	}
	r.leaveOutUnselected()
	labels, codes := r.label.Categories(), r.label.FewCodes()
	// Once a label has been met in a whole row, its other whole rows need no thought.
	classOfCode := [256]uint8(slices.Repeat([]uint8{unscored}, 256))
	for row := 0; row < len(r.classes); row++ {
		row = r.takeKnown(row, codes, &classOfCode)
		if row == len(r.classes) {
			break
		}
		if r.classes[row] == leftOut {
			continue
		}
		kind, err := r.screenRow(row, labels)
		if err != nil {
			return err
		}
		if kind.used && codes != nil {
			classOfCode[codes[row]] = kind.class
		}
	}
	return nil
}

// takeKnown classes rows by their label's code, up to the first that needs more.
func (r *twoClassReader) takeKnown(row int, codes []uint8, classOfCode *[256]uint8) int {
	classes, used, positives := r.classes[:len(codes)], 0, 0
	for ; row < len(codes); row++ {
		if class := classOfCode[codes[row]]; classes[row] == 0 && class <= Positive {
			classes[row], used, positives = class, used+1, positives+int(class)
		} else if classes[row] != leftOut {
			break
		}
	}
	r.Size[Negative], r.Size[Positive] = r.Size[Negative]+used-positives, r.Size[Positive]+positives
	return row
}

func (r *twoClassReader) screenRow(row int, labels *table.Categories) (kind *labelKind, err error) {
	const mostLabels = 100_000
	label := labels.Of(row)
	if label > mostLabels {
		return nil, tooManyLabels.With("column", r.label.Name, "most", mostLabels).At(0, r.label.Name).Ask(
			"label",
			roles.LabelChoices(&r.Table.Header)...)
	}
	for label >= len(r.kinds) {
		r.kinds = append(r.kinds, r.label.kindOf(labels.First[len(r.kinds)].String()))
	}
	kind = &r.kinds[label]
	class := kind.class
	if r.classes[row] == unscored || class == leftOut {
		if class, err = r.screenGaps(row, kind); err != nil {
			return nil, err
		}
	}
	r.classes[row] = class
	if class <= Positive {
		r.Size[class]++
		if !kind.used {
			kind.used, kind.firstRow = true, row
		}
	}
	return kind, nil
}

// screenGaps decides about a row that lacks something. Every gap of a skipped row is counted.
func (r *twoClassReader) screenGaps(row int, kind *labelKind) (class uint8, err error) {
	var buffer [4]reason
	reasons := buffer[:0]
	if kind.unreadable && !r.Chosen.SkipInvalid {
		return 0, r.badCell(r.label.Column, row, kind.class, notALabel)
	} else if kind.class == leftOut && !r.Chosen.NoTruth {
		reasons = append(reasons, reason{column: r.label.Column, unreadable: kind.unreadable})
	}
	scored, weighed, isWhole := false, true, true
	for _, n := range r.numbers {
		if n.usable(row) || !n.isNeededBy(kind.class) {
			scored = scored || n.use == asScore
			continue
		}
		v := n.At(row)
		missing := v.IsMissing()
		isWhole = false
		if !missing && (kind.class != leftOut || r.Chosen.NoTruth) && (!r.Chosen.SkipInvalid || v.Flaw == table.EitherMark) {
			return 0, r.badNumber(n, row, kind.class)
		}
		reasons, weighed = append(reasons, reason{column: n.Column, unreadable: !missing}), weighed && n.use == asScore
	}
	canDoWithout := weighed && (r.Chosen.MissingEach && scored || r.Chosen.MissingAs != "")
	switch {
	case kind.class != leftOut && canDoWithout:
		r.noteGap(row, kind.class)
		return kind.class, nil
	case kind.class != leftOut:
		r.noteGap(row, kind.class)
		class = unscored
		r.SkippedOf[kind.class] += r.casesIn(row)
	case isWhole:
		class = r.keepUnlabelled(row)
	case canDoWithout:
		r.noteGap(row, leftOut)
		class = r.keepUnlabelled(row)
	default:
		class = leftOut
	}
	r.Skipped += r.casesIn(row)
	for _, why := range reasons {
		if r.Chosen.Lists != nil {
			why.list = kind.class
		}
		r.count(why, row)
	}
	return class, nil
}

func (r *twoClassReader) noteGap(row int, class uint8) {
	if r.gaps == nil {
		r.gaps = make([]uint8, r.Table.Rows)
	}
	r.gaps[row] = class
}
