package scorefile

import (
	"fmt"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
)

// collector joins batches, in the file's order, into a dataset.
type collector struct {
	plan       *plan
	numbers    [][2]pile // by column, then class
	groups     dataset.ByClass[uint8]
	groupNames []string
	rows       int
	labels     labelSet
	skips      skips
	marks      []marks
}

func newCollector(p *plan) *collector {
	return &collector{plan: p, numbers: make([][2]pile, len(p.numbers)), marks: make([]marks, len(p.numbers))}
}

// take empties a batch into the collector, moving its lines down by lineOffset.
func (c *collector) take(b *batch, lineOffset int) error {
	defer b.reset()
	p := c.plan
	rows := len(b.numbers[0][0]) + len(b.numbers[0][1])
	if c.rows += rows; c.rows*p.models() > dataset.MaxScores {
		return tooManyScores()
	}
	if reserve := p.options.Reserve; reserve != nil {
		const copies = 3 // in slabs, joined, and sorted
		if err := reserve(int64(rows) * int64(len(p.numbers)) * 8 * copies); err != nil {
			return err
		}
	}
	codes := make([]uint8, len(b.groupNames))
	for i, name := range b.groupNames {
		var fault *problem.Error
		if codes[i], fault = internGroup(&c.groupNames, name, p.group.name); fault != nil {
			return fault
		}
	}
	for class := range 2 {
		for i := range b.numbers {
			c.numbers[i][class].add(b.numbers[i][class])
		}
		for _, group := range b.groups[class] {
			c.groups[class] = append(c.groups[class], codes[group])
		}
	}
	for _, label := range b.labels {
		label.line += lineOffset
		c.labels.add(label)
	}
	for _, skip := range b.skips {
		for i := range skip.Lines {
			skip.Lines[i] += lineOffset
		}
		c.skips.add(skip.Reason, skip.Count, skip.Lines...)
	}
	for i := range c.marks {
		c.marks[i].merge(b.marks[i], lineOffset)
	}
	return nil
}

// expect makes room for the columns to grow to about this many times their size.
func (c *collector) expect(growth float64) {
	growth = min(growth, dataset.MaxScores/float64(1+c.rows*c.plan.models()))
	for i := range c.numbers {
		for class := range 2 {
			p := &c.numbers[i][class]
			p.expect(int(1.05 * growth * float64(p.size)))
		}
	}
}

func (c *collector) finish() (*dataset.Dataset, error) {
	p := c.plan
	for i, m := range c.marks {
		if m.assumed.cell != "" && m.contrary.cell != "" && !p.numbers[i].stated {
			fault := ambiguous(number.Read(m.assumed.cell))
			fault.And(message.Verbatim(fmt.Sprintf("%s %d has %s.", p.lineWord(), m.contrary.line, message.Quote(m.contrary.cell))))
			return nil, p.placed(fault, p.numbers[i].column, m.assumed)
		}
	}
	if c.rows == 0 {
		return nil, c.noRows()
	}
	d := &dataset.Dataset{
		Name:    p.options.Name,
		Reading: dataset.Reading{Format: p.describe(), Skipped: c.skips, Notes: slices.Concat(p.notes, p.sheetNote())},
	}
	if err := c.nameClasses(d); err != nil {
		return nil, err
	}
	for i, column := range p.scores[:p.models()] {
		d.Models = append(d.Models, dataset.Model{Name: column.name, Scores: c.join(i)})
	}
	if p.twoLists || len(d.Models) == 1 && !p.scores[0].named {
		d.Models[0].Name = "score"
	}
	if p.weight != nil {
		d.Weight, d.Weights = p.weight.name, c.join(len(p.scores))
	}
	if p.group != nil {
		d.Group, d.GroupNames, d.Groups = p.group.name, c.groupNames, c.groups
	}
	if p.options.side == nil {
		return d, needBothClasses(d)
	}
	return d, nil
}

func (c *collector) join(column int) (joined dataset.ByClass[float64]) {
	for class := range joined {
		joined[class] = c.numbers[column][class].join()
	}
	return joined
}

func (p *plan) describe() string {
	switch {
	case p.table.names != nil || p.header.line == 1:
		return p.table.format
	case p.header.line == 0:
		return p.table.format + ", no header"
	}
	return fmt.Sprintf("%s, header on line %d", p.table.format, p.header.line)
}

func (c *collector) noRows() error {
	if len(c.skips) == 0 {
		return problem.New(problem.Empty, "The file has no rows with scores. Add a row for each case, with its label and its score.")
	}
	first := c.skips[0]
	return problem.New(problem.Empty, "Every row was skipped, starting at line %d: %s. Check the chosen columns. "+
		"If they hold formulas, open and save the workbook so that their values are stored.", first.Lines[0], first.Reason).At(first.Lines[0], "")
}

// nameClasses checks, now that every label has been seen, that the rows were
// put in the right classes.
func (c *collector) nameClasses(d *dataset.Dataset) error {
	p := c.plan
	if p.label == nil {
		d.Positive = "positive"
		return nil
	}
	d.Label = p.label.name
	var byClass [2]labelSet
	for _, label := range c.labels {
		byClass[p.classOf(label.canonical)].add(label)
	}
	column, all := message.Quote(p.label.name), c.labels.texts()
	switch {
	case len(c.labels) == 1:
		return problem.New(problem.OneClass, "Every row that could be used has the label %s in column %s. "+
			"A ROC curve needs both positives and negatives: add the other class, or choose another label column.",
			message.Quote(all[0]), column).At(0, p.label.name)
	case p.positive == "" && !c.labels.plain():
		question := p.askPositive(c.labels)
		if len(c.labels) > 2 {
			question.And(message.Verbatim(fmt.Sprintf("The third label, %s, first appears on line %d.", message.Quote(all[2]), c.labels[2].line)))
			question.Line = c.labels[2].line
		}
		return question
	case len(byClass[dataset.Positive]) > 0:
		d.Positive = byClass[dataset.Positive].texts()[0]
	case p.positive != "" && c.numbers[0][dataset.Positive].size == 0:
		question := p.askPositive(c.labels)
		question.Message = message.Verbatim("No row has the label " + message.Quote(p.options.Positive) + ". " + question.Error())
		return question
	default:
		d.Positive = CleanName(p.options.Positive)
	}
	if rest := byClass[dataset.Negative]; len(rest) > 1 && p.positive != "" {
		d.Reading.Notes = append(d.Reading.Notes, dataset.Note{
			Code: "one_against_rest", Message: "These labels all count as negative: " + message.List(rest.texts()) + ".",
		})
	}
	return nil
}

func (p *plan) askPositive(labels labelSet) *problem.Error {
	question := problem.New(problem.ChoosePositive, "Which label is the positive one, the thing that a high score should point to? Column %s holds %s.",
		message.Quote(p.label.name), message.List(labels.texts()))
	if len(labels) > 2 {
		question.And(message.Verbatim("All the others will count as negative."))
	}
	return question.At(0, p.label.name).Ask("positive", labels.texts()...)
}

func needBothClasses(d *dataset.Dataset) error {
	for class, name := range []string{"negative", "positive"} {
		if d.Size(class) == 0 {
			return problem.New(problem.OneClass, "There are no %s cases. A ROC curve needs both positives and negatives: add the other class.", name)
		}
		if d.Weighted() && slices.Max(d.Weights[class]) == 0 {
			return problem.New(problem.OneClass, "Every %s case has the weight 0, which leaves only one class. Check column %s.",
				name, message.Quote(d.Weight)).At(0, d.Weight)
		}
	}
	return nil
}
