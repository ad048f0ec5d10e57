package scorefile

import (
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/problem"
)

// batch holds the values of some consecutive rows, and what was seen in them.
type batch struct {
	plan *plan
	// numbers holds each model's scores, then the weights.
	numbers    []dataset.ByClass[float64]
	groups     dataset.ByClass[uint8]
	groupNames []string
	groupIndex map[string]uint8 // by the cell as written
	labels     labelSet
	skips      skips
	marks      []marks
	values     []float64           // the row being read
	spelled    [mostSpellings]bool // which of the fast path's spellings are in labels
}

func newBatch(p *plan) *batch {
	n := len(p.numbers)
	return &batch{
		plan: p, numbers: make([]dataset.ByClass[float64], n), marks: make([]marks, n),
		// Room to spare keeps two cores' rows off one cache line.
		values: make([]float64, n, n+16), groupIndex: map[string]uint8{},
	}
}

func (b *batch) reset() {
	for class := range 2 {
		for i := range b.numbers {
			b.numbers[i][class] = b.numbers[i][class][:0]
		}
		b.groups[class] = b.groups[class][:0]
	}
	b.groupNames, b.labels, b.skips = nil, nil, nil
	clear(b.groupIndex)
	clear(b.marks)
	clear(b.spelled[:])
}

// add reads one row. Every rule about rows is here; the fast path takes only
// rows to which none of them applies.
func (b *batch) add(r row) error {
	p := b.plan
	if isFiller(r.cells) && p.table.names == nil {
		return nil
	}
	if repeated, err := p.repeatsHeader(r); repeated || err != nil {
		return err
	}
	skipped, fault := b.addCase(r)
	switch {
	case skipped == "" && fault == nil, isComment(r):
	case fault == nil:
		b.skips.add(skipped, 1, r.line)
	case p.options.SkipInvalid && fault.Parameter == "skip_invalid":
		b.skips.add(skipped, 1, r.line)
	default:
		return fault
	}
	return nil
}

// addCase adds the row, or says why not. With a fault, the row is skipped only
// if the user asked for that.
func (b *batch) addCase(r row) (skipped string, fault *problem.Error) {
	p := b.plan
	if fault := p.checkWidth(r); fault != nil {
		return "the wrong number of cells", fault
	}
	if p.twoLists {
		return b.addPair(r)
	}
	class, label := 0, seenLabel{line: r.line}
	if p.options.side != nil {
		class = *p.options.side
	} else {
		label.text = r.cell(p.label.index)
		label.canonical = canonical(label.text)
		known := p.known.has(label.canonical)
		switch {
		case !known && (saysTotal(label.text) || saysTotal(r.cell(0))):
			return "a total instead of a case", nil
		case !known && isMissing(label.text):
			return "no value in " + message.Quote(p.label.name), nil
		case !known && isNoLabel(label.text):
			return "an unreadable value in " + message.Quote(p.label.name), p.placed(invalid("is not a label"), p.label, sighting{r.line, label.text})
		}
		class = p.classOf(label.canonical)
	}
	for i := range p.numbers {
		reason, fault := b.readNumber(i, r)
		if fault != nil {
			return reason, fault
		}
		if skipped == "" {
			skipped = reason
		}
	}
	if skipped != "" {
		return skipped, nil
	}
	for _, w := range p.watches {
		if cell := r.cell(w.column.index); !isMissing(cell) && !w.column.values.has(canonical(cell)) {
			return "", w.broken(r.line)
		}
	}
	if p.group != nil {
		group, fault := b.groupOf(r.cell(p.group.index))
		if fault != nil {
			return "", fault
		}
		b.groups[class] = append(b.groups[class], group)
	}
	if p.label != nil {
		b.labels.add(label)
	}
	b.keepValues(class)
	return "", nil
}

func (b *batch) keepValues(class int) {
	for i, value := range b.values {
		b.numbers[i][class] = append(b.numbers[i][class], value)
	}
}

// readNumber puts the row's i-th number in b.values, or says why there is none.
func (b *batch) readNumber(i int, r row) (skipped string, fault *problem.Error) {
	n := &b.plan.numbers[i]
	at := sighting{r.line, r.cell(n.index)}
	if isMissing(at.cell) {
		return "no value in " + message.Quote(n.name), nil
	}
	if b.values[i], fault = n.read(b.plan, at, &b.marks[i]); fault != nil {
		return "an unreadable value in " + message.Quote(n.name), b.plan.placed(fault, n.column, at)
	}
	return "", nil
}

// addPair reads a row of two lists, whose cells are unrelated cases. A blank is
// only the end of the shorter list.
func (b *batch) addPair(r row) (skipped string, fault *problem.Error) {
	if saysTotal(r.cell(0)) {
		return "a total instead of a case", nil
	}
	for class, list := range b.plan.scores {
		if r.cell(list.index) == "" {
			continue
		}
		reason, bad := b.readNumber(class, r)
		switch {
		case bad != nil && (!b.plan.options.SkipInvalid || bad.Parameter != "skip_invalid"):
			return reason, bad
		case reason == "":
			b.numbers[0][class] = append(b.numbers[0][class], b.values[class])
		case !isComment(r):
			b.skips.add(reason, 1, r.line)
		}
	}
	return "", nil
}

func (b *batch) groupOf(cell string) (uint8, *problem.Error) {
	if group, ok := b.groupIndex[cell]; ok {
		return group, nil
	}
	name := CleanName(cell)
	if name == "" {
		name = "(blank)"
	}
	group, fault := internGroup(&b.groupNames, name, b.plan.group.name)
	if fault == nil {
		b.groupIndex[cell] = group
	}
	return group, fault
}

func internGroup(names *[]string, name, column string) (uint8, *problem.Error) {
	i := slices.Index(*names, name)
	if i < 0 {
		if i = len(*names); i == dataset.MaxGroups {
			return 0, problem.New(problem.TooLarge, "Column %s has more than the limit of %d groups. Choose a coarser column, or merge the small groups.",
				message.Quote(column), dataset.MaxGroups).At(0, column).Ask("group")
		}
		*names = append(*names, name)
	}
	return uint8(i), nil
}

// skips counts the rows left out, by reason.
type skips []dataset.Skip

func (s *skips) add(reason string, count int, lines ...int) {
	const linesKept = 5
	i := slices.IndexFunc(*s, func(skip dataset.Skip) bool { return skip.Reason == reason })
	if i < 0 {
		i, *s = len(*s), append(*s, dataset.Skip{Reason: reason})
	}
	skip := &(*s)[i]
	skip.Count += count
	skip.Lines = append(skip.Lines, lines[:min(len(lines), linesKept-len(skip.Lines))]...)
}
