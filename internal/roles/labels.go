package roles

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/usertext"
)

// The classes.
const (
	Negative = 0
	Positive = 1
)

// Canonical gives one spelling to labels that are the same: 1, 1.0 and +1, or
// Yes and YES.
func Canonical(label string) string {
	if n := number.Read(strings.TrimPrefix(label, "'")); n.Valid() && !n.Percent {
		if !n.HasPoint || strings.Contains(label, ",") && n.HasComma {
			return number.Exact(n.Comma)
		}
		return number.Exact(n.Point)
	}
	return usertext.Fold(label)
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
	return Negative, false
}

func arePlain(labels []string) bool {
	return slices.ContainsFunc(plainFamilies, func(family [2]vocabulary) bool {
		return !slices.ContainsFunc(labels, func(label string) bool {
			return !slices.Contains(family[0], label) && !slices.Contains(family[1], label)
		})
	})
}

// sameLabel also takes TRUE for 1, since programs write the one for the other.
func sameLabel(a, b string) bool {
	return a == b || slices.ContainsFunc(plainFamilies[0][:], func(names vocabulary) bool {
		return slices.Contains(names, a) && slices.Contains(names, b)
	})
}

// IsNoLabel spots a spreadsheet's error or a question mark among the labels,
// which must not pass for a class.
func IsNoLabel(cell string) bool {
	return cell == "?" || strings.HasPrefix(cell, "#") && strings.ContainsAny(cell[len(cell)-1:], "!?")
}

// IsPlain reports whether a text plainly names a class.
func IsPlain(text string) bool {
	_, plain := plainClass(Canonical(text))
	return plain
}

// ClassOf returns the class of a canonical label, given the canonical positive one
// if there is any. Whether the labels were plain enough to do without is for the
// caller to check, once all have been seen.
func ClassOf(label, positive string) int {
	if positive == "" {
		class, _ := plainClass(label)
		return class
	}
	if sameLabel(label, positive) {
		return Positive
	}
	return Negative
}

// Affirmed returns the one of two labels that the other negates, as "not fraud" does "fraud".
func (s Labels) Affirmed() (canonical string, found bool) {
	joined := strings.NewReplacer(" ", "", "_", "", "-", "", ".", "").Replace
	for i := 0; len(s) == 2 && i < 2; i++ {
		label := s[i].Canonical
		if class, plain := plainClass(label); plain && class == Negative {
			continue
		}
		if negation, ok := strings.CutSuffix(joined(s[1-i].Canonical), joined(label)); ok && slices.Contains(negations, negation) {
			return label, true
		}
	}
	return "", false
}

var negations = vocab("no not non without 非 无 未")

// MaxLabels is how many different labels are offered as choices.
const MaxLabels = 100

// Label is a label as it was first met.
type Label struct {
	Canonical, Text string
	Row             int
}

// Labels holds labels in the order that they were met, up to one more than [MaxLabels].
type Labels []Label

// Add notes a label as some row writes it.
func (s *Labels) Add(text string, row int) {
	if len(*s) > MaxLabels {
		return
	}
	if canonical := Canonical(text); !s.Has(canonical) {
		*s = append(*s, Label{canonical, text, row})
	}
}

// Has reports whether a canonical label is among them.
func (s Labels) Has(canonical string) bool {
	return slices.ContainsFunc(s, func(l Label) bool { return l.Canonical == canonical })
}

// Texts lists them to be shown.
func (s Labels) Texts() []string {
	texts := make([]string, min(len(s), MaxLabels))
	for i := range texts {
		texts[i] = usertext.Clean(s[i].Text)
	}
	return texts
}

// Plain reports whether they need no question.
func (s Labels) Plain() bool {
	labels := make([]string, len(s))
	for i, l := range s {
		labels[i] = l.Canonical
	}
	return arePlain(labels)
}
