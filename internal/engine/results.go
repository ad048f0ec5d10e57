package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/controls"
	"github.com/roclab/roclab/internal/dataset"
	"github.com/roclab/roclab/internal/engine/work"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/metrics"
)

// step fills in one part of the results, once the models are at their thresholds.
type step struct {
	need analysis.Needs
	fill func(*Session, context.Context, *analysis.Results, analysis.Needs) error
}

var steps = []step{
	{analysis.NeedSlices, (*Session).fillSlices},
	{analysis.NeedBaseline, (*Session).fillBaseline},
	{analysis.NeedBands, (*Session).fillBands},
	{analysis.NeedDifferences, (*Session).fillDifferences},
	{analysis.NeedComparisons, (*Session).fillComparisons},
	{analysis.NeedCases, (*Session).fillCases},
	{analysis.NeedCalibrationTest, (*Session).fillCalibrationTest},
	{analysis.NeedSearch, (*Session).fillSearch},
	{analysis.NeedBootstrap, (*Session).fillBootstrap},
	{analysis.NeedWorking, (*Session).fillWorking},
	{analysis.NeedSpellings, (*Session).fillSpellings},
	{analysis.NeedFacet, (*Session).fillFacet},
	{analysis.NeedSplit, (*Session).fillSplit},
}

// Results works out what is needed. Whatever takes a pass over the rows is cached, so
// asking again at another threshold costs the same at any size.
func (s *Session) Results(ctx context.Context, needs analysis.Needs) (*analysis.Results, error) {
	needs &^= s.data.Task.Lacks()
	if needs.Has(analysis.NeedCases) && s.View.Cell.OfChange() {
		needs |= analysis.NeedBaseline
	}
	r, err := s.judgeModels(ctx, needs)
	if err != nil {
		return nil, err
	}
	if s.tuning != nil {
		shared, err := ask(ctx, s.door, s.data.caches, work.SharedRows(s.data.Data, s.tuning.Data, s.tuning.key))
		if err != nil {
			return nil, err
		}
		r.Tuning = &analysis.Tuning{Data: s.tuning.description(), Shared: shared}
	}
	for _, step := range steps {
		if !needs.Has(step.need) {
			continue
		}
		if err := step.fill(s, ctx, r, needs); err != nil {
			return nil, err
		}
	}
	if needs.Has(analysis.NeedHistory) { // which asks for results itself, and so cannot be a step
		r.History, err = s.history(ctx, r.Link())
	}
	return r, err
}

// judgeModels puts each model that is needed at its threshold.
func (s *Session) judgeModels(ctx context.Context, needs analysis.Needs) (*analysis.Results, error) {
	needs &^= s.data.Task.Lacks() // for a baseline, which may lack what the dataset has
	focus := analysis.FocusOf(s.Data(), &s.View)
	var setups []analysis.Setup
	for _, name := range s.Data().ModelNames() {
		isJudged := s.data.Task.Judges(name, focus)
		if isJudged || needs.Has(analysis.NeedRivals) {
			setup := s.setUp(name, isJudged || !s.View.OwnThresholds)
			if s.View.IsPage {
				setup.OpenOnSomething(s.Data(), &s.View)
			}
			setups = append(setups, setup)
		}
	}

	passes := make([]analysis.Passes, len(setups))
	b := &batch{door: s.door}
	for i, setup := range setups {
		s.addPasses(b, setup, needs, &passes[i])
	}
	if err := b.run(ctx); err != nil {
		return nil, err
	}

	models := make([]*analysis.Model, len(setups))
	for i, setup := range setups {
		models[i] = analysis.NewModel(setup, passes[i], &s.View)
	}
	r := analysis.NewResults(s.data.Ranked, s.View, models)
	r.Data, r.Version = s.Data(), s.Version()
	return r, nil
}

func (s *Session) setUp(name string, sharesThreshold bool) analysis.Setup {
	m := s.ranking(name)
	var tuneOn *analysis.Ranking
	if s.tuning != nil {
		tuneOn = new(s.tuning.Model(name, m.LowerIsPositive()))
	}
	return analysis.NewSetup(s.data.Task, m, tuneOn, &s.View, sharesThreshold)
}

// searched returns the dataset on which the view's goal is sought.
func (s *Session) searched() *ranked { return cmp.Or(s.tuning, s.data) }

