package param

import (
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/query"
)

// Deciles is the value of bands that gives no edges.
const Deciles = "deciles"

const mostEdges = 100

var (
	someEdges = i18n.Phrase("deciles, or up to {{.most}} numbers with bars or spaces between them, such as 0.1|0.2|0.5")

	bands = custom(kind{Schema: schema{"type": "string"}, Placeholder: "EDGES"}, readBands, writeBands)
)

func readBands(q *query.Reader, name string, o *Options) {
	o.HasBands = q.Text(name) != ""
	if !o.HasBands || strings.EqualFold(q.Text(name), Deciles) {
		return
	}
	var edges []float64
	for _, text := range betweenCutoffs.Split(strings.ReplaceAll(q.Text(name), "|", " "), -1) {
		edge, isNumber := number.Typed(text)
		if text != "" && (!isNumber || len(edges) == mostEdges) {
			q.Reject(name, someEdges.With("most", mostEdges))
			return
		}
		if isNumber {
			edges = append(edges, edge)
		}
	}
	slices.Sort(edges)
	o.BandEdges = slices.Compact(edges)
}

func writeBands(o *Options) []string {
	if o.BandEdges == nil {
		return valueIf(o.HasBands, Deciles)
	}
	texts := make([]string, len(o.BandEdges))
	for i, edge := range o.BandEdges {
		texts[i] = number.Exact(edge)
	}
	return []string{strings.Join(texts, "|")}
}
