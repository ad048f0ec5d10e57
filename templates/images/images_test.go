package images

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/static"
)

func draw(t *testing.T, model, kind, format, options string) []byte {
	t.Helper()
	scores := dataset.ByClass[float64]{{0.2, 0.6}, {0.4, 0.9}}
	source := dataset.FromClasses("Test", "positive", dataset.Scores{Name: model, ByClass: scores},
		dataset.Scores{Name: "other", ByClass: scores})
	q := query.Read(options)
	spec, _ := ParseSpec(kind, format, q)
	subject, err := New(i18n.English, spec, enginetest.Report(t, enginetest.Open(t, source, nil, options), spec.Topics()...))
	if err != nil {
		t.Fatal(err)
	}
	image, err := subject.Draw()
	if err != nil {
		t.Fatal(err)
	}
	return image
}

func TestNamesStayTextInSVG(t *testing.T) {
	t.Parallel()
	const name = `<a>&$1 模型`
	for _, k := range kinds {
		kind := k.Key
		if kind == PaperKind || kind == "slices" || kind == "baseline" || kind == "history" { // which e2e draws
			continue
		}
		var svg struct {
			Width int      `xml:"width,attr"`
			Texts []string `xml:"g>text"`
		}
		if err := xml.Unmarshal(draw(t, name, kind, "svg", "width=640&threshold=1"), &svg); err != nil || svg.Width != 640 ||
			svg.Texts[0] != "Test · "+name {
			t.Errorf("%s: %v, %+v", kind, err, svg)
		}
	}
}

func TestPNGsDrawChineseAndFallBackFromLettersThatNoFontHas(t *testing.T) {
	t.Parallel()
	fallback := draw(t, "Model 1", "roc", "png", "height=330")
	if !bytes.Equal(draw(t, "ሞዴል", "roc", "png", "height=330"), fallback) {
		t.Error(`an Amharic name should show as "Model 1"`)
	}
	// Two boxes for missing glyphs would look alike.
	if chinese := draw(t, "模型", "roc", "png", "height=330"); bytes.Equal(chinese, fallback) ||
		bytes.Equal(chinese, draw(t, "分数", "roc", "png", "height=330")) {
		t.Error("a Chinese name should be drawn")
	}
	if bytes.Equal(draw(t, "Модель é", "roc", "png", "height=330"), fallback) {
		t.Error("a Cyrillic name should be drawn")
	}
	if size, err := png.DecodeConfig(bytes.NewReader(fallback)); err != nil || size.Width != 300 || size.Height != 330 {
		t.Errorf("%+v, %v", size, err)
	}
}

func TestColoursAreTheSites(t *testing.T) {
	t.Parallel()
	css, _ := static.Find(static.Stylesheet)
	for paint, rgb := range palette {
		if want := fmt.Sprintf("--%s: light-dark(#%06x, #%06x)", paint, rgb[0], rgb[1]); !strings.Contains(string(css.Plain), want) {
			t.Errorf("the styles lack %s", want)
		}
	}
}
