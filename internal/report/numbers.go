package report

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/roclab/roclab/internal/analysis"
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/metrics"
)

// Numbers is the estimates that a requirement may speak of. Each is named by its place in the JSON, so
// a new one needs no entry here.
type Numbers struct {
	values map[string]metrics.Value
	// problems says why some of the differences that were asked for have no interval.
	problems    map[string]error
	hasBaseline bool
}

// differenceSuffix makes the name of a number's change since the baseline.
const differenceSuffix = "_difference"

// NumbersOf names the numbers of a report [WithRequirements].
func NumbersOf(r *analysis.Results) Numbers {
	out, judged := numbersJSON(i18n.English, r)
	n := numbersIn(judged)
	n.hasBaseline = out.Baseline != nil
	own := maps.Clone(n.values)
	for _, rival := range out.Models {
		if rival.Name != r.Focus.Name {
			n.addDifferences(analysis.Against+strings.ToLower(rival.Name)+".", own, numbersIn(rival).values)
		}
	}
	if n.hasBaseline {
		n.addBaseline(r, out.Baseline, own)
	}
	for _, d := range r.Differences {
		name := d.Name + differenceSuffix
		_, hasRival := n.values[shortName(name)]
		if !n.hasBaseline && !hasRival {
			continue
		}
		n.collect(name+"_ci", reflect.ValueOf(d.Interval), true)
		if d.Problem != nil {
			n.problems[shortName(name+"_ci.low")], n.problems[shortName(name+"_ci.high")] = d.Problem, d.Problem
		}
	}
	return n
}

func numbersIn(part any) Numbers {
	n := Numbers{values: map[string]metrics.Value{}, problems: map[string]error{}}
	n.collect("", reflect.ValueOf(part), true)
	return n
}

func (n Numbers) addDifferences(prefix string, own, other map[string]metrics.Value) {
	for name, value := range own {
		if otherValue, isInBoth := other[name]; isInBoth {
			n.values[prefix+name+differenceSuffix] = value - otherValue
		}
	}
}

func (n Numbers) addBaseline(r *analysis.Results, b *Baseline, own map[string]metrics.Value) {
	judged := b.judged(r)
	if judged == nil { // it lacks the model, which fails a rule and is no mistake in one
		n.values["auc"+differenceSuffix] = metrics.Undefined()
		return
	}
	then := numbersIn(judged).values
	if change := HeadlineChange(r); change != nil {
		model := newModel(i18n.English, r.Baseline.Then, change.Then)
		model.Point = NewPoint(change.Point)
		then = numbersIn(model).values
	}
	n.addDifferences("", own, then)
	if change := r.Baseline.Of(r.Focus); change != nil && change.IsPartial { // so that it agrees with its interval
		n.values[r.Headline.Key+differenceSuffix] = r.Baseline.Headline.Difference.Value
	}
	n.collect("baseline", reflect.ValueOf(judged), true)
	if change := r.Baseline.Of(r.Focus); change != nil { // which fails a rule if the two are not paired
		n.collect("baseline.changed", reflect.ValueOf(change.Changed), true)
	}
}

// starting returns the test of whether a rule's name starts so.
func starting(prefix string) func(rule string) bool {
	return func(rule string) bool { return strings.HasPrefix(strings.ToLower(strings.TrimSpace(rule)), prefix) }
}

// collect names each number within a part of the JSON. Those within a null are there, but not defined.
func (n Numbers) collect(path string, v reflect.Value, isDefined bool) {
	set := func(path string, value float64) {
		if !isDefined {
			value = math.NaN()
		}
		n.values[shortName(path)] = metrics.Value(value)
	}
	switch {
	case v.Kind() == reflect.Pointer && v.IsNil():
		n.collect(path, reflect.Zero(v.Type().Elem()), false)
	case v.Kind() == reflect.Pointer:
		n.collect(path, v.Elem(), isDefined)
	case v.CanFloat():
		set(path, v.Float())
	case v.CanInt():
		set(path, float64(v.Int()))
	case v.Type() == reflect.TypeFor[metrics.Interval]():
		set(path+".low", v.Index(0).Float())
		set(path+".high", v.Index(1).Float())
	default:
		for _, m := range members(v) {
			within := path
			if m.Name != "" {
				within += "." + m.Name
			}
			n.collect(within, reflect.ValueOf(m.Value), isDefined)
		}
	}
}

// members gives what a part of the JSON holds, by name. A part that is embedded has no name.
func members(v reflect.Value) (all Object) {
	if object, isObject := v.Interface().(Object); isObject {
		return object
	}
	switch v.Kind() {
	case reflect.Map:
		for key, value := range v.Seq2() {
			all = append(all, Member{key.String(), value.Interface()})
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			if class, isClass := item.Interface().(interface{ className() string }); isClass {
				all = append(all, Member{class.className(), class})
			}
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			isOmitted := options == "omitzero" && value.IsZero()
			if field.IsExported() && name != "-" && !isOmitted {
				all = append(all, Member{name, value.Interface()})
			}
		}
	}
	return all
}

var (
	impliedSection = regexp.MustCompile(`^\.?(?:multiclass\.|multilabel\.)?`)
	impliedPoint   = regexp.MustCompile(`^((?:baseline\.)?(?:labels\..*\.|slices\..*\.)?)point\.`)
	impliedGroups  = regexp.MustCompile(`^(slices\..*?\.)groups\.`)
)

// shortName drops the parts of a number's name that go without saying.
func shortName(path string) string {
	path = impliedSection.ReplaceAllString(strings.ToLower(path), "")
	path = strings.Replace(path, "population.positive_share", "positive_share", 1)
	path = strings.Replace(path, "population.against_first", "against_first", 1)
	return impliedPoint.ReplaceAllString(impliedGroups.ReplaceAllString(path, "$1"), "$1")
}

// names lists the numbers, the shortest paths first.
func (n Numbers) names() []string {
	return slices.SortedFunc(maps.Keys(n.values), func(a, b string) int {
		return cmp.Or(strings.Count(a, ".")-strings.Count(b, "."), cmp.Compare(a, b))
	})
}
