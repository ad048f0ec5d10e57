package upload

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/formats/source"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
)

// Upload is the upload page's state: what was entered, and what came of it.
type Upload struct {
	Options param.Options
	// Pasted holds the text boxes' contents, by field name.
	Pasted  map[string]string
	Preview *controls.Preview
	Problem *problem.Error
	// DeleteToken is made with the page, since without JavaScript or cookies
	// there is no later chance to hand one over in private.
	DeleteToken string
	// BaselineFor is the view, if any, that the file is to be the baseline of.
	BaselineFor string
	// Follows is the dataset, if any, of which the file is to be the next version.
	Follows, FollowsName string
	HasTruth             bool
	// TruthHeader is yes or no once a truth file has been read.
	TruthHeader string
	MaxBytes    int64
	ReadOnly    *problem.Error
}

// Show adds what came of reading the file. A problem with all of it outranks a
// question about its top.
func (u *Upload) Show(v *controls.Preview, p *problem.Error) {
	u.Preview, u.Problem = v, p
	if v != nil && p != nil {
		v.Ask(p)
	}
}

// Onward returns the route that follows a save, but for the new id at its end.
func (u Upload) Onward() string {
	id, view, _ := strings.Cut(u.BaselineFor, "?")
	if id == "" {
		return "/d/"
	}
	values := query.Parse(view)
	values.Del("baseline")
	return "/d/" + url.PathEscape(id) + "?" + strings.TrimPrefix(values.Encode()+"&baseline=", "&")
}

func (u Upload) question() *problem.Error {
	if u.Preview != nil {
		return u.Preview.Question
	}
	return u.Problem
}

// isCutOff reports whether the file seemed to end too soon, as it does if only its start was sent.
func (u Upload) isCutOff() bool { return u.Problem != nil && source.IsDamaged(u.Problem) }

func (u Upload) askedOption() string {
	if u.question() == nil {
		return ""
	}
	return u.question().Parameter
}

func (u Upload) asks(option string) bool { return u.askedOption() == option }

// picks lists the controls that are about the file, not its columns. Without a
// preview, any question gets one.
func (u Upload) picks() (picks []controls.Pick) {
	columnOptions := []string{
		"task",
		"verdict",
		"label",
		"positive",
		"score",
		"level",
		"weight",
		"counts",
		"amount",
		"group",
		"model_column",
		"cluster",
		"per_cluster",
		"fold",
	}
	v := cmp.Or(u.Preview, &controls.Preview{})
	if len(v.Sheets) > 1 {
		picks = append(picks, controls.Pick{Option: "sheet", Value: v.Sheet, Choices: v.Sheets, Clears: append(columnOptions, "keep", "header")})
	}
	for _, header := range [][2]string{{"header", v.Header}, {"truth_header", u.TruthHeader}} {
		if header[1] != "" {
			picks = append(picks, controls.Pick{Option: header[0], Value: header[1], Choices: []string{"yes", "no"}, Clears: columnOptions})
		}
	}
	if detected := strings.ToLower(v.Encoding); u.asks("encoding") || u.Options.Encoding != "" ||
		detected != "" && !strings.HasPrefix(detected, "utf") {
		pick := controls.Pick{Option: "encoding", Choices: source.Encodings}
		if !u.asks("encoding") {
			pick.Value = cmp.Or(u.Options.Encoding, detected)
		}
		if pick.Value != "" && !slices.Contains(pick.Choices, pick.Value) {
			pick.Choices = append([]string{pick.Value}, pick.Choices...)
		}
		picks = append(picks, pick)
	}
	if v.Join != nil {
		picks = append(picks, controls.Pick{Option: "on", Value: v.Join.On, Choices: v.Join.Choices, Clears: columnOptions})
	}
	if u.Options.Decimal != "" || u.asks("decimal") {
		picks = append(picks, controls.Pick{Option: "decimal", Value: u.Options.Decimal, Choices: []string{"point", "comma"}})
	}
	asked := u.askedOption()
	hasControl := slices.ContainsFunc(picks, func(p controls.Pick) bool { return p.Option == asked }) || asked == "skip_invalid" ||
		asked == "rank_censored"
	if u.Preview == nil && asked != "" && !hasControl && len(u.Problem.Choices) > 0 {
		picks = append(picks, controls.Pick{Option: asked, Choices: u.Problem.Choices})
	}
	return picks
}

type answer struct{ Name, Value string }

// answers lists the options that were given and have no control now.
func (u Upload) answers() (answers []answer) {
	given := query.Parse(u.Options.Query(param.Saving))
	for p := range param.In(param.Saving) {
		shown := slices.ContainsFunc(u.picks(), func(pick controls.Pick) bool { return pick.Option == p.Name })
		if shown || u.asks(p.Name) || slices.Contains([]string{"name", "skip_invalid", "rank_censored", "_keep_usual"}, p.Name) {
			continue
		}
		for _, value := range given[p.Name] {
			answers = append(answers, answer{p.Name, value})
		}
	}
	return answers
}

// route adds the series that the file joins, if any.
func (u Upload) route(path string) string {
	if u.Follows == "" {
		return path
	}
	return query.Link(path, query.Encode(param.Follows, u.Follows))
}
