package paper

import (
	"maps"
	"slices"
	"strconv"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/report"
	"github.com/roclab/roclab/internal/version"
	"github.com/roclab/roclab/metrics"
)

// The sources of the methods.
const (
	deLong = "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver operating characteristic " +
		"curves: a nonparametric approach. Biometrics. 1988;44(3):837–845."
	holm    = "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat. 1979;6(2):65–70."
	youden  = "Youden WJ. Index for rating diagnostic tests. Cancer. 1950;3(1):32–35."
	wilson  = "Wilson EB. Probable inference, the law of succession, and statistical inference. J Am Stat Assoc. 1927;22(158):209–212."
	clopper = "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of the binomial. Biometrika. " +
		"1934;26(4):404–413."
	simel = "Simel DL, Samsa GP, Matchar DB. Likelihood ratios with confidence: sample size estimation for diagnostic test studies. " +
		"J Clin Epidemiol. 1991;44(8):763–770."
	woolf      = "Woolf B. On estimating the relation between blood group and disease. Ann Hum Genet. 1955;19(4):251–253."
	obuchowski = "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics. 1997;53(2):567–578."
	korn       = "Korn EL, Graubard BI. Confidence intervals for proportions with small expected number of positive counts estimated from " +
		"survey data. Surv Methodol. 1998;24(2):193–201."
	uno = "Uno H, Cai T, Tian L, Wei LJ. Evaluating prediction rules for t-year survivors with censored regression models. " +
		"J Am Stat Assoc. 2007;102(478):527–537."
	nadeau = "Nadeau C, Bengio Y. Inference for the generalization error. Mach Learn. 2003;52(3):239–281."
	cox    = "Cox DR. Two further applications of a model for binary regression. Biometrika. 1958;45(3–4):562–565."
)

