package param

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/metrics"
)

// kind is how a parameter is read, written and described.
type kind struct {
	// Schema is its JSON Schema.
	Schema schema
	// Placeholder stands for its value in a flag's help. A switch has none.
	Placeholder string
	Repeats     bool

	read func(q *query.Reader, name string, o *Options)
	// write gives nothing for a default, unless it is to be spelled out.
	write func(o *Options, spellOut bool) []string
}

type schema = map[string]any

func valueIf(wanted bool, value string) []string {
	if wanted {
		return []string{value}
	}
	return nil
}

func text(placeholder string, field func(*Options) *string) kind {
	return kind{
		Schema: schema{"type": "string"}, Placeholder: placeholder,
		read:  func(q *query.Reader, name string, o *Options) { *field(o) = q.Text(name) },
		write: func(o *Options, _ bool) []string { return valueIf(*field(o) != "", *field(o)) },
	}
}

func texts(placeholder string, field func(*Options) *[]string) kind {
	return kind{
		Schema: schema{"type": "array", "items": schema{"type": "string"}}, Placeholder: placeholder, Repeats: true,
		read:  func(q *query.Reader, name string, o *Options) { *field(o) = q.All(name) },
		write: func(o *Options, _ bool) []string { return *field(o) },
	}
}

// atMost limits a list, each entry of which costs work.
func atMost(most int, list kind) kind {
	read := list.read
	list.Schema["maxItems"] = most
	list.read = func(q *query.Reader, name string, o *Options) {
		if given := len(q.All(name)); given > most {
			q.Blame(name, tooOften.With("parameter", name, "n", given, "most", most))
		} else {
			read(q, name, o)
		}
	}
	return list
}

func toggle(field func(*Options) *bool) kind {
	return kind{
		Schema: schema{"type": "boolean"},
		read:   func(q *query.Reader, name string, o *Options) { *field(o) = q.Bool(name) },
		write:  func(o *Options, _ bool) []string { return valueIf(*field(o), "true") },
	}
}

func choice[T ~string](field func(*Options) *T, fallback T, choices ...T) kind {
	k := words(fallback, choices...)
	k.read = func(q *query.Reader, name string, o *Options) {
		*field(o) = query.Choice(q, name, fallback, choices...)
	}
	k.write = func(o *Options, spellOut bool) []string {
		return valueIf(*field(o) != "" && (spellOut || *field(o) != fallback), string(*field(o)))
	}
	return k
}

// words describes a choice.
func words[T ~string](fallback T, choices ...T) kind {
	k := kind{Schema: schema{"enum": choices}}
	if fallback != "" {
		k.Schema["default"] = fallback
	}
	for _, word := range choices {
		k.Placeholder = strings.TrimPrefix(k.Placeholder+"|"+string(word), "|")
	}
	return k
}

// numeric has no default in its schema if the fallback lies outside the range, and
// so means "not asked for".
func numeric[T ~float64](allowed query.Range, fallback T, field func(*Options) *T) kind {
	described := schema{"type": "number"}
	if allowed != query.AnyNumber {
		lowKey, highKey := "minimum", "maximum"
		if allowed.AboveLow {
			lowKey = "exclusiveMinimum"
		}
		if allowed.BelowHigh {
			highKey = "exclusiveMaximum"
		}
		described[lowKey] = allowed.Low
		described[highKey] = allowed.High
	}
	if allowed.Holds(float64(fallback)) {
		described["default"] = fallback
	}
	return kind{
		Schema: described, Placeholder: "X",
		read: func(q *query.Reader, name string, o *Options) {
			*field(o) = T(q.Float(name, float64(fallback), allowed))
		},
		write: func(o *Options, spellOut bool) []string {
			if value := *field(o); allowed.Holds(float64(value)) && (spellOut || value != fallback) {
				return []string{number.Exact(float64(value))}
			}
			return nil
		},
	}
}

// optional is any number, or nil if none is given.
func optional(field func(*Options) **float64) kind {
	return custom(kind{Schema: schema{"type": "number"}, Placeholder: "X"},
		func(q *query.Reader, name string, o *Options) {
			if x := q.Float(name, math.NaN(), query.AnyNumber); !math.IsNaN(x) {
				*field(o) = &x
			}
		},
		func(o *Options) []string {
			if x := *field(o); x != nil {
				return []string{number.Exact(*x)}
			}
			return nil
		})
}

func whole(low, high, fallback int, field func(*Options) *int) kind {
	return kind{
		Schema: schema{"type": "integer", "minimum": low, "maximum": high, "default": fallback}, Placeholder: "N",
		read: func(q *query.Reader, name string, o *Options) { *field(o) = q.Int(name, fallback, low, high) },
		write: func(o *Options, spellOut bool) []string {
			return valueIf(spellOut || *field(o) != fallback && *field(o) >= low, strconv.Itoa(*field(o)))
		},
	}
}

// cell is a count of a 2×2 table, which has no default.
func cell(field func(*metrics.Counts) *float64) kind {
	return custom(counting,
		func(q *query.Reader, name string, o *Options) {
			*field(&o.Four) = float64(q.Int(name, 0, 0, MostCases))
			if !q.Has(name) {
				q.Reject(name, aCount.With())
			}
		},
		func(o *Options) []string { return []string{number.Exact(*field(&o.Four))} })
}

// custom is a kind with one parameter's own rules.
func custom(described kind, read func(*query.Reader, string, *Options), write func(*Options) []string) kind {
	described.read, described.write = read, func(o *Options, _ bool) []string { return write(o) }
	return described
}

