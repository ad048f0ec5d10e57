package images

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"html"
	"image"
	"image/png"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/roclab/roclab/internal/i18n"
)

const millimetresInAnInch, pointsInAnInch = 25.4, 72

// canvasSize is in pixels, or for a PDF in points.
func (s Spec) canvasSize() (width, height float64) {
	width, height = float64(s.Width), float64(s.Height)
	switch inches := s.Millimetres / millimetresInAnInch; {
	case inches > 0 && s.Format == "png":
		return math.Round(inches * float64(s.DPI)), math.Round(inches * float64(s.DPI) * height / width)
	case inches > 0 && s.Format == "pdf":
		return inches * pointsInAnInch, inches * pointsInAnInch * height / width
	}
	return width, height
}

func render(r i18n.Reader, spec Spec, designWidth, designHeight float64, title string, draw func(*pen)) ([]byte, error) {
	width, height := spec.canvasSize()
	scale := min(width/designWidth, height/designHeight)
	paint := func(canvas vg.Canvas) {
		p := &pen{
			canvas:  canvas,
			lang:    i18n.Of(r),
			scale:   scale,
			width:   width / scale,
			height:  height / scale,
			dark:    spec.Dark,
			raster:  spec.Format == "png",
			ownFont: spec.Format != "svg",
		}
		p.fill(p.colour(card, 1), box{0, 0, p.width, p.height}.corners()...)
		draw(p)
	}
	var out bytes.Buffer
	switch spec.Format {
	case "png":
		canvas := vgimg.NewWith(vgimg.UseImage(image.NewRGBA(image.Rect(0, 0, int(width), int(height)))), vgimg.UseDPI(pointsInAnInch))
		paint(canvas)
		if err := png.Encode(&out, canvas.Image()); err != nil || spec.Millimetres == 0 {
			return out.Bytes(), err
		}
		return withResolution(out.Bytes(), spec.DPI), nil
	case "pdf":
		canvas := newPDF(width, height, title)
		paint(canvas)
		err := canvas.doc.Output(&out)
		return out.Bytes(), err
	}
	canvas := vgsvg.New(vg.Length(width), vg.Length(height))
	paint(canvas)
	_, err := canvas.WriteTo(&out)
	return mendSVG(out.Bytes(), spec, title), err
}

var (
	svgSize = regexp.MustCompile(`<svg width="\d+pt" height="\d+pt"([^>]*)>`)
	svgFont = regexp.MustCompile(`style="font-family:[^;]*;`)
)

// mendSVG is needed since vgsvg sizes in points, gives no title, and names a font that few have.
func mendSVG(svg []byte, spec Spec, title string) []byte {
	size := fmt.Sprintf(`width="%d" height="%d"`, spec.Width, spec.Height)
	if mm := spec.Millimetres; mm > 0 {
		size = fmt.Sprintf(`width="%gmm" height="%.2fmm"`, mm, mm*float64(spec.Height)/float64(spec.Width))
	}
	svg = svgSize.ReplaceAllFunc(svg, func(tag []byte) []byte {
		return fmt.Appendf(svgSize.ReplaceAll(tag, []byte(`<svg `+size+` role="img"$1>`)), "<title>%s</title>", html.EscapeString(title))
	})
	return svgFont.ReplaceAll(svg, []byte(`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
}

// withResolution adds the pHYs chunk, which journals check and image/png does not write.
func withResolution(encoded []byte, dpi int) []byte {
	const afterHeader, inMetres = 33, 1
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(float64(dpi)*1000/millimetresInAnInch)))
	chunk := slices.Concat([]byte("pHYs"), perMetre, perMetre, []byte{inMetres})
	return slices.Concat(encoded[:afterHeader], []byte{0, 0, 0, 9}, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)),
		encoded[afterHeader:])
}