var (
	startedWith = i18n.Phrase("The data held {{count .all}} cases.")
	filteredBy  = i18n.Phrase("The analysis was restricted to those where {{all .conditions}}, which left out {{count .n}}.")
	skippedSome = i18n.Phrase(
		"{{count .n}} {{if one .n}}case was{{else}}cases were{{end}} excluded for a missing or unreadable value ({{.reasons}}" +
			"{{if .overlap}}; some had more than one{{end}}).")
	notJudged = i18n.Phrase("{{count .n}} {{if one .n}}case{{else}}cases{{end}} could not be counted as positive or negative ({{.reasons}}" +
		"{{if .overlap}}; some had more than one{{end}}).")
	skipReason = i18n.Phrase("{{count .n}} with {{.reason}}")
	analysed   = i18n.Phrase(
		"{{if .remaining}}The remaining{{else}}All{{end}} {{count .n}} cases were analysed: {{count .positives}} positive{{if .label}} " +
			"({{.label}}: {{.positive}}){{end}} and {{count .negatives}} negative.")
	eachOwn   = i18n.Phrase("Each predictor was analysed in the cases that had a value for it ({{.sizes}}); no value was imputed.")
	weighted  = i18n.Phrase("Cases were weighted by {{quote .column}}, as sampling weights.")
	clustered = i18n.Phrase("They came from {{.clusters}}, identified by {{quote .column}}{{if .tested}}; all intervals and tests allow " +
		"for that clustering{{else}}, which are too few for intervals or tests{{end}}.")
	pooledFolds      = i18n.Phrase("The predictions of {{count .n}} cross-validation folds were pooled.")
	sampledIntervals = i18n.Phrase("Sensitivity, specificity and predictive values are given with {{.level}} " +
		"{{if .exact}}Clopper–Pearson{{else}}Wilson score{{end}} intervals {{.rates}} at their effective sample size {{.korn}}, " +
		"and ratios with intervals on the log scale. Their variances were estimated by linearisation.")
	lowerSome = i18n.Phrase(
		"Lower values of {{all .lower}}{{if .others}}, and higher values of {{all .others}},{{end}} were taken to indicate a positive case.")
	higherAll = i18n.Phrase("Higher values were taken to indicate a positive case.")
	levelled  = i18n.Phrase("The categories {{commas .levels}} were scored from 1 in that order.")
	censored  = i18n.Phrase(
		"The {{count .n}} {{if one .n}}value{{else}}values{{end}} of {{.model}} {{if .above}}above{{else}}below{{end}} its limit of " +
			"measurement ({{exact .limit}}) {{if one .n}}was{{else}}were{{end}} ranked {{if .above}}above{{else}}below{{end}} all measured " +
			"values{{if one .n}}{{else}}, as ties{{end}}.")
	areas = i18n.Phrase(
		"The area under the empirical receiver operating characteristic (ROC) curve (AUC) was computed by the trapezoidal rule" +
			"{{if .source}}, with a {{.level}} {{if .score}}Wilson score interval at its effective sample size{{else}}Wald interval{{end}}, " +
			"from the variance of {{if .plain}}DeLong et al.{{else}}Obuchowski{{end}} {{.source}}{{end}}.")
	comparedBy = i18n.Phrase(
		"AUCs were compared by {{.test}} {{.source}}, two-sided{{if .shared}}, in the cases that had both predictors{{end}}{{if .holm}}, " +
			"with Holm’s correction for the {{.pairs}} comparisons {{.holm}}{{end}}.")
	youdenGoal = i18n.Phrase("the highest Youden index {{.source}}")
	intervals  = i18n.Phrase(
		"Sensitivity, specificity and predictive values are given with {{.level}} {{if .exact}}exact (Clopper–Pearson){{else}}Wilson " +
			"score{{end}} intervals {{.rates}}, " +
			"likelihood ratios with intervals by the log method of Simel et al. {{.simel}}, and diagnostic odds ratios with Woolf’s intervals " +
			"{{.woolf}}. No continuity correction was applied.")
	atPrevalence = i18n.Phrase("Predictive values at a prevalence of {{share .prevalence}} were derived by Bayes’ theorem.")
	calibrated   = i18n.Phrase(
		"Calibration slope and intercept were estimated by logistic regression on the log-odds of the predicted risk, " +
			"the intercept with the slope fixed at 1 {{.source}}.")
	byFold = i18n.Phrase("Since folds share their training data, the differences in AUC over the folds were also tested " +
		"by the corrected resampled t-test {{.source}}.")
	cautioned = i18n.Phrase("It gave these cautions. {{.doubts}}")
	software  = i18n.Phrase("The analysis was done with roclab {{.version}}.")

	outOfReach  = i18n.Phrase("No cut-off of {{.model}} reached that target, so the nearest cut-off was taken.")
	chosenHere  = i18n.Phrase(cutoffsWere + "chosen on these data, for {{.goal}}, so the accuracy there is likely to be overestimated.")
	chosenThere = i18n.Phrase(cutoffsWere + "chosen on the {{count .rows}} cases where {{all .conditions}}, for {{.goal}}{{if .shared}}; " +
		"{{count .shared}} of those are among the cases analysed, so the accuracy there may be overestimated{{else}}; " +
		"none of those is among the cases analysed{{end}}.")
	conventional = i18n.Phrase(cutoffsWere + "the conventional probability, not fitted to these data.")
	typedCutoffs = map[string]i18n.Phrase{
		"":              i18n.Phrase(cutoffsWere + "specified by the authors."),
		param.InAdvance: i18n.Phrase(cutoffsWere + "specified before the data were examined."),
		param.AfterLooking: i18n.Phrase(
			cutoffsWere + "chosen by the authors after examining these data, so the accuracy there is likely to be overestimated."),
	}
)

const cutoffsWere = "The {{if one .n}}cut-off{{else}}cut-offs{{end}} {{all .cutoffs}} {{if one .n}}was{{else}}were{{end}} "

// methods is the paragraph in the writing.
type methods struct {
	sentences []i18n.Message
	sources   []string
}

