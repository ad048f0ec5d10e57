package report

import (
	"context"
	"fmt"
	"iter"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics"
)

var classCases = i18n.Phrase("{{count .n}} {{if one .n}}case{{else}}cases{{end}}{{if .actual}} of {{quote .actual}}{{end}} {{if one .n}}was{{else}}were{{end}} taken for {{if .predicted}}{{quote .predicted}}{{if not .actual}} by mistake{{end}}{{else}}another class{{end}}.{{if one .n}}{{else}}{{if .sorted}} The most confident come first.{{end}}{{end}}")

// listedByClass is [Scene.listed] for many classes. Unless both classes are named, it lists only mistakes.
func (s *Scene) listedByClass(ctx context.Context, l param.Listing) (iter.Seq[Case], int, error) {
	m, d := s.Focus.Cases, s.Data.Many
	actual, predicted := int16(d.Find(l.Actual)), int16(d.Find(l.Predicted))
	sorted, err := keep(ctx, s, fmt.Sprint("classes ", actual, predicted), m.Rows(), 32, func() (*inOrder, error) {
		return sortCases(m, func(row int) bool {
			truth, said := d.Truth[row], d.Predicted[row]
			return (actual < 0 || truth == actual) && (predicted < 0 || said == predicted) && (truth != said || min(actual, predicted) >= 0)
		})
	})
	if err != nil {
		return nil, 0, err
	}
	return func(yield func(Case) bool) {
		for n := l.Offset; n < len(sorted.Scores); n++ {
			if !yield(s.classCase(int(sorted.Rows[sorted.fromTop(n)]))) {
				return
			}
		}
	}, len(sorted.Scores), nil
}

func (s *Scene) classCase(row int) Case {
	d := s.Data.Many
	c := Case{Score: s.Focus.Cases.Scores[row], Actual: d.Names[d.Truth[row]], Predicted: d.Names[d.Predicted[row]], row: row}
	if !d.HasConfidence {
		c.Score = float64(metrics.Undefined())
	}
	return c
}

func (s *Scene) classCasesFinding(c *Cases) i18n.Message {
	name := func(class string) string {
		if s.Data.Many.Find(class) < 0 {
			return ""
		}
		return class
	}
	return classCases.With("n", c.Total, "actual", name(c.Listing.Actual), "predicted", name(c.Listing.Predicted), "sorted", s.Data.Many.HasConfidence)
}
