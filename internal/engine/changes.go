package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/store"
)

var (
	builtIn = problem.Define(problem.Forbidden, "This dataset is part of roclab, and cannot be changed or deleted.")
	noToken = problem.Define(problem.Forbidden, "Only the dataset’s owner can do that. It takes the delete token, which the "+
		"uploading browser and the owner’s link have.")
)

// Writable returns a problem if nothing can be saved or deleted.
func (e *Engine) Writable() error { return e.store.Writable() }

// Save stores a source. To follow a dataset, the token must be that dataset's.
func (e *Engine) Save(ctx context.Context, source *dataset.Source, token string, lineage store.Lineage) (id string, err error) {
	lineage.NewID = store.NewSecret()
	id, err = e.store.Save(ctx, source, token, lineage)
	if lineage.Follows != "" {
		e.changes.Add(1)
	}
	if err != nil || id != lineage.NewID { // a retry has saved nothing
		return id, err
	}
	// The visit that will follow needs the columns with a role.
	columns, _ := source.Table.Held()
	for _, column := range columns {
		if source.Roles.Has(column.Position) {
			e.tables.add(columnKey(id, column.Position), column, column.Bytes())
		}
	}
	return id, nil
}

// SavedWithToken finds a dataset by the request's token alone.
func (e *Engine) SavedWithToken(ctx context.Context) (*store.Series, error) {
	tokens := secretsOf(ctx).Tokens
	if len(tokens) != 1 {
		return nil, noToken.With()
	}
	found, err := e.store.SavedWith(ctx, tokens[0])
	if err != nil {
		return nil, err
	}
	return e.store.Series(ctx, found.ID)
}

// Series describes the versions of a saved dataset. It loads none, so a damaged one can be deleted too.
func (e *Engine) Series(ctx context.Context, id string) (*store.Series, error) {
	if !e.isSaved(id) {
		return nil, builtIn.With()
	}
	return e.store.Series(ctx, id)
}

// Owned is [Engine.Series] for a request that must have the delete token, which it also returns.
func (e *Engine) Owned(ctx context.Context, id string) (series *store.Series, token string, err error) {
	tokens := secretsOf(ctx).Tokens
	if series, err = e.Series(ctx, id); err != nil {
		return nil, "", err
	}
	if len(tokens) == 0 {
		return nil, "", noToken.With()
	}
	at := slices.IndexFunc(tokens, series.IsToken)
	if at < 0 {
		return nil, "", store.WrongToken()
	}
	return series, tokens[at], nil
}

// NextOptions says, as a query, how the next version of a series is read unless its request says otherwise.
// It also names the columns of that version's scores.
func (e *Engine) NextOptions(ctx context.Context, series *store.Series) (options string, scores []string, err error) {
	latest := series.Latest()
	source, err := e.source(ctx, door{gates: e.gates}, latest.ID)
	if err != nil && latest.Options != "" { // a damaged version can still be followed
		return latest.Options, nil, nil
	} else if err != nil {
		return "", nil, err
	}
	if intake.WasTwoLists(source) {
		return latest.Options, nil, nil
	}
	own := source.Options()
	return cmp.Or(latest.Options, own.Query(param.Saving)), own.Scores, nil
}

// ReplaceKey gives a series a new key to its rows, for the holder of its token.
func (e *Engine) ReplaceKey(ctx context.Context, id string) error {
	_, token, err := e.Owned(ctx, id)
	if err != nil {
		return err
	}
	defer e.changes.Add(1)
	return e.store.ReplaceKey(ctx, id, token)
}

// SetPublic lets anyone cut a series' rows, or stops that, for the holder of its token.
func (e *Engine) SetPublic(ctx context.Context, id string, isPublic bool) error {
	_, token, err := e.Owned(ctx, id)
	if err != nil {
		return err
	}
	defer e.changes.Add(1)
	return e.store.SetPublic(ctx, id, &token, isPublic)
}

// Delete removes one version or its whole series, from this server's memory too, for the holder of its token.
func (e *Engine) Delete(ctx context.Context, id string, wholeSeries bool) error {
	if err := e.Writable(); err != nil && e.isSaved(id) {
		return err
	}
	_, token, err := e.Owned(ctx, id)
	if err != nil {
		return err
	}
	gone, err := e.store.Delete(ctx, id, &token, wholeSeries)
	e.changes.Add(1) // makes a load that is under way ask the store again
	for _, id := range gone {
		e.forget(id)
	}
	return err
}