func (m *methods) say(sentence i18n.Message) { m.sentences = append(m.sentences, sentence) }

// cite numbers the sources in the order of their first use.
func (m *methods) cite(source string) string {
	if !slices.Contains(m.sources, source) {
		m.sources = append(m.sources, source)
	}
	return "[" + strconv.Itoa(slices.Index(m.sources, source)+1) + "]"
}

func (m *methods) paragraph(r i18n.Reader) string { return i18n.Sentences(m.sentences...).In(r) }

func (p *Paper) methods() *methods {
	m, level, tested := &methods{}, p.Point.Level(), p.Point.HasIntervals()
	p.describeCases(m)
	p.describeMarkers(m)
	if tested {
		isScore := p.View.AUCInterval != param.WaldInterval
		m.say(areas.With("source", m.cite(p.varianceSource()), "level", level, "score", isScore, "plain", p.Point.IsPlain()))
		p.describeComparisons(m)
	} else {
		m.say(areas.With("source", "", "level", level, "score", false, "plain", false))
	}
	p.describeCutoffs(m)
	m.say(report.RuleMethod(p.Results))
	if tested {
		exact, ofRates := p.View.Confidence.Exact, wilson
		if exact {
			ofRates = clopper
		}
		if p.Point.IsPlain() {
			m.say(intervals.With("level", level, "exact", exact, "rates", m.cite(ofRates), "simel", m.cite(simel), "woolf", m.cite(woolf)))
		} else {
			m.say(sampledIntervals.With("level", level, "exact", exact, "rates", m.cite(ofRates), "korn", m.cite(korn)))
		}
	}
	if p.View.Goal.Prevalence > 0 {
		m.say(atPrevalence.With("prevalence", p.View.Goal.Prevalence))
	}
	if slices.ContainsFunc(p.Models, func(model *analysis.Model) bool { return model.Fit != nil }) {
		m.say(calibrated.With("source", m.cite(cox)))
	}
	m.say(software.With("version", version.String()))
	p.describeDoubts(m)
	return m
}

// describeDoubts comes last, so that an author who has met one can take it out.
func (p *Paper) describeDoubts(m *methods) {
	doubts := p.Doubts()
	for _, note := range p.Warnings() {
		if note.Code.IsDoubt() {
			doubts = append(doubts, note.Message)
		}
	}
	if doubts != nil {
		m.say(cautioned.With("doubts", i18n.Sentences(doubts...)))
	}
}

func (p *Paper) varianceSource() string {
	if p.Point.IsPlain() {
		return deLong
	}
	return obuchowski
}

func (p *Paper) describeComparisons(m *methods) {
	pairs, correction := len(p.Comparisons), ""
	if pairs == 0 {
		return
	}
	if pairs > 1 {
		correction = m.cite(holm)
	}
	onShared := p.Data.Paired && p.sizesDiffer()
	source := m.cite(p.varianceSource())
	m.say(comparedBy.With("test", report.TestName(p.Results), "source", source, "shared", onShared, "pairs", pairs, "holm", correction))
	if report.HasFoldTests(p.Results) {
		m.say(byFold.With("source", m.cite(nadeau)))
	}
}

func (p *Paper) sizesDiffer() bool {
	return slices.ContainsFunc(p.Models, func(m *analysis.Model) bool { return m.Rows() != p.Data.Rows() })
}

