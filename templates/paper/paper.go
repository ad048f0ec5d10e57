// Package paper is the evidence for a paper: the accuracy table, the figure, the methods, and scripts
// that check them. It is the application's own, not a library.
package paper

import (
	"context"
	"io"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/images"
)

// Paper is a scene with all that a paper says of it worked out.
type Paper struct {
	*report.Scene
	gates   admit.Gates
	table   *report.AccuracyTable
	numbers *report.Report
	// script is nil where there can be none.
	script *script
}

// New must not be called from within a gate.
func New(ctx context.Context, gates admit.Gates, shown *report.Scene) (p *Paper, err error) {
	if err := shown.ForTwo("/paper"); err != nil {
		return nil, err
	}
	s := shown.AsPage()
	s.View = s.View.ForPaper()
	p = &Paper{Scene: s, gates: gates}
	if p.table, err = s.PaperTable(ctx); err != nil {
		return nil, err
	}
	if p.numbers, err = s.PageReport(ctx, nil); err != nil {
		return nil, err
	}
	return p, gates.Cores.Compute(ctx, s.Data.Table.Rows, func() (err error) {
		p.script, err = p.newScript(ctx)
		return err
	})
}

// File is one of a paper's files.
type File struct {
	Name, MediaType string
	// Write must not be called from within a gate.
	Write func(context.Context, io.Writer) error
}

const plainText, csvText = "text/plain; charset=utf-8", "text/csv; charset=utf-8"

func textFile(name, mediaType string, text func() string) File {
	return File{name, mediaType, func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, text())
		return err
	}}
}

// Files lists them all, for their routes and for the command line.
func (p *Paper) Files() []File {
	files := []File{
		{"table.html", "text/html; charset=utf-8", p.tableFile().Render},
		textFile("table.md", "text/markdown; charset=utf-8", p.markdown),
		textFile("table.tex", plainText, p.latex),
		textFile("table.csv", csvText, p.csv),
		textFile("methods.txt", plainText, p.methodsText),
	}
	for _, format := range images.Formats {
		spec, _ := images.ParseSpec(images.PaperKind, format, query.Read(p.View.Query()))
		files = append(files, File{images.PaperKind + "." + format, spec.ContentType(), func(ctx context.Context, w io.Writer) error { return p.writeFigure(ctx, w, spec) }})
	}
	if p.script != nil {
		for _, l := range languages {
			files = append(files, textFile(l.file, plainText, func() string { return p.script.in(l) }))
		}
		if !p.script.ReadsOwnFile {
			files = append(files, File{dataFile, csvText, p.writeData})
		}
	}
	return files
}

var noSuchFile = problem.Define(problem.NotFound, "This paper has no file {{quote .name}}. It has {{all .names}}.")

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

func (p *Paper) writeFigure(ctx context.Context, w io.Writer, spec images.Spec) error {
	subject, err := images.Load(ctx, spec, p.Scene)
	if err != nil {
		return err
	}
	image, err := images.Draw(ctx, p.gates, spec, subject)
	if err == nil {
		_, err = w.Write(image)
	}
	return err
}