func (s *Session) addPasses(b *batch, setup analysis.Setup, needs analysis.Needs, into *analysis.Passes) {
	m, v, own := setup.Ranking, &s.View, s.data.caches
	add(b, own, work.Summary(m), &into.Summary)
	if setup.SeeksGoal {
		add(b, s.searched().caches, work.Find(setup.Searched(), v.Goal), &into.ForGoal)
	}
	if setup.SeeksGoal && needs.Has(analysis.NeedAlternative) && v.Goal.Aim.Rate() != "" {
		add(b, s.searched().caches, work.Find(setup.Searched(), analysis.AlternativeTo(v.Goal)), &into.ForAlternative)
	}
	if setup.SeeksClearing {
		add(b, s.searched().caches, work.Find(setup.Searched(), v.ClearingGoal()), &into.ForClearing)
	}
	if setup.UsesYouden || needs.Has(analysis.NeedYouden) {
		add(b, own, work.Find(m, metrics.Goal{Aim: metrics.BestYouden}), &into.ForYouden)
	}
	if needs.Has(analysis.NeedCheapest) {
		leastCost := metrics.Goal{Aim: metrics.LeastCost, CostFP: v.Goal.CostFP, CostFN: v.Goal.CostFN, Prevalence: v.Goal.Prevalence}
		add(b, own, work.Find(m, leastCost), &into.ForLeastCost)
	}
	if needs.Has(analysis.NeedCurves) {
		var level *metrics.Confidence
		if needs.Has(analysis.NeedCurveBands) && !s.Data().Generated {
			level = &v.Confidence
		}
		add(b, own, work.Curves(m, level), &into.Curves)
	}
	if needs.Has(analysis.NeedFolds) && s.Data().Fold != "" {
		add(b, own, work.Folds(s.data.Data, m), &into.Folds)
	}
	if needs.Has(analysis.NeedWithin) && s.Data().IsClustered() {
		add(b, own, work.Within(m), &into.Within)
	}
	if needs.Has(analysis.NeedCalibration) {
		add(b, own, work.Calibration(m), &into.Calibration)
	}
	if needs.Has(analysis.NeedReliabilityBand) && !s.Data().Generated {
		add(b, own, work.Reliability(m, &v.Confidence), &into.Reliability)
	} else if needs.Has(analysis.NeedReliability | analysis.NeedReliabilityBand) {
		add(b, own, work.Reliability(m, nil), &into.Reliability)
	}
	if needs.Has(analysis.NeedFit) {
		add(b, own, work.Fit(m), &into.Fit)
	}
	if needs.Has(analysis.NeedPartialAUC) && v.PartialFPR > 0 {
		add(b, own, work.PartialAUC(m, v.PartialFPR), &into.PartialAUC)
	}
}

// fillBands gives a model and its namesake the same bands. Deciles are then the baseline's, as is usual for its stability.
func (s *Session) fillBands(ctx context.Context, r *analysis.Results, _ analysis.Needs) error {
	b := &batch{door: s.door}
	for _, m := range r.Models {
		edges := analysis.EdgesOf(m, s.View.BandEdges)
		if change := r.Baseline.Of(m); change != nil && !r.Baseline.IsBlind(r) {
			edges = analysis.EdgesOf(change.Then, s.View.BandEdges)
			add(b, s.old.data.caches, work.Bands(s.old.ranking(change.Then.Name), edges), &change.Then.Bands)
		}
		add(b, s.data.caches, work.Bands(s.ranking(m.Name), edges), &m.Bands)
	}
	return b.run(ctx)
}

func (s *Session) fillComparisons(ctx context.Context, r *analysis.Results, _ analysis.Needs) error {
	if !r.HasRivals() {
		return nil
	}
	tests, err := ask(ctx, s.door, s.data.caches, work.Compare(s.data.Data, s.rankings(r.Models)))
	r.Comparisons = analysis.NewComparisons(tests, r)
	return err
}

func (s *Session) fillSlices(ctx context.Context, r *analysis.Results, _ analysis.Needs) (err error) {
	groups := 0
	r.Slices, err = s.slices(ctx, r.Judged, &groups)
	for _, m := range r.Models {
		if err == nil && !slices.Contains(r.Judged, m) {
			m.Slices, err = s.slices(ctx, []*analysis.Model{m}, &groups)
		}
	}
	return err
}

var tooManyGroups = problem.Define(problem.TooLarge,
	"The slices have more than the limit of {{count .most}} groups, counted for each model. Take fewer slices or models, or longer periods.")

// countGroups adds to those of a reply, which hold their memory until it has been sent.
func countGroups(ctx context.Context, groups *int, more int) error {
	const most, bytesPerGroup = 50_000, 14_000
	*groups += more
	switch {
	case *groups > most:
		return tooManyGroups.With("most", most).Ask("slice")
	case *groups*bytesPerGroup <= lightBytes:
		return nil
	}
	return Reserve(ctx, int64(more)*bytesPerGroup)
}

