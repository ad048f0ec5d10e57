package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"log/slog"
	"strings"
	"time"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/version"
)

// History gives each version of an id's series under one view. Its snapshots are stored, so that no rows are loaded
// again. They are the same for everyone who may ask.
func (e *Engine) History(ctx context.Context, id string, v param.View) ([]analysis.Past, error) {
	view := param.Options{View: v}.Query(param.Choose | param.Point)
	if !e.isSaved(id) {
		past := analysis.Past{Version: unsaved(id)}
		var err error
		past.Snapshot, err = e.snapshot(ctx, past.Version, view)
		return []analysis.Past{past}, err
	}
	series, err := e.series(ctx, id)
	if err != nil {
		return nil, err
	}
	access, cuts := accessTo(ctx, series), param.View{Choice: v.Choice, Tune: v.Tune, Seals: v.Seals}
	if _, err := e.grant(ctx, versionAt(series, len(series.Versions)-1, access), cuts); err != nil {
		return nil, err
	}
	kept, err := e.store.Snapshots(ctx, series.ID, question(view))
	if err != nil {
		return nil, err
	}
	history, made := make([]analysis.Past, len(series.Versions)), map[string][]byte{}
	defer e.keep(ctx, view, made) // even if the client leaves, so that its next try gets further
	for i, own := range series.Versions {
		past := &history[i]
		past.Version = versionAt(series, i, access)
		if _, err = e.grant(ctx, past.Version, cuts); err == nil { // each has its own roles
			if gob.NewDecoder(bytes.NewReader(kept[own.ID])).Decode(&past.Snapshot) == nil {
				continue
			}
			past.Snapshot, err = e.snapshot(ctx, past.Version, view, v.Seals...)
		}
		if past.Problem = problem.Mendable(err); err == nil {
			made[own.ID] = encoded(past.Snapshot)
		} else if past.Problem == nil {
			return nil, err
		}
	}
	return history, nil
}

// question names a snapshot. Another build may work it out otherwise.
func question(view string) string { return version.String() + "?" + view }

func encoded(s analysis.Snapshot) []byte {
	var data bytes.Buffer
	_ = gob.NewEncoder(&data).Encode(s) // it has only plain values
	return data.Bytes()
}

func (e *Engine) snapshot(ctx context.Context, of analysis.Version, view string, seals ...string) (analysis.Snapshot, error) {
	q := query.Read(view)
	v := param.Parse(q, param.Generate|param.Viewing).View
	v.Seals = seals
	s, err := e.openVersion(ctx, of, q, v)
	if err := cmp.Or(err, q.Err()); err != nil {
		return analysis.Snapshot{}, err
	}
	r, err := s.Results(ctx, analysis.NeedRivals)
	if err != nil {
		return analysis.Snapshot{}, err
	}
	return analysis.NewSnapshot(r), nil
}

// keep gives up soon if an upload is being written, since a snapshot can be made again.
func (e *Engine) keep(ctx context.Context, view string, snapshots map[string][]byte) {
	const longestView = 2000
	if len(snapshots) == 0 || len(view) > longestView || e.Writable() != nil {
		return
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer stop()
	if err := e.store.KeepSnapshots(ctx, question(view), snapshots); err != nil {
		slog.Debug("keeping a history", "error", err)
	}
}

// PrepareHistory takes snapshots of a new version while its columns are in memory: with no options, as the page
// opens, and under each view that was asked of the one before it. The request must have the token.
func (e *Engine) PrepareHistory(ctx context.Context, id string) {
	own, err := e.Locate(ctx, id, false)
	if err != nil {
		return
	}
	views := map[string]bool{"": true, "threshold=0.5": true}
	if previous, err := e.locateBaseline(ctx, own, param.Previous); err == nil {
		asked, _ := e.store.SnapshotsOf(ctx, previous.ID) // without them, the history is only slower once
		for question := range asked {
			_, view, _ := strings.Cut(question, "?")
			views[view] = true
		}
	}
	for view := range views {
		if snapshot, err := e.snapshot(ctx, own, view); err == nil {
			e.keep(ctx, view, map[string][]byte{id: encoded(snapshot)})
		}
	}
}
