package dataset

import (
	"cmp"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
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

// tally counts the rows that were skipped for one cell.
type tally struct {
	reason
	count int
	rows  []int
}

type reason struct {
	column     *table.Column
	unreadable bool
	list       uint8 // the class, if the rows came as two lists
}

var (
	noValue    = i18n.Phrase("no value in {{quote .column}}")
	unreadable = i18n.Phrase("an unreadable value in {{quote .column}}")
	amongSide  = i18n.Stored("skip.among", "{{.reason}} among the {{.class}}s")
	inSide     = [2]i18n.Phrase{i18n.Phrase("Negatives: {{.problem}}"), i18n.Phrase("Positives: {{.problem}}")}

	tooManyLabels = problem.Define(problem.ChooseLabel,
		"Column {{quote .column}} has more than {{count .most}} different values, so it holds no labels. "+
			"Which column holds the true label of each case?")
	noRows     = problem.Define(problem.Empty, "The file has no rows with scores. Add a row for each case, with its label and its score.")
	allSkipped = problem.Define(problem.Empty, "Every row was skipped, starting at line {{.line}}: {{.reason}}. Check the chosen columns.")
)

// InSide says which of two files a problem is in.
func InSide(class int, p *problem.Error) *problem.Error {
	p.Message = inSide[class].With("problem", p.Message)
	return p
}

// AmongSide says which of two files some skipped rows are in.
func AmongSide(class int, why i18n.Message) i18n.Message {
	return amongSide.With("reason", why, "class", ClassNames[class])
}

// screen gives each row its class, or the reason why it has none.
func (d *deriving) screen() error {
	d.classes = table.Allocate[uint8](d.Table.Rows)
	for _, n := range d.numbers {
		for row := 0; row < len(d.classes) && (n.use != asScore || !n.AllNumbers()); row++ {
			if !n.usable(row) {
				d.classes[row] = unscored
			}
		}
	}
	d.leaveOutUnselected()
	labels, codes := d.label.Categories(), d.label.FewCodes()
	// Once a label has been met in a whole row, its other whole rows need no thought.
	classOfCode := [256]uint8(slices.Repeat([]uint8{unscored}, 256))
	for row := 0; row < len(d.classes); row++ {
		row = d.takeKnown(row, codes, &classOfCode)
		if row == len(d.classes) {
			break
		}
		if d.classes[row] == leftOut {
			continue
		}
		kind, err := d.screenRow(row, labels)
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
func (d *deriving) takeKnown(row int, codes []uint8, classOfCode *[256]uint8) int {
	classes, used, positives := d.classes[:len(codes)], 0, 0
	for ; row < len(codes); row++ {
		if class := classOfCode[codes[row]]; classes[row] == 0 && class <= Positive {
			classes[row], used, positives = class, used+1, positives+int(class)
		} else if classes[row] != leftOut {
			break
		}
	}
	d.Size[Negative], d.Size[Positive] = d.Size[Negative]+used-positives, d.Size[Positive]+positives
	return row
}

func (d *deriving) screenRow(row int, labels *table.Categories) (kind *labelKind, err error) {
	const mostLabels = 100_000
	label := labels.Of(row)
	if label > mostLabels {
		return nil, tooManyLabels.With("column", d.label.Name, "most", mostLabels).At(0, d.label.Name).Ask(
			"label",
			roles.LabelChoices(&d.Table.Header)...)
	}
	for label >= len(d.labels) {
		d.labels = append(d.labels, d.kindOf(labels.First[len(d.labels)].String()))
	}
	kind = &d.labels[label]
	class := kind.class
	if d.classes[row] == unscored || class == leftOut {
		if class, err = d.screenGaps(row, kind); err != nil {
			return nil, err
		}
	}
	d.classes[row] = class
	if class <= Positive {
		d.Size[class]++
		if !kind.used {
			kind.used, kind.firstRow = true, row
		}
	}
	return kind, nil
}

func (d *deriving) kindOf(text string) labelKind {
	label := roles.Canonical(text)
	if asked := label != "" && label == d.positive; !asked && (table.SaysMissing(text) || roles.IsNoLabel(text)) {
		return labelKind{class: leftOut, unreadable: roles.IsNoLabel(text)}
	}
	return labelKind{class: uint8(roles.ClassOf(label, d.positive))}
}

// screenGaps decides about a row that lacks something. Every gap of a skipped row is counted.
func (d *deriving) screenGaps(row int, kind *labelKind) (class uint8, err error) {
	var buffer [4]reason
	reasons := buffer[:0]
	if kind.unreadable && !d.Chosen.SkipInvalid {
		return 0, d.badCell(d.label, row, kind.class, notALabel)
	} else if kind.class == leftOut {
		reasons = append(reasons, reason{column: d.label, unreadable: kind.unreadable})
	}
	scored, weighed := false, true
	for _, n := range d.numbers {
		if n.usable(row) {
			scored = scored || n.use == asScore
			continue
		}
		v := n.At(row)
		missing := v.IsMissing()
		if !missing && kind.class != leftOut && (!d.Chosen.SkipInvalid || v.Flaw == table.EitherMark) {
			return 0, d.badNumber(n, row, kind.class)
		}
		reasons, weighed = append(reasons, reason{column: n.Column, unreadable: !missing}), weighed && n.use == asScore
	}
	class = leftOut
	if kind.class != leftOut {
		d.noteGap(row, kind.class)
		if weighed && (d.Chosen.MissingEach && scored || d.Chosen.MissingAs != "") {
			return kind.class, nil
		}
		class = unscored
		d.SkippedOf[kind.class] += d.casesIn(row)
	}
	d.Skipped += d.casesIn(row)
	for _, why := range reasons {
		if d.Chosen.Lists != nil {
			why.list = kind.class
		}
		d.count(why, row)
	}
	return class, nil
}

func (d *deriving) count(why reason, row int) {
	i := slices.IndexFunc(d.skips, func(t tally) bool { return t.reason == why })
	if i < 0 {
		i, d.skips = len(d.skips), append(d.skips, tally{reason: why})
	}
	d.skips[i].count += d.casesIn(row)
	if len(d.skips[i].rows) < table.LinesKept {
		d.skips[i].rows = append(d.skips[i].rows, row)
	}
}

// heading returns what the file called a cell's column, and whether the cell was in
// a file of its class alone.
func (d *deriving) heading(c *table.Column, class uint8) (name string, ownFile bool) {
	if lists := d.Chosen.Lists; lists != nil && class <= Positive {
		return cmp.Or(lists.Headings[class], c.Name), lists.Headings[class] == ""
	}
	return c.Name, false
}

func (d *deriving) badNumber(n *numbers, row int, class uint8) error {
	if n.mayBeCensored() && number.ReadLimit(n.At(row).Text).Valid() {
		return d.offerRanking(n, row, class)
	}
	err := d.badCell(n.Column, row, class, n.whyNot(row))
	if p := problem.From(err); problem.Is(err, problem.BadValue) && n.lowest > 0 && len(n.texts) > 0 {
		choices, _ := roles.InUsualOrder(n.texts)
		return p.Ask("level", choices...)
	}
	return err
}

func (d *deriving) badCell(c *table.Column, row int, class uint8, why i18n.Phrase) error {
	lines, err := d.Table.Lines(d.ctx)
	if err != nil {
		return err
	}
	name, ownFile := d.heading(c, class)
	at := table.Sighting{Line: lines.Of(row), Cell: c.At(row).String()}
	shown, place := name, d.Table.Reading.Place(at.Line)
	if c.Unnamed && ownFile {
		shown = ""
	}
	p := table.BadCell(place, shown, at, why.With()).Ask("skip_invalid", "true")
	if c.At(row).Flaw == table.EitherMark {
		p = table.AskMark(place, shown, at)
	}
	p = p.At(at.Line, name)
	if ownFile {
		return InSide(int(class), p)
	}
	return p
}

// countSkips words the tallies, among the rows that reading dropped.
func (d *deriving) countSkips() error {
	dropped := d.Table.Reading.Dropped
	d.Skips, d.Skipped = slices.Clone(dropped), d.Skipped+dropped.Total()
	if len(d.skips) > 0 {
		lines, err := d.Table.Lines(d.ctx)
		if err != nil {
			return err
		}
		for _, t := range d.skips {
			d.Skips = append(d.Skips, d.skipOf(t, lines))
		}
		slices.SortStableFunc(d.Skips, func(a, b table.Skip) int { return cmp.Compare(a.Lines[0], b.Lines[0]) })
	}
	switch {
	case slices.ContainsFunc(d.labels, func(kind labelKind) bool { return kind.used }):
		return nil
	case len(d.Skips) == 0:
		return noRows.With()
	}
	first := d.Skips[0]
	return allSkipped.With("line", first.Lines[0], "reason", first.Reason).At(first.Lines[0], "")
}

func (d *deriving) skipOf(t tally, lines table.Lines) table.Skip {
	name, ownFile := d.heading(t.column, t.list)
	skip := table.Skip{Reason: noValue.With("column", name), Count: t.count}
	if t.unreadable {
		skip.Reason = unreadable.With("column", name)
	}
	if ownFile {
		skip.Reason = AmongSide(int(t.list), skip.Reason)
	}
	for _, row := range t.rows {
		skip.Lines = append(skip.Lines, lines.Of(row))
	}
	return skip
}
