// Package engine decides who may ask for a dataset, what is cached, and when work may run. It knows nothing
// of words or layout.
//
// A request opens a [Session], and asks it for results. The session turns those into the queries of the
// package work, and takes each through one door.
package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/store"
	"github.com/roclab/roclab/internal/table"
	"github.com/roclab/roclab/metrics/simulate"
)

// Engine serves generated, shipped and saved datasets. It is safe for concurrent use.
type Engine struct {
	store *store.Store
	gates *gates
	// Each kind of value has its own cache. Otherwise a moving slider would push out the saved datasets,
	// and many filters the columns that they are made from.
	ranked, generated, tables, results, replies *cache
	// changes counts those that this server has made to any series.
	changes atomic.Int64
	// held is the files of roclab open, which are in no store.
	held map[string]*dataset.Source
}

// New makes an engine that caches about cacheBytes, and lets work under way take about workBytes.
func New(s *store.Store, cacheBytes, workBytes int64) *Engine {
	const parts = 64
	share := func(n int64) *cache { return newCache(cacheBytes / parts * n) }
	return &Engine{
		store:     s,
		gates:     newGates(workBytes),
		ranked:    share(39),
		tables:    share(16),
		generated: share(4),
		results:   share(4),
		replies:   share(1),
		held:      map[string]*dataset.Source{},
	}
}

var inLatest = i18n.Phrase("In the latest version, number {{.number}}: {{.problem}}")

// Compose makes a file that needs no dataset, when a core is free.
func (e *Engine) Compose(ctx context.Context, file func(context.Context) ([]byte, error)) ([]byte, error) {
	return run(ctx, door{gates: e.gates}, work.Compose(file))
}

// Open applies a view to the dataset with this id. Bad parameters are left in q, for the caller to show or to refuse.
func (e *Engine) Open(ctx context.Context, id string, q *query.Reader, v param.View) (*Session, error) {
	version, err := e.Locate(ctx, id, v.Latest && !v.KeepsVersion)
	if err != nil {
		return nil, err
	}
	s, err := e.openVersion(ctx, version, q, v)
	if unsettled, ok := errors.AsType[*Unsettled](err); ok {
		unsettled.Version = version
		if v.Latest && version.Series != "" {
			question := *unsettled.Question // other requests may share it
			question.Message = inLatest.With("number", version.Number, "problem", question.Message)
			unsettled.Question = &question
		}
	}
	return s, err
}

func (e *Engine) openVersion(ctx context.Context, version analysis.Version, q *query.Reader, v param.View) (*Session, error) {
	g, err := e.grant(ctx, version, v)
	if notShared.Is(err) {
		return nil, &Unsettled{Data: &analysis.Description{Name: g.Name}, Question: problem.From(err), View: v}
	}
	if err != nil {
		return nil, err
	}
	v.Sealer = e.sealer(ctx, g, v)
	if g.isSealed() {
		v.Filter, v.Split = "", "" // these editors list a column's values
	}
	s, err := open(ctx, door{gates: e.gates}, e.origin(g, v.Generator), e.baselineOrigin(version, v), q, v)
	if s != nil {
		s.history = func(ctx context.Context, v param.View) ([]analysis.Past, error) { return e.History(ctx, version.ID, v) }
	}
	return s, err
}

func (e *Engine) baselineOrigin(of analysis.Version, v param.View) origin {
	return func(ctx context.Context, d door, choice param.Choice) (*ranked, error) {
		baseline, err := e.grantBaseline(ctx, of, v)
		if err != nil {
			return nil, err
		}
		return e.origin(baseline, &param.DefaultGenerator)(ctx, d, choice)
	}
}

// origin ranks a choice from one table.
type origin func(context.Context, door, param.Choice) (*ranked, error)

// ranked is a dataset, with the caches for its results.
type ranked struct {
	*analysis.Ranked
	caches
	grant     grant
	described *analysis.Description
}

// description says of the dataset what the request may know.
func (r *ranked) description() *analysis.Description {
	if r.described == nil {
		r.described = r.grant.describe(&r.Data.Description)
	}
	return r.described
}

func rank(ctx context.Context, d door, g grant, s caches, q work.Query[*analysis.Ranked]) (*ranked, error) {
	data, err := ask(ctx, d, s, q)
	return &ranked{Ranked: data, caches: s, grant: g}, err
}

func choiceKey(c param.Choice) string {
	return fmt.Sprintf("%s&%t&%q", c.Query(), c.OneClassWillDo, c.Focus)
}

