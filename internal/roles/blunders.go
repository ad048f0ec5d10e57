package roles

import (
	"slices"
	"strings"
)

// Side is the part of a split that a row is in.
type Side uint8

// A row of no split is on neither side.
const (
	Training Side = iota + 1
	HeldOut
)

var (
	trainingWords = vocab("train training trainset 训练*")
	heldOutWords  = vocab("test testing testset validation valid val dev eval holdout heldout oot 测试* 验证*")
	yesWords      = vocab("1 true yes")
	followUpWords = vocab("followup futime fu survival surv os pfs dfs rfs tte 随访*")
	eventWords    = vocab("event status death died dead deceased relapse censored")
	spanWords     = vocab("time days weeks months years duration tenure")
)

// SideOf reads a cell such as test, or a yes or a no under a name such as is_train.
func SideOf(column, cell string) Side {
	name := slices.DeleteFunc(words(column), func(word string) bool { return word == "is" })
	isFlag, said := len(name) == 1 && len(name) < len(words(column)), words(cell)
	switch {
	case len(said) != 1:
		return 0
	case trainingWords.in(said):
		return Training
	case heldOutWords.in(said):
		return HeldOut
	case !isFlag || !trainingWords.in(name) && !heldOutWords.in(name):
		return 0
	case trainingWords.in(name) == yesWords.in(said):
		return Training
	}
	return HeldOut
}

// SaysFollowUp reports whether a column is named as how long each case was watched, given the name of the labels.
func SaysFollowUp(column, label string) bool {
	name := words(column)
	joined := strings.Join(name, " ")
	if strings.Contains(joined, "follow up") || strings.Contains(joined, "to event") || followUpWords.in(name) {
		return true
	}
	return len(name) == 1 && spanWords.in(name) && eventWords.in(words(label))
}

// IsID reports whether a column is named as the id of a case, or of something that has several.
func IsID(name string) bool { return saysUnit(name) }
