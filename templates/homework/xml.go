package homework

import "encoding/xml"

// element is XML to write.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []*element
}

// node takes its attributes as name, value, name, value …
func node(name string, attributes ...string) *element { return leaf(name, "", attributes...) }

func leaf(name, text string, attributes ...string) *element {
	e := &element{XMLName: xml.Name{Local: name}, Text: text}
	for i := 0; i+1 < len(attributes); i += 2 {
		e.Attributes = append(e.Attributes, xml.Attr{Name: xml.Name{Local: attributes[i]}, Value: attributes[i+1]})
	}
	return e
}

func (e *element) add(children ...*element) *element {
	e.Children = append(e.Children, children...)
	return e
}

func document(root *element) ([]byte, error) {
	body, err := xml.MarshalIndent(root, "", " ")
	return append([]byte(xml.Header), body...), err
}