// origin finds the table with an id. Only the demo reads the generator.
func (e *Engine) origin(g grant, generator *simulate.Params) origin {
	if g.ID == param.DemoID {
		return func(ctx context.Context, d door, choice param.Choice) (*ranked, error) {
			p := *generator
			s := caches{param.GeneratorQuery(p) + "&" + choiceKey(choice), e.generated, e.results}
			generate := func() (*dataset.Source, error) { return dataset.Generate(p) }
			q := work.Rank(generate, p.Cases*(1+len(choice.Where)), choice, nil)
			q.Cost.Bytes = 0 // it is small, and a student's slider must not wait for an upload
			return rank(ctx, d, g, s, q)
		}
	}
	return func(ctx context.Context, d door, choice param.Choice) (*ranked, error) {
		source, err := e.source(ctx, d, g.ID)
		if err != nil {
			return nil, err
		}
		s := caches{g.ID + "/" + choiceKey(choice), e.ranked, e.results}
		data, err := rank(ctx, d, g, s, rankSource(source, choice, nil))
		if err != nil {
			return nil, g.tell(adviseUpload(err))
		}
		_, err = e.Locate(ctx, g.ID, false) // it may have been deleted meanwhile
		return data, err
	}
}

func rankSource(s *dataset.Source, choice param.Choice, prepare func(*dataset.Dataset)) work.Query[*analysis.Ranked] {
	scoreColumns := max(len(s.Roles.Scores), len(s.Roles.Classes), len(choice.Scores), 1)
	cells := s.Table.Rows * (scoreColumns + len(choice.Where))
	return work.Rank(func() (*dataset.Source, error) { return s, nil }, cells, choice, prepare)
}

var onlyAtUpload = i18n.Phrase("That can be changed only while the file is being read, so upload it again.")

// adviseUpload adds to a question that only an option for reading the file could answer.
func adviseUpload(err error) error {
	unsettled, ok := errors.AsType[*work.Unsettled](err)
	if !ok || param.Find(param.Read, unsettled.Question.Parameter) == nil {
		return err
	}
	question := *unsettled.Question // other requests may share it
	return &work.Unsettled{Data: unsettled.Data, Question: question.And(onlyAtUpload.With())}
}

// Header describes the table with this id, without loading its columns.
func (e *Engine) Header(ctx context.Context, id string, v param.View) (*table.Header, error) {
	d := door{gates: e.gates}
	version, err := e.Locate(ctx, id, v.Latest)
	if err != nil {
		return nil, err
	}
	g, err := e.grant(ctx, version, v)
	if err != nil {
		return nil, err
	}
	if id == param.DemoID {
		data, err := e.origin(g, v.Generator)(ctx, d, param.Choice{})
		if err != nil {
			return nil, err
		}
		return &data.Data.Header, nil
	}
	source, err := e.source(ctx, d, version.ID)
	if err != nil {
		return nil, err
	}
	return &g.describe(new(source.Describe())).Header, nil
}

// Reply remembers a reply about a dataset, under a key that holds all else that it depends on.
// Drags land on short decimals, so a class that shares a link asks for the same few hundred replies.
// The caller must have opened the dataset, or a deleted one could be served.
func (e *Engine) Reply(ctx context.Context, id, key string, draw func() ([]byte, error)) ([]byte, error) {
	return getOrLoad(ctx, e.replies, id+"/"+key, false, func() ([]byte, int64, error) {
		reply, err := draw()
		return reply, int64(cap(reply)), err
	})
}

// Usage is how much of its budgets an engine is using.
type Usage struct {
	CachedBytes, WorkBytes, TransitBytes int64
	HeavyJobs, LongJobs                  int64
	// Loads counts the times that a table's header or a column has been read from the store.
	Loads int64
}

// Usage is for the operator's metrics.
func (e *Engine) Usage() Usage {
	u := Usage{
		WorkBytes:    e.gates.memory.inUse.Load(),
		TransitBytes: e.gates.disk.inUse.Load(),
		HeavyJobs:    e.gates.cores.inUse.Load(),
		LongJobs:     e.gates.longJobs.inUse.Load(),
		Loads:        e.tables.loads.Load(),
	}
	for _, c := range e.caches() {
		u.CachedBytes += c.size()
	}
	return u
}

func (e *Engine) caches() []*cache {
	return []*cache{e.ranked, e.generated, e.tables, e.results, e.replies}
}
