// Package paper is the evidence for a paper: the accuracy table, the figure, the methods, and scripts
// that check them. It is the application's own, not a library.
package paper

import (
	"context"
	"io"

	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/scripts"
	"github.com/roclab/roclab/templates/images"
)

// Paper is a report, with what a paper says of it.
type Paper struct {
	*report.Report
	Lang  i18n.Language
	table *report.AccuracyTable
	// script is nil where there can be none.
	script *scripts.Script
}

// New reports on a source whose view has been through [param.View.ForPaper].
func New(ctx context.Context, s report.Source) (*Paper, error) {
	if err := s.Data().RefuseUnless("/paper", param.Binary); err != nil {
		return nil, err
	}
	r, err := report.Build(ctx, s, report.Whole, report.WithCurves, report.WithOrigins, report.WithDoubts)
	if err != nil {
		return nil, err
	}
	table := report.NewAccuracy(r.Results)
	return &Paper{r, i18n.Of(ctx), table, scripts.New(r.Results, table)}, nil
}

// File is one of a paper's files. It has a text or an image, or else is the data that the scripts read.
type File struct {
	Name, MediaType string
	Text            templ.Component
	Image           *images.Image
}

const plainText, csvText = "text/plain; charset=utf-8", "text/csv; charset=utf-8"

func textFile(name, mediaType, text string) File {
	return File{Name: name, MediaType: mediaType, Text: templ.Raw(text)}
}

// Files lists them all, for their routes and for the command line.
func (p *Paper) Files() []File {
	files := []File{
		{Name: "table.html", MediaType: "text/html; charset=utf-8", Text: p.tableFile()},
		textFile("table.md", "text/markdown; charset=utf-8", p.markdown()),
		textFile("table.tex", plainText, p.latex()),
		textFile("table.csv", csvText, p.csv()),
		textFile("methods.txt", plainText, p.methodsText()),
	}
	for _, format := range images.Formats {
		spec, _ := images.ParseSpec(images.PaperKind, format, query.Read(p.View.Query()))
		figure, _ := images.New(p.Lang, spec, p.Report) // two classes always have one
		files = append(files, File{Name: images.PaperKind + "." + format, MediaType: spec.ContentType(), Image: figure})
	}
	if p.script == nil {
		return files
	}
	for _, l := range scripts.Languages {
		files = append(files, textFile(l.File, plainText, p.script.In(l)))
	}
	if !p.script.ReadsOwnFile {
		files = append(files, File{Name: scripts.DataFile, MediaType: csvText})
	}
	return files
}

var noSuchFile = problem.Define(problem.NotFound, "This paper has no file {{quote .name}}. It has {{all .names}}.")

// Write writes the file. Scores streams the data that the scripts read.
func (f File) Write(ctx context.Context, w io.Writer, scores func(context.Context, io.Writer) error) error {
	switch {
	case f.Text != nil:
		return f.Text.Render(ctx, w)
	case f.Image == nil:
		return scores(ctx, w)
	}
	image, err := f.Image.Draw()
	if err == nil {
		_, err = w.Write(image)
	}
	return err
}

// File finds one by its name.
func (p *Paper) File(name string) (File, error) {
	var names []string
	for _, f := range p.Files() {
		if f.Name == name {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return File{}, noSuchFile.With("name", name, "names", names)
}

// PointScriptsAt gives the place of the user's file, as seen from the scripts' own folder.
func (p *Paper) PointScriptsAt(path string) {
	if p.script != nil && p.script.ReadsOwnFile {
		p.script.File = path
	}
}
