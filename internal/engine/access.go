package engine

import (
	"context"
	"slices"
	"time"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/samples"
	"github.com/roclab/roclab/internal/store"
)

// Secrets is what a request has to show. It may have one for its baseline too.
type Secrets struct {
	// Tokens may be delete tokens or keys. Keys came in the link, where a delete token counts for nothing.
	Tokens, Keys []string
}

type secretsKey struct{}

// WithSecrets gives a request its secrets. Without them it gets only what has been shared.
func WithSecrets(ctx context.Context, s Secrets) context.Context {
	return context.WithValue(ctx, secretsKey{}, s)
}

func secretsOf(ctx context.Context) Secrets {
	s, _ := ctx.Value(secretsKey{}).(Secrets)
	return s
}

// accessTo is the one place that decides how much of a series a request may see.
func accessTo(ctx context.Context, series *store.Series) analysis.Access {
	switch s := secretsOf(ctx); {
	case slices.ContainsFunc(s.Tokens, series.IsToken):
		return analysis.OwnerAccess
	case slices.ContainsFunc(slices.Concat(s.Tokens, s.Keys), series.IsRowsKey):
		return analysis.RowsAccess
	case series.Public:
		return analysis.CutAccess
	}
	return analysis.SealedAccess
}

var (
	// RowsNeedKey is the refusal of rows to a request that has no key.
	RowsNeedKey = problem.Define(problem.Forbidden, "This link gives the charts and numbers, but not the rows. Ask the dataset’s owner "+
		"for a link with the rows. One that used to work has had its key replaced.")
	noPrevious = problem.Define(problem.BadParameter, "There is no earlier version to compare with.")
)

// trustFor is how long a series is served without asking the store whether another replica or the operator has changed it.
const trustFor = 2 * time.Second

// knownSeries is a series, when it was read, and how many changes this server had made by then.
type knownSeries struct {
	*store.Series
	time    time.Time
	changes int64
}

func (e *Engine) series(ctx context.Context, id string) (*store.Series, error) {
	key := id + "/series"
	kept, _ := e.tables.get(key)
	known, isKnown := kept.(knownSeries)
	if isKnown && time.Since(known.time) <= trustFor && known.changes == e.changes.Load() {
		return known.Series, nil
	}
	known = knownSeries{time: time.Now(), changes: e.changes.Load()}
	var err error
	known.Series, err = e.store.Series(ctx, id)
	if problem.Is(err, problem.NotFound) || err == nil && known.Index(id) < 0 {
		e.forget(id)
	}
	if err != nil {
		return nil, err
	}
	const versionBytes = 512
	e.tables.add(key, known, versionBytes*int64(len(known.Versions)))
	return known.Series, nil
}

func (e *Engine) isSaved(id string) bool {
	_, isShipped := samples.Find(id)
	return !isShipped && id != param.DemoID && e.held[id] == nil
}

// Locate finds the version that an id names, or the latest of its series, and the request's access to it.
func (e *Engine) Locate(ctx context.Context, id string, latest bool) (analysis.Version, error) {
	if !e.isSaved(id) {
		return unsaved(id), nil
	}
	series, err := e.series(ctx, id)
	if err != nil {
		return analysis.Version{}, err
	}
	at := series.Index(id)
	if latest {
		at = len(series.Versions) - 1
	}
	if at < 0 {
		return analysis.Version{}, store.NotFound()
	}
	return versionAt(series, at, accessTo(ctx, series)), nil
}

func unsaved(id string) analysis.Version {
	return analysis.Version{ID: id, Number: 1, Versions: 1, Access: analysis.RowsAccess}
}

func versionAt(series *store.Series, at int, access analysis.Access) analysis.Version {
	own := series.Versions[at]
	v := analysis.Version{
		ID: own.ID, Name: own.Name, Series: series.ID, Number: own.Number, Saved: own.Created,
		Versions: len(series.Versions), HasPrevious: at > 0, HasNext: at < len(series.Versions)-1,
		IsPublic: series.Public, Access: access,
	}
	if access >= analysis.RowsAccess {
		v.RowsKey = series.RowsKey()
	}
	return v
}

// locateBaseline finds what a view of some version is compared with.
func (e *Engine) locateBaseline(ctx context.Context, of analysis.Version, baseline string) (analysis.Version, error) {
	if baseline != param.Previous {
		return e.Locate(ctx, baseline, false)
	}
	if !of.HasPrevious {
		return analysis.Version{}, noPrevious.With()
	}
	series, err := e.series(ctx, of.ID)
	if err != nil {
		return analysis.Version{}, err
	}
	at := series.Index(of.ID) - 1
	if at < 0 { // one has just been deleted
		return analysis.Version{}, noPrevious.With()
	}
	return versionAt(series, at, of.Access), nil
}

// mayPair reports whether two datasets' ids may be matched. Otherwise anyone could upload some ids, and learn which are in another's.
func mayPair(a, b analysis.Version) bool {
	return min(a.Access, b.Access) >= analysis.CutAccess || a.Series == b.Series
}

// checkRows comes before anything that gives rows.
func (s *Session) checkRows() error {
	if s.data.grant.Access < analysis.RowsAccess {
		return RowsNeedKey.With()
	}
	return nil
}
