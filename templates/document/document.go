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

// Topics are those that it is drawn from.
var Topics = report.Topics{report.Whole, report.WithSummary, report.WithCurves}

// Document is a report on those topics.
type Document struct {
	*report.Report
	// Address leads back to the view. It may be empty.
	Address string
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