func (s *Session) slices(ctx context.Context, models []*analysis.Model, groups *int) (all []*analysis.Slice, _ error) {
	for asked, err := range s.Data().Slicings(s.View.Slices) {
		var binned *analysis.Binned
		if err == nil {
			binned, err = ask(ctx, s.door, s.data.caches, work.Slice(s.data.Data, s.rankings(models), asked))
		}
		if err = s.data.grant.tell(err); err == nil {
			err = countGroups(ctx, groups, binned.Parts())
		}
		switch p := problem.Mendable(err); {
		case err == nil:
			all = append(all, analysis.NewSlice(binned, asked, models, &s.View))
		case p != nil && s.View.IsPage:
			all = append(all, &analysis.Slice{Asked: asked, Problem: p})
		default:
			return nil, err
		}
	}
	return all, nil
}

func (s *Session) fillCases(ctx context.Context, r *analysis.Results, _ analysis.Needs) error {
	listing, forPage := s.View.Listing, s.View.IsPage
	if listing.Cell.OfChange() && r.View.IsDragging || forPage && s.checkRows() != nil {
		return nil
	}
	if change := r.Baseline.Of(r.Focus); forPage && listing.Cell.OfChange() && (change == nil || !change.Paired) {
		listing.Cell = "" // the baseline has been dropped, or a filter has unpaired it
	}
	if forPage && !listing.Lists() {
		listing = s.data.Task.FirstListing(s.rule(r.Focus), listing)
	}
	list, err := s.list(ctx, r, listing)
	if err != nil {
		return err
	}
	if forPage && listing.Offset >= list.Total { // a drag has shrunk the cell
		listing.Offset = max(0, list.Total-1) / listing.Limit * listing.Limit
	}
	r.Cases = list.Page(r.Data, listing)
	excerpt, err := ask(ctx, s.door, s.data.caches, work.Excerpt(s.data.Data, r.Cases))
	if err != nil {
		return err
	}
	r.Cases.Fill(excerpt)
	return nil
}

func (s *Session) list(ctx context.Context, r *analysis.Results, listing param.Listing) (analysis.List, error) {
	if err := s.checkRows(); err != nil {
		return analysis.List{}, err
	}
	task, rule := s.data.Task, s.rule(r.Focus)
	if !listing.Lists() {
		return analysis.ListAll(task, rule), nil
	}
	selection, err := s.selection(ctx, r, listing)
	if err != nil {
		return analysis.List{}, err
	}
	order, err := ask(ctx, s.door, s.data.caches, work.Order(rule.Sample, selection))
	if err != nil {
		return analysis.List{}, err
	}
	return analysis.ListSelected(task, rule, selection, order), nil
}

var someRounds = i18n.Phrase("a number of rounds")

func (s *Session) fillBootstrap(ctx context.Context, r *analysis.Results, _ analysis.Needs) (err error) {
	if s.View.BootstrapRounds == 0 {
		s.q.Reject("bootstrap", someRounds.With())
		return s.q.Err()
	}
	searched := s.searched()
	m := searched.Model(r.Focus.Name, r.Focus.LowerIsPositive())
	r.Bootstrap, err = run(ctx, s.door, work.Bootstrap(m, r.Rates, &s.View, s.Progress))
	return err
}

func (s *Session) fillWorking(_ context.Context, r *analysis.Results, _ analysis.Needs) error {
	if analysis.CanShowWorking(r.Data, r.Focus.Model) {
		r.Working = analysis.ShowWorking(s.rule(r.Focus), &s.View)
	}
	return nil
}

func (s *Session) fillSpellings(ctx context.Context, r *analysis.Results, _ analysis.Needs) (err error) {
	r.Spellings, err = run(ctx, s.door, work.Spellings(s.data.Data))
	return err
}

func (s *Session) fillFacet(ctx context.Context, r *analysis.Results, _ analysis.Needs) (err error) {
	r.Facet, err = s.facet(ctx, s.data.Data)
	return err
}

func (s *Session) facet(ctx context.Context, d *dataset.Dataset) (*controls.Facet, error) {
	if s.View.Filter == "" {
		return nil, nil
	}
	facet, err := run(ctx, s.door, work.Facet(d, &s.View))
	if problem.Is(err, problem.NoSuchColumn) {
		s.q.Blame("_filter", problem.From(err))
		return nil, nil
	}
	return facet, err
}

func (s *Session) fillSplit(ctx context.Context, r *analysis.Results, _ analysis.Needs) (err error) {
	if column := controls.SplitColumn(r.Data, s.View); column != "" && !s.data.grant.isSealed() {
		r.Split, err = run(ctx, s.door, work.Split(s.data.Data, column, &s.View))
	}
	return err
}
