package catalog

import (
	"context"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
)

// Supply gives a view the table with this id.
func (c *Catalog) Supply(id string, v param.View) report.Supply {
	return report.Supply{
		Gates: c.gates,
		Analyse: func(ctx context.Context, choice param.Choice) (*report.Analysis, error) {
			return c.Open(ctx, id, param.View{Generator: v.Generator, Choice: choice})
		},
		Baseline: func(ctx context.Context) (*report.Analysis, error) {
			return c.Open(ctx, v.Baseline, param.View{Generator: &param.DefaultGenerator, Choice: v.Choice})
		},
		Keep: func(ctx context.Context, key string, build func() (report.Sized, error)) (report.Sized, error) {
			in, owner := c.placeOf(id, v)
			return getOrLoad(ctx, in, owner+"#"+key, build)
		},
	}
}

// placeOf returns where a view's dataset is cached. The keys of a saved one start with its id.
func (c *Catalog) placeOf(id string, v param.View) (in *cache, key string) {
	if key = v.Choice.Query(); v.OneClassWillDo {
		key += "&one_class"
	}
	if id == report.DemoID {
		return c.generated, param.GeneratorQuery(*v.Generator) + "&" + key
	}
	return c.ranked, id + "/" + key
}
