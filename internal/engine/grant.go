package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/store"
)

var (
	// notShared has the same words for every cut, so that it tells nothing of which columns or values there are.
	notShared = problem.Define(problem.Forbidden, "This link filters, slices or regroups the rows in a way that the dataset’s owner "+
		"has not shared, since that could give the rows away. An older link lacks the seal that this needs. "+
		"The owner can open it and press Share, for a sealed link or to make the dataset public.")
	doesNotFit = i18n.Phrase("{{if .column}}There is no column {{quote .column}}, which this link names.{{else}}This link’s view does not " +
		"fit the data.{{end}} Ask the dataset’s owner for a new link.")
)

// grant is what one request may see of one version.
type grant struct {
	analysis.Version
	// series is nil unless the dataset is saved.
	series *store.Series
	// seals has those of the request that the series made. Sealed is the view of the one that allows its cuts, or zero.
	seals  []string
	sealed param.View
}

// isSealed reports whether the request may cut the rows only as a seal allows.
func (g grant) isSealed() bool { return g.Access == analysis.SealedAccess }

// grant refuses a view with a cut that neither the request's access nor one of its seals allows. No table is ranked without one.
func (e *Engine) grant(ctx context.Context, version analysis.Version, v param.View) (g grant, err error) {
	g.Version = version
	if version.Series == "" {
		return g, nil
	}
	if g.series, err = e.series(ctx, version.ID); err != nil || !g.isSealed() {
		return g, err
	}
	var views []param.View
	for _, seal := range v.Seals {
		if cuts, isOwn := g.series.Unseal(seal); isOwn {
			g.seals, views = append(g.seals, seal), append(views, param.ParseCuts(cuts))
		}
	}
	for _, sealed := range append(views, param.View{}) {
		if allows, err := e.allows(ctx, version.ID, sealed, v); allows || err != nil {
			g.sealed = sealed
			return g, err
		}
	}
	return g, notShared.With()
}

// allows reports whether a view has the rows and roles of a sealed one, and no cut of them that the sealed one lacks.
func (e *Engine) allows(ctx context.Context, id string, sealed, v param.View) (bool, error) {
	isOtherSlice := func(slice string) bool { return !slices.Contains(sealed.Slices, slice) }
	switch {
	case slices.ContainsFunc(v.Slices, isOtherSlice),
		len(v.Tune) > 0 && !slices.Equal(v.Tune, sealed.Tune),
		v.On != "" && v.On != sealed.On,
		v.WeakSpots && !sealed.WeakSpots:
		return false, nil
	case v.Choice.Query() == sealed.Choice.Query():
		return true, nil
	}
	source, err := e.source(ctx, door{gates: e.gates}, id)
	return err == nil && maps.EqualFunc(source.Cuts(v.Choice), source.Cuts(sealed.Choice), slices.Equal), err
}

// sealsFor gives the seals for a link to a view. Whoever has the rows makes its own; a reader passes on those that it came with.
func (g grant) sealsFor(v param.View) []string {
	if g.series == nil || g.IsPublic || g.isSealed() {
		return g.seals
	}
	if cuts := v.Cuts(); cuts != "" {
		return []string{g.series.Seal(cuts)}
	}
	return nil
}

// sealer seals the links of a view, for its dataset and for a baseline from another series.
func (e *Engine) sealer(ctx context.Context, own grant, v param.View) func(param.View) []string {
	var other grant
	if v.Baseline != "" {
		other, _ = e.grantBaseline(ctx, own.Version, v) // the results tell of any problem
	}
	return func(link param.View) []string {
		seals := own.sealsFor(link)
		if link.Baseline != "" && other.Series != own.Series {
			seals = slices.Concat(seals, other.sealsFor(link.ForBaseline()))
		}
		return seals
	}
}

func (e *Engine) grantBaseline(ctx context.Context, of analysis.Version, v param.View) (grant, error) {
	baseline, err := e.locateBaseline(ctx, of, v.Baseline)
	if err != nil {
		return grant{}, err
	}
	return e.grant(ctx, baseline, v.ForBaseline())
}

// describe gives a dataset's description with no more in it than the request may know.
func (g grant) describe(d *analysis.Description) *analysis.Description {
	if g.isSealed() {
		return d.ForReader(g.sealed)
	}
	return d
}

// tell gives a problem with a view as the request may know it. A reader is told nothing of the columns or their values.
func (g grant) tell(err error) error {
	p := problem.Mendable(err)
	if p == nil || !g.isSealed() || p.Code == problem.NotFound {
		return err
	}
	told := &problem.Error{Code: p.Code, Parameter: p.Parameter}
	if p.Code == problem.NoSuchColumn {
		told.Column = p.Column // as the link has it
	}
	told.Message = doesNotFit.With("column", told.Column)
	return g.refusal(told)
}

// refusal stands in for a dataset of which a reader is told only the name.
func (g grant) refusal(why *problem.Error) error {
	return &work.Unsettled{Data: &dataset.Dataset{Description: dataset.Description{Name: g.Name}}, Question: why}
}
