package homework

import (
	"archive/zip"
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/templates/lessons"
)

const quizFile, pictureFolder = "quiz.xml", "images"

// canvas writes QTI 1.2 in the shape that Canvas exports: a quiz with a group for each problem, which picks one variant.
func (b *bank) canvas() ([]byte, error) {
	files := map[string][]byte{}
	resources := node("resources").add(node("resource", "identifier", b.id, "type", "imsqti_xmlv1p2").add(node("file", "href", quizFile)))
	root := node("section", "ident", "root_section")
	for _, g := range b.groups {
		pickOne := node("selection").add(leaf("selection_number", "1"), node("selection_extension").add(leaf("points_per_item", "1")))
		section := node("section", "ident", g.id, "title", g.title).add(node("selection_ordering").add(pickOne))
		for _, v := range g.variants {
			section.add(b.canvasItem(v))
			if v.picture != nil {
				path := pictureFolder + "/" + v.pictureName()
				files[path] = v.picture
				resources.add(node("resource", "identifier", v.id+"_picture", "type", "webcontent", "href", path).add(node("file", "href", path)))
			}
		}
		root.add(section)
	}

	quiz, quizErr := document(node("questestinterop", "xmlns", "http://www.imsglobal.org/xsd/ims_qtiasiv1p2").add(
		node("assessment", "ident", b.id, "title", b.title).add(root),
	))
	manifest, manifestErr := document(
		node("manifest", "identifier", b.id+"_manifest", "xmlns", "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1").add(
			node("metadata").add(leaf("schema", "IMS Content"), leaf("schemaversion", "1.1.3")),
			node("organizations"),
			resources,
		))
	files[quizFile], files["imsmanifest.xml"] = quiz, manifest
	archive, err := zipped(files)
	return archive, cmp.Or(quizErr, manifestErr, err)
}

// canvasItem has a condition for the right answer alone: Canvas gives full marks to every number that has one.
// So the slips are listed in the feedback on any wrong answer.
func (b *bank) canvasItem(v variant) *element {
	const response = "response1"
	compare := func(how string, value float64) *element { return leaf(how, decimal(value), "respident", response) }
	field := func(label, entry string) *element {
		return node("qtimetadatafield").add(leaf("fieldlabel", label), leaf("fieldentry", entry))
	}
	otherwiseShow := func(feedback string) *element {
		return node("respcondition", "continue", "Yes").add(
			node("conditionvar").add(node("other")),
			node("displayfeedback", "feedbacktype", "Response", "linkrefid", feedback),
		)
	}
	answer, slack := float64(v.Answer), lessons.Tolerance(v.Answer)
	isRight := node("or").add(
		compare("varequal", answer),
		node("and").add(compare("vargte", answer-slack), compare("varlte", answer+slack)),
	)
	return node("item", "ident", v.id, "title", v.title).add(
		node("itemmetadata").add(node("qtimetadata").add(field("question_type", "numerical_question"), field("points_possible", "1"))),
		node("presentation").add(
			material(b.question(v)),
			node("response_str", "ident", response, "rcardinality", "Single").add(
				node("render_fib", "fibtype", "Decimal").add(node("response_label", "ident", "answer1")),
			),
		),
		node("resprocessing").add(
			node("outcomes").add(node("decvar", "maxvalue", "100", "minvalue", "0", "varname", "SCORE", "vartype", "Decimal")),
			otherwiseShow("general_fb"),
			node("respcondition", "continue", "No").add(
				node("conditionvar").add(isRight),
				leaf("setvar", "100", "action", "Set", "varname", "SCORE"),
			),
			otherwiseShow("general_incorrect_fb"),
		),
		node("itemfeedback", "ident", "general_fb").add(node("flow_mat").add(material(v.solution(pictureFolder)))),
		node("itemfeedback", "ident", "general_incorrect_fb").add(node("flow_mat").add(material(b.slipList(v)))),
	)
}

func material(html string) *element {
	return node("material").add(leaf("mattext", html, "texttype", "text/html"))
}

func (b *bank) slipList(v variant) (html string) {
	for _, s := range v.Slips {
		html += paragraph(i18n.T(b.lang, "Did you get {{.value}}? {{.feedback}}", "value", number.Short(s.Value, 3), "feedback", s.Feedback))
	}
	if v.Hint != "" {
		html += paragraph(v.Hint)
	}
	return html
}

func zipped(files map[string][]byte) ([]byte, error) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.Create(name)
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return buffer.Bytes(), err
}
