package handlers

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/templates/homework"
)

var formTooLarge = problem.Define(problem.TooLarge, "The form is larger than the limit of {{bytes .most}}. Send less at a time.")

// smallForm reads the fields of a form's body.
func smallForm(c echo.Context) (url.Values, error) {
	const most = 128 << 10
	body, err := io.ReadAll(io.LimitReader(c.Request().Body, most+1))
	if len(body) > most {
		return nil, formTooLarge.With("most", most)
	}
	return query.Parse(string(body)), err
}

// SetHomework serves the form that starts a problem set.
func SetHomework(c echo.Context) error { return render(c, http.StatusOK, homework.Draft().Setting()) }

// TeachersPage serves a set's links.
func TeachersPage(c echo.Context) error {
	set, err := homework.ForTeacher(parameters(c))
	if err != nil {
		return err
	}
	return renderPage(c, set.Q, set.TeachersPage())
}

// HomeworkSheets serves every student's problems, to print or with their answers.
func HomeworkSheets(withKey bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		set, err := homework.ForTeacher(parameters(c))
		if err != nil {
			return err
		}
		form, formErr := smallForm(c)
		students, err := homework.Roster(form.Get("students"))
		if err = cmp.Or(set.Q.Err(), formErr, err); err != nil {
			return err
		}
		return render(c, http.StatusOK, set.Sheets(students, withKey))
	}
}

// HomeworkBank serves a set as a file for a course to import.
func (h *Handlers) HomeworkBank(c echo.Context) error {
	at := slices.IndexFunc(homework.BankFormats, func(f homework.BankFormat) bool { return f.File == c.Param("file") })
	if at < 0 {
		return noSuchPage()
	}
	format := homework.BankFormats[at]
	set, err := homework.ForTeacher(parameters(c))
	if err != nil {
		return err
	}
	if err := set.Q.Err(); err != nil {
		return err
	}
	file, err := h.Engine.Compose(c.Request().Context(), func(ctx context.Context) ([]byte, error) { return set.Bank(ctx, format) })
	if err != nil {
		return err
	}
	attach(c, format.ContentType, "homework-"+format.File)
	return c.Blob(http.StatusOK, format.ContentType, file)
}

// StudentsPage serves one student's problems, and checks their answers.
func StudentsPage(c echo.Context) error {
	set, err := homework.ForStudent(parameters(c))
	form, formErr := smallForm(c)
	if err = cmp.Or(err, formErr); err != nil {
		return err
	}
	return render(c, http.StatusOK, set.StudentsPage(form))
}
