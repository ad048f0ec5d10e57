package jsontable

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// knownPaths is a copy of the paths met so far, which never changes and so can be shared.
type knownPaths struct {
	root    *node
	columns int
}

type node struct {
	column int // from 1, or 0 if no scalar has been here
	// quoted is its key as most writers have it, and next the member that most likely follows.
	quoted      string
	first, next *node
	members     map[string]*node
	elements    []*node
}

// publish tells the fast path of the columns that the plain one has found.
func (r *records) publish() {
	r.known.Store(&knownPaths{r.root.copied(), len(r.names)})
}

func (p *path) copied() *node {
	n := &node{column: p.column, members: make(map[string]*node, len(p.keys))}
	link := &n.first
	for _, key := range p.keys {
		member := p.children[key].copied()
		quoted, _ := jsontext.AppendQuote(nil, key) // keys are UTF-8
		member.quoted, n.members[key] = string(quoted), member
		*link, link = member, &member.next
		if key == strconv.Itoa(len(n.elements)) {
			n.elements = append(n.elements, member)
		}
	}
	return n
}
