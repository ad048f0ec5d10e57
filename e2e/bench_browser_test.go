//go:build browser && linux

package e2e

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// afterPaint calls back once the frame that shows the page as it now is has been drawn.
const afterPaint = `const afterPaint = (done) => requestAnimationFrame(() => {
	const channel = new MessageChannel(); channel.port1.onmessage = done; channel.port2.postMessage(0); });`

func BenchmarkUpload(b *testing.B) {
	s, path := serve(b), benchFile(b, 1_000_000)
	browser := newTab(b).open(s.url)
	var took []float64
	for range 7 {
		browser.open(s.url+"/upload").attach("file", path)
		browser.waitFor("#preview")
		start := time.Now()
		browser.click(saveButton)
		browser.waitFor("[data-plot=roc] svg path")
		eval[bool](browser, afterPaint+`new Promise((done) => afterPaint(() => done(true)))`)
		took = append(took, millisecondsSince(start))
	}
	b.ReportMetric(percentile(took, 0.5), "p50-ms")
}

func BenchmarkPaint(b *testing.B) {
	s := serve(b)
	for name, c := range map[string]struct{ route, grip, within string }{
		"drag":   {"/d/" + s.saveFile(benchFile(b, 10_000_000)), handle, scoresArea},
		"slider": {"/?shaping=true", "[data-param=pos_mean]", "[data-param=pos_mean]"},
	} {
		browser := newTab(b).open(s.url + c.route)
		browser.mouse(chromedp.MousePressed, browser.spotIn(c.grip, 0.5, 0.5))
		left, right := browser.spotIn(c.within, 0.1, 0.5), browser.spotIn(c.within, 0.9, 0.5)
		time.Sleep(time.Second)
		eval[bool](browser, afterPaint+`window.took = []; let moved = 0;
			addEventListener("pointermove", (event) => { moved = event.timeStamp; }, true);
			document.addEventListener("patched", () => { const since = moved; afterPaint(() => took.push(performance.now() - since)); }); true`)
		for i := range 240 {
			browser.mouse(chromedp.MouseMoved, spot{left.X + (right.X-left.X)*float64(i%40)/40, left.Y})
			time.Sleep(time.Duration(90+i%17) * time.Millisecond) // so that moves fall anywhere within a frame
		}
		took := eval[[]float64](browser, "took")
		b.ReportMetric(percentile(took, 0.5), name+"-p50-ms")
		b.ReportMetric(percentile(took, 0.95), name+"-p95-ms")
	}
}
