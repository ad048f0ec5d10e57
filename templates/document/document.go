// Package document is the report as one HTML file, which needs no server, script or network. It
// is the application's own, not a library.
package document

import (
	"bytes"
	"context"
	"io"

	"github.com/a-h/templ"

	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/templates/charts"
	"github.com/roclab/roclab/templates/images"
)

// Document is a scene with all its numbers worked out.
type Document struct {
	*report.Scene
	numbers *report.Report
	link    string
}

// New works out what the page shows, and searches for weak spots where it can. The link back may be empty.
func New(ctx context.Context, shown *report.Scene, link string, progress report.Progress) (*Document, error) {
	s := *shown
	s.View.WeakSpots = s.Many == nil && !s.Data.Weighted() && len(s.Data.Describing()) > 0
	numbers, err := s.PageReport(ctx, progress)
	if err != nil {
		return nil, err
	}
	return &Document{&s, numbers, link}, s.WarmAll(ctx, numbers.Baseline)
}

// The widths of a figure. All are as tall as the square one.
const wide, square = 560, 360

// figure draws a plot in SVG, within the page.
func figure(title string, width int, plot *charts.Plot, cut float64) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		svg, err := images.Figure(ctx, images.Spec{Format: "svg", Width: width, Height: square}, title, plot, cut)
		return templ.Raw(string(svg[max(0, bytes.Index(svg, []byte("<svg"))):]), err).Render(ctx, w)
	})
}
