package report

import (
	"context"

	"github.com/roclab/roclab/internal/admit"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// Sized knows the memory that it holds, which never changes.
type Sized interface{ Bytes() int64 }

// Supply is where a scene gets its rows: from the catalog, or from a file just read.
type Supply struct {
	// Gates lets all work in if it is zero. What takes a context passes the gates itself,
	// and so must not be called from within one.
	Gates admit.Gates
	// Analyse ranks a choice from the table.
	Analyse func(context.Context, param.Choice) (*Analysis, error)
	// Baseline ranks the view's choice from its baseline.
	Baseline func(context.Context) (*Analysis, error)
	// Keep, unless nil, remembers something made from the view's choice.
	Keep func(ctx context.Context, key string, build func() (Sized, error)) (Sized, error)
}

// OfFile ranks rows of a file whose roles are settled. Prepare, unless nil, is given each dataset first.
func OfFile(file *dataset.Source, gates admit.Gates, prepare func(*dataset.Dataset)) func(context.Context, param.Choice) (*Analysis, error) {
	return func(ctx context.Context, choice param.Choice) (a *Analysis, err error) {
		err = gates.Cores.Compute(ctx, file.Table.Rows*max(len(file.Roles.Scores), len(file.Roles.Classes), 1), func() error {
			data, err := dataset.Derive(ctx, file, param.Choice{Where: choice.Where})
			if err != nil {
				return err
			}
			if prepare != nil {
				prepare(data)
			}
			a, err = Analyse(data)
			return err
		})
		return a, err
	}
}

var anAmount = i18n.Phrase("given with best=value: the column of money whose catch is to be greatest")

// Open applies a view. Bad parameters are left in q, for the caller to show or to refuse.
func (supply Supply) Open(ctx context.Context, q *query.Reader, v param.View) (s *Scene, err error) {
	a, err := supply.Analyse(ctx, v.Choice)
	if err != nil {
		return nil, err
	}
	if v.NameModels(q, a.Data.ModelNames()); a.Data.IsMany() && v.Goal.Aim == metrics.BestValue {
		q.Blame("best", dataset.OnlyForTwo.With("parameter", "best=value"))
	}
	if v.Goal.Aim == metrics.BestValue && a.Data.Amount == "" {
		if q.Previous().Get("best") != string(metrics.BestValue) { // or the form has just taken it away
			q.Reject("amount", anAmount.With())
		}
		v.Goal.Aim, v.Tune, v.BootstrapRounds = "", nil, 0
	}
	s = &Scene{Analysis: a, View: v, Lang: i18n.Of(ctx), supply: supply}
	s.fitTask(q)
	if err := s.openTuning(ctx, q); err != nil {
		return nil, err
	}
	if v.Threshold.Defined() {
		return s.apply(), nil
	}
	return s, supply.Gates.Cores.Compute(ctx, s.Pass(), func() error {
		s.apply() // it may have to search for its threshold
		return nil
	})
}

// keep builds something once, when there is room for a pass over these cells.
func keep[T Sized](ctx context.Context, s *Scene, key string, cells int, bytesForEach int64, build func() (T, error)) (T, error) {
	return remembered(ctx, s, key, func() (built T, err error) {
		err = s.supply.Gates.Heavy(ctx, cells, bytesForEach, func() (err error) {
			built, err = build()
			return err
		})
		return built, err
	})
}

func remembered[T Sized](ctx context.Context, s *Scene, key string, build func() (T, error)) (T, error) {
	if s.supply.Keep == nil {
		return build()
	}
	kept, err := s.supply.Keep(ctx, key, func() (Sized, error) { return build() })
	value, _ := kept.(T)
	return value, err
}
