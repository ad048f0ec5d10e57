package dataset

import (
	"context"
	"strings"

	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/table"
)

// labelColumn is the labels of two classes.
type labelColumn struct {
	*table.Column
	// positive is canonical. It is empty if the labels are to be plain, such as 0 and 1.
	positive string
}

// readLabels needs no positive label to be chosen where the two are a word and its negation.
func readLabels(ctx context.Context, d *Dataset) (labelColumn, error) {
	if d.Chosen.NoTruth {
		return labelColumn{Column: table.Blanks(d.Table.Rows)}, nil
	}
	c, err := d.column(ctx, d.Chosen.Label)
	l := labelColumn{c, roles.Canonical(d.Chosen.Positive)}
	if err != nil || l.positive != "" || c.Type != table.Text {
		return l, err
	}
	var labels roles.Labels
	c.Holds(func(v table.Value) bool {
		if text := v.String(); !table.SaysMissing(text) && !roles.IsNoLabel(text) {
			labels.Add(text, 0)
		}
		return len(labels) > 2
	})
	l.positive, _ = labels.Affirmed()
	return l, nil
}

// has reports whether any row, in the filter or not, has this label.
func (l labelColumn) has(canonical string) bool {
	return l.Holds(func(v table.Value) bool { return roles.Canonical(v.String()) == canonical })
}

func (l labelColumn) kindOf(text string) labelKind {
	label := roles.Canonical(text)
	if asked := label != "" && label == l.positive; !asked && (table.SaysMissing(text) || roles.IsNoLabel(text)) {
		return labelKind{class: leftOut, unreadable: roles.IsNoLabel(text)}
	}
	return labelKind{class: uint8(roles.ClassOf(label, l.positive))}
}

// classOfVerdict takes a label, or a yes or a no as the answer to "is it positive?". Beside words, 0 and 1 could count either way.
func (l labelColumn) classOfVerdict(text string) (class int, ok bool) {
	label := roles.Canonical(text)
	if number, unnamed := strings.CutPrefix(label, "label_"); unnamed && !l.has(label) { // as Hugging Face writes 0 and 1
		label = number
	}
	switch {
	case table.SaysMissing(text):
		return 0, false
	case l.has(label):
		return roles.ClassOf(label, l.positive), true
	case l.positive != "" && !roles.IsPlain(l.positive):
		return roles.ClassOf(label, ""), roles.IsPlain(label) && !table.IsDigits(label)
	case l.positive == "" || roles.ClassOf(l.positive, "") == Positive:
		return roles.ClassOf(label, ""), roles.IsPlain(label)
	}
	return 1 - roles.ClassOf(label, ""), roles.IsPlain(label) // the positive label is a no
}

// verdicts scores a predicted label 1 if it is the positive one, and 0 if it is another label.
func (l labelColumn) verdicts(n *numbers) func(table.Value) float64 {
	n.levels = make([][]string, 2)
	return n.byLevel(l.classOfVerdict)
}

// tellsClass reports whether some labels can be put in their classes, even if they are all of one.
func (l labelColumn) tellsClass(some roles.Labels) bool {
	if l.positive == "" {
		return some.Plain()
	}
	return l.has(l.positive)
}
