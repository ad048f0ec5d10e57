package report

import (
	"cmp"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/roles"
	"github.com/roclab/roclab/internal/warning"
	"github.com/roclab/roclab/metrics"
)

// unitNames words what clusters are, by the word in their column's name.
var unitNames = map[string]i18n.Phrase{
	"patient":     "{{count .n}} {{if one .n}}patient{{else}}patients{{end}}",
	"subject":     "{{count .n}} {{if one .n}}subject{{else}}subjects{{end}}",
	"participant": "{{count .n}} {{if one .n}}participant{{else}}participants{{end}}",
	"user":        "{{count .n}} {{if one .n}}user{{else}}users{{end}}",
	"customer":    "{{count .n}} {{if one .n}}customer{{else}}customers{{end}}",
	"":            "{{count .n}} {{if one .n}}cluster{{else}}clusters{{end}}",
}

// Clusters counts a dataset's clusters, as patients or the like if their column says so.
func Clusters(d *analysis.Description) i18n.Message {
	return cmp.Or(unitNames[roles.Unit(d.Cluster.Column)], unitNames[""]).With("n", d.Cluster.Clusters)
}

var (
	casesFrom     = i18n.Phrase("{{.cases}} from {{.rows}}")
	weightedBy    = i18n.Phrase("Weighted by {{quote .column}}.")
	countedBy     = i18n.Phrase("Each row stands for the cases in {{quote .column}}.")
	rowsFrom      = i18n.Phrase("{{.rows}} from {{.clusters}} (by {{quote .column}})")
	mergedBy      = i18n.Phrase("Each case has the {{.how}} score of the rows that share its {{quote .column}}.")
	perClusterHow = map[string]i18n.Phrase{param.ByMean: "mean", param.ByHighest: "highest", param.ByLowest: "lowest"}
)

// howMany says how many cases or rows there are, and from how many clusters.
func howMany(d *analysis.Description) i18n.Message {
	all := d.Rows() + d.Unlabelled
	switch {
	case d.IsClustered():
		return rowsFrom.With("rows", Rows(d, all), "clusters", Clusters(d), "column", d.Cluster.Column)
	case d.Chosen.PerCluster != "":
		return casesFrom.With("cases", casesCounted.With("n", all), "rows", Rows(d, d.Cluster.Rows))
	case d.Weight != "":
		return Rows(d, all)
	}
	return casesCounted.With("n", all)
}

// design says how the rows count. It is zero if each is one independent case.
func design(d *analysis.Description) i18n.Message {
	var weights, clusters i18n.Message
	if d.Weight != "" {
		weights = weightedBy.With("column", d.Weight)
	} else if d.Counts != "" {
		weights = countedBy.With("column", d.Counts)
	}
	if d.LabelChance != "" {
		weights = i18n.Sentences(weights, byChances.With("column", d.LabelChance))
	}
	if d.Chosen.PerCluster != "" {
		clusters = Merged(d)
	}
	return i18n.Sentences(weights, clusters)
}

// Merged says how a case was made from the rows of a cluster.
func Merged(d *analysis.Description) i18n.Message {
	return mergedBy.With("how", perClusterHow[d.Chosen.PerCluster], "column", d.Cluster.Column)
}

var fewClusters = i18n.Phrase("With only {{.clusters}}, there are no intervals or tests: they need at least {{.fewest}}. " +
	"If the rows are independent after all, choose no cluster.")

// WhyNoIntervals is for results whose point has none.
func WhyNoIntervals(d *analysis.Description) i18n.Message {
	if d.Cluster == nil {
		return i18n.Message{}
	}
	return fewClusters.With("clusters", Clusters(d), "fewest", metrics.FewestClusters)
}

func designNotes(r *analysis.Results) []problem.Note {
	if r.Data.IsClustered() && !r.Point.HasIntervals() {
		return note(warning.FewClusters, WhyNoIntervals(r.Data))
	}
	return nil
}

// TestName names the test by which two models' AUCs are compared.
func TestName(r *analysis.Results) i18n.Phrase {
	return testName(r.Point.IsPlain(), r.Data.Paired || r.Data.Cluster != nil)
}

func testName(isPlain, isPaired bool) i18n.Phrase {
	switch {
	case isPlain && isPaired:
		return "DeLong’s paired test"
	case isPlain:
		return "DeLong’s unpaired test"
	case isPaired:
		return "Obuchowski’s paired test"
	}
	return "Obuchowski’s unpaired test"
}

var methodIntervals = i18n.Phrase("Intervals are {{.level}}. " +
	"{{if .plain}}They take the cases to be independent. The AUC’s standard error is DeLong’s." +
	"{{else}}Standard errors add up each row’s influence{{if .weight}}, weighted by {{quote .weight}}{{end}}" +
	"{{if .cluster}}, within each value of {{quote .cluster}}{{end}} (Obuchowski, 1997).{{end}} " +
	"{{if .wald}}The AUC’s interval is symmetric{{else}}The AUC has a score interval{{end}}, and rates have {{.rates}}" +
	"{{if not .plain}}, at their effective number of cases{{end}}.")

// RateMethod says whose intervals a point's rates have.
func RateMethod(p analysis.Point) i18n.Phrase {
	if p.Confidence.Exact {
		return "Clopper and Pearson’s"
	}
	return "Wilson’s"
}

// IntervalMethod says how the intervals were made. It is zero if there are none.
func IntervalMethod(r *analysis.Results) i18n.Message {
	if !r.Point.HasIntervals() || r.Data.IsBlind() {
		return i18n.Message{}
	}
	cluster := ""
	if r.Data.IsClustered() {
		cluster = r.Data.Cluster.Column
	}
	return methodIntervals.With(
		"level", r.Point.Level(), "plain", r.Point.IsPlain(), "weight", r.Data.Weight, "cluster", cluster,
		"wald", r.View.AUCInterval == param.WaldInterval, "rates", RateMethod(r.Point),
	)
}