var (
	counting = kind{Schema: schema{"type": "integer", "minimum": 0}, Placeholder: "N"}

	sampleSeed = custom(counting,
		func(q *query.Reader, name string, o *Options) { o.Generator.Seed, o.Generator.Random = q.Seed(name, 0) },
		func(o *Options) []string {
			return valueIf(o.Generator.Random, strconv.FormatUint(o.Generator.Seed, 10))
		})

	bootstrapSeed = custom(counting,
		func(q *query.Reader, name string, o *Options) { o.BootstrapSeed, _ = q.Seed(name, 1) },
		func(o *Options) []string {
			return valueIf(o.BootstrapRounds > 0 || o.BootstrapSeed > 1, strconv.FormatUint(o.BootstrapSeed, 10))
		})

	heads = custom(counting,
		func(q *query.Reader, name string, o *Options) {
			o.Coin.Heads = q.Int(name, o.Coin.Tosses/2, 0, o.Coin.Tosses)
		},
		func(o *Options) []string { return []string{strconv.Itoa(o.Coin.Heads)} })

	ties = custom(words("negative", "negative", "positive"),
		func(q *query.Reader, name string, o *Options) {
			o.Ties = query.Choice(q, name, "negative", "negative", "positive") == "positive"
		},
		func(o *Options) []string { return valueIf(o.Ties == metrics.TiesPositive, "positive") })

	rateInterval = custom(words("wilson", "wilson", "exact"),
		func(q *query.Reader, name string, o *Options) {
			o.Confidence.Exact = query.Choice(q, name, "wilson", "wilson", "exact") == "exact"
		},
		func(o *Options) []string { return valueIf(o.Confidence.Exact, "exact") })

	theme = custom(words("auto", "auto", "light", "dark"),
		func(q *query.Reader, name string, o *Options) {
			o.Theme = strings.TrimPrefix(query.Choice(q, name, "auto", "auto", "light", "dark"), "auto")
		},
		func(o *Options) []string { return valueIf(o.Theme != "", o.Theme) })

	target = custom(kind{Schema: schema{"type": "number", "minimum": 0}, Placeholder: "X"}, readTarget,
		func(o *Options) []string {
			_, needed := UsualTarget(o.Goal.Aim)
			return valueIf(needed, number.Exact(o.Goal.Target))
		})

	baseline = custom(kind{Schema: schema{"type": "string"}, Placeholder: "FILE"},
		func(q *query.Reader, name string, o *Options) {
			o.Baseline = q.Text(name)
			if datasetLink.MatchString(o.Baseline) {
				o.Baseline = datasetLink.FindStringSubmatch(o.Baseline)[1]
			}
		},
		func(o *Options) []string { return valueIf(o.Baseline != "", o.Baseline) })

	panels = custom(kind{Schema: schema{"type": "string"}, Placeholder: "LIST", Repeats: true}, readPanels,
		func(o *Options) []string { return valueIf(len(o.Panels) > 0, JoinPanels(o.Panels)) })
)

var (
	datasetLink = regexp.MustCompile(`^https?://[^?#]*/d/([^/?#]+)`)

	tooOften = problem.Define(problem.BadParameter,
		"{{.parameter}} was given {{count .n}} times, and the limit is {{.most}}. Give fewer.")
	givenWithBest = i18n.Phrase("given with best={{.aim}}: {{.range}}")
	aCount        = i18n.Phrase("given: all four counts are needed, even a 0")
	somePanels    = i18n.Phrase("a list of {{all .panels}}")
)

func readTarget(q *query.Reader, name string, o *Options) {
	if o.Goal.Aim == metrics.Budget && number.Read(q.Text(name)).Percent {
		o.Goal.Aim = metrics.BudgetShare
	}
	usual, needed := UsualTarget(o.Goal.Aim)
	if !needed {
		return
	}
	allowed := query.Unit
	if o.Goal.Aim == metrics.Budget {
		allowed.High = 1e14
	}
	isLeftOver := !q.Has(name) || q.Previous().Get(name) == q.Text(name) && q.Has(RestartField)
	if q.Submitted() && q.Previous().Get("best") != q.Text("best") && isLeftOver {
		o.Goal.Target = usual
		return
	}
	if _, typed := q.Typed(name); !typed {
		q.Reject(name, givenWithBest.With("aim", o.Goal.Aim, "range", allowed.Describe()))
	}
	if o.Goal.Aim == metrics.Budget && number.Read(q.Text(name)).Ambiguous() && strings.Contains(q.Text(name), ",") {
		o.Goal.Target = float64(q.Int(name, int(usual), 0, 1e9)) // "1,000" cases
	} else {
		o.Goal.Target = q.Float(name, usual, allowed)
	}
}

func readPanels(q *query.Reader, name string, o *Options) {
	for _, word := range strings.FieldsFunc(strings.Join(q.All(name), ","), func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains(AllPanels, Panel(word)) {
			q.Reject(name, somePanels.With("panels", AllPanels))
		} else if !slices.Contains(o.Panels, Panel(word)) {
			o.Panels = append(o.Panels, Panel(word))
		}
	}
}

// JoinPanels writes a list of panels as a link has it.
func JoinPanels(list []Panel) string {
	names := make([]string, len(list))
	for i, panel := range list {
		names[i] = string(panel)
	}
	return strings.Join(names, ",")
}
