package homework

import (
	"context"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/templates/images"
	"github.com/roclab/roclab/templates/lessons"
)

// BankFormat is a kind of file that a course can import.
type BankFormat struct {
	File, ContentType string
	label             i18n.Phrase
	write             func(*bank) ([]byte, error)
}

// BankFormats lists them all.
var BankFormats = []BankFormat{
	{"moodle.xml", "application/xml", "For Moodle", (*bank).moodle},
	{"canvas.zip", "application/zip", "For Canvas", (*bank).canvas},
}

// bank is a set's problems, each with the variants that a course draws one of.
type bank struct {
	lang      i18n.Language
	id, title string
	groups    []group
}

type group struct {
	id, title string
	variants  []variant
}

type variant struct {
	lessons.Problem
	id, title string
	// picture, unless nil, is a PNG that goes with the solution.
	picture []byte
}

const pictureSide = 320

// Bank has the problems of the key's numbered students, without repeats.
func (s *Set) Bank(ctx context.Context, format BankFormat) ([]byte, error) {
	l := i18n.Of(ctx)
	b := &bank{lang: l, id: fmt.Sprintf("roclab_%.6x", signed(s.code, s.link("", "lang", l.Code()))), title: s.name(ctx)}
	for _, student := range numbered() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, p := range s.problemsOf(l, student) {
			if i == len(b.groups) {
				title := i18n.T(l, "Problem {{.number}}: {{.topic}}", "number", fmt.Sprintf("%02d", i+1), "topic", p.topic.Title())
				b.groups = append(b.groups, group{id: fmt.Sprint(b.id, "_", i+1), title: title})
			}
			if err := b.groups[i].add(l, p.Problem, student); err != nil {
				return nil, err
			}
		}
	}
	return format.write(b)
}

func (g *group) add(l i18n.Language, p lessons.Problem, student string) (err error) {
	if slices.ContainsFunc(g.variants, func(v variant) bool { return v.Prompt == p.Prompt }) {
		return nil
	}
	v := variant{Problem: p, id: g.id + "_" + student}
	v.title = i18n.T(l, "{{.problem}}, variant {{.number}}", "problem", g.title, "number", student)
	if p.Figure != nil {
		spec := images.Spec{Format: "png", Width: pictureSide, Height: pictureSide}
		v.picture, err = images.Figure(l, spec, p.Figure.Text, p.Figure.Plot, math.NaN())
	}
	g.variants = append(g.variants, v)
	return err
}

func paragraph(text string) string { return "<p>" + html.EscapeString(text) + "</p>" }

// question asks for a decimal, since neither course reads a percentage or a fraction.
func (b *bank) question(v variant) string {
	return paragraph(v.Prompt) + paragraph(i18n.T(b.lang,
		"Answer with a plain number, such as 0.75 or 3. Two decimals are enough, or three for a number under 0.1."))
}

func (v variant) pictureName() string { return v.id + ".png" }

// solution finds its picture in this folder.
func (v variant) solution(folder string) string {
	if v.picture == nil {
		return paragraph(v.Solution)
	}
	return paragraph(v.Solution) + fmt.Sprintf(`<p><img src="%s/%s" alt="%s" width="%d" height="%[4]d"></p>`,
		folder, v.pictureName(), html.EscapeString(v.Figure.Text), pictureSide)
}

// decimal never has an exponent.
func decimal[T ~float64](x T) string {
	return strconv.FormatFloat(math.Round(float64(x)*1e6)/1e6, 'f', -1, 64)
}
