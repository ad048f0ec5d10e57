// Package homework sets problems with different numbers for each student. Nothing is stored: all of a set is in its
// links. It is the application's own, not a library.
package homework

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/usertext"
	"github.com/roclab/roclab/templates/lessons"
)

// Set is a problem set. Its numbers follow from its code, which the students' link has. The code is a one-way function of
// the secret and the seed, so nobody can go from it to a teacher's link with the same numbers.
type Set struct {
	Q       *query.Reader
	title   string
	topics  []lessons.Topic
	code    string
	edition lessons.Edition
	// These are only in the teacher's link.
	secret string
	seed   uint64
}

var (
	aCode   = regexp.MustCompile(`^[0-9a-f]{24}$`)
	aSecret = regexp.MustCompile(`^[A-Z2-7]{26,64}$`)

	someTopics = i18n.Phrase("one or more of {{all .topics}}")
	brokenLink = problem.Define(problem.BadParameter,
		"This link to a problem set is not whole. Ask your teacher for it again, and copy all of it.")
	needsSecret = problem.Define(problem.Forbidden,
		"This needs the teacher’s link, which holds a secret. Copy all of that link, or set new homework.")
)

func signed(key, text string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func read(q *query.Reader) *Set {
	s, wanted := &Set{Q: q, title: usertext.Clean(q.Text("title"))}, q.All("topic")
	s.edition = lessons.Edition(q.Int("edition", int(lessons.FirstEdition), int(lessons.FirstEdition), int(lessons.LatestEdition)))
	var keys []string
	for _, t := range lessons.Topics() {
		keys = append(keys, t.Key())
		if slices.Contains(wanted, t.Key()) {
			s.topics = append(s.topics, t)
		}
	}
	if len(wanted) == 0 || slices.ContainsFunc(wanted, func(key string) bool { return !slices.Contains(keys, key) }) {
		q.Reject("topic", someTopics.With("topics", keys))
	}
	return s
}

// Draft is a set that is yet to be chosen, with a secret of its own.
func Draft() *Set {
	return &Set{Q: query.Read(""), edition: lessons.LatestEdition, secret: rand.Text(), seed: 1}
}

// ForTeacher reads the teacher's link. Bad choices are left in q.
func ForTeacher(q *query.Reader) (*Set, error) {
	if !aSecret.MatchString(q.Text("secret")) {
		return nil, needsSecret.With()
	}
	s := read(q)
	s.secret = q.Text("secret")
	s.seed, _ = q.Seed("seed", 1)
	s.code = hex.EncodeToString(signed(s.secret, strconv.FormatUint(s.seed, 10))[:12])
	return s, nil
}

// ForStudent reads the students' link.
func ForStudent(q *query.Reader) (*Set, error) {
	s := read(q)
	s.code = q.Text("set")
	if !aCode.MatchString(s.code) || q.Err() != nil {
		return nil, brokenLink.With()
	}
	return s, nil
}

// link puts the part that cannot be guessed last, so that one which is cut short fails, and does not lose a topic.
func (s *Set) link(path string, last ...string) string {
	var pairs []string
	if s.title != "" {
		pairs = append(pairs, "title", s.title)
	}
	for _, t := range s.topics {
		pairs = append(pairs, "topic", t.Key())
	}
	if s.edition != lessons.FirstEdition {
		pairs = append(pairs, "edition", strconv.Itoa(int(s.edition)))
	}
	return query.Link(path, query.Encode(append(pairs, last...)...))
}

func (s *Set) studentsLink() string { return s.link("/homework/set", "set", s.code) }

func (s *Set) teachersLink(path string) string {
	return s.link(path, "seed", strconv.FormatUint(s.seed, 10), "secret", s.secret)
}

// assigned is one student's problem.
type assigned struct {
	lessons.Problem
	topic lessons.Topic
	// key names it in the student's browser, whichever other topics the set has.
	key string
}

func (s *Set) problemsOf(l i18n.Language, student string) (problems []assigned) {
	identity := s.identity(student)
	for _, t := range s.topics {
		digest := func(i int) []byte { return signed(s.code, fmt.Sprint(t.Key(), "\n", i, "\n", identity)) }
		for i, p := range t.Problems(l, s.edition, func(i int) uint64 { return binary.BigEndian.Uint64(digest(i)) }) {
			problems = append(problems, assigned{p, t, hex.EncodeToString(digest(i)[8:16])})
		}
	}
	return problems
}
