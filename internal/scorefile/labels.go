package scorefile

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/number"
)

func isMissing(cell string) bool {
	if len(cell) > 4 {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", `\n`:
		return true
	}
	return false
}

// canonical gives one spelling to labels that are the same: 1, 1.0 and +1, or
// Yes and YES.
func canonical(label string) string {
	if n := number.Read(strings.TrimPrefix(label, "'")); n.Valid() && !n.Percent {
		if !n.HasPoint || strings.Contains(label, ",") && n.HasComma {
			return number.Exact(n.Comma)
		}
		return number.Exact(n.Point)
	}
	return strings.ToLower(CleanName(label))
}

// plainFamilies lists labels whose meaning needs no question, negative first.
// A file's labels must all come from one family: P beside F may be pass and fail.
var plainFamilies = [][2]vocabulary{
	{vocab("0 false no negative"), vocab("1 true yes positive")},
	{vocab("-1"), vocab("1")},
	{vocab("false f"), vocab("true t")},
	{vocab("no n"), vocab("yes y")},
	{vocab("negative negatives neg n -"), vocab("positive positives pos p +")},
	{vocab("falsch faux falso onwaar ложь 假"), vocab("wahr vrai verdadero verdadeiro vero waar истина 真")},
	{vocab("nein nee nej non no não нет 否"), vocab("ja oui sí si sì sim да 是")},
	{vocab("negativ négatif negativo 阴性 负 负例"), vocab("positiv positif positivo 阳性 正 正例")},
}

// plainClass returns the class that a canonical label plainly names.
func plainClass(label string) (class int, plain bool) {
	for _, family := range plainFamilies {
		for class, names := range family {
			if slices.Contains(names, label) {
				return class, true
			}
		}
	}
	return dataset.Negative, false
}

func arePlain(labels []string) bool {
	return slices.ContainsFunc(plainFamilies, func(family [2]vocabulary) bool {
		return !slices.ContainsFunc(labels, func(label string) bool {
			return !slices.Contains(family[0], label) && !slices.Contains(family[1], label)
		})
	})
}

// sameLabel also takes TRUE for 1, since a workbook stores the one as the other.
func sameLabel(a, b string) bool {
	return a == b || slices.ContainsFunc(plainFamilies[0][:], func(names vocabulary) bool {
		return slices.Contains(names, a) && slices.Contains(names, b)
	})
}

// isNoLabel spots a spreadsheet's error or a question mark among the labels,
// which must not pass for a class.
func isNoLabel(cell string) bool {
	return cell == "?" || strings.HasPrefix(cell, "#") && strings.ContainsAny(cell[len(cell)-1:], "!?")
}

// maxLabels is how many different labels are remembered, to offer as choices.
const maxLabels = 100

type seenLabel struct {
	canonical, text string
	line            int
}

// labelSet holds labels in the order that they were first seen.
type labelSet []seenLabel

func (s *labelSet) add(label seenLabel) {
	if len(*s) <= maxLabels && !s.has(label.canonical) {
		*s = append(*s, label)
	}
}

func (s labelSet) has(canonical string) bool {
	return slices.ContainsFunc(s, func(l seenLabel) bool { return l.canonical == canonical })
}

func (s labelSet) texts() []string {
	texts := make([]string, min(len(s), maxLabels))
	for i := range texts {
		texts[i] = CleanName(s[i].text)
	}
	return texts
}

func (s labelSet) plain() bool {
	labels := make([]string, len(s))
	for i, l := range s {
		labels[i] = l.canonical
	}
	return arePlain(labels)
}
