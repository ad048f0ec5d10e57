package homework

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/templates/lessons"
)

const mostStudents, usualStudents = 300, 30

var tooManyStudents = problem.Define(problem.TooLarge,
	"{{count .n}} students are more than the limit of {{.most}}. Go back, and take them in groups.")

// Roster reads a name or a number from each line. With none, the students are numbered.
func Roster(text string) (students []string, err error) {
	for line := range strings.Lines(text) {
		if name := usertext.Clean(line); name != "" {
			students = append(students, name)
		}
	}
	if len(students) > mostStudents {
		return nil, tooManyStudents.With("n", len(students), "most", mostStudents)
	}
	if students == nil {
		return numbered(), nil
	}
	return students, nil
}

func numbered() (students []string) {
	for i := range usualStudents {
		students = append(students, strconv.Itoa(i+1))
	}
	return students
}

// plainLetters has the letters that Unicode does not take apart, and the apostrophes that it does not call punctuation.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ı", "i", "æ", "ae", "œ", "oe", "ʼ", "", "ʻ", "", "`", "")

// identity is the same for the ways in which one student may type their name.
func (s *Set) identity(name string) string {
	if s.edition == lessons.FirstEdition {
		return strings.ReplaceAll(usertext.Fold(name), " ", "")
	}
	return strings.Map(func(r rune) rune {
		isAccent := r >= 0x300 && r <= 0x36f // other scripts' marks are parts of their letters
		if isAccent || unicode.In(r, unicode.Punct, unicode.White_Space, unicode.Cf) {
			return -1
		}
		return r
	}, plainLetters.Replace(cases.Fold().String(norm.NFKD.String(name))))
}

// namesakes lists the groups of names that are one student.
func (s *Set) namesakes(students []string) (groups [][]string) {
	names := map[string][]string{}
	for _, name := range students {
		identity := s.identity(name)
		names[identity] = append(names[identity], name)
	}
	for _, identity := range slices.Sorted(maps.Keys(names)) {
		if len(names[identity]) > 1 {
			groups = append(groups, names[identity])
		}
	}
	return groups
}