func (p *Paper) describeCases(m *methods) {
	d := p.Data
	if d.Filtered+d.Skipped > 0 {
		m.say(startedWith.With("all", d.FileRows()))
	}
	if conditions := report.Conditions(d); len(conditions) > 0 {
		m.say(filteredBy.With("conditions", conditions, "n", d.Filtered))
	}
	if d.Skipped > 0 {
		excluded := skippedSome
		if d.Unlabelled > 0 {
			excluded = notJudged
		}
		var reasons []string
		for _, skip := range d.Skips {
			reasons = append(reasons, skipReason.With("n", skip.Count, "reason", skip.Reason).In(p.Lang))
		}
		m.say(excluded.With("n", d.Skipped, "reasons", i18n.Semicolons(p.Lang, reasons...), "overlap", d.Skips.Total() > d.Skipped))
	}
	m.say(
		analysed.With("remaining", d.Filtered+d.Skipped > 0, "n", d.Rows(), "positives", d.Size[analysis.Positive],
			"negatives", d.Size[analysis.Negative], "label", d.Label, "positive", d.Positive),
	)
	if p.sizesDiffer() {
		var sizes []string
		for _, model := range p.Models {
			sizes = append(sizes, i18n.Commas(p.Lang, model.Name, "n = "+number.Count(model.Rows())))
		}
		m.say(eachOwn.With("sizes", i18n.Semicolons(p.Lang, sizes...)))
	}
	if d.HasSoftmax {
		m.say(report.Softmax(d))
	}
	if d.Weight != "" {
		m.say(weighted.With("column", d.Weight))
	}
	m.say(report.PartialMethod(p.Results, func() string { return m.cite(uno) }))
	if d.IsClustered() {
		m.say(clustered.With("clusters", report.Clusters(d), "column", d.Cluster.Column, "tested", p.Point.HasIntervals()))
	} else if d.Chosen.PerCluster != "" {
		m.say(report.Merged(d))
	}
	if d.Folds > 1 {
		m.say(pooledFolds.With("n", d.Folds))
	}
}

func (p *Paper) describeMarkers(m *methods) {
	var lower, higher []string
	for _, model := range p.Models {
		if model.LowerIsPositive() {
			lower = append(lower, model.Name)
		} else {
			higher = append(higher, model.Name)
		}
	}
	if p.Data.HasLevels() {
		m.say(levelled.With("levels", p.Data.Chosen.Levels))
	}
	if len(lower) == 0 {
		m.say(higherAll.With())
	} else {
		m.say(lowerSome.With("lower", lower, "others", higher))
	}
	for _, model := range p.Models {
		for _, c := range model.Censored {
			if c.Cases > 0 {
				m.say(censored.With("n", c.Cases, "model", model.Name, "above", c.Above, "limit", c.Limit))
			}
		}
	}
}

// describeCutoffs has a sentence for each way in which some were chosen.
func (p *Paper) describeCutoffs(m *methods) {
	byOrigin := map[report.Origin][]string{}
	for _, row := range p.table.Rows {
		byOrigin[row.Origin] = append(byOrigin[row.Origin], row.Model.Name+" "+row.Cutoff())
	}
	for _, origin := range slices.Sorted(maps.Keys(byOrigin)) {
		about := []any{"n", len(byOrigin[origin]), "cutoffs", byOrigin[origin]}
		switch origin {
		case report.Typed:
			m.say(typedCutoffs[p.View.CutoffsFrom].With(about...))
		case report.Conventional:
			m.say(conventional.With(about...))
		default:
			goal := report.Sought(p.Results)
			if origin == report.ByYouden || p.View.Goal.Aim == metrics.BestYouden {
				goal = youdenGoal.With("source", m.cite(youden))
			}
			if tuning := p.Tuning; origin == report.ByGoal && tuning != nil {
				m.say(
					chosenThere.With(
						append(about, "goal", goal, "rows", tuning.Data.Rows(), "conditions", report.Conditions(tuning.Data), "shared", tuning.Shared)...),
				)
			} else {
				m.say(chosenHere.With(append(about, "goal", goal)...))
			}
		}
	}
	for _, row := range p.table.Rows {
		if row.Origin == report.ByGoal && !row.Model.Found.Reached && row.Model.Found.NotSure == nil {
			m.say(outOfReach.With("model", row.Model.Name))
		}
	}
}

func (p *Paper) methodsText() string {
	m := p.methods()
	text := m.paragraph(p.Lang) + "\n\n"
	for i, source := range m.sources {
		text += strconv.Itoa(i+1) + ". " + source + "\n"
	}
	return text
}
