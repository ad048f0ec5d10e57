package images

import (
	"image"
	"image/color"
	"math"
	"slices"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas is as much of a canvas as a pen uses. Gonum's own writes only Windows-1252, which has no − or ≥.
type pdfCanvas struct {
	doc    *fpdf.Fpdf
	height float64
	// opacity is set only when it changes, since some journals refuse a file that mentions it.
	opacity float64
}

func newPDF(width, height float64, title string) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width, Ht: height}})
	doc.SetTitle(title, true)
	// The same view gives the same bytes, as its ETag promises.
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	return &pdfCanvas{doc, height, 1}
}

func (c *pdfCanvas) SetLineWidth(width vg.Length) { c.doc.SetLineWidth(width.Points()) }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	var dashes []float64
	for _, dash := range pattern {
		dashes = append(dashes, dash.Points())
	}
	c.doc.SetDashPattern(dashes, offset.Points())
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	rgba := color.NRGBAModel.Convert(colour).(color.NRGBA)
	r, g, b := int(rgba.R), int(rgba.G), int(rgba.B)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	if opacity := float64(rgba.A) / 255; opacity != c.opacity {
		c.opacity = opacity
		c.doc.SetAlpha(opacity, "Normal")
	}
}

func (c *pdfCanvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Push() {
	c.SetColor(color.Black) // so that the opacity which Pop restores is known
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.doc.TransformEnd()
	c.opacity = 1
}

func (c *pdfCanvas) Stroke(path vg.Path) { c.draw(path, "D") }

func (c *pdfCanvas) Fill(path vg.Path) { c.draw(path, "F") }

func (c *pdfCanvas) draw(path vg.Path, style string) {
	for _, part := range path {
		switch x, y := part.Pos.X.Points(), c.height-part.Pos.Y.Points(); part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetErrorf("a path has a curve")
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	all := fonts()
	w := slices.Index(all[:], face.Face)
	name := [...]string{"LiberationSans", "LiberationSansBold", "DroidSansFallback"}[w]
	c.doc.AddUTF8FontFromBytes(name, "", fontFiles[w]) // once: it passes over one that it has
	c.doc.SetFont(name, "", face.Font.Size.Points())
	c.doc.Text(at.X.Points(), c.height-at.Y.Points(), text)
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) { c.doc.SetErrorf("a figure has a bitmap") }
