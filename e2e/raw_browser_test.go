//go:build browser

package e2e

import "testing"

func TestTheUploadPageShowsEachGuessAndSavesWhatItShows(t *testing.T) {
	t.Parallel()
	s, b := serve(t), newTab(t, "status of 4")
	upload := func(name, control, value string) {
		b.open(s.url + "/upload")
		b.attach("file", writeFile(t, name, readCase(name)))
		b.until(`find("[name=%s]")?.value === %q`, control, value)
	}
	save := func(says string) {
		b.click(saveButton)
		b.waitFor("#bench >> " + says)
	}
	upload("two-logits.csv", "logits", "true")
	save("0.984")
	upload("four-logits.csv", "logits", "true")
	b.choose("[name=logits]", "Not logits")
	save("0.781")
	upload("timeouts.csv", "na", "auto")
	b.choose("[name=na]", "Only blanks")
	save("0.860")
	upload("uncertain.csv", "na", "auto")
	b.choose("[name=na]", "The label −1")
	b.until(`!find("#question")?.textContent`)
	save("0.983")
	upload("truth-twice.csv", "positive", "spam")
	save("0.984")
	upload("two-verdicts.csv", "verdict", "auto")
	save("0.810")
	b.choose("[name=model]", "tree")
	b.waitFor("#bench >> 0.655")
	upload("blocks.csv", "model_column", "variant")
	save("0.874") // the best of the three
}
